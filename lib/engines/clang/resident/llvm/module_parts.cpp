#include "module_parts.hpp"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "modules.hpp"

namespace hipjit::resident {
namespace {

// A part costs about as much as generating 30 instructions, and more in a large module, which it
// has to open. So parts are of some size, and there are a few dozen at most.
constexpr size_t k_least_instructions_per_part = 128;
constexpr size_t k_parts_aimed_at = 16;

// Shared memory is left out: it has no place in an object, and each kernel lays out its own.
template <class Module>
auto definitions_of(Module& module) {
  std::vector<decltype(&*module.global_objects().begin())> definitions;
  for (auto& object : module.global_objects()) {
    if (!object.isDeclaration() && !is_shared_memory(object)) definitions.push_back(&object);
  }
  return definitions;
}

using Users = llvm::SmallPtrSet<const llvm::GlobalValue*, 8>;

/// Adds the functions and variables whose definitions mention `value`.
void find_users(const llvm::Value& value, Users& users) {
  for (const llvm::User* user : value.users()) {
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user)) {
      users.insert(instruction->getFunction());
    } else if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(user)) {
      users.insert(global);
    } else {
      find_users(*user, users);
    }
  }
}

Users users_of(const llvm::Value& value) {
  Users users;
  find_users(value, users);
  return users;
}

bool is_kernel_definition(const llvm::GlobalValue* value) {
  const auto* function = llvm::dyn_cast<llvm::Function>(value);
  return function != nullptr && is_kernel(*function);
}

bool can_split(const llvm::Module& module) {
  const auto is_ordinary = [](const llvm::GlobalVariable& variable) {
    // Shared memory that other functions use is laid out for the whole module at once.
    if (is_shared_memory(variable)) return llvm::all_of(users_of(variable), is_kernel_definition);
    // Lists of constructors and destructors become kernels.
    return !variable.hasAppendingLinkage() ||
           std::string_view(variable.getName()).ends_with(".used");
  };
  return module.alias_empty() && module.ifunc_empty() && !has_assembler_directives(module) &&
         llvm::all_of(module.globals(), is_ordinary);
}

/// Whether a declaration tells the code generator all that the definition would.
bool can_refer_across_parts(const llvm::GlobalObject& object) {
  if (object.isDiscardableIfUnused()) return false;
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object);
  if (variable == nullptr) return is_kernel_definition(&object);
  return variable->getAlign() && !(variable->isConstant() && variable->hasDefinitiveInitializer());
}

/// A kernel gets the registers that its callees need; for a recursive or indirect call, those of
/// the neediest function in the module. Inline assembly can name any label or kept symbol. So all
/// of these go into one part.
bool is_interdependent(const llvm::GlobalObject& object) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&object);
  if (function == nullptr) return object.hasAppendingLinkage();
  return !is_kernel(*function) ||
         llvm::any_of(llvm::instructions(*function), [](const llvm::Instruction& instruction) {
           const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
           if (call == nullptr || llvm::isa<llvm::IntrinsicInst>(call)) return false;
           return !call->isInlineAsm() || !assembly_of(instruction).empty();
         });
}

/// Classes of the definitions that must stay together.
llvm::IntEqClasses group(const std::vector<const llvm::GlobalObject*>& definitions) {
  llvm::DenseMap<const llvm::GlobalValue*, unsigned> index_of;
  for (const llvm::GlobalObject* object : definitions) index_of.insert({object, index_of.size()});
  llvm::IntEqClasses groups(definitions.size());
  llvm::DenseMap<const llvm::Comdat*, unsigned> first_of_comdat;
  std::optional<unsigned> first_interdependent;
  for (unsigned index = 0; index < definitions.size(); ++index) {
    const llvm::GlobalObject& object = *definitions[index];
    if (object.hasComdat())
      groups.join(index, first_of_comdat.insert({object.getComdat(), index}).first->second);
    if (is_interdependent(object)) {
      first_interdependent = first_interdependent.value_or(index);
      groups.join(index, *first_interdependent);
    }
    if (can_refer_across_parts(object)) continue;
    for (const llvm::GlobalValue* user : users_of(object))
      groups.join(index, index_of.lookup(user));
  }
  groups.compress();
  return groups;
}

void turn_into_declaration(llvm::GlobalObject& object) {
  if (auto* function = llvm::dyn_cast<llvm::Function>(&object)) {
    function->deleteBody();
  } else {
    llvm::cast<llvm::GlobalVariable>(object).setInitializer(nullptr);
    object.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  object.setComdat(nullptr);
}

}  // namespace

std::vector<ModulePart> plan_parts(const llvm::Module& module) {
  const size_t total = count_instructions(module);
  if (total <= k_least_instructions_per_part || !can_split(module)) return {};
  const auto definitions = definitions_of(module);
  const llvm::IntEqClasses groups = group(definitions);
  std::vector<size_t> sizes(groups.getNumClasses());
  for (unsigned index = 0; index < definitions.size(); ++index) {
    if (const auto* function = llvm::dyn_cast<llvm::Function>(definitions[index]))
      sizes[groups[index]] += function->getInstructionCount();
  }

  // Rounded, so that an edit to one kernel seldom moves the other parts' bounds.
  const size_t least =
      std::max(k_least_instructions_per_part, std::bit_floor(total / k_parts_aimed_at));
  std::vector<ModulePart> parts;
  std::vector<size_t> part_of(sizes.size());  // Groups of variables alone go into the first.
  for (size_t group = 0; group < sizes.size(); ++group) {
    if (sizes[group] == 0) continue;
    if (parts.empty() || parts.back().instructions >= least)
      parts.push_back({std::vector<bool>(definitions.size())});
    parts.back().instructions += sizes[group];
    part_of[group] = parts.size() - 1;
  }
  for (unsigned index = 0; index < definitions.size(); ++index)
    parts[part_of[groups[index]]].holds[index] = true;
  return parts;
}

std::string extract_part(const std::string& bitcode, const ModulePart& part) {
  llvm::LLVMContext context;
  const auto module = llvm::cantFail(llvm::getLazyBitcodeModule({bitcode, "part"}, context));
  const auto definitions = definitions_of(*module);
  for (size_t index = 0; index < definitions.size(); ++index) {
    if (!part.holds[index]) turn_into_declaration(*definitions[index]);
  }
  llvm::cantFail(module->materializeAll());
  for (llvm::GlobalObject& object : llvm::make_early_inc_range(module->global_objects())) {
    object.removeDeadConstantUsers();
    if (object.use_empty() && (object.isDeclaration() || is_shared_memory(object)))
      object.eraseFromParent();
  }
  return to_bitcode(*module, UseLists::keep);
}

}  // namespace hipjit::resident
