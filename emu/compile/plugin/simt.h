#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "emu/compile/plugin/hooks.h"
#include "emu/compile/plugin/unit.h"
#include "isa/model/insn/simt/thread.h"

// The passes for the code of SIMT threads, in their order. The emulator's side is isa/model/insn/simt/thread.h.

namespace ascemu::plugin {

// Before arrays are placed: notes which functions are for threads, and makes a kernel of --enable-simt start them.
void mark_simt_code(const Unit& unit);
// Once unused code is gone: gives threads copies of all else that they call, and their indices.
void separate_simt_code(llvm::Module& module);
bool is_simt_code(const llvm::Function& function);
// After inlining: all but their loads and stores.
void prepare_threads(llvm::Module& module);
// `suspects` are those of its addresses that may be in emulated memory.
void route_in_thread(llvm::Instruction& access, llvm::ArrayRef<llvm::Value*> suspects);

// What those share.
inline constexpr llvm::StringLiteral kPollNote = "ascemu.poll";
inline constexpr llvm::StringLiteral kWarpHook = "ascemu_simt_warp";
inline constexpr llvm::StringLiteral kGiveWayHook = "ascemu_simt_give_way";
llvm::Value* simt_state_field(llvm::IRBuilder<>& builder, size_t offset);
// Gives the place its window.
llvm::Constant* make_simt_place(llvm::Module& module, SimtPlace& place);
llvm::Value* origin_of(llvm::IRBuilder<>& builder, llvm::Value* pointer);
// Splits off the start of a function, and leaves the builder in a block that runs there if the condition holds.
void begin_with_test(llvm::IRBuilder<>& builder, llvm::Function& function,
                     llvm::function_ref<llvm::Value*()> condition);

}  // namespace ascemu::plugin
