#include "emu/analysis/debug/source_map.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <map>

#include "emu/analysis/debug/values.h"
#include "emu/report/present.h"

namespace ascemu::debug {
namespace {

std::optional<std::string> to_utf8(const char* encoding, std::string text) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string converted(text.size() * 2, '\0');
  char* from = text.data();
  char* to = converted.data();
  size_t left = text.size();
  size_t room = converted.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  converted.resize(converted.size() - room);
  return left == 0 ? std::optional(converted) : std::nullopt;
}

std::string expand_tabs(std::string_view line) {
  constexpr size_t kTabStop = 4;
  std::string expanded;
  for (const char letter : line) {
    letter == '\t' ? expanded.append(kTabStop - expanded.size() % kTabStop, ' ') : expanded.append(1, letter);
  }
  return expanded;
}

// Editors on Chinese Windows save GBK.
std::vector<std::string> readable_lines(const std::vector<std::string>& lines) {
  std::string whole;
  for (const std::string& line : lines) whole += line + '\n';
  if (!to_utf8("UTF-8", whole)) whole = to_utf8("GB18030", whole).value_or(whole);
  std::vector<std::string> readable = split_lines(whole);
  for (std::string& line : readable) line = printable(expand_tabs(line));
  return readable;
}

std::optional<DType> first_template_type(std::string_view function) {
  constexpr std::pair<std::string_view, DType> kBuiltIn[] = {
      {"_Float16", DType::F16},     {"__bf16", DType::BF16}, {"float", DType::F32},          {"signed char", DType::I8},
      {"unsigned char", DType::U8}, {"short", DType::I16},   {"unsigned short", DType::U16}, {"int", DType::I32},
      {"unsigned int", DType::U32}, {"long", DType::I64},    {"unsigned long", DType::U64},
  };
  const size_t open = function.find('<');
  if (open == function.npos) return std::nullopt;
  std::string_view argument = function.substr(open + 1, function.find_first_of(",>", open) - open - 1);
  if (argument.starts_with("const ")) argument.remove_prefix(argument.find(' ') + 1);
  for (const auto& [spelling, type] : kBuiltIn) {
    if (argument == spelling) return type;
  }
  return parse_type(argument.substr(argument.rfind(':') + 1));
}

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

// The last name in `this->x[i]`, `a.x` or `x`.
std::string last_name_in(std::string_view expression) {
  expression = expression.substr(0, expression.find('['));
  while (!expression.empty() && !is_word_letter(expression.back())) expression.remove_suffix(1);
  const auto start = std::find_if_not(expression.rbegin(), expression.rend(), is_word_letter).base();
  return start == expression.end() || std::isdigit(*start) != 0 ? "" : std::string(start, expression.end());
}

// The first function that a line calls.
std::string first_call_in(std::string_view line) {
  for (size_t open = line.find('('); open != line.npos; open = line.find('(', open + 1)) {
    if (open != 0 && is_word_letter(line[open - 1])) return last_name_in(line.substr(0, open));
  }
  return {};
}

// Up to the first bracket or comma, less the method if that is a call such as `x.Get<T>()`.
std::string_view first_argument(std::string_view arguments) {
  if (arguments.starts_with('(')) arguments.remove_prefix(arguments.find(')') + 1);
  const size_t end = arguments.find_first_of(",()<[+");
  const bool is_call = end != arguments.npos && (arguments[end] == '(' || arguments[end] == '<');
  arguments = arguments.substr(0, end);
  if (!is_call) return arguments;
  return arguments.substr(0, arguments.rfind('.') == arguments.npos ? 0 : arguments.rfind('.'));
}

}  // namespace

SourceMap::SourceMap(const Trace& trace) : sites_(trace.sites().size()) {
  std::map<std::string, uint32_t> numbers;
  for (SiteId site = 0; site < sites_.size(); ++site) {
    const Stack& stack = trace.sites().stack(site);
    SiteFacts& facts = sites_[site];
    facts.api = printable(stack.api());
    for (const Frame& frame : stack.frames) {
      if (!frame.user) {
        if (!facts.type && facts.calls.empty()) facts.type = first_template_type(frame.function);
        continue;
      }
      const auto [entry, is_new] = numbers.try_emplace(frame.file, files_.size());
      if (is_new) files_.push_back({printable(frame.file), readable_lines(trace.sources().lines(frame.file))});
      facts.calls.push_back({entry->second, frame.line});
      facts.functions.push_back(printable(frame.function));
    }
    // Many raw intrinsics are function objects, whose name only the line tells.
    if (facts.api.starts_with("operator()")) facts.api = first_call_in(text(facts.line()));
  }
}

std::optional<uint32_t> SourceMap::file_named(std::string_view name) const {
  const std::string tail = "/" + std::string(name);
  auto found = std::find_if(files_.begin(), files_.end(), [&](const SourceFile& it) { return it.name == name; });
  if (found == files_.end()) {
    found = std::find_if(files_.begin(), files_.end(), [&](const SourceFile& it) { return it.name.ends_with(tail); });
  }
  return found == files_.end() ? std::nullopt : std::optional<uint32_t>(found - files_.begin());
}

std::string_view SourceMap::text(SourceLine line) const {
  if (line.number == 0 || line.number > files_[line.file].lines.size()) return {};
  return files_[line.file].lines[line.number - 1];
}

std::string SourceMap::name(SourceLine line) const {
  if (line.number == 0) return "no line";
  const std::string& path = files_[line.file].name;
  return fmt::format("{}:{}", path.substr(path.rfind('/') + 1), line.number);
}

std::string SourceMap::subject_of(SiteId id) const {
  const SiteFacts& facts = site(id);
  const std::string_view line = text(facts.line());
  const size_t call = facts.api.empty() ? line.npos : line.find(facts.api);
  // The declaration of an array.
  if (const size_t size = line.find('['); call == line.npos && size < line.find('=') && line.find("__") < size) {
    return last_name_in(line.substr(0, size));
  }
  if (const size_t equals = line.find(" = "); equals < call) return last_name_in(line.substr(0, equals));
  if (call == line.npos) return {};
  if (facts.api == "SetValue") return last_name_in(line.substr(0, call));
  const size_t open = line.find('(', call);
  return open == line.npos ? "" : last_name_in(first_argument(line.substr(open + 1)));
}

}  // namespace ascemu::debug
