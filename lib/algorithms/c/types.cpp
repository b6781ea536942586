// Type descriptors, and DLPack tensors as arrays.

#include <algorithm>
#include <cstring>

#include "algorithms/c/glue.hpp"

using namespace hipjit;
using namespace hipjit::c;

namespace {

/// DLPack's stable layout, so that the library needs no header for it.
struct DlTensor {
  void* data;
  std::int32_t device_type;
  std::int32_t device_id;
  std::int32_t dimensions;
  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes;
  const std::int64_t* shape;
  const std::int64_t* strides;
  std::uint64_t byte_offset;
};

const Type& element_type(const DlTensor& tensor) {
  enum Code {
    k_int = 0,
    k_uint = 1,
    k_float = 2,
    k_bfloat = 4,
    k_complex = 5,
    k_bool = 6,
    k_e4m3fn = 10,
    k_e5m2 = 12
  };
  const int bits = tensor.bits;
  // Older versions of TVM spell bool as uint1.
  if ((tensor.code == k_bool && bits == 8) || (tensor.code == k_uint && bits == 1))
    return type_of<bool>();
  if (tensor.code == k_e4m3fn && bits == 8) return type_of<float8_e4m3>();
  if (tensor.code == k_e5m2 && bits == 8) return type_of<float8_e5m2>();
  if (tensor.code == k_bfloat && bits == 16) return type_of<bfloat16>();
  if (tensor.code == k_int || tensor.code == k_uint)
    return detail::integer_type(bits % 8 == 0 ? bits / 8 : 0, tensor.code == k_int);
  if (tensor.code == k_float) return detail::named_type(format("float{}", bits));
  if (tensor.code == k_complex) return detail::named_type(format("complex{}", bits));
  fail(ErrorKind::invalid_argument, "DLPack's type code {} with {} bits is not supported",
       int{tensor.code}, bits);
}

std::int64_t contiguous_count(const DlTensor& tensor) {
  if (tensor.dimensions < 0 || (tensor.dimensions > 0 && !tensor.shape))
    fail(ErrorKind::invalid_argument, "the tensor has no shape");
  std::int64_t count = 1;
  int gapped_axis = -1;
  for (int axis = tensor.dimensions - 1; axis >= 0; --axis) {
    const std::int64_t extent = tensor.shape[axis];
    if (tensor.strides && extent > 1 && tensor.strides[axis] != count) gapped_axis = axis;
    if (extent < 0 || __builtin_mul_overflow(count, extent, &count))
      fail(ErrorKind::invalid_argument, "the tensor's axis {} cannot have {} items", axis, extent);
  }
  if (count > 0 && gapped_axis >= 0)
    fail(ErrorKind::invalid_argument, "the tensor is not contiguous: its axis {} has stride {}",
         gapped_axis, tensor.strides[gapped_axis]);
  return count;
}

template <class Make>
hipjit_status make_type(hipjit_type* type, const Make& make) {
  return guarded([&] {
    const Type& made = make();
    if (made.size == 0) fail(ErrorKind::invalid_argument, "{} has no values", made.name);
    *required(type, "type") = handle_of(made);
  });
}

}  // namespace

hipjit_status hipjit_type_named(const char* name, hipjit_type* type) {
  return make_type(type, [&]() -> auto& { return detail::named_type(required(name, "name")); });
}

hipjit_status hipjit_type_array(hipjit_type element, size_t count, hipjit_type* type) {
  return make_type(
      type, [&]() -> auto& { return detail::array_type(type_from(element, "element"), count); });
}

hipjit_status hipjit_type_tuple(const hipjit_type* parts, size_t count, hipjit_type* type) {
  return make_type(type, [&]() -> auto& {
    std::vector<const Type*> types;
    for (hipjit_type part : std::span(required(parts, "parts"), count))
      types.push_back(&type_from(part, "parts"));
    return tuple_type(types);
  });
}

hipjit_status hipjit_type_struct(const char* name, size_t size, size_t alignment,
                                 const hipjit_field* fields, size_t count, hipjit_type* type) {
  return make_type(type, [&]() -> auto& {
    std::vector<detail::FieldDescription> described;
    for (const hipjit_field& field : std::span(required(fields, "fields"), count)) {
      described.push_back({required(field.name, "fields.name"),
                           &type_from(field.type, "fields.type"), field.offset});
    }
    return struct_type(required(name, "name"), size, alignment, described,
                       detail::Listing::unknown);
  });
}

hipjit_status hipjit_type_from_source(const char* name, size_t size, size_t alignment,
                                      const char* source, hipjit_type* type) {
  return make_type(type, [&]() -> auto& {
    return source_type(required(name, "name"), size, alignment, required(source, "source"));
  });
}

hipjit_status hipjit_type_opaque(size_t size, size_t alignment, hipjit_type* type) {
  return make_type(type, [&]() -> auto& { return detail::opaque_type(size, alignment); });
}

size_t hipjit_type_size(hipjit_type type) { return type ? type_from(type, "type").size : 0; }

hipjit_status hipjit_array_from_dlpack(const void* dl_tensor, hipjit_array* array) {
  return guarded([&] {
    DlTensor tensor;
    std::memcpy(&tensor, required(dl_tensor, "tensor"), sizeof(tensor));
    constexpr std::array k_reachable{1,  2,  3,
                                     10, 11, 13};  // The CPU's, CUDA's and ROCm's memories.
    if (std::ranges::count(k_reachable, tensor.device_type) == 0)
      fail(ErrorKind::invalid_argument, "DLPack's device type {} is not supported",
           tensor.device_type);
    const Type& element = element_type(tensor);
    const Type& type = tensor.lanes == 1 ? element : detail::array_type(element, tensor.lanes);
    const std::int64_t count = contiguous_count(tensor);
    void* const data = tensor.data ? static_cast<char*>(tensor.data) + tensor.byte_offset : nullptr;
    *required(array, "array") = {data, handle_of(type), count,
                                 tensor.dimensions > 1 ? tensor.shape[tensor.dimensions - 1] : 0};
  });
}
