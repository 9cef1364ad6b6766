#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <optional>

// Checks of the kernel's own scalar code. They run before inlining, while every variable is still in memory, so they
// find the same at each level of optimisation. The emulator's side is emu/issue/scalar_check_calls.cpp.

namespace ascemu::plugin {

// Reports an integer that wraps or is cut short, if it can become an offset, a count or a stride.
void check_integers(llvm::Module& module);
// Reports the use of a variable or a member that was never set, which then counts as 0.
void check_unset_scalars(llvm::Module& module);

// What those share.
bool is_users_function(const llvm::Function* function);
// Those that run on the scalar unit.
std::vector<llvm::Function*> users_scalar_functions(llvm::Module& module);

// A member, in all objects of its class.
using Field = std::pair<llvm::StructType*, unsigned>;
std::optional<Field> field_at(const llvm::Value* pointer);
// The parameter whose saved copy this loads, if any.
llvm::Argument* parameter_loaded_by(llvm::Value* value);

// Puts a cold call of the emulator before an instruction, on that one's line.
void call_hook_if(llvm::Value* condition, llvm::Instruction& before, const llvm::DebugLoc& line, llvm::StringRef name,
                  llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace ascemu::plugin
