// Clang and LLD as libraries, kept warm in the worker.
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/FrontendDiagnostic.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/FrontendTool/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <lld/Common/CommonLinkerContext.h>
#include <lld/Common/Driver.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

#include "engines/clang/clang_tools.hpp"
#include "engines/clang/resident/backend_flags.hpp"
#include "engines/clang/resident/device_libraries.hpp"
#include "engines/clang/resident/driver.hpp"
#include "engines/clang/resident/file_system.hpp"
#include "engines/clang/resident/gpu_backend.hpp"
#include "engines/clang/resident/modules.hpp"
#include "engines/clang/resident/unmask.hpp"
#include "toolchain/driver_output.hpp"

#if LLVM_VERSION_MAJOR >= 17
LLD_HAS_DRIVER(elf)
#endif

namespace hipjit {
namespace {

const std::string k_work_item_library = k_prelude_folder + "/work-items.bc";

// Back-end options are global, and LLD resets them, so they are set anew for each use.
void set_backend_options(const Strings& options) {
  llvm::cl::ResetAllOptionOccurrences();
  std::vector<const char*> arguments = c_strings(options);
  arguments.insert(arguments.begin(), "clang (LLVM option parsing)");
  llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data());
}

std::unique_ptr<clang::CompilerInstance> make_compiler(const Strings& arguments,
                                                       const FileSystemPointer& files) {
  auto compiler = std::make_unique<clang::CompilerInstance>();
  auto* pending = new clang::TextDiagnosticBuffer;
  clang::DiagnosticsEngine early(new clang::DiagnosticIDs, new clang::DiagnosticOptions, pending);
  clang::CompilerInvocation::CreateFromArgs(compiler->getInvocation(), c_strings(arguments), early);
#if LLVM_VERSION_MAJOR >= 20
  compiler->createDiagnostics(*files);
#else
  compiler->createDiagnostics();
#endif
  pending->FlushDiagnostics(compiler->getDiagnostics());
  compiler->createFileManager(files);
  return compiler;
}

BackendSettings settings_of(const clang::CompilerInstance& compiler) {
  const clang::CodeGenOptions& code = compiler.getCodeGenOpts();
  const clang::LangOptions& language = compiler.getLangOpts();
  return {compiler.getTargetOpts().CPU,
          join(compiler.getTargetOpts().Features, ","),
          static_cast<std::uint8_t>(code.OptimizationLevel),
          code.UnrollLoops != 0,
          code.VectorizeLoop != 0,
          code.VectorizeSLP != 0,
          language.getDefaultFPContractMode() == clang::LangOptions::FPM_Fast,
          language.UnsafeFPMath != 0,
          language.NoHonorInfs != 0 && language.NoHonorNaNs != 0,
          language.ApproxFunc != 0};
}

// HIP 5.2 links these whatever the options say. It does the same to the wave size, which is a bug.
Strings with_math_switches_off(Strings libraries) {
  for (std::string& path : libraries) {
    if (path.ends_with("_on.bc") && !path.ends_with("wavefrontsize64_on.bc"))
      path.replace(path.rfind("on"), 2, "off");
  }
  return libraries;
}

// Clang optimises, and a second instance of it generates code from the improved module.
bool compile_thread_loops(clang::CompilerInstance& optimiser, const FrontendCall& call,
                          const FileSystemPointer& files) {
  llvm::LLVMContext context;
  clang::EmitLLVMOnlyAction optimise(&context);
  if (!optimiser.ExecuteAction(optimise)) return false;
  const std::unique_ptr<llvm::Module> module = optimise.takeModule();
  bypass_full_masks(*module);
  const std::string bitcode = to_bitcode(*module, UseLists::keep);

  const auto generator = make_compiler(call.arguments, files);
  generator->getCodeGenOpts().DisableLLVMPasses = true;
  generator->getFrontendOpts().Inputs = {clang::FrontendInputFile(
      llvm::MemoryBufferRef(bitcode, "kernels"), clang::Language::LLVM_IR)};
  return generator->ExecuteAction(*clang::CreateFrontendAction(*generator));
}

class PrecompileAction : public clang::GeneratePCHAction {
 public:
  Strings identifiers;

