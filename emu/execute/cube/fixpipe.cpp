#include "isa/model/insn/cube/fixpipe.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "emu/execute/convert.h"
#include "emu/execute/copy/atomic.h"
#include "emu/execute/copy/stream.h"
#include "emu/execute/cube/quant_word.h"
#include "emu/execute/define_kind.h"

namespace ascemu {
namespace {

// The fixpipe multiplies by floats with 10 fraction bits.
float fixpipe_factor(uint32_t bits) { return std::bit_cast<float>(bits & 0xffffe000); }

// What the quantisation parameters say about the columns of one strip. The loops over a strip have a fixed length and
// no branches, so that they compile to SIMD.
struct StripScales {
  float positive[kStripColumns];
  float negative[kStripColumns];
  int32_t shift[kStripColumns];
  float offset[kStripColumns];
  float least[kStripColumns];
  bool any_shift;

  void set(uint32_t column, QuantWord word, const FixpipeCopy& copy) {
    positive[column] = copy.scaling == Scaling::None ? 1 : fixpipe_factor(word.factor_bits());
    const bool leaky = copy.activation == Activation::LeakyRelu;
    negative[column] = leaky ? fixpipe_factor(std::bit_cast<uint32_t>(copy.leak)) : positive[column];
    const bool shifted = copy.dst_type == DType::I16 || (word.shifts_first() && copy.src_type == DType::I32);
    shift[column] = shifted ? word.shift() : 0;
    any_shift |= shifted;
    offset[column] = static_cast<float>(word.offset());
    least[column] = static_cast<float>(word.least());
  }
};

// Turns rows of sums into rows of results.
class RowConverter {
 public:
  RowConverter(const FixpipeCopy& copy, const ExecContext& context)
      : copy_(copy), strips_(ceil_div(copy.columns(), kStripColumns)), sums_(strips_), results_(strips_) {
    if (copy.scaling == Scaling::None && copy.activation != Activation::LeakyRelu) return;
    scales_.resize(strips_);
    for (uint32_t column = 0; column < copy.columns(); ++column) {
      uint64_t parameter = copy.parameter;
      if (copy.scaling == Scaling::PerColumn) {
        std::memcpy(&parameter, context.at(copy.parameters + column * sizeof parameter), sizeof parameter);
      }
      scales_[column / kStripColumns].set(column % kStripColumns, {parameter}, copy);
    }
  }

  // Valid until the next call. Columns past the end of the last strip are read from L0C, and mean nothing.
  const std::byte* convert(const std::byte* first_strip) {
    for (uint32_t i = 0; i < strips_; ++i)
      std::memcpy(&sums_[i], first_strip + i * copy_.src_strip_bytes(), kStripRowBytes);
    if (copy_.activation == Activation::Relu) {
      for (Strip& strip : sums_) rectify(strip);
    }
    if (copy_.dst_type == copy_.src_type && scales_.empty()) return reinterpret_cast<const std::byte*>(sums_.data());
    auto* results = reinterpret_cast<std::byte*>(results_.data());
    if (copy_.dst_type == DType::I16) return only_shift(results);

    for (size_t i = 0; i < scales_.size(); ++i) scale(sums_[i], scales_[i]);
    if (is_float(copy_.dst_type)) {
      narrow(copy_.dst_type, sums_.data()->values, results, copy_.columns(), copy_.saturate);
      if (copy_.hybrid || copy_.keeps_nan) round_again(results);
    } else {
      for (uint32_t i = 0; i < strips_; ++i) quantise(sums_[i], scales_[i], results + i * kStripColumns);
    }
    return results;
  }

 private:
  // Integer sums are held as their bits until they are scaled.
  struct Strip {
    float values[kStripColumns];
  };

  // Sums of both types are negative when their sign bit is set; the canonical NaN is positive.
  static void rectify(Strip& strip) {
    for (float& value : strip.values) value = std::bit_cast<float>(std::max(std::bit_cast<int32_t>(value), 0));
  }

  static int16_t shifted(float sum, int32_t places) {
    return static_cast<int16_t>(std::clamp<int32_t>(std::bit_cast<int32_t>(sum) >> places, INT16_MIN, INT16_MAX));
  }

