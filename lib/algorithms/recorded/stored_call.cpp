#include "algorithms/recorded/stored_call.hpp"

#include <hipjit/hipjit.hpp>

#include <deque>
#include <nlohmann/json.hpp>
#include <numeric>

#include "algorithms/codegen/operand_json.hpp"
#include "algorithms/plans/matrices.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

using detail::Destination;
using detail::Matrices;
using detail::Merged;
using detail::Ranges;
using detail::Scan;
using nlohmann::json;

constexpr int k_version = 1;
constexpr int k_unknown_identity = -1;
/// The widest access of any kernel, and so the most alignment that a plan asks about.
constexpr std::size_t k_widest_access = 16;

class Writer {
 public:
  json write(const Operand& operand) {
    arrays.insert(arrays.end(), operand.places().begin(), operand.places().end());
    return operand.empty() ? json() : to_json(operand);
  }
  static json write(const Type& type) { return to_json(type); }
  json write(std::int64_t size) {
    if (m_items < 0) m_items = size;
    return nullptr;
  }
  template <class T>
    requires std::is_enum_v<T> || std::is_same_v<T, bool>
  static json write(T choice) {
    return static_cast<int>(choice);
  }
  static json write(const Matrices&) { return nullptr; }
  json write(const Ranges& ranges) {
    takes_rows = true;
    has_rows = ranges.count != 1 || !ranges.offsets.empty();
    return write(ranges.offsets);
  }
  json write(const Segments& segments) {
    takes_rows = true;
    has_rows = segments.row_length != m_items || !segments.offsets.empty();
    return write(segments.offsets);
  }
  json write(const Destination& to) {
    gives_one_value |= to.host != nullptr;
    return json::array({write(to.iterator), to.host ? write(*to.host_type) : json()});
  }
  json write(const Scan& how) {
    return json::array({how.is_exclusive, write(how.type), write(how.op), write(how.init)});
  }
  json write(const Merged& range) { return json::array({write(range.keys), write(range.values)}); }

  json identities() const {
    json list = json::array();
    for (const CallArray& array : arrays) {
      const auto first = std::ranges::find(arrays, array.address, &CallArray::address);
      const std::size_t step = std::gcd(array.type->size, k_widest_access);
      list.push_back({array.address ? first - arrays.begin() : k_unknown_identity,
                      reinterpret_cast<std::uintptr_t>(array.address) % step});
    }
    return list;
  }

  std::vector<CallArray> arrays;
  bool takes_rows = false;
  bool has_rows = false;
  bool gives_one_value = false;

 private:
  std::int64_t m_items = -1;
};

/// Turns each stored argument into a function from a size to the entry point's parameter.
class Reader {
 public:
  Reader(const json& call, const ArrayLayout& layout)
      : m_arguments(call.at("arguments")), m_arrays(call.at("arrays")), m_layout(layout) {}

  template <class Parameter>
  auto next() {
    ++m_index;
    return read(m_arguments.at(m_index), std::type_identity<std::remove_cvref_t<Parameter>>());
  }

 private:
  template <class T>
  using Tag = std::type_identity<T>;

  static std::int64_t items_of(const CallSize& size) { return size.rows * size.row_length; }

  CallArray next_array(const Type& type) {
    // Far enough apart that no two ranges overlap.
    constexpr int k_spacing_bits = 50;
    const std::size_t index = m_types.size();
    m_types.push_back(&type);
    const json stored = index < m_arrays.size() ? m_arrays[index] : json{k_unknown_identity, 0};
    std::size_t identity = stored.at(0).get<int>();
    if (stored.at(0) == k_unknown_identity)
      identity =
          m_layout.shares_unknown ? std::ranges::find(m_types, &type) - m_types.begin() : index;
    const std::uintptr_t address = ((identity + 1) << k_spacing_bits) +
                                   stored.at(1).get<std::size_t>() +
                                   m_layout.skipped_items * type.size;
    CallArray array{reinterpret_cast<const void*>(address), nullptr, &type};
    if (m_index == m_layout.short_argument)
      array.extent = {address - type.size, address + type.size};
    return array;
  }

  Operand operand(const json& stored) {
    if (stored.is_null()) return {};
    return operand_from_json(stored, [this](const Type& type) { return next_array(type); });
  }

