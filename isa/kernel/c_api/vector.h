#pragma once

#include "isa/kernel/c_api/table.h"

// Vector calls on UB. Most have two forms: with a count of adjacent elements, or with the repeat count and the strides
// of their intrinsic.

inline constexpr uint32_t ASC_VDEQ_SIZE = ascemu::LaneQuantize::kLanesPerBlock;
inline constexpr uint32_t ASC_C_API_MRGSORT_ELEMENT_LEN = ascemu::VMerge::kLists;

namespace ascemu::shim {

// The instructions of its lifetime work on this many elements.
struct Counting {
  explicit Counting(uint32_t count) {
    set_mask_count();
    set_vector_mask(0, count);
  }
  Counting(const Counting&) = delete;
  ~Counting() { set_default_mask(); }
};

}  // namespace ascemu::shim

#define ASCEMU_C_UNARY_CALL(name, call)                                                                \
  template <class T, class U>                                                                          \
  inline void asc_##name(T* dst, const U* src, uint32_t count) {                                       \
    using namespace ascemu;                                                                            \
    (call).dense(shim::counted_mask(count), shim::ub_pointer(dst), shim::ub_pointer(src));             \
  }                                                                                                    \
  template <class T, class U>                                                                          \
  inline void asc_##name(T* dst, const U* src, uint8_t repeat, uint16_t dst_block, uint16_t src_block, \
                         uint16_t dst_repeat, uint16_t src_repeat) {                                   \
    using namespace ascemu;                                                                            \
    shim::unary_intrinsic(call, dst, src, repeat, dst_block, src_block, dst_repeat, src_repeat);       \
  }                                                                                                    \
  ASCEMU_C_SYNC(name)
#define ASCEMU_C_UNARY(name, Op) ASCEMU_C_UNARY_CALL(name, (shim::lane_call<T, U>(LaneOp::Op)))
#define ASCEMU_C_CAST(name, From, To, Mode) \
  ASCEMU_C_UNARY_CALL(name, (shim::LaneCall{LaneOp::Cast, DType::To, DType::From, 0, CastMode::Mode}))
