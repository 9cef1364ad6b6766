#include "isa/model/insn/cube/image.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "emu/execute/convert.h"
#include "emu/execute/define_kind.h"

namespace ascemu {
namespace {

using Colours = std::array<int32_t, ImageLoad::kColours>;

Colours read_pixel(const ImageLoad& load, const ExecContext& context, int64_t row, int64_t column) {
  const auto byte = [&context](const Ref& at) { return std::to_integer<int32_t>(*context.at(at)); };
  const Ref first = load.pixel(row, column) + (load.format == PixelFormat::Xrgb && load.unused_byte_first ? 1 : 0);
  if (load.format == PixelFormat::Yuv400) return {byte(first), 0, 0};
  const int swap = load.swap_colours ? 1 : 0;
  if (load.format != PixelFormat::Yuv420)
    return {byte(first + 2 * swap), byte(first + 1), byte(first + 2 * (1 - swap))};
  const Ref chroma = load.chroma_of(row, column);
  return {byte(first), byte(chroma + swap), byte(chroma + (1 - swap))};
}

Colours convert_colours(const ImageLoad& load, const Colours& from) {
  Colours to{};
  for (size_t i = 0; i < to.size(); ++i) {
    for (size_t j = 0; j < from.size(); ++j) to[i] += load.matrix[i * from.size() + j] * (from[j] - load.bias_in[j]);
    to[i] = std::clamp((to[i] >> 8) + load.bias_out[i], 0, UINT8_MAX);
  }
  return to;
}

// The bits of one channel of the result.
int64_t normalised_colour(const ImageLoad& load, uint32_t channel, int32_t value) {
  if (load.type == DType::U8) return value;
  const int32_t centred = value - load.mean[channel];
  if (load.type == DType::I8) return clamp_to_integer(DType::I8, centred);
  const double least = float_from_bits(DType::F16, load.least[channel]);
  return round_to_float(DType::F16, (centred - least) * float_from_bits(DType::F16, load.scale[channel]));
}

}  // namespace

void execute(const ImageLoad& load, ExecContext& context) {
  const uint32_t size = bytes_of(load.type);
  load.for_each_pixel([&](const Ref& to, int64_t row, int64_t column) {
    Colours colours{};
    if (column >= 0) colours = read_pixel(load, context, row, column);
    if (load.convert) colours = convert_colours(load, colours);
    for (uint32_t channel = 0; channel * size < load.dst_pixel_bytes(); ++channel) {
      int64_t bits = load.channel_pad;
      if (column < 0 && channel < ImageLoad::kFewChannels) bits = load.border_values[channel];
      if (column >= 0 && channel < load.colours()) bits = normalised_colour(load, channel, colours[channel]);
      std::memcpy(context.at(to + channel * size), &bits, size);
    }
  });
}
ASCEMU_DEFINE_KIND(ImageLoad);

}  // namespace ascemu