 protected:
  void EndSourceFileAction() override {
    for (const auto& identifier : getCompilerInstance().getPreprocessor().getIdentifierTable()) {
      identifiers.emplace_back(identifier.getKey());
    }
  }
};

class ResidentTools : public ClangTools {
 public:
  ResidentTools() {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();
  }

  bool can_fix_order(const Strings& arguments) const override {
    return has_only_known_flags(arguments);
  }

  DriverOutput run_driver(const Strings& command) override { return plan_in_process(command); }

  void set_permanent_files(const VirtualFiles& files) override {
    m_permanent = make_memory_file_system(files);
  }

  ToolResult run_frontend(const FrontendCall& call, DependencyRecorder& recorder) override {
    auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
        make_recording_file_system(recorder));
    files->pushOverlay(m_permanent);
    files->pushOverlay(make_memory_file_system(*call.files));
    if (has(call.arguments, "-emit-obj") && has_only_known_flags(call.arguments)) {
      if (auto result = compile_plain(call, files)) return std::move(*result);
    }

    const auto compiler = make_compiler(call.arguments, files);
    if (compiler->getDiagnostics().hasErrorOccurred()) return collect_result(false);
    set_backend_options(compiler->getFrontendOpts().LLVMArgs);
    if (call.has_thread_loops) return collect_result(compile_thread_loops(*compiler, call, files));
    if (compiler->getFrontendOpts().ProgramAction != clang::frontend::GeneratePCH) {
      const auto action = clang::CreateFrontendAction(*compiler);
      return collect_result(action && compiler->ExecuteAction(*action));
    }
    PrecompileAction action;
    ToolResult result = collect_result(compiler->ExecuteAction(action));
    result.identifiers = std::move(action.identifiers);
    return result;
  }

  ToolResult run_linker(const Strings& inputs, const Strings& arguments) override {
    std::vector<Descriptor> files;
    Strings paths;
    for (const std::string& input : inputs)
      paths.push_back(files.emplace_back(memory_file("object", input)).path());
    Strings command = {"ld.lld", "--threads=1", "-o", "-"};
    append(command, paths);
    append(command, arguments);
    const bool succeeded = lld::elf::link(c_strings(command), llvm::outs(), llvm::errs(),
                                          /*exitEarly=*/false, /*disableOutput=*/false);
    lld::CommonLinkerContext::destroy();
    llvm::outs().flush();
    return with_numbered_inputs(collect_result(succeeded), paths);
  }

  void tidy_up() override {
    if (!m_finished) return;
    const BackendSettings settings = m_finished->parsed.settings;
    set_backend_options(m_finished->backend_options);
    free_finished();
    m_backend.prepare(settings);
  }

 private:
  enum class Libraries : std::uint8_t { none, work_items, all };

  struct Parsed {
    std::unique_ptr<llvm::Module> module;  ///< Null after an error.
    BackendSettings settings;
    clang::DiagnosticsEngine::Level missed_pragma_level{};
  };

  /// A compile whose memory is freed only after the reply has gone.
  struct Finished {
    std::unique_ptr<llvm::LLVMContext> context;
    Parsed parsed;
    Strings backend_options;
  };

  void free_finished() {
    m_backend.release_module();
    m_finished.reset();
  }

