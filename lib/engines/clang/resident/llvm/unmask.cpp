#include "unmask.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/FrontendTool/Utils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "modules.hpp"

namespace hipjit::resident {
namespace {

// Far enough for `index < n` and its like; anything deeper is taken to depend on data.
constexpr int k_deepest_search = 6;

bool may_depend_on_loaded_vector(const llvm::Value* value, int depth = 0) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || !value->getType()->isVectorTy()) return false;
  if (llvm::isa<llvm::PHINode>(instruction)) return false;
  return depth == k_deepest_search || instruction->mayReadFromMemory() ||
         llvm::any_of(instruction->operands(), [&](const llvm::Value* operand) {
           return may_depend_on_loaded_vector(operand, depth + 1);
         });
}

bool is_load(const llvm::IntrinsicInst& access) {
  return access.getIntrinsicID() == llvm::Intrinsic::masked_load;
}

llvm::Value* mask_of(const llvm::IntrinsicInst& access) {
  return access.getArgOperand(access.arg_size() - (is_load(access) ? 2 : 1));
}

void bypass(llvm::IntrinsicInst& access) {
  llvm::IRBuilder<> builder(&access);
  llvm::Instruction* when_full = nullptr;
  llvm::Instruction* otherwise = nullptr;
  // A lane of a mask may be poison, which a branch may not.
  llvm::SplitBlockAndInsertIfThenElse(
      builder.CreateAndReduce(builder.CreateFreeze(mask_of(access))), &access, &when_full,
      &otherwise, llvm::MDBuilder(access.getContext()).createBranchWeights(1000, 1));
  llvm::Instruction* masked = access.clone();
  builder.SetInsertPoint(otherwise);
  builder.Insert(masked);
  builder.SetInsertPoint(when_full);
  if (is_load(access)) {
    llvm::Value* plain =
        builder.CreateAlignedLoad(access.getType(), access.getArgOperand(0), llvm::Align(1));
    builder.SetInsertPoint(&access);
    llvm::PHINode* either = builder.CreatePHI(access.getType(), 2);
    either->addIncoming(plain, when_full->getParent());
    either->addIncoming(masked, otherwise->getParent());
    access.replaceAllUsesWith(either);
  } else {
    builder.CreateAlignedStore(access.getArgOperand(0), access.getArgOperand(1), llvm::Align(1));
  }
  access.eraseFromParent();
}

void bypass_full_masks(llvm::Module& module) {
  std::vector<llvm::IntrinsicInst*> accesses;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      if (call == nullptr) continue;
      const bool is_masked =
          is_load(*call) || call->getIntrinsicID() == llvm::Intrinsic::masked_store;
      if (is_masked && !may_depend_on_loaded_vector(mask_of(*call))) accesses.push_back(call);
    }
  }
  for (llvm::IntrinsicInst* access : accesses) bypass(*access);
}

}  // namespace

// Clang optimises, and a second instance of it generates code from the improved module.
bool compile_unmasked(const Strings& arguments, const FileSystem& files) {
  const auto optimiser = make_compiler(arguments, files);
  if (!optimiser) return false;
  set_backend_options(optimiser->getFrontendOpts().LLVMArgs);
  llvm::LLVMContext context;
  clang::EmitLLVMOnlyAction optimise(&context);
  if (!optimiser->ExecuteAction(optimise)) return false;
  const std::unique_ptr<llvm::Module> module = optimise.takeModule();
  bypass_full_masks(*module);
  const std::string bitcode = to_bitcode(*module, UseLists::keep);

  const auto generator = make_compiler(arguments, files);
  generator->getCodeGenOpts().DisableLLVMPasses = true;
  generator->getCodeGenOpts().LinkBitcodeFiles.clear();
  generator->getFrontendOpts().Inputs = {clang::FrontendInputFile(
      llvm::MemoryBufferRef(bitcode, "kernels"), clang::Language::LLVM_IR)};
  return generator->ExecuteAction(*clang::CreateFrontendAction(*generator));
}

}  // namespace hipjit::resident
