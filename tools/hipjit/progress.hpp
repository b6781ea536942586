#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string>

namespace hipjit::cli {

/// A progress bar on standard error, if that is a terminal. Any thread may step it.
class Progress {
 public:
  Progress(std::string label, std::size_t total);
  ~Progress();

  void step();

 private:
  void draw() const;

  std::mutex m_mutex;
  std::string m_label;
  std::size_t m_total;
  std::size_t m_done = 0;
  bool m_is_shown;
};

/// Calls `work(i)` for each i below `count`, on as many threads as there are compile jobs, under a
/// progress bar. Stops at the first exception, and throws it.
void run_in_parallel(const std::string& label, std::size_t count,
                     const std::function<void(std::size_t)>& work);

}  // namespace hipjit::cli
