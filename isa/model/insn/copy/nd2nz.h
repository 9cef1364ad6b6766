#pragma once

#include "isa/model/insn/kind.h"

namespace ascemu {

// Cuts the rows of row-major matrices into blocks, and places each block by its row and its column. The last
// block of a row is filled up with zeros.
struct Nd2NzCopy {
  static constexpr const char* kName = "copy_nd2nz";
  Ref dst;
  Ref src;
  uint16_t matrices = 1;
  uint16_t rows = 0;
  uint32_t row_bytes = 0;
  int64_t src_row_pitch = 0;
  int64_t src_matrix_pitch = 0;
  // In blocks, where the pitches are in bytes.
  uint16_t dst_row_stride = 0;
  uint16_t dst_column_stride = 0;
  uint32_t dst_matrix_pitch = 0;
  // If not 0, the source is column-major with elements of this size, and `src_row_pitch` separates its columns.
  uint8_t transposed_bytes = 0;
  // If not 0, rows are filled up only to this size and lie side by side; the matrix is filled up to a whole block.
  uint8_t short_row_bytes = 0;

  bool empty() const { return matrices == 0 || rows == 0 || row_bytes == 0; }
  int64_t columns() const { return ceil_div(int64_t{row_bytes}, kBlockBytes); }
  int64_t dst_row_pitch() const {
    return short_row_bytes != 0 ? short_row_bytes : int64_t{dst_row_stride} * kBlockBytes;
  }
  int64_t short_matrix_bytes() const { return round_up(int64_t{rows} * short_row_bytes, kBlockBytes); }
  int64_t dst_column_pitch() const { return int64_t{dst_column_stride} * kBlockBytes; }
  Ref dst_of(int64_t matrix, int64_t row) const { return dst + (matrix * dst_matrix_pitch + row * dst_row_pitch()); }
  Ref src_of(int64_t matrix, int64_t row) const {
    return src + (matrix * src_matrix_pitch + row * (transposed_bytes != 0 ? transposed_bytes : src_row_pitch));
  }

  // Calls visit(to, from, bytes) for each piece that stays together.
  template <class Visit>
  void for_each_piece(Visit&& visit) const {
    const int64_t piece = transposed_bytes != 0 ? transposed_bytes : kBlockBytes;
    const int64_t piece_pitch = transposed_bytes != 0 ? src_row_pitch : kBlockBytes;
    for (int64_t row = 0; row < int64_t{matrices} * rows; ++row) {
      const Ref to = dst_of(row / rows, row % rows);
      Ref from = src_of(row / rows, row % rows);
      for (int64_t done = 0; done < row_bytes; done += piece, from = from + piece_pitch) {
        visit(to + (done / kBlockBytes * dst_column_pitch() + done % kBlockBytes), from,
              row_bytes - done < piece ? row_bytes - done : piece);
      }
    }
  }

  Pipe pipe() const { return src.space == Space::UB ? Pipe::MTE3 : Pipe::MTE2; }
  const char* mnemonic() const;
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
    visit("transposed_bytes", self.transposed_bytes);
    visit("short_row_bytes", self.short_row_bytes);
  }
};

}  // namespace ascemu
