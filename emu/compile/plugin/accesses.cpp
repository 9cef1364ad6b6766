#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "emu/compile/plugin/passes.h"
#include "emu/compile/plugin/provenance.h"
#include "emu/compile/plugin/simt.h"
#include "isa/model/insn/issue.h"

namespace ascemu::plugin {
namespace {

using Builder = llvm::IRBuilder<>;

void call_move_hook(Builder& builder, llvm::Value* to, llvm::Value* from, llvm::Value* bytes) {
  call_hook(builder, "ascemu_raw_move", builder.getVoidTy(),
            {to, from, builder.CreateZExt(bytes, builder.getInt64Ty())});
}

llvm::AllocaInst* temporary(Builder& builder, llvm::Type* type) {
  llvm::BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  return Builder(&entry, entry.begin()).CreateAlloca(type);
}

uint64_t stored_bytes(Builder& builder, llvm::Type* type) {
  return builder.GetInsertBlock()->getDataLayout().getTypeStoreSize(type);
}

// The integer type that carries a value to or from a scalar hook, if there is one.
llvm::Type* carrier_of(Builder& builder, llvm::Type* type) {
  const uint64_t bytes = stored_bytes(builder, type);
  const bool scalar = type->isIntOrPtrTy() || type->isFloatingPointTy();
  if (!scalar || bytes > sizeof(uint64_t) || !llvm::isPowerOf2_64(bytes)) return nullptr;
  return type->isIntegerTy() ? type : builder.getIntNTy(bytes * 8);
}

llvm::Value* hooked_load(Builder& builder, llvm::Type* type, llvm::Value* from) {
  const uint64_t bytes = stored_bytes(builder, type);
  if (llvm::Type* carrier = carrier_of(builder, type)) {
    llvm::Value* bits = call_hook(builder, "ascemu_raw_load", builder.getInt64Ty(), {from, builder.getInt32(bytes)});
    return builder.CreateBitOrPointerCast(builder.CreateTrunc(bits, carrier), type);
  }
  llvm::Value* copy = temporary(builder, type);
  call_move_hook(builder, copy, from, builder.getInt64(bytes));
  return builder.CreateLoad(type, copy);
}

void hooked_store(Builder& builder, llvm::Value* value, llvm::Value* to) {
  const uint64_t bytes = stored_bytes(builder, value->getType());
  if (llvm::Type* carrier = carrier_of(builder, value->getType())) {
    llvm::Value* bits = builder.CreateZExt(builder.CreateBitOrPointerCast(value, carrier), builder.getInt64Ty());
    call_hook(builder, "ascemu_raw_store", builder.getVoidTy(), {to, builder.getInt32(bytes), bits});
    return;
  }
  llvm::Value* copy = temporary(builder, value->getType());
  builder.CreateStore(value, copy);
  call_move_hook(builder, to, copy, builder.getInt64(bytes));
}

// Does what `access` does, through the hooks. Returns its value, if it has one.
llvm::Value* hooked(Builder& builder, llvm::Instruction& access) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) {
    return hooked_load(builder, load->getType(), load->getPointerOperand());
  }
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) {
    llvm::Value* old = hooked_load(builder, update->getType(), update->getPointerOperand());
    hooked_store(builder, llvm::buildAtomicRMWValue(update->getOperation(), builder, old, update->getValOperand()),
                 update->getPointerOperand());
    return old;
  }
  if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access)) {
    llvm::Value* old = hooked_load(builder, swap->getNewValOperand()->getType(), swap->getPointerOperand());
    llvm::Value* equal = builder.CreateICmpEQ(old, swap->getCompareOperand());
    hooked_store(builder, builder.CreateSelect(equal, swap->getNewValOperand(), old), swap->getPointerOperand());
    return builder.CreateInsertValue(builder.CreateInsertValue(llvm::PoisonValue::get(swap->getType()), old, 0), equal,
                                     1);
  }
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    hooked_store(builder, store->getValueOperand(), store->getPointerOperand());
  } else if (auto* move = llvm::dyn_cast<llvm::MemTransferInst>(&access)) {
    call_move_hook(builder, move->getRawDest(), move->getRawSource(), move->getLength());
  } else if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&access)) {
    call_hook(builder, "ascemu_raw_fill", builder.getVoidTy(),
              {fill->getRawDest(), builder.CreateZExt(fill->getValue(), builder.getInt32Ty()),
               builder.CreateZExt(fill->getLength(), builder.getInt64Ty())});
  }
  return nullptr;
}

llvm::SmallVector<llvm::Value*, 2> addresses_of(llvm::Instruction& access) {
  if (llvm::Value* address = llvm::getLoadStorePointerOperand(&access)) return {address};
  if (llvm::isa<llvm::MemTransferInst>(access)) return {access.getOperand(0), access.getOperand(1)};
  if (llvm::isa<llvm::MemSetInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(access)) return {access.getOperand(0)};
  return {};
}

llvm::Value* is_emulated(Builder& builder, llvm::Value* pointer) {
  llvm::Type* word = builder.getInt64Ty();
  llvm::LoadInst* gm_base =
      builder.CreateLoad(word, builder.GetInsertBlock()->getModule()->getOrInsertGlobal("ascemu_gm_base", word));
  gm_base->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
  llvm::Value* address = builder.CreatePtrToInt(pointer, word);
  return builder.CreateOr(builder.CreateICmpULT(builder.CreateSub(address, gm_base), builder.getInt64(kGmWindowBytes)),
                          builder.CreateICmpULT(address, builder.getInt64(kLocalPointerLimit)));
}

