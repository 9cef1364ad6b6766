// Sets the code of SIMT threads apart from that of the scalar unit.

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "emu/compile/plugin/simt.h"
#include "emu/compile/plugin/unit.h"

namespace ascemu::plugin {
namespace {

constexpr llvm::StringLiteral kSimtAttribute = "ascemu-simt";

void check_launch_bound(llvm::Function& function, uint64_t bound) {
  llvm::IRBuilder<> builder(function.getContext());
  begin_with_test(builder, function, [&] {
    llvm::Value* threads = simt_state_field(builder, offsetof(SimtState, threads));
    return builder.CreateICmpUGT(builder.CreateLoad(builder.getInt32Ty(), threads), builder.getInt32(bound));
  });
  call_hook(builder, "ascemu_simt_too_many_threads", builder.getVoidTy(), {builder.getInt32(bound)});
}

// The kernel's body moves to a function of its own, which this returns. The kernel then only starts threads on it.
llvm::Function& move_body_to_threads(llvm::Function& kernel) {
  llvm::LLVMContext& context = kernel.getContext();
  llvm::ValueToValueMapTy copies;
  llvm::Function* body = llvm::CloneFunction(&kernel, copies);
  make_internal(*body);
  llvm::StructType* record = llvm::StructType::get(context, kernel.getFunctionType()->params());
  llvm::IRBuilder<> builder(context);
  llvm::Function* entry =
      llvm::Function::createWithDefaultAttr(llvm::FunctionType::get(builder.getVoidTy(), false),
                                            llvm::GlobalValue::InternalLinkage, 0, "ascemu.thread", kernel.getParent());
  entry->addFnAttr(kSimtAttribute);
  builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", entry));
  llvm::Value* given = call_hook(builder, "ascemu_simt_arguments", builder.getPtrTy(), {});
  llvm::SmallVector<llvm::Value*> arguments;
  llvm::SmallVector<llvm::AttributeSet> attributes;
  for (const llvm::Argument& parameter : kernel.args()) {
    llvm::Value* slot = builder.CreateStructGEP(record, given, parameter.getArgNo());
    arguments.push_back(builder.CreateLoad(parameter.getType(), slot));
    attributes.push_back(kernel.getAttributes().getParamAttrs(parameter.getArgNo()));
  }
  llvm::CallInst* call = builder.CreateCall(body, arguments);
  call->setAttributes(llvm::AttributeList::get(context, {}, {}, attributes));
  // The entry has no debug information, so the body would lose its lines inside it.
  call->setIsNoInline();
  builder.CreateRetVoid();

  llvm::DISubprogram* scope = kernel.getSubprogram();
  kernel.dropAllReferences();
  kernel.setSubprogram(scope);
  builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", &kernel));
  llvm::Value* packed = builder.CreateAlloca(record);
  put_on_first_line(builder, kernel);
  for (llvm::Argument& parameter : kernel.args())
    builder.CreateStore(&parameter, builder.CreateStructGEP(record, packed, parameter.getArgNo()));
  call_hook(builder, "ascemu_simt_kernel", builder.getVoidTy(), {entry, packed});
  builder.CreateRetVoid();
  return *body;
}

void replace_indices(llvm::Module& module) {
  constexpr std::pair<const char*, size_t> kIndices[] = {{"ascemu.threadIdx", offsetof(SimtState, thread_index)},
                                                         {"ascemu.blockDim", offsetof(SimtState, block_size)},
                                                         {"ascemu.blockIdx", offsetof(SimtState, block_index)},
                                                         {"ascemu.gridDim", offsetof(SimtState, grid_size)}};
  for (const auto& [name, offset] : kIndices) {
    llvm::GlobalVariable* variable = module.getNamedGlobal(name);
    if (variable == nullptr) continue;
    llvm::convertUsersOfConstantsToInstructions({variable});
    for (llvm::Use& use : llvm::make_early_inc_range(variable->uses())) {
      auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
      if (user == nullptr) continue;
      auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      llvm::IRBuilder<> builder(phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user);
      use.set(simt_state_field(builder, offset));
    }
  }
}

llvm::SetVector<llvm::Function*> copy_callees(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> code;
  for (llvm::Function& function : module) {
    if (is_simt_code(function)) code.insert(&function);
  }
  llvm::DenseMap<llvm::Function*, llvm::Function*> copies;
  for (size_t next = 0; next < code.size(); ++next) {
    for (llvm::Instruction& instruction : llvm::instructions(*code[next])) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr) continue;
      auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (callee == nullptr || callee->isDeclaration() || is_simt_code(*callee)) continue;
      llvm::Function*& copy = copies[callee];
      if (copy == nullptr) {
        llvm::ValueToValueMapTy values;
        copy = llvm::CloneFunction(callee, values);
        make_internal(*copy);
        copy->addFnAttr(kSimtAttribute);
        code.insert(copy);
      }
      call->setCalledOperand(copy);
    }
  }
  return code;
}

