#include "emu/compile/plugin/provenance.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace ascemu::plugin {

Provenance::Provenance(const llvm::Module& module) {
  for (const llvm::Function& function : module) {
    if (function.hasLocalLinkage() && !function.hasAddressTaken()) continue;
    for (const llvm::Argument& parameter : function.args()) tainted_.insert(&parameter);
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const llvm::Function& function : module) changed |= spread(function);
  }
}

bool Provenance::may_be_emulated(const llvm::Value* pointer) const {
  if (!pointer->getType()->isPointerTy()) return false;
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(pointer, origins, nullptr, /*MaxLookup=*/0);
  return llvm::any_of(origins, [this](const llvm::Value* origin) { return comes_from_unknown(origin); });
}

bool Provenance::comes_from_unknown(const llvm::Value* origin) const {
  if (llvm::isa<llvm::AllocaInst, llvm::GlobalValue, llvm::UndefValue>(origin)) return false;
  if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(origin)) {
    return !parameter->hasByValAttr() && tainted_.contains(parameter);
  }
  const auto* call = llvm::dyn_cast<llvm::CallBase>(origin);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr) return true;
  if (callee->hasLocalLinkage()) return tainted_.contains(callee);
  constexpr llvm::StringRef kGiveHostMemory[] = {"ascemu_block_local",           "ascemu_simt_state",
                                                 "ascemu_simt_arguments",        "_ZN6ascemu10this_blockEv",
                                                 "_ZN6ascemu14core_registersEv", "_ZN6ascemu7host_ubEv"};
  return !llvm::is_contained(kGiveHostMemory, callee->getName());
}

bool Provenance::spread(const llvm::Function& function) {
  const size_t before = tainted_.size();
  const auto flows = [this](const llvm::Value* from, const llvm::Value* to) {
    if (from != nullptr && !tainted_.contains(to) && may_be_emulated(from)) tainted_.insert(to);
  };
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) flows(exit->getReturnValue(), &function);
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr || call->getCalledFunction() == nullptr) continue;
    for (const llvm::Argument& parameter : call->getCalledFunction()->args()) {
      flows(call->getArgOperand(parameter.getArgNo()), &parameter);
    }
  }
  return tainted_.size() != before;
}

}  // namespace ascemu::plugin
