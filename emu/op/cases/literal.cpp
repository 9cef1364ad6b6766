#include "emu/op/cases/literal.h"

#include <strings.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace ascemu::op {
namespace {

class LiteralReader {
 public:
  using Kind = Literal::Kind;

  explicit LiteralReader(std::string_view text) : rest_(text) {}

  Literal whole() {
    Literal result = next_letter() == '\0' ? Literal{} : value(0);
    // A tuple needs no parentheses.
    if (next_letter() == ',') result = {.kind = Kind::List, .items = {result}};
    while (take(',') && next_letter() != '\0') result.items.push_back(value(0));
    if (next_letter() != '\0') unexpected();
    return result;
  }

 private:
  static constexpr int kDeepest = 32;

  char next_letter() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
    return rest_.empty() ? '\0' : rest_[0];
  }

  bool take(char letter) {
    if (next_letter() != letter) return false;
    rest_.remove_prefix(1);
    return true;
  }

  [[noreturn]] void unexpected() const {
    if (rest_.empty()) refuse("it ends too soon");
    refuse("'{}' is not part of a number, a string, a tuple, a list or a dict", rest_.substr(0, 20));
  }

  Literal value(int depth) {
    if (depth > kDeepest) refuse("it is nested more than {} deep", kDeepest);
    if (take('(')) return sequence(')', depth);
    if (take('[')) return sequence(']', depth);
    if (take('{')) return sequence('}', depth);
    if (take('\'')) return string('\'');
    return take('"') ? string('"') : word();
  }

  Literal sequence(char closer, int depth) {
    Literal result{closer == '}' ? Kind::Dict : Kind::List};
    bool has_comma = true;
    while (!take(closer)) {
      if (!has_comma) unexpected();
      if (closer == '}') {
        result.keys.push_back(value(depth + 1).text);
        if (!take(':')) unexpected();
      }
      result.items.push_back(value(depth + 1));
      has_comma = take(',');
    }
    return closer == ')' && result.items.size() == 1 && !has_comma ? result.items[0] : result;
  }

  Literal string(char quote) {
    Literal result{Kind::Text};
    for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
      if (rest_.starts_with('\\')) rest_.remove_prefix(1);
      if (rest_.empty()) unexpected();
      result.text += rest_[0];
    }
    rest_.remove_prefix(1);
    return result;
  }

  // Python's only way to write an infinity or a NaN: float('inf').
  Literal spelled_float() {
    const char quote = next_letter();
    const std::optional<Number> number = take('\'') || take('"') ? parse_number(string(quote).text) : std::nullopt;
    if (!number || !take(')')) unexpected();
    return {Kind::Real, *number};
  }

  Literal word() {
    const std::string text(rest_.substr(0, rest_.find_first_of(" \t\r\n,:()[]{}'\"")));
    const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    const std::optional<Number> number = parse_number(text);
    if (text.empty() || (!number && !std::ranges::all_of(text, is_in_name))) unexpected();
    rest_.remove_prefix(text.size());
    if (text == "float" && take('(')) return spelled_float();
    if (!number) return text == "None" ? Literal{} : Literal{.kind = Kind::Text, .text = text};
    if (strcasecmp(text.c_str(), "true") == 0 || strcasecmp(text.c_str(), "false") == 0) return {Kind::Bool, *number};
    return {text.find_first_not_of("+-0123456789") == text.npos ? Kind::Integer : Kind::Real, *number};
  }

  std::string_view rest_;
};

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Literal parse_literal(std::string_view text) { return LiteralReader(text).whole(); }

std::string number_text(Number number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(static_cast<double>(number))) return number < 0 ? "-Infinity" : "Infinity";
  if (number != 0 && number == std::trunc(number) && number >= -0x1p63L && number < 0x1p64L) {
    return number < 0 ? std::to_string(static_cast<int64_t>(number)) : std::to_string(static_cast<uint64_t>(number));
  }
  return fmt::to_string(static_cast<double>(number));
}

std::string Literal::json() const {
  if (kind == Kind::None) return "null";
  if (kind == Kind::Bool) return number != 0 ? "true" : "false";
  if (kind == Kind::Text) return json_string(text);
  if (is_number()) {
    const std::string digits = number_text(number);
    return kind == Kind::Real && digits.find_first_not_of("-0123456789") == digits.npos ? digits + ".0" : digits;
  }
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    parts.push_back(is_list() ? items[i].json() : fmt::format("{}:{}", json_string(keys[i]), items[i].json()));
  }
  return fmt::format("{}{}{}", is_list() ? '[' : '{', fmt::join(parts, ","), is_list() ? ']' : '}');
}

}  // namespace ascemu::op
