#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace ascemu::plugin {

// The function, and every function, variable and other constant that it names, directly or not.
inline llvm::SetVector<llvm::Constant*> reachable_from(llvm::Function& root) {
  llvm::SetVector<llvm::Constant*> seen;
  seen.insert(&root);
  const auto follow = [&seen](llvm::User& user) {
    for (llvm::Value* operand : user.operand_values()) {
      if (auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand)) seen.insert(constant);
    }
  };
  for (size_t next = 0; next < seen.size(); ++next) {
    follow(*seen[next]);
    if (auto* function = llvm::dyn_cast<llvm::Function>(seen[next]))
      llvm::for_each(llvm::instructions(*function), follow);
  }
  return seen;
}

}  // namespace ascemu::plugin
