#pragma once

#include "isa/chip/chip.h"

namespace ascemu {

// How the fractals of a left matrix lie in L0A: row by row (Zz) or column by column (Nz).
ASCEMU_ENUM(FractalOrder, Zz, Nz)

// The limits of the cube path. Sets of types that are indexed by a memory apply to that destination.
struct CubeTable {
  FractalOrder left_order;
  DTypeSet mmad_inputs;
  DTypeSet sparse_inputs;
  uint32_t mmad_max_extent;
  uint32_t mmad_result_alignment;
  uint32_t hf32_fraction_bits;
  EnumSet<Space> load_from_gm_to;
  EnumSet<Space> fill_targets;
  EnumArray<Space, DTypeSet> transposing_load;
  EnumArray<Space, DTypeSet> img2col;
  DTypeSet transposing_img2col;
  EnumSet<Space> fixpipe_targets;
  EnumArray<Space, DTypeSet> fixpipe_from_float;
  EnumArray<Space, DTypeSet> fixpipe_from_integer;
  uint32_t fixpipe_max_columns;
  uint32_t fixpipe_max_nd_rows;
};

inline constexpr CubeTable kCube2201 = [] {
  constexpr DTypeSet kB8{DType::I8, DType::U8};
  constexpr DTypeSet kB16{DType::F16, DType::BF16, DType::I16, DType::U16};
  constexpr DTypeSet kB32{DType::F32, DType::I32, DType::U32};
  CubeTable table{};
  table.left_order = FractalOrder::Zz;
  table.mmad_inputs = {DType::F16, DType::BF16, DType::F32, DType::I8, DType::I4};
  table.sparse_inputs = {DType::I8};
  table.mmad_max_extent = 4095;
  table.mmad_result_alignment = 1024;
  table.hf32_fraction_bits = 11;
  table.load_from_gm_to = {Space::L1, Space::L0A, Space::L0B};
  table.fill_targets = {Space::L1, Space::L0A, Space::L0B};
  table.transposing_load[Space::L0A] = kB8 | kB16 | kB32;
  table.transposing_load[Space::L0B] = kB8 | kB16 | kB32 | DType::I4;
  table.img2col[Space::L0A] = kB8 | kB16 | kB32 | DType::I4;
  table.img2col[Space::L0B] = kB16 | kB32;
  table.transposing_img2col = kB16 | kB32;
  table.fixpipe_targets = {Space::GM, Space::L1};
  table.fixpipe_from_float[Space::L1] = kB8 | DType::F16 | DType::BF16;
  table.fixpipe_from_float[Space::GM] = table.fixpipe_from_float[Space::L1] | DType::F32;
  table.fixpipe_from_integer[Space::L1] = kB8 | DType::F16;
  table.fixpipe_from_integer[Space::GM] = table.fixpipe_from_integer[Space::L1] | DType::I32;
  table.fixpipe_max_columns = 4095;
  table.fixpipe_max_nd_rows = 8192;
  return table;
}();

inline constexpr CubeTable kCube3510 = [] {
  CubeTable table = kCube2201;
  table.left_order = FractalOrder::Nz;
  table.mmad_inputs = {DType::F16, DType::BF16, DType::F32, DType::I8};
  table.sparse_inputs = {};
  table.hf32_fraction_bits = 10;
  table.load_from_gm_to = table.fill_targets = {Space::L1};
  return table;
}();

inline constexpr CubeTable kCube2002 = [] {
  CubeTable table = kCube2201;
  table.mmad_inputs = {DType::F16, DType::I8, DType::I4};
  table.sparse_inputs = {};
  table.fixpipe_targets = {};
  return table;
}();

inline constexpr EnumArray<Arch, const CubeTable*> kCubeTables{{&kCube2201, &kCube3510, &kCube2002}};

constexpr const CubeTable& cube_of(const Generation& generation) { return *kCubeTables[generation.arch]; }

}  // namespace ascemu
