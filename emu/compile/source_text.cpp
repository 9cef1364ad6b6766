#include "emu/compile/source_text.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace ascemu::compile {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kBlanks = " \t\r\n\f\v";

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::string_view word_ending_at(std::string_view text, size_t end) {
  size_t begin = end;
  while (begin > 0 && is_word_character(text[begin - 1])) --begin;
  return text.substr(begin, end - begin);
}

size_t after(std::string_view text, std::string_view closer, size_t from) {
  const size_t at = text.find(closer, from);
  return at == kNowhere ? text.size() : at + closer.size();
}

size_t splice_length(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  return rest.starts_with("\\\n") ? 2 : rest.starts_with("\\\r\n") ? 3 : 0;
}

// Where a line comment or a quoted literal stops: at `closer`, or at the end of its line.
size_t end_within_line(std::string_view text, size_t at, char closer) {
  while (at < text.size() && text[at] != closer && text[at] != '\n') {
    const size_t escape = text[at] == '\\' && closer != '\n' ? 2 : 1;
    at += std::max(splice_length(text, at), escape);
  }
  return std::min(at, text.size());
}

bool opens_character_literal(std::string_view text, size_t at) {
  const std::string_view prefix = word_ending_at(text, at);
  // After any other word it separates digits.
  return prefix.empty() || prefix == "L" || prefix == "u" || prefix == "U" || prefix == "u8";
}

std::string code_of(std::string_view text) {
  std::string code(text);
  const auto blank = [&code](size_t begin, size_t end) {
    std::fill(code.data() + begin, code.data() + end, ' ');
    return end;
  };
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) {
      at = blank(at, end_within_line(text, at, '\n'));
    } else if (rest.starts_with("/*")) {
      at = blank(at, after(text, "*/", at + 2));
    } else if (rest[0] == '"' && word_ending_at(text, at).ends_with('R') && rest.find('(') != kNowhere) {
      at = blank(at + 1, after(text, ")" + std::string(rest.substr(1, rest.find('(') - 1)) + '"', at));
    } else if (rest[0] == '"' || (rest[0] == '\'' && opens_character_literal(text, at))) {
      at = blank(at + 1, end_within_line(text, at + 1, rest[0])) + 1;
    } else {
      at = std::max(blank(at, at + splice_length(text, at)), at + 1);
    }
  }
  return code;
}

// The end of `tokens` if they come next, with any blanks before and between them.
size_t end_of_tokens(std::string_view code, size_t at, std::initializer_list<std::string_view> tokens) {
  for (const std::string_view token : tokens) {
    at = code.find_first_not_of(kBlanks, at);
    if (at == kNowhere || !code.substr(at).starts_with(token)) return kNowhere;
    at += token.size();
  }
  return at;
}

// The first place outside any brackets where `found` holds. Nowhere, if a bracket around `at` closes first.
template <class Found>
size_t find_outside_brackets(std::string_view code, size_t at, const Found& found) {
  for (int depth = 0; at < code.size() && depth >= 0; ++at) {
    if (depth == 0 && found(at)) return at;
    if (std::string_view("([{").find(code[at]) != kNowhere) ++depth;
    if (std::string_view(")]}").find(code[at]) != kNowhere) --depth;
  }
  return kNowhere;
}

struct Replacement {
  size_t end = 0;
  std::string text;
};

std::optional<Replacement> launch_at(std::string_view text, std::string_view code, size_t begin) {
  const size_t config = end_of_tokens(code, begin, {"<<", "<"});
  if (config == kNowhere || word_ending_at(code, code.find_last_not_of(kBlanks, begin - 1) + 1) == "operator") {
    return std::nullopt;
  }
  const auto closes = [code](size_t at) { return end_of_tokens(code, at, {">", ">", ">", "("}); };
  const size_t config_end = find_outside_brackets(
      code, config, [&](size_t at) { return code[at] == ';' || (code[at] == '>' && closes(at) != kNowhere); });
  if (config_end == kNowhere || code[config_end] == ';') return std::nullopt;
  const size_t end = find_outside_brackets(code, closes(config_end), [code](size_t at) { return code[at] == ')'; });
  if (end == kNowhere) return std::nullopt;
  const size_t arguments = end_of_tokens(code, config_end, {">", ">", ">"});
  return Replacement{end + 1, std::string(text.substr(arguments, end + 1 - arguments)) + ", ::ascemu::shim::launch(" +
                                  std::string(text.substr(config, config_end - config)) + ")"};
}