// Lanes reconverge by the order of warp calls in one function. The API's own functions are inlined even at -O0, so that
// each use has a place of its own.
void inline_what_must_be(const llvm::SetVector<llvm::Function*>& code) {
  constexpr int kDeepest = 16;
  llvm::SetVector<llvm::Function*> meeting;
  if (llvm::Function* hook = code.front()->getParent()->getFunction(kWarpHook)) meeting.insert(hook);
  for (size_t next = 0; next < meeting.size(); ++next) {
    for (llvm::User* user : meeting[next]->users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) meeting.insert(call->getFunction());
    }
  }
  for (llvm::Function* function : llvm::reverse(code)) {
    for (int depth = 0; depth < kDeepest; ++depth) {
      llvm::SmallVector<llvm::CallBase*> calls;
      for (llvm::Instruction& instruction : llvm::instructions(*function)) {
        auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
        if (callee == nullptr || callee == function || callee->isDeclaration() ||
            call->getAttributes().hasFnAttr(llvm::Attribute::NoInline)) {
          continue;
        }
        if (meeting.contains(callee) || callee->hasFnAttribute(llvm::Attribute::AlwaysInline)) calls.push_back(call);
      }
      if (calls.empty()) break;
      for (llvm::CallBase* call : calls) {
        llvm::InlineFunctionInfo details;
        llvm::InlineFunction(*call, details);
      }
    }
  }
}

}  // namespace

bool is_simt_code(const llvm::Function& function) {
  return !function.isDeclaration() && function.hasFnAttribute(kSimtAttribute);
}

llvm::Value* simt_state_field(llvm::IRBuilder<>& builder, size_t offset) {
  llvm::CallInst* state = call_hook(builder, "ascemu_simt_state", builder.getPtrTy(), {});
  state->removeFnAttr(llvm::Attribute::NoMerge);
  llvm::Function& hook = *state->getCalledFunction();
  hook.setDoesNotAccessMemory();
  hook.setDoesNotThrow();
  hook.setWillReturn();
  hook.setSpeculatable();
  return builder.CreateConstGEP1_64(builder.getInt8Ty(), state, offset);
}

void begin_with_test(llvm::IRBuilder<>& builder, llvm::Function& function,
                     llvm::function_ref<llvm::Value*()> condition) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::Instruction* first = &*entry.getFirstNonPHIOrDbgOrAlloca();
  // Every variable must stay in the entry block.
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::make_range(first->getIterator(), entry.end()))) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && variable->isStaticAlloca()) variable->moveBefore(first);
  }
  builder.SetInsertPoint(first);
  llvm::MDNode* seldom = llvm::MDBuilder(function.getContext()).createUnlikelyBranchWeights();
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(condition(), first->getIterator(), false, seldom));
  put_on_first_line(builder, function);
}

void mark_simt_code(const Unit& unit) {
  for (auto [function, marks] : unit.marked) {
    if (!marks.simt || function->isDeclaration()) continue;
    if (marks.kernel) function = &move_body_to_threads(*function);
    function->addFnAttr(kSimtAttribute);
    if (marks.simt_entry) check_launch_bound(*function, marks.launch_bound.value_or(kDefaultLaunchBound));
  }
}

void separate_simt_code(llvm::Module& module) {
  replace_indices(module);
  const llvm::SetVector<llvm::Function*> code = copy_callees(module);
  if (!code.empty()) inline_what_must_be(code);
}

}  // namespace ascemu::plugin
