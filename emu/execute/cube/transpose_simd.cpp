#include <algorithm>
#include <cstring>

#include "emu/execute/cube/transpose.h"
#include "isa/model/units.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/cube/transpose_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Interleaving the two halves of a tile moves the top bit of each element's index to the bottom. Once every bit of the
// row number has moved, the tile is transposed.
template <class T, size_t kRows, size_t kElements>
HWY_INLINE void interleave_rows(const T* HWY_RESTRICT from, T* HWY_RESTRICT to) {
  const hn::ScalableTag<T> tag;
  HWY_ALIGN T shuffled[kElements];
  T* out = kRows == 2 ? to : shuffled;
#pragma GCC unroll 8
  for (size_t i = 0; i < kElements / 2; i += hn::MaxLanes(tag)) {
    hn::StoreInterleaved2(hn::LoadU(tag, from + i), hn::LoadU(tag, from + kElements / 2 + i), tag, out + 2 * i);
  }
  if constexpr (kRows > 2) interleave_rows<T, kRows / 2, kElements>(shuffled, to);
}

template <class T, size_t kRows>
void transpose_rows(const std::byte* from, std::byte* to) {
  interleave_rows<T, kRows, kRows * kBlockBytes / sizeof(T)>(reinterpret_cast<const T*>(from),
                                                             reinterpret_cast<T*>(to));
}

#if HWY_MAX_BYTES >= 32 && HWY_TARGET != HWY_SCALAR

// The commonest tile stays in registers. Rows r and r + 8 share a vector, so that no shuffle crosses its halves.
void transpose_16_bit_tile(const std::byte* from, std::byte* to) {
  constexpr size_t kSide = 8;
  const hn::FixedTag<uint16_t, 2 * kSide> tag;
  const hn::Half<decltype(tag)> half;
  for (size_t left = 0; left < 2 * kSide; left += kSide) {
    const auto* in = reinterpret_cast<const uint16_t*>(from) + left;
    hn::Vec<decltype(tag)> rows[kSide];
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide; ++i) {
      rows[i] = hn::Combine(tag, hn::LoadU(half, in + (i + kSide) * 2 * kSide), hn::LoadU(half, in + i * 2 * kSide));
    }
#pragma GCC unroll 4
    for (size_t moved = 1; moved < kSide; moved *= 2) {
      hn::Vec<decltype(tag)> next[kSide];
#pragma GCC unroll 4
      for (size_t i = 0; i < kSide / 2; ++i) {
        next[2 * i] = hn::InterleaveLower(tag, rows[i], rows[i + kSide / 2]);
        next[2 * i + 1] = hn::InterleaveUpper(tag, rows[i], rows[i + kSide / 2]);
      }
      std::copy_n(next, kSide, rows);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide; ++i)
      hn::StoreU(rows[i], tag, reinterpret_cast<uint16_t*>(to + (left + i) * kBlockBytes));
  }
}

#else

void transpose_16_bit_tile(const std::byte* from, std::byte* to) { transpose_rows<uint16_t, kFractalRows>(from, to); }

#endif

void transpose_any_tile(uint32_t element_bytes, const std::byte* from, std::byte* to) {
  if (element_bytes == 2) return transpose_16_bit_tile(from, to);
  if (element_bytes == 4) return transpose_rows<uint32_t, kFractalRows>(from, to);
  transpose_rows<uint8_t, kBlockBytes>(from, to);
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {
namespace {

void transpose_nibbles(const std::byte* from, std::byte* to) {
  for (uint32_t row = 0; row < 2 * kBlockBytes; row += 2) {
    for (uint32_t pair = 0; pair < kBlockBytes; ++pair) {
      const std::byte upper = from[row * kBlockBytes + pair];
      const std::byte lower = from[(row + 1) * kBlockBytes + pair];
      to[2 * pair * kBlockBytes + row / 2] = (upper & std::byte{0x0f}) | lower << 4;
      to[(2 * pair + 1) * kBlockBytes + row / 2] = upper >> 4 | (lower & std::byte{0xf0});
    }
  }
}

}  // namespace

HWY_EXPORT(transpose_any_tile);

void transpose_tile(uint32_t element_bytes, const std::byte* from, std::byte* to) {
  HWY_DYNAMIC_DISPATCH(transpose_any_tile)(element_bytes, from, to);
}

void transpose_square(DType type, const std::byte* from, std::byte* to, int64_t to_stride, uint32_t count) {
  const uint32_t bits = bits_of(type);
  if (bits == 16) return transpose_tile(2, from, to);
  alignas(64) std::byte square[4 * kFractalBytes];
  if (bits == 32) {
    transpose_tile(4, from, square);
    transpose_tile(4, from + kFractalBytes, square + kFractalBytes);
    for (uint32_t side = 0; side < count; ++side) {
      for (uint32_t row = 0; row < kFractalRows; ++row) {
        std::memcpy(to + side * to_stride + row * kBlockBytes, square + (2 * row + side) * kBlockBytes, kBlockBytes);
      }
    }
    return;
  }
  bits == 8 ? transpose_tile(1, from, square) : transpose_nibbles(from, square);
  for (uint32_t i = 0; i < count; ++i) std::memcpy(to + i * to_stride, square + i * kFractalBytes, kFractalBytes);
}

}  // namespace ascemu
#endif
