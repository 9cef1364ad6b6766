// The emulator's side of these calls is in emu/issue/guard_calls.cpp.

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emu/compile/plugin/passes.h"
#include "isa/model/chip/chip.h"
#include "isa/model/gm_origin.h"
#include "isa/model/insn/marker.h"

namespace ascemu::plugin {
namespace {

// Bounds each walk over values.
constexpr size_t kMostTracedValues = 64;

void call_guard(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments) {
  const llvm::SmallVector<llvm::Type*> types(arguments.size(), builder.getInt64Ty());
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), types, false);
  builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments)
      ->setCannotMerge();
}

void call_guard_on_entry(llvm::Function& function, llvm::StringRef name, llvm::ArrayRef<uint64_t> numbers) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  if (llvm::DISubprogram* scope = function.getSubprogram()) {
    builder.SetCurrentDebugLocation(llvm::DILocation::get(function.getContext(), scope->getLine(), 0, scope));
  }
  llvm::SmallVector<llvm::Value*> arguments;
  for (const uint64_t number : numbers) arguments.push_back(builder.getInt64(number));
  call_guard(builder, name, arguments);
}

void call_guard_if(llvm::Value* condition, llvm::Instruction& before, llvm::StringRef name,
                   llvm::ArrayRef<llvm::Value*> arguments = {}) {
  llvm::MDNode* seldom = llvm::MDBuilder(before.getContext()).createUnlikelyBranchWeights();
  llvm::IRBuilder<> builder(llvm::SplitBlockAndInsertIfThen(condition, before.getIterator(), false, seldom));
  builder.SetCurrentDebugLocation(before.getDebugLoc());
  call_guard(builder, name, arguments);
}

bool is_call_of(const llvm::Value* value, llvm::StringRef prefix) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(value);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(prefix);
}

// The one pointer that this one is computed from, by offsets and round loops. Null if there is no such one.
llvm::Value* root_of(llvm::Value* pointer) {
  namespace pattern = llvm::PatternMatch;
  llvm::SetVector<llvm::Value*> seen;
  seen.insert(pointer);
  llvm::Value* root = nullptr;
  for (size_t next = 0; next < seen.size(); ++next) {
    llvm::Value* value = seen[next];
    llvm::Value* base = nullptr;
    const auto moved =
        pattern::m_IntToPtr(pattern::m_Add(pattern::m_PtrToInt(pattern::m_Value(base)), pattern::m_Value()));
    if (next == kMostTracedValues) return nullptr;
    if (auto* offset = llvm::dyn_cast<llvm::GetElementPtrInst>(value)) {
      seen.insert(offset->getPointerOperand());
    } else if (auto* phi = llvm::dyn_cast<llvm::PHINode>(value)) {
      seen.insert(phi->value_op_begin(), phi->value_op_end());
    } else if (pattern::match(value, moved)) {
      seen.insert(base);
    } else if (root != nullptr || llvm::isa<llvm::Constant>(value)) {
      // Two pointers meet in a phi. The first phi on the way is then the nearest thing to a root.
      const auto meeting = llvm::find_if(seen, llvm::IsaPred<llvm::PHINode>);
      return meeting != seen.end() ? *meeting : nullptr;
    } else {
      root = value;
    }
  }
  return root;
}

// A raw access is checked against its origin only once it has left the origin's granule.
void guard_raw_access(llvm::Instruction& call, llvm::Value* root) {
  llvm::IRBuilder<> builder(&call);
  llvm::Value* origin = builder.CreatePtrToInt(root, builder.getInt64Ty());
  llvm::Value* address = builder.CreatePtrToInt(call.getOperand(0), builder.getInt64Ty());
  llvm::Value* strays = builder.CreateICmpUGE(builder.CreateXor(origin, address), builder.getInt64(kGmGranuleBytes));
  call_guard_if(strays, call, "ascemu_check_origin", {origin, address});
}

void resolve_origins(llvm::Function& function) {
  std::optional<llvm::DominatorTree> dominators;
  std::vector<std::pair<llvm::Instruction*, llvm::Value*>> raw_accesses;
  for (llvm::Instruction& call : llvm::make_early_inc_range(llvm::instructions(function))) {
    const bool is_raw = is_call_of(&call, "ascemu_raw_load") || is_call_of(&call, "ascemu_raw_store");
    if (!is_raw && !is_call_of(&call, "ascemu_origin_of")) continue;
    if (!dominators) dominators.emplace(function);
    llvm::Value* root = root_of(call.getOperand(0));
    if (root == nullptr || !dominators->dominates(root, &call)) root = call.getOperand(0);
    if (!is_raw) {
      call.replaceAllUsesWith(llvm::IRBuilder<>(&call).CreatePtrToInt(root, call.getType()));
      call.eraseFromParent();
    } else if (root != call.getOperand(0)) {
      raw_accesses.emplace_back(&call, root);
    }
  }
  // These split blocks, which the dominators do not know of.
  for (const auto& [call, root] : raw_accesses) guard_raw_access(*call, root);
}

