#pragma once

#include "isa/kernel/simt/lower.h"

// The integer functions and the short vectors of SIMT.

inline int __mulhi(int x, int y) { return static_cast<int>(int64_t{x} * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) { return uint64_t{x} * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return static_cast<long long>(__int128_t{x} * y >> 64); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t{x} * y >> 64; }
inline long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
inline unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mul24(int x, int y) {
  const auto low = [](unsigned value) { return int64_t{static_cast<int>(value << 8) >> 8}; };
  return static_cast<int>(low(x) * low(y));
}
inline int __hadd(int x, int y) { return static_cast<int>((int64_t{x} + y) >> 1); }
inline int __rhadd(int x, int y) { return static_cast<int>((int64_t{x} + y + 1) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return (uint64_t{x} + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return (uint64_t{x} + y + 1) >> 1; }
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x > y ? x - y : y - x) + z; }
inline unsigned __sad(int x, int y, unsigned z) { return __usad(x ^ INT32_MIN, y ^ INT32_MIN, z); }
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= ((uint64_t{y} << 32 | x) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

// Of 32 bits or of 64.
template <class T>
inline T __brev(T x) {
  return sizeof(T) == sizeof(uint64_t) ? __builtin_bitreverse64(x) : __builtin_bitreverse32(x);
}
template <class T>
inline int __popc(T x) {
  return __builtin_popcountg(static_cast<std::make_unsigned_t<decltype(+x)>>(x));
}
template <class T>
inline int __clz(T x) {
  return __builtin_clzg(static_cast<std::make_unsigned_t<decltype(+x)>>(x), static_cast<int>(8 * sizeof(+x)));
}
template <class T>
inline int __ffs(T x) {
  return __builtin_ffsll(static_cast<long long>(x));
}

inline long long llmax(long long x, long long y) { return x > y ? x : y; }
inline long long llmin(long long x, long long y) { return x < y ? x : y; }
inline unsigned long long ullmax(unsigned long long x, unsigned long long y) { return x > y ? x : y; }
inline unsigned long long ullmin(unsigned long long x, unsigned long long y) { return x < y ? x : y; }
inline unsigned umax(unsigned x, unsigned y) { return x > y ? x : y; }
inline unsigned umin(unsigned x, unsigned y) { return x < y ? x : y; }

#define ASCEMU_VECTOR_MAKERS(name, Element)                                            \
  inline name##2 make_##name##2(Element x, Element y) { return {x, y}; }               \
  inline name##3 make_##name##3(Element x, Element y, Element z) { return {x, y, z}; } \
  inline name##4 make_##name##4(Element x, Element y, Element z, Element w) { return {x, y, z, w}; }
ASCEMU_SHORT_VECTORS(ASCEMU_VECTOR_MAKERS)
#undef ASCEMU_VECTOR_MAKERS
inline half2 make_half2(half x, half y) { return {x, y}; }
inline bfloat16x2_t make_bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }
