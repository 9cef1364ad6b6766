#include "emu/compile/depfile.h"

namespace ascemu::compile {

Words parse_depfile(std::string_view text) {
  Words words(1);
  for (size_t at = text.find(':') + 1; at < text.size() && text[at] != '\n'; ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      words.back() += text[++at];
    } else if (pair == "\\\n") {
      ++at;
    } else if (text[at] == ' ') {
      words.emplace_back();
    } else {
      words.back() += text[at];
    }
  }
  std::erase(words, "");
  return words;
}

std::string escaped_for_make(std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

std::string format_depfile(const std::string& target, const Words& dependencies) {
  std::string rule = target + ":";
  std::string empty_rules;
  for (const std::string& dependency : dependencies) {
    rule += " \\\n  " + escaped_for_make(dependency);
    if (&dependency != &dependencies.front()) empty_rules += escaped_for_make(dependency) + ":\n";
  }
  return rule + "\n" + empty_rules;
}

}  // namespace ascemu::compile
