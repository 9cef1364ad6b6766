#include "emu/base/byte_set.h"

#include <algorithm>
#include <bit>

namespace ascemu {
namespace {

constexpr uint64_t kOnes = ~uint64_t{0};

// The first bit in [begin, end) that is set after XOR with `flip`, or `end`.
int64_t scan_bits(const uint64_t* words, int64_t begin, int64_t end, uint64_t flip) {
  if (begin >= end) return end;
  int64_t word = begin >> 6;
  uint64_t bits = (words[word] ^ flip) & kOnes << (begin & 63);
  for (const int64_t last = (end - 1) >> 6; bits == 0 && word < last;) bits = words[++word] ^ flip;
  return bits == 0 ? end : std::min(end, word * 64 + std::countr_zero(bits));
}

void fill_bits(uint64_t* words, int64_t begin, int64_t end, uint64_t value) {
  if (begin >= end) return;
  const auto blend = [&](int64_t word, uint64_t mask) { words[word] = (words[word] & ~mask) | (value & mask); };
  const int64_t first = begin >> 6;
  const int64_t last = (end - 1) >> 6;
  const uint64_t head = kOnes << (begin & 63);
  const uint64_t tail = kOnes >> (63 - ((end - 1) & 63));
  if (first == last) return blend(first, head & tail);
  blend(first, head);
  std::fill(words + first + 1, words + last, value);
  blend(last, tail);
}

}  // namespace

void ByteSet::reset(int64_t bytes, bool full) {
  bytes_ = bytes;
  words_.assign(bytes / 64 + 1, 0);
  summary_.assign(words_.size() / 64 + 1, 0);
  if (full) insert(0, bytes);
}

void ByteSet::insert(int64_t begin, int64_t end) {
  if (begin >= end) return;
  fill_bits(words_.data(), begin, end, kOnes);
  fill_bits(summary_.data(), begin >> 6, ((end - 1) >> 6) + 1, kOnes);
}

void ByteSet::erase(int64_t begin, int64_t end) {
  if (begin >= end) return;
  fill_bits(words_.data(), begin, end, 0);
  const int64_t first = begin >> 6;
  const int64_t last = (end - 1) >> 6;
  fill_bits(summary_.data(), first + (words_[first] != 0 ? 1 : 0), last + (words_[last] != 0 ? 0 : 1), 0);
}

int64_t ByteSet::first_member(int64_t begin, int64_t end) const {
  const int64_t words_end = (end + 63) >> 6;
  while (begin < end) {
    const int64_t word = scan_bits(summary_.data(), begin >> 6, words_end, 0);
    if (word == words_end) break;
    const uint64_t bits = words_[word] & (word == begin >> 6 ? kOnes << (begin & 63) : kOnes);
    if (bits != 0) return std::min(end, word * 64 + std::countr_zero(bits));
    begin = (word + 1) * 64;
  }
  return end;
}

int64_t ByteSet::first_gap(int64_t begin, int64_t end) const { return scan_bits(words_.data(), begin, end, kOnes); }

}  // namespace ascemu
