#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

#include <optional>

#include "isa/model/units.h"

namespace ascemu::plugin {

// The qualifiers of a function, as isa/kernel/keywords.h notes them.
struct Marks {
  bool kernel = false;
  bool device = false;
  bool host = false;
  bool vector_function = false;
  // Threads run it, and with `simt_entry` they start in it.
  bool simt = false;
  bool simt_entry = false;
  std::optional<uint64_t> launch_bound;
  // A KernelMetaType.
  std::optional<uint64_t> type;
  uint64_t schedule_mode = 0;
  // Of the reserved top of UB.
  uint64_t freed_ub_bytes = 0;
};

using MarkedFunctions = llvm::MapVector<llvm::Function*, Marks>;

// A variable in on-chip memory.
struct Declaration {
  llvm::GlobalVariable* variable = nullptr;
  Space space = Space::UB;
  llvm::StringRef file;
  uint64_t line = 0;
};

// A note is an entry of the module's table, or a call for a local variable. The result has no variable yet.
std::optional<Declaration> declaration_in(const llvm::User& note);
std::vector<Declaration> marked_variables(llvm::Module& module);

// Removes the notes from the module, where they would keep every marked function alive.
MarkedFunctions take_marks(llvm::Module& module);

// The attribute of an intrinsic that the chip lacks, which holds the message.
inline constexpr llvm::StringLiteral kLacking = "ascemu-lacking";

// A device function that another file may call.
bool is_exported(const llvm::Function& function, const Marks& marks);

}  // namespace ascemu::plugin
