#pragma once

#include "isa/kernel/c_api/table.h"
#include "isa/model/insn/copy/grid.h"

// Copies to and from UB. A call with one size moves that many bytes.

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4,
};

namespace ascemu::shim {

// A length in the units that a copy into this memory counts.
inline uint16_t whole_units(const char* call, uint32_t bytes, Space to = Space::UB) {
  const uint32_t unit = copy_length_unit(to);
  if (bytes % unit != 0) {
    warn(FindingKind::Misaligned, "round the size up, or use the _align form",
         "%s rounds its size down to a multiple of %u bytes: %u bytes asked", call, unit, bytes);
  }
  return bytes / unit;
}

}  // namespace ascemu::shim

// Lengths and gaps count blocks.
#define ASCEMU_C_BLOCK_COPY(name, intrinsic)                                                             \
  inline void asc_##name(void* dst, const void* src, uint16_t bursts, uint16_t blocks, uint16_t src_gap, \
                         uint16_t dst_gap) {                                                             \
    intrinsic(dst, src, 0, bursts, blocks, src_gap, dst_gap);                                            \
  }                                                                                                      \
  inline void asc_##name(void* dst, const void* src, uint32_t bytes) {                                   \
    asc_##name(dst, src, 1, ascemu::shim::whole_units("asc_" #name, bytes), 0, 0);                       \
  }
ASCEMU_C_BLOCK_COPY(copy_ub2ub, copy_ubuf_to_ubuf)
ASCEMU_C_BLOCK_COPY(copy_ub2l1, copy_ubuf_to_cbuf)

template <class T>
inline void asc_set_copy_pad_val(T value) {
  set_mov_pad_val(ascemu::shim::to_bits(value));
}

#if ASCEMU_ARCH != 3510

ASCEMU_C_BLOCK_COPY(copy_gm2ub, copy_gm_to_ubuf)
ASCEMU_C_BLOCK_COPY(copy_ub2gm, copy_ubuf_to_gm)

template <class T>
inline void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t bursts, uint32_t bytes, uint8_t left, uint8_t right,
                                 uint32_t src_gap, uint32_t dst_gap) {
  using namespace ascemu::shim;
  load_padded(ub_pointer(dst), gm_ref(src), {bursts, bytes, src_gap, dst_gap, 0}, sizeof(T), left, right);
}
inline void asc_copy_ub2gm_align(void* dst, const void* src, uint16_t bursts, uint32_t bytes, uint8_t left,
                                 uint8_t right, uint32_t src_gap, uint32_t dst_gap) {
  copy_ubuf_to_gm_align_b8(dst, src, 0, bursts, bytes, left, right, src_gap, dst_gap);
}
template <class T>
inline void asc_copy_gm2ub_align(T* dst, const T* src, uint32_t bytes) {
  asc_copy_gm2ub_align(dst, src, 1, bytes, 0, 0, 0, 0);
}
inline void asc_copy_ub2gm_align(void* dst, const void* src, uint32_t bytes) {
  asc_copy_ub2gm_align(dst, src, 1, bytes, 0, 0, 0, 0);
}

#else

// Lengths and pitches count bytes. The mode of the L2 cache changes no value.
template <class T, class L2Mode>
inline void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t bursts, uint32_t bytes, uint8_t left, uint8_t right,
                                 bool constant, L2Mode /*mode*/, uint64_t src_pitch, uint32_t dst_pitch) {
  copy_gm_to_ubuf_align_v2(dst, src, 0, bursts, bytes, left, right, constant, 0, src_pitch, dst_pitch);
}
template <class L2Mode>
inline void asc_copy_ub2gm_align(void* dst, const void* src, uint16_t bursts, uint32_t bytes, L2Mode /*mode*/,
                                 uint64_t dst_pitch, uint32_t src_pitch) {
  copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, bytes, 0, dst_pitch, src_pitch);
}
template <class T>
inline void asc_copy_gm2ub_align(T* dst, const T* src, uint32_t bytes) {
  asc_copy_gm2ub_align(dst, src, 1, bytes, 0, 0, false, 0, 0, 0);
}
inline void asc_copy_ub2gm_align(void* dst, const void* src, uint32_t bytes) {
  asc_copy_ub2gm_align(dst, src, 1, bytes, 0, 0, 0);
}
inline void asc_copy_gm2ub(void* dst, const void* src, uint16_t bursts, uint32_t bytes, uint16_t src_pitch,
                           uint16_t dst_pitch) {
  copy_gm_to_ubuf_align_v2(static_cast<uint8_t*>(dst), src, 0, bursts, bytes, 0, 0, false, 0, src_pitch, dst_pitch);
}
inline void asc_copy_ub2gm(void* dst, const void* src, uint16_t bursts, uint32_t bytes, uint16_t dst_pitch,
                           uint16_t src_pitch) {
  asc_copy_ub2gm_align(dst, src, bursts, bytes, 0, dst_pitch, src_pitch);
}
inline void asc_copy_gm2ub(void* dst, const void* src, uint32_t bytes) { asc_copy_gm2ub(dst, src, 1, bytes, 0, 0); }
inline void asc_copy_ub2gm(void* dst, const void* src, uint32_t bytes) { asc_copy_ub2gm(dst, src, 1, bytes, 0, 0); }

