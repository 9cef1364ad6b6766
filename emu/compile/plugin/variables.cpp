#include "emu/compile/plugin/variables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "emu/compile/plugin/simt.h"
#include "emu/compile/plugin/type_layouts.h"

namespace ascemu::plugin {
namespace {

using FunctionSet = llvm::SetVector<llvm::Function*>;

Declarations declarations_in(llvm::Function& function) {
  Declarations declarations;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      const llvm::DILocalVariable& variable = *record.getVariable();
      const bool has_name = variable.isArtificial() ? variable.getName() == "this" : !variable.getName().empty();
      if (record.isDbgDeclare() && has_name && record.getAddress() != nullptr) declarations.push_back(&record);
    }
  }
  return declarations;
}

// The functions that may get to the emulator, and those that run as the body of one instruction.
class Issuers {
 public:
  explicit Issuers(llvm::Module& module) {
    for (llvm::Function& function : module) {
      if (function.isDeclaration() && !function.isIntrinsic() && !function.doesNotAccessMemory())
        issuing_.insert(&function);
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (call == nullptr) continue;
        if (call->isIndirectCall()) issuing_.insert(&function);
        const bool begins_body = call->getCalledOperand()->getName() == "ascemu_function_begin";
        if (begins_body && is_users(function)) bodies_.insert(&function);
      }
    }
    for (size_t next = 0; next < issuing_.size(); ++next) {
      for (llvm::User* user : issuing_[next]->users()) {
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) issuing_.insert(call->getFunction());
      }
    }
    for (size_t next = 0; next < bodies_.size(); ++next) {
      for (llvm::Instruction& instruction : llvm::instructions(*bodies_[next])) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (call != nullptr && call->getCalledFunction() != nullptr) bodies_.insert(call->getCalledFunction());
      }
    }
  }

  static bool is_users(const llvm::Function& function) {
    return function.getSubprogram() != nullptr && in_users_file(function.getSubprogram()->getFile());
  }
  bool in_body(llvm::Function* function) const { return bodies_.contains(function); }
  bool issues(llvm::Function* function) const { return issuing_.contains(function); }

  // A raw access may be one to UB or GM, unless it is to a variable or, as good as always, to a member.
  bool may_issue(const llvm::Instruction& instruction) const {
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && !llvm::isa<llvm::MemIntrinsic>(call)) {
      llvm::Function* callee = call->getCalledFunction();
      return callee == nullptr || issues(callee) || is_users(*callee);
    }
    if (!instruction.mayReadOrWriteMemory()) return false;
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    return store != nullptr ? is_raw(store->getPointerOperand()) : llvm::any_of(instruction.operand_values(), is_raw);
  }

 private:
  static bool is_raw(const llvm::Value* pointer) {
    if (!pointer->getType()->isPointerTy()) return false;
    const llvm::Value* origin = llvm::getUnderlyingObject(pointer, 0);
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(origin)) {
      const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(load->getPointerOperand());
      return slot == nullptr || !holds_this(*slot);
    }
    return !llvm::isa<llvm::AllocaInst, llvm::GlobalValue>(origin);
  }
  static bool holds_this(const llvm::AllocaInst& slot) {
    return llvm::any_of(llvm::findDVRDeclares(const_cast<llvm::AllocaInst*>(&slot)),
                        [](const llvm::DbgVariableRecord* it) { return it->getVariable()->isObjectPointer(); });
  }

  FunctionSet issuing_;
  FunctionSet bodies_;
};

bool encloses(const llvm::DIScope* outer, const llvm::DIScope* inner) {
  while (inner != outer && llvm::isa_and_nonnull<llvm::DILexicalBlockBase>(inner)) inner = inner->getScope();
  return inner == outer;
}

// A larger variable stays where it is, so that the check of the stack's size sees it as it would otherwise.
constexpr uint64_t kMostBytesInFrame = 256;

uint64_t bytes_of(const llvm::AllocaInst& local) {
  return local.isStaticAlloca() ? local.getAllocationSize(local.getDataLayout())->getFixedValue() : UINT64_MAX;
}

