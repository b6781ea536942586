#include "engines/clang/resident/driver.hpp"

#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "engines/clang/clang_tools.hpp"

namespace hipjit {

DriverOutput plan_in_process(const Strings& command) {
  const std::vector<const char*> arguments = c_strings(command);
  const llvm::IntrusiveRefCntPtr<clang::DiagnosticOptions> options =
      clang::CreateAndPopulateDiagOpts(arguments);
  clang::TextDiagnosticPrinter printer(llvm::errs(), options.get());
  printer.setPrefix("clang");
  clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, options, &printer,
                                       /*ShouldOwnClient=*/false);
#if LLVM_VERSION_MAJOR >= 20
  clang::ProcessWarningOptions(diagnostics, *options, *llvm::vfs::getRealFileSystem(), false);
#else
  clang::ProcessWarningOptions(diagnostics, *options, /*ReportDiags=*/false);
#endif
  clang::driver::Driver driver(command.at(0), LLVM_DEFAULT_TARGET_TRIPLE, diagnostics);
  if (const std::unique_ptr<clang::driver::Compilation> plan{driver.BuildCompilation(arguments)})
    plan->getJobs().Print(llvm::errs(), "\n", /*Quote=*/true);
  llvm::outs().flush();
  const ToolResult printed = collect_result(true);
  return parse_driver_output(printed.outputs[0] + printed.log);
}

}  // namespace hipjit
