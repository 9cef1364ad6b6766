#include "tests/kernel/vector_aiv/reference.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ascemu::test {
namespace {

bool is_unsigned(DType type) { return DTypeSet(DType::U8, DType::U16, DType::U32).contains(type); }

Exact whole(Exact value, CastMode mode) {
  switch (mode) {
    case CastMode::Floor: return std::floor(value);
    case CastMode::Ceil: return std::ceil(value);
    case CastMode::Round: return std::round(value);
    case CastMode::Trunc: return std::trunc(value);
    case CastMode::Odd: {
      const Exact cut = std::trunc(value);
      return cut != value && std::fmod(cut, 2) == 0 ? cut + std::copysign(1, value) : cut;
    }
    default: return std::rint(value);
  }
}

uint64_t encode_float(DType type, Exact value, CastMode mode, bool saturate) {
  saturate = saturate && type != DType::F32;
  if (std::isnan(value)) return saturate ? 0 : low_bits(bits_of(type) - 1);
  const int digits = type == DType::F16 ? 10 : type == DType::BF16 ? 7 : 23;
  const int top = type == DType::F16 ? 15 : 127;
  const Exact most = std::ldexp(2 - std::ldexp(1.0, -digits), top);
  if (std::isfinite(value) && value != 0) {
    const Exact step = std::ldexp(Exact{1}, std::max(std::ilogb(value), 1 - top) - digits);
    value = whole(value / step, mode) * step;
    const bool inwards =
        mode == CastMode::Trunc || mode == CastMode::Odd || mode == (value > 0 ? CastMode::Floor : CastMode::Ceil);
    if (std::fabs(value) > most) value = std::copysign(inwards ? most : INFINITY, value);
  }
  if (saturate) value = std::clamp(value, -most, most);
  const auto single = static_cast<float>(value);
  if (type == DType::F16) return std::bit_cast<uint16_t>(static_cast<_Float16>(single));
  return std::bit_cast<uint32_t>(single) >> (32 - bits_of(type));
}

// Arm's FRECPE and FRSQRTE, which work on integers.
Exact arm_reciprocal(Exact x) {
  if (x == 0 || !std::isfinite(x)) return 1 / x;
  const int exponent = std::ilogb(x);
  const auto a = static_cast<int>(std::ldexp(std::fabs(x), 8 - exponent)) * 2 + 1;
  const int estimate = ((1 << 19) / a + 1) / 2;
  return std::copysign(std::ldexp(Exact{1} * estimate, -9 - exponent), x);
}

Exact arm_rsqrt(Exact x) {
  if (x <= 0 || !std::isfinite(x)) return 1 / std::sqrt(x);
  const int quarter = (std::ilogb(x) + 2) & ~1;
  auto a = static_cast<int64_t>(std::ldexp(x, 9 - quarter));
  a = a < 256 ? a * 2 + 1 : (a / 2 * 2 + 1) * 2;
  int64_t b = 512;
  while (a * (b + 1) * (b + 1) < (1 << 28)) ++b;
  const int64_t estimate = (b + 1) / 2;
  return std::ldexp(Exact{1} * estimate, -8 - quarter / 2);
}

Exact larger(Exact a, Exact b) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}

uint64_t shifted(const LaneWise& insn, Exact value) {
  const auto wide = static_cast<int64_t>(value);
  if (insn.op == LaneOp::ShiftLeft) return static_cast<uint64_t>(wide) << insn.scalar;
  const bool rounds = insn.op == LaneOp::ShiftRightRound && !is_unsigned(insn.src_type);
  return (wide + (rounds ? (int64_t{1} << insn.scalar) / 2 : 0)) >> insn.scalar;
}

}  // namespace

Exact decode(DType type, uint64_t bits) {
  if (type == DType::F16) return static_cast<float>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
  if (is_float(type)) return std::bit_cast<float>(static_cast<uint32_t>(bits << (32 - bits_of(type))));
  const uint32_t above = 64 - bits_of(type);
  return is_unsigned(type) ? static_cast<Exact>(bits) : static_cast<int64_t>(bits << above) >> above;
}

uint64_t encode(DType type, Exact value, CastMode mode, bool saturate) {
  if (is_float(type)) return encode_float(type, value, mode, saturate);
  const Exact range = std::ldexp(Exact{1}, static_cast<int>(bits_of(type)));
  const Exact least = is_unsigned(type) ? 0 : -range / 2;
  const Exact limited = std::isnan(value) ? 0 : std::clamp(whole(value, mode), least, least + range - 1);
  return static_cast<uint64_t>(static_cast<int64_t>(limited)) & low_bits(bits_of(type));
}

