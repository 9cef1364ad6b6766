#pragma once

#include "isa/kernel/copy/lower.h"

// The compiler's raw copy instructions. `sid` selects a stream of the memory system and changes no result.

namespace ascemu::shim {

inline Ref pointer_ref(Space space, const void* pointer) {
  return space == Space::GM ? gm_ref(pointer) : local_ref(space, pointer);
}

template <Space kTo, Space kFrom>
inline void raw_copy(void* dst, const void* src, const AscendC::DataCopyParams& params) {
  if constexpr (kTo == Space::GM) note_copy_to_gm();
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
ASCEMU_RAW_COPY(copy_ubuf_to_cbuf, L1, UB)
#undef ASCEMU_RAW_COPY

ASCEMU_INTRINSIC_3510 inline void copy_ubuf_to_ubuf(void* dst, const void* src, uint16_t bursts, uint16_t blocks,
                                                    uint16_t src_gap, uint16_t dst_gap) {
  copy_ubuf_to_ubuf(dst, src, 0, bursts, blocks, src_gap, dst_gap);
}

inline void copy_gm_to_cbuf(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, uint16_t blocks,
                            uint16_t src_gap, uint16_t dst_gap, pad_t pad = PAD_NONE) {
  if (pad != PAD_NONE) ascemu::shim::unsupported("the channel padding modes of copy_gm_to_cbuf");
  ascemu::shim::raw_copy<ascemu::Space::L1, ascemu::Space::GM>(dst, src, {bursts, blocks, src_gap, dst_gap});
}

// On dav-3510 the third argument chooses the AIV.
inline void copy_cbuf_to_ubuf(void* dst, const void* src, uint8_t sub_block, uint16_t bursts, uint16_t blocks,
                              uint16_t src_gap, uint16_t dst_gap) {
  using namespace ascemu::shim;
  const ascemu::Ref from = local_ref(ascemu::Space::L1, src);
  copy_bursts(block_bursts(copy_target(local_ref(ascemu::Space::UB, dst), from, sub_block), from,
                           {bursts, blocks, src_gap, dst_gap}));
}

inline void copy_cbuf_to_fbuf(void* dst, const void* src, uint16_t bursts, uint16_t length, uint16_t src_gap,
                              uint16_t dst_gap) {
  ascemu::shim::raw_copy<ascemu::Space::FB, ascemu::Space::L1>(dst, src, {bursts, length, src_gap, dst_gap});
}

// `dst` is an offset or a pointer.
template <class Address, class T>
inline void copy_cbuf_to_bt(Address dst, const T* src, uint16_t widen, uint16_t bursts, uint16_t length,
                            uint16_t src_gap, uint16_t dst_gap) {
  using namespace ascemu;
  const Ref to = shim::local_ref(Space::BT, shim::from_bits<void*>(shim::to_bits(dst))),
            from = shim::local_ref(Space::L1, src);
  // The table holds no bfloat16_t, and pto-isa counts on its being widened unasked.
  if (widen != 0 || std::is_same_v<T, bfloat16_t>)
    return shim::copy_widened(to, from, {bursts, length, src_gap, dst_gap},
                              std::is_same_v<T, bfloat16_t> ? DType::BF16 : DType::F16);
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
    note_copy_to_gm();                                                                                               \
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

namespace ascemu::shim {

// The copies of dav-3510 take pitches in bytes, from the start of one burst to the start of the next.
template <Space kTo>
struct LoadPitched {
  template <class T>
  void operator()(T* dst, const void* src, uint8_t /*sid*/, uint32_t bursts, uint32_t bytes, uint8_t left,
                  uint8_t right, bool constant, uint8_t /*l2_mode*/, uint64_t src_pitch, uint32_t dst_pitch) const {
    const Bursts runs{local_ref(kTo, dst), gm_ref(src), bursts, bytes, dst_pitch, src_pitch};
    PaddedCopy copy = padded_copy(runs, sizeof(T), left, right);
    copy.compact = bursts > 1 && dst_pitch == bytes && !copy.padded();
    copy.constant_filler = constant;
    if (copy_runs_here(copy.dst, copy.src)) issue_in_loops(copy);
  }
};

template <bool kTransposed>
struct LoadIntoFractals {
  template <class T>
  void operator()(T* dst, const void* src, uint8_t /*sid*/, uint64_t line_pitch, uint8_t /*l2_mode*/, uint16_t rows,
                  uint32_t columns, uint64_t matrix_pitch, bool small_c0) const {
    const auto part = [](int place) { return static_cast<uint16_t>(get_register(Register::NzPara) >> (16 * place)); };
    const AscendC::Nd2NzParams in_bytes(part(0), rows, columns * sizeof(T), matrix_pitch, line_pitch, part(2), part(1),
                                        part(3) * kBlockBytes);
    Nd2NzCopy copy = nd2nz_copy(local_ref(Space::L1, dst), gm_ref(src), in_bytes, 1);
    copy.transposed_bytes = kTransposed ? sizeof(T) : 0;
    copy.short_row_bytes = small_c0 ? 4 * sizeof(T) : 0;
    copy_nd2nz(copy);
  }
};

}  // namespace ascemu::shim

ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::LoadPitched<ascemu::Space::UB> copy_gm_to_ubuf_align_v2;
ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::LoadPitched<ascemu::Space::L1> copy_gm_to_cbuf_align_v2;
ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::LoadIntoFractals<false> copy_gm_to_cbuf_multi_nd2nz;
ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::LoadIntoFractals<true> copy_gm_to_cbuf_multi_dn2nz;

ASCEMU_INTRINSIC_3510 inline void copy_ubuf_to_gm_align_v2(void* dst, const void* src, uint8_t /*sid*/, uint32_t bursts,
                                                           uint32_t bytes, uint8_t /*l2_mode*/, uint64_t dst_pitch,
                                                           uint32_t src_pitch) {
  using namespace ascemu::shim;
  note_copy_to_gm();
  copy_bursts({gm_ref(dst), local_ref(ascemu::Space::UB, src), bursts, bytes, dst_pitch, src_pitch});
}

// From its lowest bits: the number of matrices, and the strides in L1 between rows, columns and matrices, in blocks.
ASCEMU_INTRINSIC_3510 inline void set_mte2_nz_para(uint64_t config) {
  ascemu::shim::set_register(ascemu::Register::NzPara, config);
}

inline void set_mov_pad_val(uint64_t bits) { ascemu::shim::set_pad_value(bits); }

ASCEMU_INTRINSIC_3510 inline void set_pad_val_outtoub(uint64_t bits) {
  if (ascemu::shim::kOnVector) set_mov_pad_val(bits);
}
ASCEMU_INTRINSIC_3510 inline void set_pad_val_outtol1(uint64_t bits) {
  if (ascemu::shim::kOnCube) set_mov_pad_val(bits);
}

// The loops around a copy, as copy/loop_mode.h packs them. Each kind of core has those of its own loads.
#define ASCEMU_COPY_LOOPS(path, kOnCore, kLoops)                                \
  ASCEMU_INTRINSIC_3510 inline void set_loop_size_##path(uint64_t sizes) {      \
    using namespace ascemu::shim;                                               \
    if (kOnCore) set_register((kLoops).sizes, sizes ^ kSingleLoops);            \
  }                                                                             \
  ASCEMU_INTRINSIC_3510 inline void set_loop1_stride_##path(uint64_t strides) { \
    using namespace ascemu::shim;                                               \
    if (kOnCore) set_register((kLoops).strides[0], strides);                    \
  }                                                                             \
  ASCEMU_INTRINSIC_3510 inline void set_loop2_stride_##path(uint64_t strides) { \
    using namespace ascemu::shim;                                               \
    if (kOnCore) set_register((kLoops).strides[1], strides);                    \
  }
ASCEMU_COPY_LOOPS(outtoub, kOnVector, kLoadLoops)
ASCEMU_COPY_LOOPS(outtol1, kOnCube, kLoadLoops)
ASCEMU_COPY_LOOPS(ubtoout, kOnVector, kStoreLoops)
#undef ASCEMU_COPY_LOOPS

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
