#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emu/compile/plugin/hooks.h"
#include "emu/compile/plugin/passes.h"
#include "emu/compile/plugin/reach.h"
#include "isa/kernel/launch.h"
#include "isa/model/chip/chip.h"

namespace ascemu::plugin {
namespace {

using shim::TypeStatement;

// What a kernel and the functions that it calls contain.
struct Reach {
  std::vector<TypeStatement> types;
  llvm::SmallVector<llvm::Constant*> kinds;
};

bool calls(const llvm::Instruction& instruction, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

void read_type_statement(const llvm::Instruction& call, std::vector<TypeStatement>& types) {
  const auto* keyed = llvm::dyn_cast<llvm::ConstantInt>(call.getOperand(0));
  const auto* key = llvm::dyn_cast<llvm::ConstantInt>(call.getOperand(1));
  const auto* type = llvm::dyn_cast<llvm::ConstantInt>(call.getOperand(2));
  if (key == nullptr || type == nullptr) {
    return report_error(*call.getFunction(), call.getDebugLoc(), "KERNEL_TASK_TYPE takes constants");
  }
  // Operators state this type of the 310P for every chip, where it says nothing.
  if (type->getZExtValue() == KERNEL_TYPE_MIX_VECTOR_CORE) return;
  types.push_back({keyed->getZExtValue(), key->getZExtValue(), type->getZExtValue()});
}

Reach reach_of(llvm::Function& kernel) {
  Reach reach;
  for (llvm::Constant* constant : reachable_from(kernel)) {
    if (constant->getName().starts_with("_ZN6ascemu6KindOfI")) reach.kinds.push_back(constant);
    auto* function = llvm::dyn_cast<llvm::Function>(constant);
    if (function == nullptr) continue;
    for (llvm::Instruction& instruction : llvm::instructions(*function)) {
      if (calls(instruction, "ascemu_kernel_type")) read_type_statement(instruction, reach.types);
    }
  }
  return reach;
}

bool has_default(const std::vector<TypeStatement>& types) {
  return llvm::any_of(types, [](const TypeStatement& statement) { return statement.keyed == 0; });
}

bool may_run_on(const std::vector<TypeStatement>& types, CoreKind kind) {
  return !has_default(types) || llvm::any_of(types, [kind](const TypeStatement& statement) {
    if (statement.type >= shim::kModelledKernelTypes) return true;
    const shim::CoreMix mix = shim::kCoreMixes[statement.type];
    return (kind == CoreKind::AIC ? mix.cube : mix.vector) != 0;
  });
}

llvm::Function* make_thunk(llvm::Function& kernel) {
  llvm::IRBuilder<> builder(kernel.getContext());
  llvm::Type* pointer = builder.getPtrTy();
  llvm::Function* thunk =
      llvm::Function::createWithDefaultAttr(llvm::FunctionType::get(builder.getVoidTy(), {pointer}, false),
                                            llvm::GlobalValue::InternalLinkage, 0, "ascemu.thunk", kernel.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(kernel.getContext(), "", thunk));
  llvm::SmallVector<llvm::Value*> arguments;
  llvm::SmallVector<llvm::AttributeSet> attributes;
  for (const llvm::Argument& parameter : kernel.args()) {
    llvm::Value* slot = builder.CreateConstGEP1_32(pointer, thunk->getArg(0), parameter.getArgNo());
    arguments.push_back(builder.CreateLoad(parameter.getType(), builder.CreateLoad(pointer, slot)));
    attributes.push_back(kernel.getAttributes().getParamAttrs(parameter.getArgNo()));
  }
  llvm::CallInst* call = builder.CreateCall(&kernel, arguments);
  call->setAttributes(llvm::AttributeList::get(kernel.getContext(), {}, {}, attributes));
  // The thunk has no debug information, so the kernel would lose its lines inside it.
  call->setIsNoInline();
  builder.CreateRetVoid();
  return thunk;
}

// Clang notes a __kfc_workspace__ parameter just after it has saved it on the stack.
void take_workspace(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(kernel.getEntryBlock())) {
    auto* note = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    llvm::StringRef text;
    if (note == nullptr || note->getIntrinsicID() != llvm::Intrinsic::var_annotation ||
        !llvm::getConstantStringInfo(note->getArgOperand(1), text) || text != "ascemu.workspace") {
      continue;
    }
    llvm::IRBuilder<> builder(note);
    llvm::Type* pointer = builder.getPtrTy();
    llvm::Value* slot = note->getArgOperand(0);
    const llvm::FunctionCallee take =
        kernel.getParent()->getOrInsertFunction("ascemu_take_workspace", pointer, pointer);
    builder.CreateStore(builder.CreateCall(take, {builder.CreateLoad(pointer, slot)}), slot);
    note->eraseFromParent();
  }
}

void describe_kernel(Unit& unit, llvm::Function& kernel, const Marks& marks, CoreKind kind) {
  Reach reach = marks.type ? Reach{.types = {{0, 0, *marks.type}}} : reach_of(kernel);
  if (unit.default_type && !has_default(reach.types)) reach.types.push_back({0, 0, *unit.default_type});
  if (!may_run_on(reach.types, kind) && !generation_numbered(unit.npu_arch)->unified()) return;
  take_workspace(kernel);
  note_build_facts(kernel, marks);
  if (!may_run_on(reach.types, kind == CoreKind::AIC ? CoreKind::AIV : CoreKind::AIC)) {
    unit.summary.insert(kernel.getName().str());
  }
  if (has_default(reach.types)) reach.kinds.clear();
  llvm::SmallVector<llvm::Constant*> types;
  for (const auto& [keyed, key, type] : reach.types) {
    types.push_back(unit.record({unit.word(keyed), unit.word(key), unit.word(type)}));
  }
  llvm::GlobalVariable* code =
      unit.constant(unit.record({make_thunk(kernel), unit.table(types), unit.table(reach.kinds)}));
  code->setName(unit.code_symbol(kernel, kind));
  code->setLinkage(llvm::GlobalValue::WeakODRLinkage);
  code->setVisibility(llvm::GlobalValue::HiddenVisibility);
}

// The host pass's copy of a symbol must never stand in for this one.
void rename_for_core(llvm::GlobalValue& value, CoreKind kind) {
  value.setName(value.getName() + suffix_of(kind));
  if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
}

void link_variable(llvm::GlobalVariable& variable, CoreKind kind) {
  if (variable.hasLocalLinkage()) return;
  if (variable.isThreadLocal()) return rename_for_core(variable, kind);
  if (variable.isDeclarationForLinker()) return;
  if (variable.isConstant()) return make_internal(variable);
  // A function's static variables go with that function. Others are one object, which is the host's if it has one.
  if (variable.getName().starts_with("_ZZ") || variable.getName().starts_with("_ZGV")) {
    return rename_for_core(variable, kind);
  }
  variable.setComdat(nullptr);
  variable.setLinkage(llvm::GlobalValue::LinkOnceAnyLinkage);
}

void link_code(Unit& unit, llvm::GlobalValue& value, CoreKind kind) {
  auto* function = llvm::dyn_cast_or_null<llvm::Function>(value.getAliaseeObject());
  const Marks marks = unit.marked.lookup(function);
  const bool exported = function != nullptr && is_exported(*function, marks);
  if (exported) unit.summary.insert(kDeviceHasExports);
  if (exported || (marks.device && value.isDeclarationForLinker())) {
    rename_for_core(value, kind);
  } else if (!value.isDeclarationForLinker()) {
    make_internal(value);
  }
}

// Kernels also call a __simd_vf__ function directly, without asc_vf_call. On an AIC it does nothing.
void bracket_vector_function(llvm::Function& function, CoreKind kind) {
  llvm::Module& module = *function.getParent();
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  put_on_first_line(builder, function);
  if (kind == CoreKind::AIC) {
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", &function, &entry));
    llvm::Type* result = function.getReturnType();
    result->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(llvm::Constant::getNullValue(result));
    llvm::EliminateUnreachableBlocks(function);
    return;
  }
  builder.CreateCall(module.getOrInsertFunction("ascemu_function_begin", builder.getVoidTy(), builder.getPtrTy()),
                     module.getOrInsertGlobal("_ZN6ascemu6KindOfINS_14VectorFunctionEE5valueE", builder.getInt8Ty()));
  for (llvm::BasicBlock& block : function) {
    if (!llvm::isa<llvm::ReturnInst>(block.getTerminator())) continue;
    builder.SetInsertPoint(&block, block.getTerminator()->getIterator());
    builder.CreateCall(module.getOrInsertFunction("ascemu_function_end", builder.getVoidTy()));
  }
}

void copy_per_block(llvm::IntrinsicInst& access) {
  auto* variable = llvm::cast<llvm::GlobalVariable>(access.getArgOperand(0));
  const llvm::DataLayout& layout = access.getDataLayout();
  llvm::IRBuilder<> builder(&access);
  const llvm::FunctionCallee block_local = access.getModule()->getOrInsertFunction(
      "ascemu_block_local", builder.getPtrTy(), builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty());
  llvm::CallInst* copy =
      builder.CreateCall(block_local, {variable, builder.getInt64(layout.getTypeAllocSize(variable->getValueType())),
                                       builder.getInt64(layout.getPreferredAlign(variable).value())});
  copy->setDoesNotThrow();
  access.replaceAllUsesWith(copy);
  access.eraseFromParent();
}

}  // namespace

void keep_device_code(Unit& unit, CoreKind kind) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(unit.module.globals())) {
    if (variable.hasAppendingLinkage()) variable.eraseFromParent();
  }
  unit.module.setModuleInlineAsm("");
  unit.share_file_variables();
  for (llvm::GlobalVariable& variable : unit.module.globals()) link_variable(variable, kind);
  for (const auto& [function, marks] : unit.marked) {
    if (marks.vector_function && !function->isDeclaration()) bracket_vector_function(*function, kind);
  }
  for (const auto& [function, marks] : unit.marked) {
    if (marks.kernel && !function->isDeclaration()) describe_kernel(unit, *function, marks, kind);
  }
  for (llvm::GlobalAlias& alias : unit.module.aliases()) link_code(unit, alias, kind);
  for (llvm::Function& function : unit.module) link_code(unit, function, kind);
}