// Lays out one function's VariableFrame, and links it into the block's list.
class FrameBuilder {
 public:
  FrameBuilder(llvm::Function& function, TypeLayouts& layouts, const Declarations& declarations)
      : function_(function), layouts_(layouts), bytes_(sizeof(VariableFrame) + 8 * scope_words(declarations.size())) {
    for (llvm::DbgVariableRecord* declaration : declarations) add(*declaration);
    llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
    frame_ = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), bytes_));
    frame_->setAlignment(alignment_);
    keep_for_recorder(*frame_);
  }

  // The variables move into the frame, where every call can see them.
  void build_for_user(llvm::ArrayRef<llvm::Instruction*> places) {
    const llvm::DominatorTree tree(function_);
    for (Slot& slot : slots_) slot.initialiser = initialiser_of(slot, tree);
    for (llvm::Instruction* place : places) {
      llvm::IRBuilder<> builder(place);
      mark_place(builder, place->getDebugLoc().getLine(),
                 [&](const Slot& slot) { return is_visible(slot, *place, tree); });
    }
    llvm::IRBuilder<> entry(&function_.getEntryBlock(), function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    mark_place(entry, 0, [](const Slot& /*slot*/) { return false; });
    link(entry, TypeForm::Function);
    for (const Slot& slot : slots_) move_in(slot, entry);
  }

  // The frame gets copies of the parameters, so that the function's own code stays as fast as it was.
  void build_for_api() {
    llvm::BasicBlock& first = function_.getEntryBlock();
    llvm::IRBuilder<> builder(slots_.empty() ? &*first.getFirstNonPHIOrDbgOrAlloca() : slots_.back().declared_at);
    for (const Slot& slot : slots_) {
      if (slot.bytes != 0) {
        builder.CreateMemCpy(field(builder, slot.offset), {}, slot.storage, {}, slot.bytes);
      } else if (slot.offset != 0) {
        builder.CreateStore(slot.storage, field(builder, slot.offset));
      }
    }
    mark_place(builder, 0, [](const Slot& /*slot*/) { return true; });
    link(builder, TypeForm::Call);
  }

 private:
  struct Slot {
    const llvm::DILocalVariable* variable = nullptr;
    llvm::Value* storage = nullptr;
    llvm::Instruction* declared_at = nullptr;
    llvm::Instruction* initialiser = nullptr;
    // 0 if nothing of it is recorded.
    uint64_t offset = 0;
    // 0 if the frame holds only its address.
    uint64_t bytes = 0;
  };

  void add(llvm::DbgVariableRecord& declaration) {
    const llvm::DataLayout& layout = function_.getDataLayout();
    const llvm::DIExpression& expression = *declaration.getExpression();
    Slot slot{declaration.getVariable(), declaration.getAddress(), declaration.getMarker()->MarkedInstr};
    TypeLayouts::Member member{slot.variable->getName(), slot.variable->getType()};
    const bool through_pointer = expression.isDeref();
    const auto shares = [&slot](const Slot& other) { return other.storage == slot.storage; };
    if (expression.getNumElements() != 0 && !through_pointer) member.type = nullptr;
    if (layouts_.cells_of(member.type) != 0) {
      llvm::Align alignment(8);
      const auto* local = llvm::dyn_cast<llvm::AllocaInst>(slot.storage);
      const auto* parameter = llvm::dyn_cast<llvm::Argument>(slot.storage);
      if (local != nullptr && bytes_of(*local) <= kMostBytesInFrame && llvm::none_of(slots_, shares)) {
        slot.bytes = bytes_of(*local);
        alignment = local->getAlign();
      } else if (parameter != nullptr && parameter->hasByValAttr()) {
        slot.bytes = layout.getTypeAllocSize(parameter->getParamByValType());
        alignment = parameter->getParamAlign().value_or(alignment);
      }
      member.indirect = through_pointer || slot.bytes == 0;
      slot.offset = llvm::alignTo(bytes_, alignment);
      bytes_ = slot.offset + (slot.bytes != 0 ? slot.bytes : sizeof(void*));
      alignment_ = std::max(alignment_, alignment);
      member.bit_offset = slot.offset * 8;
    }
    slots_.push_back(slot);
    members_.push_back(member);
  }

  // The store or the call that gives a local its first value, if that comes before every other use.
  static llvm::Instruction* initialiser_of(const Slot& slot, const llvm::DominatorTree& tree) {
    if (slot.variable->isParameter() || !llvm::isa<llvm::AllocaInst>(slot.storage)) return nullptr;
    std::vector<llvm::Instruction*> uses;
    for (llvm::User* user : slot.storage->users()) {
      auto* use = llvm::cast<llvm::Instruction>(user);
      if (!use->isLifetimeStartOrEnd()) uses.push_back(use);
    }
    if (uses.empty()) return nullptr;
    llvm::Instruction* first = uses.front();
    for (llvm::Instruction* use : uses) first = tree.dominates(use, first) ? use : first;
    const auto follows = [&](llvm::Instruction* use) { return use == first || tree.dominates(first, use); };
    const auto* call = llvm::dyn_cast<llvm::CallBase>(first);
    const bool only_lends = call != nullptr && !call->hasStructRetAttr() && !llvm::isa<llvm::MemIntrinsic>(call);
    return !only_lends && !llvm::isa<llvm::LoadInst>(first) && llvm::all_of(uses, follows) ? first : nullptr;
  }

  static bool is_visible(const Slot& slot, const llvm::Instruction& place, const llvm::DominatorTree& tree) {
    const auto reaches = [&](const llvm::Instruction* from) {
      return from->getParent() == place.getParent() ? !place.comesBefore(from)
                                                    : tree.dominates(from->getParent(), place.getParent());
    };
    return encloses(slot.variable->getScope(), place.getDebugLoc()->getScope()) && reaches(slot.declared_at) &&
           (slot.initialiser == nullptr || (slot.initialiser != &place && reaches(slot.initialiser)));
  }

  llvm::Value* field(llvm::IRBuilder<>& builder, uint64_t offset) const {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), frame_, offset);
  }

  void mark_place(llvm::IRBuilder<>& builder, uint32_t line, llvm::function_ref<bool(const Slot&)> in_scope) const {
    builder.CreateStore(builder.getInt32(line), field(builder, offsetof(VariableFrame, line)));
    builder.CreateStore(builder.getInt32(1), field(builder, offsetof(VariableFrame, fresh)));
    std::vector<uint64_t> words(scope_words(slots_.size()));
    for (size_t i = 0; i < slots_.size(); ++i) words[i / 64] |= uint64_t{in_scope(slots_[i])} << i % 64;
    for (size_t i = 0; i < words.size(); ++i) {
      builder.CreateStore(builder.getInt64(words[i]), field(builder, sizeof(VariableFrame) + 8 * i));
    }
  }

  void link(llvm::IRBuilder<>& builder, TypeForm form) {
    llvm::Type* pointer = builder.getPtrTy();
    llvm::Value* live = live_frames(builder);
    llvm::Value* outer = builder.CreateLoad(pointer, live);
    builder.CreateStore(outer, frame_);
    builder.CreateStore(layouts_.frame(form, function_, bytes_, members_),
                        field(builder, offsetof(VariableFrame, layout)));
    builder.CreateStore(frame_, live);
    if (form == TypeForm::Function) {
      llvm::Value* top = builder.CreateConstGEP1_64(builder.getInt8Ty(), live, offsetof(LiveFrames, stack_top));
      llvm::Value* own = builder.CreateIntrinsic(pointer, llvm::Intrinsic::frameaddress, {builder.getInt32(0)});
      builder.CreateStore(builder.CreateSelect(builder.CreateIsNull(outer), own, builder.CreateLoad(pointer, top)),
                          top);
    }
    for (llvm::BasicBlock& block : function_) {
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator()))
        llvm::IRBuilder<>(block.getTerminator()).CreateStore(outer, live);
    }
  }

  // A variable with no initial value starts at zero, so that what it shows is not some earlier one's.
  void move_in(const Slot& slot, llvm::IRBuilder<>& entry) const {
    if (slot.offset == 0) return;
    llvm::Value* home = field(entry, slot.offset);
    llvm::IRBuilder<> declared(slot.declared_at);
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(slot.storage);
    const bool is_unset =
        local != nullptr && local->isStaticAlloca() && !slot.variable->isParameter() && !stored_before(slot);
    if (slot.bytes != 0 && local != nullptr && stays_in_registers(*local)) {
      if (is_unset) declared.CreateStore(llvm::Constant::getNullValue(local->getAllocatedType()), local);
      return mirror(*local, home);
    }
    if (is_unset) declared.CreateMemSet(local, declared.getInt8(0), bytes_of(*local), {});
    if (slot.bytes == 0) return static_cast<void>(declared.CreateStore(slot.storage, home));
    if (local == nullptr) {
      local = llvm::IRBuilder<>(frame_).CreateAlloca(llvm::cast<llvm::Argument>(slot.storage)->getParamByValType());
      local->setAlignment(std::max(local->getAlign(), alignment_));
      slot.storage->replaceAllUsesWith(local);
      entry.CreateMemCpy(local, {}, slot.storage, {}, slot.bytes);
    }
    note_home(entry, *local, home);
  }

  // A scalar gets its copy at once, since the inliner must see through `this`.
  static void mirror(llvm::AllocaInst& local, llvm::Value* home) {
    for (llvm::User* user : local.users()) {
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
        llvm::IRBuilder<>(store).CreateStore(store->getValueOperand(), home);
    }
  }

  // As is the address of a local that the function returns.
  static bool stored_before(const Slot& slot) {
    return llvm::any_of(slot.storage->users(), [](const llvm::User* user) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      return store != nullptr && llvm::isa<llvm::Argument>(store->getValueOperand());
    });
  }

  llvm::Function& function_;
  TypeLayouts& layouts_;
  uint64_t bytes_;
  llvm::Align alignment_{8};
  std::vector<Slot> slots_;
  std::vector<TypeLayouts::Member> members_;
  llvm::AllocaInst* frame_ = nullptr;
};

