#include "emu/op/words.h"

namespace ascemu::op {

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos; at += parts.back().size()) {
    parts.emplace_back(text.substr(at, text.find_first_of(separators, at) - at));
  }
  return parts;
}

}  // namespace ascemu::op
