#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "emu/compile/invocation.h"

// Earlier builds, in $XDG_CACHE_HOME/ascemu. Entries appear whole or not at all, so any number of processes may share
// the folder. If it cannot be written, everything is built afresh.

namespace ascemu::compile {

// 32 hexadecimal digits that tell one list of words from another.
std::string digest(const Words& words);

struct CompiledFile {
  std::string object;
  std::string warnings;
  // The source file and every header that was read.
  Words dependencies;
};

// Null unless each dependency still has the same contents.
std::optional<CompiledFile> find_compiled(const std::string& key);
// Keeps nothing if a dependency has changed since the compilation `started`.
void keep_compiled(const std::string& key, const CompiledFile& file, std::filesystem::file_time_type started);

// For what is used where it lies: a program, or a precompiled header.
std::optional<std::filesystem::path> find_file(const std::string& key);
void keep_file(const std::string& key, const std::filesystem::path& file);

// While one process or thread makes an entry, the others that need it wait here instead of making it too.
class EntryLock {
 public:
  explicit EntryLock(const std::string& key);
  ~EntryLock();
  EntryLock(const EntryLock&) = delete;
  EntryLock& operator=(const EntryLock&) = delete;

  // False if the cache cannot be written.
  bool is_held() const { return file_ >= 0; }

 private:
  int file_ = -1;
};

}  // namespace ascemu::compile
