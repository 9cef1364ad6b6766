#pragma once

#include "isa/kernel/cube/lower.h"
#include "isa/kernel/cube/params.h"
#include "isa/kernel/tensor.h"
#include "isa/model/insn/cube/mmad.h"

namespace ascemu::shim {

inline constexpr uint64_t kCtrlHf32 = uint64_t{1} << 46;
inline constexpr uint64_t kCtrlHf32TiesAway = uint64_t{1} << 47;
// The order in which fractals of the result are produced. It changes no value.
inline constexpr uint64_t kCtrlMmadAlongN = uint64_t{1} << 51;

inline void set_cube_control(uint64_t bit, bool on) {
  set_register(Register::Ctrl, (get_register(Register::Ctrl) & ~bit) | (on ? bit : 0));
}

// The types of an Mmad, as MatMul holds them.
struct MmadTypes {
  constexpr MmadTypes(DType left, bool mixed = false, bool half_sums = false)
      : left(left), mixed(mixed), half_sums(half_sums) {}

  DType left;
  bool mixed;
  bool half_sums;
  bool scaled = false;
};

template <class Result, class Left, class Right>
constexpr MmadTypes mmad_type(bool scaled = false) {
  constexpr DType kLeft = kDType<Left>, kRight = kDType<Right>, kSum = kDType<Result>;
  static_assert(kHostOnly<Left> || kRight == kLeft || kRight == sibling_of(kLeft),
                "Mmad takes two matrices of one type, two kinds of fp8 or of fp4, or uint8_t and int8_t");
  static_assert(
      kHostOnly<Left> || kSum == (is_float(kLeft) ? DType::F32 : DType::I32) || (kSum == DType::F16 && kLeft == kSum),
      "Mmad gives float, or int32_t for integers");
  MmadTypes types(kLeft, kLeft != kRight, kSum == DType::F16);
  // The cube has no product of fp4 without scales.
  types.scaled = scaled || kIsMx<Left> || kLeft == DType::F4E2M1 || kLeft == DType::F4E1M2;
  return types;
}

inline void multiply(const Ref& c, const Ref& a, const Ref& b, const Ref& bias, MmadTypes types,
                     const AscendC::MmadParams& params, bool sparse = false) {
  const uint64_t control = get_register(Register::Ctrl);
  const bool as_hifloat8 =
      types.left == DType::F8E4M3 && !types.mixed && !types.scaled && (control & kCtrlFp8AsHiFloat8) != 0;
  const DType type = as_hifloat8 ? DType::HiF8 : types.left;
  MatMul mmad{taken_for(Space::L0C, c),
              taken_for(Space::L0A, a),
              taken_for(Space::L0B, b),
              {},
              type,
              params.m,
              params.n,
              params.k};
  mmad.mixed = types.mixed;
  mmad.scaled = types.scaled;
  mmad.half_sums = types.half_sums;
  if (!params.cmatrixInitVal) mmad.start = params.cmatrixSource ? MmadStart::Bias : MmadStart::Result;
  if (mmad.start == MmadStart::Bias) mmad.bias = bias;
  mmad.unit_flag = unit_flag_of(params.unitFlag);
  mmad.left_order = cube_of(kTarget).left_order;
  mmad.gemv = params.m == 1 && !sparse && !(kIs3510 && params.disableGemv);
  mmad.pad_k_to_16 = params.kDirectionAlign;
  mmad.sparse = sparse;
  if (type == DType::F32 && (control & kCtrlHf32) != 0) {
    mmad.hf32 = (control & kCtrlHf32TiesAway) != 0 ? Hf32Rounding::TiesAway : Hf32Rounding::TiesToEven;
  }
  mmad.saturate = cube_saturates();
  issue_on_cube(mmad);
}

}  // namespace ascemu::shim

namespace AscendC {

// What L0A or L0B holds of an operand, which has scales beside it if `kScaled`.
template <class T, bool kScaled = false>
struct GetL0DataType {
  using Type = std::conditional_t<kScaled && std::is_same_v<T, fp8_e4m3fn_t>, mx_fp8_e4m3_t,
                                  std::conditional_t<kScaled && std::is_same_v<T, fp8_e5m2_t>, mx_fp8_e5m2_t, T>>;
};

template <class T, class U, class S>
inline void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                 const MmadParams& params) {
  MmadParams plain = params;
  plain.cmatrixInitVal = params.cmatrixInitVal && !params.isBias;
  ascemu::shim::multiply(dst.ref(), fm.ref(), filter.ref(), ascemu::raw_ref(ascemu::Space::BT, 0),
                         ascemu::shim::mmad_type<T, U, S>(), plain);
}

// A bias in L0C is the result itself.
template <class T, class U, class S, class V>
inline void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                 const LocalTensor<V>& bias, const MmadParams& params) {
  MmadParams biased = params;
  biased.cmatrixSource = bias.ref().space != ascemu::Space::L0C;
  ascemu::shim::multiply(dst.ref(), fm.ref(), filter.ref(), bias.ref(), ascemu::shim::mmad_type<T, U, S>(), biased);
}

template <class T, class U, class S>
ASCEMU_ONLY_3510 inline void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                                    const MmadParams& params) {
  ascemu::shim::multiply(dst.ref(), fm.ref(), filter.ref(), ascemu::raw_ref(ascemu::Space::BT, 0),
                         ascemu::shim::mmad_type<T, U, S>(true), params);
}

template <class T, class U, class S, class V>
ASCEMU_ONLY_3510 inline void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                                    const LocalTensor<V>& bias, const MmadParams& params) {
  MmadParams biased = params;
  biased.cmatrixSource = true;
  ascemu::shim::multiply(dst.ref(), fm.ref(), filter.ref(), bias.ref(), ascemu::shim::mmad_type<T, U, S>(true), biased);
}

template <class T = int32_t, class U = int8_t>
inline void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                           const MmadParams& params) {
  ascemu::shim::multiply(dst.ref(), fm.ref(), filter.ref(), ascemu::raw_ref(ascemu::Space::BT, 0),
                         ascemu::shim::mmad_type<T, U, U>(), params, true);
}

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

inline void SetHF32Mode(bool on) { ascemu::shim::set_cube_control(ascemu::shim::kCtrlHf32, on); }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool ties_away) {
  ascemu::shim::set_cube_control(ascemu::shim::kCtrlHf32TiesAway, ties_away);
}
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

inline void SetMMLayoutTransform(bool along_n) {
  ascemu::shim::set_cube_control(ascemu::shim::kCtrlMmadAlongN, along_n);
}
inline void SetMMRowMajor() { SetMMLayoutTransform(true); }
inline void SetMMColumnMajor() { SetMMLayoutTransform(false); }

}  // namespace AscendC
