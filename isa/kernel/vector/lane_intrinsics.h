#pragma once

#include "isa/kernel/mode_field.h"
#include "isa/kernel/vector/cast.h"
#include "isa/kernel/vector/compare.h"
#include "isa/kernel/vector/fill.h"

// The compiler's lane-wise intrinsics. They use the mask registers as they are. After the repeat count come the block
// strides of all operands, then their repeat strides.

namespace ascemu::shim {

inline Strided ub_operand(const volatile void* pointer, uint16_t block_stride, uint16_t repeat_stride) {
  return {local_ref(Space::UB, pointer), block_stride, repeat_stride};
}

inline void unary_intrinsic(const LaneCall& call, void* dst, const void* src, uint8_t repeat, uint16_t dst_block,
                            uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat) {
  call.strided(current_mask(repeat), ub_operand(dst, dst_block, dst_repeat), ub_operand(src, src_block, src_repeat));
}

inline void binary_intrinsic(const LaneCall& call, void* dst, const void* src0, const void* src1, uint8_t repeat,
                             const AscendC::BinaryRepeatParams& params) {
  call.binary(current_mask(repeat), local_ref(Space::UB, dst), local_ref(Space::UB, src0), local_ref(Space::UB, src1),
              params);
}

// The conversions carry their types in their names, so they can be objects.
struct CastIntrinsic {
  DType from;
  DType to;
  CastMode mode = CastMode::None;

  template <class... Rest>
  void operator()(Rest... rest) const {
    unary_intrinsic({LaneOp::Cast, to, from, 0, mode}, rest...);
  }
};

struct QuantizeIntrinsic {
  bool per_lane;
  bool upper_half;

  void operator()(void* dst, const void* src, uint8_t repeat, uint16_t dst_block, uint16_t src_block,
                  uint16_t dst_repeat, uint16_t src_repeat) const {
    quantize(current_mask(repeat), ub_operand(dst, dst_block, dst_repeat), ub_operand(src, src_block, src_repeat),
             per_lane, upper_half);
  }
};

struct BinaryCastIntrinsic {
  LaneOp op;
  DType from;
  DType to;

  void operator()(void* dst, const void* src0, const void* src1, uint8_t repeat, uint8_t dst_block, uint8_t src0_block,
                  uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat,
                  bool upper_half = false) const {
    if (upper_half) unsupported("writing the upper half of each block in vaddreluconv and vsubreluconv");
    binary_intrinsic({op, to, from}, dst, src0, src1, repeat,
                     {dst_block, src0_block, src1_block, dst_repeat, src0_repeat, src1_repeat});
  }
};

inline LaneCompare compare_intrinsic(Relation relation, DType type, const LaneMask& mask, const Ref& dst,
                                     const void* src0, const void* src1, const AscendC::BinaryRepeatParams& params) {
  return {relation,
          type,
          mask,
          dst,
          src0_of(local_ref(Space::UB, src0), params),
          src1_of(local_ref(Space::UB, src1), params)};
}

template <class... Strides>
AscendC::BinaryRepeatParams six_strides(Strides... strides) {
  static_assert(sizeof...(strides) == 6, "give three block strides and three repeat strides");
  return {static_cast<uint8_t>(strides)...};
}

}  // namespace ascemu::shim

// The others are functions, so that a kernel may have the same name.
#define ASCEMU_UNARY(name, Op)                                                       \
  template <class T, class... Rest>                                                  \
  void name(T* dst, const T* src, uint8_t repeat, Rest... strides) {                 \
    using namespace ascemu::shim;                                                    \
    unary_intrinsic(lane_call<T>(ascemu::LaneOp::Op), dst, src, repeat, strides...); \
  }
#define ASCEMU_WITH_SCALAR(name, Op)                                                                         \
  template <class T, class U, class... Rest>                                                                 \
  void name(T* dst, const U* src, ascemu::shim::ScalarOf<U> scalar, uint8_t repeat, Rest... strides) {       \
    using namespace ascemu::shim;                                                                            \
    unary_intrinsic(lane_call<T, U>(ascemu::LaneOp::Op, scalar_bits(scalar)), dst, src, repeat, strides...); \
  }
