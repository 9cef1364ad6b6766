#include "emu/compile/gm_tables.h"

#include <map>

namespace ascemu::compile {
namespace {

// Where the qualifier of each `const __gm__ T name[size] = ...` stands.
std::vector<size_t> gm_tables_in(std::string_view code) {
  std::vector<size_t> places;
  for (size_t at = 0; (at = code.find("__gm__", at)) != code.npos; ++at) {
    const size_t bracket = code.find_first_of("[;(),*&={", at);
    if (bracket == code.npos || code[bracket] != '[') continue;
    const size_t begin = code.find_last_of("\n;{}", at) + 1, end = code.find_first_of(";),={", code.find(']', bracket));
    const bool is_constant = code.substr(begin, bracket - begin).find("const") != code.npos;
    if (is_constant && end != code.npos && (code[end] == '=' || code[end] == '{')) places.push_back(at);
  }
  return places;
}

}  // namespace

bool declares_gm_table(const SourceText& file) { return !gm_tables_in(file.code()).empty(); }

std::string with_gm_tables_moved(const SourceText& file) {
  std::map<size_t, const char*, std::greater<>> insertions;
  for (const size_t at : gm_tables_in(file.code())) insertions[at] = "ASCEMU_GM_TABLE ";
  constexpr std::string_view kCall = ".SetGlobalBuffer(";
  for (size_t at = 0; (at = file.code().find(kCall, at)) != std::string::npos; ++at) {
    insertions[at + kCall.size()] = "::ascemu::shim::TableInGm() = ";
  }
  std::string text = file.text();
  for (const auto& [at, words] : insertions) text.insert(at, words);
  return text;
}

}  // namespace ascemu::compile