void add_api_function(const llvm::Instruction& place, const Issuers& graph, ApiFunctions& api) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&place);
  llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->isDeclaration() || callee->getSubprogram() == nullptr || api.contains(callee))
    return;
  if (graph.in_body(callee) || !in_our_header(callee->getSubprogram()->getFile())) return;
  Declarations& parameters = api[callee] = declarations_in(*callee);
  llvm::erase_if(parameters, [callee](const llvm::DbgVariableRecord* it) {
    return !it->getVariable()->isParameter() || it->getParent() != &callee->getEntryBlock();
  });
}

}  // namespace

bool stays_in_registers(const llvm::AllocaInst& local) {
  return local.getAllocatedType()->isSingleValueType() && llvm::isAllocaPromotable(&local);
}

llvm::Value* live_frames(llvm::IRBuilder<>& builder) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::CallInst* live =
      builder.CreateCall(module.getOrInsertFunction("ascemu_block_local", builder.getPtrTy(), builder.getPtrTy(),
                                                    builder.getInt64Ty(), builder.getInt64Ty()),
                         {module.getOrInsertGlobal("ascemu_no_frames", builder.getInt8Ty()),
                          builder.getInt64(sizeof(LiveFrames)), builder.getInt64(alignof(LiveFrames))});
  // A block always gets the same answer, so one call serves all the functions that are inlined into another.
  live->setDoesNotAccessMemory();
  live->setDoesNotThrow();
  live->addFnAttr(llvm::Attribute::WillReturn);
  return live;
}

void expose_variables(const Unit& unit) {
  const Issuers graph(unit.module);
  llvm::MapVector<llvm::Function*, std::vector<llvm::Instruction*>> users;
  ApiFunctions api;
  for (llvm::Function& function : unit.module) {
    if (function.isDeclaration() || !Issuers::is_users(function) || graph.in_body(&function) || is_simt_code(function))
      continue;
    std::vector<llvm::Instruction*>& places = users[&function];
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!instruction.getDebugLoc() || !graph.may_issue(instruction)) continue;
      places.push_back(&instruction);
      add_api_function(instruction, graph, api);
    }
  }
  TypeLayouts layouts(unit);
  uint64_t next_key = kFlowTemporaries | llvm::xxh3_64bits(unit.id) << 32;
  for (const auto& [function, places] : users) {
    follow_scalars(*function, api, next_key);
    if (!places.empty()) FrameBuilder(*function, layouts, declarations_in(*function)).build_for_user(places);
  }
  for (const auto& [function, parameters] : api) FrameBuilder(*function, layouts, parameters).build_for_api();
  layouts.finish();
}

}  // namespace ascemu::plugin
