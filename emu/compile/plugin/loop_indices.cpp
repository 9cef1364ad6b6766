// An address register of the C API follows the loops around it, whose counters the call does not name.

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include "emu/compile/plugin/passes.h"

namespace ascemu::plugin {
namespace {

llvm::Value* count_iterations(const llvm::Loop& loop) {
  llvm::BasicBlock* header = loop.getHeader();
  llvm::IRBuilder<> builder(header, header->begin());
  llvm::PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(header, header->getFirstInsertionPt());
  llvm::Value* next = builder.CreateAdd(index, builder.getInt64(1));
  for (llvm::BasicBlock* from : llvm::predecessors(header)) {
    index->addIncoming(loop.contains(from) ? next : builder.getInt64(0), from);
  }
  return index;
}

}  // namespace

void supply_loop_indices(llvm::Module& module) {
  llvm::Function* question = module.getFunction("ascemu_loop_index");
  if (question == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(question->users())) {
    auto* call = llvm::cast<llvm::CallBase>(user);
    const llvm::LoopInfo loops{llvm::DominatorTree(*call->getFunction())};
    const llvm::Loop* loop = loops.getLoopFor(call->getParent());
    const uint64_t levels = llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
    for (uint64_t level = 0; level < levels && loop != nullptr; ++level) loop = loop->getParentLoop();
    call->replaceAllUsesWith(loop != nullptr ? count_iterations(*loop)
                                             : llvm::Constant::getAllOnesValue(call->getType()));
    call->eraseFromParent();
  }
}

}  // namespace ascemu::plugin
