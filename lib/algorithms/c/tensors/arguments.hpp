// Checks the tensors of a C call, and turns them into views. `name` is the parameter's, a literal.
#pragma once

#include <hipjit/tensor.h>

#include <optional>

#include "algorithms/c/glue.hpp"
#include "algorithms/tensors/overlap.hpp"
#include "algorithms/tensors/source.hpp"

namespace hipjit::c {

using tensors::Axes;
using tensors::Shape;
using tensors::Source;
using tensors::View;

View input_from(const hipjit_tensor* tensor, const char* name);
Source source_from(const hipjit_source* source, const char* name);

/// Refuses a tensor that is read-only or overlaps itself.
View output_from(const hipjit_tensor* tensor, const char* name);
/// The same, if there is a tensor.
std::optional<View> optional_output_from(const hipjit_tensor* tensor, const char* name);

void require_type(const View& view, const Type& type);

/// Throws unless the output shares no memory with any input, or is that input item for item.
void require_disjoint_or_same(const View& output, const Source& source);
/// Throws unless no output shares memory with an input or another output.
void require_disjoint(std::initializer_list<std::optional<View>> outputs, const Source& source);

/// The view's iterator, or one that discards.
Operand iterator_or_discard(const std::optional<View>& view);

}  // namespace hipjit::c
