#pragma once

#include <filesystem>
#include <string>

#include "emu/compile/invocation.h"

namespace ascemu::compile {

// The files that a build needs. Ours are found from the loaded library, so an installation can move.
struct Toolchain {
  std::filesystem::path clang;
  std::filesystem::path builtins;
  std::filesystem::path plugin;
  std::filesystem::path library;
  // Holds the folder isa.
  std::filesystem::path headers;
  // What stands in for the vendor's installation.
  std::filesystem::path toolkit;
  // Changes whenever Clang, the plugin or the driver does.
  std::string stamp;
};

const Toolchain& toolchain();

// Changes whenever the file does.
std::string stamp_of(const std::filesystem::path& file);

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

}  // namespace ascemu::compile
