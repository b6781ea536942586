#include "library.hpp"

#include <lld/Common/CommonLinkerContext.h>
#include <llvm/Support/TargetSelect.h>

#include "frontend.hpp"
#include "gpu_compiler.hpp"
#include "unmask.hpp"
#include "versions.hpp"

namespace hipjit::resident {
namespace {

class LlvmLibrary : public Library {
 public:
  LlvmLibrary() {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();
    // Or the end of one call's output would open the next one's.
    llvm::outs().SetUnbuffered();
  }

  void run_driver(const Strings& command) override { print_driver_jobs(command); }

  void set_permanent_files(const Files& files) override {
    m_permanent = make_memory_file_system(files);
  }

  Outcome run_frontend(const Call& call) override {
    const auto files =
        llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    files->pushOverlay(m_permanent);
    files->pushOverlay(make_memory_file_system(call.files));
    if (call.backend == Backend::thread_loops) return {compile_unmasked(call.arguments, files)};
    if (call.backend == Backend::gpu) {
      if (auto outcome = m_gpu.compile(call, files)) return std::move(*outcome);
    }
    const auto compiler = make_compiler(call.arguments, files);
    return compiler ? run_as_executable(*compiler) : Outcome{};
  }

  bool run_linker(const Strings& command) override {
    const bool succeeded = lld::elf::link(c_strings(command), llvm::outs(), llvm::errs(),
                                          /*exitEarly=*/false, /*disableOutput=*/false);
    lld::CommonLinkerContext::destroy();
    return succeeded;
  }

  void tidy_up() override { m_gpu.tidy_up(); }

 private:
  FileSystem m_permanent = make_memory_file_system({});
  GpuCompiler m_gpu;
};

}  // namespace
}  // namespace hipjit::resident

hipjit::resident::Library* hipjit_make_library() { return new hipjit::resident::LlvmLibrary; }
