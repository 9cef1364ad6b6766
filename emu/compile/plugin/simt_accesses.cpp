// The loads and stores of threads. Inside its place's window, one goes straight to memory and leaves an entry in the
// log.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emu/compile/plugin/simt.h"
#include "emu/compile/plugin/unit.h"
#include "isa/model/insn/simt/phase.h"

namespace ascemu::plugin {
namespace {

DType shown_type(llvm::Type* type, uint64_t bytes) {
  type = type->getScalarType();
  if (type->isFloatTy()) return DType::F32;
  if (type->isHalfTy()) return DType::F16;
  if (type->isBFloatTy()) return DType::BF16;
  if (type->isDoubleTy()) return DType::F64;
  if (type->isPointerTy()) return DType::U64;
  if (type->isIntegerTy(64)) return DType::I64;
  if (type->isIntegerTy(16) || bytes % 4 == 2) return DType::I16;
  return type->isIntegerTy(8) || bytes % 2 != 0 ? DType::U8 : DType::I32;
}

class ThreadAccessBuilder {
 public:
  explicit ThreadAccessBuilder(llvm::Instruction& access) : access_(access), builder_(&access) {}

  llvm::IRBuilder<>& builder() { return builder_; }

  // The same bytes as another type.
  llvm::Value* reinterpret(llvm::Value* value, llvm::Type* type) {
    if (value->getType() == type) return value;
    llvm::Value* copy = variable();
    builder_.CreateAlignedStore(value, copy, llvm::Align(1));
    return builder_.CreateAlignedLoad(type, copy, llvm::Align(1));
  }

  // Stores `bits`, or loads if that is null.
  llvm::Value* access(llvm::Value* pointer, SimtPlace place, llvm::Value* bits) {
    llvm::Type* type = builder_.getIntNTy(8 * place.bytes);
    llvm::Type* word = builder_.getInt64Ty();
    llvm::Constant* record = make_simt_place(*access_.getModule(), place);
    llvm::Value* state = simt_state_field(builder_, 0);
    const auto field = [&](size_t offset) { return builder_.CreateConstGEP1_64(builder_.getInt8Ty(), state, offset); };
    const auto window = [&](size_t offset, llvm::Type* as) {
      return builder_.CreateLoad(as, field(offsetof(SimtState, windows) + place.window * sizeof(SimtWindow) + offset));
    };
    llvm::Value* address = builder_.CreatePtrToInt(pointer, word);
    const auto pointer_in = [&](size_t offset) { return builder_.CreateLoad(builder_.getPtrTy(), field(offset)); };
    go_before(*llvm::SplitBlockAndInsertIfThen(
        builder_.CreateICmpEQ(pointer_in(offsetof(SimtState, entry)), pointer_in(offsetof(SimtState, entries_end))),
        access_.getIterator(), false, llvm::MDBuilder(access_.getContext()).createUnlikelyBranchWeights()));
    call_hook(builder_, kGiveWayHook, builder_.getVoidTy(), {});

    go_before(access_);
    llvm::Value* entry = pointer_in(offsetof(SimtState, entry));
    llvm::Value* origin = origin_of(builder_, pointer);
    const auto is_in_window = [&](llvm::Value* value) {
      return builder_.CreateICmpULE(builder_.CreateSub(value, window(offsetof(SimtWindow, begin), word)),
                                    window(offsetof(SimtWindow, room), word));
    };
    // A pointer into another buffer may have overrun into this one.
    llvm::Value* is_quick =
        builder_.CreateAnd({builder_.CreateICmpEQ(window(offsetof(SimtWindow, place), builder_.getPtrTy()), record),
                            is_in_window(address), is_in_window(origin)});
    llvm::Instruction* quick = nullptr;
    llvm::Instruction* slow = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(is_quick, access_.getIterator(), &quick, &slow,
                                        llvm::MDBuilder(access_.getContext()).createLikelyBranchWeights());

    go_before(*quick);
    llvm::Value* host = builder_.CreateIntToPtr(
        builder_.CreateAdd(address, window(offsetof(SimtWindow, to_host), word)), builder_.getPtrTy());
    llvm::Value* note = builder_.CreateAdd(address, window(offsetof(SimtWindow, to_entry), word));
    llvm::Value* held = builder_.CreateAlignedLoad(type, host, llvm::Align(1));
    if (bits != nullptr) {
      llvm::Value* changes = builder_.CreateZExt(builder_.CreateICmpNE(held, builder_.CreateFreeze(bits)), word);
      note = builder_.CreateOr(note, builder_.CreateShl(changes, kChangedBit));
      builder_.CreateAlignedStore(bits, host, llvm::Align(1));
    }
    builder_.CreateStore(note, entry);
    builder_.CreateStore(builder_.CreateConstGEP1_64(word, entry, 1), field(offsetof(SimtState, entry)));

    go_before(*slow);
    llvm::Value* copy = variable();
    builder_.CreateLifetimeStart(copy);
    if (bits != nullptr) builder_.CreateAlignedStore(bits, copy, llvm::Align(1));
    call_hook(builder_, "ascemu_simt_access", builder_.getVoidTy(), {record, pointer, origin, copy});
    llvm::Value* loaded = builder_.CreateAlignedLoad(type, copy, llvm::Align(1));
    builder_.CreateLifetimeEnd(copy);

    go_before(access_);
    llvm::PHINode* result = builder_.CreatePHI(type, 2);
    result->addIncoming(held, quick->getParent());
    result->addIncoming(loaded, slow->getParent());
    return result;
  }

