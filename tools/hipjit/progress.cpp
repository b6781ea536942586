#include "progress.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <future>
#include <vector>

#include "support/format.hpp"
#include "support/os/cores.hpp"
#include "support/os/environment.hpp"

namespace hipjit::cli {

Progress::Progress(std::string label, std::size_t total)
    : m_label(std::move(label)),
      m_total(total),
      m_is_shown(total > 0 && isatty(STDERR_FILENO) != 0) {
  draw();
}

Progress::~Progress() {
  if (m_is_shown) std::fputs("\r\033[K", stderr);
}

void Progress::step() {
  const std::scoped_lock lock(m_mutex);
  ++m_done;
  draw();
}

void Progress::draw() const {
  if (!m_is_shown) return;
  constexpr std::size_t k_width = 30;
  const std::string bar(k_width * m_done / m_total, '=');
  std::fputs(format("\r\033[K{} [{:<{}}] {}/{}", m_label, bar, k_width, m_done, m_total).c_str(),
             stderr);
}

void run_in_parallel(const std::string& label, std::size_t count,
                     const std::function<void(std::size_t)>& work) {
  Progress progress(label, count);
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        work(i);
        progress.step();
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> threads(
      std::min<std::size_t>(count, environment_quantity("HIPJIT_JOBS").value_or(usable_cores())));
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, drain);
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace hipjit::cli
