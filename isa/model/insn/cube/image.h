#pragma once

#include "isa/model/insn/kind.h"

namespace ascemu {

// Yuv420: a plane of Y, and one of U and V pairs at half the width and height.
ASCEMU_ENUM(PixelFormat, Yuv420, Xrgb, Rgb, Yuv400)
// What surrounds the window: a constant, its nearest pixel, its edge block again, or that block mirrored.
ASCEMU_ENUM(BorderMode, Constant, Nearest, Block, Mirror)

// The rows or the columns of the window that is cut from an image.
struct ImageAxis {
  uint16_t start = 0;
  uint16_t size = 0;
  uint16_t pad_before = 0;
  uint16_t pad_after = 0;

  uint32_t padded_size() const { return uint32_t{pad_before} + size + pad_after; }
  // The row or column of the image for this one of the result. Negative in a constant border.
  int64_t source_of(int64_t place, BorderMode border) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("start", self.start);
    visit("size", self.size);
    visit("pad_before", self.pad_before);
    visit("pad_after", self.pad_after);
  }
};

// Loads a window of an 8-bit image through the preprocessor (AIPP): channel swaps, colour conversion, normalisation and
// padding, in that order. The result is height x width x `channels`.
struct ImageLoad {
  static constexpr const char* kName = "load_image";
  static constexpr uint32_t kColours = 3;
  static constexpr uint32_t kFewChannels = kColours + 1;

  Ref dst;
  Ref src;
  Ref chroma;
  DType type = DType::F16;
  PixelFormat format = PixelFormat::Rgb;
  uint16_t src_width = 0;
  ImageAxis rows{};
  ImageAxis columns{};
  // Red with blue, or U with V.
  bool swap_colours = false;
  bool unused_byte_first = false;
  bool convert = false;
  // With eight fraction bits.
  int16_t matrix[kColours * kColours]{};
  uint8_t bias_in[kColours]{};
  uint8_t bias_out[kColours]{};
  int16_t mean[kColours]{};
  // These two are halves, and the pad values have the result's type.
  uint16_t least[kColours]{};
  uint16_t scale[kColours]{};
  BorderMode border = BorderMode::Constant;
  uint16_t border_values[kFewChannels]{};
  uint16_t channel_pad = 0;
  bool few_channels = false;

  uint32_t colours() const { return format == PixelFormat::Yuv400 ? 1 : kColours; }
  uint32_t src_pixel_bytes() const { return format == PixelFormat::Xrgb ? 4 : format == PixelFormat::Rgb ? 3 : 1; }
  uint32_t dst_pixel_bytes() const { return few_channels ? kFewChannels * bytes_of(type) : kBlockBytes; }
  Ref pixel(int64_t row, int64_t column) const { return src + (row * src_width + column) * src_pixel_bytes(); }
  Ref chroma_of(int64_t row, int64_t column) const { return chroma + (row / 2 * src_width + column / 2 * 2); }

  // Calls visit(to, row, column) for each pixel of the result, with its place in the image or a negative one.
  template <class Visit>
  void for_each_pixel(Visit&& visit) const {
    Ref to = dst;
    for (uint32_t y = 0; y < rows.padded_size(); ++y) {
      for (uint32_t x = 0; x < columns.padded_size(); ++x, to = to + dst_pixel_bytes()) {
        visit(to, rows.source_of(y, border), columns.source_of(x, border));
      }
    }
  }

  static Pipe pipe() { return Pipe::MTE2; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("chroma", self.chroma);
    visit("type", self.type);
    visit("format", self.format);
    visit("src_width", self.src_width);
    visit("rows", self.rows);
    visit("columns", self.columns);
    visit("swap_colours", self.swap_colours);
    visit("unused_byte_first", self.unused_byte_first);
    visit("convert", self.convert);
    visit("matrix", self.matrix);
    visit("bias_in", self.bias_in);
    visit("bias_out", self.bias_out);
    visit("mean", self.mean);
    visit("least", self.least);
    visit("scale", self.scale);
    visit("border", self.border);
    visit("border_values", self.border_values);
    visit("channel_pad", self.channel_pad);
    visit("few_channels", self.few_channels);
  }
};

}  // namespace ascemu
