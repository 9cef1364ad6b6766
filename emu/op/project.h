#pragma once

#include "emu/op/build_settings.h"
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
  const std::vector<std::filesystem::path>& other_chips_sources() const { return other_chips_sources_; }
  compile::Words include_flags() const;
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
  bool is_for_another_chip(const std::filesystem::path& file) const;
  bool is_for_this_chip(const std::filesystem::path& file) const;
  static std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);
  void add_key_declaration();

  std::filesystem::path folder_;
  const Generation& generation_;
  std::optional<Repository> repository_;
  std::string tiling_folder_;
  std::filesystem::path host_folder_;
  std::filesystem::path kernel_folder_;
  std::vector<std::filesystem::path> host_sources_;
  std::vector<std::filesystem::path> other_chips_sources_;
  std::vector<std::filesystem::path> kernel_files_;
};

// "AddV2" and "add_v2" are the same name.
std::string folded(std::string name);
// Whether a name such as "ascend910b" or "arch22" stands for this generation.
bool names_generation(const std::string& name, const Generation& generation);

}  // namespace ascemu::op
