#include "command.hpp"

#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/os/environment.hpp"

namespace hipjit::cli {

std::optional<cxxopts::ParseResult> parse(cxxopts::Options& options, const Arguments& arguments,
                                          std::string_view examples) {
  options.set_width(100).add_options()("h,help", "Show this help");
  std::vector<const char*> words = c_strings(arguments.own);
  words.insert(words.begin(), "hipjit");
  auto parsed = options.parse(static_cast<int>(words.size()), words.data());
  if (parsed.count("help") > 0) {
    print(format("{}\nExamples:\n{}", options.help(), examples));
    return std::nullopt;
  }
  if (!parsed.unmatched().empty())
    fail(ErrorKind::invalid_argument, "unexpected argument '{}'", parsed.unmatched()[0]);
  return parsed;
}

Strings all_values(const cxxopts::ParseResult& parsed, const std::string& option) {
  return parsed.count(option) > 0 ? parsed[option].as<Strings>() : Strings();
}

void apply_jobs_option(const cxxopts::ParseResult& parsed) {
  if (parsed.count("jobs") == 0) return;
  const auto jobs = parse_quantity(parsed["jobs"].as<std::string>(), "--jobs");
  setenv("HIPJIT_JOBS", std::to_string(jobs).c_str(), 1);
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail_with_errno("cannot write to standard output");
  }
}

void print_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string json_text(const nlohmann::ordered_json& report) {
  return report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

void print_json(const nlohmann::ordered_json& report) { print(json_text(report)); }

std::string human_size(std::uint64_t bytes) {
  int unit = 0;
  while (unit < 3 && bytes >> (10 * unit + 20) > 0) ++unit;
  return format("{:.1f} {}iB", std::ldexp(static_cast<double>(bytes), -10 * (unit + 1)),
                "KMGT"[unit]);
}

}  // namespace hipjit::cli
