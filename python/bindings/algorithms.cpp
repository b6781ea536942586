// The functions of <hipjit/tensor.h>. Each takes the same arguments in the same order.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "tensor.hpp"

namespace hipjit::python {
namespace {

using Inputs = std::vector<const Tensor*>;
using Axes = std::vector<int>;
using Value = std::optional<nb::bytes>;

std::vector<hipjit_tensor> described(const Inputs& inputs) {
  std::vector<hipjit_tensor> tensors;
  for (const Tensor* input : inputs) {
    if (!input) throw nb::type_error("an input is None");
    tensors.push_back(*input->get());
  }
  return tensors;
}

struct Source {
  Source(const Inputs& inputs, const Op* op)
      : tensors(described(inputs)), source{tensors.data(), tensors.size(), handle_of(op)} {}

  std::vector<hipjit_tensor> tensors;
  hipjit_source source;
};

const void* bytes_of(const Value& value, const Tensor& output) {
  if (!value) return nullptr;
  if (value->size() != hipjit_type_size(output.get()->type))
    throw nb::value_error("the value does not have the size of the output's items");
  return value->data();
}

/// Not null even if there are none, since null means all of them.
const int* first_of(const Axes& axes) {
  static constexpr int k_unused = 0;
  return axes.empty() ? &k_unused : axes.data();
}

template <auto function>
void find_extremum(const Execution& where, const Tensor& input, const Axes& axes,
                   const Tensor* values, const Tensor* indices, const Op* less) {
  call(function, where.get(), input.get(), first_of(axes), axes.size(), handle_of(values),
       handle_of(indices), handle_of(less));
}

template <auto function>
void find_bounds(const Execution& where, const Tensor& sorted, const Tensor& values,
                 const Tensor& indices, const Op* less) {
  call(function, where.get(), sorted.get(), values.get(), indices.get(), handle_of(less));
}

template <class Parameter>
auto annotation() {
  if constexpr (std::is_pointer_v<Parameter> || std::is_same_v<Parameter, const Value&>) {
    return nb::arg().none();
  } else {
    return nb::arg();
  }
}

/// Defines a function whose pointer and optional parameters take None.
template <class... Parameters>
void define(nb::module_& module, const char* name, void (*function)(Parameters...)) {
  module.def(name, function, annotation<Parameters>()...);
}

}  // namespace

void bind_algorithms(nb::module_& module) {
  define(
      module, "transform",
      +[](const Execution& where, const Inputs& inputs, const Op* op, const Tensor& output) {
        const Source from(inputs, op);
        call(hipjit_tensor_transform, where.get(), &from.source, output.get());
      });
  define(
      module, "fill", +[](const Execution& where, const Tensor& output, const Value& value) {
        call(hipjit_tensor_fill, where.get(), output.get(), bytes_of(value, output));
      });
  define(
      module, "gather",
      +[](const Execution& where, const Tensor& input, int axis, const Tensor& indices,
          const Tensor& output) {
        call(hipjit_tensor_gather, where.get(), input.get(), axis, indices.get(), output.get());
      });
  define(
      module, "reduce",
      +[](const Execution& where, const Inputs& inputs, const Op* map, const Axes& axes,
          const Tensor& output, const Op* op, const Value& init) {
        const Source from(inputs, map);
        call(hipjit_tensor_reduce, where.get(), &from.source, first_of(axes), axes.size(),
             output.get(), handle_of(op), bytes_of(init, output));
      });
  define(module, "argmin", find_extremum<hipjit_tensor_argmin>);
  define(module, "argmax", find_extremum<hipjit_tensor_argmax>);
  define(
      module, "inclusive_scan",
      +[](const Execution& where, const Inputs& inputs, const Op* map, int axis,
          const Tensor& output, const Op* op, const Value& init) {
        const Source from(inputs, map);
        call(hipjit_tensor_inclusive_scan, where.get(), &from.source, axis, output.get(),
             handle_of(op), bytes_of(init, output));
      });

  define(
      module, "sort",
      +[](const Execution& where, const Tensor& keys, int axis, const Tensor* sorted,
          const Tensor* indices, const Op* less) {
        call(hipjit_tensor_sort, where.get(), keys.get(), axis, handle_of(sorted),
             handle_of(indices), handle_of(less));
      });
  define(
      module, "argsort_by_keys",
      +[](const Execution& where, const Inputs& keys, int axis, const Tensor& indices) {
        const std::vector<hipjit_tensor> tensors = described(keys);
        call(hipjit_tensor_argsort_by_keys, where.get(), tensors.data(), nullptr, tensors.size(),
             axis, indices.get());
      });
  define(
      module, "top_k",
      +[](const Execution& where, const Tensor& keys, int axis, std::int64_t k,
          const Tensor& top_keys, const Tensor& top_indices, const Op* before) {
        call(hipjit_tensor_top_k, where.get(), keys.get(), axis, k, top_keys.get(),
             top_indices.get(), handle_of(before));
      });

  define(
      module, "nonzero",
      +[](const Execution& where, const Tensor& flags, const Tensor& coordinates,
          const Tensor& count) {
        const hipjit_source from{flags.get(), 1, nullptr};
        call(hipjit_tensor_nonzero, where.get(), &from, coordinates.get(), count.get());
      });
  define(
      module, "unique",
      +[](const Execution& where, const Tensor& input, const Tensor* output, const Tensor& count,
          const Op* equal) {
        call(hipjit_tensor_unique, where.get(), input.get(), handle_of(output), nullptr,
             count.get(), handle_of(equal));
      });
  define(module, "lower_bound", find_bounds<hipjit_tensor_lower_bound>);
  define(module, "upper_bound", find_bounds<hipjit_tensor_upper_bound>);
}

}  // namespace hipjit::python