// It steers the kernel, goes to emulated memory, or becomes an operand of an instruction.
bool has_effect(const llvm::Instruction& user) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&user)) {
    const llvm::Value* variable = llvm::getUnderlyingObject(store->getPointerOperand());
    return llvm::any_of(variable->users(),
                        [](const llvm::User* it) { return is_call_of(it, "_ZN6ascemu10issue_kind"); });
  }
  return llvm::isa<llvm::BranchInst, llvm::SwitchInst>(user) || is_call_of(&user, "ascemu_raw_");
}

// Follows a value through arithmetic, but not through variables or calls.
llvm::SmallVector<llvm::Instruction*> effects_of(llvm::Instruction& value) {
  llvm::SetVector<llvm::Instruction*> seen;
  seen.insert(&value);
  llvm::SmallVector<llvm::Instruction*> effects;
  for (size_t next = 0; next < std::min(seen.size(), kMostTracedValues); ++next) {
    if (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::CmpInst, llvm::GetElementPtrInst>(seen[next])) {
      for (llvm::User* user : seen[next]->users()) seen.insert(llvm::cast<llvm::Instruction>(user));
    } else if (has_effect(*seen[next])) {
      effects.push_back(seen[next]);
    }
  }
  return effects;
}

bool may_trap(const llvm::Instruction& instruction) {
  if (!instruction.isIntDivRem() || !instruction.getType()->isIntegerTy()) return false;
  const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  return divisor == nullptr || divisor->isZero();
}

// The host traps on a divisor of zero, and on the lowest number divided by -1. Nothing says that a card does.
void guard_division(llvm::Instruction& division, llvm::ArrayRef<llvm::Instruction*> effects) {
  llvm::IRBuilder<> builder(&division);
  llvm::Type* type = division.getType();
  llvm::Value* all_bits = llvm::Constant::getAllOnesValue(type);
  llvm::Value* divisor = builder.CreateFreeze(division.getOperand(1));
  llvm::Value* by_zero = builder.CreateIsNull(divisor);
  llvm::Value* traps = by_zero;
  if (division.getOpcode() == llvm::Instruction::SDiv || division.getOpcode() == llvm::Instruction::SRem) {
    llvm::Value* lowest = builder.getInt(llvm::APInt::getSignedMinValue(type->getIntegerBitWidth()));
    traps = builder.CreateOr(by_zero, builder.CreateAnd(builder.CreateICmpEQ(divisor, all_bits),
                                                        builder.CreateICmpEQ(division.getOperand(0), lowest)));
  }
  division.setOperand(1, builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
  auto* result = llvm::SelectInst::Create(by_zero, all_bits, &division, "", std::next(division.getIterator()));
  division.replaceUsesWithIf(result, [result](const llvm::Use& use) { return use.getUser() != result; });
  call_guard_if(by_zero, division, "ascemu_divides_by_zero");
  for (llvm::Instruction* effect : effects) call_guard_if(by_zero, *effect, "ascemu_uses_division_by_zero");
}

// The shim's own objects are larger than the vendor's, so a struct has to be far beyond the stack to count.
void check_stack(llvm::Function& function) {
  constexpr uint64_t kStructAllowance = 4;
  uint64_t largest = 0;
  for (const llvm::Instruction& instruction : function.getEntryBlock()) {
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable == nullptr) continue;
    const uint64_t bytes = variable->getAllocationSize(function.getDataLayout()).value_or(llvm::TypeSize::getZero());
    const llvm::Type* element = variable->getAllocatedType();
    while (element->isArrayTy()) element = element->getArrayElementType();
    if (bytes > kCardStackBytes * (element->isStructTy() ? kStructAllowance : 1)) largest = std::max(largest, bytes);
  }
  if (largest != 0) call_guard_on_entry(function, "ascemu_overflows_stack", {largest});
}

}  // namespace

void note_build_facts(llvm::Function& kernel, const Marks& marks) {
  const auto note = [&kernel](KernelFact fact, uint64_t value) {
    call_guard_on_entry(kernel, "ascemu_note_kernel", {index_of(fact), value});
  };
  if (marks.freed_ub_bytes != 0) note(KernelFact::FreedUb, marks.freed_ub_bytes);
  // See isa/op/tiling_key.h.
  const llvm::Module& module = *kernel.getParent();
  const llvm::GlobalVariable* key = module.getNamedGlobal("ascemu_compiled_key");
  if (key != nullptr && module.getNamedGlobal("_Z15ascemu_key_testILb0EE") != nullptr &&
      module.getNamedGlobal("_Z15ascemu_key_testILb1EE") == nullptr) {
    note(KernelFact::KeyMissed, key->getInitializer()->getUniqueInteger().getZExtValue());
  }
}

void add_guards(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    resolve_origins(function);
    check_stack(function);
    // All effects are found first, since a guard adds branches and selects of its own.
    std::vector<std::pair<llvm::Instruction*, llvm::SmallVector<llvm::Instruction*>>> divisions;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (may_trap(instruction)) divisions.emplace_back(&instruction, effects_of(instruction));
    }
    for (const auto& [division, effects] : divisions) guard_division(*division, effects);
  }
}

}  // namespace ascemu::plugin
