#pragma once

#include "isa/insn/cube/mmad.h"
#include "isa/shim/cube/lower.h"
#include "isa/shim/cube/params.h"
#include "isa/shim/tensor.h"

namespace ascemu::shim {

inline constexpr uint64_t kCtrlHf32 = uint64_t{1} << 46;
inline constexpr uint64_t kCtrlHf32TiesAway = uint64_t{1} << 47;
// The order in which fractals of the result are produced. It changes no value.
inline constexpr uint64_t kCtrlMmadAlongN = uint64_t{1} << 51;

inline void set_cube_control(uint64_t bit, bool on) {
  set_register(Register::Ctrl, (get_register(Register::Ctrl) & ~bit) | (on ? bit : 0));
}

// The one input type of an Mmad whose operands are `Left` and `Right`.
template <class Result, class Left, class Right>
constexpr DType mmad_type() {
  constexpr DType kType = kDType<Left>;
  static_assert(
      kHostOnly<Left> || (kType == kDType<Right> && kDType<Result> == (is_float(kType) ? DType::F32 : DType::I32)),
      "Mmad takes two matrices of one type, and gives float, or int32_t for integers");
  return kType;
}

inline void multiply(const Ref& c, const Ref& a, const Ref& b, const Ref& bias, DType type,
                     const AscendC::MmadParams& params, bool sparse = false) {
  MatMul mmad{c, a, b, {}, type, params.m, params.n, params.k};
  if (!params.cmatrixInitVal) mmad.start = params.cmatrixSource ? MmadStart::Bias : MmadStart::Result;
  if (mmad.start == MmadStart::Bias) mmad.bias = bias;
  mmad.unit_flag = unit_flag_of(params.unitFlag);
  mmad.left_order = cube_of(kTarget).left_order;
  mmad.gemv = params.m == 1 && !sparse;
  mmad.pad_k_to_16 = params.kDirectionAlign;
  mmad.sparse = sparse;
  const uint64_t control = get_register(Register::Ctrl);
  if (type == DType::F32 && (control & kCtrlHf32) != 0) {
    mmad.hf32 = (control & kCtrlHf32TiesAway) != 0 ? Hf32Rounding::TiesAway : Hf32Rounding::TiesToEven;
  }
  mmad.saturate = cube_saturates();
  issue_on_cube(mmad);
}

}  // namespace ascemu::shim

namespace AscendC {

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
