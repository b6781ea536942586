// A kernel does not show all of its call. Where several calls could have asked for it, each is
// added: they mostly need the same kernels. All but the likeliest are marked as failed, so that one
// which the application never made cannot stop the build.
#include "algorithms/recorded/migration/recover_calls.hpp"

#include <hipjit/hipjit.hpp>

#include <list>

#include "algorithms/codegen/adaptors.hpp"
#include "algorithms/recorded/migration/old_kernel.hpp"
#include "algorithms/recorded/record_call.hpp"
#include "support/error.hpp"

namespace hipjit::migration {
namespace {

using detail::Ranges;

/// What the host took a transform's items to be, which the source does not say.
enum class ItemGuess : std::uint8_t { of_result, of_input, of_consumer };

/// Sizes are not recorded. More than one row says that the call may have any number.
const Ranges k_rows{2, 2, 1, {}};
constexpr std::int64_t k_size = 2;

/// The values of the scans' Config::emit.
constexpr int k_exclusive = 1;

class CallFinder {
 public:
  CallFinder(const OldKernel& kernel, const std::list<OldKernel>& all, ItemGuess guess,
             const Policy& policy)
      : m_kernel(kernel), m_all(all), m_guess(guess), m_policy(policy) {}

  void find() const {
    const Expression& call = m_kernel.call();
    const std::string name = replace_all(call.name, "host_", "");
    if (name == "map") return find_map(call[0], call[1]);
    if (name == "for_each")
      return note(detail::for_each, operand(call[0]), k_size, operand(call[1]));
    if (name == "histogram")
      return note(detail::histogram, operand(call[0]), k_size, operand(call[1]), k_size);
    if (name == "merge" || name == "merge_alone") return find_merge(call);
    if (name == "reduce_short_rows" || name == "reduce_long_rows") return find_reduce(call, k_rows);
    if (name == "reduce_segments") return find_reduce(call, between(call[3]));
    if (name == "reduce_by_key")
      return find_groups(call[0], call[1], call[2][0], folded_type(call[2]), call[3]);
    if (name == "scan") return find_scan(call);
    if (name == "select") return find_selection(call);
    if (name == "sort::tally")
      return note(detail::sort, operand(call[0]), k_size, rows_of(k_size), Operand(),
                  operand(call[1]));
    if (has({"sort::sort", "sort::sort_rows", "sort::sort_runs", "sort::sort_leaves",
             "sort::sort_windows", "sort::select"},
            name))
      return find_sort(call, name == "sort::select");
    // Every other kernel accompanies one of those.
  }

 private:
  template <class Result, class... Parameters>
  void note(Result (*entry_point)(const Policy&, Parameters...),
            std::type_identity_t<Parameters>... arguments) const {
    record_call(entry_point, m_policy, arguments...);
  }

  const Type* transformed_item(const Operand& input, const Expression& function,
                               const Type* consumer) const {
    if (m_guess == ItemGuess::of_consumer && consumer) return consumer;
    const Type* const item = input.item();
    const bool spreads = function.name == "zip_function";
    const Operand& op = (spreads ? function[0] : function).op;
    const Type* const stated = op.empty() ? nullptr : op.root().type;
    if (op.is(Builtin::identity) && stated == &type_of<bool>()) return stated;
    if (m_guess == ItemGuess::of_input) return item;
    if (stated) return stated;
    return spreads && item && !item->fields.empty() ? item->fields[0].type : item;
  }

  /// `consumer` is the type that an iterator's items end up as, if that is known.
  Operand operand(const Expression& expression, const Type* consumer = nullptr) const {
    const std::string& name = expression.name;
    if (!expression.op.empty()) return expression.op;
    if (name.empty()) return m_kernel.value_of(expression);
    if (name == "none") return {};
    if (name == "pointer") {
      const Type* const item = m_kernel.type_spelled(expression[0].spelling).element;
      if (!item) fail(ErrorKind::invalid_argument, "an iterator has no address");
      return Operand::pointer(*item, nullptr);
    }
    if (name == "argument")
      return Operand::apply(
          adaptor::argument, nullptr,
          static_cast<int>(std::strtol(expression.template_argument.c_str(), nullptr, 10)) + 1);
    const Adaptor* const found = find_adaptor(name);
    if (!found) fail(ErrorKind::invalid_argument, "this hipjit has no '{}'", name);

    std::vector<Operand> parts;
    parts.reserve(expression.children.size());
    for (const Expression& child : expression.children) parts.push_back(operand(child, consumer));
    if (name == "permutation") parts.at(0).redirect(0);
    if (name == "transform")
      return detail::transformed(parts.at(0), parts.at(1), item_of(expression, parts, consumer));
    Operand result = Operand::apply(*found, item_of(expression, parts, consumer));
    for (const Operand& part : parts) result.add(part);
    return name == "reverse" ? result.redirect(-1) : result;
  }

