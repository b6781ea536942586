#pragma once

#include "algorithms/support.hpp"

namespace test {

using hipjit::device_vector;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// What the device makes of each item.
template <class Result, class T, class Op>
std::vector<Result> on_device(const std::vector<T>& items, const Op& op) {
  const device_vector<T> input = items;
  device_vector<Result> output(items.size());
  hipjit::transform(input.begin(), input.end(), output.begin(), op);
  return output.to_host();
}

template <class Op>
std::vector<int> of_one_two_three(const Op& op) {
  return on_device<int>(std::vector<int>{1, 2, 3}, op);
}

template <class Op>
std::string compile_error_of(const Op& op) {
  return error_from(hipjit::ErrorKind::compilation, [&] { of_one_two_three(op); });
}

/// "file.cpp:12:", as errors give it.
inline std::string place(std::string_view file, int line) {
  return std::string(file.substr(file.rfind('/') + 1)) + ":" + std::to_string(line) + ":";
}

}  // namespace test
