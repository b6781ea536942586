// A call of an algorithm as recordings and bundles keep it: types, operators and iterators, but no
// sizes, values or addresses. It is this JSON, written as CBOR so that it holds any bytes:
//
//   call       {"version": 1, "algorithm": name, "tuning": text, "has_rows": bool,
//               "arguments": [argument...], "arrays": [[identity, misalignment]...]}
//   argument   one for each parameter of the entry point that follows the policy:
//                Operand, Type     as in codegen/operand_json.hpp; an empty operand is null
//                a size            null
//                an enum or bool   its number
//                Ranges, Segments  the offsets, or null for rows
//                Destination       [iterator, the type of a value on the host or null]
//                Scan              [is_exclusive, type, operator, initial value]
//                Merged            [keys, values]
//
// "arrays" follows the arrays that the operands point to, in order. Those with one identity had one
// address; -1 is unknown. A later release must read all this, and a change to an entry point's
// parameters therefore needs a new version. The samples in tests/deploy hold it to that.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "algorithms/codegen/operands.hpp"
#include "algorithms/recorded/record_call.hpp"

namespace hipjit {

using CallArray = detail::Place;

struct DescribedCall {
  std::string description;
  std::vector<CallArray> arrays;
};

/// Whether a call that has one row stands for those with more.
enum class Rows : bool { as_given, any };

DescribedCall describe_call(EntryPoint entry_point, const Policy& policy,
                            const void* const* arguments, Rows rows);

struct CallSize {
  std::int64_t rows = 1;  ///< Or segments.
  std::int64_t row_length = 0;
  std::int64_t second =
      0;  ///< The size that some calls have beside their items, such as top-k's k.
};

/// What plans may tell from addresses.
struct ArrayLayout {
  int skipped_items = 0;        ///< Before the start of each range, in its allocation.
  bool shares_unknown = false;  ///< Arrays of one type and unknown identity are the same.
  int short_argument = -1;      ///< Its arrays are known to have room for just one item.
};

class StoredCall {
 public:
  /// Throws if the description is malformed or of a later version.
  explicit StoredCall(std::string_view description);

  const std::string& algorithm() const { return m_algorithm; }
  int argument_count() const { return m_argument_count; }
  bool has_rows() const { return m_has_rows; }
  bool has_second_size() const { return m_has_second_size; }

  /// Makes the call with made-up addresses, so the policy must not run anything.
  using Replay = std::function<void(const Policy&, const CallSize&)>;
  Replay replay(const ArrayLayout& layout) const;

 private:
  std::shared_ptr<const nlohmann::json> m_json;
  std::string m_algorithm;
  int m_argument_count = 0;
  bool m_has_rows = false;
  bool m_has_second_size = false;
};

}  // namespace hipjit