// Where the name that ends at `end` begins, unless it is qualified or pasted together.
size_t bare_name_before(std::string_view code, size_t end) {
  const size_t begin = end - word_ending_at(code, end).size();
  if (begin == end || begin == 0) return kNowhere;
  const std::string_view before = code.substr(0, code.find_last_not_of(kBlanks, begin - 1) + 1);
  return before.ends_with("::") || before.ends_with("##") ? kNowhere : begin;
}

std::string line_ends_in(std::string_view text) {
  std::string ends;
  for (size_t at = 0; at < text.size(); ++at) {
    if (splice_length(text, at) != 0 || text[at] == '\n') ends += text[at];
  }
  return ends;
}

// A tiling's GetData() gives such a pointer. A name must be declared as one shortly before, with no other declaration
// of a pointer or a number in between.
std::optional<Replacement> void_arithmetic_at(std::string_view code, size_t parenthesis) {
  constexpr size_t kReach = 2000;
  size_t end = parenthesis + 1;
  while (end < code.size() && is_word_character(code[end])) ++end;
  const std::string_view name = word_ending_at(code, end);
  if (name.ends_with("ilingData") && end_of_tokens(code, end, {"->", "GetData", "(", ")", "+"}) != kNowhere) {
    return Replacement{end, "((char*)" + std::string(name)};
  }
  const size_t plus = end_of_tokens(code, end, {"+"});
  if (name.empty() || plus >= code.size() || code[plus] == '+' || code[plus] == '=') return std::nullopt;
  const std::string_view before = code.substr(0, parenthesis).substr(parenthesis - std::min(parenthesis, kReach));
  const auto token_end = [&](size_t at) { return at == 0 ? 0 : before.find_last_not_of(kBlanks, at - 1) + 1; };
  for (size_t at = before.size(); at > 1 && (at = before.rfind(name, at - 1)) != kNowhere;) {
    const size_t after_name = at + name.size();
    if (word_ending_at(before, after_name) != name) continue;
    if (after_name < before.size() && is_word_character(before[after_name])) continue;
    const size_t last = token_end(at);
    if (last == 0 || (before[last - 1] != '*' && before[last - 1] != '&' && !is_word_character(before[last - 1])))
      continue;
    if (before[last - 1] != '*' || word_ending_at(before, token_end(last - 1)) != "void") break;
    return Replacement{end, "((char*)" + std::string(name)};
  }
  return std::nullopt;
}

std::optional<Replacement> attribute_at(std::string_view code, size_t begin) {
  const char before = begin > 0 ? code[begin - 1] : ' ';
  const bool follows_value = is_word_character(before) || before == ']' || before == ')';
  const bool follows_inline = code.substr(0, begin).ends_with("inline") || code.substr(0, begin).ends_with("inline__");
  if (follows_value && !follows_inline) return std::nullopt;
  const auto unless_lambda = [&](size_t end, const char* keywords) -> std::optional<Replacement> {
    if (end_of_tokens(code, end, {"("}) != kNowhere || end_of_tokens(code, end, {"{"}) != kNowhere) return std::nullopt;
    return Replacement{end, std::string(follows_inline ? " " : "") + keywords};
  };
  if (const size_t end = end_of_tokens(code, begin, {"[", "aicore", "]"}); end != kNowhere) {
    return unless_lambda(end, "ASCEMU_MARK(\"ascemu.device\")");
  }
  if (const size_t end = end_of_tokens(code, begin, {"[", "host", ",", "aicore", "]"}); end != kNowhere) {
    return unless_lambda(end, "__host__ ASCEMU_MARK(\"ascemu.device\")");
  }
  return std::nullopt;
}

