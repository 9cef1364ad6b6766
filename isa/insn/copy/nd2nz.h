#pragma once

#include "isa/insn/shape.h"

namespace ascemu {

// Cuts the rows of row-major matrices in GM into blocks, and places each block by its row and its column. The last
// block of a row is filled up with zeros.
struct Nd2NzCopy {
  static constexpr const char* kName = "copy_nd2nz";
  Ref dst;
  Ref src;
  uint16_t matrices = 1;
  uint16_t rows = 0;
  uint32_t row_bytes = 0;
  uint32_t src_row_pitch = 0;
  uint32_t src_matrix_pitch = 0;
  // In blocks, where the pitches are in bytes.
  uint16_t dst_row_stride = 0;
  uint16_t dst_column_stride = 0;
  uint32_t dst_matrix_pitch = 0;

  bool empty() const { return matrices == 0 || rows == 0 || row_bytes == 0; }
  int64_t columns() const { return ceil_div(int64_t{row_bytes}, kBlockBytes); }
  int64_t dst_row_pitch() const { return int64_t{dst_row_stride} * kBlockBytes; }
  int64_t dst_column_pitch() const { return int64_t{dst_column_stride} * kBlockBytes; }
  Ref dst_of(int64_t matrix, int64_t row) const { return dst + (matrix * dst_matrix_pitch + row * dst_row_pitch()); }
  Ref src_of(int64_t matrix, int64_t row) const { return src + (matrix * src_matrix_pitch + row * src_row_pitch); }

  static Pipe pipe() { return Pipe::MTE2; }
  const char* mnemonic() const { return dst.space == Space::UB ? "copy_gm_to_ubuf_nd2nz" : "copy_gm_to_cbuf_nd2nz"; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("matrices", self.matrices);
    visit("rows", self.rows);
    visit("row_bytes", self.row_bytes);
    visit("src_row_pitch", self.src_row_pitch);
    visit("src_matrix_pitch", self.src_matrix_pitch);
    visit("dst_row_stride", self.dst_row_stride);
    visit("dst_column_stride", self.dst_column_stride);
    visit("dst_matrix_pitch", self.dst_matrix_pitch);
  }
};

}  // namespace ascemu
