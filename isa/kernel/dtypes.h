#pragma once

#include <type_traits>

#include "isa/kernel/keywords.h"
#include "isa/kernel/target.h"
#include "isa/model/dtype.h"

namespace AscendC {

// Two of these share a byte in memory, the first in the low four bits.
struct int4b_t {
  constexpr int4b_t() = default;
  constexpr int4b_t(int value) : storage(static_cast<uint8_t>(value & 0xf)) {}
  constexpr operator int() const { return (storage ^ 8) - 8; }
  uint8_t storage = 0;
};

// Elements in L0A or L0B that have scales beside them.
struct mx_fp8_e4m3_t {
  uint8_t data;
};
struct mx_fp8_e5m2_t {
  uint8_t data;
};

template <class T>
struct Complex {
  using EleType = T;

  Complex() = default;
  template <class Real, class Imaginary = int, class = std::enable_if_t<std::is_convertible_v<Real, T>>>
  constexpr Complex(Real re, Imaginary im = 0) : real(static_cast<T>(re)), imag(static_cast<T>(im)) {}
  constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

  T real;
  T imag;
};

}  // namespace AscendC

namespace ascemu::shim {

// The elements of a tensor whose parameter is T, which may be a TensorTrait.
template <class T>
struct ElementOf {
  using Type = T;
};

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
using PrimT = typename ascemu::shim::ElementOf<T>::Type;

}  // namespace AscendC

namespace ascemu::shim {

using AscendC::int4b_t;

template <class T>
inline constexpr bool kIsMx = std::is_same_v<T, AscendC::mx_fp8_e4m3_t> || std::is_same_v<T, AscendC::mx_fp8_e5m2_t>;

template <class Element>
constexpr DType find_dtype() {
  using T = std::remove_cv_t<Element>;
  if constexpr (std::is_same_v<T, half>) return DType::F16;
  if constexpr (std::is_same_v<T, bfloat16_t>) return DType::BF16;
  if constexpr (std::is_same_v<T, float>) return DType::F32;
  if constexpr (std::is_same_v<T, int4b_t> || std::is_same_v<T, int4x2_t>) return DType::I4;
  if constexpr (std::is_same_v<T, fp8_e4m3fn_t> || std::is_same_v<T, AscendC::mx_fp8_e4m3_t>) return DType::F8E4M3;
  if constexpr (std::is_same_v<T, fp8_e5m2_t> || std::is_same_v<T, AscendC::mx_fp8_e5m2_t>) return DType::F8E5M2;
  if constexpr (std::is_same_v<T, float8_e8m0_t>) return DType::F8E8M0;
  if constexpr (std::is_same_v<T, hifloat8_t>) return DType::HiF8;
  if constexpr (std::is_same_v<T, fp4x2_e2m1_t>) return DType::F4E2M1;
  if constexpr (std::is_same_v<T, fp4x2_e1m2_t>) return DType::F4E1M2;
  if constexpr (std::is_same_v<T, double>) return DType::F64;
  if constexpr (std::is_same_v<T, AscendC::Complex<half>>) return DType::C32;
  if constexpr (std::is_same_v<T, AscendC::Complex<float>>) return DType::C64;
  constexpr bool kSigned = std::is_integral_v<T> && std::is_signed_v<T>;
  switch (sizeof(T)) {
    case 2: return kSigned ? DType::I16 : DType::U16;
    case 4: return kSigned ? DType::I32 : DType::U32;
    case 8: return kSigned ? DType::I64 : DType::U64;
    default: return kSigned ? DType::I8 : DType::U8;
  }
}

// A type that the hardware does not compute with counts as the unsigned integer of its size.
template <class T>
inline constexpr DType kDType = find_dtype<AscendC::PrimT<T>>();

// Tensors of these types count single 4-bit elements, although the fp4 types are pairs.
template <class T>
inline constexpr bool kHalfByte =
    bits_of(kDType<T>) == 4 && !std::is_same_v<std::remove_cv_t<AscendC::PrimT<T>>, int4x2_t>;

template <class T>
constexpr int64_t bytes_for(int64_t elements) {
  return kHalfByte<T> ? elements / 2 : elements * static_cast<int64_t>(sizeof(AscendC::PrimT<T>));
}

template <class T>
constexpr int64_t elements_in(int64_t bytes) {
  return kHalfByte<T> ? bytes * 2 : bytes / static_cast<int64_t>(sizeof(AscendC::PrimT<T>));
}

// A scalar operand as instructions carry it: its bytes, zero-extended.
template <class T>
inline uint64_t to_bits(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, static_cast<const void*>(&value), sizeof(T));
  return bits;
}

template <class T>
inline T from_bits(uint64_t bits) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  std::remove_cv_t<T> value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

}  // namespace ascemu::shim
