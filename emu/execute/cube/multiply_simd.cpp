#include <algorithm>
#include <bit>
#include <cmath>

#include "emu/execute/cube/multiply.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/cube/multiply_simd.cpp"
#include <hwy/foreach_target.h>

#include "emu/execute/float_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {

#if HWY_NATIVE_FMA

struct FloatSums {
  using Sum = Floats;
  static HWY_INLINE Sum start(Words old) { return as_floats(old); }
  static HWY_INLINE Sum add(Sum sum, Words left, Words right) {
    return hn::MulAdd(as_floats(left), as_floats(right), sum);
  }
  static HWY_INLINE Words finish(Sum sum, Words /*old*/) { return as_words(canonical(sum)); }
};

struct IntegerSums {
  using Sum = Ints;
  static HWY_INLINE Sum start(Words /*old*/) { return hn::Zero(IntTag()); }
  static HWY_INLINE Sum add(Sum sum, Words left, Words right) {
    const hn::Repartition<int16_t, IntTag> shorts;
    Sum upper = hn::Zero(IntTag());
    const Sum lower = hn::ReorderWidenMulAccumulate(IntTag(), hn::BitCast(shorts, left), hn::BitCast(shorts, right),
                                                    hn::Zero(IntTag()), upper);
    return hn::Add(sum, hn::RearrangeToOddPlusEven(lower, upper));
  }
  static HWY_INLINE Words finish(Sum sum, Words old_bits) {
    const Sum old = hn::BitCast(IntTag(), old_bits);
    const Sum wrapped = hn::Add(old, sum);
    const Sum overflow = hn::AndNot(hn::Xor(old, sum), hn::Xor(old, wrapped));
    const Sum limit = hn::Xor(hn::BroadcastSignBit(old), hn::Set(IntTag(), INT32_MAX));
    return hn::BitCast(WordTag(), hn::IfThenElse(hn::Lt(overflow, hn::Zero(IntTag())), limit, wrapped));
  }
};

// As many as the registers have room for.
inline constexpr size_t kBlockStrips = kFloatLanes == kStripColumns ? kProductStrips : 1;

template <class Sums, size_t kWords, size_t kStrips>
void accumulate_strips(const Product& product, size_t first_strip) {
  constexpr size_t kVectors = kStrips * kStripColumns / kFloatLanes;
  const size_t line_words = size_t{product.depth_tiles} * kWords * kFractalRows;
  const size_t strip_words = product.strip_bytes / kSumBytes;
  const auto place = [](size_t vector, size_t stride) {
    return vector * kFloatLanes / kStripColumns * stride + vector * kFloatLanes % kStripColumns;
  };
  for (size_t first_row = 0; first_row < product.rows; first_row += kProductRows) {
    uint32_t* out = reinterpret_cast<uint32_t*>(product.sums) + first_strip * strip_words + first_row * kStripColumns;
    const uint32_t* left = product.left + first_row / kFractalRows * line_words + first_row % kFractalRows * kWords;
    const uint32_t* right = product.right + first_strip * line_words;
    typename Sums::Sum sums[kProductRows * kVectors];
#pragma GCC unroll 16
    for (size_t i = 0; i < kProductRows * kVectors; ++i) {
      sums[i] =
          Sums::start(hn::LoadU(WordTag(), out + i / kVectors * kStripColumns + place(i % kVectors, strip_words)));
    }
    for (size_t tile = 0; tile < product.depth_tiles; ++tile, left += kWords * kFractalRows) {
#pragma GCC unroll 16
      for (size_t word = 0; word < kWords; ++word, right += kStripColumns) {
#pragma GCC unroll 16
        for (size_t i = 0; i < kProductRows * kVectors; ++i) {
          sums[i] = Sums::add(sums[i], splat_word(left[i / kVectors * kWords + word]),
                              hn::LoadU(WordTag(), right + place(i % kVectors, line_words)));
        }
      }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < kProductRows * kVectors; ++i) {
      uint32_t* at = out + i / kVectors * kStripColumns + place(i % kVectors, strip_words);
      hn::StoreU(Sums::finish(sums[i], hn::LoadU(WordTag(), at)), WordTag(), at);
    }
  }
}