  auto read(const json& stored, Tag<Operand>) {
    return [value = operand(stored)](const CallSize&) -> const Operand& { return value; };
  }
  static auto read(const json& stored, Tag<Type>) {
    return [type = &type_from_json(stored)](const CallSize&) -> const Type& { return *type; };
  }
  /// The first size is the items, the next is the second size, and a third is their sum.
  auto read(const json&, Tag<std::int64_t>) {
    return [position = m_sizes++](const CallSize& size) {
      return (position != 1 ? items_of(size) : 0) + (position != 0 ? size.second : 0);
    };
  }
  template <class T>
    requires std::is_enum_v<T> || std::is_same_v<T, bool>
  static auto read(const json& stored, Tag<T>) {
    return [choice = static_cast<T>(stored.get<int>())](const CallSize&) { return choice; };
  }
  /// One matrix, with the second size as its columns. More matrices need no other kernels.
  static auto read(const json&, Tag<Matrices>) {
    return [](const CallSize& size) {
      const std::int64_t columns = std::max<std::int64_t>(size.second, 1);
      return Matrices{1, std::max<std::int64_t>(items_of(size) / columns, 1), columns};
    };
  }
  auto read(const json& stored, Tag<Ranges>) {
    ++m_sizes;
    return [offsets = operand(stored)](const CallSize& size) {
      return Ranges{items_of(size), size.rows, offsets.empty() ? size.row_length : 0, offsets};
    };
  }
  auto read(const json& stored, Tag<Segments>) {
    return [offsets = operand(stored)](const CallSize& size) {
      return offsets.empty() ? rows_of(size.row_length) : Segments{0, size.rows, offsets};
    };
  }
  auto read(const json& stored, Tag<Destination>) {
    Destination to = operand(stored.at(0));
    if (!stored.at(1).is_null()) to.host_type = &type_from_json(stored.at(1));
    const auto room = std::make_shared<std::string>(to.host_type ? to.host_type->size : 0, '\0');
    if (to.host_type) to.host = room->data();
    return [to, room](const CallSize&) -> const Destination& { return to; };
  }
  auto read(const json& stored, Tag<Scan>) {
    const Operand op = operand(stored.at(2));
    return [is_exclusive = stored.at(0).get<bool>(), type = &type_from_json(stored.at(1)), op,
            init = operand(stored.at(3))](const CallSize&) {
      return Scan{is_exclusive, *type, op, init};
    };
  }
  auto read(const json& stored, Tag<Merged>) {
    const Operand keys = operand(stored.at(0));
    return [keys, values = operand(stored.at(1)), count = read(stored, Tag<std::int64_t>())](
               const CallSize& size) { return Merged{keys, values, count(size)}; };
  }

  const json& m_arguments;
  const json& m_arrays;
  const ArrayLayout& m_layout;
  int m_index = -1;
  int m_sizes = 0;
  std::vector<const Type*> m_types;  ///< Of the arrays so far.
};

struct Algorithm {
  std::string_view name;
  EntryPoint entry_point;
  std::size_t parameters;
  int sizes;
  json (*write)(Writer& writer, const void* const* arguments);
  StoredCall::Replay (*read)(EntryPoint entry_point, Reader& reader);
};

template <class Result, class... Parameters>
Algorithm algorithm(std::string_view name, Result (*entry_point)(const Policy&, Parameters...)) {
  const auto write = [](Writer& writer, const void* const* arguments) {
    return json::array(
        {writer.write(*static_cast<const std::remove_cvref_t<Parameters>*>(*arguments++))...});
  };
  const auto read = [](EntryPoint erased, Reader& reader) -> StoredCall::Replay {
    // Braces evaluate in order.
    return [function = reinterpret_cast<decltype(entry_point)>(erased),
            makers = std::tuple{reader.next<Parameters>()...}](const Policy& policy,
                                                               const CallSize& size) {
      std::apply([&](const auto&... make) { function(policy, make(size)...); }, makers);
    };
  };
  constexpr int k_sizes =
      (meta::one_of<std::remove_cvref_t<Parameters>, std::int64_t, Ranges, Merged> + ...) +
      2 * (std::is_same_v<Parameters, const Matrices&> + ...);
  return {name, reinterpret_cast<EntryPoint>(entry_point), sizeof...(Parameters), k_sizes, write,
          read};
}

