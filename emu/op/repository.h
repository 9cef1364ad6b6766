#pragma once

#include "emu/op/library.h"

namespace ascemu::op {

// A tree of operators in the layout of the public operator repositories, with shared headers in common/inc.
class Repository {
 public:
  static std::optional<Repository> around(const std::filesystem::path& project);

  compile::Words include_flags() const;
  // It may not exist.
  std::filesystem::path settings_table() const { return root_ / "scripts/kernel/binary_config/ascendc_config.json"; }
  // Its build copies every op_kernel folder into one place, under the operator's name, and kernels include
  // "../NAME/file.h" from there.
  void add_neighbours(KernelBuild& build) const;

 private:
  Repository(std::filesystem::path root, std::filesystem::path project)
      : root_(std::move(root)), project_(std::move(project)) {}

  std::filesystem::path root_;
  std::filesystem::path project_;
};

}  // namespace ascemu::op