  const Type* item_of(const Expression& expression, const std::vector<Operand>& parts,
                      const Type* consumer) const {
    const std::string& name = expression.name;
    if (name == "transform") return transformed_item(parts.at(0), expression[1], consumer);
    if (name == "counting" || name == "constant")
      return &m_kernel.type_spelled(expression[0].spelling);
    if (has({"permutation", "reverse", "flagged", "flagged_heads"}, name))
      return parts.at(0).item();
    if (name == "descents") return &type_of<bool>();
    if (name == "random") {
      const std::string& distribution = expression[1].spelling;
      const std::size_t start = distribution.find('<') + 1;
      const std::string number = distribution.substr(start, distribution.rfind('>') - start);
      return &m_kernel.type_spelled(
          replace_all(replace_all(number, "long long", "long"), "unsigned int", "unsigned"));
    }
    if (name != "zip") return nullptr;
    std::vector<const Type*> items;
    items.reserve(parts.size());
    for (const Operand& part : parts) items.push_back(part.item());
    return std::ranges::count(items, nullptr) > 0 ? nullptr : &tuple_type(items);
  }

  Ranges between(const Expression& offsets) const { return {k_size, k_size, 0, operand(offsets)}; }

  const Type& folded_type(const Expression& fold) const {
    return m_kernel.type_spelled(fold[1].name == "none" ? fold.template_argument
                                                        : fold[1].spelling);
  }

  /// Without an initial value, the call named its input's type, which the plan may have widened.
  const Type& named_type(const Type& folded, const Operand& input, const Operand& init) const {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): types live forever.
    return m_guess == ItemGuess::of_input && init.empty() && input.item() ? *input.item() : folded;
  }

  void find_map(const Expression& from, const Expression& to) const {
    if (to.name == "shifted") return;  // The second step of a partition.
    if (to.name == "copy_where")
      return note(detail::map_if, operand(to[0]), operand(from), k_size, operand(to[1]));
    const Operand output = operand(to);
    if (from.name == "differences")
      return note(detail::adjacent_difference, operand(from[0], output.item()), k_size,
                  operand(from[1]), output);
    if (from.name == "transform" && from[1].name == "binary_search") {
      const Expression& search = from[1];
      return note(detail::find_bounds,
                  static_cast<detail::Bound>(
                      static_cast<int>(std::strtol(search.template_argument.c_str(), nullptr, 10))),
                  operand(search[0]), k_size, operand(from[0]), k_size, operand(search[2]), output);
    }
    if (from.name == "empty_results") {
      // The run had no items, so their type is a guess.
      if (from[0].name != "fold") return;
      const Type& type = folded_type(from[0]);
      return note(detail::reduce, Operand::pointer(type, nullptr), k_rows, type,
                  operand(from[0][0]), operand(from[0][1]), output);
    }
    note(detail::map, operand(from, output.item()), k_size, output);
  }

  void find_merge(const Expression& call) const {
    const Operand keys = operand(call[3]);
    note(detail::merge, {operand(call[0][0], keys.item()), operand(call[1]), k_size},
         {operand(call[0][1], keys.item()), operand(call[2]), k_size},
         {keys, operand(call[4]), k_size}, operand(call[0][2]));
  }

  void find_reduce(const Expression& call, const Ranges& ranges) const {
    const Expression& from = call[0];
    const Expression& reducer = call[1];
    if (from.name == "flags_of") return;  // Counts what a selection is about to write.
    if (reducer.name == "first_set") return note(detail::find, operand(from[0]), k_size);
    if (reducer.name == "fold") {
      const Type& type = folded_type(reducer);
      const Operand input = operand(from, &type);
      const Operand init = operand(reducer[1]);
      if (input.item() == &type_of<bool>() && is_integer(type) && reducer[0].op.is(Builtin::plus))
        note(detail::count_flags, input, k_size);
      return note(detail::reduce, input, ranges, named_type(type, input, init), operand(reducer[0]),
                  init, operand(call[2]));
    }
    const Type& with_position = m_kernel.type_spelled(reducer.template_argument);
    const Operand input = operand(from, with_position.fields.at(0).type);
    if (reducer.name == "extrema")
      return note(detail::find_extrema, input, k_size, operand(reducer[0]));
    note(detail::find_extremum,
         reducer.name == "least" ? detail::Extremum::least : detail::Extremum::greatest, input,
         ranges, operand(reducer[0]), operand(call[2][0]), operand(call[2][1]));
  }

