#include <future>
#include <optional>
#include <thread>

#include "runtime/module_state.hpp"
#include "support/error.hpp"

namespace hipjit {

struct detail::PendingState {
  explicit PendingState(Backend& device) : backend(device) {}
  ~PendingState() { stop.request_stop(); }

  Backend& backend;
  std::stop_source stop;
  std::shared_future<Program> program;
  std::mutex loading;
  std::optional<Module> module;
};

namespace {

Request make_request(std::string_view source, const Strings& names, const CompileOptions& options) {
  Request request{.source = std::string(source),
                  .name = options.name,
                  .options = options.options,
                  .name_expressions = names,
                  .target = options.device.properties().target};
  for (const Header& header : options.headers)
    request.headers.push_back({header.name, header.text});
  return request;
}

Module load(Backend& backend, Program program) {
  return Module(std::make_shared<detail::ModuleState>(backend, std::move(program)));
}

}  // namespace

Module compile(std::string_view source, const std::vector<std::string>& names,
               const CompileOptions& options) {
  return load(options.device.backend(), build_program(make_request(source, names, options)));
}

PendingModule compile_async(std::string_view source, const std::vector<std::string>& names,
                            const CompileOptions& options) {
  const auto state = std::make_shared<detail::PendingState>(options.device.backend());
  std::packaged_task<Program()> build(
      [request = make_request(source, names, options), stop = state->stop.get_token()] {
        return build_program(request, stop);
      });
  state->program = build.get_future();
  try {
    // Detached, so that neither dropping the handle nor exit() waits for a compiler.
    std::thread(std::move(build)).detach();
  } catch (const std::system_error& error) {
    fail(ErrorKind::system, "cannot start a thread for the compile: {}", error.what());
  }
  return PendingModule(state);
}

// Loading is left to the caller's thread: one that is still running at exit must not call a driver.
Module PendingModule::get() const {
  const Program& program = m_state->program.get();
  const std::lock_guard lock(m_state->loading);
  if (!m_state->module) m_state->module = load(m_state->backend, program);
  return *m_state->module;
}

bool PendingModule::is_ready(std::chrono::milliseconds timeout) const {
  return m_state->program.wait_for(timeout) == std::future_status::ready;
}

void PendingModule::cancel() const { m_state->stop.request_stop(); }

}  // namespace hipjit
