#include "algorithms/recorded/size_sweep.hpp"

#include <set>

#include "support/error.hpp"

namespace hipjit {
namespace {

using Sizes = std::set<std::int64_t>;

/// More bytes than any device has.
constexpr int k_most_items_bits = 40;
/// Rows that are longer than any tile are told apart only by their order of magnitude.
constexpr int k_longest_tile_bits = 16;

/// From one core or a partitioned GPU to beyond the largest. The first is swept most densely.
constexpr unsigned k_multiprocessors[] = {128, 1, 2, 8, 32, 1024};

/// Each power of 2^`stride` up to 2^`bits`, and the sizes beside it.
Sizes powers_of_two(int bits, int stride = 1) {
  Sizes sizes;
  for (int bit = 0; bit <= bits; bit += stride)
    sizes.insert(
        {(std::int64_t{1} << bit) - 1, std::int64_t{1} << bit, (std::int64_t{1} << bit) + 1});
  return sizes;
}

/// A row's length also decides how wide its accesses can be, and how well it fills a tile.
Sizes row_lengths() {
  Sizes lengths = powers_of_two(k_most_items_bits, 2);
  for (int bit = 0; bit <= k_longest_tile_bits; ++bit) {
    for (const std::int64_t quarters : {4, 5, 6, 7}) {
      for (const int more : {0, 1, 2, 4, 8}) lengths.insert((quarters << bit) / 4 + more);
    }
  }
  return lengths;
}

class Sweep {
 public:
  Sweep(const StoredCall& call, KernelSurvey& survey) : m_call(call), m_survey(survey) {}

  void run() {
    sweep({});
    std::vector<ArrayLayout> others = {{1, false}, {0, true}, {1, true}};
    for (int i = 0; i < m_call.argument_count(); ++i) others.push_back({.short_argument = i});
    for (const ArrayLayout& layout : others) {
      if (needs_more_kernels(layout)) sweep(layout);
    }
    if (!m_is_accepted) throw Error(ErrorKind::invalid_argument, m_refusal);
  }

 private:
  using Kernels = std::vector<std::size_t>;

  Kernels plan(const CallSize& size) {
    try {
      m_replay(m_survey.policy(), size);
      m_is_accepted = true;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::invalid_argument && error.kind() != ErrorKind::out_of_memory)
        throw;
      if (m_refusal.empty()) m_refusal = error.what();
    }
    return m_survey.take_needed();
  }

  bool needs_more_kernels(const ArrayLayout& layout) {
    m_replay = m_call.replay(layout);
    const std::size_t known = m_survey.kernels().size();
    for (const std::int64_t length : powers_of_two(k_most_items_bits, 10)) {
      plan({1, length, 1});
      if (m_call.has_rows()) plan({4, length, 1});
    }
    return m_survey.kernels().size() > known;
  }

  void sweep(const ArrayLayout& layout) {
    m_replay = m_call.replay(layout);
    for (const unsigned multiprocessors : k_multiprocessors) {
      m_survey.set_multiprocessors(multiprocessors);
      const bool is_dense = multiprocessors == k_multiprocessors[0];
      for (const std::int64_t second : second_sizes(is_dense)) sweep_one_row(second);
      if (m_call.has_rows()) sweep_rows(is_dense);
    }
  }

  Sizes second_sizes(bool is_dense) const {
    if (!m_call.has_second_size()) return {0};
    Sizes sizes = is_dense ? powers_of_two(k_longest_tile_bits, 4) : Sizes{1};
    sizes.insert({32, 64, std::int64_t{1} << 20, std::int64_t{1} << 33});
    return sizes;
  }

  void sweep_one_row(std::int64_t second) {
    std::int64_t shorter = 0;
    Kernels of_shorter = plan({1, 0, second});
    for (int bit = 0; bit <= k_most_items_bits; ++bit) {
      for (const std::int64_t length : {std::int64_t{1} << bit, (std::int64_t{3} << bit) / 2}) {
        Kernels kernels = plan({1, length, second});
        bisect(shorter, of_shorter, length, kernels, second);
        shorter = length;
        of_shorter = std::move(kernels);
      }
    }
  }

  void bisect(std::int64_t low, const Kernels& at_low, std::int64_t high, const Kernels& at_high,
              std::int64_t second) {
    const auto distinct = [](const Kernels& kernels) {
      return std::set(kernels.begin(), kernels.end());
    };
    if (high - low < 2 || distinct(at_low) == distinct(at_high)) return;
    const std::int64_t middle = low + (high - low) / 2;
    const Kernels at_middle = plan({1, middle, second});
    bisect(low, at_low, middle, at_middle, second);
    bisect(middle, at_middle, high, at_high, second);
  }

  void sweep_rows(bool is_dense) {
    static const Sizes dense = row_lengths();
    static const Sizes sparse = powers_of_two(k_most_items_bits, 2);
    for (const std::int64_t length : is_dense ? dense : sparse) {
      const Sizes seconds = m_call.has_second_size() ? Sizes{1, 32, length / 2, length} : Sizes{0};
      for (const int row_bits : {0, 1, 3, 6, 9, 12, 16, 20, 26, 33}) {
        if (length > std::int64_t{1} << (k_most_items_bits - row_bits)) break;
        for (const std::int64_t second : seconds) {
          if (second <= length) plan({std::int64_t{1} << row_bits, length, second});
        }
      }
    }
  }

  const StoredCall& m_call;
  KernelSurvey& m_survey;
  StoredCall::Replay m_replay;
  bool m_is_accepted = false;
  std::string m_refusal;
};

}  // namespace

void survey_every_size(const StoredCall& call, KernelSurvey& survey) { Sweep(call, survey).run(); }

}  // namespace hipjit
