#include "isa/model/insn/cube/image.h"

#include "isa/model/chip/cube.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

constexpr int64_t kMaxImageExtent = 4096;
constexpr int64_t kMaxImageBorder = 32;

void check_image_axis(Rules& rules, const ImageLoad& load, const ImageAxis& axis, const char* size, const char* pad) {
  rules.range(size, axis.size, 1, kMaxImageExtent);
  const bool from_window = load.border == BorderMode::Block || load.border == BorderMode::Mirror;
  const int64_t most = from_window && axis.size < kMaxImageBorder ? axis.size : kMaxImageBorder;
  rules.range(pad, axis.pad_before, 0, most);
  rules.range(pad, axis.pad_after, 0, most);
  if (load.format == PixelFormat::Yuv420 && (axis.start | load.src_width) % 2 != 0) {
    Rules::fail(FindingKind::Misaligned, "the width of a YUV420SP image and the start of its window must be even");
  }
}

}  // namespace

int64_t ImageAxis::source_of(int64_t place, BorderMode border) const {
  const int64_t wanted = place - pad_before;
  if (wanted >= 0 && wanted < size) return start + wanted;
  const bool before = wanted < 0;
  switch (border) {
    case BorderMode::Nearest: return start + (before ? 0 : size - 1);
    case BorderMode::Block: return start + (before ? place : wanted - pad_after);
    case BorderMode::Mirror: return start + (before ? -1 - wanted : 2 * size - 1 - wanted);
    default: return -1;
  }
}

void ImageLoad::check(Rules& rules) const {
  const CubeTable& cube = cube_of(rules.generation());
  rules.operand("dst", dst, cube.image_targets);
  rules.type("dst", type, cube.image_types);
  rules.operand("the image", src, {Space::GM}, format == PixelFormat::Xrgb ? 4 : format == PixelFormat::Yuv420 ? 2 : 1);
  if (format == PixelFormat::Yuv420) rules.operand("the UV plane", chroma, {Space::GM}, 2);
  check_image_axis(rules, *this, rows, "vertSize", "the padding above or below");
  check_image_axis(rules, *this, columns, "horizSize", "the padding at one side");
  rules.range("srcHorizSize", src_width, columns.start + columns.size, kMaxImageExtent);
  if (border == BorderMode::Constant && rows.padded_size() != rows.size) {
    Rules::fail(FindingKind::BadOperand, "paddingMode 0 pads only to the left and the right",
                "fill the rows above and below separately, or choose another mode");
  }
}

void ImageLoad::touch(Footprint& footprint) const {
  footprint.add(Use::Read, "the image", pixel(rows.start, columns.start), int64_t{columns.size} * src_pixel_bytes(),
                {{rows.size, int64_t{src_width} * src_pixel_bytes()}});
  if (format == PixelFormat::Yuv420) {
    footprint.add(Use::Read, "the UV plane", chroma_of(rows.start, columns.start), round_up(int64_t{columns.size}, 2),
                  {{ceil_div(uint32_t{rows.size}, 2), src_width}});
  }
  footprint.add(Use::Write, "dst", dst, int64_t{rows.padded_size()} * columns.padded_size() * dst_pixel_bytes());
}

void ImageLoad::flow(Flow& flow) const {
  for_each_pixel([&](const Ref& to, int64_t row, int64_t column) {
    if (column < 0) return;
    const int64_t bytes = colours() * bytes_of(type);
    const int64_t used = format == PixelFormat::Yuv420 ? 1 : colours();
    flow.mix(to, bytes, pixel(row, column) + (format == PixelFormat::Xrgb && unused_byte_first ? 1 : 0), used);
    if (format == PixelFormat::Yuv420) flow.mix(to, bytes, chroma_of(row, column), 2);
  });
}

}  // namespace ascemu
