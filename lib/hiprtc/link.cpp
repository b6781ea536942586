#include "code_object/offload_bundle.hpp"
#include "hiprtc/compile.hpp"
#include "hiprtc/handles.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/os/file.hpp"

namespace hipjit {
namespace {

struct LogBuffer {
  char* data = nullptr;
  size_t size = 0;

  void write(std::string_view log) const {
    if (data != nullptr && size > 0) data[log.copy(data, size - 1)] = '\0';
  }
};

struct Link {
  std::mutex mutex;
  Request request;
  LogBuffer info_log;
  LogBuffer error_log;
  std::string input_errors;  ///< Reported on completion, as AMD's library does.
  std::shared_ptr<const Artifact> artifact;

  hiprtcResult configure(unsigned count, const hiprtcJIT_option* options, void** values) {
    if (count > 0 && (options == nullptr || values == nullptr)) return HIPRTC_ERROR_INVALID_INPUT;
    const char* const* extra_options = nullptr;
    size_t extra_count = 0;
    for (unsigned i = 0; i < count; ++i) {
      // Callers pass an int in the slot, whose upper half may hold anything.
      const auto number = static_cast<std::uint32_t>(reinterpret_cast<uintptr_t>(values[i]));
      switch (options[i]) {
        case HIPRTC_JIT_INFO_LOG_BUFFER:
        case HIPRTC_JIT_ERROR_LOG_BUFFER:
          if (values[i] == nullptr) return HIPRTC_ERROR_INVALID_OPTION;
          (options[i] == HIPRTC_JIT_INFO_LOG_BUFFER ? info_log : error_log).data =
              static_cast<char*>(values[i]);
          break;
        case HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
          info_log.size = number;
          break;
        case HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
          error_log.size = number;
          break;
        case HIPRTC_JIT_OPTIMIZATION_LEVEL:
          request.options.push_back(format("-O{}", std::min(number, 3U)));
          break;
        case HIPRTC_JIT_IR_TO_ISA_OPT_EXT:
          extra_options = static_cast<const char* const*>(values[i]);
          break;
        case HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT:
          extra_count = number;
          break;
        default:
          break;
      }
    }
    for (size_t i = 0; i < extra_count; ++i) {
      if (extra_options == nullptr || extra_options[i] == nullptr)
        return HIPRTC_ERROR_INVALID_OPTION;
      request.options.emplace_back(extra_options[i]);
    }
    return HIPRTC_SUCCESS;
  }

  hiprtcResult add_file(hiprtcJITInputType type, const std::string& path) {
    if (type < HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES) return HIPRTC_ERROR_INVALID_INPUT;
    try {
      return add(type, path, read_file(path, k_most_request_bytes));
    } catch (const Error& error) {
      report(format("error: {}\n", error.what()));
      return HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
    }
  }

  hiprtcResult add(hiprtcJITInputType type, std::string name, std::string bytes) {
    if (type < HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES) return HIPRTC_ERROR_INVALID_INPUT;
    if (type < HIPRTC_JIT_INPUT_LLVM_BITCODE ||
        type > HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE) {
      report(format("error: '{}' has the unknown input type {}\n", name, static_cast<int>(type)));
      return HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
    }
    if (type == HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE && !is_offload_bundle(bytes)) {
      input_errors +=
          format("error: '{}' is labelled as bundled bitcode, but is no offload bundle\n", name);
    }
    request.link_inputs.push_back({std::move(name), std::move(bytes)});
    return HIPRTC_SUCCESS;
  }

  hiprtcResult complete() {
    if (artifact) return fail_with("error: this link is already complete\n");
    if (request.link_inputs.empty()) return fail_with("error: there is nothing to link\n");
    if (!input_errors.empty()) return fail_with(input_errors);
    try {
      Request linking = request;
      const auto linked = compile_for_application(linking);
      if (!linked->succeeded) return fail_with(linked->log);
      artifact = linked;
    } catch (const Error& error) {
      return fail_with(format("error: {}\n", error.what()));
    }
    info_log.write(artifact->log);
    error_log.write("");
    return HIPRTC_SUCCESS;
  }

  void report(const std::string& errors) const {
    log::warn("{}", errors);
    error_log.write(errors);
  }

  hiprtcResult fail_with(const std::string& errors) const {
    report(errors);
    return HIPRTC_ERROR_LINKING;
  }
};

template <class Use>
hiprtcResult with_link(hiprtcLinkState handle, Use use) {
  return with_object<Link>(handle, HIPRTC_ERROR_INVALID_INPUT, use);
}

}  // namespace
}  // namespace hipjit

using hipjit::Link;

hiprtcResult hiprtcLinkCreate(unsigned option_count, hiprtcJIT_option* options, void** values,
                              hiprtcLinkState* state) {
  if (state == nullptr) return HIPRTC_ERROR_INVALID_INPUT;
  return hipjit::guarded([&] {
    auto link = std::make_shared<Link>();
    const hiprtcResult result = link->configure(option_count, options, values);
    if (result == HIPRTC_SUCCESS)
      *state = static_cast<hiprtcLinkState>(hipjit::Handles<Link>::add(std::move(link)));
    return result;
  });
}

hiprtcResult hiprtcLinkAddFile(hiprtcLinkState state, hiprtcJITInputType type, const char* path,
                               unsigned /*option_count*/, hiprtcJIT_option* /*options*/,
                               void** /*values*/) {
  if (path == nullptr) return HIPRTC_ERROR_INVALID_INPUT;
  return hipjit::with_link(state, [&](Link& link) { return link.add_file(type, path); });
}

hiprtcResult hiprtcLinkAddData(hiprtcLinkState state, hiprtcJITInputType type, void* image,
                               size_t size, const char* name, unsigned /*option_count*/,
                               hiprtcJIT_option* /*options*/, void** /*values*/) {
  if (image == nullptr || size == 0) return HIPRTC_ERROR_INVALID_INPUT;
  return hipjit::with_link(state, [&](Link& link) {
    return link.add(type, name == nullptr ? "unnamed input" : name,
                    std::string(static_cast<const char*>(image), size));
  });
}

hiprtcResult hiprtcLinkComplete(hiprtcLinkState state, void** code, size_t* size) {
  if (code == nullptr || size == nullptr) return HIPRTC_ERROR_INVALID_INPUT;
  return hipjit::with_link(state, [&](Link& link) {
    const hiprtcResult result = link.complete();
    if (result != HIPRTC_SUCCESS) return result;
    *code = const_cast<char*>(link.artifact->code.data());
    *size = link.artifact->code.size();
    return result;
  });
}

hiprtcResult hiprtcLinkDestroy(hiprtcLinkState state) {
  return hipjit::Handles<Link>::remove(state) ? HIPRTC_SUCCESS : HIPRTC_ERROR_INVALID_INPUT;
}
