#pragma once

#include <string_view>

namespace ascemu {

// Our headers lie under include/ascemu, in a build folder as in an installation.
inline bool is_our_header(std::string_view file) { return file.find("include/ascemu/") != file.npos; }

inline bool is_users_file(std::string_view file) {
  return file.rfind("/usr/include/", 0) != 0 && file.rfind("/usr/lib/", 0) != 0 && !is_our_header(file);
}

}  // namespace ascemu
