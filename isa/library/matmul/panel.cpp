#include "isa/library/matmul/panel.h"

#include "isa/kernel/state.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/copy/nd2nz.h"
#include "isa/model/insn/cube/load.h"

namespace ascemu::mm {
namespace {

constexpr uint32_t kScalePairBytes = 2;
// The sparse index of one line of a fractal.
constexpr uint32_t kIndexLineBytes = kBlockBytes / kBytesPerIndexByte;

bool lies_in_l1(const Storage& storage) { return storage.at.space == Space::L1; }

// Sparse weights keep every other element.
Span stored_depth(const Operand& operand, Span depth) {
  if (operand.companion != Companion::SparseIndex) return depth;
  return {depth.first / 2, ceil_div(depth.count, 2)};
}

Ref element_at(const Storage& storage, DType type, int64_t line, int64_t depth) {
  const int64_t row = storage.along_k ? line : depth;
  const int64_t column = storage.along_k ? depth : line;
  if (!storage.nz) return storage.at + bytes_in(row * storage.pitch + column, type);
  return storage.at + (column / line_elements(type) * storage.pitch + row) * kBlockBytes;
}

// NZ scales go in blocks of 16 lines and one pair, first along k.
Ref scale_block_at(const Storage& scales, int64_t line, int64_t depth) {
  return scales.at + (line / kFractalRows * scales.pitch + depth / kElementsPerScaleBlock) * kBlockBytes;
}

int64_t values_bytes(const Operand& operand, int32_t lines, int32_t depth) {
  return lies_in_l1(operand.values) ? 0 : operand.block_bytes(lines, depth);
}

void fill_values(const Operand& operand, const Panel& panel, uint32_t pattern) {
  const int64_t fractals = operand.block_bytes(panel.lines.count, panel.depth.count) / kFractalBytes;
  issue(MatrixFill{panel.values.at, pattern, static_cast<uint16_t>(fractals), kFractalRows});
}

void fetch_values(const Operand& operand, const Panel& panel) {
  if (operand.uniform) return fill_values(operand, panel, operand.pattern);
  if (operand.companion == Companion::Scales && panel.depth.count % kElementsPerScaleBlock != 0) {
    // MmadMx reads on to the end of the block.
    fill_values(operand, panel, 0);
    shim::order_pipes(Pipe::MTE2, Pipe::MTE2);
  }
  const Storage& from = operand.values;
  const Span depth = stored_depth(operand, panel.depth);
  const Ref first = element_at(from, operand.type, panel.lines.first, depth.first);
  const auto rows = static_cast<uint16_t>(from.along_k ? panel.lines.count : depth.count);
  const auto row_bytes = static_cast<uint32_t>(bytes_in(from.along_k ? depth.count : panel.lines.count, operand.type));
  const auto strip_rows = static_cast<uint16_t>(panel.values.pitch);
  if (from.nz) {
    issue(BurstCopy{{panel.values.at, first, ceil_div(row_bytes, kBlockBytes), rows * kBlockBytes,
                     uint64_t{strip_rows} * kBlockBytes, static_cast<uint64_t>(from.pitch) * kBlockBytes}});
  } else {
    issue(Nd2NzCopy{panel.values.at, first, 1, rows, row_bytes, bytes_in(from.pitch, operand.type), 0, 1, strip_rows});
  }
}

void fetch_scales(const Storage& from, const Panel& panel) {
  const auto pairs = static_cast<uint16_t>(panel.beside.pitch);
  const uint32_t lines = panel.lines.count;
  if (from.nz) {
    return issue(BurstCopy{{panel.beside.at, scale_block_at(from, panel.lines.first, panel.depth.first),
                            ceil_div(lines, kFractalRows), pairs * kBlockBytes, uint64_t{pairs} * kBlockBytes,
                            static_cast<uint64_t>(from.pitch) * kBlockBytes}});
  }
  const Ref first = element_at(from, DType::U16, panel.lines.first, panel.depth.first / kElementsPerScaleBlock);
  Nd2NzCopy copy{panel.beside.at, first, 1, pairs, lines * kScalePairBytes, from.pitch * kScalePairBytes, 0, 1, pairs};
  copy.transposed_bytes = from.along_k ? kScalePairBytes : 0;
  issue(copy);
}

void fetch_sparse_index(const Storage& from, const Panel& panel) {
  const auto bytes = static_cast<uint32_t>(panel.values.pitch * kIndexLineBytes);
  const int64_t first = panel.depth.first / kElementsPerScaleBlock * from.pitch + panel.lines.first;
  issue(BurstCopy{{panel.beside.at, from.at + first * kIndexLineBytes,
                   ceil_div(static_cast<uint32_t>(panel.depth.count), kElementsPerScaleBlock), bytes, bytes,
                   static_cast<uint64_t>(from.pitch) * kIndexLineBytes}});
}

void load_sparse_block(const Panel& panel, Span depth, const Ref& l0) {
  const auto line_tiles = static_cast<uint8_t>(ceil_div(panel.lines.count, kFractalRows));
  for (int64_t strip = 0; strip * kBlockBytes < depth.count; ++strip) {
    const int64_t row = (depth.first / kBlockBytes + strip) * panel.values.pitch;
    issue(SparseLoad{l0 + strip * line_tiles * kFractalBytes, panel.values.at + row * kBlockBytes,
                     panel.beside.at + row * kIndexLineBytes, line_tiles});
  }
}

}  // namespace

int64_t panel_bytes(const Operand& operand, int32_t lines, int32_t depth) {
  const bool fetches_more = operand.companion != Companion::None && !lies_in_l1(operand.beside);
  const uint32_t share = operand.companion == Companion::SparseIndex ? kBytesPerIndexByte : kFractalRows;
  const int64_t more = fetches_more ? round_up(operand.block_bytes(lines, depth) / share, kBlockBytes) : 0;
  return values_bytes(operand, lines, depth) + more;
}

Panel place_panel(const Operand& operand, Span lines, Span depth, const Ref& room) {
  Panel panel{lines, depth, operand.values, operand.beside};
  if (lies_in_l1(operand.values)) {
    panel.values.at = element_at(operand.values, operand.type, lines.first, depth.first);
  } else {
    const bool along_k = operand.values.along_k;
    panel.values = {room, true, along_k,
                    along_k ? round_up(lines.count, kFractalRows) : round_up(depth.count, operand.depth_unit())};
  }
  if (lies_in_l1(operand.beside)) {
    panel.beside.at = scale_block_at(operand.beside, lines.first, depth.first);
  } else {
    panel.beside = {room + values_bytes(operand, lines.count, depth.count), true, true,
                    ceil_div(depth.count, kElementsPerScaleBlock)};
  }
  return panel;
}

void fetch_panel(const Operand& operand, const Panel& panel) {
  if (!lies_in_l1(operand.values)) fetch_values(operand, panel);
  if (operand.companion == Companion::SparseIndex) fetch_sparse_index(operand.beside, panel);
  if (operand.companion == Companion::Scales && !lies_in_l1(operand.beside)) fetch_scales(operand.beside, panel);
}

// Of all copies, only this kind reads no more than it is asked to.
void fetch_row(const Ref& to, const Ref& from, int64_t bytes, int64_t room) {
  issue(Nd2NzCopy{to, from, 1, 1, static_cast<uint32_t>(bytes), bytes, 0, 1, 1});
  const int64_t filled = round_up(bytes, kBlockBytes);
  if (room > filled)
    issue(Nd2NzCopy{to + filled, from, 1, static_cast<uint16_t>((room - filled) / kBlockBytes), 1, 0, 0, 1, 1});
}

int32_t lines_in_l0(const Operand& operand, int32_t lines) {
  const int32_t padded = round_up(lines, operand.line_unit());
  return padded == round_up(lines, kFractalRows) ? lines : padded;
}

void load_block(const Operand& operand, const Panel& panel, Span depth, const Ref& l0) {
  const Span within = stored_depth(operand, {depth.first - panel.depth.first, depth.count});
  if (operand.companion == Companion::SparseIndex) return load_sparse_block(panel, within, l0);

  const int32_t padded_depth = round_up(depth.count, operand.depth_unit());
  const uint32_t line_tiles = round_up(panel.lines.count, operand.line_unit()) / kFractalRows;
  const uint32_t depth_tiles = padded_depth / line_elements(operand.type);
  const FractalOrder order =
      l0.space == Space::L0A ? cube_of(this_block().chip->generation).left_order : FractalOrder::Nz;
  const Fractals to = Fractals::packed(l0, order, line_tiles, depth_tiles);
  const auto next_lines = static_cast<uint32_t>(to.line_stride / kFractalBytes);
  const auto next_depth = static_cast<uint32_t>(to.depth_stride / kFractalBytes);
  const auto next_strip = static_cast<int32_t>(panel.values.pitch / kFractalRows);

  // Repeats go along k, and bands across the lines.
  FractalLoad load{l0, element_at(panel.values, operand.type, 0, within.first), operand.type, !panel.values.along_k};
  if (load.transpose) {
    const uint32_t side = load.square_side();
    const uint32_t strips = side / line_elements(operand.type);
    load.repeat = padded_depth / side;
    load.src_stride = static_cast<int32_t>(side / kFractalRows);
    load.dst_stride = next_depth * strips;
    load.src_square_stride = strips > 1 ? next_strip : 1;
    load.dst_square_stride = strips > 1 ? next_depth : next_lines;
    load.bands = line_tiles * kFractalRows / side;
    load.src_band_stride = next_strip * static_cast<int32_t>(strips);
    load.dst_band_stride = next_lines * side / kFractalRows;
  } else {
    load.repeat = depth_tiles;
    load.src_stride = next_strip;
    load.dst_stride = next_depth;
    load.bands = line_tiles;
    load.src_band_stride = 1;
    load.dst_band_stride = next_lines;
  }
  issue(load);

  if (operand.companion != Companion::Scales) return;
  const uint32_t bytes = padded_depth / kElementsPerScaleBlock * kBlockBytes;
  issue(BurstCopy{{scales_of(l0), scale_block_at(panel.beside, 0, within.first), line_tiles, bytes, bytes,
                   static_cast<uint64_t>(panel.beside.pitch) * kBlockBytes}});
}

}  // namespace ascemu::mm
