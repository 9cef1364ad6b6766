#pragma once

#include "emu/compile/invocation.h"

// Finds the host code that an operator needs in other folders, by its text. A repository links all of its operators
// into one library, and compiling that would take an hour.

namespace ascemu::op {

// The C++ files and headers under a folder, without those of tests, examples and the aclnn layer.
std::vector<std::filesystem::path> code_files_in(const std::filesystem::path& folder);
bool is_source(const std::filesystem::path& file);

// Whether the file gives this type of operator to a macro such as IMPL_OP_OPTILING, whose name has `macro_part` in it.
bool registers(const std::string& text, const std::string& op_type, std::string_view macro_part = "");

// A symbol that the linker lacks.
class MissingSymbol {
 public:
  static std::vector<MissingSymbol> all_in(const std::string& linker_errors);

  bool is_named_in(const std::string& text) const;
  bool seems_defined_in(const std::string& text) const;

 private:
  explicit MissingSymbol(std::string_view demangled);

  // The class or namespace that it is directly in.
  std::string scope_;
  // Empty for a class's virtual table.
  std::string name_;
  bool is_function_ = false;
};

}  // namespace ascemu::op
