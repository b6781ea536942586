// What the commands of the hipjit program share.
#pragma once

#include <cxxopts.hpp>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "support/text.hpp"

namespace hipjit::cli {

/// A command's words, after its name.
struct Arguments {
  Strings own;
  Strings after_dashes;  ///< Those after "--", untouched.
};

/// Adds --help and parses. Nothing if help was asked for, which is then printed with `examples`.
std::optional<cxxopts::ParseResult> parse(cxxopts::Options& options, const Arguments& arguments,
                                          std::string_view examples);

/// Each value of an option that may be repeated.
Strings all_values(const cxxopts::ParseResult& parsed, const std::string& option);

/// Lets --jobs stand for HIPJIT_JOBS.
void apply_jobs_option(const cxxopts::ParseResult& parsed);

void print(std::string_view text);
void print_error(std::string_view text);
std::string json_text(const nlohmann::ordered_json& report);
void print_json(const nlohmann::ordered_json& report);

/// Such as "1.5 MiB".
std::string human_size(std::uint64_t bytes);

// Each returns the exit status, or throws.
int run_build_worker(const Arguments& arguments);
int run_bundle(const Arguments& arguments);
int run_cache(const Arguments& arguments);
int run_compile(const Arguments& arguments);
int run_devices(const Arguments& arguments);
int run_doctor(const Arguments& arguments);
int run_inspect(const Arguments& arguments);
int run_precompile(const Arguments& arguments);
int run_run(const Arguments& arguments);
int run_serve(const Arguments& arguments);
int run_tune(const Arguments& arguments);

}  // namespace hipjit::cli
