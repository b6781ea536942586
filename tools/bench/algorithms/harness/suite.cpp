#include "harness/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cxxopts.hpp>
#include <regex>

#include "harness/report.hpp"

namespace bench {
namespace {

// Slow contenders get few runs and quick ones many, so that no case takes long.
constexpr std::size_t k_fewest_runs = 3;
constexpr std::size_t k_most_runs = 41;
constexpr double k_seconds_to_warm_up = 0.01;
constexpr double k_seconds_per_contender = 0.05;

void keep_matching(Suite& suite, const std::regex& rows, const std::regex& cases) {
  for (Row& row : suite.rows) {
    std::erase_if(row.cases, [&](const Case& entry) {
      return !std::regex_match(row.id, rows) || !std::regex_search(label(entry.shape), cases);
    });
  }
  std::erase_if(suite.rows, [](const Row& row) { return row.cases.empty(); });
}

bool run_cases(Suite& suite) {
  bool passed = true;
  for (Row& row : suite.rows) {
    print_heading(row);
    for (Case& entry : row.cases) {
      try {
        entry.body(entry.trial);
      } catch (const std::exception& error) {
        entry.trial.check(false, error.what());
      }
      print_case(suite, entry);
      passed = passed && entry.trial.failure().empty();
    }
  }
  return passed;
}

}  // namespace

double wall_clock(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Trial::time(const std::string& contender, const Stopwatch& stopwatch, const Action& run,
                 const Action& prepare) {
  const auto once = [&] {
    if (prepare) prepare();
    return stopwatch(run);
  };
  once();  // Compiles, loads and allocates.
  // Or the first contender would pay for waking the cores and filling their caches.
  for (double spent = 0; spent < k_seconds_to_warm_up;) spent += wall_clock(once);
  std::vector<double> times;
  double total = 0;
  while (times.size() < k_fewest_runs ||
         (times.size() < k_most_runs && total < k_seconds_per_contender)) {
    total += times.emplace_back(once());
  }
  std::ranges::sort(times);
  record(contender, times[times.size() / 2]);
}

void Trial::record(const std::string& contender, double seconds) {
  m_timings.push_back({contender, seconds});
}

void Trial::check(bool holds, const std::string& what) {
  m_checked = true;
  if (!holds && m_failure.empty()) m_failure = what;
}

Row& Suite::row(const std::string& id, const std::string& title, Weight weight) {
  const auto found = std::ranges::find(rows, id, &Row::id);
  return found != rows.end() ? *found : rows.emplace_back(Row{id, title, weight, {}});
}

std::string count_text(std::uint64_t count) {
  return count >= 1024 && std::has_single_bit(count) ? fmt::format("2^{}", std::countr_zero(count))
                                                     : std::to_string(count);
}

int run_suite(int argc, char** argv, const std::function<void(Suite&)>& describe) try {
  cxxopts::Options options(argv[0], "Times hipjit beside its peers and checks every result.");
  const auto pattern = [] { return cxxopts::value<std::string>()->default_value(".*"); };
  auto add = options.add_options();
  add("row", "Run the rows whose whole id matches", pattern(), "REGEX");
  add("case", "Run the cases whose label holds a match", pattern(), "REGEX");
  add("report", "Write PREFIX.json, .xml and .svg", cxxopts::value<std::string>(), "PREFIX");
  add("list", "List the rows");
  add("h,help", "Show this text");
  const auto arguments = options.parse(argc, argv);
  if (arguments.count("help") != 0) {
    fmt::print("{}", options.help());
    return 0;
  }

  Suite suite;
  describe(suite);
  keep_matching(suite, std::regex(arguments["row"].as<std::string>()),
                std::regex(arguments["case"].as<std::string>()));
  if (suite.rows.empty()) throw std::runtime_error("no case matches; --list shows the rows");
  if (arguments.count("list") != 0) {
    for (const Row& row : suite.rows) print_heading(row);
    return 0;
  }

  print_platform(suite);
  const bool passed = run_cases(suite);
  print_summary(suite);
  if (arguments.count("report") != 0) write_reports(suite, arguments["report"].as<std::string>());
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}: {}\n", argv[0], error.what());
  return 2;
}

}  // namespace bench
