// The arithmetic that threads leave to the emulator.

#include "emu/execute/simt/arithmetic.h"

#include <bit>
#include <cmath>

#include "emu/execute/convert.h"
#include "emu/execute/lanes/kernel.h"
#include "isa/model/elements.h"

namespace ascemu {
namespace {

uint64_t low_part(uint64_t bits, uint32_t bytes) {
  return bytes >= sizeof bits ? bits : bits & ((uint64_t{1} << 8 * bytes) - 1);
}

uint64_t float_result(SimtAtomic op, DType type, uint64_t old, uint64_t value) {
  const float x = float_from_bits(type, old);
  const float y = float_from_bits(type, value);
  if (op == SimtAtomic::Max || op == SimtAtomic::Min)
    return std::isnan(x) || (op == SimtAtomic::Max ? y > x : y < x) ? value : old;
  const float sum = op == SimtAtomic::Add ? x + y : x - y;
  return type == DType::F32 && !std::isnan(sum) ? std::bit_cast<uint32_t>(sum) : round_to_float(type, sum);
}

uint64_t integer_result(SimtAtomic op, DType type, uint64_t old, uint64_t value) {
  const bool is_more = kSignedTypes.contains(type)
                           ? sign_extended(value, bits_of(type)) > sign_extended(old, bits_of(type))
                           : value > old;
  switch (op) {
    case SimtAtomic::Add: return old + value;
    case SimtAtomic::Sub: return old - value;
    case SimtAtomic::Max: return is_more ? value : old;
    case SimtAtomic::Min: return is_more ? old : value;
    case SimtAtomic::Inc: return old >= value ? 0 : old + 1;
    case SimtAtomic::Dec: return old == 0 || old > value ? value : old - 1;
    case SimtAtomic::And: return old & value;
    case SimtAtomic::Or: return old | value;
    default: return old ^ value;
  }
}

// Rounded to odd, so that rounding it again to a float is right.
double integer_value(DType type, uint64_t bits) {
  const bool negative = kSignedTypes.contains(type) && sign_extended(bits, bits_of(type)) < 0;
  uint64_t magnitude = negative ? 0 - static_cast<uint64_t>(sign_extended(bits, bits_of(type))) : bits;
  constexpr uint64_t kLost = (uint64_t{1} << 11) - 1;
  if (magnitude >> 53 != 0 && (magnitude & kLost) != 0) magnitude = (magnitude & ~kLost) | (kLost + 1);
  return negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

}  // namespace

uint64_t atomic_result(SimtAtomic op, DType type, uint32_t bytes, uint64_t old, uint64_t value, uint64_t compared) {
  if (op == SimtAtomic::Exch) return value;
  if (op == SimtAtomic::Cas) return old == compared ? value : old;
  const uint32_t size = bytes_of(type);
  uint64_t result = 0;
  for (uint32_t shift = 0; shift < 8 * bytes; shift += 8 * size) {
    const auto combine = is_float(type) ? float_result : integer_result;
    result |= low_part(combine(op, type, low_part(old >> shift, size), low_part(value >> shift, size)), size) << shift;
  }
  return result;
}

uint64_t convert_scalar(DType to, DType from, uint64_t bits, CastMode mode, bool saturate) {
  const Rounding rounding = rounding_of(mode);
  const double value = from == DType::F64 ? std::bit_cast<double>(bits)
                       : is_float(from)   ? float_from_bits(from, bits)
                                          : integer_value(from, bits);
  if (!is_float(to)) {
    if (to != DType::U64 || !(value >= 0x1p63)) return round_to_integer(to, value, rounding);
    return value >= 0x1p64 ? UINT64_MAX : static_cast<uint64_t>(value);
  }
  saturate = cast_saturates(core_registers()[Register::Ctrl], to, saturate);
  if (mode == CastMode::Hybrid && to == DType::HiF8) return round_hybrid(from, bits, saturate);
  // The sum turns -0 into +0.
  return round_to_float(to, to == from ? round_to_whole(value, rounding) + 0.0 : value, rounding, saturate);
}

}  // namespace ascemu
