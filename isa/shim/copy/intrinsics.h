#pragma once

#include "isa/shim/copy/lower.h"

// The compiler's raw copy instructions. `sid` selects a stream of the memory system and changes no result.

namespace ascemu::shim {

inline Ref pointer_ref(Space space, const void* pointer) {
  return space == Space::GM ? gm_ref(pointer) : local_ref(space, pointer);
}

template <Space kTo, Space kFrom>
inline void raw_copy(void* dst, const void* src, const AscendC::DataCopyParams& params) {
  copy_bursts(block_bursts(pointer_ref(kTo, dst), pointer_ref(kFrom, src), params));
}

}  // namespace ascemu::shim

#define ASCEMU_RAW_COPY(name, To, From)                                                                             \
  inline void name(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, uint16_t blocks, uint16_t src_gap, \
                   uint16_t dst_gap) {                                                                              \
    ascemu::shim::raw_copy<ascemu::Space::To, ascemu::Space::From>(dst, src, {bursts, blocks, src_gap, dst_gap});   \
  }
ASCEMU_RAW_COPY(copy_gm_to_ubuf, UB, GM)
ASCEMU_RAW_COPY(copy_ubuf_to_gm, GM, UB)
ASCEMU_RAW_COPY(copy_ubuf_to_ubuf, UB, UB)
ASCEMU_RAW_COPY(copy_cbuf_to_gm, GM, L1)
#undef ASCEMU_RAW_COPY

inline void copy_gm_to_cbuf(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, uint16_t blocks,
                            uint16_t src_gap, uint16_t dst_gap, pad_t pad = PAD_NONE) {
  if (pad != PAD_NONE) ascemu::shim::unsupported("the channel padding modes of copy_gm_to_cbuf");
  ascemu::shim::raw_copy<ascemu::Space::L1, ascemu::Space::GM>(dst, src, {bursts, blocks, src_gap, dst_gap});
}

inline void copy_cbuf_to_fbuf(void* dst, const void* src, uint16_t bursts, uint16_t length, uint16_t src_gap,
                              uint16_t dst_gap) {
  ascemu::shim::raw_copy<ascemu::Space::FB, ascemu::Space::L1>(dst, src, {bursts, length, src_gap, dst_gap});
}

inline void copy_cbuf_to_bt(uint64_t dst, const void* src, uint16_t widen, uint16_t bursts, uint16_t length,
                            uint16_t src_gap, uint16_t dst_gap) {
  using namespace ascemu;
  const Ref to = raw_ref(Space::BT, static_cast<int64_t>(dst)), from = shim::local_ref(Space::L1, src);
  if (widen != 0) return shim::copy_widened(to, from, {bursts, length, src_gap, dst_gap});
  shim::copy_bursts(shim::block_bursts(to, from, {bursts, length, src_gap, dst_gap}));
}

// The forms that differ only in their element size.
#define ASCEMU_RAW_SIZED_COPIES(load, store, nd2nz, size)                                                            \
  inline void load(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, uint32_t bytes, uint8_t left,       \
                   uint8_t right, uint32_t src_gap, uint32_t dst_gap) {                                              \
    using namespace ascemu::shim;                                                                                    \
    load_padded(local_ref(ascemu::Space::UB, dst), gm_ref(src), {bursts, bytes, src_gap, dst_gap, 0}, size, left,    \
                right);                                                                                              \
  }                                                                                                                  \
  inline void store(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, uint32_t bytes, uint8_t left,      \
                    uint8_t right, uint32_t src_gap, uint32_t dst_gap) {                                             \
    using namespace ascemu::shim;                                                                                    \
    if (left != 0 || right != 0) unsupported("padding on a store to GM");                                            \
    copy_bursts(                                                                                                     \
        unpadded_bursts(gm_ref(dst), local_ref(ascemu::Space::UB, src), {bursts, bytes, src_gap, dst_gap, 0}));      \
  }                                                                                                                  \
  inline void nd2nz(void* dst, const void* src, uint8_t /*sid*/, uint16_t matrices, uint16_t rows, uint16_t columns, \
                    uint16_t src_matrix, uint16_t src_row, uint16_t dst_column, uint16_t dst_row,                    \
                    uint16_t dst_matrix) {                                                                           \
    using namespace ascemu::shim;                                                                                    \
    copy_nd2nz(nd2nz_copy(local_ref(ascemu::Space::L1, dst), gm_ref(src),                                            \
                          {matrices, rows, columns, src_matrix, src_row, dst_column, dst_row, dst_matrix}, size));   \
  }
ASCEMU_RAW_SIZED_COPIES(copy_gm_to_ubuf_align_b8, copy_ubuf_to_gm_align_b8, copy_gm_to_cbuf_multi_nd2nz_b8, 1)
ASCEMU_RAW_SIZED_COPIES(copy_gm_to_ubuf_align_b16, copy_ubuf_to_gm_align_b16, copy_gm_to_cbuf_multi_nd2nz_b16, 2)
ASCEMU_RAW_SIZED_COPIES(copy_gm_to_ubuf_align_b32, copy_ubuf_to_gm_align_b32, copy_gm_to_cbuf_multi_nd2nz_b32s, 4)
#undef ASCEMU_RAW_SIZED_COPIES

inline void set_mov_pad_val(uint64_t bits) { ascemu::shim::set_pad_value(bits); }

inline void set_atomic_none() { ascemu::shim::set_atomic_op(ascemu::AtomicOp::None); }
inline void set_atomic_add() { ascemu::shim::set_atomic_op(ascemu::AtomicOp::Add); }
inline void set_atomic_max() { ascemu::shim::set_atomic_op(ascemu::AtomicOp::Max); }
inline void set_atomic_min() { ascemu::shim::set_atomic_op(ascemu::AtomicOp::Min); }
inline void set_atomic_s8() { ascemu::shim::enable_atomic(ascemu::DType::I8); }
inline void set_atomic_s16() { ascemu::shim::enable_atomic(ascemu::DType::I16); }
inline void set_atomic_s32() { ascemu::shim::enable_atomic(ascemu::DType::I32); }
inline void set_atomic_f16() { ascemu::shim::enable_atomic(ascemu::DType::F16); }
inline void set_atomic_bf16() { ascemu::shim::enable_atomic(ascemu::DType::BF16); }
inline void set_atomic_f32() { ascemu::shim::enable_atomic(ascemu::DType::F32); }
