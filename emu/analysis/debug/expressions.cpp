#include "emu/analysis/debug/expressions.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace ascemu::debug {
namespace {

const VariableType kWholeType{.form = TypeForm::Signed, .bits = 64, .cells = 1};
const VariableType kRealType{.form = TypeForm::Float, .bits = 64, .cells = 1};
const VariableType kTruthType{.form = TypeForm::Bool, .name = "bool", .bits = 8, .cells = 1};

// From the loosest to the tightest. Of two that begin alike, the longer comes first.
const std::vector<std::vector<std::string_view>> kOperators = {
    {"||"},       {"&&"},     {"|"},          {"^"}, {"&"}, {"==", "!="}, {"<=", ">=", "<", ">"},
    {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};

constexpr std::string_view kBitOperators[] = {"|", "^", "&", "<<", ">>"};

Variable truth(bool holds) { return {.type = &kTruthType, .own = holds}; }

Variable computed(Number number, bool whole) {
  if (whole && std::abs(number) < 0x1p63L)
    return {.type = &kWholeType, .own = static_cast<uint64_t>(static_cast<int64_t>(number))};
  return {.type = &kRealType, .own = std::bit_cast<uint64_t>(static_cast<double>(number))};
}

class Evaluator {
 public:
  Evaluator(const Variables& variables, size_t frame, std::string_view text)
      : variables_(variables), frame_(frame), text_(text), rest_(text) {}

  // Reads the text, and looks at no value.
  void read() {
    skipping_ = true;
    whole();
  }

  Variable whole() {
    constexpr size_t kLongest = 1000;
    if (text_.size() > kLongest) refuse(fmt::format("an expression may have at most {} letters", kLongest));
    Variable result = binary(0);
    if (!take("") || !rest_.empty()) refuse(fmt::format("'{}' cannot be read from '{}' on", text_, rest_));
    result.name = text_;
    return result;
  }

  Number number(const Variable& variable) const {
    const std::optional<Value> value = variables_.value(variable);
    if (!value && !skipping_)
      refuse(fmt::format("{} is no number here: it is {}", variable.name, variables_.text(variable)));
    return value ? value->exact() : 0;
  }

 private:
  [[noreturn]] static void refuse(const std::string& message) { throw std::invalid_argument(message); }
  // The side of && or || that does not count is only read.
  Variable missing(const std::string& message) const {
    if (!skipping_) refuse(message);
    return truth(false);
  }

  bool take(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  // Not the first half of `||` or `&&`.
  bool take_operator(std::string_view token) {
    take("");
    return (token.size() == 2 || !(rest_.starts_with("||") || rest_.starts_with("&&"))) && take(token);
  }
  void expect(std::string_view token) {
    if (!take(token)) refuse(fmt::format("'{}' lacks a {}", text_, token));
  }
  std::string_view word() {
    take("");
    const std::string_view name(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), is_name_letter));
    if (name.empty()) refuse(fmt::format("'{}' lacks a name or a number before '{}'", text_, rest_));
    rest_.remove_prefix(name.size());
    return name;
  }

  Variable literal() {
    const std::string digits(rest_);
    char* end = nullptr;
    Number value = std::strtold(digits.c_str(), &end);
    char* whole_end = nullptr;
    if (const uint64_t bits = std::strtoull(digits.c_str(), &whole_end, 0); whole_end == end) value = bits;
    const std::string_view spelled = rest_.substr(0, end - digits.c_str());
    rest_.remove_prefix(spelled.size());
    rest_.remove_prefix(std::min(rest_.find_first_not_of("uUlLfF"), rest_.size()));
    return computed(value, spelled.find('.') == spelled.npos && std::trunc(value) == value);
  }

  Variable named() {
    std::string_view name = word();
    if (name == "true" || name == "false") return truth(name == "true");
    std::string_view scope;
    while (take("::")) scope = std::exchange(name, word());
    const std::optional<size_t> named_frame = scope.empty() ? frame_ : variables_.frame_of(scope);
    const size_t frame = named_frame.value_or(frame_);
    if (std::optional<Variable> found = named_frame ? variables_.find(name, frame) : std::nullopt) return *found;
    // Any other scope is a class, a namespace or an enum.
    for (const Variable& constant :
         variables_.absence(frame).empty() ? variables_.constants(frame) : std::vector<Variable>()) {
      if (constant.name == name) return constant;
    }
    for (const VariableType::Constant& enumerator : compared_->constants) {
      if (enumerator.name == name) return {.type = compared_, .own = enumerator.value};
    }
    if (!named_frame) return missing(fmt::format("{} is not on the call stack", scope));
    const std::string absence = variables_.absence(frame);
    return missing(absence.empty() ? fmt::format("there is no variable '{}' here", name) : absence);
  }

  Variable part(const Variable& owner, std::string_view name) const {
    std::optional<Variable> found = variables_.find_member(owner, name);
    return found
               ? *found
               : missing(fmt::format("{} has no member '{}' here: it is {}", owner.name, name, variables_.text(owner)));
  }

  Variable element(const Variable& owner, Number index) const {
    std::optional<Variable> found =
        index < 0x1p62L && index >= 0 ? variables_.element(owner, static_cast<int64_t>(index)) : std::nullopt;
    if (!found) return missing(fmt::format("{} has no element {}", owner.name, static_cast<double>(index)));
    found->name.insert(0, owner.name);
    return *found;
  }

  Variable unary() {
    if (take("!")) return truth(number(unary()) == 0);
    if (take("*")) return element(unary(), 0);
    if (take("-")) return apply("-", truth(false), unary());
    Variable result;
    if (take("(")) {
      result = binary(0);
      expect(")");
    } else {
      result = !rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_.front())) != 0 ? literal() : named();
    }
    for (;;) {
      if (take(".") || take("->")) {
        result = part(result, word());
      } else if (take("[")) {
        result = element(result, number(binary(0)));
        expect("]");
      } else {
        return result;
      }
    }
  }

  Variable apply_to_bits(std::string_view operation, const Variable& left, const Variable& right) const {
    const auto bits_of = [this](const Variable& it) {
      if (it.type->form == TypeForm::Float) missing(fmt::format("'{}' takes the bits of a fraction", text_));
      const Number value = it.type->form == TypeForm::Float ? 0 : number(it);
      return static_cast<__int128>(value);
    };
    const __int128 one = bits_of(left);
    const __int128 other = bits_of(right);
    if (operation.size() == 1)
      return computed(operation == "&" ? one & other : operation == "|" ? one | other : one ^ other, true);
    if (other < 0 || other > 63) return missing(fmt::format("'{}' shifts by less than 0 or more than 63", text_));
    return computed(operation == "<<" ? std::ldexp(static_cast<Number>(one), static_cast<int>(other)) : one >> other,
                    true);
  }

  Variable apply(std::string_view operation, const Variable& left, const Variable& right) const {
    if (std::ranges::count(kBitOperators, operation) != 0) return apply_to_bits(operation, left, right);
    Number one = number(left);
    Number other = number(right);
    // So that `scale == 0.1` holds for a float that shows as 0.1.
    if (left.type->form == TypeForm::Float && right.type == &kRealType &&
        variables_.text(left) == variables_.text(right))
      other = one;
    if (operation == "||") return truth(one != 0 || other != 0);
    if (operation == "&&") return truth(one != 0 && other != 0);
    if (operation == "==" || operation == "!=") return truth((one == other) == (operation == "=="));
    if (operation.starts_with('>')) std::swap(one, other);
    if (operation == "<" || operation == ">") return truth(one < other);
    if (operation.size() == 2) return truth(one <= other);
    const bool whole = left.type->form != TypeForm::Float && right.type->form != TypeForm::Float;
    if (operation == "+" || operation == "-") return computed(operation == "+" ? one + other : one - other, whole);
    if (operation == "*") return computed(one * other, whole);
    if (whole && other == 0) return missing(fmt::format("'{}' divides by zero", text_));
    return computed(operation == "/" ? one / other : std::fmod(one, other), whole);
  }

  Variable binary(size_t level) {
    if (level == kOperators.size()) return unary();
    Variable left = binary(level + 1);
    for (;;) {
      const auto operation = std::find_if(kOperators[level].begin(), kOperators[level].end(),
                                          [this](std::string_view it) { return take_operator(it); });
      if (operation == kOperators[level].end()) return left;
      const bool decided = level < 2 && (number(left) != 0) == (*operation == "||");
      const bool was_skipping = std::exchange(skipping_, skipping_ || decided);
      compared_ = left.type;
      left = apply(*operation, left, binary(level + 1));
      skipping_ = was_skipping;
    }
  }

  const Variables& variables_;
  size_t frame_;
  std::string_view text_;
  std::string_view rest_;
  bool skipping_ = false;
  // Its enumerators are names too.
  const VariableType* compared_ = &kWholeType;
};

}  // namespace

