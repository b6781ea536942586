// The results of a suite as a table, JSON, XML and a chart.
#pragma once

#include <string>

#include "harness/suite.hpp"

namespace bench {

std::string label(const Shape& shape);

void print_platform(const Suite& suite);
void print_heading(const Row& row);
void print_case(const Suite& suite, const Case& entry);
void print_summary(const Suite& suite);

/// Writes `prefix` with .json, .xml and .svg appended.
void write_reports(const Suite& suite, const std::string& prefix);

}  // namespace bench
