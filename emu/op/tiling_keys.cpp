#include "emu/op/tiling_keys.h"

#include <map>

#include "emu/base/files.h"
#include "emu/compile/source_text.h"
#include "emu/op/numbers.h"

namespace ascemu::op {
namespace {

// Each word with the one after it, in lines that are "#define NAME VALUE" or "constexpr TYPE NAME = VALUE;".
using Constants = std::multimap<std::string, std::string>;

void read_constants(const std::filesystem::path& file, std::set<std::filesystem::path>& seen, Constants& constants) {
  if (!is_regular_file(file) || !seen.insert(canonical(file)).second) return;
  const compile::SourceText source(read_file(file));
  for (const std::string& line : split(source.text(), "\n")) {
    const std::vector<std::string> words =
        split(line.substr(0, std::min(line.find("//"), line.find("/*"))), " \t\r=;()");
    const bool is_macro = words.size() == 3 && words[0] == "#define";
    const bool is_constant = words.size() > 3 && line.find("const") < line.find('=') && line.find('=') != line.npos;
    if (is_macro || is_constant) constants.emplace(words[words.size() - 2], words.back());
  }
  for (const compile::Include& header : source.includes())
    read_constants(file.parent_path() / header.name, seen, constants);
}

void add_key(const std::string& text, const Constants& constants, TilingKeys& found) {
  const std::optional<uint64_t> number = parse_integer_literal(text);
  const auto [first, last] = constants.equal_range(text);
  if (number) found.keys.insert(*number);
  if (!number && first == last) found.unknown.insert(text);
  for (auto meaning = first; meaning != last; ++meaning) add_key(meaning->second, {}, found);
}

}  // namespace

TilingKeys keys_tested_in(const std::filesystem::path& file) {
  std::set<std::filesystem::path> files;
  Constants constants;
  read_constants(file, files, constants);
  TilingKeys found;
  for (const std::filesystem::path& each : files) {
    const compile::SourceText source(read_file(each));
    for (const char* macro : {"TILING_KEY_IS", "TILING_KEY_LIST"}) {
      for (const std::string& argument : source.first_arguments_of(macro)) add_key(argument, constants, found);
    }
  }
  if (found.keys.empty() && found.unknown.empty()) found.keys = {0};
  return found;
}

}  // namespace ascemu::op
