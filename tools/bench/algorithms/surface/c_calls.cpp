// The calls of calls.hpp that the C interface has. Results that C++ returns to the host are left on
// the device by C, so those calls end with a copy.

#include <hipjit/hipjit.h>

#include <memory>
#include <stdexcept>

#include "surface/rows.hpp"

namespace bench {
namespace {

void check(hipjit_status status) {
  if (status != HIPJIT_SUCCESS) throw std::runtime_error(hipjit_last_error());
}

hipjit_type named(const char* name) {
  hipjit_type type = nullptr;
  check(hipjit_type_named(name, &type));
  return type;
}

/// The arrays have the names that they have in calls.hpp.
struct Arguments {
  hipjit_array x, y, p, k, w, o, o2, top, one;
};

Arguments arguments_for(const SurfaceData& d) {
  static const hipjit_type type = named("int32");
  const auto array = [&](int* items) { return hipjit_array{items, type, d.count, 0}; };
  return {
      array(d.random),      array(d.other), array(d.shuffled),   array(d.sorted),
      array(d.work),        array(d.out),   array(d.second_out), {d.out, type, k_surface_top, 0},
      {d.spare, type, 1, 0}};
}

}  // namespace

std::vector<SurfaceCall> c_surface(const SurfaceSite& site) {
  enum class Result { none, one };
  std::vector<SurfaceCall> calls;
  const auto add = [&](const char* name, int bytes, Start start, Result result, const auto& call) {
    const auto run = [=, device = site.device.id()](const SurfaceData& d) {
      const hipjit_execution execution{.asynchronous = result == Result::one ? 1 : 0};
      check(call(&execution, arguments_for(d)));
      std::uint32_t answer = 0;
      if (result == Result::one) check(hipjit_copy(device.c_str(), &answer, d.spare, 4));
      return std::int64_t{answer};
    };
    calls.push_back({name, bytes, run, start});
  };
#define BENCH_C(name, bytes, start, result, function, ...)         \
  add(name, bytes, Start::start, Result::result,                   \
      [=](const hipjit_execution* execution, const Arguments& a) { \
        return hipjit_##function(execution, __VA_ARGS__);          \
      })

  hipjit_op op = nullptr;
  check(hipjit_op_text("a * b + 3", nullptr, &op));
  const std::shared_ptr<hipjit_op_t> product(op, hipjit_op_destroy);
  check(hipjit_op_builtin("less", &op));
  const std::shared_ptr<hipjit_op_t> less(op, hipjit_op_destroy);

  BENCH_C("transform", 12, unused, none, transform, std::array{a.x, a.y}.data(), 2, &a.o,
          product.get());
  BENCH_C("reduce", 4, unused, one, reduce, &a.x, nullptr, &a.one, nullptr, nullptr);
  BENCH_C("reduce_by_key", 10, unused, one, reduce_by_key, &a.k, &a.x, &a.o, &a.o2, &a.one, nullptr,
          nullptr);
  BENCH_C("min_element", 4, unused, one, argmin, &a.p, nullptr, nullptr, &a.one, nullptr);
  BENCH_C("max_element", 4, unused, one, argmax, &a.p, nullptr, nullptr, &a.one, nullptr);
  BENCH_C("inclusive_scan", 8, unused, none, inclusive_scan, &a.x, nullptr, &a.o, nullptr, nullptr);
  BENCH_C("exclusive_scan", 8, unused, none, exclusive_scan, &a.x, nullptr, &a.o, nullptr, nullptr);
  BENCH_C("inclusive_scan_by_key", 12, unused, none, inclusive_scan_by_key, &a.k, &a.x, &a.o,
          nullptr, nullptr, nullptr);
  BENCH_C("exclusive_scan_by_key", 12, unused, none, exclusive_scan_by_key, &a.k, &a.x, &a.o,
          nullptr, nullptr, nullptr);
  BENCH_C("sort", 8, shuffled, none, sort, &a.w, nullptr, nullptr, nullptr);
  BENCH_C("stable_sort_by_key", 16, random, none, sort, &a.w, nullptr, &a.o, nullptr);
  BENCH_C("argsort", 8, unused, none, argsort, &a.x, nullptr, &a.o, nullptr);
  BENCH_C("top_k", 4, unused, none, top_k, &a.p, nullptr, k_surface_top, &a.top, nullptr,
          less.get());
#undef BENCH_C
  return calls;
}

}  // namespace bench