uint64_t element(const Bytes& memory, int64_t bit, uint32_t bits) {
  uint64_t value = 0;
  __builtin_memcpy(&value, memory.data() + bit / 8, (bits + 7) / 8);
  return value >> bit % 8 & low_bits(bits);
}

void set_element(Bytes& memory, int64_t bit, uint32_t bits, uint64_t value) {
  if (bits < 8) value = (memory[bit / 8] & ~(low_bits(bits) << bit % 8)) | (value & low_bits(bits)) << bit % 8;
  __builtin_memcpy(memory.data() + bit / 8, &value, (bits + 7) / 8);
}

int64_t lane_bit(const Strided& operand, DType type, uint32_t repeat, uint32_t lane) {
  const uint32_t bit = lane * bits_of(type);
  return operand.at.offset * 8 +
         (int64_t{repeat} * operand.repeat_stride + int64_t{bit / 256} * operand.block_stride) * 256 + bit % 256;
}

std::vector<ActiveLane> active_lanes(const LaneMask& mask, uint32_t width) {
  std::vector<ActiveLane> lanes;
  const bool counted = mask.mode == MaskMode::Count;
  for (uint32_t i = 0; i < (counted ? mask.low : mask.repeat * width); ++i) {
    const uint32_t lane = i % width;
    if (counted || ((lane < 64 ? mask.low : mask.high) >> lane % 64 & 1) != 0) lanes.push_back({i / width, lane});
  }
  return lanes;
}

uint64_t reference_lane(const LaneWise& insn, uint64_t src0, uint64_t src1, uint64_t old, int64_t position) {
  using enum LaneOp;
  const DType to = insn.dst_type;
  const DType from = insn.src_type;
  const Exact a = decode(from, src0);
  const Exact b = decode(from, src1);
  const Exact scalar = decode(from, insn.scalar);
  const Exact scale = decode(DType::F16, insn.scalar);
  const auto bits_in = [&](DType type, Exact value) {
    if (is_float(type) || insn.saturate) return encode(type, value, CastMode::Rint, insn.saturate);
    return static_cast<uint64_t>(static_cast<int64_t>(value)) & low_bits(bits_of(type));
  };
  const auto held = [&](DType type, Exact value) { return decode(type, bits_in(type, value)); };
  const auto result = [&](Exact value) { return bits_in(to, value); };
  const auto cast = [&](Exact value) {
    return encode(to, is_float(from) ? held(from, value) : value, CastMode::Rint, insn.saturate);
  };
  switch (insn.op) {
    case Add: return result(a + b);
    case Sub: return result(a - b);
    case Mul: return result(a * b);
    case Div: return result(a / b);
    case Max: return result(larger(a, b));
    case Min: return result(-larger(-a, -b));
    case And: return src0 & src1;
    case Or: return src0 | src1;
    case AddRelu: return result(larger(held(to, a + b), 0));
    case SubRelu: return result(larger(held(to, a - b), 0));
    case MulAddDst: return result(held(to, a * b) + decode(to, old));
    case FusedMulAdd: return result(held(to, a * decode(to, old)) + b);
    case MulAddRelu: return result(larger(held(to, a * decode(to, old)) + b, 0));
    case AddReluCast: return cast(larger(a + b, 0));
    case SubReluCast: return cast(larger(a - b, 0));
    case MulCast: return cast(a * b);
    case AddDeqRelu: return result(larger(held(DType::F32, held(DType::F32, held(from, a + b)) * scale), 0));
    case Adds: return result(a + scalar);
    case Muls: return result(a * scalar);
    case Maxs: return result(larger(a, scalar));
    case Mins: return result(-larger(-a, -scalar));
    case LeakyRelu: return result(std::signbit(a) ? a * scalar : a);
    case Axpy: return result(held(to, a * scalar) + decode(to, old));
    case ShiftLeft:
    case ShiftRight:
    case ShiftRightRound: return shifted(insn, a) & low_bits(bits_of(to));
    case Exp: return result(std::exp(a));
    case Ln: return result(std::log(a));
    case Abs: return result(std::fabs(a));
    case Reciprocal: return result(arm_reciprocal(a));
    case Sqrt: return result(std::sqrt(a));
    case Rsqrt: return result(arm_rsqrt(a));
    case Relu: return result(larger(a, 0));
    case Not: return src0 ^ 0xffff;
    case Copy: return src0;
    case Cast: return encode(to, to == from ? whole(a, insn.cast_mode) + 0 : a, insn.cast_mode, insn.saturate);
    case Dequantize: return result(held(DType::F32, held(DType::F32, a) * scale));
    case Duplicate: return insn.scalar;
    case Index:
      return is_float(to) ? result(static_cast<double>(scalar + position))
                          : (insn.scalar + position) & low_bits(bits_of(to));
    default: return 0;
  }
}

}  // namespace ascemu::test