  void find_groups(const Expression& heads, const Expression& from, const Expression& op,
                   const Type& type, const Expression& writer) const {
    // Keys that are no plain array were wrapped in a conversion to their type.
    const bool is_converted = heads[0].name == "transform";
    const Operand keys =
        is_converted ? operand(heads[0][0], operand(heads[0][1]).root().type) : operand(heads[0]);
    const Operand values = operand(from, &type);
    const Operand keys_out = operand(writer[1]);
    const Operand values_out = operand(writer[2]);
    note(detail::reduce_by_key, keys, values, k_size, named_type(type, values, {}),
         operand(heads[1]), operand(op), keys_out, values_out, operand(writer[3]));
    note(detail::require_room_for_groups, keys, k_size, operand(heads[1]),
         applied(adaptor::zip, nullptr, keys_out, values_out));
  }

  void find_scan(const Expression& call) const {
    const Expression& fold = call[1];
    const Expression& heads = call[2];
    const Expression& to = call[3];
    if (call[0].name == "group_items") {
      const Type& counted = m_kernel.type_spelled(fold.template_argument);
      return find_groups(call[0][0], call[0][1], fold[0][0], *counted.fields.at(1).type, to);
    }
    const Type& type = folded_type(fold);
    const Operand input = operand(call[0], &type);
    const Operand op = operand(fold[0]);
    const Operand init = operand(fold[1]);
    const detail::Scan how{m_kernel.constant("emit") == k_exclusive, named_type(type, input, init),
                           op, init};
    if (heads.name == "key_heads")
      return note(detail::scan_by_key, how, operand(heads[0]), operand(heads[1]), input, k_size,
                  operand(to));
    if (heads.name == "bit_heads")
      return note(detail::scan, how, input, between(to[1]), operand(to[0]));
    note(detail::scan, how, input, k_rows, operand(to));
  }

  void find_selection(const Expression& call) const {
    const Operand selected = operand(call[1]);
    const Operand rejected = operand(call[2]);
    Operand flagged = operand(call[0], selected.item());
    if (call[0].name == "zip") flagged.set_item(operand(call[0][0], selected.item()).item());
    note(detail::select, flagged, k_size, selected, rejected);
    if (rejected.is(adaptor::pointer) && rejected.item() == selected.item())
      note(detail::partition, flagged, k_size, selected);
  }

  /// `visit` gets a finder for each kernel of that name, whose operands it may need.
  void for_each_kernel(
      std::string_view name,
      const std::function<void(const CallFinder&, const Expression&)>& visit) const {
    for (const OldKernel& other : m_all) {
      if (other.call().name == name)
        visit(CallFinder(other, m_all, m_guess, m_policy), other.call());
    }
  }

  /// Items too large to move in each pass were gathered afterwards, as words whose type is lost.
  void for_each_gathered(const std::function<void(const Operand&)>& visit) const {
    if (m_guess == ItemGuess::of_result) return;
    for_each_kernel("sort::gather", [&](const CallFinder& finder, const Expression& gather) {
      if (gather[1].name == "counting") return;
      const Operand items = finder.operand(gather[0]);
      if (!items.is(adaptor::pointer)) return visit(items);
      const std::size_t word = items.item()->size;
      visit(Operand::pointer(detail::opaque_type(word * finder.m_kernel.constant("words"), word),
                             nullptr));
    });
  }

