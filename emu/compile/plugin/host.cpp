#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "emu/compile/plugin/passes.h"
#include "isa/kernel/launch.h"
#include "isa/model/chip/chip.h"

namespace ascemu::plugin {
namespace {

constexpr llvm::StringLiteral kKernelAttribute = "ascemu-kernel";

// The stack slot that Clang saves a parameter in, if its name has this part.
llvm::Value* slot_of(llvm::Argument& parameter, llvm::StringRef name_part) {
  for (llvm::User* user : parameter.users()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr && store->getPointerOperand()->getName().contains(name_part))
      return store->getPointerOperand();
  }
  return nullptr;
}

// The size of a struct that arrives as a pointer. One with a copy constructor is not marked `byval`, and on AArch64
// none is: then only debug information has its size.
std::optional<uint64_t> indirect_bytes(Unit& unit, llvm::Argument& parameter) {
  if (llvm::Type* type = parameter.getParamByValType()) return unit.module.getDataLayout().getTypeAllocSize(type);
  if (!parameter.getType()->isPointerTy() || parameter.getName().contains(".coerce")) return std::nullopt;
  if (llvm::Value* slot = slot_of(parameter, ".indirect_addr")) {
    for (const llvm::DbgVariableRecord* declaration : llvm::findDVRDeclares(slot)) {
      if (const auto bits = declaration->getVariable()->getSizeInBits()) return *bits / 8;
    }
  }
  if (slot_of(parameter, ".addr") == nullptr) unit.summary.insert(kNeedsDebugInformation);
  return std::nullopt;
}

llvm::Constant* device_code_reference(const Unit& unit, const llvm::Function& kernel, CoreKind kind) {
  auto* code =
      new llvm::GlobalVariable(unit.module, llvm::Type::getInt8Ty(kernel.getContext()), true,
                               llvm::GlobalValue::ExternalWeakLinkage, nullptr, unit.code_symbol(kernel, kind));
  code->setVisibility(llvm::GlobalValue::HiddenVisibility);
  return code;
}

void replace_by_stub(Unit& unit, llvm::Function& kernel, const Marks& marks) {
  llvm::SmallVector<llvm::Constant*> parameters;
  llvm::SmallVector<bool> indirect;
  for (llvm::Argument& parameter : kernel.args()) {
    const std::optional<uint64_t> pointee = indirect_bytes(unit, parameter);
    const uint64_t bytes = pointee.value_or(kernel.getDataLayout().getTypeAllocSize(parameter.getType()));
    const llvm::StringRef name = parameter.getName().split('.').first;
    const std::string shown = name.empty() ? "argument " + std::to_string(parameter.getArgNo() + 1) : name.str();
    parameters.push_back(unit.record({unit.text(shown), unit.word(bytes), unit.word(pointee ? 1 : 0)}));
    indirect.push_back(pointee.has_value());
  }
  llvm::GlobalVariable* description = unit.constant(unit.record(
      {unit.text(kernel.getName()), unit.word(unit.npu_arch), device_code_reference(unit, kernel, CoreKind::AIC),
       device_code_reference(unit, kernel, CoreKind::AIV), unit.table(parameters), unit.word(marks.schedule_mode)}));
  export_by_name(kernel.getName(), ".kernel", *description);

  // This drops the debug information too. Once inlined, the stub takes the line of the launch.
  kernel.dropAllReferences();
  for (const auto kind : {llvm::Attribute::OptimizeNone, llvm::Attribute::NoInline, llvm::Attribute::NoReturn}) {
    kernel.removeFnAttr(kind);
  }
  kernel.addFnAttr(llvm::Attribute::AlwaysInline);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(kernel.getContext(), "", &kernel));
  llvm::Type* pointer = builder.getPtrTy();
  llvm::Value* values = builder.CreateAlloca(llvm::ArrayType::get(pointer, kernel.arg_size()));
  for (llvm::Argument& parameter : kernel.args()) {
    llvm::Value* address = &parameter;
    if (!indirect[parameter.getArgNo()]) {
      address = builder.CreateAlloca(parameter.getType());
      builder.CreateStore(&parameter, address);
    }
    builder.CreateStore(address, builder.CreateConstGEP1_32(pointer, values, parameter.getArgNo()));
  }
  builder.CreateCall(unit.module.getOrInsertFunction("ascemu_pack", builder.getVoidTy(), pointer, pointer),
                     {description, values});
  builder.CreateRetVoid();
}

// A call that the optimiser merges with its like in another branch loses its line, which findings about the host need.
void keep_calls_apart(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const llvm::StringRef name = function.getName();
    if (name == "ascemu_pack" || name.starts_with("aclrt")) function.addFnAttr(llvm::Attribute::NoMerge);
  }
}

// A file without kernels may have been compiled for the default generation only because it needs none.
void announce_generation(const Unit& unit) {
  const bool has_no_say =
      unit.module.getFunction("ascemu_pack") == nullptr && unit.npu_arch == kChips[0].generation.npu_arch;
  constexpr int kBeforeUserConstructors = 100;
  llvm::IRBuilder<> builder(unit.module.getContext());
  llvm::Function* constructor = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                                       llvm::GlobalValue::InternalLinkage, "ascemu.start", unit.module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", constructor));
  builder.CreateCall(unit.module.getOrInsertFunction("ascemu_start", builder.getVoidTy(), builder.getInt64Ty()),
                     {unit.word(has_no_say ? 0 : unit.npu_arch)});
  builder.CreateRetVoid();
  llvm::appendToGlobalCtors(unit.module, constructor, kBeforeUserConstructors);
}

}  // namespace

void keep_host_code(Unit& unit) {
  for (const auto& [function, marks] : unit.marked) {
    if (is_exported(*function, marks)) {
      unit.summary.insert(kHostSeesExports);
      if (!marks.host) make_internal(*function);
    }
    if (!marks.kernel) continue;
    function->addFnAttr(kKernelAttribute);
    if (function->isDeclaration()) continue;
    if (!function->getReturnType()->isVoidTy() || function->hasStructRetAttr()) {
      report_error(*function, {}, "a __global__ function must return void");
    } else if (marks.type == KERNEL_TYPE_MAX) {
      report_error(*function, {}, "__mix__ takes (1, 0), (0, 1), (1, 1) or (1, 2)");
    } else {
      unit.summary.insert(function->getName().str());
      replace_by_stub(unit, *function, marks);
    }
  }
  unit.share_file_variables();
  keep_calls_apart(unit.module);
  announce_generation(unit);
}

void refuse_plain_kernel_calls(llvm::Module& module) {
  // ICPU_RUN_KF also takes a function that calls the kernel.
  if (module.getFunction("ascemu_launch_on_host_memory") != nullptr) return;
  for (const llvm::Function& caller : module) {
    const llvm::CallBase* kernel_call = nullptr;
    bool launches = false;
    for (const llvm::Instruction& instruction : llvm::instructions(caller)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr) continue;
      if (callee->hasFnAttribute(kKernelAttribute)) kernel_call = call;
      launches |= callee->getName().starts_with("_ZN6ascemu4shim6launchE");
    }
    if (kernel_call != nullptr && !launches) {
      report_error(caller, kernel_call->getDebugLoc(), "a kernel must be launched with <<<blocks, 0, stream>>>");
    }
  }
}

}  // namespace ascemu::plugin
