#pragma once

#include <unistd.h>

#include <string>
#include <string_view>

namespace ascemu {

// Our headers lie under include/ascemu, in a build folder as in an installation. A program that has our
// source tree on its include path gets them from there.
inline bool is_our_header(std::string_view file) {
  if (file.find("include/ascemu/") != file.npos) return true;
  const size_t isa = file.rfind("isa/");
  return isa != file.npos &&
         access((std::string(file.substr(0, isa)) + "isa/include/ascemu_keywords.h").c_str(), F_OK) == 0;
}

inline bool is_users_file(std::string_view file) {
  return file.rfind("/usr/include/", 0) != 0 && file.rfind("/usr/lib/", 0) != 0 && !is_our_header(file);
}

}  // namespace ascemu
