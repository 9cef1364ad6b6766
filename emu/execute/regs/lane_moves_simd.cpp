#include <array>
#include <cstring>

#include "emu/execute/regs/lane_moves.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/regs/lane_moves_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascemu::regs::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Calls move(narrow, wide, lane). The inner loop has a constant count, so the compiler turns it into a few vectors.
template <class Move>
HWY_INLINE void for_each_lane(uint32_t size, uint32_t ratio, size_t count, Move&& move) {
  const auto loop = [&]<class Narrow, class Wide>(Narrow narrow, Wide wide) HWY_ATTR {
    constexpr size_t kLanes = kVectorBytes / sizeof(Wide);
    for (size_t first = 0; first < count; first += kLanes) {
      for (size_t lane = 0; lane < kLanes; ++lane) move(narrow, wide, first + lane);
    }
  };
  if (ratio == 4) return size == 1 ? loop(uint8_t{}, uint32_t{}) : loop(uint16_t{}, uint64_t{});
  if (size == 1) return loop(uint8_t{}, uint16_t{});
  return size == 2 ? loop(uint16_t{}, uint32_t{}) : loop(uint32_t{}, uint64_t{});
}

HWY_FLATTEN void spread(std::byte* __restrict wide, const std::byte* __restrict narrow, uint32_t size, uint32_t ratio,
                        uint32_t part, uint32_t count) {
  for_each_lane(size, ratio, count, [=]<class Narrow, class Wide>(Narrow, Wide, size_t i) HWY_ATTR {
    write_lane<Wide>(wide, i, Wide{read_lane<Narrow>(narrow, i)} << 8 * sizeof(Narrow) * part);
  });
}

HWY_FLATTEN void pick(std::byte* __restrict narrow, const std::byte* __restrict wide, uint32_t size, uint32_t ratio,
                      uint32_t part, uint32_t count) {
  for_each_lane(size, ratio, count, [=]<class Narrow, class Wide>(Narrow, Wide, size_t i) HWY_ATTR {
    write_lane<Narrow>(narrow, i, read_lane<Wide>(wide, i) >> 8 * sizeof(Narrow) * part);
  });
}

HWY_FLATTEN void zip(std::byte* __restrict wide, const std::byte* low, const std::byte* high, uint32_t size,
                     uint32_t count) {
  for_each_lane(size, 2, count, [=]<class Narrow, class Wide>(Narrow, Wide, size_t i) HWY_ATTR {
    write_lane<Wide>(wide, i, read_lane<Narrow>(low, i) | Wide{read_lane<Narrow>(high, i)} << 8 * sizeof(Narrow));
  });
}

void blend(std::byte* to, const std::byte* where_set, const std::byte* where_clear, const Bits& bits) {
  const hn::CappedTag<uint8_t, 64> tag;
  for (size_t at = 0; at < kVectorBytes; at += hn::Lanes(tag)) {
    const uint64_t some = bits.words[at / 64] >> at % 64;
    const auto set = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(where_set) + at);
    const auto clear = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(where_clear) + at);
    hn::StoreU(hn::IfThenElse(hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&some)), set, clear), tag,
               reinterpret_cast<uint8_t*>(to) + at);
  }
}

}  // namespace ascemu::regs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu::regs {
namespace {

// For each value of 8 bits, the same bits sizeof(Wide) apart.
template <class Wide>
constexpr std::array<Wide, 256> kStretched = [] {
  std::array<Wide, 256> table{};
  for (uint64_t bits = 0; bits < table.size(); ++bits) table[bits] = Bits{{bits}}.stretched(sizeof(Wide)).words[0];
  return table;
}();

template <class Wide>
Bits stretch_by_table(const std::byte* bits) {
  constexpr size_t kEach = 8 / sizeof(Wide);
  Bits heads;
  for (size_t i = 0; i < Bits::kWords * kEach; ++i)
    heads.words[i / kEach] |= uint64_t{kStretched<Wide>[read_lane<uint8_t>(bits, i)]} << i % kEach * 8 * sizeof(Wide);
  return heads;
}

}  // namespace

HWY_EXPORT(spread);
HWY_EXPORT(pick);
HWY_EXPORT(zip);
HWY_EXPORT(blend);

void spread_lanes(std::byte* wide, const std::byte* narrow, uint32_t size, uint32_t ratio, uint32_t part,
                  uint32_t count) {
  HWY_DYNAMIC_DISPATCH(spread)(wide, narrow, size, ratio, part, count);
}

void pick_lanes(std::byte* narrow, const std::byte* wide, uint32_t size, uint32_t ratio, uint32_t part,
                uint32_t count) {
  HWY_DYNAMIC_DISPATCH(pick)(narrow, wide, size, ratio, part, count);
}

void zip_lanes(std::byte* wide, const std::byte* low, const std::byte* high, uint32_t size, uint32_t count) {
  HWY_DYNAMIC_DISPATCH(zip)(wide, low, high, size, count);
}

void blend_bytes(std::byte* to, const std::byte* where_set, const std::byte* where_clear, const Bits& bits) {
  HWY_DYNAMIC_DISPATCH(blend)(to, where_set, where_clear, bits);
}

Bits heads_of_lanes(const std::byte* bits, uint32_t group) {
  switch (group) {
    case 1: return stretch_by_table<uint8_t>(bits);
    case 2: return stretch_by_table<uint16_t>(bits);
    case 4: return stretch_by_table<uint32_t>(bits);
    default: return stretch_by_table<uint64_t>(bits);
  }
}

void bits_to_bytes(std::byte* to, const Bits& bits) {
  const auto* bytes = reinterpret_cast<const std::byte*>(bits.words);
  for (uint32_t i = 0; i < sizeof bits; ++i) write_lane(to, i, kStretched<uint64_t>[read_lane<uint8_t>(bytes, i)]);
}

Bits bytes_to_bits(const std::byte* from) {
  // The product has the low bit of byte i at bit 56 + i.
  constexpr uint64_t kCollect = 0x0102040810204080;
  Bits bits;
  for (uint32_t i = 0; i < kVectorBytes / 8; ++i) {
    bits.words[i / 8] |= (read_lane<uint64_t>(from, i) & Bits::head_word(8)) * kCollect >> 56 << i % 8 * 8;
  }
  return bits;
}

}  // namespace ascemu::regs
#endif
