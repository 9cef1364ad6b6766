// A local variable gets a second one that says whether it is set, which the optimiser removes where it can tell. A
// member starts as a pattern that each load looks for, but only if no function sets it on every path.

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "emu/base/unset_pattern.h"
#include "emu/compile/plugin/scalar_checks.h"
#include "emu/compile/plugin/simt.h"

namespace ascemu::plugin {
namespace {

struct ScalarUses {
  llvm::SmallVector<llvm::LoadInst*> loads;
  llvm::SmallVector<llvm::StoreInst*> stores;
  bool escapes = false;

  void add_users_of(llvm::Value& pointer) {
    for (llvm::User* user : pointer.users()) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) {
        loads.push_back(load);
      } else if (store != nullptr && store->getValueOperand() != &pointer) {
        stores.push_back(store);
      } else {
        escapes = true;
      }
    }
  }
};

class Dominators {
 public:
  bool dominates(llvm::Instruction* first, llvm::Instruction* second) {
    std::unique_ptr<llvm::DominatorTree>& tree = trees_[first->getFunction()];
    if (!tree) tree = std::make_unique<llvm::DominatorTree>(*first->getFunction());
    return tree->dominates(first, second);
  }

 private:
  llvm::DenseMap<llvm::Function*, std::unique_ptr<llvm::DominatorTree>> trees_;
};

// Copying an unset value does no harm, nor does passing it to a function that at most passes it on. Libraries call the
// methods of a class without members through a pointer that they never set.
bool is_used(llvm::Value& unset) {
  llvm::SetVector<llvm::Value*> copies;
  copies.insert(&unset);
  for (size_t next = 0; next < copies.size(); ++next) {
    llvm::Value* copy = copies[next];
    for (llvm::Use& use : copy->uses()) {
      llvm::User* user = use.getUser();
      auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (llvm::isa<llvm::CastInst, llvm::PHINode>(user)) {
        copies.insert(user);
      } else if (store != nullptr && use.getOperandNo() == 0) {
        llvm::Value* place = store->getPointerOperand();
        if (!llvm::isa<llvm::AllocaInst>(place) && !field_at(place)) return true;
        if (!llvm::isa<llvm::Argument>(copy)) continue;
        ScalarUses saved;
        saved.add_users_of(*place);
        if (saved.escapes) return true;
        copies.insert(saved.loads.begin(), saved.loads.end());
      } else if (is_users_function(callee) && use.getOperandNo() < callee->arg_size()) {
        copies.insert(callee->getArg(use.getOperandNo()));
      } else if (!llvm::isa<llvm::ReturnInst>(user)) {
        return true;
      }
    }
  }
  return false;
}

// Where the variable comes into being, which in a loop is each time round.
llvm::SmallVector<llvm::Instruction*> beginnings_of(llvm::AllocaInst& variable) {
  llvm::SmallVector<llvm::Instruction*> places;
  for (llvm::User* user : variable.users()) {
    auto* start = llvm::dyn_cast<llvm::IntrinsicInst>(user);
    if (start != nullptr && start->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
      places.push_back(start->getNextNode());
  }
  if (places.empty()) places.push_back(&*variable.getParent()->getFirstNonPHIOrDbgOrAlloca());
  return places;
}

struct UnsetLocal {
  llvm::AllocaInst* variable;
  ScalarUses uses;

  void instrument() {
    llvm::IRBuilder<> builder(variable);
    llvm::Value* unset = builder.CreateAlloca(builder.getInt1Ty());
    for (llvm::Instruction* place : beginnings_of(*variable)) {
      builder.SetInsertPoint(place);
      builder.CreateStore(builder.getTrue(), unset);
      builder.CreateStore(llvm::Constant::getNullValue(variable->getAllocatedType()), variable);
    }
    for (llvm::StoreInst* store : uses.stores) llvm::IRBuilder<>(store).CreateStore(builder.getFalse(), unset);
    for (llvm::LoadInst* load : uses.loads) {
      builder.SetInsertPoint(load);
      call_hook_if(builder.CreateLoad(builder.getInt1Ty(), unset), *load, load->getDebugLoc(), "ascemu_uses_unset",
                   {builder.getInt64(0)});
    }
  }
};

// Those that Clang makes, for exceptions and for whether a temporary exists, are set whenever they matter.
bool is_clangs_slot(const ScalarUses& uses) {
  return llvm::all_of(uses.loads, [](const llvm::LoadInst* load) {
    return load->getType()->isIntegerTy(1) || !load->getDebugLoc() ||
           (load->hasOneUse() && llvm::isa<llvm::ResumeInst, llvm::InsertValueInst>(load->user_back()));
  });
}

void find_unset_locals(llvm::Function& function, Dominators& dominators, std::vector<UnsetLocal>& found) {
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable == nullptr || !variable->getAllocatedType()->isSingleValueType() ||
        !llvm::isAllocaPromotable(variable)) {
      continue;
    }
    ScalarUses uses;
    uses.add_users_of(*variable);
    llvm::erase_if(uses.loads, [&](llvm::LoadInst* load) {
      return llvm::any_of(uses.stores, [&](llvm::StoreInst* it) { return dominators.dominates(it, load); }) ||
             !is_used(*load);
    });
    if (!is_clangs_slot(uses)) found.push_back({variable, std::move(uses)});
  }
}

