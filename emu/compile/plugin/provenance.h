#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

namespace ascemu::plugin {

// Which pointers of a module provably point at the stack or at a variable, and so never into emulated memory. It
// follows pointers through the calls of internal functions, but not through memory.
class Provenance {
 public:
  explicit Provenance(const llvm::Module& module);

  bool may_be_emulated(const llvm::Value* pointer) const;

 private:
  bool comes_from_unknown(const llvm::Value* origin) const;
  bool spread(const llvm::Function& function);

  // Parameters that may be given such a pointer, and functions that may return one.
  llvm::DenseSet<const llvm::Value*> tainted_;
};

}  // namespace ascemu::plugin
