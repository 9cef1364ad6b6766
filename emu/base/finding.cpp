#include "emu/base/finding.h"

#include <cctype>

namespace ascemu {
namespace {

std::string kebab_case(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    if (std::isupper(letter) != 0 && !text.empty()) text += '-';
    text += static_cast<char>(std::tolower(letter));
  }
  return text;
}

}  // namespace

std::string public_name(FindingKind kind) { return kebab_case(name_of(kind)); }

std::string public_name(Severity severity) { return kebab_case(name_of(severity)); }

std::string literal(std::string_view text) {
  std::string escaped;
  for (const char letter : text) escaped.append(letter == '@' ? 2 : 1, letter);
  return escaped;
}

}  // namespace ascemu
