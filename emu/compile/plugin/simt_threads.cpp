// What the code of a thread needs beside its loads and stores.

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emu/compile/plugin/simt.h"

namespace ascemu::plugin {
namespace {

// Visits each instruction that `next` leads to, until `wanted` holds for one.
template <class Next, class Wanted>
bool leads_to(llvm::Value& start, Next next, Wanted wanted) {
  llvm::SetVector<llvm::Value*> seen;
  seen.insert(&start);
  for (size_t i = 0; i < seen.size(); ++i) {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(seen[i]);
    if (instruction == nullptr) continue;
    if (wanted(*instruction)) return true;
    next(*instruction, seen);
  }
  return false;
}

// Without optimisation a value goes through a variable, and is then taken to steer.
bool is_poll(llvm::LoadInst& load, const llvm::Loop& loop) {
  const bool moves = leads_to(
      *load.getPointerOperand(),
      [&](llvm::Instruction& it, auto& seen) {
        if (loop.contains(&it)) seen.insert(it.value_op_begin(), it.value_op_end());
      },
      [&](llvm::Instruction& it) { return llvm::isa<llvm::PHINode>(it) && it.getParent() == loop.getHeader(); });
  return !moves && leads_to(
                       load, [](llvm::Instruction& it, auto& seen) { seen.insert(it.user_begin(), it.user_end()); },
                       [&](llvm::Instruction& it) {
                         if (it.isTerminator()) return loop.contains(&it);
                         return llvm::isa<llvm::StoreInst>(it) && llvm::isa<llvm::AllocaInst>(it.getOperand(1));
                       });
}

void note_polls(llvm::Function& function, const llvm::LoopInfo& loops) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    const llvm::Loop* loop = loops.getLoopFor(instruction.getParent());
    if (load != nullptr && load->isVolatile() && loop != nullptr && is_poll(*load, *loop))
      load->setMetadata(kPollNote, llvm::MDNode::get(function.getContext(), {}));
  }
}

// Blocks still lie in the order of the source. A loop with a warp call gets one more where it goes round, after all
// its others, or a lane that skipped a call would run ahead into the next iteration.
void place_calls(llvm::Function& function, const llvm::LoopInfo& loops) {
  constexpr uint32_t kDeepestLoop = 64;
  llvm::Module& module = *function.getParent();
  llvm::MapVector<const llvm::Loop*, uint32_t> last_orders;
  uint32_t order = 0;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
    if (name != kWarpHook && name != "ascemu_simt_atomic" && name != "ascemu_simt_sync") continue;
    // Its result may pass through casts that lead nowhere.
    const bool is_used = leads_to(
        *call, [](llvm::Instruction& it, auto& seen) { seen.insert(it.user_begin(), it.user_end()); },
        [call](llvm::Instruction& it) { return &it != call && (it.mayHaveSideEffects() || it.isTerminator()); });
    SimtPlace place{.order = order += kDeepestLoop, .use = is_used ? SimtUse::Exchange : SimtUse::Atomic};
    call->setArgOperand(0, make_simt_place(module, place));
    if (name == "ascemu_simt_atomic") {
      llvm::IRBuilder<> builder(call);
      call->setArgOperand(2, origin_of(builder, call->getArgOperand(1)));
    }
    for (const llvm::Loop* loop = loops.getLoopFor(call->getParent()); loop != nullptr && name == kWarpHook;
         loop = loop->getParentLoop()) {
      last_orders[loop] = order;
    }
  }
  llvm::SmallVector<std::tuple<llvm::BasicBlock*, llvm::BasicBlock*, llvm::Constant*>> back_edges;
  for (const auto& [loop, last] : last_orders) {
    SimtPlace place{.order = last + kDeepestLoop - std::min(loop->getLoopDepth(), kDeepestLoop - 1)};
    llvm::Constant* record = make_simt_place(module, place);
    llvm::SmallVector<llvm::BasicBlock*> latches;
    loop->getLoopLatches(latches);
    for (llvm::BasicBlock* latch : latches) back_edges.emplace_back(latch, loop->getHeader(), record);
  }
  for (const auto& [latch, header, place] : back_edges) {
    if (!llvm::is_contained(llvm::successors(latch), header)) continue;
    llvm::IRBuilder<> builder(llvm::SplitEdge(latch, header)->getTerminator());
    call_hook(builder, kWarpHook, builder.getInt64Ty(),
              {place, builder.getInt8(index_of(WarpOp::Converge)), builder.getInt8(0), builder.getInt64(0),
               builder.getInt32(0)});
  }
}

// The headers of loops whose number of turns is not known when they begin.
llvm::SmallVector<llvm::BasicBlock*> open_ended_loops(llvm::Function& function, llvm::DominatorTree& dominators,
                                                      llvm::LoopInfo& loops) {
  llvm::SmallVector<llvm::BasicBlock*> headers;
  if (loops.empty()) return headers;
  const llvm::TargetLibraryInfoImpl library(llvm::Triple(function.getParent()->getTargetTriple()));
  llvm::TargetLibraryInfo calls(library);
  llvm::AssumptionCache assumptions(function);
  llvm::ScalarEvolution evolution(function, calls, assumptions, dominators, loops);
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!evolution.hasLoopInvariantBackedgeTakenCount(loop)) headers.push_back(loop->getHeader());
  }
  return headers;
}