Variable evaluate(const Variables& variables, size_t frame, std::string_view text) {
  return Evaluator(variables, frame, text).whole();
}

std::optional<Variable> try_evaluate(const Variables& variables, size_t frame, std::string_view text) {
  try {
    return evaluate(variables, frame, text);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

Variable evaluate_anywhere(const Variables& variables, std::string_view text) {
  for (size_t frame = 0; frame < variables.frames(); ++frame) {
    const std::optional<Variable> found = try_evaluate(variables, frame, text);
    if (found && found->absence == nullptr) return *found;
  }
  return evaluate(variables, 0, text);
}

bool condition_holds(const Variables& variables, size_t frame, std::string_view text) {
  Evaluator evaluator(variables, frame, text);
  return evaluator.number(evaluator.whole()) != 0;
}

void check_syntax(const Variables& variables, std::string_view text) { Evaluator(variables, 0, text).read(); }

bool is_name_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::string_view name_around(std::string_view line, size_t letter) {
  if (letter >= line.size() || !is_name_letter(line[letter])) return {};
  size_t end = letter;
  while (end < line.size() && is_name_letter(line[end])) ++end;
  for (size_t begin = letter;;) {
    while (begin != 0 && is_name_letter(line[begin - 1])) --begin;
    const std::string_view before = line.substr(0, begin);
    const size_t link = before.ends_with("->") ? 2 : before.ends_with('.') ? 1 : 0;
    if (link == 0)
      return std::isdigit(static_cast<unsigned char>(line[begin])) != 0 ? "" : line.substr(begin, end - begin);
    // A member of what a call or an index gives.
    if (begin == link || !is_name_letter(line[begin - link - 1])) return {};
    begin -= link;
  }
}

}  // namespace ascemu::debug
