// Variables that are declared in on-chip memory. Like a static variable, each has one place for the whole kernel.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

#include "emu/compile/plugin/passes.h"
#include "emu/compile/plugin/reach.h"

namespace ascemu::plugin {
namespace {

constexpr llvm::StringLiteral kDynamicSection = "ascemu.dynamic";

struct Array {
  Declaration declaration;
  Space space = Space::UB;
  llvm::SmallVector<llvm::Function*> kernels;
  uint64_t begin = 0;
  uint64_t end = 0;
};

uint64_t alignment_in(Space space) {
  switch (space) {
    case Space::L0A:
    case Space::L0B: return kFractalBytes;
    case Space::L0C: return 2 * kFractalBytes;
    case Space::FB: return 4 * kBlockBytes;
    case Space::BT: return 2 * kBlockBytes;
    default: return kBlockBytes;
  }
}

// Makes a global variable of each marked local one. Their notes stay, so that a pass that never uses an array still
// leaves room for it.
std::vector<llvm::Instruction*> lift_locals(Unit& unit) {
  std::vector<llvm::Instruction*> notes;
  for (llvm::Function& intrinsic : unit.module) {
    if (intrinsic.getIntrinsicID() != llvm::Intrinsic::var_annotation) continue;
    for (llvm::User* user : intrinsic.users()) {
      auto* note = llvm::cast<llvm::Instruction>(user);
      auto* slot = llvm::dyn_cast<llvm::AllocaInst>(note->getOperand(0));
      std::optional<Declaration> declaration = declaration_in(*note);
      if (slot == nullptr || !declaration || slot->getAllocatedType()->isPointerTy()) continue;
      if (slot->isArrayAllocation()) {
        report_error(*note->getFunction(), note->getDebugLoc(), "an array in on-chip memory needs a constant size");
      }
      llvm::Type* type = slot->getAllocatedType();
      declaration->variable = new llvm::GlobalVariable(unit.module, type, false, llvm::GlobalValue::PrivateLinkage,
                                                       llvm::Constant::getNullValue(type));
      declaration->variable->setAlignment(slot->getAlign());
      for (llvm::User* use : llvm::make_early_inc_range(slot->users())) {
        if (llvm::cast<llvm::Instruction>(use)->isLifetimeStartOrEnd())
          notes.push_back(llvm::cast<llvm::Instruction>(use));
      }
      slot->replaceAllUsesWith(declaration->variable);
      notes.insert(notes.end(), {note, slot});
      unit.declarations.push_back(*declaration);
    }
  }
  return notes;
}

// Above each earlier array that one of its kernels uses too.
void place(Array& array, llvm::ArrayRef<Array> earlier, const llvm::DataLayout& layout) {
  const llvm::GlobalVariable& variable = *array.declaration.variable;
  for (const Array& other : earlier) {
    const auto shares = [&other](llvm::Function* kernel) { return llvm::is_contained(other.kernels, kernel); };
    if (other.space == array.space && llvm::any_of(array.kernels, shares))
      array.begin = std::max(array.begin, other.end);
  }
  array.begin =
      llvm::alignTo(array.begin, std::max(alignment_in(array.space), variable.getAlign().valueOrOne().value()));
  array.end = array.begin + llvm::alignTo(layout.getTypeAllocSize(variable.getValueType()), kBlockBytes);
}

// Each call stands on the line of its declaration, from which the debugger takes the name.
void announce(Unit& unit, llvm::Function& kernel, llvm::ArrayRef<Array> arrays, CoreKind kind) {
  llvm::SmallVector<const Array*> own;
  llvm::SmallVector<llvm::Constant*> records;
  for (const Array& array : arrays) {
    if (!llvm::is_contained(array.kernels, &kernel)) continue;
    own.push_back(&array);
    records.push_back(unit.record({unit.word(index_of(array.space)), unit.word(array.begin), unit.word(array.end)}));
  }
  if (own.empty()) return;
  llvm::BasicBlock& entry = kernel.getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  llvm::Type* word = builder.getInt64Ty();
  const llvm::FunctionCallee define =
      unit.module.getOrInsertFunction("ascemu_define_array", builder.getVoidTy(), builder.getPtrTy(), word, word);
  llvm::Constant* table = unit.constant(unit.record(records));
  llvm::DIBuilder debug(unit.module);
  for (const auto& [index, array] : llvm::enumerate(own)) {
    if (llvm::DISubprogram* scope = kernel.getSubprogram()) {
      llvm::DIFile* file = debug.createFile(array->declaration.file, scope->getUnit()->getDirectory());
      builder.SetCurrentDebugLocation(llvm::DILocation::get(kernel.getContext(), array->declaration.line, 0,
                                                            debug.createLexicalBlockFile(scope, file)));
    }
    builder.CreateCall(define, {table, unit.word(index), unit.word(index_of(kind))});
  }
}

// It begins after the running kernel's own arrays.
void locate_dynamic_ub(llvm::GlobalVariable& variable) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::FunctionCallee locate = variable.getParent()->getOrInsertFunction("ascemu_dynamic_ub", variable.getType());
  llvm::cast<llvm::Function>(locate.getCallee())->setDoesNotThrow();
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr) continue;
    llvm::BasicBlock& entry = user->getFunction()->getEntryBlock();
    const bool at_entry = user->getParent() == &entry;
    use.set(llvm::IRBuilder<>(at_entry ? user : entry.getTerminator()).CreateCall(locate));
  }
}

}  // namespace

void place_arrays(Unit& unit, CoreKind kind) {
  const std::vector<llvm::Instruction*> notes = lift_locals(unit);
  std::vector<Array> arrays;
  arrays.reserve(unit.declarations.size());
  for (const Declaration& declaration : unit.declarations) arrays.push_back({declaration, declaration.space});
  llvm::stable_sort(arrays, [](const Array& a, const Array& b) { return a.declaration.line < b.declaration.line; });
  for (const auto& [function, marks] : unit.marked) {
    if (arrays.empty() || function->isDeclaration() || !(marks.kernel || is_exported(*function, marks))) continue;
    const llvm::SetVector<llvm::Constant*> reach = reachable_from(*function);
    for (Array& array : arrays) {
      if (!reach.contains(array.declaration.variable)) continue;
      if (marks.kernel) array.kernels.push_back(function);
      if (!array.declaration.variable->getInitializer()->isNullValue()) {
        report_error(*function, {}, "a static variable in on-chip memory cannot have an initial value");
      }
    }
  }
  for (const auto& [index, array] : llvm::enumerate(arrays)) {
    place(array, llvm::ArrayRef(arrays).take_front(index), unit.module.getDataLayout());
  }
  for (llvm::Instruction* note : notes) note->eraseFromParent();
  for (const auto& [function, marks] : unit.marked) {
    if (marks.kernel && !function->isDeclaration()) announce(unit, *function, arrays, kind);
  }
  for (const Array& array : arrays) {
    llvm::GlobalVariable* variable = array.declaration.variable;
    variable->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(unit.word(array.begin), variable->getType()));
    variable->eraseFromParent();
  }
  for (llvm::GlobalVariable& variable : unit.module.globals()) {
    if (variable.getSection() == kDynamicSection) locate_dynamic_ub(variable);
  }
}

}  // namespace ascemu::plugin
