#include "emu/compile/plugin/marks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>

namespace ascemu::plugin {

constexpr unsigned kSubject = 0, kText = 1, kFile = 2, kLine = 3, kArguments = 4;

std::optional<Declaration> declaration_in(const llvm::User& note) {
  Declaration declaration;
  llvm::StringRef text;
  if (!llvm::getConstantStringInfo(note.getOperand(kText), text) || text != "ascemu.variable") return std::nullopt;
  const auto* arguments = llvm::cast<llvm::GlobalVariable>(note.getOperand(kArguments));
  declaration.space =
      static_cast<Space>(arguments->getInitializer()->getAggregateElement(0U)->getUniqueInteger().getZExtValue());
  llvm::getConstantStringInfo(note.getOperand(kFile), declaration.file);
  declaration.line = llvm::cast<llvm::ConstantInt>(note.getOperand(kLine))->getZExtValue();
  return declaration;
}

std::vector<Declaration> marked_variables(llvm::Module& module) {
  std::vector<Declaration> found;
  llvm::GlobalVariable* notes = module.getNamedGlobal("llvm.global.annotations");
  if (notes == nullptr) return found;
  for (const llvm::Use& entry : notes->getInitializer()->operands()) {
    const auto* note = llvm::cast<llvm::Constant>(entry);
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(note->getOperand(kSubject));
    std::optional<Declaration> declaration = declaration_in(*note);
    if (variable == nullptr || !declaration || variable->getValueType()->isPointerTy()) continue;
    declaration->variable = variable;
    found.push_back(*declaration);
  }
  return found;
}

MarkedFunctions take_marks(llvm::Module& module) {
  MarkedFunctions marked;
  llvm::GlobalVariable* notes = module.getNamedGlobal("llvm.global.annotations");
  if (notes == nullptr) return marked;
  for (const llvm::Use& entry : notes->getInitializer()->operands()) {
    const auto* note = llvm::cast<llvm::Constant>(entry);
    auto* function = llvm::dyn_cast<llvm::Function>(note->getOperand(kSubject));
    llvm::StringRef text;
    if (!llvm::getConstantStringInfo(note->getOperand(kText), text) || !text.consume_front("ascemu.")) continue;
    if (text.consume_front("lacking.")) {
      function != nullptr ? function->addFnAttr(kLacking, text)
                          : llvm::cast<llvm::GlobalVariable>(note->getOperand(kSubject))->addAttribute(kLacking, text);
    }
    if (function == nullptr) continue;
    Marks& marks = marked[function];
    marks.kernel |= text == "kernel";
    marks.device |= text == "device";
    marks.host |= text == "host";
    marks.vector_function |= text == "vector_function";
    marks.simt |= text == "simt";
    marks.simt_entry |= text == "simt_entry";
    if (const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(note->getOperand(kArguments))) {
      const uint64_t first = arguments->getInitializer()->getAggregateElement(0U)->getUniqueInteger().getZExtValue();
      if (text == "type") marks.type = first;
      if (text == "schedule") marks.schedule_mode = first;
      if (text == "launch_bound") marks.launch_bound = first;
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
