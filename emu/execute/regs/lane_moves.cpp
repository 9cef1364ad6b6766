#include "emu/execute/regs/lane_moves.h"

#include <array>
#include <cstring>

namespace ascemu::regs {
namespace {

template <class Loop>
void with_widths(uint32_t size, uint32_t ratio, Loop&& loop) {
  if (ratio == 4) return size == 1 ? loop(uint8_t{}, uint32_t{}) : loop(uint16_t{}, uint64_t{});
  if (size == 1) return loop(uint8_t{}, uint16_t{});
  return size == 2 ? loop(uint16_t{}, uint32_t{}) : loop(uint32_t{}, uint64_t{});
}

constexpr uint64_t kLowBitOfBytes = 0x0101010101010101;

// For each value of 8 bits, 8 bytes of 0 or 1.
constexpr std::array<uint64_t, 256> kBytesOfBits = [] {
  std::array<uint64_t, 256> table{};
  for (uint64_t bits = 0; bits < table.size(); ++bits) table[bits] = Bits{{bits}}.stretched(8).words[0];
  return table;
}();

uint64_t bytes_of_bits(const Bits& bits, uint32_t index) {
  return kBytesOfBits[bits.words[index / 8] >> index % 8 * 8 & 0xff];
}

}  // namespace

void spread_lanes(std::byte* wide, const std::byte* narrow, uint32_t size, uint32_t ratio, uint32_t part,
                  uint32_t count) {
  with_widths(size, ratio, [=]<class Narrow, class Wide>(Narrow, Wide) {
    for (size_t i = 0; i < count; ++i) {
      write_lane<Wide>(wide, i, Wide{read_lane<Narrow>(narrow, i)} << 8 * sizeof(Narrow) * part);
    }
  });
}

void pick_lanes(std::byte* narrow, const std::byte* wide, uint32_t size, uint32_t ratio, uint32_t part,
                uint32_t count) {
  with_widths(size, ratio, [=]<class Narrow, class Wide>(Narrow, Wide) {
    for (size_t i = 0; i < count; ++i)
      write_lane<Narrow>(narrow, i, read_lane<Wide>(wide, i) >> 8 * sizeof(Narrow) * part);
  });
}

void zip_lanes(std::byte* wide, const std::byte* low, const std::byte* high, uint32_t size, uint32_t count) {
  with_widths(size, 2, [=]<class Narrow, class Wide>(Narrow, Wide) {
    for (size_t i = 0; i < count; ++i) {
      write_lane<Wide>(wide, i, read_lane<Narrow>(low, i) | Wide{read_lane<Narrow>(high, i)} << 8 * sizeof(Narrow));
    }
  });
}

void blend_bytes(std::byte* to, const std::byte* where_set, const std::byte* where_clear, const Bits& bits) {
  for (uint32_t word = 0; word < Bits::kWords; ++word) {
    if (bits.words[word] == 0 || ~bits.words[word] == 0) {
      std::memmove(to + 64 * word, (bits.words[word] == 0 ? where_clear : where_set) + 64 * word, 64);
      continue;
    }
    for (uint32_t i = 8 * word; i < 8 * word + 8; ++i) {
      const uint64_t set = bytes_of_bits(bits, i) * 0xff;
      write_lane(to, i, (read_lane<uint64_t>(where_set, i) & set) | (read_lane<uint64_t>(where_clear, i) & ~set));
    }
  }
}

void bits_to_bytes(std::byte* to, const Bits& bits) {
  for (uint32_t i = 0; i < kVectorBytes / 8; ++i) write_lane(to, i, bytes_of_bits(bits, i));
}

Bits bytes_to_bits(const std::byte* from) {
  // The product has the low bit of byte i at bit 56 + i.
  constexpr uint64_t kCollect = 0x0102040810204080;
  Bits bits;
  for (uint32_t i = 0; i < kVectorBytes / 8; ++i) {
    bits.words[i / 8] |= (read_lane<uint64_t>(from, i) & kLowBitOfBytes) * kCollect >> 56 << i % 8 * 8;
  }
  return bits;
}

}  // namespace ascemu::regs
