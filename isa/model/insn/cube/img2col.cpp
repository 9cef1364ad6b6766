#include "isa/model/insn/cube/img2col.h"

#include <algorithm>
#include <cinttypes>

#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

// The channels of one C1 plane under one tap of the filter: at most 32 bytes of each row of the matrix.
struct TapColumns {
  int64_t plane_offset;
  uint32_t pixel_bytes;
  int64_t tap;
  uint32_t bytes;
  uint32_t column_byte;
};

bool takes_every_pixel(const FilterAxis& axis) {
  return axis.taps == 1 && axis.stride == 1 && axis.pad_before == 0 && axis.pad_after == 0 && axis.phase == 0;
}

void wrap_at_boundary(const Img2Col& load, Img2Col::Run run, Img2Col::RunVisitor& visit) {
  while (run.count > 0) {
    Img2Col::Run part = run;
    if (load.boundary != 0) {
      part.from.offset %= load.boundary;
      if (part.from.offset != run.from.offset) part.from = raw_ref(Space::L1, part.from.offset);
      part.count = std::min<int64_t>(run.count, ceil_div(load.boundary - part.from.offset, run.stride));
    }
    visit(part);
    run.from = run.from + part.count * run.stride;
    run.row += part.count;
    run.count -= part.count;
  }
}

// Visits the pixels under one tap for `count` rows of the matrix from `first`, which become rows of the window from
// `row`.
void visit_rows(const Img2Col& load, const TapColumns& tap, int64_t first, int64_t count, int64_t row,
                Img2Col::RunVisitor& visit) {
  const FilterAxis& height = load.height;
  const FilterAxis& width = load.width;
  const int64_t across = width.positions();
  const int64_t end = std::min(first + count, across * height.positions());
  const auto emit = [&](int64_t pixel, int64_t place, int64_t pixels) {
    if (pixels <= 0) return;
    wrap_at_boundary(
        load,
        {load.src + (tap.plane_offset + pixel * tap.pixel_bytes), int64_t{width.stride} * tap.pixel_bytes, tap.bytes,
         static_cast<uint32_t>(pixels), static_cast<uint32_t>(row + place - first), tap.column_byte},
        visit);
  };
  if (takes_every_pixel(height) && takes_every_pixel(width)) return emit(first, first, end - first);

  const int64_t top = tap.tap / width.taps * height.dilation - height.pad_before + height.phase;
  const int64_t left = tap.tap % width.taps * width.dilation - width.pad_before + width.phase;
  const int64_t first_inside = ceil_div(std::max<int64_t>(-left, 0), width.stride);
  const int64_t end_inside = std::min(across, ceil_div(std::max<int64_t>(width.size - left, 0), width.stride));
  for (int64_t line = first / across; line * across < end; ++line) {
    const int64_t y = top + line * height.stride;
    if (y < 0 || y >= height.size) continue;
    const int64_t from = std::max(first - line * across, first_inside);
    const int64_t to = std::min(end - line * across, end_inside);
    emit(y * width.size + left + from * width.stride, line * across + from, to - from);
  }
}

void check_filter_axis(Rules& rules, const FilterAxis& axis, const char* stride_name, const char* direction) {
  rules.range(stride_name, axis.stride, 1, 63);
  if (axis.positions() > 0) return;
  Rules::fail(FindingKind::BadOperand, format_text("the filter's %s exceeds that of the padded feature map", direction),
              "check the filter size and dilation against l1H, l1W and padList");
}

}  // namespace

int64_t FilterAxis::positions() const {
  const int64_t slack = int64_t{size} + pad_before + pad_after - phase - ((taps - 1) * dilation + 1);
  return slack < 0 ? 0 : slack / stride + 1;
}

bool Img2Col::empty() const {
  return channels == 0 || height.size == 0 || width.size == 0 || height.taps == 0 || width.taps == 0 ||
         row_tiles() == 0 || column_tiles() == 0;
}

uint32_t Img2Col::line_tiles() const {
  return transpose ? ceil_div(column_tiles() * line_elements(type), kFractalRows) : row_tiles();
}

uint32_t Img2Col::depth_tiles() const {
  if (!transpose) return column_tiles();
  const uint32_t unused_rows = round_up(uint32_t{rows.extent}, kFractalRows) - rows.extent;
  return ceil_div(row_tiles() * kFractalRows - unused_rows, line_elements(type));
}

Fractals Img2Col::target() const {
  // Transposed 32-bit lines are padded to 16 elements, which Mmad knows as kDirectionAlign.
  const uint32_t padded_depth = transpose ? ceil_div(row_tiles() * kFractalRows, line_elements(type)) : column_tiles();
  Fractals fractals =
      Fractals::packed(dst, dst.space == Space::L0B ? FractalOrder::Nz : left_order, line_tiles(), padded_depth);
  if (dst_line_stride != 0) fractals.line_stride = int64_t{dst_line_stride} * kFractalBytes;
  if (dst_depth_stride != 0) fractals.depth_stride = int64_t{dst_depth_stride} * kFractalBytes;
  return fractals;
}

