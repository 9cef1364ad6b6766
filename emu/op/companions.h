#pragma once

#include "emu/compile/passes.h"

// The other repositories that an operator repository's build downloads: opbase, ops-tensor and catlass.

namespace ascemu::op {

class Companions {
 public:
  // Looks in and beside each folder above the project, and where ASCEMU_OPBASE says.
  explicit Companions(const std::filesystem::path& project);

  std::vector<std::filesystem::path> header_folders() const;
  // Where the host code behind those headers is.
  std::vector<std::filesystem::path> source_folders() const;

 private:
  std::vector<std::filesystem::path> existing(bool headers) const;

  // Empty for one that was not found.
  std::vector<std::filesystem::path> roots_;
};

// If the error is a header of one of them that was not found, it gains a line on how to get it.
compile::BuildError with_missing_companion(const compile::BuildError& error);

}  // namespace ascemu::op