/// Every function that calls record_call(). The names are stored, so they never change.
std::span<const Algorithm> algorithms() {
  static const Algorithm table[] = {
      algorithm("adjacent_difference", detail::adjacent_difference),
      algorithm("argsort", detail::argsort),
      algorithm("copy", detail::copy),
      algorithm("count_flags", detail::count_flags),
      algorithm("find", detail::find),
      algorithm("find_bounds", detail::find_bounds),
      algorithm("find_column_extrema", detail::find_column_extrema),
      algorithm("find_extrema", detail::find_extrema),
      algorithm("find_extremum", detail::find_extremum),
      algorithm("for_each", detail::for_each),
      algorithm("require_true_item", detail::require_true_item),
      algorithm("histogram", detail::histogram),
      algorithm("map", detail::map),
      algorithm("map_if", detail::map_if),
      algorithm("merge", detail::merge),
      algorithm("nth_element", detail::nth_element),
      algorithm("partition", detail::partition),
      algorithm("rearrange", detail::rearrange),
      algorithm("reduce", detail::reduce),
      algorithm("reduce_by_key", detail::reduce_by_key),
      algorithm("reduce_columns", detail::reduce_columns),
      algorithm("require_room_for_groups", detail::require_room_for_groups),
      algorithm("scan", detail::scan),
      algorithm("scan_by_key", detail::scan_by_key),
      algorithm("scan_columns", detail::scan_columns),
      algorithm("select", detail::select),
      algorithm("select_and_count", detail::select_and_count),
      algorithm("sort", detail::sort),
      algorithm("sort_copy", detail::sort_copy),
      algorithm("top_k", detail::top_k),
      algorithm("transpose", detail::transpose),
  };
  return table;
}

const Algorithm& algorithm_named(const std::string& name) {
  const auto found = std::ranges::find(algorithms(), name, &Algorithm::name);
  if (found == algorithms().end())
    fail(ErrorKind::invalid_argument, "this hipjit has no algorithm '{}'", name);
  return *found;
}

[[noreturn]] void fail_malformed(std::string_view how) {
  fail(ErrorKind::invalid_argument, "a call of an algorithm is malformed: {}", how);
}

/// Parsing and copying a value recurse.
class DepthLimit : public nlohmann::detail::json_sax_acceptor<json> {
 public:
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parser is a template.
  bool start_object(std::size_t) { return ++m_depth < k_deepest; }
  bool start_array(std::size_t) { return ++m_depth < k_deepest; }
  bool end_object() { return m_depth-- > 0; }
  bool end_array() { return m_depth-- > 0; }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  static constexpr int k_deepest = 1024;
  int m_depth = 0;
};

}  // namespace

DescribedCall describe_call(EntryPoint entry_point, const Policy& policy,
                            const void* const* arguments, Rows rows) {
  const auto found = std::ranges::find(algorithms(), entry_point, &Algorithm::entry_point);
  if (found == algorithms().end())
    throw std::logic_error("an algorithm is missing from the table in stored_call.cpp");
  Writer writer;
  const json written = found->write(writer, arguments);
  const bool may_have_rows = rows == Rows::any && writer.takes_rows && !writer.gives_one_value;
  const json call = {{"version", k_version},
                     {"algorithm", found->name},
                     {"tuning", policy.tuning ? policy.tuning : ""},
                     {"has_rows", writer.has_rows || may_have_rows},
                     {"arguments", written},
                     {"arrays", writer.identities()}};
  DescribedCall described{.arrays = std::move(writer.arrays)};
  json::to_cbor(call, described.description);
  return described;
}

StoredCall::StoredCall(std::string_view description) try {
  DepthLimit limit;
  if (!json::sax_parse(description, &limit, json::input_format_t::cbor))
    fail_malformed("it is no CBOR, or is nested too deeply");
  m_json = std::make_shared<const json>(json::from_cbor(description));
  if (const int version = m_json->at("version"); version != k_version) {
    fail(ErrorKind::invalid_argument, "a call is of version {}, but this hipjit reads version {}",
         version, k_version);
  }
  m_algorithm = m_json->at("algorithm");
  const Algorithm& known = algorithm_named(m_algorithm);
  if (m_json->at("arguments").size() != known.parameters)
    fail_malformed(format("{} takes {} arguments", m_algorithm, known.parameters));
  m_argument_count = static_cast<int>(known.parameters);
  m_has_rows = m_json->at("has_rows");
  m_has_second_size = known.sizes > 1;
} catch (const json::exception& error) {
  fail_malformed(error.what());
}

StoredCall::Replay StoredCall::replay(const ArrayLayout& layout) const try {
  const Algorithm& known = algorithm_named(m_algorithm);
  Reader reader(*m_json, layout);
  const std::string tuning = m_json->at("tuning");
  return [call = known.read(known.entry_point, reader),
          tuned = tuning.empty() ? nullptr : par.tuned(tuning).tuning](Policy policy,
                                                                       const CallSize& size) {
    policy.tuning = tuned;
    call(policy, size);
  };
} catch (const json::exception& error) {
  fail_malformed(error.what());
}

}  // namespace hipjit
