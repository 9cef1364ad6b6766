#include "isa/model/insn/cube/mmad.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include "emu/base/per_thread.h"
#include "emu/execute/convert.h"
#include "emu/execute/cube/multiply.h"
#include "emu/execute/cube/transpose.h"
#include "emu/execute/define_kind.h"
#include "isa/model/small_float.h"

namespace ascemu {
namespace {

struct alignas(64) FractalBuffer {
  std::byte bytes[kFractalBytes];
};

uint32_t round_to_hf32(uint32_t bits, uint32_t fraction_bits, Hf32Rounding rounding) {
  if (!std::isfinite(std::bit_cast<float>(bits))) return bits;
  const uint32_t last_place = 1U << (std::numeric_limits<float>::digits - 1 - fraction_bits);
  const bool tie_goes_up = rounding == Hf32Rounding::TiesAway || (bits & last_place) != 0;
  return (bits + last_place / 2 - (tie_goes_up ? 0 : 1)) & ~(last_place - 1);
}

// Presents an operand as whole fractals of a type that `accumulate` knows: padding is zero, 4-bit integers have become
// 8-bit ones, small floats have become floats and been scaled, and HF32 inputs are rounded.
class MmadOperand {
 public:
  MmadOperand(const MatMul& mmad, const ExecContext& context, const Fractals& fractals, uint32_t lines, DType stored)
      : mmad_(mmad), unit_(context), fractals_(fractals), lines_(lines), stored_(stored) {}

  DType type() const {
    return stored_ == DType::I4 ? DType::I8 : kSmallFloats.contains(stored_) ? DType::F32 : stored_;
  }

  // Valid until the next call.
  const std::byte* fractal(uint32_t line_tile, uint32_t depth_tile) {
    const bool as_it_lies = line_tile < lines_ / kFractalRows && depth_tile < plain_depth_tiles_;
    return as_it_lies ? unit_.at(fractals_.tile(line_tile, depth_tile)) : rewrite(line_tile, depth_tile);
  }

 private:
  bool rounded() const { return mmad_.type == DType::F32 && mmad_.hf32 != Hf32Rounding::Off; }

  const std::byte* rewrite(uint32_t line_tile, uint32_t depth_tile) {
    const uint32_t lines = std::min(kFractalRows, lines_ - line_tile * kFractalRows);
    if (kSmallFloats.contains(stored_)) return decode_floats(line_tile * kFractalRows, lines, depth_tile);
    const uint32_t bytes = std::min(kBlockBytes, mmad_.k * bytes_of(mmad_.type) - depth_tile * kBlockBytes);
    if (mmad_.type == DType::I4) {
      const int64_t half_line = depth_tile % 2 * kBlockBytes / 2;
      return unpack_nibbles(unit_.at(fractals_.tile(line_tile, depth_tile / 2) + half_line), lines, bytes);
    }
    const std::byte* from = unit_.at(fractals_.tile(line_tile, depth_tile));
    buffer_ = {};
    for (uint32_t line = 0; line < lines; ++line) {
      std::memcpy(buffer_.bytes + line * kBlockBytes, from + line * kBlockBytes, bytes);
    }
    if (rounded()) round_buffer();
    return buffer_.bytes;
  }

  const std::byte* unpack_nibbles(const std::byte* from, uint32_t lines, uint32_t count) {
    buffer_ = {};
    for (uint32_t line = 0; line < lines; ++line) {
      for (uint32_t i = 0; i < count; ++i) {
        const int nibble = std::to_integer<int>(from[line * kBlockBytes + i / 2] >> (i % 2 * 4)) & 0xf;
        buffer_.bytes[line * kBlockBytes + i] = static_cast<std::byte>((nibble ^ 8) - 8);
      }
    }
    return buffer_.bytes;
  }

  const std::byte* decode_floats(uint32_t first_line, uint32_t lines, uint32_t depth_tile) {
    constexpr uint32_t kWidth = line_elements(DType::F32);
    const uint32_t first = depth_tile * kWidth;
    const uint32_t count = std::min(kWidth, mmad_.k - first);
    const uint32_t bits = bits_of(stored_);
    const float* values = small_float_values(stored_);
    const float* scales = small_float_values(DType::F8E8M0);
    buffer_ = {};
    auto* to = reinterpret_cast<float*>(buffer_.bytes);
    for (uint32_t line = first_line; line < first_line + lines; ++line, to += kWidth) {
      const auto* from = reinterpret_cast<const uint8_t*>(unit_.at(fractals_.byte(line, first * bits / 8)));
      const float scale =
          mmad_.scaled ? scales[std::to_integer<uint8_t>(*unit_.at(mmad_.scale_of(fractals_.at, line, first)))] : 1;
      for (uint32_t i = 0; i < count; ++i) to[i] = values[from[i * bits / 8] >> (i * bits % 8)] * scale;
    }
    return buffer_.bytes;
  }

  void round_buffer() {
    const uint32_t fraction_bits = cube_of(unit_.generation()).hf32_fraction_bits;
    for (uint32_t& bits : std::span(reinterpret_cast<uint32_t*>(buffer_.bytes), kFractalBytes / sizeof(float))) {
      bits = round_to_hf32(bits, fraction_bits, mmad_.hf32);
    }
  }