void route(llvm::Instruction& access, llvm::ArrayRef<llvm::Value*> addresses) {
  Builder builder(&access);
  llvm::SmallVector<llvm::Value*, 2> tests;
  for (llvm::Value* address : addresses) tests.push_back(is_emulated(builder, address));
  llvm::Instruction* emulated = nullptr;
  llvm::Instruction* native = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(builder.CreateOr(tests), access.getIterator(), &emulated, &native,
                                      llvm::MDBuilder(access.getContext()).createUnlikelyBranchWeights());
  llvm::BasicBlock* rest = access.getParent();
  access.moveBefore(native);
  builder.SetInsertPoint(emulated);
  builder.SetCurrentDebugLocation(access.getDebugLoc());
  if (llvm::Value* value = hooked(builder, access)) {
    llvm::PHINode* result = Builder(rest, rest->begin()).CreatePHI(access.getType(), 2);
    access.replaceAllUsesWith(result);
    result->addIncoming(value, emulated->getParent());
    result->addIncoming(&access, native->getParent());
  }
}

// The kernel's own mutable global that the pointer is into, if any. One that is built on first use has a lock.
llvm::GlobalVariable* shared_variable_at(llvm::Value* pointer) {
  auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(pointer, /*MaxLookup=*/0));
  if (variable == nullptr || variable->isConstant() || variable->isDeclaration()) return nullptr;
  const llvm::StringRef name = variable->getName();
  const bool guarded = variable->getParent()->getNamedValue(("_ZGV" + name.substr(2)).str()) != nullptr;
  return name.contains("ascemu") || name.starts_with("_ZGV") || guarded ? nullptr : variable;
}

// Such a variable stays where the host can reach it too, and the emulator is told of each access.
void announce_variables(llvm::Instruction& access) {
  for (const auto& [index, address] : llvm::enumerate(addresses_of(access))) {
    llvm::GlobalVariable* variable = shared_variable_at(address);
    if (variable == nullptr || access.isAtomic()) continue;
    Builder builder(&access);
    llvm::Type* word = builder.getInt64Ty();
    auto* range = llvm::dyn_cast<llvm::MemIntrinsic>(&access);
    call_hook(builder, "ascemu_variable_access", builder.getVoidTy(),
              {builder.CreateGlobalString(llvm::demangle(variable->getName().split('.').first)),
               builder.CreateSub(builder.CreatePtrToInt(address, word), builder.CreatePtrToInt(variable, word)),
               range != nullptr ? builder.CreateZExt(range->getLength(), word)
                                : builder.getInt64(stored_bytes(builder, llvm::getLoadStoreType(&access))),
               builder.getInt32(index == 0 && !llvm::isa<llvm::LoadInst>(access) ? 1 : 0)});
  }
}

// The code generator copies a struct that is passed by value, and would read emulated memory behind our back.
void copy_by_value_arguments(llvm::CallBase& call, const Provenance& provenance) {
  for (llvm::Use& argument : call.args()) {
    const unsigned number = call.getArgOperandNo(&argument);
    if (!call.isByValArgument(number) || !provenance.may_be_emulated(argument)) continue;
    Builder builder(&call);
    llvm::AllocaInst* copy = temporary(builder, call.getParamByValType(number));
    copy->setAlignment(std::max(copy->getAlign(), call.getParamAlign(number).valueOrOne()));
    builder.CreateMemCpy(copy, copy->getAlign(), argument, {}, stored_bytes(builder, copy->getAllocatedType()));
    argument.set(copy);
  }
}

// A reference may be a UB offset. If it counted as dereferenceable, a load could be hoisted above its range test.
template <class FunctionOrCall, class Arguments>
void forbid_speculation(FunctionOrCall& subject, const Arguments& arguments, const Provenance& provenance) {
  for (const auto promise : {llvm::Attribute::Dereferenceable, llvm::Attribute::DereferenceableOrNull}) {
    subject.removeRetAttr(promise);
    for (const auto& [number, argument] : llvm::enumerate(arguments)) {
      if (provenance.may_be_emulated(argument)) subject.removeParamAttr(number, promise);
    }
  }
}

}  // namespace

void route_raw_accesses(llvm::Module& module) {
  const Provenance provenance(module);
  std::vector<std::pair<llvm::Instruction*, llvm::SmallVector<unsigned, 2>>> accesses;
  for (llvm::Function& function : module) {
    if (function.getName().starts_with("ascemu.thunk")) continue;
    forbid_speculation(function, llvm::make_pointer_range(function.args()), provenance);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr) continue;
      copy_by_value_arguments(*call, provenance);
      forbid_speculation(*call, call->args(), provenance);
    }
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      announce_variables(instruction);
      llvm::SmallVector<unsigned, 2> suspects;
      for (const auto& [index, address] : llvm::enumerate(addresses_of(instruction))) {
        if (provenance.may_be_emulated(address)) suspects.push_back(index);
      }
      if (!suspects.empty()) accesses.emplace_back(&instruction, suspects);
    }
  }
  // Routing a load replaces its value, which may be the address of a later access: hence indices, not values.
  for (const auto& [access, suspects] : accesses) {
    llvm::SmallVector<llvm::Value*, 2> addresses;
    for (const unsigned index : suspects) addresses.push_back(addresses_of(*access)[index]);
    is_simt_code(*access->getFunction()) ? route_in_thread(*access, addresses) : route(*access, addresses);
  }
}

}  // namespace ascemu::plugin
