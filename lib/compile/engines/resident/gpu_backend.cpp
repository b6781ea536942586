#include "compile/engines/resident/gpu_backend.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>

#include "support/error.hpp"

namespace hipjit {
namespace {

constexpr const char* k_triple = "amdgcn-amd-amdhsa";
constexpr size_t k_most_machines = 16;

#if LLVM_VERSION_MAJOR >= 18
using CodeGenLevel = llvm::CodeGenOptLevel;
constexpr auto k_object_file = llvm::CodeGenFileType::ObjectFile;
#else
using CodeGenLevel = llvm::CodeGenOpt::Level;
constexpr auto k_object_file = llvm::CGFT_ObjectFile;
#endif

std::unique_ptr<llvm::TargetMachine> make_machine(const BackendSettings& settings) {
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(k_triple, error);
  if (target == nullptr)
    fail(ErrorKind::toolchain, "this LLVM cannot compile for AMD GPUs: {}", error);
  llvm::TargetOptions options;
  options.AllowFPOpFusion =
      settings.fuse_freely ? llvm::FPOpFusion::Fast : llvm::FPOpFusion::Standard;
  options.UnsafeFPMath = settings.unsafe_math;
  options.NoInfsFPMath = settings.finite_math;
  options.NoNaNsFPMath = settings.finite_math;
  options.ApproxFuncFPMath = settings.approximate_functions;
  options.UseInitArray = true;
  options.EmitAddrsig = true;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      k_triple, settings.processor, settings.features, options, llvm::Reloc::PIC_, {},
      static_cast<CodeGenLevel>(settings.level)));
}

std::string emit_object(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  passes.add(llvm::createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, k_object_file, /*DisableVerify=*/true)) {
    fail(ErrorKind::toolchain, "this LLVM cannot write AMD objects");
  }
  passes.run(module);
  return std::string(object);
}

}  // namespace

llvm::TargetMachine& GpuBackend::machine_for(const BackendSettings& settings) {
  if (m_machines.size() >= k_most_machines) m_machines.clear();
  auto& machine = m_machines[settings];
  if (!machine) machine = make_machine(settings);
  return *machine;
}

void GpuBackend::optimise(llvm::Module& module, const BackendSettings& settings) {
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = settings.unroll_loops;
  tuning.LoopInterleaving = settings.unroll_loops;
  tuning.LoopVectorization = settings.vectorize_loops;
  tuning.SLPVectorization = settings.vectorize_straight_line;

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine_for(settings), tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  const llvm::OptimizationLevel levels[] = {
      llvm::OptimizationLevel::O1, llvm::OptimizationLevel::O2, llvm::OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[settings.level - 1]).run(module, modules);
}

Strings GpuBackend::generate_code(llvm::Module& module, const BackendSettings& settings,
                                  unsigned /*threads*/) {
  return {emit_object(module, machine_for(settings))};
}

}  // namespace hipjit
