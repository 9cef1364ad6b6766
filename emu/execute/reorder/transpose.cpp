#include "isa/model/insn/reorder/transpose.h"

#include <cstring>
#include <utility>

#include "emu/execute/define_kind.h"

namespace ascemu {
namespace {

// A square of 16-byte rows. Zipping its two halves log2(side) times transposes it.
template <class T, size_t... kLane>
void transpose_square(std::byte* dst, size_t dst_pitch, const std::byte* src, size_t src_pitch,
                      std::index_sequence<kLane...> /*lanes*/) {
  typedef T Row __attribute__((vector_size(16)));
  constexpr size_t kSide = sizeof...(kLane), kHalf = kSide / 2;
  Row rows[kSide], zipped[kSide];
  (std::memcpy(&rows[kLane], src + kLane * src_pitch, sizeof(Row)), ...);
#pragma GCC unroll 4
  for (size_t round = 1; round < kSide; round *= 2) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kHalf; ++i) {
      zipped[2 * i] = __builtin_shufflevector(rows[i], rows[i + kHalf], (kLane / 2 + kLane % 2 * kSide)...);
      zipped[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + kHalf], (kHalf + kLane / 2 + kLane % 2 * kSide)...);
    }
    ((rows[kLane] = zipped[kLane]), ...);
  }
  (std::memcpy(dst + kLane * dst_pitch, &rows[kLane], sizeof(Row)), ...);
}

template <class T>
void transpose_as(std::byte* dst, const std::byte* src, size_t rows, size_t columns) {
  constexpr size_t kSide = 16 / sizeof(T);
  const auto to = [&](size_t row, size_t column) { return dst + (column * rows + row) * sizeof(T); };
  const auto from = [&](size_t row, size_t column) { return src + (row * columns + column) * sizeof(T); };
  const size_t square_rows = rows / kSide * kSide, square_columns = columns / kSide * kSide;
  for (size_t row = 0; row < square_rows; row += kSide) {
    for (size_t column = 0; column < square_columns; column += kSide) {
      transpose_square<T>(to(row, column), rows * sizeof(T), from(row, column), columns * sizeof(T),
                          std::make_index_sequence<kSide>());
    }
  }
  for (size_t row = square_columns == columns ? square_rows : 0; row < rows; ++row) {
    for (size_t column = row < square_rows ? square_columns : 0; column < columns; ++column) {
      std::memcpy(to(row, column), from(row, column), sizeof(T));
    }
  }
}

void transpose_matrix(DType type, std::byte* dst, const std::byte* src, size_t rows, size_t columns) {
  if (bytes_of(type) == 1) return transpose_as<uint8_t>(dst, src, rows, columns);
  if (bytes_of(type) == 2) return transpose_as<uint16_t>(dst, src, rows, columns);
  transpose_as<uint32_t>(dst, src, rows, columns);
}

template <size_t kRowBytes>
void transpose_block_lists(const VTransposeBlocks& insn, ExecContext& context) {
  std::byte rows[BlockList::kBlocks][kRowBytes], columns[BlockList::kBlocks][kRowBytes];
  std::byte *dst[BlockList::kBlocks], *src[BlockList::kBlocks];
  for (uint32_t i = 0; i < BlockList::kBlocks; ++i) {
    dst[i] = context.at(insn.row(insn.dst, 0, i));
    src[i] = context.at(insn.row(insn.src, 0, i));
  }
  for (size_t repeat = 0; repeat < insn.repeat; ++repeat) {
    const size_t dst_skip = repeat * insn.dst.stride * kBlockBytes, src_skip = repeat * insn.src.stride * kBlockBytes;
    for (uint32_t i = 0; i < BlockList::kBlocks; ++i) std::memcpy(rows[i], src[i] + src_skip, kRowBytes);
    transpose_matrix(insn.type, columns[0], rows[0], BlockList::kBlocks, kRowBytes / bytes_of(insn.type));
    for (uint32_t i = 0; i < BlockList::kBlocks; ++i) std::memcpy(dst[i] + dst_skip, columns[i], kRowBytes);
  }
}

}  // namespace

void execute(const VTranspose& insn, ExecContext& context) {
  const int64_t bytes = insn.matrices * insn.matrix_bytes();
  const std::byte* src = context.at(insn.src);
  std::byte saved[kFractalBytes];
  if (bytes <= kFractalBytes) src = static_cast<std::byte*>(std::memcpy(saved, src, bytes));
  for (int64_t done = 0; done < bytes; done += insn.matrix_bytes()) {
    transpose_matrix(insn.type, context.at(insn.dst + done), src + done, insn.rows, insn.columns);
  }
}

void execute(const VTransposeBlocks& insn, ExecContext& context) {
  if (insn.row_bytes() == kBlockBytes) return transpose_block_lists<kBlockBytes>(insn, context);
  transpose_block_lists<kBlockBytes / 2>(insn, context);
}

ASCEMU_DEFINE_KIND(VTranspose);
ASCEMU_DEFINE_KIND(VTransposeBlocks);

}  // namespace ascemu
