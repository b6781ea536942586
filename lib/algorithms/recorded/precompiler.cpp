#include <hipjit/precompiler.hpp>

#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "algorithms/dispatch/specialise.hpp"
#include "support/error.hpp"

namespace hipjit {

class Precompiler::State : public detail::DryRun {
 public:
  explicit State(Device device) : m_properties(device.properties()) {}

  const DeviceProperties& properties() const override { return m_properties; }

  void need(const KernelSpec& kernel) override {
    const std::lock_guard lock(m_mutex);
    std::string key(key_of(kernel));
    if (m_compiles.contains(key)) return;
    std::packaged_task<void()> compile(
        [kernel, &target = m_properties.target] { compile_kernel(kernel, target); });
    std::shared_future<void> result = compile.get_future();
    try {
      // Detached, so that exit() waits for no compiler. The pool of workers bounds the work.
      std::thread(std::move(compile)).detach();
    } catch (const std::system_error& error) {
      fail(ErrorKind::system, "cannot start a thread for the compile: {}", error.what());
    }
    m_compiles.emplace(std::move(key), std::move(result));
  }

  // The plan cannot go on without the answer.
  const Type& probe(const KernelSpec& question) override {
    return probed_type(question, m_properties.target, default_compiler());
  }

  void wait() {
    std::unique_lock lock(m_mutex);
    const auto started = m_compiles;
    lock.unlock();
    for (const auto& [key, compile] : started) compile.wait();
    for (const auto& [key, compile] : started) compile.get();
  }

 private:
  const DeviceProperties& m_properties;  ///< A device's, which is never destroyed.
  std::mutex m_mutex;
  std::map<std::string, std::shared_future<void>> m_compiles;
};

Precompiler::Precompiler(Device device) : m_state(std::make_unique<State>(device)) {}
Precompiler::~Precompiler() = default;

Policy Precompiler::policy() const {
  Policy policy = par.compiling_for(m_state->properties().target);
  policy.dry_run = m_state.get();
  return policy;
}

void Precompiler::wait() const { m_state->wait(); }

}  // namespace hipjit