  const std::byte* only_shift(std::byte* results) const {
    for (uint32_t i = 0; i < copy_.columns(); ++i) {
      const uint32_t strip = i / kStripColumns, column = i % kStripColumns;
      const int16_t result = shifted(sums_[strip].values[column], scales_[strip].shift[column]);
      std::memcpy(results + i * sizeof result, &result, sizeof result);
    }
    return results;
  }

  void scale(Strip& strip, const StripScales& scales) const {
    Strip local = strip;
    for (uint32_t i = 0; scales.any_shift && i < kStripColumns; ++i) {
      if (scales.shift[i] == 0) continue;
      local.values[i] = std::bit_cast<float>(int32_t{shifted(local.values[i], scales.shift[i])});
    }
    if (copy_.src_type == DType::I32) {
      for (float& value : local.values) value = static_cast<float>(std::bit_cast<int32_t>(value));
    }
    for (uint32_t i = 0; i < kStripColumns; ++i) {
      const float positive = scales.positive[i];
      const float negative = scales.negative[i];
      local.values[i] *= local.values[i] < 0 ? negative : positive;
    }
    strip = local;
  }

  void round_again(std::byte* results) const {
    for (uint32_t i = 0; i < copy_.columns(); ++i) {
      const float value = sums_[i / kStripColumns].values[i % kStripColumns];
      if (copy_.hybrid && copy_.dst_type == DType::HiF8) {
        results[i] = static_cast<std::byte>(round_hybrid(DType::F32, std::bit_cast<uint32_t>(value), copy_.saturate));
      } else if (copy_.keeps_nan && copy_.dst_type == DType::F8E4M3 && std::isnan(value)) {
        results[i] = static_cast<std::byte>(round_to_float(copy_.dst_type, value));
      }
    }
  }

  // Rounds to nine bits, adds the offset, and saturates to eight.
  static void quantise(const Strip& strip, const StripScales& scales, std::byte* to) {
    constexpr float kNoFraction = 0x1.8p23F;
    uint8_t results[kStripColumns];
    for (uint32_t i = 0; i < kStripColumns; ++i) {
      const float value = std::isnan(strip.values[i]) ? 0 : strip.values[i];
      const float rounded = std::min(std::max(value, -256.0F), 255.0F) + kNoFraction - kNoFraction;
      const float least = scales.least[i];
      const float result = std::min(std::max(rounded + scales.offset[i], least), least + UINT8_MAX);
      results[i] = static_cast<uint8_t>(static_cast<int32_t>(result));
    }
    std::memcpy(to, results, sizeof results);
  }

  const FixpipeCopy& copy_;
  uint32_t strips_;
  std::vector<Strip> sums_;
  std::vector<Strip> results_;
  std::vector<StripScales> scales_;
};

}  // namespace

void execute(const FixpipeCopy& copy, ExecContext& context) {
  if (copy.empty()) return;
  if (copy.split != ResultSplit::None) return execute(copy.half(0), context), execute(copy.half(1), context);
  RowConverter converter(copy, context);
  const uint32_t size = bytes_of(copy.dst_type);
  const uint32_t row_bytes = copy.columns() * size;
  const uint32_t group_bytes = copy.group_columns() * size;
  const int64_t group_stride = int64_t{copy.dst_stride} * (copy.layout == ResultLayout::Dn ? size : kBlockBytes);
  // A large result would push the inputs out of the host's caches.
  const bool streams = copy.dst.space == Space::GM && !copy.atomic.on() && group_bytes >= 512 && context.gm_is_large();
  for (uint32_t matrix = 0; matrix < copy.matrices; ++matrix) {
    for (uint32_t row = 0; row < copy.m; ++row) {
      const std::byte* results = converter.convert(context.at(copy.source(matrix, row, 0)));
      Ref to = copy.target(matrix, row, 0);
      uint32_t done = 0;
      for (; done + group_bytes <= row_bytes; done += group_bytes, to = to + group_stride) {
        streams ? copy_past_caches(context.at(to), results + done, group_bytes)
                : store_to_gm(copy.atomic, context.at(to), results + done, group_bytes);
      }
      if (done == row_bytes) continue;
      store_to_gm(copy.atomic, context.at(copy.target(matrix, row, done / size)), results + done, row_bytes - done);
    }
  }
}
ASCEMU_DEFINE_KIND(FixpipeCopy);
ASCEMU_DEFINE_KIND(UnitFlagReset);

}  // namespace ascemu