template <class Sums, size_t kWords>
void accumulate_as(const Product& product) {
  size_t strip = 0;
  if constexpr (kBlockStrips > 1) {
    if (product.strips == kBlockStrips) return accumulate_strips<Sums, kWords, kBlockStrips>(product, 0);
    for (; strip + 2 <= product.strips; strip += 2) accumulate_strips<Sums, kWords, 2>(product, strip);
  }
  for (; strip < product.strips; ++strip) accumulate_strips<Sums, kWords, 1>(product, strip);
}

void accumulate_product(const Product& product) {
  if (product.type == DType::I8) return accumulate_as<IntegerSums, tile_words(DType::I8)>(product);
  if (product.type == DType::F32) return accumulate_as<FloatSums, tile_words(DType::F32)>(product);
  accumulate_as<FloatSums, tile_words(DType::F16)>(product);
}

#else

// With no fused multiply-add in hardware, the same bytes take the C library's.
void accumulate_product(const Product& product) {
  const size_t words = tile_words(product.type);
  const size_t depth = product.depth_tiles * words;
  for (size_t column = 0; column < product.strips * kStripColumns; ++column) {
    const uint32_t* right = product.right + column / kStripColumns * depth * kStripColumns + column % kStripColumns;
    auto* out = reinterpret_cast<uint32_t*>(product.sums + column / kStripColumns * product.strip_bytes) +
                column % kStripColumns;
    for (size_t row = 0; row < product.rows; ++row, out += kStripColumns) {
      const uint32_t* left = product.left + row / kFractalRows * depth * kFractalRows + row % kFractalRows * words;
      auto real = std::bit_cast<float>(*out);
      int64_t whole = static_cast<int32_t>(*out);
      for (size_t i = 0; i < depth; ++i) {
        const uint32_t a = left[i / words * words * kFractalRows + i % words];
        const uint32_t b = right[i * kStripColumns];
        if (product.type == DType::I8) {
          whole += static_cast<int16_t>(a) * static_cast<int16_t>(b) +
                   static_cast<int16_t>(a >> 16) * static_cast<int16_t>(b >> 16);
        } else {
          real = std::fma(std::bit_cast<float>(a), std::bit_cast<float>(b), real);
        }
      }
      const uint32_t real_bits = std::isnan(real) ? kNan32 : std::bit_cast<uint32_t>(real);
      *out = product.type == DType::I8 ? static_cast<uint32_t>(clamp_to_integer(DType::I32, whole)) : real_bits;
    }
  }
}

#endif

template <DType kType>
void widen_floats(const std::byte* from, uint32_t* to) {
  constexpr size_t kElements = kFractalBytes / bytes_of(kType);
#pragma GCC unroll 4
  for (size_t i = 0; i < kElements; i += kFloatLanes) {
    hn::StoreU(as_words(load_floats<kType>(from + i * bytes_of(kType))), WordTag(), to + i);
  }
}

void widen_any_fractal(DType type, const std::byte* from, uint32_t* to) {
  if (type == DType::F16) return widen_floats<DType::F16>(from, to);
  if (type == DType::BF16) return widen_floats<DType::BF16>(from, to);
  if (type == DType::F32) return widen_floats<DType::F32>(from, to);
  const hn::ScalableTag<int16_t> shorts;
  const hn::Rebind<int8_t, decltype(shorts)> bytes;
  for (size_t i = 0; i < kFractalBytes; i += hn::MaxLanes(shorts)) {
    hn::StoreU(hn::PromoteTo(shorts, hn::LoadU(bytes, reinterpret_cast<const int8_t*>(from) + i)), shorts,
               reinterpret_cast<int16_t*>(to) + i);
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(widen_any_fractal);
HWY_EXPORT(accumulate_product);

void widen_fractal(DType type, const std::byte* from, uint32_t* to) {
  if (type != DType::U8) return HWY_DYNAMIC_DISPATCH(widen_any_fractal)(type, from, to);
  for (uint32_t i = 0; i < kFractalBytes / 2; ++i) {
    to[i] = std::to_integer<uint32_t>(from[2 * i]) | std::to_integer<uint32_t>(from[2 * i + 1]) << 16;
  }
}

void accumulate(const Product& product) { HWY_DYNAMIC_DISPATCH(accumulate_product)(product); }

}  // namespace ascemu
#endif
