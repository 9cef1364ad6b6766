#pragma once

#include "emu/op/cmake_reader.h"

namespace ascemu::op {

// What a project's build files say about compiling its kernel for one generation.
struct BuildSettings {
  // The file that turns auto sync off, if one does.
  std::filesystem::path without_auto_sync;
  // Relative to op_kernel; empty if none is named.
  std::filesystem::path source;
  // -D and -I.
  compile::Words definitions;

  // Reads add_kernel_sources and add_ops_compile_options.
  void read_call(const CmakeCall& call, const std::filesystem::path& file, const std::string& op_type,
                 const Generation& generation);
  // Reads a repository's ascendc_config.json.
  void read_table(const std::filesystem::path& file, const std::string& op_type, const Generation& generation);

 private:
  void take_option(const std::string& option, const std::filesystem::path& file);
};

}  // namespace ascemu::op