class UnsetMembers {
 public:
  UnsetMembers(llvm::Module& module, Dominators& dominators) : layout_(module.getDataLayout()) {
    for (llvm::Function& function : module) {
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        const std::optional<Field> field = field_at(&instruction);
        if (!field || !field->first->getElementType(field->second)->isSingleValueType()) continue;
        ScalarUses& uses = fields_[*field];
        uses.add_users_of(instruction);
        uses.escapes |= !is_checked(function);
      }
    }
    fields_.remove_if([&](const auto& entry) { return !may_be_unset(entry.first, entry.second, dominators); });
    for (const auto& [field, uses] : fields_) classes_.insert(field.first);
  }

  void instrument(llvm::ArrayRef<llvm::Function*> functions) {
    if (fields_.empty()) return;
    for (llvm::Function* function : functions) {
      for (llvm::Instruction& instruction : function->getEntryBlock()) {
        if (auto* object = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) mark(*object);
      }
    }
    for (auto& [field, uses] : fields_) {
      if (marked_.contains(field)) llvm::for_each(uses.loads, check_load);
    }
  }

 private:
  bool is_checked(llvm::Function& function) {
    if (&function != last_function_) last_is_checked_ = is_users_function(&function) && !is_simt_code(function);
    last_function_ = &function;
    return last_is_checked_;
  }

  bool may_be_unset(Field field, const ScalarUses& uses, Dominators& dominators) const {
    llvm::Type* type = field.first->getElementType(field.second);
    const auto is_bool = [](const llvm::LoadInst* load) {
      return load->hasOneUse() && llvm::isa<llvm::TruncInst>(load->user_back());
    };
    // In fewer bits, a true value could be the pattern.
    const uint64_t bits = layout_.getTypeSizeInBits(type);
    const bool has_room = bits == 32 || bits == 64 || (bits == 8 && llvm::all_of(uses.loads, is_bool));
    const auto has_type = [type](llvm::Instruction* it) { return llvm::getLoadStoreType(it) == type; };
    if (uses.escapes || uses.loads.empty() || !has_room || type->isVectorTy() || !llvm::all_of(uses.loads, has_type) ||
        !llvm::all_of(uses.stores, has_type)) {
      return false;
    }
    // A struct that is only ever copied into, as a tiling is, has no methods to read it.
    if (uses.stores.empty()) return llvm::any_of(uses.loads, is_of_this);
    return llvm::none_of(uses.stores, [&](llvm::StoreInst* store) {
      const auto follows = [&](llvm::Instruction* it) {
        return it->getFunction() != store->getFunction() || dominators.dominates(store, it);
      };
      return llvm::all_of(uses.loads, follows) && llvm::all_of(*store->getFunction(), [&](llvm::BasicBlock& block) {
               return !llvm::isa<llvm::ReturnInst>(block.getTerminator()) || follows(block.getTerminator());
             });
    });
  }

  static bool is_of_this(llvm::LoadInst* load) {
    const llvm::Argument* object =
        parameter_loaded_by(llvm::cast<llvm::GetElementPtrInst>(load->getPointerOperand())->getPointerOperand());
    return object != nullptr && object->getArgNo() == 0;
  }

  static llvm::Constant* pattern_for(llvm::LLVMContext& context, uint64_t bits) {
    return llvm::ConstantInt::get(context, llvm::APInt(64, kUnsetPattern).zextOrTrunc(bits));
  }

  // As a base class, a class lacks its tail padding and is another type: "class.Name.base", with or without a number.
  llvm::StructType* whole_class_of(llvm::StructType* type) const {
    const size_t mark = type->getName().rfind(".base");
    if (mark == llvm::StringRef::npos) return type;
    const auto whole = llvm::find_if(classes_, [&](llvm::StructType* it) {
      return it->getName().rtrim("0123456789").rtrim('.') ==
                 type->getName().take_front(mark).rtrim("0123456789").rtrim('.') &&
             it->elements().take_front(type->getNumElements()) == type->elements();
    });
    return whole != classes_.end() ? *whole : type;
  }

  void collect(llvm::Type* type, uint64_t start, llvm::SmallVectorImpl<std::pair<uint64_t, llvm::Type*>>& places) {
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    if (record == nullptr || !record->hasName()) return;
    llvm::StructType* whole = whole_class_of(record);
    for (unsigned i = 0; i < record->getNumElements(); ++i) {
      const uint64_t offset = start + layout_.getStructLayout(record)->getElementOffset(i);
      collect(record->getElementType(i), offset, places);
      if (!fields_.contains({whole, i})) continue;
      marked_.insert({whole, i});
      places.emplace_back(offset, record->getElementType(i));
    }
  }

  void mark(llvm::AllocaInst& object) {
    llvm::SmallVector<std::pair<uint64_t, llvm::Type*>> places;
    collect(object.getAllocatedType(), 0, places);
    if (places.empty()) return;
    for (llvm::Instruction* beginning : beginnings_of(object)) {
      llvm::IRBuilder<> builder(beginning);
      for (const auto& [offset, type] : places) {
        builder.CreateAlignedStore(pattern_for(object.getContext(), layout_.getTypeSizeInBits(type)),
                                   builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &object, offset),
                                   llvm::commonAlignment(object.getAlign(), offset));
      }
    }
  }

  static void check_load(llvm::LoadInst* load) {
    const bool reported = is_used(*load);
    const llvm::SmallVector<llvm::Use*> uses(llvm::make_pointer_range(load->uses()));
    load->setMetadata(llvm::LLVMContext::MD_range, nullptr);
    llvm::Instruction& next = *load->getNextNode();
    llvm::IRBuilder<> builder(&next);
    builder.SetCurrentDebugLocation(load->getDebugLoc());
    llvm::Constant* pattern = pattern_for(load->getContext(), load->getDataLayout().getTypeSizeInBits(load->getType()));
    llvm::Value* unset = builder.CreateICmpEQ(builder.CreateBitOrPointerCast(load, pattern->getType()), pattern);
    llvm::Value* value = builder.CreateSelect(unset, llvm::Constant::getNullValue(load->getType()), load);
    for (llvm::Use* use : uses) use->set(value);
    if (reported) call_hook_if(unset, next, load->getDebugLoc(), "ascemu_uses_unset", {builder.getInt64(1)});
  }

  const llvm::DataLayout& layout_;
  llvm::MapVector<Field, ScalarUses> fields_;
  llvm::SetVector<llvm::StructType*> classes_;
  llvm::DenseSet<Field> marked_;
  const llvm::Function* last_function_ = nullptr;
  bool last_is_checked_ = false;
};

}  // namespace

void check_unset_scalars(llvm::Module& module) {
  const std::vector<llvm::Function*> functions = users_scalar_functions(module);
  // All is found first, since a check splits blocks.
  Dominators dominators;
  std::vector<UnsetLocal> locals;
  for (llvm::Function* function : functions) find_unset_locals(*function, dominators, locals);
  UnsetMembers(module, dominators).instrument(functions);
  for (UnsetLocal& local : locals) local.instrument();
}

}  // namespace ascemu::plugin
