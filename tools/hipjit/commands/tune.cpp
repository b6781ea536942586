#include <hipjit/hipjit.hpp>
#include <nlohmann/json.hpp>

#include "algorithms/dispatch/tuning.hpp"
#include "progress.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "workloads.hpp"

namespace hipjit::cli {
namespace {

/// One type of each size that has tunings of its own.
constexpr const char* k_tuned_types = "uint8,uint16,uint32,uint64,complex128";
/// A candidate must beat the current tuning by more than timings vary.
constexpr double k_least_gain = 1.015;

Operator<std::uint64_t> scramble() {
  return op<std::uint64_t>(
      "uint64_t x = (a + 1) * 0x9e3779b97f4a7c15; x = (x ^ x >> 32) * 0xd6e8feb86659fd93; return x "
      "^ x >> 32;");
}

struct Outcome {
  std::string settings;  ///< Empty for the current tuning.
  double microseconds = 0;
  std::string problem;
};

/// One workload's arrays on the device.
class Bench {
 public:
  Bench(const Workload& workload, const Type& type, std::size_t bytes)
      : m_workload(workload),
        m_input(bytes / 8, no_init),
        m_output(bytes / 8),
        m_offsets(bytes / type.size / 256 + 2),
        m_work{type,
               static_cast<std::int64_t>(bytes / 8 * 8 / type.size),
               Operand::pointer(type, m_input.data().get()),
               Operand::pointer(type, m_output.data().get()),
               {},
               detail::describe(m_offsets.begin()),
               static_cast<std::int64_t>(m_offsets.size()) - 1} {
    const auto random =
        make_transform_iterator(make_counting_iterator<std::uint64_t>(0), scramble());
    detail::map(
        par, detail::compose<std::uint64_t>(detail::adaptor::transform, random, op(workload.input)),
        m_work.count, m_work.input);
    const auto lengths =
        make_transform_iterator(random, op<int>("(a >> 32) % (1 << a % 13) * 3 / 4"));
    hipjit::exclusive_scan(lengths, lengths + m_work.segments + 1, m_offsets.begin());
    hipjit::transform(m_offsets.begin(), m_offsets.end(), m_offsets.begin(),
                      op("min(a, count)").with("count", m_work.count));
    m_workload.run(par, m_work);
    m_expected = take_checksum();
  }

  void compile(Outcome& outcome) const {
    attempt(outcome, [&] {
      m_workload.run(par.tuned(outcome.settings).compiling_for(Device().properties().target),
                     m_work);
    });
  }

  void measure(Outcome& outcome) {
    attempt(outcome, [&] {
      const Policy policy = par_nosync.tuned(outcome.settings);
      const Event start;
      const Event stop;
      std::array<double, 7> times{};
      for (double& time : times) {
        m_workload.run(policy, m_work);  // Keeps the device busy while the timed run is enqueued.
        start.record();
        m_workload.run(policy, m_work);
        stop.record();
        time = 1000 * stop.milliseconds_since(start);
      }
      std::ranges::sort(times);
      outcome.microseconds = times[times.size() / 2];
      if (take_checksum() != m_expected) outcome.problem = "its result is wrong";
    });
  }

 private:
  /// A candidate may need more than this device has.
  static void attempt(Outcome& outcome, const std::function<void()>& action) {
    try {
      if (outcome.problem.empty()) action();
    } catch (const Error& error) {
      if (outcome.settings.empty()) throw;
      outcome.problem = error.what();
    }
  }

  /// Also clears the output for the next candidate.
  std::uint64_t take_checksum() {
    const auto weights =
        make_transform_iterator(make_counting_iterator<std::uint64_t>(0), scramble());
    const auto terms = make_transform_iterator(make_zip_iterator(m_output.begin(), weights),
                                               zip_function(op("(a ^ a >> 32) * (b | 1)")));
    const std::uint64_t checksum = hipjit::reduce(terms, terms + m_output.size());
    m_output.assign(m_output.size(), 0);
    return checksum;
  }