#define ASCEMU_BINARY(name, Op)                                                                              \
  template <class T, class U, class... Rest>                                                                 \
  void name(T* dst, const U* src0, const U* src1, uint8_t repeat, Rest... strides) {                         \
    using namespace ascemu::shim;                                                                            \
    binary_intrinsic(lane_call<T, U>(ascemu::LaneOp::Op), dst, src0, src1, repeat, six_strides(strides...)); \
  }
#define ASCEMU_COMPARISONS(suffix, Name)                                                                               \
  template <class T, class... Rest>                                                                                    \
  void vcmp_##suffix(const T* src0, const T* src1, uint8_t repeat, Rest... strides) {                                  \
    using namespace ascemu::shim;                                                                                      \
    issue_vector(compare_intrinsic(ascemu::Relation::Name, kDType<T>, current_mask(repeat), ascemu::spr::kCompareMask, \
                                   src0, src1, six_strides(strides...)));                                              \
  }                                                                                                                    \
  template <class T, class... Rest>                                                                                    \
  void vcmpv_##suffix(void* dst, const T* src0, const T* src1, uint8_t repeat, Rest... strides) {                      \
    using namespace ascemu::shim;                                                                                      \
    issue_vector(compare_intrinsic(ascemu::Relation::Name, kDType<T>, ascemu::LaneMask::all(repeat),                   \
                                   local_ref(ascemu::Space::UB, dst), src0, src1, six_strides(strides...)));           \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  void vcmpvs_##suffix(void* dst, const T* src, ascemu::shim::ScalarOf<T> scalar, uint8_t repeat, uint16_t,            \
                       uint16_t src_block, uint16_t, uint16_t src_repeat) {                                            \
    using namespace ascemu::shim;                                                                                      \
    issue_vector(ascemu::LaneCompare{ascemu::Relation::Name,                                                           \
                                     kDType<T>,                                                                        \
                                     ascemu::LaneMask::all(repeat),                                                    \
                                     local_ref(ascemu::Space::UB, dst),                                                \
                                     ub_operand(src, src_block, src_repeat),                                           \
                                     {},                                                                               \
                                     true,                                                                             \
                                     scalar_bits(scalar)});                                                            \
  }
#define ASCEMU_CAST(name, From, To, Mode) \
  inline constexpr ascemu::shim::CastIntrinsic name{ascemu::DType::From, ascemu::DType::To, ascemu::CastMode::Mode};
