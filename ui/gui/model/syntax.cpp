#include "ui/gui/model/syntax.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace ascemu::gui {
namespace {

bool is_keyword(std::string_view word) {
  constexpr std::string_view kKeywords =
      " auto bool break case char class const constexpr continue default do double else enum false float for half if "
      "inline int long namespace nullptr private public reinterpret_cast return sizeof static static_cast struct "
      "switch "
      "template this true typename unsigned using void volatile while ";
  return word.starts_with("__") || word.starts_with('#') || word.ends_with("_t") ||
         kKeywords.find(" " + std::string(word) + " ") != kKeywords.npos;
}

// The syntax and the length of the token at the start of `rest`.
std::pair<Syntax, size_t> next_token(std::string_view rest, bool& in_comment) {
  if (in_comment || rest.starts_with("/*")) {
    const size_t close = rest.find("*/", in_comment ? 0 : 2);
    in_comment = close == rest.npos;
    return {Syntax::Comment, in_comment ? rest.size() : close + 2};
  }
  if (rest.starts_with("//")) return {Syntax::Comment, rest.size()};
  if (rest.starts_with('"')) {
    size_t close = 1;
    while (close < rest.size() && rest[close] != '"') close += rest[close] == '\\' ? 2 : 1;
    return {Syntax::Literal, std::min(close + 1, rest.size())};
  }
  const auto in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '#'; };
  const size_t length = std::find_if_not(rest.begin(), rest.end(), in_word) - rest.begin();
  if (length == 0) return {Syntax::Plain, 1};
  if (std::isdigit(rest.front()) != 0) return {Syntax::Literal, length};
  if (is_keyword(rest.substr(0, length))) return {Syntax::Keyword, length};
  const bool is_called = length < rest.size() && (rest[length] == '(' || rest[length] == '<');
  return {is_called ? Syntax::Call : Syntax::Plain, length};
}

}  // namespace

std::vector<std::vector<SyntaxRun>> colour_source(const std::vector<std::string>& lines) {
  std::vector<std::vector<SyntaxRun>> coloured;
  bool in_comment = false;
  for (const std::string_view line : lines) {
    std::vector<SyntaxRun>& runs = coloured.emplace_back();
    for (uint32_t at = 0; at < line.size();) {
      const auto [syntax, length] = next_token(line.substr(at), in_comment);
      if (runs.empty() || runs.back().syntax != syntax) runs.push_back({at, syntax});
      at += length;
    }
  }
  return coloured;
}

}  // namespace ascemu::gui
