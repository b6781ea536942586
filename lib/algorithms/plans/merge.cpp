#include <hipjit/merge.hpp>

#include <algorithm>

#include "algorithms/plans/map.hpp"

namespace hipjit {
namespace {

constexpr KernelTemplate k_find_splits{"kernels/gpu/merge.hpp", "find_splits"};
constexpr KernelTemplate k_merge{"kernels/gpu/merge.hpp", "merge", Start::early};
constexpr KernelTemplate k_merge_alone{"kernels/gpu/merge.hpp", "merge_alone"};

}  // namespace

void detail::merge(const Policy& policy, const Merged& a, const Merged& b, const Merged& result,
                   const Operand& less) {
  Call call(policy, {{a.keys, a.count},
                     {b.keys, b.count},
                     {a.values, a.count},
                     {b.values, b.count},
                     less,
                     {result.keys, result.count},
                     {result.values, result.count}});
  check_operator(less, item_type(a.keys));
  const Tuning& tuning =
      call.tuning("merge", std::max(item_type(a.keys).size, item_type(b.keys).size));
  const int threads = tuning["threads"];
  const int length = threads * tuning["items"];
  const std::int64_t tiles = divide_up(result.count, length);
  const int wave_size = call.is_host_shaped() ? 1 : static_cast<int>(call.properties().wave_size);
  const Operand input =
      applied(adaptor::merge_input, nullptr, a.keys, b.keys, less, a.count, b.count, length);

  const bool needs_splits = tiles >= (threads == 1 ? 2 : wave_size);
  auto* const splits = call.scratch<std::int64_t>(needs_splits ? 8 * (tiles + 1) : 0);
  KernelSpec merge(threads == 1 ? k_merge_alone : k_merge, threads);
  merge.set("items", tuning["items"])
      .pass(input, or_none(a.values), or_none(b.values), result.keys, or_none(result.values),
            splits);
  if (needs_splits) {
    KernelSpec split(k_find_splits, wave_size);
    split.pass(input, tiles, splits, call.zeroed<std::uint64_t>(sizeof(std::uint64_t)));
    call.prepare({&split, &merge});
    call.launch(split, divide_up(tiles, std::max(wave_size - 1, 1)));
  }
  call.launch(merge, tiles);
  call.finish();
}

}  // namespace hipjit
