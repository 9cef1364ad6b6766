#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

#include "emu/execute/convert.h"
#include "emu/execute/lanes/kernel.h"

namespace ascemu {
namespace {

// Of a signed type of 16 bits or more.
int64_t read_signed(const std::byte* array, DType type, size_t index) {
  if (type == DType::I16) return reinterpret_cast<const int16_t*>(array)[index];
  if (type == DType::I32) return reinterpret_cast<const int32_t*>(array)[index];
  return reinterpret_cast<const int64_t*>(array)[index];
}

// `lane` gives the bits of each result, which has 16 bits or more.
template <class Lane>
void write_each(const KernelArgs& args, Lane lane) {
  for (size_t i = 0; i < args.count; ++i) {
    const auto bits = static_cast<uint64_t>(lane(i));
    switch (bits_of(args.dst_type)) {
      case 16: reinterpret_cast<uint16_t*>(args.dst)[i] = static_cast<uint16_t>(bits); break;
      case 32: reinterpret_cast<uint32_t*>(args.dst)[i] = static_cast<uint32_t>(bits); break;
      default: reinterpret_cast<uint64_t*>(args.dst)[i] = bits;
    }
  }
}

template <class Combine>
void saturating_kernel(const KernelArgs& args) {
  write_each(args, [&](size_t i) {
    const int64_t exact = Combine()(read_signed(args.src0, args.src_type, i),
                                    read_signed(args.src1, args.src_type, i & args.src1_index_mask));
    return clamp_to_integer(args.dst_type, exact);
  });
}

template <class Combine>
struct ThenRelu {
  int64_t operator()(int64_t a, int64_t b) const { return std::max<int64_t>(Combine()(a, b), 0); }
};

template <class To, class From>
void resize_integers(const KernelArgs& args) {
  const auto* from = reinterpret_cast<const From*>(args.src0);
  std::transform(from, from + args.count, reinterpret_cast<To*>(args.dst),
                 [](int64_t value) { return static_cast<To>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX)); });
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

void double_cast_kernel(const KernelArgs& args) {
  write_each(args, [&](size_t i) -> uint64_t {
    const int64_t bits = read_signed(args.src0, DType::I64, i);
    if (args.dst_type == DType::F64) return bits_of_double(bits, args.rounding);
    const auto value = std::bit_cast<double>(bits);
    if (is_float(args.dst_type)) return round_to_float(args.dst_type, value, args.rounding, args.saturate);
    return round_to_integer(args.dst_type, value, args.rounding);
  });
}

void multiply_high_kernel(const KernelArgs& args) {
  write_each(args, [&](size_t i) -> uint64_t {
    const int64_t a = read_signed(args.src0, DType::I32, i);
    const int64_t b = read_signed(args.src1, DType::I32, i);
    return args.src_type == DType::I32 ? a * b >> 32
                                       : uint64_t{static_cast<uint32_t>(a)} * static_cast<uint32_t>(b) >> 32;
  });
}

// To or from int64_t or double, and from int32_t to float.
void wide_cast_kernel(const KernelArgs& args) {
  if (args.dst_type == DType::F64 || args.src_type == DType::F64) return double_cast_kernel(args);
  if (args.dst_type == DType::I32) return resize_integers<int32_t, int64_t>(args);
  if (args.src_type == DType::I32 && args.dst_type == DType::I64) return resize_integers<int64_t, int32_t>(args);
  write_each(args, [&](size_t i) -> int64_t {
    if (args.src_type == DType::F32) {
      return round_to_integer(args.dst_type, reinterpret_cast<const float*>(args.src0)[i], args.rounding);
    }
    return round_integer_to_float(args.dst_type, read_signed(args.src0, args.src_type, i), args.rounding);
  });
}

void add_deq_relu_kernel(const KernelArgs& args) {
  const float scale = float_from_bits(DType::F16, args.scalar);
  write_each(args, [&](size_t i) {
    const int64_t sum = read_signed(args.src0, DType::I32, i) + read_signed(args.src1, DType::I32, i);
    const float value =
        static_cast<float>(args.saturate ? clamp_to_integer(DType::I32, sum) : static_cast<int32_t>(sum)) * scale;
    return round_to_float(DType::F16, value <= 0 ? 0 : value, Rounding::Rint, args.saturate);
  });
}

void index_kernel(const KernelArgs& args) {
  const double first = is_float(args.dst_type) ? float_from_bits(args.dst_type, args.scalar) : 0;
  write_each(args, [&](size_t i) -> int64_t {
    const int64_t position = args.position + static_cast<int64_t>(i);
    if (!is_float(args.dst_type)) return args.scalar + position;
    const double value = first + static_cast<double>(position);
    if (args.dst_type == DType::F32 && !std::isnan(value)) return std::bit_cast<uint32_t>(static_cast<float>(value));
    return round_to_float(args.dst_type, value, Rounding::Rint, args.saturate);
  });
}

}  // namespace

LaneKernel scalar_kernel(LaneOp op) {
  switch (op) {
    case LaneOp::Add:
    case LaneOp::Adds: return saturating_kernel<std::plus<>>;
    case LaneOp::Sub: return saturating_kernel<std::minus<>>;
    case LaneOp::Mul:
    case LaneOp::Muls: return saturating_kernel<std::multiplies<>>;
    case LaneOp::AddRelu: return saturating_kernel<ThenRelu<std::plus<>>>;
    case LaneOp::SubRelu: return saturating_kernel<ThenRelu<std::minus<>>>;
    case LaneOp::Cast: return wide_cast_kernel;
    case LaneOp::AddDeqRelu: return add_deq_relu_kernel;
    case LaneOp::MulHigh: return multiply_high_kernel;
    case LaneOp::Index: return index_kernel;
    default: return nullptr;
  }
}

}  // namespace ascemu
