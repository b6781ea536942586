// Type descriptors.

#include "algorithms/c/glue.hpp"

using namespace hipjit;
using namespace hipjit::c;

namespace {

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

const char* hipjit_type_name(hipjit_type type) {
  return type ? type_from(type, "type").name.c_str() : "";
}
