#include "emu/op/numbers.h"

#include <strings.h>

#include <cmath>
#include <cstring>

#include "emu/execute/convert.h"

namespace ascemu::op {
namespace {

template <class T>
void store_as(T value, void* to) {
  std::memcpy(to, &value, sizeof(T));
}

DType small_float(NpyType type) { return type.kind == 'V' ? DType::BF16 : DType::F16; }

}  // namespace

NpyType component_of(NpyType type) { return type.kind == 'c' ? NpyType{'f', type.bytes / 2} : type; }

bool is_number(NpyType type) {
  return type == NpyType{'f', sizeof(long double)} || (type.kind != 'c' && find_element_type(type) != nullptr);
}

Number load_number(NpyType type, const void* from) {
  if (const ElementType* known = find_element_type(type)) return Value::read(from, known->part).exact();
  long double value = 0;
  std::memcpy(&value, from, sizeof(value));
  return value;
}

bool store_number(NpyType type, Number value, void* to) {
  if (is_integer(type)) {
    const Number span = std::ldexp(1.0L, type.kind == 'b' ? 1 : static_cast<int>(8 * type.bytes));
    const Number least = type.kind == 'i' ? -span / 2 : 0;
    if (value != std::trunc(value) || value < least || value >= least + span) return false;
    const uint64_t bits = value < 0 ? static_cast<int64_t>(value) : static_cast<uint64_t>(value);
    std::memcpy(to, &bits, type.bytes);
  } else if (type.bytes == 2) {
    store_as<uint16_t>(round_to_float(small_float(type), static_cast<double>(value)), to);
  } else if (type.bytes == 4) {
    store_as(static_cast<float>(value), to);
  } else {
    store_as(static_cast<double>(value), to);
  }
  return true;
}

std::string element_text(NpyType type, const void* from) {
  const auto* bytes = static_cast<const uint8_t*>(from);
  if (type.kind == 'c') {
    const NpyType part = component_of(type);
    return fmt::format("({}, {})", element_text(part, bytes), element_text(part, bytes + part.bytes));
  }
  if (!is_number(type)) return fmt::format("0x{:02x}", fmt::join(bytes, bytes + type.bytes, ""));
  const ElementType* known = find_element_type(type);
  return known != nullptr ? Value::read(from, known->part).text() : fmt::to_string(load_number(type, from));
}

std::optional<Number> parse_number(const std::string& text) {
  if (strcasecmp(text.c_str(), "true") == 0) return 1;
  if (strcasecmp(text.c_str(), "false") == 0) return 0;
  char* end = nullptr;
  const Number value = std::strtold(text.c_str(), &end);
  return !text.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
}

std::optional<uint64_t> parse_integer_literal(const std::string& text) {
  const std::optional<Number> number = parse_number(text.substr(0, text.find_last_not_of("uUlL") + 1));
  return number ? std::optional(static_cast<uint64_t>(*number)) : std::nullopt;
}

std::optional<std::vector<Number>> parse_numbers(std::string_view text) {
  std::vector<Number> numbers;
  for (const std::string& word : split(text, "[](), ")) {
    const std::optional<Number> number = parse_number(word);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace ascemu::op
