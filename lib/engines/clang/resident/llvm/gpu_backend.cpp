#include "gpu_backend.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Passes/StandardInstrumentations.h>

#include <atomic>
#include <future>
#include <numeric>

#include "kernel_attributes.hpp"
#include "module_parts.hpp"
#include "modules.hpp"
#include "versions.hpp"

namespace hipjit::resident {
namespace {

// Each set of settings holds about 2 MB for each thread, and a worker retires at 280.
constexpr size_t k_most_kept_settings = 16;

llvm::TargetOptions target_options(const BackendSettings& settings) {
  llvm::TargetOptions options;
  HIPJIT_SET_IF_PRESENT(options, AllowFPOpFusion,
                        settings.fuse_freely ? decltype(all.AllowFPOpFusion)::Fast
                                             : decltype(all.AllowFPOpFusion)::Standard);
  HIPJIT_SET_IF_PRESENT(options, UnsafeFPMath, settings.unsafe_math);
  HIPJIT_SET_IF_PRESENT(options, NoInfsFPMath, settings.no_infinities);
  HIPJIT_SET_IF_PRESENT(options, NoNaNsFPMath, settings.no_nans);
  HIPJIT_SET_IF_PRESENT(options, ApproxFuncFPMath, settings.approximate_functions);
  options.UseInitArray = true;
  options.EmitAddrsig = true;
  return options;
}

void add_diagnostics(Generated& to, const Generated& from) {
  to.has_other_warnings = to.has_other_warnings || from.has_other_warnings;
  for (const std::string& message : from.missed_requests) {
    if (!llvm::is_contained(to.missed_requests, message)) to.missed_requests.push_back(message);
  }
}

struct HeldDiagnostics : llvm::DiagnosticHandler {
  Generated warnings;
  bool has_error = false;

  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    if (const auto* missed = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationFailure>(&info)) {
      const std::string function = llvm::demangle(missed->getFunction().getName().str());
      add_diagnostics(warnings, {{}, {"in '" + function + "': " + missed->getMsg()}});
    } else if (info.getSeverity() == llvm::DS_Warning) {
      warnings.has_other_warnings = true;
    } else if (info.getSeverity() == llvm::DS_Error) {
      has_error = true;
    }
    return true;
  }
};

const HeldDiagnostics& diagnostics_of(const llvm::Module& module) {
  return *static_cast<const HeldDiagnostics*>(module.getContext().getDiagHandlerPtr());
}

}  // namespace

std::string BackendSettings::text() const {
  std::string text;
  llvm::raw_string_ostream(text) << '\0' << target.triple << '\0' << target.processor << '\0'
                                 << target.features << '\0' << llvm::join(target.options, "\n")
                                 << '\0' << level << unroll_loops << vectorize_loops
                                 << vectorize_straight_line << interchange_loops << fuse_freely
                                 << unsafe_math << no_infinities << no_nans
                                 << approximate_functions;
  return text;
}

void hold_diagnostics(llvm::LLVMContext& context) {
  context.setDiagnosticHandler(std::make_unique<HeldDiagnostics>());
}