  FractalBuffer buffer_;
  const MatMul& mmad_;
  const ExecContext& unit_;
  Fractals fractals_;
  uint32_t lines_;
  DType stored_;
  uint32_t plain_depth_tiles_ = type() != stored_ || rounded() ? 0 : mmad_.left_depth() / kBlockBytes;
};

// Spreads one strip of sparse weights over the whole of k, in the layout of Product::right. Of each two weights, the
// first is 0 to 2 places into its group of four, and the second 1 to 3.
void expand_sparse_strip(const MatMul& mmad, const ExecContext& context, uint32_t strip, std::span<uint32_t> words) {
  std::ranges::fill(words, 0);
  auto* weights = reinterpret_cast<int16_t*>(words.data());
  const Fractals right = mmad.right();
  for (uint32_t column = 0; column < std::min(kStripColumns, mmad.n - strip * kStripColumns); ++column) {
    for (uint32_t i = 0; i < mmad.right_depth(); ++i) {
      const Ref weight = right.byte(strip * kStripColumns + column, i);
      const uint32_t index = std::to_integer<uint32_t>(*context.at(sparse_index_of(weight)) >> (i % 4 * 2)) & 3;
      const uint32_t depth = i / 2 * 4 + std::min(index + i % 2, 3U);
      if (depth >= mmad.k) continue;
      weights[(depth / 2 * kStripColumns + column) * 2 + depth % 2] += std::to_integer<int8_t>(*context.at(weight));
    }
  }
}

void start_sums(const MatMul& mmad, ExecContext& context) {
  if (mmad.start == MmadStart::Result) return;
  std::memset(context.at(mmad.c), 0, mmad.result_bytes());
  if (mmad.start == MmadStart::Zero) return;
  for (uint32_t column = 0; column < mmad.n; column += kStripColumns) {
    const std::byte* bias = context.at(mmad.bias + column * kSumBytes);
    const uint32_t bytes = std::min(kStripColumns, mmad.n - column) * kSumBytes;
    for (uint32_t row = 0; row < mmad.m; ++row) std::memcpy(context.at(mmad.sum_at(row, column)), bias, bytes);
  }
}

void saturate_sums(std::span<float> sums) {
  constexpr float kMost = std::numeric_limits<float>::max();
  for (float& sum : sums) sum = std::isnan(sum) ? 0 : std::clamp(sum, -kMost, kMost);
}

uint32_t* mmad_scratch(size_t words) {
  auto& scratch = per_thread([] { return std::vector<FractalBuffer>(); });
  scratch.resize(std::max(scratch.size(), ceil_div(words * sizeof(uint32_t), sizeof(FractalBuffer))));
  return reinterpret_cast<uint32_t*>(scratch.data());
}

}  // namespace

void execute(const MatMul& mmad, ExecContext& context) {
  if (mmad.empty()) return;
  start_sums(mmad, context);
  MmadOperand a(mmad, context, mmad.left(), mmad.m, mmad.type);
  MmadOperand b(mmad, context, mmad.right(), mmad.n, mmad.right_type());
  const DType type = a.type() == DType::U8 ? DType::I8 : a.type();
  const size_t sum_count = mmad.result_bytes() / mmad.sum_bytes();
  const int64_t strip_bytes = mmad.strip_bytes() / mmad.sum_bytes() * kSumBytes;
  std::byte* sums = context.at(mmad.c);
  std::vector<FractalBuffer> wide_sums(mmad.half_sums ? sum_count * kSumBytes / kFractalBytes : 0);
  if (mmad.half_sums) {
    widen(DType::F16, sums, reinterpret_cast<float*>(wide_sums.data()), sum_count);
    sums = wide_sums.data()->bytes;
  }
  const uint32_t depth_tiles = ceil_div(uint32_t{mmad.k}, line_elements(type));
  const size_t tile = tile_words(type) * kFractalRows;
  const size_t band = tile * depth_tiles;
  uint32_t* const left = mmad_scratch((mmad.row_tiles() + kProductStrips) * band);
  uint32_t* const right = left + mmad.row_tiles() * band;

  for (uint32_t line = 0; line < mmad.row_tiles(); ++line) {
    for (uint32_t depth = 0; depth < depth_tiles; ++depth) {
      widen_fractal(a.type(), a.fractal(line, depth), left + line * band + depth * tile);
    }
  }

  const auto widen_strip = [&](uint32_t strip, uint32_t* to) {
    if (mmad.sparse) return expand_sparse_strip(mmad, context, strip, {to, band});
    FractalBuffer transposed;
    for (uint32_t depth = 0; depth < depth_tiles; ++depth) {
      transpose_tile(kBlockBytes / tile_words(type), b.fractal(strip, depth), transposed.bytes);
      widen_fractal(b.type(), transposed.bytes, to + depth * tile);
    }
  };
  for (uint32_t first = 0; first < mmad.strips(); first += kProductStrips) {
    const uint32_t strips = std::min(kProductStrips, mmad.strips() - first);
    for (uint32_t i = 0; i < strips; ++i) widen_strip(first + i, right + i * band);
    accumulate({type, left, right, sums + first * strip_bytes, strip_bytes, round_up(uint32_t{mmad.m}, kProductRows),
                strips, depth_tiles});
  }
  if (mmad.saturate && is_float(type)) saturate_sums(std::span(reinterpret_cast<float*>(sums), sum_count));
  if (mmad.half_sums) narrow(DType::F16, reinterpret_cast<float*>(sums), context.at(mmad.c), sum_count, mmad.saturate);
}
ASCEMU_DEFINE_KIND(MatMul);

}  // namespace ascemu
