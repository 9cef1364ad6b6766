#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "isa/model/insn/reg/function.h"

namespace ascemu::regs {

// One bit for each byte of a register: the value of a mask, or a set of bytes. A group is an aligned run of 1, 2, 4, 8,
// 16 or 32 bits, and its head is its lowest bit.
struct Bits {
  static constexpr uint32_t kWords = kVectorBytes / 64;
  uint64_t words[kWords] = {};

  static constexpr Bits repeating(uint64_t word) { return {{word, word, word, word}}; }
  static constexpr Bits every() { return repeating(~uint64_t{0}); }
  static constexpr uint64_t low_bits(uint32_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }
  static constexpr uint64_t head_word(uint32_t group) {
    constexpr uint64_t kHeads[] = {0xffffffffffffffff, 0x5555555555555555, 0x1111111111111111,
                                   0x0101010101010101, 0x0001000100010001, 0x0000000100000001};
    return kHeads[std::countr_zero(group)];
  }
  static constexpr Bits heads(uint32_t group) { return repeating(head_word(group)); }
  // `size` bits of each group, from its bit `at`.
  static constexpr Bits pattern(uint32_t group, uint32_t at, uint32_t size) {
    return repeating(head_word(group) * low_bits(size) << at);
  }
  static constexpr Bits below(uint32_t end) {
    Bits bits;
    for (uint32_t i = 0; i < kWords; ++i) bits.words[i] = low_bits(end - std::min(end, 64 * i));
    return bits;
  }
  static constexpr Bits range(uint32_t begin, uint32_t end) { return below(end) & ~below(begin); }

  template <class Change>
  constexpr Bits map(Change change) const {
    return {{change(words[0]), change(words[1]), change(words[2]), change(words[3])}};
  }
  constexpr Bits operator~() const {
    return map([](uint64_t word) { return ~word; });
  }
  constexpr Bits operator&(const Bits& other) const {
    return {
        {words[0] & other.words[0], words[1] & other.words[1], words[2] & other.words[2], words[3] & other.words[3]}};
  }
  constexpr Bits operator|(const Bits& other) const {
    return {
        {words[0] | other.words[0], words[1] | other.words[1], words[2] | other.words[2], words[3] | other.words[3]}};
  }
  constexpr Bits operator^(const Bits& other) const { return (*this | other) & ~(*this & other); }
  constexpr Bits& operator&=(const Bits& other) { return *this = *this & other; }
  constexpr Bits& operator|=(const Bits& other) { return *this = *this | other; }

  constexpr bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  constexpr bool all() const { return ~(words[0] & words[1] & words[2] & words[3]) == 0; }
  // Whether each word has all of these bits.
  constexpr bool has_in_each_word(uint64_t bits) const {
    return (bits & ~(words[0] & words[1] & words[2] & words[3])) == 0;
  }
  constexpr bool test(uint32_t bit) const { return (words[bit / 64] >> bit % 64 & 1) != 0; }
  constexpr void set(uint32_t bit) { words[bit / 64] |= uint64_t{1} << bit % 64; }

  // The groups whose bit `at` is set, whole: the bytes of the lanes that a mask makes active.
  constexpr Bits groups_by(uint32_t group, uint32_t at = 0) const {
    const uint64_t heads = head_word(group);
    return map([=](uint64_t word) {
      word = word >> at & heads;
      return (word << group) - word;
    });
  }
  // The groups in which any bit is set, whole.
  constexpr Bits groups_touched(uint32_t group) const {
    Bits folded = *this;
    for (uint32_t shift = 1; shift < group; shift *= 2) {
      folded = folded.map([shift](uint64_t word) { return word | word >> shift; });
    }
    return folded.groups_by(group);
  }

  // Bit i goes to bit i * factor.
  constexpr Bits stretched(uint32_t factor) const {
    Bits bits = *this;
    for (; factor > 1; factor /= 2) {
      bits = Bits{{bits.words[0], bits.words[0] >> 32, bits.words[1], bits.words[1] >> 32}}.map([](uint64_t word) {
        word &= low_bits(32);
        for (uint32_t shift = 16; shift > 0; shift /= 2)
          word = (word | word << shift) & head_word(2 * shift) * low_bits(shift);
        return word;
      });
    }
    return bits;
  }
  // Bit i * factor goes to bit i.
  constexpr Bits squeezed(uint32_t factor) const {
    Bits bits = *this;
    for (; factor > 1; factor /= 2) {
      const Bits halves = bits.map([](uint64_t word) {
        for (uint32_t shift = 1; shift < 32; shift *= 2) {
          word &= head_word(2 * shift) * low_bits(shift);
          word |= word >> shift;
        }
        return word & low_bits(32);
      });
      bits = {{halves.words[0] | halves.words[1] << 32, halves.words[2] | halves.words[3] << 32, 0, 0}};
    }
    return bits;
  }

  // The first bit from `from` on that has this value, or kVectorBytes.
  constexpr uint32_t find(bool value, uint32_t from) const {
    for (; from < kVectorBytes; from = (from | 63) + 1) {
      const uint64_t rest = (value ? words[from / 64] : ~words[from / 64]) >> from % 64;
      if (rest != 0) return from + std::countr_zero(rest);
    }
    return kVectorBytes;
  }
  template <class Visit>
  constexpr void for_each_run(Visit&& visit) const {
    for (uint32_t begin = find(true, 0); begin < kVectorBytes;) {
      const uint32_t end = find(false, begin);
      visit(begin, end);
      begin = find(true, end);
    }
  }
};

}  // namespace ascemu::regs
