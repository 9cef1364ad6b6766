#include "emu/compile/plugin/unit.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>

namespace ascemu::plugin {

std::string suffix_of(CoreKind kind) { return kind == CoreKind::AIC ? ".aic" : ".aiv"; }

std::string Unit::code_ending(CoreKind kind) const { return ".code." + id + suffix_of(kind); }

std::string Unit::code_symbol(const llvm::Function& kernel, CoreKind kind) const {
  return kernel.getName().str() + code_ending(kind);
}

llvm::Constant* Unit::word(uint64_t value) const {
  return llvm::ConstantInt::get(llvm::Type::getInt64Ty(module.getContext()), value);
}

llvm::Constant* Unit::text(llvm::StringRef value) const {
  return constant(llvm::ConstantDataArray::getString(module.getContext(), value));
}

llvm::Constant* Unit::record(llvm::ArrayRef<llvm::Constant*> fields) const {
  return llvm::ConstantStruct::getAnon(module.getContext(), fields);
}

llvm::Constant* Unit::table(llvm::ArrayRef<llvm::Constant*> elements) const {
  return record({constant(record(elements)), word(elements.size())});
}

llvm::GlobalVariable* Unit::constant(llvm::Constant* value) const {
  return new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value, "ascemu");
}

void Unit::share_file_variables() const {
  for (llvm::GlobalVariable& variable : module.globals()) {
    const bool in_function = variable.getName().starts_with("_ZZ") || variable.getName().starts_with("_ZGV");
    if (!variable.hasInternalLinkage() || variable.isConstant() || variable.isThreadLocal() || in_function ||
        !variable.getInitializer()->isNullValue()) {
      continue;
    }
    // A type may have another size in another pass.
    const uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    variable.setName(variable.getName() + "." + id + "." + llvm::Twine(bytes));
    variable.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    variable.setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
}

void export_by_name(llvm::StringRef kernel, const std::string& ending, llvm::GlobalVariable& record) {
  if (kernel.starts_with("_Z")) return;
  llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, kernel + ending, &record)
      ->setVisibility(llvm::GlobalValue::DefaultVisibility);
}

void export_device_code(const Unit& unit, CoreKind kind) {
  const std::string ending = unit.code_ending(kind);
  for (llvm::GlobalVariable& record : unit.module.globals()) {
    llvm::StringRef name = record.getName();
    if (name.consume_back(ending)) export_by_name(name, ".code" + suffix_of(kind), record);
  }
}

void make_internal(llvm::GlobalValue& value) {
  value.setLinkage(llvm::GlobalValue::InternalLinkage);
  if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
}

void report_error(const llvm::Function& function, const llvm::DebugLoc& at, const llvm::Twine& message) {
  const auto place = at ? llvm::DiagnosticLocation(at) : llvm::DiagnosticLocation(function.getSubprogram());
  function.getContext().diagnose(llvm::DiagnosticInfoUnsupported(function, message, place));
}

}  // namespace ascemu::plugin