#define ASCEMU_C_ROUNDED_CASTS(name, From, To) \
  ASCEMU_C_CAST(name##_rn, From, To, Rint)     \
  ASCEMU_C_CAST(name##_rd, From, To, Floor)    \
  ASCEMU_C_CAST(name##_ru, From, To, Ceil)     \
  ASCEMU_C_CAST(name##_rna, From, To, Round)   \
  ASCEMU_C_CAST(name##_rz, From, To, Trunc)

// `operand` is the instruction's scalar, in terms of `scalar`.
#define ASCEMU_C_WITH_SCALAR(name, Op, operand)                                                                      \
  template <class T, class U>                                                                                        \
  inline void asc_##name(T* dst, const U* src, ascemu::shim::ScalarOf<U> scalar, uint32_t count) {                   \
    using namespace ascemu::shim;                                                                                    \
    lane_call<T, U>(ascemu::LaneOp::Op, to_bits<U>(operand))                                                         \
        .dense(counted_mask(count), ub_pointer(dst), ub_pointer(src));                                               \
  }                                                                                                                  \
  template <class T, class U, class... Strides>                                                                      \
  inline void asc_##name(T* dst, const U* src, ascemu::shim::ScalarOf<U> scalar, uint8_t repeat, uint16_t dst_block, \
                         Strides... strides) {                                                                       \
    using namespace ascemu::shim;                                                                                    \
    unary_intrinsic(lane_call<T, U>(ascemu::LaneOp::Op, to_bits<U>(operand)), dst, src, repeat, dst_block,           \
                    strides...);                                                                                     \
  }                                                                                                                  \
  ASCEMU_C_SYNC(name)

#define ASCEMU_C_BINARY(name, Op)                                                                                  \
  template <class T, class U>                                                                                      \
  inline void asc_##name(T* dst, const U* a, const U* b, uint32_t count) {                                         \
    using namespace ascemu::shim;                                                                                  \
    lane_call<T, U>(ascemu::LaneOp::Op).dense(counted_mask(count), ub_pointer(dst), ub_pointer(a), ub_pointer(b)); \
  }                                                                                                                \
  template <class T, class U, class... Strides>                                                                    \
  inline void asc_##name(T* dst, const U* a, const U* b, uint8_t repeat, uint8_t dst_block, Strides... strides) {  \
    using namespace ascemu::shim;                                                                                  \
    binary_intrinsic(lane_call<T, U>(ascemu::LaneOp::Op), dst, a, b, repeat, six_strides(dst_block, strides...));  \
  }                                                                                                                \
  ASCEMU_C_SYNC(name)

// Without a destination, the result goes to the compare mask.
#define ASCEMU_C_COMPARISON(name)                                                                    \
  template <class T, class... Strides>                                                               \
  inline void asc_##name(uint8_t* dst, const T* a, const T* b, uint8_t repeat, Strides... strides) { \
    vcmpv_##name(dst, a, b, repeat, strides...);                                                     \
  }                                                                                                  \
  template <class T, class... Strides>                                                               \
  inline void asc_##name(const T* a, const T* b, uint8_t repeat, Strides... strides) {               \
    vcmp_##name(a, b, repeat, strides...);                                                           \
  }                                                                                                  \
  ASCEMU_C_SYNC(name)                                                                                \
  ASCEMU_C_SYNCED_ALIAS(name##_scalar, vcmpvs_##name)

#define ASCEMU_C_REDUCTION(name, Op, Group, Output)                                                           \
  template <class T>                                                                                          \
  inline void asc_##name(T* dst, const T* src, uint8_t repeat, uint16_t dst_repeat, uint16_t src_block,       \
                         uint16_t src_repeat) {                                                               \
    using namespace ascemu;                                                                                   \
    shim::reduce_raw(ReduceOp::Op, ReduceGroup::Group, dst, src, repeat, {dst_repeat, src_block, src_repeat}, \
                     static_cast<ReduceOutput>(Output));                                                      \
  }                                                                                                           \
  template <class T>                                                                                          \
  inline void asc_##name(T* dst, const T* src, uint32_t count) {                                              \
    const ascemu::shim::Counting counting(count);                                                             \
    asc_##name(dst, src, 1, 1, 1, ascemu::kBlocksPerRepeat);                                                  \
  }                                                                                                           \
  ASCEMU_C_SYNC(name)
