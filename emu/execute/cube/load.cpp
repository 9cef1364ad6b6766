#include "isa/insn/cube/load.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "emu/core/define_shape.h"
#include "emu/execute/cube/transpose.h"
#include "isa/insn/cube/img2col.h"

namespace ascemu {

void execute(const FractalLoad& load, Unit& unit) {
  const uint32_t fractals = load.fractals_per_repeat();
  alignas(64) std::byte square[4 * kFractalBytes];
  for (uint32_t band = 0; band < load.bands; ++band) {
    for (uint32_t step = 0; step < load.repeat; ++step) {
      const std::byte* from = unit.at(load.source(band, step));
      std::byte* to = unit.at(load.target(band, step));
      if (fractals > 1 && load.src_square_stride != 1) {
        for (uint32_t i = 0; i < fractals; ++i) {
          std::memcpy(square + i * kFractalBytes, from + i * load.src_square_stride_bytes(), kFractalBytes);
        }
        from = square;
      }
      if (load.transpose) {
        transpose_square(load.type, from, to, load.square_stride_bytes(), fractals);
      } else {
        std::memcpy(to, from, kFractalBytes);
      }
    }
  }
}

ASCEMU_DEFINE_SHAPE(FractalLoad);

void execute(const SparseLoad& load, Unit& unit) {
  std::memcpy(unit.at(load.dst), unit.at(load.src), load.weight_bytes());
  std::memcpy(unit.at(sparse_index_of(load.dst)), unit.at(load.index), load.index_bytes());
}
ASCEMU_DEFINE_SHAPE(SparseLoad);

void execute(const MatrixFill& fill, Unit& unit) {
  for (uint32_t step = 0; fill.blocks != 0 && step < fill.repeat; ++step) {
    std::fill_n(unit.at<uint32_t>(fill.dst + step * fill.stride_bytes()), fill.run_bytes() / sizeof(uint32_t),
                fill.pattern);
  }
}
ASCEMU_DEFINE_SHAPE(MatrixFill);

void execute(const Img2Col& load, Unit& unit) {
  if (load.empty()) return;
  // The window is first gathered in an order in which the fractals of each square are adjacent.
  const uint32_t wide = load.transpose && bits_of(load.type) == 32 ? 2 : 1;
  const uint32_t tall = load.transpose && bits_of(load.type) == 8 ? 2 : 1;
  const uint32_t row_tiles = round_up(load.row_tiles(), tall);
  const uint32_t column_tiles = round_up(load.column_tiles(), wide);
  const Fractals window = Fractals::packed({}, tall > 1 ? FractalOrder::Nz : FractalOrder::Zz, row_tiles, column_tiles);
  thread_local std::vector<uint32_t> words;
  words.assign(size_t{row_tiles} * column_tiles * kFractalBytes / sizeof(uint32_t), load.padding);
  auto* gathered = reinterpret_cast<std::byte*>(words.data());
  load.for_each_run([&](const Img2Col::Run& run) {
    const std::byte* pixel = unit.at(run.from);
    for (uint32_t i = 0; i < run.count; ++i, pixel += run.stride) {
      std::byte* to = gathered + window.byte(run.row + i, run.column_byte).offset;
      run.bytes == kBlockBytes ? std::memcpy(to, pixel, kBlockBytes) : std::memcpy(to, pixel, run.bytes);
    }
  });

  const Fractals target = load.target();
  const uint32_t depth_tiles = load.depth_tiles();
  for (uint32_t line = 0; line < load.line_tiles(); line += tall) {
    for (uint32_t depth = 0; depth < depth_tiles; depth += wide) {
      std::byte* to = unit.at(target.tile(line, depth));
      if (load.transpose) {
        transpose_square(load.type, gathered + window.tile(depth * tall / wide, line * wide / tall).offset, to,
                         tall > 1 ? target.line_stride : target.depth_stride,
                         tall > 1 ? tall : std::min(wide, depth_tiles - depth));
      } else {
        std::memcpy(to, gathered + window.tile(line, depth).offset, kFractalBytes);
      }
    }
  }
}
ASCEMU_DEFINE_SHAPE(Img2Col);

}  // namespace ascemu
