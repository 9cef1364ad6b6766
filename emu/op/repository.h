#pragma once

#include "emu/op/cmake_reader.h"
#include "emu/op/library.h"

namespace ascemu::op {

// A tree of operators in the layout of the public operator repositories: groups of operators, with shared code in
// `common`.
class Repository {
 public:
  using Folders = std::vector<std::filesystem::path>;

  // `project` is canonical.
  static std::optional<Repository> around(const std::filesystem::path& project, const Generation& generation);

  // It has read the repository's own files.
  const CmakeReader& cmake() const { return cmake_; }
  compile::Words include_flags() const;
  const compile::Words& host_definitions() const { return host_definitions_; }
  // It may not exist.
  std::filesystem::path settings_table() const { return root_ / "scripts/kernel/binary_config/ascendc_config.json"; }

  // The folders of the operators that the project's CMake files name, and of those that theirs name.
  const Folders& dependencies() const { return dependencies_; }
  // Host code that belongs to no operator.
  Folders shared_source_folders() const;
  // The folder of each operator. Those of the project's own group come first.
  Folders operators() const;
  // Its build copies every op_kernel folder into one place, under the operator's name, and kernels include
  // "../NAME/file.h" from there.
  void add_neighbours(KernelBuild& build) const;

 private:
  Repository(std::filesystem::path root, std::filesystem::path project, const Generation& generation);

  Folders groups() const;
  void find_dependencies();

  std::filesystem::path root_;
  std::filesystem::path project_;
  CmakeReader cmake_;
  Folders header_folders_;
  compile::Words host_definitions_;
  Folders dependencies_;
};

// What the CMake files of an operator's folder, its op_host and its op_kernel say, each with its file.
std::vector<std::pair<std::filesystem::path, CmakeCall>> read_operator_cmake(CmakeReader& cmake,
                                                                             const std::filesystem::path& folder);
// The folders that a call adds to the search for host code's headers.
std::vector<std::filesystem::path> host_header_folders(const CmakeCall& call);
// Likewise its -D flags.
compile::Words host_definitions_in(const CmakeCall& call);

}  // namespace ascemu::op
