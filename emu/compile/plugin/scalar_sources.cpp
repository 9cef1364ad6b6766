// Follows scalars from the loads that bring them in to the API calls that take them. The loads' numbers stay in the
// recorder and only keys pass through the kernel, whose stack must repeat for a polling loop to be seen as one.

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "emu/compile/plugin/type_layouts.h"
#include "emu/compile/plugin/variables.h"

namespace ascemu::plugin {
namespace {

const llvm::DISubprogram* subprogram_called(const llvm::CallBase& call) {
  return call.getCalledFunction() != nullptr ? call.getCalledFunction()->getSubprogram() : nullptr;
}

bool calls_user(const llvm::CallBase& call) {
  return subprogram_called(call) != nullptr && in_users_file(subprogram_called(call)->getFile());
}

bool calls_get_value(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(value);
  const llvm::DISubprogram* callee = call != nullptr ? subprogram_called(*call) : nullptr;
  return callee != nullptr && callee->getName() == "GetValue" && in_our_header(callee->getFile());
}

bool is_real(const llvm::Type* type) { return type->isFloatingPointTy() && type->getPrimitiveSizeInBits() <= 64; }

bool is_arithmetic(const llvm::Value* value) {
  return llvm::isa<llvm::CastInst, llvm::UnaryOperator, llvm::BinaryOperator>(value);
}

// Floating-point values are followed everywhere, and integers only through the locals that a GetValue reaches.
class ScalarFollower {
 public:
  ScalarFollower(llvm::Function& function, const ApiFunctions& api, uint64_t& next_key)
      : function_(function), api_(api), next_key_(next_key), builder_(function.getContext()) {}

