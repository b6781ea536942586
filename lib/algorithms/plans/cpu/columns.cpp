#include "algorithms/plans/columns.hpp"

namespace hipjit {
namespace {

/// The chunks fix the order of operations, so they do not depend on the number of threads.
class CpuPlan {
 public:
  CpuPlan(const Call& /*call*/, const Operand& /*input*/, const Matrices& shape,
          const Reducer& reducer, Chunking chunking)
      : m_config{static_cast<int>(std::max<std::size_t>(k_strip_bytes / reducer.type->size, 1))} {
    const std::int64_t strips = shape.matrices * divide_up(shape.columns, m_config.strip);
    const std::int64_t wanted =
        std::clamp<std::int64_t>(shape.items() / k_block_items, 1, k_most_blocks);
    const bool is_cut = chunking == Chunking::allowed && strips < k_enough_strips;
    m_cut =
        cut_into(shape, is_cut ? std::min(wanted / strips, shape.rows / k_least_chunk_rows) : 1);
    m_blocks = std::min(wanted, strips * m_cut.chunks);
  }

  const ColumnChunks& cut() const { return m_cut; }

  void reduce(Call& call, const Operand& input, const Operand& reducer,
              const Operand& output) const {
    const kernels::CpuReduceColumns kernel{
        .input = input, .reducer = reducer, .output = output, .cut = m_cut};
    call.launch({kernel, m_config}, m_blocks);
  }

  void scan(Call& call, const Operand& input, const Operand& reducer, const Operand& carries,
            const Operand& output, bool is_exclusive) const {
    const kernels::CpuScanColumns kernel{.input = input,
                                         .reducer = reducer,
                                         .carries = carries,
                                         .output = output,
                                         .cut = m_cut,
                                         .is_exclusive = is_exclusive};
    call.launch({kernel, m_config}, m_blocks);
  }

 private:
  /// Half of a first-level cache.
  static constexpr std::size_t k_strip_bytes = 16 << 10;
  /// The work that is worth waking a thread for.
  static constexpr std::int64_t k_block_items = 1 << 16;
  static constexpr std::int64_t k_most_blocks = 256;
  static constexpr std::int64_t k_enough_strips = 32;
  /// Keeps the chunks' results a small part of the traffic.
  static constexpr std::int64_t k_least_chunk_rows = 64;

  kernels::CpuColumnConfig m_config;
  ColumnChunks m_cut;
  std::int64_t m_blocks;
};

}  // namespace

void ColumnsStep::plan_for_cpu(Call& call) const { follow<CpuPlan>(call); }

}  // namespace hipjit
