#include <hipjit/kernels/interface/merge.hpp>

#include "algorithms/plans/steps.hpp"
#include "tuning/merge.hpp"

namespace hipjit {

void MergeStep::plan_for_cpu(Call& call) const {
  const int length = call.tuning<MergeTuning>(key_bytes()).items;
  const std::int64_t tiles = divide_up(result.count, length);
  const Operand tiles_input = input(length);
  auto* const splits = call.scratch<std::int64_t>(tiles > 1 ? 8 * (tiles + 1) : 0);
  const KernelSpec merge(kernels::MergeAlone{.input = tiles_input,
                                             .a_values = a.values,
                                             .b_values = b.values,
                                             .keys_out = result.keys,
                                             .values_out = result.values,
                                             .splits = splits},
                         {.most_parts = 4});
  if (tiles > 1) {
    const KernelSpec find(
        kernels::CpuFindSplits{
            .input = tiles_input, .splits = splits, .votes = call.zeroed<std::uint64_t>(8)},
        {});
    call.prepare({&find, &merge});
    call.launch(find, tiles);
  }
  call.launch(merge, tiles);
}

}  // namespace hipjit