#define ASCEMU_C_EXTREMES(name, Op)                                               \
  ASCEMU_C_REDUCTION(datablock_reduce_##name, Op, Block, ONLY_VALUE)              \
  ASCEMU_C_REDUCTION(repeat_reduce_##name##_value_index, Op, Repeat, VALUE_INDEX) \
  ASCEMU_C_REDUCTION(repeat_reduce_##name##_index_value, Op, Repeat, INDEX_VALUE) \
  ASCEMU_C_REDUCTION(repeat_reduce_##name##_only_value, Op, Repeat, ONLY_VALUE)   \
  ASCEMU_C_REDUCTION(repeat_reduce_##name##_only_index, Op, Repeat, ONLY_INDEX)   \
  template <class T>                                                              \
  inline void asc_get_reduce_##name##_cnt(T& value, uint32_t& index) {            \
    const uint64_t both = get_max_min_cnt();                                      \
    value = ascemu::shim::from_bits<T>(both);                                     \
    index = both >> 32;                                                           \
  }

// For intrinsics on one source whose operands have the same width.
#define ASCEMU_C_COUNTED(name, intrinsic)                                             \
  ASCEMU_C_ALIAS(name, intrinsic)                                                     \
  template <class T, class U>                                                         \
  inline void asc_##name(T* dst, U* src, uint32_t count) {                            \
    const ascemu::shim::Counting counting(count);                                     \
    intrinsic(dst, src, 1, 1, 1, ascemu::kBlocksPerRepeat, ascemu::kBlocksPerRepeat); \
  }                                                                                   \
  ASCEMU_C_SYNC(name)

// clang-format off
ASCEMU_C_UNARY(abs, Abs)    ASCEMU_C_UNARY(exp, Exp)    ASCEMU_C_UNARY(log, Ln)      ASCEMU_C_UNARY(rcp, Reciprocal)
ASCEMU_C_UNARY(not, Not)    ASCEMU_C_UNARY(relu, Relu)  ASCEMU_C_UNARY(sqrt, Sqrt)   ASCEMU_C_UNARY(rsqrt, Rsqrt)
ASCEMU_C_UNARY(deq_int322half, Dequantize)

ASCEMU_C_BINARY(add, Add)            ASCEMU_C_BINARY(sub, Sub)            ASCEMU_C_BINARY(mul, Mul)
ASCEMU_C_BINARY(div, Div)            ASCEMU_C_BINARY(max, Max)            ASCEMU_C_BINARY(min, Min)
ASCEMU_C_BINARY(and, And)            ASCEMU_C_BINARY(or, Or)              ASCEMU_C_BINARY(fma, MulAddDst)
ASCEMU_C_BINARY(add_relu, AddRelu)   ASCEMU_C_BINARY(sub_relu, SubRelu)   ASCEMU_C_BINARY(mul_add, FusedMulAdd)
ASCEMU_C_BINARY(mul_add_relu, MulAddRelu)
ASCEMU_C_BINARY(mul_cast_half2int8, MulCast)
ASCEMU_C_BINARY(mul_cast_half2uint8, MulCast)

ASCEMU_C_WITH_SCALAR(add_scalar, Adds, scalar)        ASCEMU_C_WITH_SCALAR(sub_scalar, Adds, -scalar)
ASCEMU_C_WITH_SCALAR(mul_scalar, Muls, scalar)        ASCEMU_C_WITH_SCALAR(axpy, Axpy, scalar)
ASCEMU_C_WITH_SCALAR(max_scalar, Maxs, scalar)        ASCEMU_C_WITH_SCALAR(min_scalar, Mins, scalar)
ASCEMU_C_WITH_SCALAR(leakyrelu, LeakyRelu, scalar)    ASCEMU_C_WITH_SCALAR(shiftleft, ShiftLeft, scalar)
ASCEMU_C_WITH_SCALAR(shiftright, ShiftRight, scalar)  ASCEMU_C_WITH_SCALAR(shiftright_round, ShiftRightRound, scalar)

ASCEMU_C_COMPARISON(eq)  ASCEMU_C_COMPARISON(ne)  ASCEMU_C_COMPARISON(lt)
ASCEMU_C_COMPARISON(le)  ASCEMU_C_COMPARISON(gt)  ASCEMU_C_COMPARISON(ge)

ASCEMU_C_REDUCTION(repeat_reduce_sum, Sum, Repeat, ONLY_VALUE)
ASCEMU_C_REDUCTION(datablock_reduce_sum, Sum, Block, ONLY_VALUE)
ASCEMU_C_REDUCTION(pair_reduce_sum, Sum, Pair, ONLY_VALUE)
ASCEMU_C_EXTREMES(max, Max)
ASCEMU_C_EXTREMES(min, Min)

ASCEMU_C_CAST(int42half, I4, F16, None)       ASCEMU_C_CAST(int82half, I8, F16, None)
ASCEMU_C_CAST(uint82half, U8, F16, None)      ASCEMU_C_CAST(int162half, I16, F16, None)
ASCEMU_C_CAST(int162float, I16, F32, None)    ASCEMU_C_CAST(int322int16, I32, I16, None)
ASCEMU_C_CAST(int322int64, I32, I64, None)    ASCEMU_C_CAST(int322float, I32, F32, None)
ASCEMU_C_CAST(int642int32, I64, I32, None)    ASCEMU_C_CAST(half2int4, F16, I4, None)
ASCEMU_C_CAST(half2int8, F16, I8, None)       ASCEMU_C_CAST(half2uint8, F16, U8, None)
ASCEMU_C_CAST(half2float, F16, F32, None)     ASCEMU_C_CAST(bfloat162float, BF16, F32, None)
ASCEMU_C_CAST(float2half, F32, F16, None)     ASCEMU_C_CAST(float2half_ro, F32, F16, Odd)
ASCEMU_C_ROUNDED_CASTS(int162half, I16, F16)       ASCEMU_C_ROUNDED_CASTS(int322float, I32, F32)
ASCEMU_C_ROUNDED_CASTS(int642float, I64, F32)      ASCEMU_C_ROUNDED_CASTS(half2int4, F16, I4)
ASCEMU_C_ROUNDED_CASTS(half2int8, F16, I8)         ASCEMU_C_ROUNDED_CASTS(half2uint8, F16, U8)
ASCEMU_C_ROUNDED_CASTS(half2int16, F16, I16)       ASCEMU_C_ROUNDED_CASTS(half2int32, F16, I32)
ASCEMU_C_ROUNDED_CASTS(bfloat162int32, BF16, I32)  ASCEMU_C_ROUNDED_CASTS(float2int16, F32, I16)
ASCEMU_C_ROUNDED_CASTS(float2int32, F32, I32)      ASCEMU_C_ROUNDED_CASTS(float2int64, F32, I64)
ASCEMU_C_ROUNDED_CASTS(float2half, F32, F16)       ASCEMU_C_ROUNDED_CASTS(float2bfloat16, F32, BF16)
ASCEMU_C_ROUNDED_CASTS(float2float, F32, F32)

ASCEMU_C_COUNTED(copy, vcopy)
ASCEMU_C_COUNTED(deq_int162b8_l, vconv_deqs162b8l)    ASCEMU_C_COUNTED(deq_int162b8_h, vconv_deqs162b8h)
ASCEMU_C_COUNTED(vdeq_int162b8_l, vconv_vdeqs162b8l)  ASCEMU_C_COUNTED(vdeq_int162b8_h, vconv_vdeqs162b8h)
// clang-format on

#undef ASCEMU_C_UNARY_CALL
#undef ASCEMU_C_UNARY
#undef ASCEMU_C_CAST
#undef ASCEMU_C_ROUNDED_CASTS
#undef ASCEMU_C_WITH_SCALAR
#undef ASCEMU_C_BINARY
#undef ASCEMU_C_COMPARISON
#undef ASCEMU_C_REDUCTION
#undef ASCEMU_C_EXTREMES
#undef ASCEMU_C_COUNTED

                                                                            ASCEMU_C_SYNCED_ALIAS(brcb, vbrcb) ASCEMU_C_SYNCED_ALIAS(
                                                                                bitsort,
                                                                                vbitsort) ASCEMU_C_SYNCED_ALIAS(transpose, vtranspose)
                                                                                ASCEMU_C_ALIAS(set_mask_count,
                                                                                               set_mask_count)
                                                                                    ASCEMU_C_ALIAS(set_mask_norm,
                                                                                                   set_mask_norm)
                                                                                        ASCEMU_C_ALIAS(set_vector_mask,
                                                                                                       set_vector_mask)
                                                                                            ASCEMU_C_ALIAS(set_cmp_mask,
                                                                                                           set_cmpmask)
                                                                                                ASCEMU_C_ALIAS(
                                                                                                    get_cmp_mask,
                                                                                                    get_cmpmask)
                                                                                                    ASCEMU_C_ALIAS(
                                                                                                        get_rsvd_count,
                                                                                                        get_rsvd_cnt)
                                                                                                        ASCEMU_C_ALIAS(
                                                                                                            get_acc_val,
                                                                                                            get_acc_val)

                                                                                                            template <
                                                                                                                class T>
                                                                                                            inline void asc_duplicate(
                                                                                                                T* dst,
                                                                                                                ascemu::
                                                                                                                    shim::ScalarOf<
                                                                                                                        T>
                                                                                                                        scalar,
                                                                                                                uint8_t
                                                                                                                    repeat,
                                                                                                                uint16_t
                                                                                                                    block,
                                                                                                                uint16_t
                                                                                                                    stride) {
  vector_dup(dst, scalar, repeat, block, 0, stride, 0);
}
template <class T>
inline void asc_duplicate(T* dst, ascemu::shim::ScalarOf<T> scalar, uint32_t count) {
  using namespace ascemu::shim;
  lane_call<T>(ascemu::LaneOp::Duplicate, to_bits(scalar)).dense(counted_mask(count), ub_pointer(dst));
}
ASCEMU_C_SYNC(duplicate)

template <class T, class... Strides>
inline void asc_select(T* dst, const T* a, const T* b, uint8_t repeat, uint8_t dst_block, Strides... strides) {
  vsel(dst, a, b, repeat, dst_block, strides...);
}
template <class T>
inline void asc_select(T* dst, const T* a, const T* b, uint32_t count) {
  const ascemu::shim::Counting counting(count);
  vsel(dst, a, b, 1, 1, 1, 1, ascemu::kBlocksPerRepeat, ascemu::kBlocksPerRepeat, ascemu::kBlocksPerRepeat);
}
ASCEMU_C_SYNC(select)

template <class T>
inline void asc_gather(T* dst, const T* src, const uint32_t* offsets, uint16_t dst_repeat, uint8_t repeat) {
  vgather(dst, offsets, ascemu::shim::to_bits(src), dst_repeat, repeat);
}
template <class T>
inline void asc_gather(T* dst, const T* src, const uint32_t* offsets, uint32_t count) {
  const ascemu::shim::Counting counting(count);
  asc_gather(dst, src, offsets, ascemu::kBlocksPerRepeat, 1);
}
ASCEMU_C_SYNC(gather)
inline void asc_gather_datablock(void* dst, const void* src, const uint32_t* offsets, uint16_t dst_repeat,
                                 uint8_t dst_block, uint8_t repeat) {
  vgatherb(dst, offsets, ascemu::shim::to_bits(src), dst_repeat, dst_block, repeat);
}
ASCEMU_C_SYNC(gather_datablock)

ASCEMU_C_ALIAS(reduce, vreducev2)
template <class T>
inline void asc_reduce(T* dst, const T* src, const void* selector, uint32_t count) {
  const ascemu::shim::Counting counting(count);
  vreducev2(dst, src, selector, 1, 1, 0, ascemu::kBlocksPerRepeat, 0);
}
ASCEMU_C_SYNC(reduce)
template <class T>
inline void asc_squeeze(T* dst, const T* src, const void* selector, uint8_t repeat, uint8_t /*dst_block*/,
                        uint8_t src_block, uint8_t /*selector_block*/, uint8_t /*dst_repeat*/, uint8_t src_repeat,
                        uint8_t selector_repeat) {
  vreducev2(dst, src, selector, repeat, src_block, 0, src_repeat, selector_repeat);
}

template <class T>
inline void asc_mrgsort4(T* dst, T* const lists[4], uint8_t repeat, uint16_t length0, uint16_t length1,
                         uint16_t length2, uint16_t length3, bool stop_when_exhausted, uint8_t valid) {
  const uint16_t lengths[] = {length0, length1, length2, length3};
  vmrgsort4(dst, lists, ascemu::shim::to_bits(lengths), repeat | (valid & 0xf) << 8 | int{stop_when_exhausted} << 12);
}
ASCEMU_C_SYNC(mrgsort4)
inline void asc_get_vms4_sr(uint16_t merged[4]) {
  const uint64_t counts = get_vms4_sr();
  for (int list = 0; list < 4; ++list) merged[list] = counts >> 16 * list;
}

template <class T>
inline void asc_set_va_reg(ub_addr8_t which, T* const* pointers) {
  set_va_reg_sb(which, reinterpret_cast<const uint64_t*>(pointers));
}

ASCEMU_C_ALIAS(set_deq_scale, AscendC::SetDeqScale)
inline void asc_set_deq_scale(uint64_t* table, float* scales, int16_t* offsets, bool* signs) {
  for (uint32_t i = 0; i < ASC_VDEQ_SIZE; ++i) table[i] = ascemu::shim::quantize_word(scales[i], offsets[i], signs[i]);
  set_deqscale(ascemu::shim::to_bits(table) / ascemu::kBlockBytes);
}
