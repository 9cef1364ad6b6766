// The guards follow pointers and quotients through registers, but not through memory. A variable that the recorder
// reads must lie in memory, so it gets a copy there, and the kernel's own may go to registers as in any other build.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "emu/compile/plugin/variables.h"

namespace ascemu::plugin {
namespace {

constexpr llvm::StringRef kForRecorder = "ascemu.for_recorder";
constexpr llvm::StringRef kHome = "ascemu.home";

bool is_for_recorder(const llvm::Value* address) {
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0));
  return local != nullptr && local->hasMetadata(kForRecorder);
}

bool shows_to_recorder(const llvm::Use& address) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(address.getUser()))
    return address.getOperandNo() == 0 && is_for_recorder(store->getPointerOperand());
  return llvm::isa<llvm::PtrToIntInst>(address.getUser()) &&
         llvm::all_of(address.getUser()->users(), [](const llvm::User* user) {
           const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
           return call != nullptr && call->getCalledOperand()->getName() == kScalarFlowHook;
         });
}

// The uses of a local's address, each with its offset.
struct AddressUses {
  using Uses = llvm::SmallVector<std::pair<llvm::Use*, int64_t>>;

  // False if the address goes anywhere else, which keeps the local in memory in any build.
  bool add(llvm::Value& address, int64_t offset) {
    return llvm::all_of(address.uses(), [&](llvm::Use& use) {
      auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
        llvm::APInt further(64, 0);
        return member->accumulateConstantOffset(user->getDataLayout(), further) &&
               add(*member, offset + further.getSExtValue());
      }
      const bool is_range = llvm::isa<llvm::MemIntrinsic>(user);
      const bool is_stored_to = llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1;
      if (user->isVolatile() || (is_range && !llvm::isa<llvm::Constant>(user->getOperand(2)))) return false;
      if (shows_to_recorder(use)) {
        shown.emplace_back(&use, offset);
      } else if (is_stored_to || user->isLifetimeStartOrEnd() || (is_range && use.getOperandNo() == 0)) {
        changes.emplace_back(&use, offset);
      } else {
        return is_range || llvm::isa<llvm::LoadInst>(user);
      }
      return true;
    });
  }

  Uses shown;
  Uses changes;
};

llvm::Value* at_offset(llvm::Instruction& before, llvm::Value* base, int64_t offset) {
  llvm::IRBuilder<> builder(&before);
  return offset == 0 ? base : builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
}

void give_copy(llvm::AllocaInst& local) {
  AddressUses uses;
  if (is_for_recorder(&local) || !uses.add(local, 0) || uses.shown.empty()) return;
  auto* copy = llvm::cast<llvm::AllocaInst>(local.clone());
  copy->insertBefore(&local);
  keep_for_recorder(*copy);
  for (const auto& [use, offset] : uses.shown)
    use->set(at_offset(*llvm::cast<llvm::Instruction>(use->getUser()), copy, offset));
  for (const auto& [use, offset] : uses.changes) {
    auto* change = llvm::cast<llvm::Instruction>(use->getUser());
    llvm::Instruction* again = change->clone();
    again->insertAfter(change);
    again->setOperand(use->getOperandNo(), at_offset(*again, copy, offset));
    // The source may be GM, which must not be read twice.
    if (auto* move = llvm::dyn_cast<llvm::MemTransferInst>(again)) {
      move->setSource(use->get());
      move->setSourceAlignment(move->getDestAlign());
    }
  }
}

void move_home(llvm::StoreInst& note) {
  llvm::Value* variable = note.getValueOperand();
  llvm::APInt offset(64, 0);
  llvm::Value* frame = note.getPointerOperand()->stripAndAccumulateConstantOffsets(note.getDataLayout(), offset, true);
  llvm::Instruction& first = *note.getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  llvm::Value* home = at_offset(first, frame, offset.getSExtValue());
  note.eraseFromParent();
  for (llvm::User* user : llvm::make_early_inc_range(variable->users())) {
    if (auto* use = llvm::cast<llvm::Instruction>(user); use->isLifetimeStartOrEnd()) use->eraseFromParent();
  }
  variable->replaceAllUsesWith(home);
}

}  // namespace

void keep_for_recorder(llvm::AllocaInst& local) {
  local.setMetadata(kForRecorder, llvm::MDNode::get(local.getContext(), {}));
}

void note_home(llvm::IRBuilder<>& builder, llvm::AllocaInst& variable, llvm::Value* home) {
  builder.CreateStore(&variable, home)->setMetadata(kHome, llvm::MDNode::get(builder.getContext(), {}));
}

void copy_variables_for_recorder(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
      if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) give_copy(*local);
    }
  }
}

void move_variables_home(llvm::Module& module) {
  std::vector<llvm::StoreInst*> notes;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.hasMetadata(kHome)) notes.push_back(llvm::cast<llvm::StoreInst>(&instruction));
    }
  }
  for (llvm::StoreInst* note : notes) move_home(*note);
}

}  // namespace ascemu::plugin
