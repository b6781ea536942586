#include "engines/clang/resident/gpu_backend.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "engines/clang/resident/kernel_attributes.hpp"
#include "engines/clang/resident/module_parts.hpp"
#include "engines/clang/resident/modules.hpp"
#include "support/demangle.hpp"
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

struct DiagnosticFlag : llvm::DiagnosticHandler {
  bool raised = false;
  Strings* missed_pragmas = nullptr;

  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    const auto* missed = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationFailure>(&info);
    if (missed != nullptr && missed_pragmas != nullptr) {
      std::string message =
          format("in '{}': {}", demangled(missed->getFunction().getName().str()), missed->getMsg());
      if (!has(*missed_pragmas, message)) missed_pragmas->push_back(std::move(message));
      return true;
    }
    raised =
        raised || info.getSeverity() == llvm::DS_Error || info.getSeverity() == llvm::DS_Warning;
    return true;
  }
};

bool has_diagnostics(const llvm::LLVMContext& context) {
  return static_cast<const DiagnosticFlag*>(context.getDiagHandlerPtr())->raised;
}

}  // namespace

/// The code generator's passes, good for one module.
class GpuBackend::Emitter {
 public:
  explicit Emitter(llvm::TargetMachine& machine) : m_machine(machine) {
    m_passes.add(llvm::createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
    m_passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    if (machine.addPassesToEmitFile(m_passes, m_stream, nullptr, k_object_file,
                                    /*DisableVerify=*/true)) {
      fail(ErrorKind::toolchain, "this LLVM cannot write AMD objects");
    }
  }

  bool is_for(const llvm::TargetMachine& machine) const { return &machine == &m_machine; }

  /// Empty if there are diagnostics.
  std::string emit(llvm::Module& module) {
    m_passes.run(module);
    return has_diagnostics(module.getContext()) ? "" : std::string(m_object);
  }

 private:
  llvm::TargetMachine& m_machine;
  llvm::SmallString<0> m_object;
  llvm::raw_svector_ostream m_stream{m_object};
  llvm::legacy::PassManager m_passes;
};

GpuBackend::GpuBackend() = default;
GpuBackend::~GpuBackend() = default;

void GpuBackend::emit_parts(const std::string& bitcode, const std::vector<ModulePart>& parts,
                            std::span<std::unique_ptr<llvm::TargetMachine>> machines,
                            Strings& objects) {
  std::vector<size_t> largest_first(parts.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::sort(largest_first, std::greater(),
                    [&](size_t part) { return parts[part].instructions; });
  std::atomic<size_t> taken = 0;
  const auto work = [&](llvm::TargetMachine* machine) {
    for (size_t turn = 0; (turn = taken++) < parts.size();) {
      const size_t index = largest_first[turn];
      llvm::LLVMContext context;
      hold_diagnostics(context);
      const auto module = load_part(bitcode, parts[index], index == 0, context);
      objects[index] = Emitter(*machine).emit(*module);
    }
  };
  std::vector<std::jthread> helpers;
  for (const auto& machine : machines.subspan(1)) helpers.emplace_back(work, machine.get());
  work(machines[0].get());
}

void hold_diagnostics(llvm::LLVMContext& context, Strings* missed_pragmas) {
  auto handler = std::make_unique<DiagnosticFlag>();
  handler->missed_pragmas = missed_pragmas;
  context.setDiagnosticHandler(std::move(handler));
}

std::span<std::unique_ptr<llvm::TargetMachine>> GpuBackend::machines_for(
    const BackendSettings& settings, size_t threads) {
  if (m_machines.size() >= k_most_machines) {
    m_ready.reset();
    m_machines.clear();
  }
  auto& machines = m_machines[settings];
  while (machines.size() < threads) machines.push_back(make_machine(settings));
  return std::span(machines).first(threads);
}

void GpuBackend::optimise(llvm::Module& module, const BackendSettings& settings) {
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = settings.unroll_loops;
  tuning.LoopInterleaving = settings.unroll_loops;
  tuning.LoopVectorization = settings.vectorize_loops;
  tuning.SLPVectorization = settings.vectorize_straight_line;

  llvm::TargetMachine& machine = *machines_for(settings, 1)[0];
  llvm::PassInstrumentationCallbacks callbacks;
  if (LLVM_VERSION_MAJOR < 17) hand_down_attributes_by_calls(callbacks, machine);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, tuning, {}, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  const llvm::OptimizationLevel levels[] = {
      llvm::OptimizationLevel::O1, llvm::OptimizationLevel::O2, llvm::OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[settings.level - 1]).run(module, modules);
}

void GpuBackend::release_module() { m_spent.reset(); }

void GpuBackend::prepare(const BackendSettings& settings) {
  m_ready = std::make_unique<Emitter>(*machines_for(settings, 1)[0]);
}

Strings GpuBackend::generate_code(llvm::Module& module, const BackendSettings& settings,
                                  unsigned threads) {
  if (has_diagnostics(module.getContext())) return {};
  const std::vector<ModulePart> parts = plan_parts(module);
  Strings objects(std::max<size_t>(parts.size(), 1));
  const auto machines = machines_for(settings, std::min<size_t>(threads, objects.size()));
  if (parts.size() < 2) {
    m_spent = m_ready && m_ready->is_for(*machines[0]) ? std::move(m_ready)
                                                       : std::make_unique<Emitter>(*machines[0]);
    objects[0] = m_spent->emit(module);
  } else {
    emit_parts(to_bitcode(module, UseLists::keep), parts, machines, objects);
  }
  if (has(objects, "")) return {};
  if (objects.size() > 1) merge_metadata(objects);
  return objects;
}

}  // namespace hipjit
