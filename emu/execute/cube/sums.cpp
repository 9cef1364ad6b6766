#include "isa/model/insn/cube/sums.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "emu/execute/convert.h"
#include "emu/execute/cube/quant_word.h"
#include "emu/execute/define_kind.h"

namespace ascemu {
namespace {

// The bits of one result.
int64_t dequantised_sum(const SumsCopy& copy, int32_t sum, QuantWord word, bool saturate) {
  if (copy.relu) sum = std::max(sum, 0);
  const DType to = copy.dst.type;
  if (copy.factor == SumFactor::Half) {
    const double factor = float_from_bits(DType::F16, static_cast<uint16_t>(word.bits));
    return round_to_float(to, sum * factor, Rounding::Rint, saturate);
  }
  const int64_t shifted = clamp_to_integer(DType::I16, sum >> word.shift());
  if (to == DType::I16) return shifted;
  const float value =
      static_cast<float>(word.shifts_first() ? shifted : sum) * std::bit_cast<float>(word.factor_bits());
  if (to == DType::F16) return round_to_float(to, value, Rounding::Rint, saturate);
  const int64_t nine_bits = std::clamp<int64_t>(round_to_integer(DType::I16, value), -256, 255);
  return std::clamp<int64_t>(nine_bits + word.offset(), word.least(), word.least() + UINT8_MAX);
}

void convert_sum_row(const SumsCopy& copy, const QuantWord* words, const std::byte* from, std::byte* to,
                     bool saturate) {
  if (is_float(copy.src.type)) {
    float values[kStripColumns];
    widen(copy.src.type, from, values, kStripColumns);
    for (uint32_t i = 0; i < kStripColumns; ++i) {
      if (copy.factor == SumFactor::Half)
        values[i] *= float_from_bits(DType::F16, static_cast<uint16_t>(words[i].bits));
      if (copy.relu && values[i] <= 0) values[i] = 0;
    }
    return narrow(copy.dst.type, values, to, kStripColumns, saturate);
  }
  const uint32_t src_bytes = bytes_of(copy.src.type);
  const uint32_t dst_bytes = bytes_of(copy.dst.type);
  for (uint32_t i = 0; i < kStripColumns; ++i) {
    int32_t sum = 0;
    std::memcpy(&sum, from + i * src_bytes, src_bytes);
    const bool negative = kSignedTypes.contains(copy.src.type) && (sum >> (bits_of(copy.src.type) - 1) & 1) != 0;
    const int64_t result = copy.factor != SumFactor::None ? dequantised_sum(copy, sum, words[i], saturate)
                           : negative                     ? 0
                                                          : sum;
    std::memcpy(to + i * dst_bytes, &result, dst_bytes);
  }
}

}  // namespace

void execute(const SumsCopy& copy, ExecContext& context) {
  const bool unchanged = copy.dst.type == copy.src.type && !copy.relu && copy.factor == SumFactor::None;
  for (uint32_t burst = 0; burst < copy.bursts && !copy.empty(); ++burst) {
    QuantWord words[kStripColumns];
    for (uint32_t i = 0; i < kStripColumns; ++i) {
      words[i] = {copy.per_column ? 0 : copy.parameter};
      if (!copy.per_column) continue;
      std::memcpy(&words[i], context.at(copy.parameters_of(burst) + i * copy.parameter_bytes()),
                  copy.parameter_bytes());
    }
    for (uint32_t part = 0; part < copy.units; ++part) {
      for (uint32_t row = 0; row < copy.rows; ++row) {
        const std::byte* from = context.at(copy.src.row(burst, part, row));
        std::byte* to = context.at(copy.dst.row(burst, part, row));
        unchanged ? static_cast<void>(std::memcpy(to, from, copy.src.row_bytes()))
                  : convert_sum_row(copy, words, from, to, context.generation().always_saturates);
      }
    }
  }
}
ASCEMU_DEFINE_KIND(SumsCopy);

}  // namespace ascemu
