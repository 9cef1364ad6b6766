// For --coverage: each block of device code sets a byte when it runs. The emulator's side is emu/base/coverage.h.

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <map>

#include "emu/compile/plugin/hooks.h"
#include "emu/compile/plugin/passes.h"
#include "emu/compile/plugin/type_layouts.h"

namespace ascemu::plugin {
namespace {

// No kernel throws, so what only an exception reaches is left out.
llvm::SetVector<llvm::BasicBlock*> ordinary_blocks(llvm::Function& function) {
  llvm::SetVector<llvm::BasicBlock*> blocks;
  blocks.insert(&function.getEntryBlock());
  for (size_t next = 0; next < blocks.size(); ++next) {
    for (llvm::BasicBlock* successor : llvm::successors(blocks[next])) {
      if (!successor->isEHPad()) blocks.insert(successor);
    }
  }
  return blocks;
}

// A jump stands on a closing brace, and so does the end of a variable's life.
bool does_work(const llvm::Instruction& instruction) {
  const auto* jump = llvm::dyn_cast<llvm::BranchInst>(&instruction);
  return (jump == nullptr || jump->isConditional()) && !instruction.isLifetimeStartOrEnd() &&
         !llvm::isa<llvm::PHINode, llvm::UnreachableInst>(instruction);
}

class LineTable {
 public:
  // Returns the number of the block's byte, or nothing if it has no line of the user's.
  std::optional<uint64_t> add(const llvm::BasicBlock& block) {
    llvm::SetVector<std::pair<const llvm::DIFile*, unsigned>> lines;
    for (const llvm::Instruction& instruction : block) {
      if (!does_work(instruction)) continue;
      for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
        const auto [entry, added] = is_users_.try_emplace(at->getFile());
        if (added) entry->second = in_users_file(at->getFile());
        if (entry->second && at->getLine() != 0) lines.insert({at->getFile(), at->getLine()});
      }
    }
    if (lines.empty()) return std::nullopt;
    for (const auto& [file, line] : lines) {
      entries_[path_of(*file)].append(std::to_string(blocks_)).append(" ").append(std::to_string(line)).append(" ");
    }
    return blocks_++;
  }

  uint64_t blocks() const { return blocks_; }
  std::string text() const {
    std::string all;
    for (const auto& [file, entries] : entries_) all.append(file).append("\n").append(entries).append("\n");
    return all;
  }

 private:
  llvm::DenseMap<const llvm::DIFile*, bool> is_users_;
  std::map<std::string, std::string> entries_;
  uint64_t blocks_ = 0;
};

}  // namespace

void count_lines(llvm::Module& module) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::PointerType* pointer = builder.getPtrTy();
  auto* bytes = new llvm::GlobalVariable(module, pointer, false, llvm::GlobalValue::InternalLinkage,
                                         llvm::ConstantPointerNull::get(pointer), "ascemu.lines");
  LineTable table;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    for (llvm::BasicBlock* block : ordinary_blocks(function)) {
      const std::optional<uint64_t> number = table.add(*block);
      if (!number) continue;
      builder.SetInsertPoint(
          block, block->isEntryBlock() ? block->getFirstNonPHIOrDbgOrAlloca() : block->getFirstInsertionPt());
      llvm::Value* byte = builder.CreateConstGEP1_64(builder.getInt8Ty(), builder.CreateLoad(pointer, bytes), *number);
      builder.CreateStore(builder.getInt8(1), byte)->setAtomic(llvm::AtomicOrdering::Unordered);
    }
  }
  llvm::Function* constructor = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                                       llvm::GlobalValue::InternalLinkage, "ascemu.count", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", constructor));
  builder.SetCurrentDebugLocation({});
  builder.CreateStore(call_hook(builder, "ascemu_count_lines", pointer,
                                {builder.CreateGlobalString(table.text()), builder.getInt64(table.blocks())}),
                      bytes);
  builder.CreateRetVoid();
  constexpr int kBeforeUserConstructors = 100;
  llvm::appendToGlobalCtors(module, constructor, kBeforeUserConstructors);
}

}  // namespace ascemu::plugin
