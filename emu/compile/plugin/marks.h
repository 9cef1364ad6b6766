#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

#include <optional>

namespace ascemu::plugin {

// The qualifiers of a function, as isa/kernel/keywords.h notes them.
struct Marks {
  bool kernel = false;
  bool device = false;
  bool host = false;
  bool vector_function = false;
  // A KernelMetaType.
  std::optional<uint64_t> type;
  // Of the reserved top of UB.
  uint64_t freed_ub_bytes = 0;
};

using MarkedFunctions = llvm::MapVector<llvm::Function*, Marks>;

// Removes the notes from the module, where they would keep every marked function alive.
MarkedFunctions take_marks(llvm::Module& module);

// A device function that another file may call.
bool is_exported(const llvm::Function& function, const Marks& marks);

}  // namespace ascemu::plugin