  void find_sort(const Expression& call, bool selects) const {
    const Expression& records = call[0];
    const Expression& key_column = records[0];
    const Expression& value_column = records[1];
    const Operand compare = operand(records[2]);
    const bool has_offsets = call[1].name == "sort_segments" && call[1][0].name != "none";
    const Segments segments = has_offsets ? Segments{0, k_size, operand(call[1][0])} : rows_of(1);
    // With large keys, the column holds only their positions.
    const bool is_indirect = records[3].name != "none";
    const bool is_in_place = key_column[0].name == "none";
    Operand keys = operand(is_indirect ? records[3] : key_column[is_in_place ? 1 : 0]);
    if (!is_indirect) keys.set_item(m_kernel.type_spelled(key_column[2].spelling).element);

    if (value_column.name == "none" || value_column[0].name != "positions") {
      const Operand values = value_column.name == "none" ? Operand() : operand(value_column[1]);
      note(detail::sort, keys, k_size, segments, values, compare);
      if (is_indirect || values.item() == &type_of<std::uint32_t>() ||
          values.item() == &type_of<std::uint64_t>())
        for_each_gathered([&](const Operand& large) {
          note(detail::sort, keys, k_size, segments, large, compare);
        });
      return;
    }

    const auto top_k = [&](const Operand& top_keys, const Operand& top_indices) {
      note(detail::top_k, keys, k_size, segments, 1, top_keys, top_indices, compare);
    };
    if (key_column[1].name == "first_of_rows")
      return top_k(operand(key_column[1][0]), operand(value_column[1][0]));
    const Operand indices = operand(value_column[1]);
    // An argsort on chip discards its keys.
    const bool keeps_whole_rows =
        call.name == "sort::sort_rows" && !is_indirect && key_column[1].name != "discard";
    if (selects || keeps_whole_rows) top_k(operand(key_column[1]), indices);
    if (selects) return;
    if (indices.item()) note(detail::argsort, keys, k_size, segments, indices, Operand(), compare);
    if (m_guess == ItemGuess::of_result) return;
    for_each_kernel("sort::take_first", [&](const CallFinder& finder, const Expression& take) {
      if (finder.operand(take[0]).item() == keys.item() &&
          finder.operand(take[1]).item() == indices.item())
        top_k(finder.operand(take[4]), finder.operand(take[5]));
    });
  }

  const OldKernel& m_kernel;
  const std::list<OldKernel>& m_all;
  ItemGuess m_guess;
  const Policy& m_policy;
};

}  // namespace

Strings recover_calls(Recording& recording) {
  std::vector<const RecordedRequest*> requests;
  std::set<std::string> names;
  for (const RecordedRequest& recorded : recording.requests) {
    // A probe only asked for a type, on behalf of a kernel.
    if (recorded.author != Author::algorithm || !recorded.succeeded ||
        has(recorded.request.name_expressions, "hipjit_probe<answer>"))
      continue;
    requests.push_back(&recorded);
    names.merge(qualified_names_in(recorded.request.source));
  }

  Strings problems;
  const auto attempt = [&](const RecordedRequest& recorded, const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      problems.push_back(
          format("{}: {}", join(recorded.request.name_expressions, " "), error.what()));
    }
  };
  const bool has_gpu = std::ranges::any_of(
      requests, [](const RecordedRequest* recorded) { return recorded->request.target != "cpu"; });
  std::set<std::pair<std::string, Target>> known;
  const auto add = [&](const Target& target, bool is_likeliest, const auto& find) {
    for (RecordedCall& call : calls_made_by(target, find)) {
      // Beside a GPU's kernels, the CPU's were for data on the host.
      call.uses_host_memory = has_gpu && call.target == "cpu";
      call.failed = !is_likeliest;
      if (known.emplace(call.description, call.target).second)
        recording.calls.push_back(std::move(call));
    }
  };

  for (const UnsignedEnums enums : {UnsignedEnums::fixed, UnsignedEnums::unfixed}) {
    std::list<OldKernel> kernels;
    std::vector<const RecordedRequest*> origins;
    for (const RecordedRequest* recorded : requests) {
      attempt(*recorded, [&] {
        kernels.emplace_back(recorded->request.source, names, enums);
        origins.push_back(recorded);
      });
    }
    for (const ItemGuess guess :
         {ItemGuess::of_result, ItemGuess::of_input, ItemGuess::of_consumer}) {
      const bool is_likeliest = guess == ItemGuess::of_result && enums == UnsignedEnums::fixed;
      auto origin = origins.begin();
      for (const OldKernel& kernel : kernels) {
        const RecordedRequest& recorded = **origin++;
        const auto find = [&](const Policy& policy) {
          CallFinder(kernel, kernels, guess, policy).find();
        };
        attempt(recorded, [&] { add(recorded.request.target, is_likeliest, find); });
      }
    }
  }
  std::ranges::sort(problems);
  problems.erase(std::ranges::unique(problems).begin(), problems.end());
  return problems;
}

}  // namespace hipjit::migration
