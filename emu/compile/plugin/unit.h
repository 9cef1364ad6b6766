#pragma once

#include <llvm/IR/Module.h>

#include <set>
#include <string>

#include "emu/compile/plugin/marks.h"
#include "emu/compile/plugin/summary.h"
#include "isa/model/units.h"

namespace ascemu::plugin {

// One pass over one source file.
struct Unit {
  llvm::Module& module;
  // The same in every pass over this file, and different for each file.
  std::string id;
  uint64_t npu_arch = 0;
  std::vector<Declaration> declarations;
  MarkedFunctions marked;
  // The KernelMetaType of a kernel that states none, if the command line gives one.
  std::optional<uint64_t> default_type;
  // See summary.h.
  std::set<std::string> summary;

  // The symbol of a kernel's DeviceCode record.
  std::string code_symbol(const llvm::Function& kernel, CoreKind kind) const;
  std::string code_ending(CoreKind kind) const;

  // The records of isa/kernel/launch.h.
  llvm::Constant* word(uint64_t value) const;
  llvm::Constant* text(llvm::StringRef value) const;
  llvm::Constant* record(llvm::ArrayRef<llvm::Constant*> fields) const;
  llvm::Constant* table(llvm::ArrayRef<llvm::Constant*> elements) const;
  llvm::GlobalVariable* constant(llvm::Constant* value) const;

  // Gives a file's own zero-initialised variables the same symbol in every pass. Only the host pass keeps its
  // constructors, and device code must see what they built.
  void share_file_variables() const;
};

// ".aic" or ".aiv".
std::string suffix_of(CoreKind kind);

// Lets a program that loads this code as a binary find a record of an extern "C" kernel.
void export_by_name(llvm::StringRef kernel, const std::string& ending, llvm::GlobalVariable& record);
void export_device_code(const Unit& unit, CoreKind kind);

void make_internal(llvm::GlobalValue& value);
void report_error(const llvm::Function& function, const llvm::DebugLoc& at, const llvm::Twine& message);

}  // namespace ascemu::plugin
