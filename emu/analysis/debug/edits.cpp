#include "emu/analysis/debug/edits.h"

#include <system_error>

#include "emu/base/files.h"

namespace ascemu::debug {

bool is_as_recorded(const Trace& trace, const std::string& name, const std::filesystem::path& file) {
  try {
    return std::filesystem::is_regular_file(file) && std::filesystem::file_size(file) <= kMostChunkBytes &&
           split_lines(read_file(file)) == trace.sources().lines(name);
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace ascemu::debug
