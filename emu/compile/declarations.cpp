#include "emu/compile/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <span>

namespace ascemu::compile {
namespace {

// A token is a view of the file's code, so it also says where it stands.
using Token = std::string_view;
using Tokens = std::span<const Token>;

bool is_name(Token token) { return std::isalnum(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_'; }

bool is_any(Token token, std::initializer_list<Token> choices) { return std::ranges::count(choices, token) != 0; }

bool holds_any(Tokens tokens, std::initializer_list<Token> choices) {
  return std::ranges::any_of(tokens, [choices](Token token) { return is_any(token, choices); });
}

// Names, numbers, "::" and single characters. A directive ends with the token "\n", or is left out.
std::vector<Token> tokens_of(std::string_view code, bool with_directives) {
  std::vector<Token> tokens;
  bool in_directive = false;
  for (size_t at = 0, end = 0; at < code.size(); at = end) {
    end = at + (code.substr(at).starts_with("::") ? 2 : 1);
    while (is_name(code.substr(at)) && end < code.size() && is_name(code.substr(end))) ++end;
    in_directive |= code[at] == '#';
    const bool counts = code[at] == '\n' ? in_directive : std::isspace(static_cast<unsigned char>(code[at])) == 0;
    if (counts && (with_directives || !in_directive)) tokens.push_back(code.substr(at, end - at));
    in_directive &= code[at] != '\n';
  }
  return tokens;
}

// The index after the bracket that closes the one at `open`.
size_t after_brackets(Tokens tokens, size_t open) {
  const Token opener = tokens[open], closer = opener == "(" ? ")" : opener == "{" ? "}" : ">";
  size_t at = open;
  for (int depth = 0; at < tokens.size();) {
    depth += static_cast<int>(tokens[at] == opener) - static_cast<int>(tokens[at] == closer);
    if (++at, depth == 0) break;
  }
  return at;
}

bool comes_next(Tokens tokens, size_t at, std::initializer_list<Token> expected) {
  return at + expected.size() <= tokens.size() && std::ranges::equal(tokens.subspan(at, expected.size()), expected);
}

// What stands between the commas of the parentheses at `open`.
std::vector<Tokens> list_at(Tokens tokens, size_t open) {
  std::vector<Tokens> items;
  const size_t close = after_brackets(tokens, open) - 1;
  int depth = 0;
  for (size_t at = open + 1, begin = at; at <= close; ++at) {
    if (at > begin && (at == close || (depth <= 0 && tokens[at] == ","))) {
      items.push_back(tokens.subspan(begin, at - begin));
      begin = at + 1;
    }
    depth += static_cast<int>(is_any(tokens[at], {"(", "{", "<"})) - static_cast<int>(is_any(tokens[at], {")", "}"}));
    if (tokens[at] == ">" && tokens[at - 1] != "-") --depth;
  }
  return items;
}

// A function that is declared in a namespace.
struct FreeFunction {
  std::string key;
  // What comes before its name, without the template's parameters.
  Tokens specifiers;
  bool is_specialisation = false;

  bool is_for_device() const { return holds_any(specifiers, {"__aicore__"}) && !holds_any(specifiers, {"__host__"}); }
  // A name in capitals may be a macro that stands for a qualifier.
  bool is_for_host() const {
    return std::ranges::none_of(specifiers, [](Token token) {
      const bool capitals = token.size() > 2 && std::ranges::none_of(token, [](char c) { return c >= 'a'; });
      return capitals || token == "aicore" || (token.starts_with("__") && !is_any(token, {"__host__", "__inline__"}));
    });
  }
};

void add_function(Tokens head, const std::string& scope, std::vector<FreeFunction>& functions) {
  const size_t first = comes_next(head, 0, {"template", "<"}) ? after_brackets(head, 1) : 0;
  size_t open = first + 1;
  while (open < head.size() && head[open] != "=" && (head[open] != "(" || head[open - 1].ends_with("__"))) {
    open = head[open] == "(" ? after_brackets(head, open) : open + 1;
  }
  if (open >= head.size() || head[open] != "(" || open < first + 2) return;
  size_t name = open - 1;
  const bool is_specialisation = comes_next(head, 0, {"template", "<", ">"}) || (head[0] == "template" && first == 0);
  if (const auto angle = std::ranges::find(head.subspan(first + 1), "<"); is_specialisation && head[name] == ">") {
    name = angle - head.begin() - 1;
  }
  if (name >= open || name <= first || !is_name(head[name]) || head[name - 1] == "::") return;
  functions.push_back({fmt::format("{}{}/{}", scope, head[name], list_at(head, open).size()),
                       head.subspan(first, name - first), is_specialisation});
}

// The tokens hold no directives.
std::vector<FreeFunction> free_functions(Tokens tokens) {
  std::vector<FreeFunction> functions;
  std::vector<std::string> scopes = {""};
  for (size_t begin = 0, at = 0; at < tokens.size();) {
    if (!is_any(tokens[at], {";", "{", "}"})) {
      at = tokens[at] == "(" ? after_brackets(tokens, at) : at + 1;
      continue;
    }
    const Tokens head = tokens.subspan(begin, at - begin);
    const bool is_linkage = head.size() == 3 && comes_next(head, 0, {"extern", "\""});
    const bool opens_scope = tokens[at] == "{" && (is_linkage || holds_any(head, {"namespace"}));
    if (opens_scope) {
      scopes.push_back(scopes.back());
      if (!is_linkage && head.back() != "namespace") scopes.back().append(head.back()).append("::");
    } else if (tokens[at] == "}") {
      if (scopes.size() > 1) scopes.pop_back();
    } else if (!head.empty()) {
      add_function(head, scopes.back(), functions);
    }
    begin = at = tokens[at] == "{" && !opens_scope ? after_brackets(tokens, at) : at + 1;
  }
  return functions;
}

// By the first character of each token that is replaced.
using Edits = std::map<const char*, std::pair<Token, std::string>>;

void replace(Edits& edits, Token token, std::string text) { edits[token.data()] = {token, std::move(text)}; }

const char* memory_named(Token qualifier) {
  constexpr std::pair<Token, const char*> kMemories[] = {
      {"__gm__", "GM"},  {"__ubuf__", "UB"}, {"__local_mem__", "UB"}, {"__cbuf__", "L1"},   {"__ca__", "L0A"},
      {"__cb__", "L0B"}, {"__cc__", "L0C"},  {"__fbuf__", "FB"},      {"__biasbuf__", "BT"}};
  for (const auto& [spelling, memory] : kMemories) {
    if (spelling == qualifier) return memory;
  }
  return nullptr;
}

// The qualifier at `at` may belong to a variable that is no pointer.
void mark_variable(Tokens tokens, size_t at, std::string_view memory, Edits& edits) {
  size_t begin = at, end = at + 1;
  while (begin > 0 && is_name(tokens[begin - 1])) --begin;
  if (memory == "GM" || (begin > 0 && !is_any(tokens[begin - 1], {";", "{", "}", ")", ":", "\n"}))) return;
  while (end < tokens.size() && (is_name(tokens[end]) || is_any(tokens[end], {"::", "<"}))) {
    const bool has_list = is_any(tokens[end], {"alignas", "__attribute__"}) && comes_next(tokens, end + 1, {"("});
    end = has_list ? after_brackets(tokens, end + 1) : tokens[end] == "<" ? after_brackets(tokens, end) : end + 1;
  }
  const Tokens head = tokens.subspan(begin, end - begin);
  if (end == tokens.size() || !is_any(tokens[end], {"[", ";", "{"}) || head.size() < 3 || end == at + 1 ||
      holds_any(head, {"typedef", "using", "auto"})) {
    return;
  }
  const bool is_dynamic = memory == "UB" && holds_any(head, {"extern"});
  replace(edits, tokens[at], is_dynamic ? "ASCEMU_DYNAMIC_UB" : fmt::format("ASCEMU_VARIABLE_IN({})", memory));
}

// `struct Name<__gm__ T>`. No type has a qualifier here, so the primary template must serve as well.
void mark_specialisation(Tokens tokens, size_t at, std::string_view memory, Edits& edits) {
  if (at < 3 || !is_any(tokens[at - 3], {"struct", "class"}) || tokens[at - 1] != "<" ||
      !comes_next(tokens, at + 2, {">"}) || (at >= 5 && comes_next(tokens, at - 5, {"<", ">"}))) {
    return;
  }
  const auto definition_from = [tokens](size_t begin) {
    const size_t open = std::ranges::find(tokens.subspan(begin), "{") - tokens.begin();
    return tokens.subspan(begin, (open < tokens.size() ? after_brackets(tokens, open) : open) - begin);
  };
  bool repeats_primary = false;
  for (size_t name = 1; name + 3 < at; ++name) {
    if (!comes_next(tokens, name - 1, {tokens[at - 3], tokens[at - 2]})) continue;
    repeats_primary |= std::ranges::equal(definition_from(name + 1), definition_from(at + 3));
  }
  replace(edits, tokens[at], repeats_primary ? "" : "ASCEMU_REFUSE_SPECIALISATION");
  replace(edits, tokens[at + 1], fmt::format("ASCEMU_QUALIFIED({}, {})", memory, tokens[at + 1]));
}

// The memory in the latest declaration of the name at `use`, or null.
const char* declared_memory(Tokens tokens, size_t use) {
  const auto declares = [&](size_t at) {
    const Token before = tokens[at - 1];
    return tokens[at] == tokens[use] && (is_any(before, {"*", ">"}) || (is_name(before) && before != "return"));
  };
  size_t at = use - 1;
  while (at > 0 && !declares(at)) --at;
  for (; at > 0 && !is_any(tokens[at], {";", "{", "}", "(", ",", "\n"}); --at) {
    if (const char* memory = memory_named(tokens[at])) return memory;
  }
  return memory_named(tokens[at]);
}

// The tensor API deduces a memory from the qualifier in `MakeMemPtr(name)`, and would take every pointer for one to GM.
void mark_location(Tokens tokens, size_t call, Edits& edits) {
  if (!comes_next(tokens, call + 3, {")"}) && !comes_next(tokens, call + 3, {"+"})) return;
  const char* memory = declared_memory(tokens, call + 2);
  if (memory == nullptr || Token(memory) == "GM") return;
  const Token location = Token(memory) == "BT" ? "BIAS" : Token(memory) == "FB" ? "FIXBUF" : memory;
  replace(edits, tokens[call], fmt::format("MakeMemPtr<::AscendC::Te::Location::{}>", location));
}

// The launch stubs of the vendor's ascendc_library() take every pointer as a void*.
void mark_void_arguments(const SourceText& file, Tokens tokens, size_t name, Edits& edits) {
  const std::vector<KernelText> kernels = file.kernels();
  const auto kernel = std::ranges::find(kernels, tokens[name], &KernelText::name);
  if (kernel == kernels.end() || kernel->is_template ||
      std::ranges::count(kernels, kernel->name, &KernelText::name) > 1)
    return;
  size_t close = name;
  while (close < tokens.size() && !comes_next(tokens, close, {">", ">", ">", "("})) ++close;
  if (close == tokens.size()) return;
  const std::vector<Tokens> arguments = list_at(tokens, close + 3);
  for (size_t i = 0; i < arguments.size() && arguments.size() == kernel->parameters.size(); ++i) {
    const std::string& parameter = kernel->parameters[i];
    const Token declared[] = {"void", "*", arguments[i][0]};
    if (arguments[i].size() == 1 && is_name(declared[2]) && !std::ranges::search(tokens, declared).empty() &&
        (parameter.find('*') != std::string::npos || parameter.find("GM_ADDR") != std::string::npos)) {
      replace(edits, declared[2], fmt::format("::ascemu::shim::as_any_pointer({})", declared[2]));
    }
  }
}

}  // namespace

Twins find_twins(const std::vector<const SourceText*>& files) {
  Twins on_host, on_device, excluded, twins;
  for (const SourceText* file : files) {
    const std::vector<Token> tokens = tokens_of(file->code(), false);
    for (const FreeFunction& function : free_functions(tokens)) {
      if (function.is_for_host()) on_host.insert(function.key);
      if (function.is_for_device()) on_device.insert(function.key);
      if (function.is_specialisation || holds_any(function.specifiers, {"extern"})) excluded.insert(function.key);
      // A constant expression of the host pass may need it.
      const bool is_constant = holds_any(function.specifiers, {"constexpr"});
      if (is_constant && function.is_for_host()) on_host.insert(function.key + " constexpr");
      if (is_constant && function.is_for_device()) on_device.insert(function.key + " constexpr");
    }
  }
  for (const std::string& key : on_device) {
    const bool host_serves = on_host.contains(on_device.contains(key + " constexpr") ? key + " constexpr" : key);
    if (host_serves && !excluded.contains(key)) twins.insert(key);
  }
  return twins;
}

std::string with_declarations_marked(const SourceText& file, const Twins& twins) {
  Edits edits;
  const std::vector<Token> tokens = tokens_of(file.code(), true);
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (const char* memory = tokens[at].starts_with("__") ? memory_named(tokens[at]) : nullptr) {
      mark_variable(tokens, at, memory, edits);
      mark_specialisation(tokens, at, memory, edits);
    } else if (comes_next(tokens, at, {"MakeMemPtr", "("})) {
      mark_location(tokens, at, edits);
    } else if (comes_next(tokens, at + 1, {"<", "<", "<"})) {
      mark_void_arguments(file, tokens, at, edits);
    }
  }
  const std::vector<Token> outside_directives = twins.empty() ? std::vector<Token>() : tokens_of(file.code(), false);
  for (const FreeFunction& function : free_functions(outside_directives)) {
    if (!function.is_for_device() || !twins.contains(function.key)) continue;
    replace(edits, *std::ranges::find(function.specifiers, "__aicore__"), "ASCEMU_DEVICE_TWIN");
  }
  std::string text;
  size_t copied = 0;
  for (const auto& [place, edit] : edits) {
    const size_t at = place - file.code().data();
    text.append(file.text(), copied, at - copied).append(edit.second);
    copied = at + edit.first.size();
  }
  return text.append(file.text(), copied);
}

}  // namespace ascemu::compile
