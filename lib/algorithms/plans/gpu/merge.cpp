#include <hipjit/kernels/interface/merge.hpp>

#include "algorithms/plans/steps.hpp"
#include "tuning/merge.hpp"

namespace hipjit {

void MergeStep::plan_for_gpu(Call& call) const {
  const auto& tuning = call.tuning<MergeTuning>(key_bytes());
  const int length = tuning.threads * tuning.items;
  const std::int64_t tiles = divide_up(result.count, length);
  const Operand tiles_input = input(length);
  const auto wave_size = static_cast<int>(call.properties().wave_size);
  // The tuning for keys that are too large for shared memory.
  const bool merges_alone = tuning.threads == 1;

  const bool needs_splits = tiles >= (merges_alone ? 2 : wave_size);
  auto* const splits = call.scratch<std::int64_t>(needs_splits ? 8 * (tiles + 1) : 0);
  const KernelSpec merge = merges_alone
                               ? KernelSpec(kernels::MergeAlone{.input = tiles_input,
                                                                .a_values = a.values,
                                                                .b_values = b.values,
                                                                .keys_out = result.keys,
                                                                .values_out = result.values,
                                                                .splits = splits},
                                            {.most_parts = 1})
                               : KernelSpec(kernels::Merge{.input = tiles_input,
                                                           .a_values = a.values,
                                                           .b_values = b.values,
                                                           .keys_out = result.keys,
                                                           .values_out = result.values,
                                                           .splits = splits},
                                            {.threads = tuning.threads, .items = tuning.items});
  if (needs_splits) {
    const KernelSpec find(kernels::FindSplits{.input = tiles_input,
                                              .tiles = tiles,
                                              .splits = splits,
                                              .votes = call.zeroed<std::uint64_t>(8)},
                          {.threads = wave_size});
    call.prepare({&find, &merge});
    call.launch(find, divide_up(tiles, wave_size - 1));
  }
  call.launch(merge, tiles);
}

}  // namespace hipjit
