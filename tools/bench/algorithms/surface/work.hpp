// The work that hipjit and Thrust are compared on. calls.hpp spells it once for both.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// Each array has `count` items.
struct SurfaceData {
  std::int64_t count;
  int* random;    ///< Below 1000.
  int* other;     ///< Likewise.
  int* shuffled;  ///< Each number below the count.
  int* sorted;    ///< In runs of four on average.
  int* work;      ///< Changed in place.
  int* out;
  int* second_out;
  int* spare;  ///< Not compared.
};

/// What `work` holds before each call.
enum class Start { unused, random, sorted, shuffled };

struct SurfaceCall {
  std::string name;
  int bytes_per_item;
  /// Returns what the algorithm tells the host, or 0.
  std::function<std::int64_t(const SurfaceData&)> run;
  Start start = Start::unused;
  bool shrinks = false;  ///< The result is the new length, and later items are unspecified.
};

template <class T>
struct StreamData {
  std::int64_t count;
  T* a;
  T* b;
  T* c;
  T scalar;
};

template <class T>
struct StreamCall {
  std::string name;
  int arrays;
  std::function<T(const StreamData<T>&)> run;
};

/// A library's versions of some of the calls, which their names identify.
struct Surface {
  std::string library;
  std::vector<SurfaceCall> calls;
};

/// How many items the calls of top-k keep.
inline constexpr int k_surface_top = 10;

/// Thrust's serial, OpenMP and TBB back ends, and the parallel standard library.
std::vector<Surface> host_surfaces();
/// With `caches`, Thrust's temporary memory is reused; else it comes from cudaMalloc, its default.
std::vector<SurfaceCall> thrust_surface(bool caches);
template <class T>
std::vector<StreamCall<T>> thrust_stream();
template <class T>
std::vector<StreamCall<T>> openmp_stream();

}  // namespace bench
