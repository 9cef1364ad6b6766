#pragma once

#include "isa/model/insn/cube/fixpipe.h"
#include "isa/model/insn/cube/mmad.h"

// What a Matmul object asks of the cube: plain data, so that a vector core can send it.

namespace ascemu::mm {

inline constexpr uint32_t kMaxObjects = 7;

struct Extents {
  int32_t m = 0;
  int32_t n = 0;
  int32_t k = 0;
};

// A stretch of one axis.
struct Span {
  int32_t first = 0;
  int32_t count = 0;

  bool operator==(const Span& other) const { return first == other.first && count == other.count; }
};

// A part of the result, and the part of k that is summed into it.
struct Tile {
  Span rows;
  Span columns;
  Span depth;
};

// A matrix in memory. A line is a row of A or a column of B.
struct Storage {
  Ref at;
  bool nz = false;
  // The stored rows are lines. Otherwise each stored row has one element of every line.
  bool along_k = true;
  // ND: elements between stored rows. NZ: stored rows in a strip.
  int64_t pitch = 0;
};

// What lies beside an operand.
enum class Companion : uint8_t { None, SparseIndex, Scales };

// Copies a base block to L1 in place of the library. `row` and `column` count base blocks.
using CopyIn = void (*)(const Ref& l1, uint32_t bytes, const void* gm, int row, int column, int height, int width,
                        uint64_t info, uint64_t data);
using CopyOut = void (*)(const FixpipeCopy& copy, uint64_t info, uint64_t data);

struct Callbacks {
  CopyOut c = nullptr;
  CopyIn a = nullptr;
  CopyIn b = nullptr;
};

struct Operand {
  Storage values;
  DType type = DType::F16;
  // Every element has these bits, and `values` is nowhere.
  bool uniform = false;
  uint32_t pattern = 0;
  Companion companion = Companion::None;
  // The pitch of scales counts pairs of them.
  Storage beside;
  // L1 holds so many panels, each so many base blocks deep.
  int32_t panels = 1;
  int32_t panel_blocks = 1;
  bool double_in_l0 = false;

  // A transposing load moves whole squares, which are wider than a fractal for narrow types.
  int32_t line_unit() const { return values.along_k || bits_of(type) >= 16 ? kFractalRows : line_elements(type); }
  int32_t depth_unit() const {
    if (companion != Companion::None) return kElementsPerScaleBlock;
    return values.along_k || bits_of(type) <= 16 ? line_elements(type) : kFractalRows;
  }
  // What a block takes in L1 or L0.
  int64_t block_bytes(int32_t lines, int32_t depth) const {
    const int64_t bits = int64_t{round_up(lines, line_unit())} * round_up(depth, depth_unit()) * bits_of(type);
    return bits / (companion == Companion::SparseIndex ? 16 : 8);
  }
};

enum class Policy : uint8_t { Plain, UpperTriangle, LowerTriangle, SplitRows, SplitColumns };

struct Job {
  Operand a;
  Operand b;
  bool has_bias = false;
  Ref bias;
  DType bias_type = DType::F32;
  Extents single;
  Extents base;
  bool double_in_l0c = false;
  bool columns_first = false;
  // Each base block of k gives a tile of its own.
  bool partial = false;
  Policy policy = Policy::Plain;
  Hf32Rounding hf32 = Hf32Rounding::Off;
  bool relu = false;
  Scaling scaling = Scaling::None;
  uint64_t scale = 0;
  Ref scales;
  // The parts of L1 and L0C that the kernel's TPipe has not handed out.
  uint32_t l1_begin = 0;
  uint32_t l1_end = 0;
  uint32_t l0c_begin = 0;
  Callbacks callbacks;
  uint64_t callback_info = 0;
  uint64_t callback_data = 0;
  // Who asks. What L1 holds is stale once `revision` changes.
  uint8_t object = 0;
  uint8_t client = 0;
  uint32_t revision = 0;

  // Each vector core gets half of every tile.
  bool halves_tiles() const { return policy == Policy::SplitRows || policy == Policy::SplitColumns; }
  DType sum_type() const { return is_float(a.type) ? DType::F32 : DType::I32; }
  int64_t sums_bytes() const {
    return int64_t{round_up(base.m, a.line_unit())} * round_up(base.n, b.line_unit()) * kSumBytes;
  }
  // Tiles are numbered in the order of Iterate. Those that a policy leaves out have numbers too.
  int64_t tiles() const;
  Tile tile(int64_t number) const;
  bool skips(const Tile& tile) const;
};

// Where results go.
struct Target {
  Ref at;
  DType type = DType::F32;
  ResultLayout layout = ResultLayout::Nd;
  // Rows are filled up to whole blocks.
  bool aligned_rows = false;
  // Elements between rows or columns, or rows in a strip. If 0, each tile lies by itself at `at`.
  int64_t pitch = 0;
  AtomicOp atomic = AtomicOp::None;

  // The copy that stores a tile, with nothing said yet about its source or conversion.
  FixpipeCopy placement(const Tile& tile) const;
};

constexpr int64_t bytes_in(int64_t elements, DType type) { return ceil_div(elements * bits_of(type), 8); }

}  // namespace ascemu::mm
