#pragma once

#include "isa/kernel/vector/fill.h"

namespace AscendC {

// Each value has a second form that fills a tensor with it.
template <class T>
struct NumericLimits {
  static constexpr T Max() { return from_pattern(kFloat ? kExponent - 1 : kSigned ? kSign - 1 : kSign * 2 - 1); }
  static constexpr T Lowest() { return from_pattern(kFloat ? kSign | (kExponent - 1) : kSigned ? kSign : 0); }
  static constexpr T Min() { return kFloat ? from_pattern(kLeastNormal) : Lowest(); }
  static constexpr T Infinity() { return special<kExponent>(); }
  static constexpr T NegativeInfinity() { return special<kSign | kExponent>(); }
  static constexpr T QuietNaN() { return special<kExponent | kLeastNormal / 2>(); }
  static constexpr T SignalingNaN() { return special<kExponent | kLeastNormal / 4>(); }
  static constexpr T DeNormMin() { return special<1>(); }

  static void Max(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Max(), count); }
  static void Lowest(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Lowest(), count); }
  static void Min(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Min(), count); }
  static void Infinity(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Infinity(), count); }
  static void NegativeInfinity(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, NegativeInfinity(), count); }
  static void QuietNaN(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, QuietNaN(), count); }
  static void SignalingNaN(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, SignalingNaN(), count); }
  static void DeNormMin(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, DeNormMin(), count); }

 private:
  static constexpr bool kFloat = ascemu::is_float(ascemu::shim::kDType<T>);
  static constexpr bool kSigned = std::is_signed_v<T>;
  static constexpr uint64_t kSign = uint64_t{1} << (8 * sizeof(T) - 1);
  static constexpr int kFractionBits = std::is_same_v<T, float> ? 23 : std::is_same_v<T, half> ? 10 : 7;
  static constexpr uint64_t kLeastNormal = uint64_t{1} << kFractionBits;
  static constexpr uint64_t kExponent = kSign - kLeastNormal;

  static constexpr T from_pattern(uint64_t bits) {
    if constexpr (kFloat) {
      return __builtin_bit_cast(T, static_cast<std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>(bits));
    } else {
      return static_cast<T>(bits);
    }
  }
  template <uint64_t bits>
  static constexpr T special() {
    static_assert(kFloat, "only floating-point types have this value");
    return from_pattern(bits);
  }
};

}  // namespace AscendC
