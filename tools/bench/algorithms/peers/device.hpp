// The GPU as the benchmark sees it, with no CUDA header: memory, a clock, inputs and comparisons.
// Everything runs on one stream of device 0.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace bench {

using Action = std::function<void()>;

void* stream();  ///< A cudaStream_t.
void synchronize();
/// A stopwatch: the time between two events around the action, starting from an idle device.
double device_clock(const Action& action);
std::map<std::string, std::string> device_properties();

std::shared_ptr<void> allocate(std::size_t bytes);
/// Enqueues a copy between any two places, on the host or the device.
void copy_bytes(void* to, const void* from, std::size_t bytes);
/// Whether the first `width` bytes of each of `rows` rows are the same. Pitches are in bytes.
bool same_rows(const void* a, std::size_t a_pitch, const void* b, std::size_t b_pitch,
               std::size_t width, std::size_t rows);

/// Device memory. Copies of a buffer share it.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::size_t size) : m_memory(allocate(size * sizeof(T))), m_size(size) {}
  explicit Buffer(const std::vector<T>& host) : Buffer(host.size()) {
    copy_bytes(data(), host.data(), bytes());
    synchronize();
  }

  T* data() const { return static_cast<T*>(m_memory.get()); }
  T* end() const { return data() + m_size; }
  std::size_t size() const { return m_size; }
  std::size_t bytes() const { return m_size * sizeof(T); }

  void copy_from(const Buffer& other) const { copy_bytes(data(), other.data(), bytes()); }
  bool same_as(const Buffer& other) const {
    return same_rows(data(), 0, other.data(), 0, bytes(), 1);
  }
  std::vector<T> to_host() const {
    std::vector<T> host(m_size);
    copy_bytes(host.data(), data(), bytes());
    synchronize();
    return host;
  }

 private:
  std::shared_ptr<void> m_memory;
  std::size_t m_size;
};

enum class Distribution {
  uniform,        ///< Integers: every bit is random. Floats: from 0 to 1.
  below,          ///< Whole numbers, uniform below the parameter.
  scattered,      ///< As many values as the parameter says, each drawn as by `uniform`.
  sparse_bits,    ///< The AND of three uniform integers.
  log_uniform,    ///< Every magnitude is as likely as any other.
  normal,         ///< The standard normal distribution.
  ascending,      ///< The index, modulo the parameter if that is not 0.
  descending,     ///< The count minus the index.
  nearly_sorted,  ///< The index, but for one item in a hundred.
};

struct Values {
  Distribution distribution = Distribution::uniform;
  std::uint64_t parameter = 0;
  std::uint64_t seed = 1;
};

/// Writes `count` values, `stride` bytes apart. T is a fixed-width integer, float or double.
template <class T>
void fill(T* first, std::size_t count, Values values, std::size_t stride = sizeof(T));

template <class T>
Buffer<T> filled(std::size_t count, Values values = {}) {
  Buffer<T> buffer(count);
  fill(buffer.data(), count, values);
  return buffer;
}

}  // namespace bench
