#include "algorithms/plans/matrices.hpp"

#include <hipjit/kernels/interface/transpose.hpp>

#include "algorithms/plans/columns.hpp"
#include "algorithms/plans/reduce.hpp"
#include "algorithms/recorded/record_call.hpp"

namespace hipjit {
namespace {

using Result = ColumnsStep::Result;

int bits_for(std::int64_t extent) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(extent - 1)));
}

/// As square as the matrices allow.
kernels::TransposeTile tile_for(const kernels::Matrices& shape, int tile_bits) {
  const int row_bits =
      std::min(bits_for(shape.rows), std::max(tile_bits / 2, tile_bits - bits_for(shape.columns)));
  return {row_bits, std::min(bits_for(shape.columns), tile_bits - row_bits)};
}

}  // namespace

void detail::reduce_columns(const Policy& policy, const Operand& input, const Matrices& shape,
                            const Type& type, const Operand& op, const Operand& init,
                            const Operand& output) {
  record_call(reduce_columns, policy, input, shape, type, op, init, output);
  Call call(policy, {{input, shape.items()}, op, {output, shape.matrices * shape.columns}});
  call.enqueue(ColumnsStep{input, shape, fold(type, op, init), Result::totals, output});
  call.finish();
}

void detail::find_column_extrema(const Policy& policy, Extremum wanted, const Operand& input,
                                 const Matrices& shape, const Operand& less, const Operand& values,
                                 const Operand& positions) {
  record_call(find_column_extrema, policy, wanted, input, shape, less, values, positions);
  const Operand output = applied(adaptor::zip, nullptr, values, positions);
  Call call(policy, {{input, shape.items()}, less, {output, shape.matrices * shape.columns}});
  call.enqueue(ColumnsStep{input, shape, extreme(wanted, item_type(input), shape.rows, less),
                           Result::totals, output});
  call.finish();
}

void detail::scan_columns(const Policy& policy, const Scan& how, const Operand& input,
                          const Matrices& shape, const Operand& output) {
  record_call(scan_columns, policy, how, input, shape, output);
  const std::int64_t items = shape.items();
  Call call(policy, {{input, items}, how.op, {output, items}});
  call.enqueue(ColumnsStep{input, shape, fold(how.type, how.op, how.init),
                           how.is_exclusive ? Result::exclusive_scan : Result::inclusive_scan,
                           output});
  call.finish();
}

void detail::transpose(const Policy& policy, const Operand& input, const Matrices& shape,
                       const Operand& output) {
  record_call(transpose, policy, input, shape, output);
  const std::int64_t items = shape.items();
  Call call(policy, {{input, items}, {output, items}});
  // A tile of at most 16 KiB fits a core's first-level cache, or shared memory several times.
  const int tile_bits =
      std::min(12, 14 - bits_for(static_cast<std::int64_t>(item_type(input).size)));
  const kernels::TransposeTile tile = tile_for(shape, tile_bits);
  const std::int64_t tiles =
      divide_up(shape.matrices, 1 << (tile_bits - tile.row_bits - tile.column_bits)) *
      divide_up(shape.rows, 1 << tile.row_bits) * divide_up(shape.columns, 1 << tile.column_bits);
  if (call.has_cpu_plan()) {
    const kernels::CpuTranspose kernel{
        .input = input, .output = output, .shape = shape, .tile = tile};
    call.launch({kernel, {.threads = 1, .tile_bits = tile_bits}}, tiles);
  } else {
    const kernels::Transpose kernel{.input = input, .output = output, .shape = shape, .tile = tile};
    call.launch({kernel, {.threads = 256, .tile_bits = tile_bits}}, tiles);
  }
  call.finish();
}

}  // namespace hipjit
