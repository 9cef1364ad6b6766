#include "emu/compile/plugin/scalar_checks.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emu/compile/plugin/simt.h"
#include "emu/compile/plugin/type_layouts.h"

namespace ascemu::plugin {

bool is_users_function(const llvm::Function* function) {
  return function != nullptr && !function->isDeclaration() && function->getSubprogram() != nullptr &&
         in_users_file(function->getSubprogram()->getFile());
}

std::vector<llvm::Function*> users_scalar_functions(llvm::Module& module) {
  std::vector<llvm::Function*> functions;
  for (llvm::Function& function : module) {
    if (is_users_function(&function) && !is_simt_code(function)) functions.push_back(&function);
  }
  return functions;
}

std::optional<Field> field_at(const llvm::Value* pointer) {
  const auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer);
  if (member == nullptr || member->getNumIndices() != 2) return std::nullopt;
  auto* type = llvm::dyn_cast<llvm::StructType>(member->getSourceElementType());
  if (type == nullptr || !type->hasName()) return std::nullopt;
  return Field{type, llvm::cast<llvm::ConstantInt>(member->getOperand(2))->getZExtValue()};
}

llvm::Argument* parameter_loaded_by(llvm::Value* value) {
  auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  if (load == nullptr || !llvm::isa<llvm::AllocaInst>(load->getPointerOperand())) return nullptr;
  for (llvm::User* user : load->getPointerOperand()->users()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr && llvm::isa<llvm::Argument>(store->getValueOperand()))
      return llvm::cast<llvm::Argument>(store->getValueOperand());
  }
  return nullptr;
}

void call_hook_if(llvm::Value* condition, llvm::Instruction& before, const llvm::DebugLoc& line, llvm::StringRef name,
                  llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::MDNode* seldom = llvm::MDBuilder(before.getContext()).createUnlikelyBranchWeights();
  llvm::IRBuilder<> builder(llvm::SplitBlockAndInsertIfThen(condition, before.getIterator(), false, seldom));
  builder.SetCurrentDebugLocation(line);
  call_hook(builder, name, builder.getVoidTy(), arguments)->setDoesNotThrow();
}

}  // namespace ascemu::plugin