  static Parsed parse(const FrontendCall& call, const FileSystemPointer& files, Libraries libraries,
                      llvm::LLVMContext& context) {
    const auto compiler = make_compiler(call.arguments, files);
    if (compiler->getDiagnostics().hasErrorOccurred()) return {};
    clang::CodeGenOptions& code = compiler->getCodeGenOpts();
    code.DisableLLVMPasses = true;
    if (libraries != Libraries::all && !code.LinkBitcodeFiles.empty()) {
      code.LinkBitcodeFiles.resize(libraries == Libraries::none ? 0 : 1);
      if (libraries == Libraries::work_items)
        code.LinkBitcodeFiles[0].Filename = k_work_item_library;
    }
    const auto missed_pragma_level = compiler->getDiagnostics().getDiagnosticLevel(
        clang::diag::warn_fe_backend_optimization_failure, {});
    clang::EmitLLVMOnlyAction action(&context);
    if (!compiler->ExecuteAction(action)) return {};
    Parsed parsed{action.takeModule(), settings_of(*compiler), missed_pragma_level};
    if (parsed.module) erase_unreachable_functions(*parsed.module);
    return parsed;
  }

  /// Nothing if the back end has diagnostics; Clang then does the whole compile.
  std::optional<ToolResult> compile_plain(
      const FrontendCall& call,
      const llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem>& files) {
    free_finished();
    const Strings backend_options = values_after(call.arguments, "-mllvm");
    const Strings libraries = values_after(call.arguments, "-mlink-builtin-bitcode");
    Strings first_options = backend_options;
    if (call.optimises_twice) first_options.emplace_back("-amdgpu-prelink");
    set_backend_options(first_options);

    auto context = std::make_unique<llvm::LLVMContext>();
    Parsed parsed;
    if (call.optimises_twice) {
      parsed = parse(call, files, Libraries::none, *context);
    } else if (call.is_small) {
      VirtualFiles library;
      library.refer(k_work_item_library, m_libraries.work_item_library(libraries));
      files->pushOverlay(make_memory_file_system(library));
      parsed = parse(call, files, Libraries::work_items, *context);
      if (parsed.module && has_undefined_symbols(*parsed.module)) {
        collect_result(false);
        parsed = {};
        context = std::make_unique<llvm::LLVMContext>();
        parsed = parse(call, files, Libraries::all, *context);
      }
    } else {
      parsed = parse(call, files, Libraries::all, *context);
    }
    if (!parsed.module) return collect_result(false);

    Strings missed_pragmas;
    const auto level = parsed.missed_pragma_level;
    hold_diagnostics(*context, level < clang::DiagnosticsEngine::Error ? &missed_pragmas : nullptr);
    m_backend.optimise(*parsed.module, parsed.settings);
    if (call.optimises_twice) {
      m_libraries.link_into(*parsed.module, with_math_switches_off(libraries));
      // hipRTC passes the module on as a file, which reorders its use lists and so some choices.
      parsed.module = llvm::cantFail(llvm::parseBitcodeFile(
          {to_bitcode(*parsed.module, UseLists::reorder), "linked"}, *context));
      set_backend_options(backend_options);
      // The second pass knows nothing of the user's options beyond what the module records.
      parsed.settings = {parsed.settings.processor, parsed.settings.features};
      m_backend.optimise(*parsed.module, parsed.settings);
    }
    if (call.needs_fixed_order) sort_definitions(*parsed.module);
    Strings objects = m_backend.generate_code(*parsed.module, parsed.settings, call.threads);
    m_finished = std::make_unique<Finished>(
        Finished{std::move(context), std::move(parsed), backend_options});
    ToolResult result = collect_result(true);
    if (objects.empty()) return std::nullopt;
    if (level == clang::DiagnosticsEngine::Ignored) missed_pragmas.clear();
    for (const std::string& message : missed_pragmas)
      result.log += "warning: " + message + " [-Wpass-failed]\n";
    result.outputs = std::move(objects);
    return result;
  }

  FileSystemPointer m_permanent;
  DeviceLibraries m_libraries;
  std::unique_ptr<Finished> m_finished;
  GpuBackend m_backend;
};

}  // namespace

std::unique_ptr<ClangTools> make_resident_tools() { return std::make_unique<ResidentTools>(); }

}  // namespace hipjit
