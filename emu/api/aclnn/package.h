#pragma once

#include "emu/compile/invocation.h"

namespace ascemu::aclnn {

struct PackageRequest {
  std::vector<std::filesystem::path> folders;
  // Empty for all that the folders define.
  compile::Words op_types;
  // Good in any working folder.
  compile::Words flags;
  std::filesystem::path output;
  // Leaves out the projects' own aclnn_*.cpp.
  bool generated_only = false;
  // The library then makes the current System's generation a program's default.
  bool chip_was_chosen = false;
};

// Writes the headers and the library that the vendor's build installs, and prints the name of each interface. Within a
// System::Scope. Throws for a wrong call or a compile error.
void make_package(const PackageRequest& request);

}  // namespace ascemu::aclnn
