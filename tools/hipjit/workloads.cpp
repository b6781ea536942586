#include "workloads.hpp"

#include <hipjit/reduce.hpp>
#include <hipjit/scan.hpp>
#include <hipjit/sort.hpp>
#include <hipjit/transform.hpp>

#include "support/error.hpp"

namespace hipjit::cli {
namespace {

using detail::Ranges;

constexpr const char* k_small_numbers = "int(a % 3) - 1";
constexpr const char* k_sort_keys = "int(a >> 32)";

Operand sum(const Work& work) { return work.op.empty() ? builtin(Builtin::plus) : work.op; }

Ranges whole(const Work& work) { return Ranges::whole(work.count); }
/// About as many rows as each has items.
Ranges rows(const Work& work) {
  const std::int64_t length = std::int64_t{1}
                              << std::bit_width(static_cast<std::uint64_t>(work.count)) / 2;
  return Ranges::of(work.count / length * length, rows_of(length));
}
Ranges uneven(const Work& work) { return Ranges::of(work.count, {0, work.segments, work.offsets}); }

template <Ranges (*ranges)(const Work&)>
void reduce(const Policy& policy, const Work& work) {
  detail::reduce(policy, work.input, ranges(work), work.type, sum(work), zero_of(work.type),
                 work.output);
}

template <Ranges (*ranges)(const Work&), bool is_exclusive>
void scan(const Policy& policy, const Work& work) {
  detail::scan(policy,
               {is_exclusive, work.type, sum(work), is_exclusive ? zero_of(work.type) : Operand()},
               work.input, ranges(work), work.output);
}

/// The input serves as its own keys.
void reduce_runs(const Policy& policy, const Work& work) {
  detail::reduce_by_key(policy, work.input, work.input, work.count, work.type,
                        builtin(Builtin::equal_to), sum(work), Operand::apply(adaptor::discard),
                        work.output, {});
}

void copy(const Policy& policy, const Work& work) {
  detail::map(policy, work.input, work.count, work.output);
}

/// Sorts a copy, with `fallback` unless the user gave a comparator.
template <Ranges (*ranges)(const Work&)>
void sort_copy(const Policy& policy, const Work& work, const Operand& fallback) {
  const Ranges divided = ranges(work);
  copy(policy, work);
  detail::sort(policy, work.output, divided.items,
               {divided.row_length, divided.count, divided.offsets}, {},
               work.op.empty() ? fallback : work.op);
}

template <Ranges (*ranges)(const Work&)>
void sort(const Policy& policy, const Work& work) {
  sort_copy<ranges>(policy, work, builtin(Builtin::less));
}

void comparison_sort(const Policy& policy, const Work& work) {
  sort_copy<whole>(policy, work, op("a < b").operand());
}

void top_k(const Policy& policy, const Work& work) {
  const Ranges divided = rows(work);
  detail::top_k(policy, work.input, divided.items, rows_of(divided.row_length),
                std::min<std::int64_t>(8, divided.row_length), work.output,
                Operand::apply(adaptor::discard),
                work.op.empty() ? builtin(Builtin::greater) : work.op);
}

bool is_ordered_number(const Type& type) { return has_order(type) && has_arithmetic(type); }

constexpr Workload k_workloads[] = {
    {"copy", "map", false, true, has_arithmetic, k_small_numbers, copy},
    {"reduce", "reduce", true, true, has_arithmetic, k_small_numbers, reduce<whole>},
    {"reduce-rows", "reduce", false, false, has_arithmetic, k_small_numbers, reduce<rows>},
    {"reduce-segments", "reduce_segments", false, true, has_arithmetic, k_small_numbers,
     reduce<uneven>},
    {"reduce-by-key", "reduce_by_key", false, true, has_arithmetic, k_small_numbers, reduce_runs},
    {"scan", "scan", true, true, has_arithmetic, k_small_numbers, scan<whole, false>},
    {"exclusive-scan", "scan", true, false, has_arithmetic, k_small_numbers, scan<whole, true>},
    {"scan-rows", "scan", false, false, has_arithmetic, k_small_numbers, scan<rows, false>},
    {"scan-segments", "scan", false, false, has_arithmetic, k_small_numbers, scan<uneven, false>},
    {"sort", "prefix_sort", true, true, is_ordered_number, k_sort_keys, sort<whole>},
    {"sort-rows", "prefix_sort", false, false, is_ordered_number, k_sort_keys, sort<rows>},
    {"sort-segments", "prefix_sort", false, false, is_ordered_number, k_sort_keys, sort<uneven>},
    {"comparison-sort", "comparison_sort", false, true, is_ordered_number, k_sort_keys,
     comparison_sort},
    {"top-k", "top_k", false, true, is_ordered_number, k_sort_keys, top_k},
};

}  // namespace

std::vector<const Workload*> choose_workloads(const Strings& names, bool Workload::* is_default) {
  std::vector<const Workload*> chosen;
  for (const Workload& workload : k_workloads) {
    if (names.empty() ? workload.*is_default : names == Strings{"all"}) chosen.push_back(&workload);
  }
  if (!chosen.empty()) return chosen;
  for (const std::string& name : names) {
    chosen.push_back(std::ranges::find(k_workloads, name, &Workload::name));
    if (chosen.back() == std::end(k_workloads))
      fail(ErrorKind::invalid_argument, "there is no algorithm '{}'; the names are {}", name,
           workload_names());
  }
  return chosen;
}

std::string workload_names() {
  Strings names;
  for (const Workload& workload : k_workloads) names.emplace_back(workload.name);
  return join(names, ", ") + ", or all";
}

Strings listed(const cxxopts::ParseResult& parsed, const std::string& option) {
  return parsed.count(option) > 0 ? split(join(parsed[option].as<Strings>(), ","), ", ")
                                  : Strings();
}

}  // namespace hipjit::cli
