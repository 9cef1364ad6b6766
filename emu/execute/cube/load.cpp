#include "isa/model/insn/cube/load.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "emu/base/per_thread.h"
#include "emu/execute/cube/transpose.h"
#include "emu/execute/define_kind.h"
#include "isa/model/insn/cube/img2col.h"

namespace ascemu {

void execute(const FractalLoad& load, ExecContext& context) {
  const uint32_t fractals = load.fractals_per_repeat();
  alignas(64) std::byte square[4 * kFractalBytes];
  for (uint32_t band = 0; band < load.bands; ++band) {
    for (uint32_t step = 0; step < load.repeat; ++step) {
      const std::byte* from = context.at(load.source(band, step));
      std::byte* to = context.at(load.target(band, step));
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

ASCEMU_DEFINE_KIND(FractalLoad);

void execute(const SparseLoad& load, ExecContext& context) {
  std::memcpy(context.at(load.dst), context.at(load.src), load.weight_bytes());
  std::memcpy(context.at(sparse_index_of(load.dst)), context.at(load.index), load.index_bytes());
}
ASCEMU_DEFINE_KIND(SparseLoad);

void execute(const MatrixFill& fill, ExecContext& context) {
  for (uint32_t step = 0; fill.blocks != 0 && step < fill.repeat; ++step) {
    std::fill_n(context.at<uint32_t>(fill.dst + step * fill.stride_bytes()), fill.run_bytes() / sizeof(uint32_t),
                fill.pattern);
  }
}
ASCEMU_DEFINE_KIND(MatrixFill);

void execute(const Img2Col& load, ExecContext& context) {
  if (load.empty()) return;
  // The window is first gathered in an order in which the fractals of each square are adjacent.
  const uint32_t wide = load.transpose && bits_of(load.type) == 32 ? 2 : 1;
  const uint32_t tall = load.transpose && bits_of(load.type) == 8 ? 2 : 1;
  const uint32_t row_tiles = round_up(load.row_tiles(), tall);
  const uint32_t column_tiles = round_up(load.column_tiles(), wide);
  const Fractals window = Fractals::packed({}, tall > 1 ? FractalOrder::Nz : FractalOrder::Zz, row_tiles, column_tiles);
  auto& words = per_thread([] { return std::vector<uint32_t>(); });
  words.assign(size_t{row_tiles} * column_tiles * kFractalBytes / sizeof(uint32_t), load.padding);
  auto* gathered = reinterpret_cast<std::byte*>(words.data());
  load.for_each_run([&](const Img2Col::Run& run) {
    const std::byte* pixel = context.at(run.from);
    for (uint32_t i = 0; i < run.count; ++i, pixel += run.stride) {
      std::byte* to = gathered + window.byte(run.row + i, run.column_byte).offset;
      run.bytes == kBlockBytes ? std::memcpy(to, pixel, kBlockBytes) : std::memcpy(to, pixel, run.bytes);
    }
  });

  const Fractals target = load.target();
  const uint32_t depth_tiles = load.depth_tiles();
  for (uint32_t line = 0; line < load.line_tiles(); line += tall) {
    for (uint32_t depth = 0; depth < depth_tiles; depth += wide) {
      std::byte* to = context.at(target.tile(line, depth));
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
ASCEMU_DEFINE_KIND(Img2Col);

}  // namespace ascemu