 private:
  llvm::Value* variable() {
    llvm::BasicBlock& entry = access_.getFunction()->getEntryBlock();
    return llvm::IRBuilder<>(&entry, entry.begin())
        .CreateAlloca(llvm::ArrayType::get(builder_.getInt8Ty(), kLargestSimtAccess));
  }
  void go_before(llvm::Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    builder_.SetCurrentDebugLocation(access_.getDebugLoc());
  }

  llvm::Instruction& access_;
  llvm::IRBuilder<> builder_;
};

SimtPlace place_for(SimtUse use, llvm::Type* type, uint64_t bytes, llvm::MaybeAlign alignment) {
  return {.bytes = static_cast<uint8_t>(bytes),
          .alignment = static_cast<uint8_t>(std::min(alignment.valueOrOne().value(), llvm::bit_floor(bytes))),
          .use = use,
          .type = shown_type(type, bytes)};
}

void route_thread_move(llvm::MemIntrinsic& move, llvm::ArrayRef<llvm::Value*> suspects) {
  ThreadAccessBuilder route(move);
  llvm::IRBuilder<>& builder = route.builder();
  auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&move);
  llvm::Value* to = move.getRawDest();
  llvm::Value* from = copy != nullptr ? copy->getRawSource() : llvm::Constant::getNullValue(builder.getPtrTy());
  llvm::Value* byte = copy != nullptr ? builder.getInt8(0) : llvm::cast<llvm::MemSetInst>(move).getValue();
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(move.getLength());
  const uint64_t bytes = length != nullptr ? length->getZExtValue() : 0;
  if (bytes == 0 || bytes > kLargestSimtAccess) {
    SimtPlace load{.use = SimtUse::Load};
    SimtPlace store{.use = SimtUse::Store};
    llvm::Value* source = copy != nullptr ? make_simt_place(*move.getModule(), load) : from;
    call_hook(
        builder, "ascemu_simt_move", builder.getVoidTy(),
        {source, make_simt_place(*move.getModule(), store), to, from, builder.CreateZExt(byte, builder.getInt32Ty()),
         builder.CreateZExt(move.getLength(), builder.getInt64Ty())});
    return;
  }
  llvm::Type* type = builder.getIntNTy(8 * bytes);
  llvm::Value* bits = nullptr;
  if (copy == nullptr) {
    bits = builder.CreateBitCast(builder.CreateVectorSplat(bytes, byte), type);
  } else if (llvm::is_contained(suspects, from)) {
    bits = route.access(from, place_for(SimtUse::Load, type, bytes, copy->getSourceAlign()), nullptr);
  } else {
    bits = builder.CreateAlignedLoad(type, from, llvm::Align(1));
  }
  if (llvm::is_contained(suspects, to)) {
    route.access(to, place_for(SimtUse::Store, type, bytes, move.getDestAlign()), bits);
  } else {
    builder.CreateAlignedStore(bits, to, llvm::Align(1));
  }
}

}  // namespace

// An array in UB is a constant by now. For any other pointer, add_guards finds the one that it is computed from.
llvm::Value* origin_of(llvm::IRBuilder<>& builder, llvm::Value* pointer) {
  llvm::Value* base = llvm::getUnderlyingObject(pointer, /*MaxLookup=*/0);
  if (llvm::isa<llvm::Constant>(base)) return builder.CreatePtrToInt(base, builder.getInt64Ty());
  return call_hook(builder, "ascemu_origin_of", builder.getInt64Ty(), {pointer});
}

void route_in_thread(llvm::Instruction& access, llvm::ArrayRef<llvm::Value*> suspects) {
  if (auto* move = llvm::dyn_cast<llvm::MemIntrinsic>(&access)) {
    route_thread_move(*move, suspects);
    return static_cast<void>(access.eraseFromParent());
  }
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access)) {
    return report_error(*access.getFunction(), access.getDebugLoc(),
                        "ascemu does not model the atomics of C++ in a SIMT function; use asc_atomic_add and its kin");
  }
  llvm::Type* type = llvm::getLoadStoreType(&access);
  const uint64_t bytes = access.getDataLayout().getTypeStoreSize(type);
  if (bytes > kLargestSimtAccess) {
    return report_error(*access.getFunction(), access.getDebugLoc(),
                        "ascemu does not model a thread's load or store of more than 32 bytes");
  }
  auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
  const SimtUse use = store != nullptr                ? (access.isVolatile() ? SimtUse::VolatileStore : SimtUse::Store)
                      : access.hasMetadata(kPollNote) ? SimtUse::Poll
                      : access.isVolatile()           ? SimtUse::VolatileLoad
                                                      : SimtUse::Load;
  ThreadAccessBuilder route(access);
  llvm::Value* bits =
      store != nullptr ? route.reinterpret(store->getValueOperand(), route.builder().getIntNTy(8 * bytes)) : nullptr;
  llvm::Value* loaded =
      route.access(suspects.front(), place_for(use, type, bytes, llvm::getLoadStoreAlignment(&access)), bits);
  if (store == nullptr) access.replaceAllUsesWith(route.reinterpret(loaded, type));
  access.eraseFromParent();
}

}  // namespace ascemu::plugin
