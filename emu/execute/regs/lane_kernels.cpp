// Chooses the kernel of an instruction, and has those for the rare cases, which go lane by lane in wide types.

#include "emu/execute/regs/lane_kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "emu/execute/convert.h"
#include "emu/execute/regs/lane_moves.h"
#include "isa/model/elements.h"
#include "isa/model/registers.h"

namespace ascemu::regs {
namespace {

// No instruction has more: 4-bit lanes always meet wider ones, and a pair has wide lanes.
constexpr size_t kMostLanes = kVectorBytes;
using FloatLanes = std::array<float, kMostLanes>;
using IntegerLanes = std::array<int64_t, kMostLanes>;

FloatLanes widened_floats(DType type, const std::byte* lanes, size_t count) {
  FloatLanes values;
  widen(type, lanes, values.data(), count);
  return values;
}

IntegerLanes widened_integers(DType type, const std::byte* lanes, size_t count) {
  IntegerLanes values;
  const auto read = [&]<class T>(T) {
    for (size_t i = 0; i < count; ++i) values[i] = read_lane<T>(lanes, i);
  };
  switch (type) {
    case DType::I4:
      for (size_t i = 0; i < count; ++i) values[i] = ((read_lane<uint8_t>(lanes, i / 2) >> i % 2 * 4 & 0xf) ^ 8) - 8;
      break;
    case DType::U8: read(uint8_t()); break;
    case DType::I8: read(int8_t()); break;
    case DType::U16: read(uint16_t()); break;
    case DType::I16: read(int16_t()); break;
    case DType::U32: read(uint32_t()); break;
    case DType::I32: read(int32_t()); break;
    default: read(int64_t());
  }
  return values;
}

// The low bits of each.
void store_low_bits(const KernelArgs& args, const IntegerLanes& bits) {
  const auto write = [&bits, dst = args.dst, count = args.count]<class T>(T) {
    for (size_t i = 0; i < count; ++i) write_lane<T>(dst, i, bits[i]);
  };
  switch (bits_of(args.dst_type)) {
    case 4:
      for (size_t i = 0; i < args.count; i += 2)
        write_lane<uint8_t>(args.dst, i / 2, (bits[i] & 0xf) | bits[i + 1] << 4);
      break;
    case 8: write(uint8_t()); break;
    case 16: write(uint16_t()); break;
    case 32: write(uint32_t()); break;
    default: write(uint64_t());
  }
}

template <class Lane>
void store_each(const KernelArgs& args, Lane lane) {
  IntegerLanes bits;
  for (size_t i = 0; i < args.count; ++i) bits[i] = lane(i);
  store_low_bits(args, bits);
}

void cast_integers(const KernelArgs& args) {
  const IntegerLanes values = widened_integers(args.src_type, args.src0, args.count);
  if (is_float(args.dst_type)) {
    return store_each(args, [&](size_t i) { return round_integer_to_float(args.dst_type, values[i], args.rounding); });
  }
  if (!args.saturate) return store_low_bits(args, values);
  const int64_t least = clamp_to_integer(args.dst_type, INT64_MIN);
  const int64_t most = clamp_to_integer(args.dst_type, INT64_MAX);
  store_each(args, [&](size_t i) { return std::clamp(values[i], least, most); });
}

void cast_floats_to_integers(const KernelArgs& args) {
  const FloatLanes values = widened_floats(args.src_type, args.src0, args.count);
  store_each(args, [&](size_t i) -> int64_t {
    if (args.saturate || !std::isfinite(values[i])) return round_to_integer(args.dst_type, values[i], args.rounding);
    const double whole = round_to_whole(values[i], args.rounding);
    const double magnitude = std::fabs(whole);
    const auto low = static_cast<uint64_t>(magnitude < 0x1p64 ? magnitude : std::fmod(magnitude, 0x1p64));
    return static_cast<int64_t>(whole < 0 ? 0 - low : low);
  });
}

template <bool kKeepsNan>
void cast_floats(const KernelArgs& args) {
  const FloatLanes values = widened_floats(args.src_type, args.src0, args.count);
  if (args.rounding == Rounding::Rint && !kSmallFloats.contains(args.dst_type)) {
    return narrow(args.dst_type, values.data(), args.dst, args.count, args.saturate);
  }
  store_each(args, [&](size_t i) {
    return round_to_float(args.dst_type, values[i], args.rounding,
                          args.saturate && !(kKeepsNan && std::isnan(values[i])));
  });
}

void cast_hybrid(const KernelArgs& args) {
  store_each(args, [&](size_t i) {
    return round_hybrid(args.src_type, lane_at(args.src0, bytes_of(args.src_type), i), args.saturate);
  });
}

LaneKernel cast_lane_kernel(const RegCode& code, uint64_t ctrl, KernelArgs& args) {
  const bool to_float = is_float(code.type);
  args.saturate = (ctrl & kCtrlGlobalSaturation) == 0 ? code.has(RegCode::kSaturate)
                                                      : (ctrl & (to_float ? kCtrlKeepInfNan : kCtrlWrapCasts)) == 0;
  if (code.type == DType::F8E8M0) {
    args.rounding = Rounding::Trunc;
    args.saturate = true;
    return cast_floats<true>;
  }
  if (!is_float(code.from) && !to_float) {
    args.saturate = args.saturate || bits_of(code.type) > bits_of(code.from);
    return cast_integers;
  }
  if (const LaneKernel simd = to_float || args.saturate ? cast_kernel(LaneOp::Cast, args) : nullptr) return simd;
  if (!is_float(code.from)) return cast_integers;
  if (!to_float) return cast_floats_to_integers;
  if (code.type == DType::HiF8 && CastMode{code.mode} == CastMode::Hybrid) return cast_hybrid;
  const bool fp8 = code.type == DType::F8E4M3 || code.type == DType::F8E5M2;
  return fp8 && (ctrl & kCtrlKeepFp8Nan) != 0 ? cast_floats<true> : cast_floats<false>;
}

// Unlike in the tensor API of dav-2201, NE holds for NaN.
void compare_widened(const KernelArgs& args) {
  const FloatLanes a = widened_floats(args.src_type, args.src0, args.count);
  const FloatLanes b = widened_floats(args.src_type, args.src1, args.count);
  const auto relation = static_cast<Relation>(args.scalar);
  compare_kernel(relation == Relation::NE ? Relation::EQ : relation,
                 DType::F32)({.dst = args.dst,
                              .src0 = reinterpret_cast<const std::byte*>(a.data()),
                              .src1 = reinterpret_cast<const std::byte*>(b.data()),
                              .count = args.count});
  if (relation == Relation::NE)
    std::transform(args.dst, args.dst + args.count / 8, args.dst, [](std::byte bits) { return ~bits; });
}

// `args.scalar` is 1 for a falling sequence.
void count_lanes(const KernelArgs& args) {
  const uint64_t least = lane_at(args.src1, bytes_of(args.dst_type), 0);
  const auto step = [&](size_t i) { return args.scalar != 0 ? args.count - 1 - i : i; };
  if (!is_float(args.dst_type)) return store_each(args, [&](size_t i) { return least + step(i); });
  const double first = float_from_bits(args.dst_type, least);
  store_each(args, [&](size_t i) {
    return round_to_float(args.dst_type, first + static_cast<double>(step(i)), Rounding::Rint, args.saturate);
  });
}

template <RegOp kOp, bool kFlushes>
void take_logarithms(const KernelArgs& args) {
  FloatLanes values = widened_floats(args.src_type, args.src0, args.count);
  const float least_normal = args.src_type == DType::F16 ? 0x1p-14F : 0x1p-126F;
  for (size_t i = 0; i < args.count; ++i) {
    const double value = kFlushes && std::fabs(values[i]) < least_normal ? 0 : values[i];
    values[i] = static_cast<float>(kOp == RegOp::Log2 ? std::log2(value) : std::log10(value));
  }
  narrow(args.dst_type, values.data(), args.dst, args.count, args.saturate);
}

// `args.scalar` is the RegOp.
void compute_complex(const KernelArgs& args) {
  const DType part = part_type_of(args.src_type);
  const FloatLanes first = widened_floats(part, args.src0, 2 * args.count);
  const FloatLanes second = widened_floats(part, args.src1, 2 * args.count);
  const auto op = static_cast<RegOp>(args.scalar);
  const auto rounded = [&](double value) -> uint64_t {
    return round_to_float(part, value, Rounding::Rint, args.saturate);
  };
  const auto joined = [&](double real, double imaginary) {
    return rounded(real) | rounded(imaginary) << bits_of(part);
  };
  store_each(args, [&](size_t i) {
    const double a = first[2 * i];
    const double b = first[2 * i + 1];
    const double c = second[2 * i];
    const double d = second[2 * i + 1];
    switch (op) {
      case RegOp::Add: return joined(a + c, b + d);
      case RegOp::Sub: return joined(a - c, b - d);
      case RegOp::Mul: return joined(a * c - b * d, a * d + b * c);
      case RegOp::Div: return joined((a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d));
      default: return rounded(std::sqrt(a * a + b * b));
    }
  });
}

// `args.scalar` is the RegOp. The lanes have at most 32 bits.
void compute_saturating(const KernelArgs& args) {
  const IntegerLanes a = widened_integers(args.src_type, args.src0, args.count);
  const IntegerLanes b = widened_integers(args.src_type, args.src1, args.count);
  const auto exact = [op = static_cast<RegOp>(args.scalar)](int64_t x, int64_t y) -> int64_t {
    int64_t product = 0;
    switch (op) {
      case RegOp::Add: return x + y;
      case RegOp::Sub: return x - y;
      case RegOp::Neg: return -x;
      case RegOp::Abs: return std::abs(x);
      default: return __builtin_mul_overflow(x, y, &product) ? INT64_MAX : product;
    }
  };
  store_each(args, [&](size_t i) { return clamp_to_integer(args.dst_type, exact(a[i], b[i])); });
}

}  // namespace

LaneKernel register_kernel(const RegCode& code, uint64_t ctrl, KernelArgs& args) {
  using enum RegOp;
  args.dst_type = code.type;
  args.src_type = code.from;
  args.scalar = code.op == Compare || code.op == Arange ? code.mode : index_of(code.op);
  if (code.op == Cast || code.op == Truncate) args.rounding = rounding_of(CastMode{code.mode});
  if (code.op == Cast) return cast_lane_kernel(code, ctrl, args);
  if (code.op == Compare) {
    if (!is_float(code.from)) return integer_compare_kernel(code.from);
    const Relation relation{code.mode};
    return code.from == DType::BF16 || relation == Relation::NE ? compare_widened : compare_kernel(relation, code.from);
  }
  args.saturate = (code.type == DType::F16 || code.type == DType::C32) && code.op != Truncate &&
                  (ctrl & (kCtrlKeepInfNan | kCtrlGlobalSaturation)) == kCtrlGlobalSaturation;
  if (code.op == Arange) return count_lanes;
  if (kComplexTypes.contains(code.from)) return compute_complex;
  const bool keeps = code.has(RegCode::kKeepSubnormals);
  if (code.op == Log2) return keeps ? take_logarithms<Log2, false> : take_logarithms<Log2, true>;
  if (code.op == Log10) return keeps ? take_logarithms<Log10, false> : take_logarithms<Log10, true>;
  const bool bitwise = code.op == And || code.op == Or || code.op == Xor || code.op == Not;
  if (is_float(code.from) && !bitwise) return float_lane_kernel(code, args);
  const bool can_overflow = code.op == Add || code.op == Sub || code.op == Mul || code.op == Neg || code.op == Abs;
  if (can_overflow && bits_of(code.type) < 64 && (ctrl & kCtrlSaturateIntegers) != 0) return compute_saturating;
  return integer_lane_kernel(code.op, args);
}

}  // namespace ascemu::regs