void Img2Col::visit_runs(RunVisitor& visit) const {
  if (empty()) return;
  const uint32_t bits = bits_of(type);
  const int64_t taps = int64_t{height.taps} * width.taps;
  // Channels beyond the last whole C0 form a narrower plane of their own.
  const int64_t whole_planes = channels / line_elements(type);
  const uint32_t narrow_bytes = channels % line_elements(type) * bits / 8;
  const int64_t narrow_begin = whole_planes * taps * kBlockBytes;
  const uint32_t window_bytes = ceil_div(columns.extent * bits, 8);

  for (uint32_t step = 0; step < columns.repeat; ++step) {
    const int64_t begin = int64_t{columns.start} * bits / 8 + int64_t{step} * columns.repeat_stride * kBlockBytes;
    const int64_t end = std::min(begin + window_bytes, narrow_begin + taps * narrow_bytes);
    for (int64_t at = begin; at < end;) {
      const int64_t plane = std::min(at / (taps * kBlockBytes), whole_planes);
      TapColumns tap{};
      tap.plane_offset = plane * height.size * width.size * kBlockBytes;
      tap.pixel_bytes = plane < whole_planes ? kBlockBytes : narrow_bytes;
      tap.tap = (at - plane * taps * kBlockBytes) / tap.pixel_bytes;
      tap.bytes = std::min<int64_t>(tap.pixel_bytes, end - at);
      tap.column_byte = step * round_up(window_bytes, kBlockBytes) + (at - begin);
      for (uint32_t band = 0; band < rows.repeat; ++band) {
        visit_rows(*this, tap, rows.start + int64_t{band} * rows.repeat_stride * kFractalRows, rows.extent,
                   band * round_up(uint32_t{rows.extent}, kFractalRows), visit);
      }
      at += tap.pixel_bytes;
    }
  }
}

void Img2Col::check(Rules& rules) const {
  const CubeTable& cube = cube_of(rules.generation());
  rules.operand("src", src, {Space::L1});
  rules.operand("dst", dst,
                EnumSet<Space>{Space::L0A, Space::L0B} | (cube.img2col[Space::UB].empty() ? Space::L0A : Space::UB));
  rules.range("the number of channels", channels, 0, 1 << 20);
  rules.type("the feature map", type, cube.img2col[dst.space]);
  if (transpose) rules.type("a transposed feature map", type, cube.transposing_img2col);
  if (empty()) return;
  check_filter_axis(rules, height, "strideH", "height");
  check_filter_axis(rules, width, "strideW", "width");

  const uint32_t c0 = line_elements(type);
  const uint32_t left_over = channels % c0;
  const uint32_t narrowest = type == DType::I4 ? 8 : 4;
  if (left_over != 0 && (left_over < narrowest || (left_over & (left_over - 1)) != 0)) {
    Rules::fail(
        FindingKind::BadOperand,
        format_text("channelSize is %u, which leaves %u channels beyond a multiple of %u", channels, left_over, c0),
        format_text("pad the channels so that what is left is 0 or a power of two from %u", narrowest));
  }
  if (columns.start % c0 != 0) {
    Rules::fail(FindingKind::Misaligned,
                format_text("kStartPt is %u, which is not a multiple of %u", columns.start, c0),
                "start the window at a whole fractal");
  }
  if (boundary != 0) rules.range("the L1 boundary", boundary, std::max<int64_t>(1_KiB, src.offset + 1), UINT32_MAX);

  const int64_t bytes = int64_t{line_tiles()} * depth_tiles() * kFractalBytes;
  if (bytes > rules.generation().bytes[dst.space]) {
    Rules::fail(FindingKind::OutOfBounds,
                format_text("dst takes %" PRId64 " bytes, more than the %u of %s", bytes,
                            rules.generation().bytes[dst.space], name_of(dst.space)),
                "reduce mExtension or kExtension");
  }
}

void Img2Col::touch(Footprint& footprint) const {
  if (empty()) return;
  // Runs that differ only by an even step, as the planes of a plain matrix do, are reported as one access.
  Run first{};
  Dim alike{0, 0};
  const auto flush = [&] {
    footprint.add(Use::Read, "src", first.from, first.bytes, {{first.count, first.stride}, alike});
  };
  for_each_run([&](const Run& run) {
    const int64_t distance = run.from.offset - first.from.offset;
    const bool same = run.bytes == first.bytes && run.count == first.count && run.stride == first.stride;
    if (same && alike.count == 1) alike.stride = distance;
    if (same && distance >= 0 && distance == alike.count * alike.stride) {
      ++alike.count;
      return;
    }
    flush();
    first = run;
    alike = {1, 0};
  });
  flush();
  const Fractals to = target();
  footprint.add(Use::Write, "dst", dst, kFractalBytes,
                {{depth_tiles(), to.depth_stride}, {line_tiles(), to.line_stride}});
}

void Img2Col::flow(Flow& flow) const {
  const Fractals to = target();
  const uint32_t size = bytes_of(type);
  for_each_run([&](const Run& run) {
    for (uint32_t i = 0; i < run.count; ++i) {
      const Ref pixel = run.from + i * run.stride;
      if (!flow.any_undefined(pixel, run.bytes)) continue;
      if (!transpose) {
        flow.copy(to.byte(run.row + i, run.column_byte), pixel, run.bytes);
        continue;
      }
      for (uint32_t byte = 0; byte < run.bytes; byte += size) {
        flow.copy(to.byte((run.column_byte + byte) / size, (run.row + i) * size), pixel + byte, size);
      }
    }
  });
}

}  // namespace ascemu