  void run() {
    const auto instructions = llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function_)));
    for (size_t known = SIZE_MAX; std::exchange(known, integers_.size()) != integers_.size();) {
      for (llvm::Instruction* instruction : instructions) {
        auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction);
        if (store != nullptr && holds_integer(store->getPointerOperand()) && comes_from_load(store->getValueOperand()))
          integers_.insert(store->getPointerOperand());
      }
    }
    for (llvm::Instruction* instruction : instructions) add_sinks(*instruction);
  }

 private:
  static bool holds_integer(const llvm::Value* address) {
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(address);
    return local != nullptr && local->getAllocatedType()->isIntegerTy() &&
           local->getAllocatedType()->getIntegerBitWidth() <= 64;
  }
  bool comes_from_load(const llvm::Value* value) const {
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) return integers_.contains(load->getPointerOperand());
    return calls_get_value(value) ||
           (is_arithmetic(value) && llvm::any_of(llvm::cast<llvm::User>(value)->operand_values(),
                                                 [this](const llvm::Value* it) { return comes_from_load(it); }));
  }
  bool is_followed(const llvm::Type* type, const llvm::Value* address) const {
    return is_real(type) || (type->isIntegerTy() && integers_.contains(address));
  }

  llvm::Value* word(uint64_t value) { return builder_.getInt64(value); }
  llvm::Value* or_none(llvm::Value* key) { return key != nullptr ? key : word(0); }
  // Taking the address of a local would keep it in memory.
  llvm::Value* key_at(llvm::Value* address) {
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(address);
    if (local == nullptr || !stays_in_registers(*local)) return builder_.CreatePtrToInt(address, builder_.getInt64Ty());
    llvm::Value*& key = keys_[local];
    return key != nullptr ? key : key = word(next_key_++);
  }
  llvm::Value* bits_of(llvm::Value* value) {
    llvm::Type* integer = builder_.getIntNTy(value->getType()->getPrimitiveSizeInBits());
    return builder_.CreateZExt(builder_.CreateBitCast(value, integer), builder_.getInt64Ty());
  }

  llvm::Value* flow(llvm::Value* to, llvm::Value* to_bits, llvm::Value* from, llvm::Value* from_bits,
                    llvm::Value* other = nullptr) {
    llvm::Type* type = builder_.getInt64Ty();
    const llvm::FunctionCallee hook = function_.getParent()->getOrInsertFunction(
        kScalarFlowHook, builder_.getVoidTy(), builder_.getPtrTy(), type, type, type, type, type);
    builder_.CreateCall(hook, {live_frames(builder_), to, to_bits, or_none(from), from_bits, or_none(other)})
        ->setDoesNotThrow();
    return to;
  }
  // These work where the builder is.
  llvm::Value* read(llvm::Value* from, llvm::Value* value) {
    return flow(word(next_key_++), word(0), from, bits_of(value));
  }
  llvm::Value* join(llvm::Value* one, llvm::Value* other) {
    if (one == nullptr || other == nullptr) return one != nullptr ? one : other;
    return flow(word(next_key_++), word(0), one, word(0), other);
  }

  void write(llvm::Instruction& before, llvm::Value* to, llvm::Value* value) {
    llvm::Value* key = key_of(value);
    builder_.SetInsertPoint(&before);
    flow(to->getType()->isPointerTy() ? key_at(to) : to, bits_of(value), key, word(0));
  }

  // Of an argument, or of the local that it refers to. Any other reference may be to UB, where a load would show.
  llvm::Value* key_of_argument(llvm::CallBase& call, llvm::Value* argument) {
    if (!argument->getType()->isPointerTy()) return key_of(argument);
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(argument);
    if (local == nullptr || !is_followed(local->getAllocatedType(), local)) return nullptr;
    builder_.SetInsertPoint(&call);
    return read(key_at(local), builder_.CreateLoad(local->getAllocatedType(), local));
  }

  llvm::Value* key_of_result(llvm::CallBase& call) {
    const auto go_behind = [&] { builder_.SetInsertPoint(*call.getInsertionPointAfterDef()); };
    if (calls_get_value(&call) || (calls_user(call) && is_real(call.getType()))) {
      go_behind();
      return read(word(calls_user(call) ? kFlowResult : kFlowLastLoad), &call);
    }
    // A function of mathematics, or a conversion.
    if (!is_real(call.getType()) || call.isIndirectCall() || api_.contains(call.getCalledFunction())) return nullptr;
    llvm::Value* all = nullptr;
    for (llvm::Value* argument : call.args()) {
      llvm::Value* key = key_of_argument(call, argument);
      builder_.SetInsertPoint(&call);
      all = join(all, key);
    }
    return all;
  }

  llvm::Value* key_of_choice(llvm::PHINode& choice) {
    llvm::PHINode* key =
        llvm::PHINode::Create(builder_.getInt64Ty(), choice.getNumIncomingValues(), "", choice.getIterator());
    keys_[&choice] = key;
    for (const llvm::Use& incoming : choice.incoming_values()) {
      // The result of an invoke has no place of its own before the choice.
      const bool has_place = !llvm::isa<llvm::InvokeInst>(incoming) ||
                             choice.getIncomingBlock(incoming) != llvm::cast<llvm::InvokeInst>(incoming)->getParent();
      key->addIncoming(or_none(has_place ? key_of(incoming) : nullptr), choice.getIncomingBlock(incoming));
    }
    return key;
  }

  llvm::Value* make_key(llvm::Value* value) {
    if (auto* parameter = llvm::dyn_cast<llvm::Argument>(value); parameter != nullptr && is_real(value->getType())) {
      builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      return read(word(kFlowParameters + parameter->getArgNo()), value);
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
      if (!is_followed(load->getType(), load->getPointerOperand())) return nullptr;
      builder_.SetInsertPoint(load->getNextNode());
      return read(key_at(load->getPointerOperand()), load);
    }
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(value)) return key_of_result(*call);
    if (auto* choice = llvm::dyn_cast<llvm::PHINode>(value))
      return is_real(value->getType()) ? key_of_choice(*choice) : nullptr;
    if (!is_arithmetic(value)) return nullptr;
    auto* operation = llvm::cast<llvm::Instruction>(value);
    llvm::Value* one = key_of(operation->getOperand(0));
    llvm::Value* other = operation->getNumOperands() > 1 ? key_of(operation->getOperand(1)) : nullptr;
    builder_.SetInsertPoint(operation);
    return join(one, other);
  }

  // Null if no load can have gone into it.
  llvm::Value* key_of(llvm::Value* value) {
    const llvm::Type* type = value->getType();
    if (!is_real(type) && !(type->isIntegerTy() && type->getIntegerBitWidth() <= 64)) return nullptr;
    if (const auto known = keys_.find(value); known != keys_.end()) return known->second;
    llvm::Value* key = make_key(value);
    return keys_[value] = key;
  }

  // The line tells the recorder that the note is for this call.
  void add_api_sinks(llvm::CallBase& call, const Declarations& parameters) {
    for (size_t member = 0; member < parameters.size(); ++member) {
      for (llvm::User* user : parameters[member]->getAddress()->users()) {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        const auto* parameter = store != nullptr ? llvm::dyn_cast<llvm::Argument>(store->getValueOperand()) : nullptr;
        llvm::Value* key =
            parameter != nullptr ? key_of_argument(call, call.getArgOperand(parameter->getArgNo())) : nullptr;
        if (key == nullptr) continue;
        builder_.SetInsertPoint(&call);
        flow(word(kFlowArguments + member), word(call.getDebugLoc().getLine()), key, word(0));
      }
    }
  }

  void forget(llvm::Instruction& before, llvm::Value* address, llvm::Value* bytes) {
    builder_.SetInsertPoint(&before);
    flow(word(kFlowForget), builder_.CreateZExt(bytes, builder_.getInt64Ty()), key_at(address), word(0));
  }

  void add_sinks(llvm::Instruction& instruction) {
    if (auto* range = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      forget(instruction, range->getRawDest(), range->getLength());
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      llvm::Type* type = store->getValueOperand()->getType();
      if (is_followed(type, store->getPointerOperand())) {
        write(instruction, store->getPointerOperand(), store->getValueOperand());
      } else if (type->isVectorTy() || type->isAggregateType()) {
        forget(instruction, store->getPointerOperand(), word(function_.getDataLayout().getTypeStoreSize(type)));
      }
    } else if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) {
      if (is_real(function_.getReturnType())) write(instruction, word(kFlowResult), exit->getReturnValue());
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call != nullptr && call->getDebugLoc()) {
      if (const auto callee = api_.find(call->getCalledFunction()); callee != api_.end())
        add_api_sinks(*call, callee->second);
      for (unsigned i = 0; i < call->arg_size(); ++i) {
        llvm::Value* argument = call->getArgOperand(i);
        if (is_real(argument->getType()) && calls_user(*call)) write(instruction, word(kFlowParameters + i), argument);
      }
    }
  }

  llvm::Function& function_;
  const ApiFunctions& api_;
  uint64_t& next_key_;
  llvm::IRBuilder<> builder_;
  llvm::SmallPtrSet<const llvm::Value*, 8> integers_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> keys_;
};

}  // namespace

void follow_scalars(llvm::Function& function, const ApiFunctions& api, uint64_t& next_key) {
  ScalarFollower(function, api, next_key).run();
}

}  // namespace ascemu::plugin
