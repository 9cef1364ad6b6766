#pragma once

#include "isa/model/chip/chip.h"

namespace ascemu {

// How the fractals of a left matrix lie in L0A: row by row (Zz) or column by column (Nz).
ASCEMU_ENUM(FractalOrder, Zz, Nz)

// The limits of the cube path. Sets of types that are indexed by a memory apply to that destination.
struct CubeTable {
  FractalOrder left_order;
  DTypeSet mmad_inputs;
  DTypeSet sparse_inputs;
  // With MX scales.
  DTypeSet scaled_inputs;
  // Half products can be summed in half, and L0C exchanges data with UB through the vector unit.
  bool sums_pass_through_ub;
  uint32_t mmad_max_extent;
  uint32_t mmad_result_alignment;
  uint32_t hf32_fraction_bits;
  EnumSet<Space> load_from_gm_to;
  EnumSet<Space> fill_targets;
  EnumArray<Space, DTypeSet> transposing_load;
  EnumArray<Space, DTypeSet> img2col;
  DTypeSet transposing_img2col;
  EnumSet<Space> image_targets;
  DTypeSet image_types;
  EnumSet<Space> fixpipe_targets;
  // For plain rows, and for plain columns.
  EnumSet<Space> fixpipe_row_targets;
  EnumSet<Space> fixpipe_column_targets;
  // Float sums can be scaled on their way to a 16-bit or 32-bit float.
  bool fixpipe_scales_floats;
  EnumArray<Space, DTypeSet> fixpipe_from_float;
  EnumArray<Space, DTypeSet> fixpipe_from_integer;
  // What a TPipe may reserve of the fixpipe buffer. It counts banks that no instruction of these chips can reach.
  uint32_t fixpipe_buffer_reservable;
  uint32_t fixpipe_max_columns;
  uint32_t fixpipe_max_nd_rows;
  uint32_t fixpipe_max_matrix_rows;
};

inline constexpr DTypeSet kCubeB8{DType::I8, DType::U8};
inline constexpr DTypeSet kCubeB16{DType::F16, DType::BF16, DType::I16, DType::U16};
inline constexpr DTypeSet kCubeB32{DType::F32, DType::I32, DType::U32};

inline constexpr CubeTable kCube2201 = [] {
  CubeTable table{};
  table.left_order = FractalOrder::Zz;
  table.mmad_inputs = {DType::F16, DType::BF16, DType::F32, DType::I8, DType::I4};
  table.sparse_inputs = {DType::I8};
  table.mmad_max_extent = 4095;
  table.mmad_result_alignment = 1024;
  table.hf32_fraction_bits = 11;
  table.load_from_gm_to = {Space::L1, Space::L0A, Space::L0B};
  table.fill_targets = {Space::L1, Space::L0A, Space::L0B};
  table.transposing_load[Space::L0A] = kCubeB8 | kCubeB16 | kCubeB32;
  table.transposing_load[Space::L0B] = kCubeB8 | kCubeB16 | kCubeB32 | DType::I4;
  table.img2col[Space::L0A] = kCubeB8 | kCubeB16 | kCubeB32 | DType::I4;
  table.img2col[Space::L0B] = kCubeB16 | kCubeB32;
  table.transposing_img2col = kCubeB16 | kCubeB32;
  table.image_targets = {Space::L1};
  table.image_types = {DType::I8, DType::F16};
  table.fixpipe_targets = {Space::GM, Space::L1};
  table.fixpipe_from_float[Space::L1] = kCubeB8 | DType::F16 | DType::BF16;
  table.fixpipe_from_float[Space::GM] = table.fixpipe_from_float[Space::L1] | DType::F32;
  table.fixpipe_from_integer[Space::L1] = kCubeB8 | DType::F16 | DType::I16;
  table.fixpipe_from_integer[Space::GM] = table.fixpipe_from_integer[Space::L1] | DType::I32;
  table.fixpipe_buffer_reservable = 7_KiB;
  table.fixpipe_max_columns = 4095;
  table.fixpipe_max_nd_rows = table.fixpipe_max_matrix_rows = 8192;
  table.fixpipe_row_targets = {Space::GM};
  return table;
}();

inline constexpr CubeTable kCube3510 = [] {
  constexpr DTypeSet kFp8{DType::F8E4M3, DType::F8E5M2};
  constexpr DTypeSet kFp4{DType::F4E2M1, DType::F4E1M2};
  constexpr DTypeSet kWholeBytes = kCubeB8 | kFp8 | DType::HiF8 | kCubeB16 | kCubeB32;
  CubeTable table = kCube2201;
  table.left_order = FractalOrder::Nz;
  table.mmad_inputs = kFp8 | DTypeSet{DType::HiF8, DType::F16, DType::BF16, DType::F32, DType::I8};
  table.sparse_inputs = {};
  table.scaled_inputs = kFp8 | kFp4;
  table.hf32_fraction_bits = 10;
  table.load_from_gm_to = table.fill_targets = {Space::L1};
  for (const Space to : {Space::L0A, Space::L0B}) {
    table.transposing_load[to] = kWholeBytes | kFp4;
    table.img2col[to] = kWholeBytes;
  }
  table.transposing_img2col = kWholeBytes;
  table.image_targets = {Space::L1, Space::UB};
  table.image_types = kCubeB8 | DType::F16;
  table.fixpipe_targets = {Space::GM, Space::L1, Space::AIV0_UB, Space::AIV1_UB};
  table.fixpipe_row_targets = table.fixpipe_column_targets = table.fixpipe_targets;
  for (const Space to : {Space::GM, Space::L1, Space::AIV0_UB, Space::AIV1_UB}) {
    table.fixpipe_from_float[to] = kCube2201.fixpipe_from_float[Space::GM] | DType::HiF8 | DType::F8E4M3;
    table.fixpipe_from_integer[to] = kCubeB8 | DType::F16 | DType::BF16 | DType::I32;
  }
  table.fixpipe_scales_floats = true;
  table.fixpipe_buffer_reservable = 16_KiB;
  table.fixpipe_max_nd_rows = table.fixpipe_max_matrix_rows = UINT16_MAX;
  return table;
}();

inline constexpr CubeTable kCube2002 = [] {
  CubeTable table = kCube2201;
  table.mmad_inputs = {DType::F16, DType::I8, DType::U8, DType::I4};
  table.sparse_inputs = {};
  table.sums_pass_through_ub = true;
  table.transposing_img2col = {DType::F16, DType::I16, DType::U16};
  for (const Space to : {Space::L0A, Space::L0B, Space::UB}) {
    table.transposing_load[to] = table.transposing_img2col;
    table.img2col[to] = table.transposing_img2col | kCubeB8 | DType::I4;
  }
  table.image_types = kCubeB8 | DType::F16;
  table.fixpipe_targets = table.fixpipe_row_targets = {};
  return table;
}();

inline constexpr EnumArray<Arch, const CubeTable*> kCubeTables{{&kCube2201, &kCube3510, &kCube2002}};

constexpr const CubeTable& cube_of(const Generation& generation) { return *kCubeTables[generation.arch]; }

}  // namespace ascemu
