#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace ascemu::plugin {

// A call of the emulator. It keeps a line of its own.
inline llvm::CallInst* call_hook(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::CallInst* call =
      builder.CreateCall(module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), arguments);
  call->setCannotMerge();
  return call;
}

inline void put_on_first_line(llvm::IRBuilder<>& builder, const llvm::Function& function) {
  if (llvm::DISubprogram* scope = function.getSubprogram())
    builder.SetCurrentDebugLocation(llvm::DILocation::get(function.getContext(), scope->getLine(), 0, scope));
}

}  // namespace ascemu::plugin