// What stands between the commas of the parentheses that open at `open`.
std::vector<std::string> items_in_parentheses(std::string_view code, size_t open) {
  std::vector<std::string> items;
  for (size_t begin = open + 1; code[begin - 1] != ')';) {
    int angles = 0;
    const size_t end = find_outside_brackets(code, begin, [&](size_t at) {
      angles += static_cast<int>(code[at] == '<') - static_cast<int>(code[at] == '>');
      return code[at] == ')' || (code[at] == ',' && angles <= 0);
    });
    if (end == kNowhere) break;
    const size_t first = code.find_first_not_of(kBlanks, begin);
    if (first < end) items.emplace_back(code.substr(first, code.find_last_not_of(kBlanks, end - 1) + 1 - first));
    begin = end + 1;
  }
  return items;
}

// Whether the only braces around `at` are those of extern "C".
bool at_file_scope(std::string_view code, size_t at) {
  for (int depth = 0; at > 0 && (at = code.find_last_of("{}", at - 1)) != kNowhere;) {
    depth += code[at] == '}' ? 1 : -1;
    if (depth >= 0) continue;
    if (at == 0 || code[code.find_last_not_of(kBlanks, at - 1)] != '"') return false;
    depth = 0;
  }
  return true;
}

std::optional<KernelText> kernel_at(std::string_view code, size_t keyword) {
  const auto name_before = [code](size_t at) {
    return word_ending_at(code, code.find_last_not_of(kBlanks, at - 1) + 1);
  };
  // Qualifiers such as __mix__ have parentheses too.
  const size_t open = find_outside_brackets(code, keyword, [&](size_t at) {
    return code[at] == ';' || code[at] == '#' || (code[at] == '(' && !name_before(at).ends_with("__"));
  });
  if (open == kNowhere || code[open] != '(') return std::nullopt;
  const size_t end =
      find_outside_brackets(code, open, [code](size_t at) { return code[at] == ';' || code[at] == '{'; });
  if (end == kNowhere || code[end] != '{' || name_before(open).empty()) return std::nullopt;
  const size_t start = code.find_last_of(";{}", keyword) + 1;
  size_t last_template = code.substr(0, keyword).rfind("template");
  // A parameter's name may start so.
  while (last_template != kNowhere && last_template > start &&
         end_of_tokens(code, last_template, {"template", "<"}) == kNowhere) {
    last_template = code.substr(0, last_template).rfind("template");
  }
  KernelText kernel{std::string(name_before(open)), items_in_parentheses(code, open),
                    last_template != kNowhere && last_template >= start &&
                        end_of_tokens(code, last_template, {"template", "<"}) != kNowhere,
                    at_file_scope(code, keyword)};
  std::erase(kernel.parameters, "void");
  return kernel;
}

// A kernel type that is stated outside any function becomes a mark on each kernel after it.
std::string with_kernel_type_on_kernels(std::string text) {
  constexpr std::string_view kStatement = "\nKERNEL_TASK_TYPE_DEFAULT(", kKernel = "__global__";
  if (text.find(kStatement) == kNowhere) return text;
  const std::string code = code_of(text);
  const size_t begin = code.find(kStatement), end = code.find(')', begin);
  if (end == kNowhere || !at_file_scope(code, begin)) return text;
  const size_t type = begin + kStatement.size();
  const std::string mark = "ASCEMU_MARK(\"ascemu.type\", " + code.substr(type, end - type) + ") ";
  for (size_t at = code.size(); (at = code.rfind(kKernel, at - 1)) != kNowhere && at > end;) text.insert(at, mark);
  return text.erase(begin + 1, end - begin);
}

// What follows the # of each directive.
std::vector<std::string_view> directives_in(std::string_view code) {
  std::vector<std::string_view> found;
  for (size_t at = 0; (at = code.find('#', at)) != kNowhere;) {
    const size_t end = std::min(code.find('\n', at), code.size());
    found.push_back(code.substr(at + 1, end - at - 1));
    at = end;
  }
  return found;
}

}  // namespace

std::vector<std::string_view> words_in(std::string_view code) {
  std::vector<std::string_view> words;
  for (auto end = code.begin(); end != code.end();) {
    const auto begin = std::find_if(end, code.end(), is_word_character);
    end = std::find_if_not(begin, code.end(), is_word_character);
    if (begin != end) words.emplace_back(begin, end);
  }
  return words;
}

