#include "emu/op/host_sources.h"

#include <algorithm>

#include "emu/compile/source_text.h"
#include "emu/op/words.h"

namespace ascemu::op {
namespace {

bool is_in_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

// Whether `holds` does for the text before and after some use of the word.
template <class Holds>
bool some_use(std::string_view text, std::string_view word, const Holds& holds) {
  for (size_t at = 0; (at = text.find(word, at)) != text.npos; ++at) {
    const std::string_view before = text.substr(0, at), after = text.substr(at + word.size());
    const bool is_whole = (before.empty() || !is_in_word(before.back())) && (after.empty() || !is_in_word(after[0]));
    if (is_whole && holds(before, after)) return true;
  }
  return false;
}

std::string_view without_trailing(std::string_view text, std::string_view letters) {
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

std::string_view last_word(std::string_view text) {
  return {std::find_if_not(text.rbegin(), text.rend(), is_in_word).base(), text.end()};
}

// A fallback runs an operator of a graph through aclnn.
bool is_of_aclnn(const std::string& name) {
  return name.starts_with("aclnn_") || (name.find("fallback") != name.npos && name.find("tiling") == name.npos);
}

// Parameters, and then a body or a constructor's initialisers.
bool continues_as_definition(std::string_view after) {
  size_t at = after.find_first_not_of(" \t\r\n");
  if (at == after.npos || after[at] != '(') return false;
  for (int depth = 1; depth > 0 && ++at < after.size();) {
    depth += static_cast<int>(after[at] == '(') - static_cast<int>(after[at] == ')');
  }
  at = after.find_first_of("{:;,)(?=", at + 1);
  return at != after.npos && (after[at] == '{' || after[at] == ':');
}

}  // namespace

bool is_source(const std::filesystem::path& file) {
  const compile::Language language = compile::language_of(file);
  return language == compile::Language::Cxx || language == compile::Language::Asc;
}

std::vector<std::filesystem::path> code_files_in(const std::filesystem::path& folder) {
  constexpr std::string_view kOtherWork[] = {"op_api", "tests", "examples", "build", "build_out", "framework"};
  std::vector<std::filesystem::path> files;
  if (!std::filesystem::is_directory(folder)) return files;
  for (std::filesystem::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    const std::filesystem::path& path = entry->path();
    const std::string name = path.filename();
    if (name.starts_with('.') || is_of_aclnn(name) || std::ranges::count(kOtherWork, name) != 0) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() &&
               (is_source(path) || path.extension() == ".h" || path.extension() == ".hpp")) {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
  return files;
}

bool registers(const std::string& text, const std::string& op_type, std::string_view macro_part) {
  return some_use(text, op_type, [&](std::string_view before, std::string_view /*after*/) {
    before = without_trailing(before, " \t\r\n\"");
    if (!before.ends_with('(')) return false;
    const std::string_view macro = last_word(without_trailing(before, "( "));
    const auto has = [macro](std::string_view part) { return macro.find(part) != macro.npos; };
    // The AI CPU has its own copy of a tiling.
    if (has("DEVICE_")) return false;
    return (has("REG") || has("IMPL")) && has(macro_part) && compile::SourceText(text).code()[before.size() - 1] == '(';
  });
}

std::vector<MissingSymbol> MissingSymbol::all_in(const std::string& linker_errors) {
  std::vector<MissingSymbol> symbols;
  constexpr std::string_view kLead = " symbol: ";
  for (const std::string& line : split(linker_errors, "\n")) {
    const size_t at = line.find(kLead, line.find("undefined"));
    if (at != line.npos) symbols.push_back(MissingSymbol(std::string_view(line).substr(at + kLead.size())));
  }
  return symbols;
}

MissingSymbol::MissingSymbol(std::string_view demangled) {
  std::string name;
  int depth = 0;
  for (const char letter : demangled) {
    if (letter == '<' || letter == '[') ++depth;
    is_function_ = depth == 0 && letter == '(';
    if (is_function_) break;
    if (depth == 0) name += letter;
    if (letter == '>' || letter == ']') --depth;
  }
  std::vector<std::string> parts = split(name.substr(name.rfind(' ') + 1), ":~");
  if (name.find(" for ") != name.npos || parts.empty()) parts.emplace_back();
  name_ = parts.back();
  if (parts.size() > 1) scope_ = parts[parts.size() - 2];
}

bool MissingSymbol::is_named_in(const std::string& text) const {
  return some_use(text, name_.empty() ? scope_ : name_, [](auto, auto) { return true; });
}

bool MissingSymbol::seems_defined_in(const std::string& text) const {
  if (!is_named_in(text) || text.find(scope_) == text.npos) return false;
  const compile::SourceText source(text);
  if (name_.empty()) {
    return some_use(source.code(), scope_, [](auto /*before*/, std::string_view after) {
      return after.starts_with("::") && continues_as_definition(after.substr(std::min(after.find('('), after.size())));
    });
  }
  return some_use(source.code(), name_, [this](std::string_view before, std::string_view after) {
    before = without_trailing(before, "~");
    const std::string_view scope = before.ends_with("::") ? last_word(without_trailing(before, ":")) : "";
    if (!scope.empty() && scope != scope_) return false;
    return is_function_ ? continues_as_definition(after) : after.starts_with(" =");
  });
}

}  // namespace ascemu::op