// A loop that touches no memory would keep the turn for ever. The count wraps, so that an endless one repeats its
// state.
void give_way_now_and_then(llvm::BasicBlock& header) {
  llvm::Function& function = *header.getParent();
  llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  llvm::Value* turns = builder.CreateAlloca(builder.getInt16Ty());
  builder.CreateStore(builder.getInt16(0), turns);
  llvm::Instruction* branch = header.getTerminator();
  builder.SetInsertPoint(branch);
  llvm::Value* count = builder.CreateAdd(builder.CreateLoad(builder.getInt16Ty(), turns), builder.getInt16(1));
  builder.CreateStore(count, turns);
  llvm::MDNode* seldom = llvm::MDBuilder(function.getContext()).createUnlikelyBranchWeights();
  builder.SetInsertPoint(
      llvm::SplitBlockAndInsertIfThen(builder.CreateIsNull(count), branch->getIterator(), false, seldom));
  builder.SetCurrentDebugLocation(branch->getDebugLoc());
  call_hook(builder, kGiveWayHook, builder.getVoidTy(), {});
}

void count_operations(llvm::BasicBlock& block) {
  const uint64_t count = llvm::count_if(block, [](const llvm::Instruction& it) {
    return llvm::isa<llvm::BinaryOperator, llvm::CmpInst, llvm::SelectInst, llvm::GetElementPtrInst, llvm::LoadInst,
                     llvm::StoreInst, llvm::CallBase>(it) &&
           !it.isLifetimeStartOrEnd();
  });
  if (count == 0) return;
  llvm::IRBuilder<> builder(block.getTerminator());
  llvm::Value* counter = simt_state_field(builder, offsetof(SimtState, operations));
  builder.CreateStore(builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), counter), builder.getInt64(count)),
                      counter);
}

// A division of floats takes a subnormal for zero.
void flush_operands(llvm::Instruction& division) {
  llvm::IRBuilder<> builder(&division);
  for (llvm::Use& operand : division.operands()) {
    llvm::Value* zero = builder.CreateCopySign(llvm::ConstantFP::getZero(operand->getType()), operand);
    operand.set(builder.CreateSelect(builder.createIsFPClass(operand, llvm::fcSubnormal), zero, operand));
  }
}

void check_thread_stack(llvm::Function& function) {
  uint64_t largest = 0;
  bool may_go_deep = false;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    may_go_deep |=
        call != nullptr && (call->getCalledFunction() == nullptr || is_simt_code(*call->getCalledFunction()));
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable == nullptr) continue;
    may_go_deep = true;
    if (!variable->getAllocatedType()->isArrayTy()) continue;
    largest = std::max<uint64_t>(
        largest, variable->getAllocationSize(function.getDataLayout()).value_or(llvm::TypeSize::getZero()));
  }
  if (!may_go_deep) return;
  llvm::IRBuilder<> builder(function.getContext());
  if (largest > kSimtStackBytes) {
    begin_with_test(builder, function, [&] { return builder.getTrue(); });
    call_hook(builder, "ascemu_simt_large_array", builder.getVoidTy(), {builder.getInt64(largest)});
  }
  begin_with_test(builder, function, [&] {
    llvm::Value* limit = simt_state_field(builder, offsetof(SimtState, stack_limit));
    return builder.CreateICmpULT(builder.CreateStackSave(), builder.CreateLoad(builder.getPtrTy(), limit));
  });
  call_hook(builder, "ascemu_simt_stack_overflow", builder.getVoidTy(), {});
}

void prepare_thread_function(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) count_operations(block);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.getOpcode() == llvm::Instruction::FDiv && instruction.getType()->getScalarType()->isFloatTy())
      flush_operands(instruction);
  }
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  const llvm::SmallVector<llvm::BasicBlock*> open_ended = open_ended_loops(function, dominators, loops);
  note_polls(function, loops);
  place_calls(function, loops);
  check_thread_stack(function);
  for (llvm::BasicBlock* header : open_ended) give_way_now_and_then(*header);
}

}  // namespace

llvm::Constant* make_simt_place(llvm::Module& module, SimtPlace& place) {
  place.window = module.global_size() % kSimtWindows;
  llvm::Constant* bytes = llvm::ConstantDataArray::get(
      module.getContext(), llvm::ArrayRef(reinterpret_cast<const uint8_t*>(&place), sizeof place));
  auto* record = new llvm::GlobalVariable(module, bytes->getType(), true, llvm::GlobalValue::PrivateLinkage, bytes,
                                          "ascemu.place");
  record->setAlignment(llvm::Align(alignof(SimtPlace)));
  return record;
}

void prepare_threads(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (is_simt_code(function)) prepare_thread_function(function);
  }
}

}  // namespace ascemu::plugin