void refuse_lacking_intrinsics(llvm::Module& module) {
  const auto refuse = [](llvm::GlobalObject& intrinsic, llvm::Attribute lacking) {
    if (!lacking.isValid()) return;
    const std::string name = llvm::demangle(intrinsic.getName());
    const llvm::StringRef bare = llvm::StringRef(name).take_until([](char c) { return c == '(' || c == '<'; });
    for (const llvm::User* user : intrinsic.users()) {
      const auto* use = llvm::dyn_cast<llvm::Instruction>(user);
      if (use == nullptr || use->getFunction()->hasFnAttribute(kLacking)) continue;
      report_error(*use->getFunction(), use->getDebugLoc(),
                   "'" + bare.substr(bare.rfind(' ') + 1) + "' is unavailable: " + lacking.getValueAsString());
    }
  };
  for (llvm::Function& function : module) refuse(function, function.getFnAttribute(kLacking));
  for (llvm::GlobalVariable& variable : module.globals()) refuse(variable, variable.getAttribute(kLacking));
}

void adapt_to_cores(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr) continue;
      if (call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address) {
        copy_per_block(llvm::cast<llvm::IntrinsicInst>(*call));
      } else if (calls(*call, "ascemu_kernel_type") || calls(*call, "__cxa_thread_atexit")) {
        // A block's variables are gone long before the host thread ends.
        call->eraseFromParent();
      } else if (!llvm::isa<llvm::IntrinsicInst>(call)) {
        call->setCannotMerge();
      }
    }
  }
  for (llvm::GlobalVariable& variable : module.globals()) variable.setThreadLocal(false);
}

}  // namespace ascemu::plugin
