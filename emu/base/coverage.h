#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace ascemu {

// The lines of kernels that were compiled and the tiling keys that they name, each with whether it has run.
struct Coverage {
  struct File {
    std::map<uint32_t, bool> lines;
    std::map<uint64_t, bool> keys;
  };

  // Takes what `lcov` gave. Returns how many lines and keys have now run for the first time.
  size_t add(std::string_view lcov);
  // A tiling key is a function there.
  std::string lcov() const;
  // "120 of 150 kernel lines (80%), 1 of 7 tiling keys".
  std::string summary() const;
  // Writes the file and prints the summary. Returns false, having told the user, if it cannot.
  bool deliver(const std::string& file) const;

  std::map<std::string, File> files;
};

// Whether this process has loaded code that was compiled with --count-lines.
bool counts_lines();
void note_tiling_key(const std::string& file, uint64_t key, bool reached);
Coverage coverage_of_process();

}  // namespace ascemu

// Such code calls this when it is loaded, and gets a byte for each of its blocks. `table` has two lines for each file:
// its name, and pairs of a block and a line.
extern "C" uint8_t* ascemu_count_lines(const char* table, uint64_t blocks);