/// The code generator's passes, good for one module.
class GpuBackend::Emitter {
 public:
  explicit Emitter(llvm::TargetMachine& machine) : m_machine(machine) {
    m_passes.add(llvm::createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
    m_passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    add_libcall_info(m_passes, machine.getTargetTriple());
    if (machine.addPassesToEmitFile(m_passes, m_stream, nullptr, object_file_type(),
                                    /*DisableVerify=*/true))
      throw std::runtime_error("this LLVM cannot write AMD objects");
  }

  bool is_for(const llvm::TargetMachine& machine) const { return &machine == &m_machine; }

  Generated emit(llvm::Module& module) {
    // Generating a function's code overwrites the machine's options with that function's own.
    const llvm::TargetOptions options = m_machine.Options;
    m_passes.run(module);
    m_machine.Options = options;
    Generated generated = diagnostics_of(module).warnings;
    if (!diagnostics_of(module).has_error) generated.objects = {std::string(m_object)};
    return generated;
  }

 private:
  llvm::TargetMachine& m_machine;
  llvm::SmallString<0> m_object;
  llvm::raw_svector_ostream m_stream{m_object};
  llvm::legacy::PassManager m_passes;
};

GpuBackend::GpuBackend() = default;
GpuBackend::~GpuBackend() = default;

void GpuBackend::forget_machines() {
  m_ready.reset();
  m_machines.clear();
}

GpuBackend::Machines& GpuBackend::machines_for(const BackendSettings& settings, size_t threads) {
  const std::string key = settings.text();
  if (m_machines.size() >= k_most_kept_settings && !m_machines.contains(key)) forget_machines();
  Machines& machines = m_machines[key];
  while (machines.size() < threads) {
    const auto& target = settings.target;
    llvm::TargetMachine* machine = create_target_machine(
        target.triple, target.processor, target.features, target_options(settings), settings.level);
    if (machine == nullptr) throw std::runtime_error("this LLVM cannot compile for AMD GPUs");
    machines.emplace_back(machine);
  }
  return machines;
}

void GpuBackend::optimise(llvm::Module& module, const BackendSettings& settings, const Call& call) {
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = settings.unroll_loops;
  tuning.LoopInterleaving = settings.unroll_loops;
  tuning.LoopVectorization = settings.vectorize_loops;
  tuning.SLPVectorization = settings.vectorize_straight_line;
  HIPJIT_SET_IF_PRESENT(tuning, LoopInterchange, settings.interchange_loops);

  llvm::TargetMachine& machine = *machines_for(settings, 1)[0];
  const llvm::TargetOptions options = machine.Options;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skip_optnone(/*DebugLogging=*/false);
  skip_optnone.registerCallbacks(callbacks);
  if (call.takes_shortcuts) hand_down_attributes_by_calls(callbacks, machine);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder = make_pass_builder(module.getContext(), machine, tuning, callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  const llvm::OptimizationLevel levels[] = {
      llvm::OptimizationLevel::O1, llvm::OptimizationLevel::O2, llvm::OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[settings.level - 1]).run(module, modules);
  machine.Options = options;
}

void GpuBackend::release_module() { m_spent.reset(); }

void GpuBackend::prepare(const BackendSettings& settings) {
  llvm::TargetMachine& machine = *machines_for(settings, 1)[0];
  if (!m_ready || !m_ready->is_for(machine)) m_ready = std::make_unique<Emitter>(machine);
}

// The code comes from the very bytes of its key, so that a hit gives what a miss would.
Generated GpuBackend::generate_part(const std::string& bitcode, llvm::TargetMachine& machine,
                                    const BackendSettings& settings, CodeCache* cache) {
  const std::string input = "part " + settings.text() + bitcode;
  if (cache != nullptr) {
    if (auto known = cache->get(input)) return std::move(*known);
  }
  llvm::LLVMContext context;
  hold_diagnostics(context);
  const auto module = llvm::cantFail(llvm::parseBitcodeFile({bitcode, "part"}, context));
  Generated generated = Emitter(machine).emit(*module);
  if (cache != nullptr && !generated.objects.empty()) cache->put(input, generated);
  return generated;
}

Generated GpuBackend::generate_code(llvm::Module& module, const BackendSettings& settings,
                                    const Call& call) {
  if (diagnostics_of(module).has_error) return {};
  std::vector<ModulePart> parts;
  if (call.takes_shortcuts) parts = plan_parts(module);
  if (parts.size() < 2) {
    prepare(settings);
    m_spent = std::move(m_ready);
    return m_spent->emit(module);
  }

  std::vector<size_t> largest_first(parts.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  llvm::stable_sort(largest_first, [&](size_t a, size_t b) {
    return parts[a].instructions > parts[b].instructions;
  });
  const std::string whole = to_bitcode(module, UseLists::keep);
  std::vector<Generated> results(parts.size());
  std::atomic<size_t> taken = 0;
  const auto work = [&](llvm::TargetMachine* machine) {
    for (size_t next = taken++; next < parts.size(); next = taken++) {
      const size_t index = largest_first[next];
      results[index] =
          generate_part(extract_part(whole, parts[index]), *machine, settings, call.cache);
    }
  };
  const size_t threads = std::min<size_t>(call.threads, parts.size());
  const Machines& machines = machines_for(settings, threads);
  // A helper that cannot be started, for want of memory or of threads, runs once all is done.
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < threads; ++i) helpers.push_back(std::async(work, machines[i].get()));
  work(machines[0].get());
  for (std::future<void>& helper : helpers) helper.get();

  Generated all = diagnostics_of(module).warnings;
  for (Generated& result : results) {
    if (result.objects.empty()) return {};
    all.objects.push_back(std::move(result.objects[0]));
    add_diagnostics(all, result);
  }
  return all;
}

}  // namespace hipjit::resident
