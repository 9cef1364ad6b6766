#include "emu/data/value.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "emu/execute/convert.h"
#include "isa/model/elements.h"

namespace ascemu {
namespace {

bool has_sign(DType type) { return kSignedTypes.contains(type) || type == DType::I4; }

}  // namespace

Value Value::read(const void* first, DType type, int64_t index) { return {type, element_bits(type, first, index)}; }

Value Value::part(int which) const {
  if (!kComplexTypes.contains(type)) return which == 0 ? *this : Value{};
  return read(&bits, part_type_of(type), which);
}

Number Value::exact() const {
  if (is_float(type)) return float_from_bits(type, bits);
  if (type == DType::F64) return std::bit_cast<double>(bits);
  if (kComplexTypes.contains(type)) return std::hypot(part(0).number(), part(1).number());
  return has_sign(type) ? static_cast<Number>(sign_extended(bits, bits_of(type))) : static_cast<Number>(bits);
}

std::string Value::text() const {
  if (kComplexTypes.contains(type)) {
    const std::string imaginary = part(1).text();
    return part(0).text() + (imaginary.starts_with('-') ? "" : "+") + imaginary + "i";
  }
  if (is_whole(type)) return has_sign(type) ? std::to_string(sign_extended(bits, bits_of(type))) : std::to_string(bits);
  const double real = number();
  if (std::isnan(real)) return "NaN";
  if (std::isinf(real)) return real < 0 ? "-Inf" : "Inf";
  constexpr double kLargestPlain = 1e7;
  if (real == std::trunc(real) && std::abs(real) < kLargestPlain) return fmt::format("{:.0f}", real);
  if (type == DType::F64) return fmt::format("{}", real);
  if (type == DType::F32) return fmt::format("{}", static_cast<float>(real));
  // Narrower types have no more than five digits.
  const bool rounds_back = type == DType::F16 || type == DType::BF16;
  for (int digits = 1; rounds_back && digits <= 5; ++digits) {
    const double shorter = std::strtod(fmt::format("{:.{}g}", real, digits).c_str(), nullptr);
    if (round_to_float(type, shorter) == bits) return fmt::format("{:g}", shorter);
  }
  return fmt::format("{:g}", real);
}

std::string Value::hex() const { return fmt::format("{:0{}x}", bits, bits_of(type) / 4); }

}  // namespace ascemu