#define ASCEMU_ROUNDED_CASTS(name, From, To) \
  ASCEMU_CAST(name##r, From, To, Rint)       \
  ASCEMU_CAST(name##f, From, To, Floor)      \
  ASCEMU_CAST(name##c, From, To, Ceil)       \
  ASCEMU_CAST(name##a, From, To, Round)      \
  ASCEMU_CAST(name##z, From, To, Trunc)
#define ASCEMU_BINARY_CAST(name, Op, From, To) \
  inline constexpr ascemu::shim::BinaryCastIntrinsic name{ascemu::LaneOp::Op, ascemu::DType::From, ascemu::DType::To};

ASCEMU_UNARY(vexp, Exp)
ASCEMU_UNARY(vln, Ln)
ASCEMU_UNARY(vabs, Abs)
ASCEMU_UNARY(vrec, Reciprocal)
ASCEMU_UNARY(vsqrt, Sqrt)
ASCEMU_UNARY(vrsqrt, Rsqrt)
ASCEMU_UNARY(vrelu, Relu)
ASCEMU_UNARY(vnot, Not)

ASCEMU_WITH_SCALAR(vadds, Adds)
ASCEMU_WITH_SCALAR(vmuls, Muls)
ASCEMU_WITH_SCALAR(vmaxs, Maxs)
ASCEMU_WITH_SCALAR(vmins, Mins)
ASCEMU_WITH_SCALAR(vlrelu, LeakyRelu)
ASCEMU_WITH_SCALAR(vaxpy, Axpy)
ASCEMU_WITH_SCALAR(vshl, ShiftLeft)

ASCEMU_BINARY(vadd, Add)
ASCEMU_BINARY(vsub, Sub)
ASCEMU_BINARY(vmul, Mul)
ASCEMU_BINARY(vdiv, Div)
ASCEMU_BINARY(vmax, Max)
ASCEMU_BINARY(vmin, Min)
ASCEMU_BINARY(vand, And)
ASCEMU_BINARY(vor, Or)
ASCEMU_BINARY(vaddrelu, AddRelu)
ASCEMU_BINARY(vsubrelu, SubRelu)
ASCEMU_BINARY(vmla, MulAddDst)
ASCEMU_BINARY(vmadd, FusedMulAdd)
ASCEMU_BINARY(vmaddrelu, MulAddRelu)

ASCEMU_COMPARISONS(lt, LT)
ASCEMU_COMPARISONS(gt, GT)
ASCEMU_COMPARISONS(eq, EQ)
ASCEMU_COMPARISONS(le, LE)
ASCEMU_COMPARISONS(ge, GE)
ASCEMU_COMPARISONS(ne, NE)

ASCEMU_CAST(vconv_s42f16, I4, F16, None)
ASCEMU_CAST(vconv_s82f16, I8, F16, None)
ASCEMU_CAST(vconv_u82f16, U8, F16, None)
ASCEMU_CAST(vconv_s162f16, I16, F16, None)
ASCEMU_CAST(vconv_s162f32, I16, F32, None)
ASCEMU_CAST(vconv_s322s16, I32, I16, None)
ASCEMU_CAST(vconv_s322s64, I32, I64, None)
ASCEMU_CAST(vconv_s322f32, I32, F32, None)
ASCEMU_CAST(vconv_s642s32, I64, I32, None)
ASCEMU_CAST(vconv_f162s4, F16, I4, None)
ASCEMU_CAST(vconv_f162s8, F16, I8, None)
ASCEMU_CAST(vconv_f162u8, F16, U8, None)
ASCEMU_CAST(vconv_f162f32, F16, F32, None)
ASCEMU_CAST(vconv_bf162f32, BF16, F32, None)
ASCEMU_CAST(vconv_f322f16, F32, F16, None)
ASCEMU_CAST(vconv_f322f16o, F32, F16, Odd)
ASCEMU_ROUNDED_CASTS(vconv_s162f16, I16, F16)
ASCEMU_ROUNDED_CASTS(vconv_s322f32, I32, F32)
ASCEMU_ROUNDED_CASTS(vconv_s642f32, I64, F32)
ASCEMU_ROUNDED_CASTS(vconv_f162s4, F16, I4)
ASCEMU_ROUNDED_CASTS(vconv_f162s8, F16, I8)
ASCEMU_ROUNDED_CASTS(vconv_f162u8, F16, U8)
ASCEMU_ROUNDED_CASTS(vconv_f162s16, F16, I16)
ASCEMU_ROUNDED_CASTS(vconv_f162s32, F16, I32)
ASCEMU_ROUNDED_CASTS(vconv_bf162s32, BF16, I32)
ASCEMU_ROUNDED_CASTS(vconv_f322s16, F32, I16)
ASCEMU_ROUNDED_CASTS(vconv_f322s32, F32, I32)
ASCEMU_ROUNDED_CASTS(vconv_f322s64, F32, I64)
ASCEMU_ROUNDED_CASTS(vconv_f322f16, F32, F16)
ASCEMU_ROUNDED_CASTS(vconv_f322bf16, F32, BF16)
ASCEMU_ROUNDED_CASTS(vconv_f322f32, F32, F32)

ASCEMU_BINARY_CAST(vaddreluconv_f162s8, AddReluCast, F16, I8)
ASCEMU_BINARY_CAST(vaddreluconv_s162s8, AddReluCast, I16, I8)
ASCEMU_BINARY_CAST(vaddreluconv_f322f16, AddReluCast, F32, F16)
ASCEMU_BINARY_CAST(vsubreluconv_f162s8, SubReluCast, F16, I8)
ASCEMU_BINARY_CAST(vsubreluconv_s162s8, SubReluCast, I16, I8)
ASCEMU_BINARY_CAST(vsubreluconv_f322f16, SubReluCast, F32, F16)
ASCEMU_BINARY_CAST(vmulconv_f162s8, MulCast, F16, I8)
ASCEMU_BINARY_CAST(vmulconv_f162u8, MulCast, F16, U8)

#undef ASCEMU_UNARY
#undef ASCEMU_WITH_SCALAR
#undef ASCEMU_BINARY
#undef ASCEMU_COMPARISONS
#undef ASCEMU_CAST
#undef ASCEMU_ROUNDED_CASTS
#undef ASCEMU_BINARY_CAST

inline constexpr ascemu::shim::QuantizeIntrinsic vconv_deqs162b8l{false, false};
inline constexpr ascemu::shim::QuantizeIntrinsic vconv_deqs162b8h{false, true};
inline constexpr ascemu::shim::QuantizeIntrinsic vconv_vdeqs162b8l{true, false};
inline constexpr ascemu::shim::QuantizeIntrinsic vconv_vdeqs162b8h{true, true};

template <class... Rest>
void vconv_deq(half* dst, const int32_t* src, Rest... rest) {
  using namespace ascemu::shim;
  unary_intrinsic(lane_call<half, int32_t>(ascemu::LaneOp::Dequantize), dst, src, rest...);
}

template <class T>
void vshr(T* dst, const T* src, uint32_t shift, uint8_t repeat, uint16_t dst_block, uint16_t src_block,
          uint16_t dst_repeat, uint16_t src_repeat, bool round = false) {
  using namespace ascemu::shim;
  unary_intrinsic(lane_call<T>(round ? ascemu::LaneOp::ShiftRightRound : ascemu::LaneOp::ShiftRight, shift), dst, src,
                  repeat, dst_block, src_block, dst_repeat, src_repeat);
}

template <class T>
void vector_dup(T* dst, ascemu::shim::ScalarOf<T> scalar, uint8_t repeat, uint16_t dst_block, uint16_t /*src_block*/,
                uint16_t dst_repeat, uint16_t /*src_repeat*/) {
  using namespace ascemu::shim;
  lane_call<T>(ascemu::LaneOp::Duplicate, scalar_bits(scalar))
      .strided(current_mask(repeat), ub_operand(dst, dst_block, dst_repeat));
}

template <class T>
void vcopy(T* dst, const T* src, uint8_t repeat, uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat,
           uint16_t src_repeat) {
  using namespace ascemu::shim;
  copy_lanes(kDType<T>, current_mask(repeat), ub_operand(dst, dst_block, dst_repeat),
             ub_operand(src, src_block, src_repeat));
}

template <class T>
void vsel(T* dst, const T* src0, const void* second, uint8_t repeat, uint8_t dst_block, uint8_t src0_block,
          uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat,
          ascemu::shim::ModeField<uint8_t> mode = 0) {
  using namespace ascemu::shim;
  select_by_register(static_cast<AscendC::SELMODE>(mode.value), kDType<T>, repeat,
                     ub_operand(dst, dst_block, dst_repeat), ub_operand(src0, src0_block, src0_repeat),
                     ub_operand(second, src1_block, src1_repeat));
}

inline void set_cmpmask(const void* src) {
  using namespace ascemu;
  shim::issue_vector(MoveCompareMask{spr::kCompareMask, shim::local_ref(Space::UB, src)});
}

inline void get_cmpmask(void* dst) {
  using namespace ascemu;
  shim::issue_vector(MoveCompareMask{shim::local_ref(Space::UB, dst), spr::kCompareMask});
}