// `gm` and `local` name the two strides in the order of the parameters.
#define ASCEMU_C_LOOPS(name, path, gm, local)                               \
  inline void asc_set_##name##_loop_size(uint64_t inner, uint64_t outer) {  \
    set_loop_size_##path(outer << ascemu::shim::kLoopSizeBits | inner);     \
  }                                                                         \
  inline void asc_set_##name##_loop1_stride(uint64_t src, uint64_t dst) {   \
    set_loop1_stride_##path((local) << ascemu::shim::kGmStrideBits | (gm)); \
  }                                                                         \
  inline void asc_set_##name##_loop2_stride(uint64_t src, uint64_t dst) {   \
    set_loop2_stride_##path((local) << ascemu::shim::kGmStrideBits | (gm)); \
  }
ASCEMU_C_LOOPS(gm2ub, outtoub, src, dst)
ASCEMU_C_LOOPS(gm2l1, outtol1, src, dst)
ASCEMU_C_LOOPS(ub2gm, ubtoout, dst, src)
#undef ASCEMU_C_LOOPS
ASCEMU_C_ALIAS(set_gm2ub_pad, asc_set_copy_pad_val)

union asc_ndim_pad_count_config {
  uint64_t config = 0;
  struct {
    uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
    uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
  };
};

namespace ascemu::shim {

// The registers of a multi-dimensional copy.
struct GridRegisters {
  uint64_t dst_strides[GridCopy::kRank];
  uint64_t src_strides[GridCopy::kRank];
  uint64_t pad_counts;
  uint64_t pad_value;
};
inline __BLOCK_LOCAL__ GridRegisters grid_registers{};

}  // namespace ascemu::shim

#define ASCEMU_C_GRID_STRIDE(axis)                                           \
  inline void asc_set_ndim_loop##axis##_stride(uint64_t dst, uint64_t src) { \
    ascemu::shim::grid_registers.dst_strides[axis] = dst;                    \
    ascemu::shim::grid_registers.src_strides[axis] = src;                    \
  }
ASCEMU_C_GRID_STRIDE(0)
ASCEMU_C_GRID_STRIDE(1)
ASCEMU_C_GRID_STRIDE(2)
ASCEMU_C_GRID_STRIDE(3)
ASCEMU_C_GRID_STRIDE(4)
#undef ASCEMU_C_GRID_STRIDE

inline void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& counts) {
  ascemu::shim::grid_registers.pad_counts = counts.config;
}
template <class T>
inline void asc_set_ndim_pad_value(T value) {
  ascemu::shim::grid_registers.pad_value = ascemu::shim::to_bits(value);
}
// The emulated copy has no cache to drop.
inline void asc_ndim_copy_dci() {}

template <class T, class L2Mode>
inline void asc_ndim_copy_gm2ub(T* dst, const T* src, uint32_t size0, uint32_t size1, uint32_t size2, uint32_t size3,
                                uint32_t size4, uint8_t left, uint8_t right, bool constant, L2Mode /*mode*/) {
  using namespace ascemu::shim;
  ascemu::GridCopy copy{ub_pointer(dst), gm_ref(src), sizeof(T)};
  const uint32_t sizes[] = {size0, size1, size2, size3, size4};
  for (uint32_t i = 0; i < ascemu::GridCopy::kRank; ++i) {
    const uint64_t pads = i == 0 ? right << 8 | left : grid_registers.pad_counts >> 16 * (i - 1);
    copy.axes[i] = {sizes[i], static_cast<uint8_t>(pads), static_cast<uint8_t>(pads >> 8),
                    static_cast<uint32_t>(grid_registers.dst_strides[i]), grid_registers.src_strides[i]};
  }
  copy.nearest = !constant;
  if (constant) copy.pad_value = grid_registers.pad_value;
  issue_vector(copy);
}

#endif

ASCEMU_C_SYNC(copy_ub2ub)
ASCEMU_C_SYNC(copy_ub2l1)
ASCEMU_C_SYNC(copy_gm2ub)
ASCEMU_C_SYNC(copy_ub2gm)
ASCEMU_C_SYNC(copy_gm2ub_align)
ASCEMU_C_SYNC(copy_ub2gm_align)