SourceText::SourceText(std::string text) : text_(std::move(text)), code_(code_of(text_)) {}

std::set<std::string> SourceText::macros_set() const {
  std::set<std::string> names;
  for (const std::string_view directive : directives_in(code_)) {
    const auto words = words_in(directive);
    if (words.size() > 1 && (words[0] == "define" || words[0] == "undef")) names.emplace(words[1]);
  }
  return names;
}

std::set<std::string> SourceText::macros_tested() const {
  std::set<std::string> names;
  for (const std::string_view directive : directives_in(code_)) {
    const auto words = words_in(directive);
    if (words.empty() || !(words[0].starts_with("if") || words[0].starts_with("elif"))) continue;
    for (const std::string_view word : words) names.emplace(word);
  }
  return names;
}

bool SourceText::has_computed_include() const {
  return std::ranges::any_of(directives_in(code_), [](std::string_view directive) {
    return end_of_tokens(directive, 0, {"include"}) != kNowhere && directive.find_first_of("\"<") == kNowhere;
  });
}

std::vector<Include> SourceText::includes() const {
  std::vector<Include> found;
  constexpr std::string_view kKeyword = "include";
  // This also finds include_next and __has_include.
  for (size_t at = 0; (at = code_.find(kKeyword, at)) != kNowhere;) {
    at += kKeyword.size();
    if (code_.compare(at, 5, "_next") == 0) at += 5;
    const size_t open = code_.find_first_not_of(" \t(", at);
    if (open == kNowhere || (code_[open] != '"' && code_[open] != '<')) continue;
    const bool quoted = code_[open] == '"';
    const size_t close = text_.find_first_of(quoted ? "\"\n" : ">\n", open + 1);
    found.push_back({text_.substr(open + 1, close - open - 1), quoted});
  }
  return found;
}

std::vector<KernelText> SourceText::kernels() const {
  std::vector<KernelText> found;
  for (size_t at = 0; (at = code_.find("__global__", at)) != kNowhere; ++at) {
    if (std::optional<KernelText> kernel = kernel_at(code_, at)) found.push_back(std::move(*kernel));
  }
  return found;
}

std::vector<std::string> SourceText::first_arguments_of(std::string_view macro) const {
  std::vector<std::string> found;
  for (size_t at = 0; (at = code_.find(macro, at)) != kNowhere; ++at) {
    const size_t inside = end_of_tokens(code_, at, {macro, "("});
    if (inside == kNowhere || word_ending_at(code_, code_.find_last_not_of(kBlanks, at - 1) + 1) == "define") continue;
    if (const auto items = items_in_parentheses(code_, inside - 1); !items.empty()) found.push_back(items[0]);
  }
  return found;
}

std::string SourceText::with_byte_arithmetic() const {
  std::string result;
  size_t copied = 0;
  for (size_t at = 0; (at = code_.find('(', at)) != kNowhere; ++at) {
    const std::optional<Replacement> replacement = void_arithmetic_at(code_, at);
    if (!replacement) continue;
    result.append(text_, copied, at - copied).append(replacement->text);
    copied = replacement->end;
  }
  return result + text_.substr(copied);
}

std::string SourceText::rewritten(bool keep_launches) const {
  std::string result;
  size_t copied = 0;
  for (size_t at = 0; (at = code_.find_first_of("<[", at)) != kNowhere; ++at) {
    auto replacement = code_[at] == '<' ? launch_at(text_, code_, at) : attribute_at(code_, at);
    if (!replacement) continue;
    if (const size_t name = bare_name_before(code_, at); !keep_launches && code_[at] == '<' && name != kNowhere) {
      at = name;
      replacement->text = "void()" + line_ends_in(text_.substr(at, replacement->end - at));
    }
    result += text_.substr(copied, at - copied) + replacement->text;
    copied = replacement->end;
    at = copied - 1;
  }
  return with_kernel_type_on_kernels(result + text_.substr(copied));
}

}  // namespace ascemu::compile
