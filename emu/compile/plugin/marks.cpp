#include "emu/compile/plugin/marks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>

namespace ascemu::plugin {

MarkedFunctions take_marks(llvm::Module& module) {
  constexpr unsigned kSubject = 0, kText = 1, kArguments = 4;
  MarkedFunctions marked;
  llvm::GlobalVariable* notes = module.getNamedGlobal("llvm.global.annotations");
  if (notes == nullptr) return marked;
  for (const llvm::Use& entry : notes->getInitializer()->operands()) {
    const auto* note = llvm::cast<llvm::Constant>(entry);
    auto* function = llvm::dyn_cast<llvm::Function>(note->getOperand(kSubject));
    llvm::StringRef text;
    if (function == nullptr || !llvm::getConstantStringInfo(note->getOperand(kText), text)) continue;
    if (!text.consume_front("ascemu.")) continue;
    Marks& marks = marked[function];
    marks.kernel |= text == "kernel";
    marks.device |= text == "device";
    marks.host |= text == "host";
    marks.vector_function |= text == "vector_function";
    if (const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(note->getOperand(kArguments))) {
      const uint64_t first = arguments->getInitializer()->getAggregateElement(0U)->getUniqueInteger().getZExtValue();
      if (text == "type") marks.type = first;
      if (text == "kernel") marks.freed_ub_bytes = first;
    }
  }
  notes->eraseFromParent();
  for (const auto& [function, marks] : marked) function->removeDeadConstantUsers();
  return marked;
}

bool is_exported(const llvm::Function& function, const Marks& marks) {
  return marks.device && !marks.kernel && !function.isDeclaration() && !function.isDiscardableIfUnused();
}

}  // namespace ascemu::plugin