  const Workload& m_workload;
  device_vector<std::uint64_t> m_input;
  device_vector<std::uint64_t> m_output;
  device_vector<std::int32_t> m_offsets;
  Work m_work;
  std::uint64_t m_expected = 0;
};

/// The current tuning first, then each candidate.
std::vector<Outcome> try_candidates(const Workload& workload, const Type& type,
                                    const Strings& candidates, std::size_t bytes) {
  std::vector<Outcome> outcomes(1);
  for (const std::string& settings : candidates) outcomes.push_back({settings});
  Bench bench(workload, type, bytes);
  const std::string label = format("{} {}", workload.name, type.name);
  run_in_parallel(label + ": compiling", outcomes.size(),
                  [&](std::size_t i) { bench.compile(outcomes[i]); });
  Progress progress(label + ": timing", outcomes.size());
  for (Outcome& outcome : outcomes) {
    bench.measure(outcome);
    progress.step();
  }
  if (!outcomes[0].problem.empty())
    fail(ErrorKind::device, "{} gives different results on two runs", label);
  return outcomes;
}

const Outcome& best_of(const std::vector<Outcome>& outcomes) {
  const Outcome* best = outcomes.data();
  for (const Outcome& outcome : outcomes) {
    const bool gains = outcome.microseconds * k_least_gain < outcomes[0].microseconds;
    if (outcome.problem.empty() && gains && outcome.microseconds < best->microseconds)
      best = &outcome;
  }
  return *best;
}

nlohmann::ordered_json report_of(const std::vector<Outcome>& outcomes) {
  auto report = nlohmann::ordered_json::array();
  for (const Outcome& outcome : outcomes)
    report.push_back({{"settings", outcome.settings},
                      {"microseconds", outcome.microseconds},
                      {"problem", outcome.problem}});
  return report;
}

}  // namespace

int run_tune(const Arguments& arguments) {
  cxxopts::Options options("hipjit tune",
                           "Time candidate tunings on the default GPU, check their results, and "
                           "save the best for later runs.");
  auto add = options.add_options();
  add("algorithm", "Of " + workload_names(), cxxopts::value<Strings>(), "LIST");
  add("type", format("Types (default: {})", k_tuned_types), cxxopts::value<Strings>(), "LIST");
  add("size", "Bytes of input", cxxopts::value<std::string>()->default_value("256M"), "SIZE");
  add("try", "Time these settings instead, and save nothing; may be repeated",
      cxxopts::value<Strings>(), "SETTINGS");
  add("dry-run", "Save nothing");
  add("json", "Report every candidate, as JSON");
  const auto parsed =
      parse(options, arguments,
            "  hipjit tune\n  HIPJIT_DEVICE=amd:1 hipjit tune --algorithm scan --type float32\n"
            "  hipjit tune --algorithm scan --try 'scan.threads=128 scan.runs=8'\n");
  if (!parsed) return 0;

  const std::string target = Device().properties().target;
  if (target == "cpu")
    fail(ErrorKind::invalid_argument, "there is no GPU to tune, and the cpu device has no tunings");
  const std::size_t bytes = parse_quantity((*parsed)["size"].as<std::string>(), "--size");
  if (bytes < 1024 || bytes > INT32_MAX)
    fail(ErrorKind::invalid_argument, "--size must be from 1K to below 2G");
  const Strings named_types = listed(*parsed, "type");
  const bool has_own_candidates = parsed->count("try") > 0;
  const bool saves = !has_own_candidates && parsed->count("dry-run") == 0;
  const bool is_json = parsed->count("json") > 0;

  auto reports = nlohmann::ordered_json::array();
  bool has_saved = false;
  for (const Workload* workload :
       choose_workloads(listed(*parsed, "algorithm"), &Workload::is_tuned)) {
    const std::string family(workload->family);
    for (const std::string& name : named_types.empty() ? split(k_tuned_types, ",") : named_types) {
      const Type& type = detail::named_type(name);
      if (!workload->accepts(type)) continue;
      const auto outcomes = try_candidates(
          *workload, type,
          has_own_candidates ? (*parsed)["try"].as<Strings>() : tuning_candidates(family), bytes);
      const Outcome& best = best_of(outcomes);
      if (saves && !best.settings.empty()) {
        save_tuning(family, target, type.size, best.settings);
        has_saved = true;
      }
      reports.push_back({{"algorithm", workload->name},
                         {"type", name},
                         {"best", best.settings},
                         {"candidates", report_of(outcomes)}});
      if (is_json) continue;
      print(format("{:<16}{:<12}{:9.1f} us -> {:9.1f} us  {}\n", workload->name, name,
                   outcomes[0].microseconds, best.microseconds,
                   best.settings.empty() ? "kept" : best.settings));
      for (const Outcome& outcome : outcomes) {
        if (!outcome.problem.empty())
          print(format("  left out {}: {}\n", outcome.settings,
                       outcome.problem.substr(0, outcome.problem.find('\n'))));
      }
    }
  }
  if (is_json)
    print_json(
        {{"target", target}, {"saved", has_saved ? tuning_file_path() : ""}, {"results", reports}});
  if (!is_json && has_saved) print(format("saved in {}\n", tuning_file_path()));
  return 0;
}

}  // namespace hipjit::cli
