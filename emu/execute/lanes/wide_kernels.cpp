// The kernels for the rare cases, which go lane by lane in wide types.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "emu/execute/convert.h"
#include "emu/execute/lanes/arrays.h"
#include "emu/execute/lanes/families.h"
#include "isa/model/elements.h"

namespace ascemu::wide {
namespace {

// A complex lane has two.
using FloatLanes = std::array<float, 2 * kPieceLanes>;
using IntegerLanes = std::array<int64_t, kPieceLanes>;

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

void round_floats(const KernelArgs& args, bool keeps_nan) {
  const FloatLanes values = widened_floats(args.src_type, args.src0, args.count);
  if (args.rounding == Rounding::Rint && !kSmallFloats.contains(args.dst_type)) {
    return narrow(args.dst_type, values.data(), args.dst, args.count, args.saturate);
  }
  store_each(args, [&](size_t i) {
    return round_to_float(args.dst_type, values[i], args.rounding,
                          args.saturate && !(keeps_nan && std::isnan(values[i])));
  });
}

void find_logarithms(const KernelArgs& args, bool flushes) {
  FloatLanes values = widened_floats(args.src_type, args.src0, args.count);
  const float least_normal = args.src_type == DType::F16 ? 0x1p-14F : 0x1p-126F;
  for (size_t i = 0; i < args.count; ++i) {
    const double value = flushes && std::fabs(values[i]) < least_normal ? 0 : values[i];
    values[i] = static_cast<float>(args.op == LaneOp::Log2 ? std::log2(value) : std::log10(value));
  }
  narrow(args.dst_type, values.data(), args.dst, args.count, args.saturate);
}

uint64_t bits_of_double(int64_t value, Rounding rounding) {
  const int excess = std::bit_width(value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value)) -
                     std::numeric_limits<double>::digits;
  if (excess <= 0) return std::bit_cast<uint64_t>(static_cast<double>(value));
  // The last kept bit and those below it are few enough to be rounded exactly.
  const int64_t low = value % (int64_t{2} << excess);
  const double rounded = std::ldexp(round_to_whole(std::ldexp(static_cast<double>(low), -excess), rounding), excess);
  return std::bit_cast<uint64_t>(static_cast<double>(value - low) + rounded);
}

}  // namespace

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

void cast_floats(const KernelArgs& args) { round_floats(args, false); }

void cast_floats_keeping_nan(const KernelArgs& args) { round_floats(args, true); }

void cast_doubles(const KernelArgs& args) {
  store_each(args, [&](size_t i) -> uint64_t {
    const int64_t bits = read_lane<int64_t>(args.src0, i);
    if (args.dst_type == DType::F64) return bits_of_double(bits, args.rounding);
    const auto value = std::bit_cast<double>(bits);
    if (is_float(args.dst_type)) return round_to_float(args.dst_type, value, args.rounding, args.saturate);
    return round_to_integer(args.dst_type, value, args.rounding);
  });
}

void cast_hybrid(const KernelArgs& args) {
  store_each(args, [&](size_t i) {
    return round_hybrid(args.src_type, lane_at(args.src0, bytes_of(args.src_type), i), args.saturate);
  });
}

// NE holds for NaN.
void compare_floats(const KernelArgs& args) {
  const FloatLanes a = widened_floats(args.src_type, args.src0, args.count);
  const FloatLanes b = widened_floats(args.src_type, args.src1, args.count);
  const Relation relation = *args.relation;
  float_compare_kernel(relation == Relation::NE ? Relation::EQ : relation,
                       DType::F32)({.dst = args.dst,
                                    .src0 = reinterpret_cast<const std::byte*>(a.data()),
                                    .src1 = reinterpret_cast<const std::byte*>(b.data()),
                                    .count = args.count});
  if (relation == Relation::NE)
    std::transform(args.dst, args.dst + args.count / 8, args.dst, [](std::byte bits) { return ~bits; });
}

void count_lanes(const KernelArgs& args) {
  const uint64_t least = lane_at(args.src1, bytes_of(args.dst_type), 0);
  const auto position = [&](size_t i) { return args.position + static_cast<int64_t>(i) * args.position_step; };
  if (!is_float(args.dst_type)) return store_each(args, [&](size_t i) { return least + position(i); });
  const double first = float_from_bits(args.dst_type, least);
  store_each(args, [&](size_t i) {
    const double value = first + static_cast<double>(position(i));
    if (args.dst_type == DType::F32 && !std::isnan(value)) return std::bit_cast<uint32_t>(static_cast<float>(value));
    return round_to_float(args.dst_type, value, Rounding::Rint, args.saturate);
  });
}

void add_dequantize_relu(const KernelArgs& args) {
  const float scale = float_from_bits(DType::F16, args.scalar);
  store_each(args, [&](size_t i) {
    const int64_t sum = int64_t{read_lane<int32_t>(args.src0, i)} + read_lane<int32_t>(args.src1, i);
    const float value =
        static_cast<float>(args.saturate ? clamp_to_integer(DType::I32, sum) : static_cast<int32_t>(sum)) * scale;
    return round_to_float(DType::F16, value <= 0 ? 0 : value, Rounding::Rint, args.saturate);
  });
}

void take_logarithms(const KernelArgs& args) { find_logarithms(args, false); }

void take_logarithms_of_normals(const KernelArgs& args) { find_logarithms(args, true); }

void compute_complex(const KernelArgs& args) {
  const DType part = part_type_of(args.src_type);
  const FloatLanes first = widened_floats(part, args.src0, 2 * args.count);
  const FloatLanes second = widened_floats(part, args.src1, 2 * args.count);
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
    switch (args.op) {
      case LaneOp::Add: return joined(a + c, b + d);
      case LaneOp::Sub: return joined(a - c, b - d);
      case LaneOp::Mul: return joined(a * c - b * d, a * d + b * c);
      case LaneOp::Div: return joined((a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d));
      default: return rounded(std::sqrt(a * a + b * b));
    }
  });
}

// The lanes have at most 32 bits.
void compute_saturating(const KernelArgs& args) {
  const IntegerLanes a = widened_integers(args.src_type, args.src0, args.count);
  const IntegerLanes b = widened_integers(args.src_type, args.src1, args.count);
  const auto exact = [op = args.op](int64_t x, int64_t y) -> int64_t {
    int64_t product = 0;
    switch (op) {
      case LaneOp::Add: return x + y;
      case LaneOp::Sub: return x - y;
      case LaneOp::AddRelu: return std::max<int64_t>(x + y, 0);
      case LaneOp::SubRelu: return std::max<int64_t>(x - y, 0);
      case LaneOp::Neg: return -x;
      case LaneOp::Abs: return std::abs(x);
      default: return __builtin_mul_overflow(x, y, &product) ? INT64_MAX : product;
    }
  };
  store_each(args, [&](size_t i) { return clamp_to_integer(args.dst_type, exact(a[i], b[i])); });
}

}  // namespace ascemu::wide
