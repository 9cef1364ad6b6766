#pragma once

#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "emu/compile/plugin/unit.h"

namespace ascemu::plugin {

// For --variables, in a device pass with full debug information, before any inlining: keeps the variables of the user's
// functions, and the arguments of the API functions that they call, in frames that the recorder can read.
void expose_variables(const Unit& unit);
// After inlining: leaves the recorder a copy of each local that only it keeps in memory, so that SROA can take the
// local.
void copy_variables_for_recorder(llvm::Module& module);
// Last: puts the variables, or their copies, in their places in the frames.
void move_variables_home(llvm::Module& module);

// The rest is shared by the parts of that pass.

using Declarations = std::vector<llvm::DbgVariableRecord*>;
// API functions, each with the declarations of its parameters.
using ApiFunctions = llvm::MapVector<llvm::Function*, Declarations>;

// A scalar whose address goes nowhere.
bool stays_in_registers(const llvm::AllocaInst& local);
// The running block's LiveFrames.
llvm::Value* live_frames(llvm::IRBuilder<>& builder);

// Marks a local that the kernel only writes.
void keep_for_recorder(llvm::AllocaInst& local);
// Says where move_variables_home is to put a variable.
void note_home(llvm::IRBuilder<>& builder, llvm::AllocaInst& variable, llvm::Value* home);

inline constexpr llvm::StringRef kScalarFlowHook = "ascemu_scalar_flow";
// Has a function of the user's tell the recorder which loads its scalars are computed from.
void follow_scalars(llvm::Function& function, const ApiFunctions& api, uint64_t& next_key);

}  // namespace ascemu::plugin
