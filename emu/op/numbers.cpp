#include "emu/op/numbers.h"

#include <strings.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emu/execute/convert.h"

namespace ascemu::op {
namespace {

// Where several share a NumPy type, the first is what a file of that type holds.
constexpr ElementType kElementTypes[] = {
    {ge::DT_FLOAT, "float32", "float", {'f', 4}},
    {ge::DT_FLOAT16, "float16", "half", {'f', 2}},
    {ge::DT_BF16, "bfloat16", "bfloat16_t", {'V', 2}},
    {ge::DT_DOUBLE, "float64", "double", {'f', 8}},
    {ge::DT_INT8, "int8", "int8_t", {'i', 1}},
    {ge::DT_INT16, "int16", "int16_t", {'i', 2}},
    {ge::DT_INT32, "int32", "int32_t", {'i', 4}},
    {ge::DT_INT64, "int64", "int64_t", {'i', 8}},
    {ge::DT_UINT8, "uint8", "uint8_t", {'u', 1}},
    {ge::DT_UINT16, "uint16", "uint16_t", {'u', 2}},
    {ge::DT_UINT32, "uint32", "uint32_t", {'u', 4}},
    {ge::DT_UINT64, "uint64", "uint64_t", {'u', 8}},
    {ge::DT_BOOL, "bool", "bool", {'b', 1}},
    {ge::DT_COMPLEX32, "complex32", "complex32", {'c', 4}},
    {ge::DT_COMPLEX64, "complex64", "complex64", {'c', 8}},
    {ge::DT_COMPLEX128, "complex128", "complex128", {'c', 16}},
    {ge::DT_FLOAT8_E4M3FN, "float8_e4m3fn", "fp8_e4m3fn_t", {'V', 1}},
    {ge::DT_FLOAT8_E5M2, "float8_e5m2", "fp8_e5m2_t", {'V', 1}},
    {ge::DT_FLOAT8_E8M0, "float8_e8m0", "fp8_e8m0_t", {'V', 1}},
    {ge::DT_HIFLOAT8, "hifloat8", "hifloat8_t", {'V', 1}},
    {ge::DT_FLOAT4_E2M1, "float4_e2m1", "fp4x2_e2m1_t", {'V', 1}},
    {ge::DT_FLOAT4_E1M2, "float4_e1m2", "fp4x2_e1m2_t", {'V', 1}},
    {ge::DT_INT4, "int4", "int4b_t", {'V', 1}},
    {ge::DT_UINT1, "uint1", "uint1b_t", {'V', 1}},
};

template <class Matches>
const ElementType* first_element_type(Matches matches) {
  const ElementType* found = std::ranges::find_if(kElementTypes, matches);
  return found != std::end(kElementTypes) ? found : nullptr;
}

template <class T>
T load_as(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
void store_as(T value, void* to) {
  std::memcpy(to, &value, sizeof(T));
}

DType small_float(NpyType type) { return type.kind == 'V' ? DType::BF16 : DType::F16; }

}  // namespace

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos; at += parts.back().size()) {
    parts.emplace_back(text.substr(at, text.find_first_of(separators, at) - at));
  }
  return parts;
}

const ElementType* find_element_type(std::string_view name) {
  if (name == "bf16") name = "bfloat16";
  return first_element_type([name](const ElementType& type) { return name == type.name || name == type.spelling; });
}

const ElementType* find_element_type(ge::DataType code) {
  return first_element_type([code](const ElementType& type) { return code == type.code; });
}

const ElementType* find_element_type(NpyType npy) {
  if (npy == NpyType{'V', 1}) return nullptr;
  return first_element_type([npy](const ElementType& type) { return npy == type.npy; });
}

NpyType component_of(NpyType type) { return type.kind == 'c' ? NpyType{'f', type.bytes / 2} : type; }

bool is_number(NpyType type) {
  return type == NpyType{'f', sizeof(long double)} || (type.kind != 'c' && find_element_type(type) != nullptr);
}

Number load_number(NpyType type, const void* from) {
  if (is_integer(type)) {
    uint64_t bits = 0;
    std::memcpy(&bits, from, type.bytes);
    const uint32_t spare = 64 - 8 * type.bytes;
    return type.kind == 'i' ? static_cast<Number>(static_cast<int64_t>(bits << spare) >> spare) : bits;
  }
  switch (type.bytes) {
    case 2: return float_from_bits(small_float(type), load_as<uint16_t>(from));
    case 4: return load_as<float>(from);
    case 8: return load_as<double>(from);
    default: return load_as<long double>(from);
  }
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
  const Number value = load_number(type, from);
  if (is_integer(type)) {
    return value < 0 ? std::to_string(static_cast<int64_t>(value)) : std::to_string(static_cast<uint64_t>(value));
  }
  if (type.bytes == 2) return fmt::format("{:.5g}", static_cast<double>(value));
  return type.bytes == 4 ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(static_cast<double>(value));
}

std::optional<Number> parse_number(const std::string& text) {
  if (strcasecmp(text.c_str(), "true") == 0) return 1;
  if (strcasecmp(text.c_str(), "false") == 0) return 0;
  char* end = nullptr;
  const Number value = std::strtold(text.c_str(), &end);
  return !text.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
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
