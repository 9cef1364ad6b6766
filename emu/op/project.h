#pragma once

#include <set>

#include "emu/op/build_settings.h"
#include "emu/op/chip_names.h"
#include "emu/op/companions.h"
#include "emu/op/repository.h"

namespace ascemu::op {

// The struct that a kernel's file registers or reads its tiling into, by the text; empty if it names none.
std::string tiling_struct_named_in(const std::filesystem::path& file);

// The files of an operator's folder that are meant for one generation.
class Project {
 public:
  Project(const std::filesystem::path& folder, const Generation& generation);

  // A chip's own come last, so that what they register counts.
  const std::vector<std::filesystem::path>& host_sources() const { return host_sources_; }
  // They register something, but the project's build may leave them out, so they need not compile.
  const std::vector<std::filesystem::path>& doubtful_sources() const { return doubtful_sources_; }
  // Where to look for what those lack, the likeliest first; and then the rest of the repository.
  std::vector<std::filesystem::path> nearby_sources(const std::set<std::string>& headers_read) const;
  std::vector<std::filesystem::path> distant_sources() const;
  bool is_for_another_chip(const std::filesystem::path& file) const;
  // As the text of its OP_ADD calls has them.
  const compile::Words& op_types() const { return op_types_; }

  compile::Words include_flags() const;
  // Those, and the definitions that its build gives host code.
  compile::Words host_flags() const;
  bool host_code_mentions(std::string_view code) const;
  bool kernel_defines_struct(const std::string& name) const;
  const std::optional<Repository>& repository() const { return repository_; }
  BuildSettings build_settings(const std::string& op_type) const;

  struct Entry {
    std::filesystem::path file;
    std::string kernel;
    bool is_template = false;
  };
  // The one most like `wanted`, whose kernel may be in snake or camel case, and whose file may be only a stem.
  Entry find_entry(const Entry& wanted) const;

 private:
  bool is_for_this_chip(const std::filesystem::path& file) const;
  bool is_in_build(const std::filesystem::path& file) const;
  void add_key_declaration();
  void choose_toolkit_release();

  std::filesystem::path folder_;
  const Generation& generation_;
  std::optional<Repository> repository_;
  Companions companions_;
  std::vector<std::pair<std::filesystem::path, CmakeCall>> cmake_calls_;
  compile::Words op_types_;
  // For both the host code and the kernel.
  compile::Words definitions_;
  std::string tiling_folder_;
  std::filesystem::path host_folder_;
  std::filesystem::path kernel_folder_;
  std::vector<std::filesystem::path> host_sources_;
  std::vector<std::filesystem::path> doubtful_sources_;
  std::vector<std::filesystem::path> kernel_files_;
};

}  // namespace ascemu::op
