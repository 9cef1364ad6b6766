#pragma once

#include "isa/kernel/c_api/copy.h"

// The cube, and the copies that feed and drain it.

union asc_fill_value_config {
  uint64_t config = 0;
  struct {
    uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17;
  };
};

union asc_load3d_v2_config {
  uint64_t config = ascemu::power_on_registers()[ascemu::Register::LoadRepeat];
  struct {
    uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1, reserved2 : 39;
  };
};

union asc_l13d_fmatrix_config {
  uint64_t config = 0;
  struct {
    uint16_t l1_height, l1_width;
    uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
  };
};

ASCEMU_C_SYNCED_ALIAS(mmad_s4, mad_s4)
ASCEMU_C_SYNCED_ALIAS(mmad_mx, mad_mx)
ASCEMU_C_SYNCED_ALIAS(mmad_sparse, mad_sp)
ASCEMU_C_ALIAS(mmad, mad)
template <class T, class U, class S>
inline void asc_mmad(T* c, U* a, S* b, uint16_t m, uint16_t k, uint16_t n, uint8_t feature_offset, uint8_t /*table*/,
                     uint8_t unit_flag, bool align_k, bool weight_offset, bool from_bias, bool from_zero) {
  if (feature_offset != 0 || weight_offset) ascemu::shim::unsupported("offsets on the operands of asc_mmad");
  mad(c, a, b, m, k, n, unit_flag, align_k, from_bias, from_zero);
}
ASCEMU_C_SYNC(mmad)

inline void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
inline void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }
inline void asc_enable_hf32_trans(uint32_t mode) { AscendC::SetHF32TransMode(mode != 0); }
inline void asc_set_mmad_direction_m() { AscendC::SetMMLayoutTransform(false); }
inline void asc_set_mmad_direction_n() { AscendC::SetMMLayoutTransform(true); }
inline void asc_enable_hif8() { ascemu::shim::set_cube_control(ascemu::kCtrlFp8AsHiFloat8, true); }
inline void asc_enable_fp8() { ascemu::shim::set_cube_control(ascemu::kCtrlFp8AsHiFloat8, false); }

#define ASCEMU_C_FILL(memory, intrinsic)                                                      \
  template <class Value>                                                                      \
  inline void asc_fill_##memory(void* dst, Value value, const asc_fill_value_config& shape) { \
    intrinsic(dst, shape.config, value);                                                      \
  }                                                                                           \
  ASCEMU_C_SYNC(fill_##memory)
ASCEMU_C_FILL(l1, create_cbuf_matrix)
ASCEMU_C_FILL(l0a, create_ca_matrix)
ASCEMU_C_FILL(l0b, create_cb_matrix)
#undef ASCEMU_C_FILL

// The bias table and the fixpipe buffer.
ASCEMU_C_ALIAS(copy_l12bt, copy_cbuf_to_bt)
template <class T>
inline void asc_copy_l12bt(uint64_t dst, const T* src, uint32_t bytes) {
  copy_cbuf_to_bt(dst, src, 0, 1, ascemu::shim::whole_units("asc_copy_l12bt", bytes, ascemu::Space::BT), 0, 0);
}
ASCEMU_C_SYNC(copy_l12bt)
ASCEMU_C_ALIAS(copy_l12fb, copy_cbuf_to_fbuf)
inline void asc_copy_l12fb(void* dst, const void* src, uint32_t bytes) {
  copy_cbuf_to_fbuf(dst, src, 1, ascemu::shim::whole_units("asc_copy_l12fb", bytes, ascemu::Space::FB), 0, 0);
}
ASCEMU_C_SYNC(copy_l12fb)

// Loads that unfold an image.
inline void asc_set_l13d_rpt(const asc_load3d_v2_config& repeats) { set_l3d_rpt(repeats.config); }
inline void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& map) { set_fmatrix(map.config); }
inline void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& map) { set_fmatrix_b(map.config); }
ASCEMU_C_ALIAS(set_l13d_padding, set_padding)
ASCEMU_C_ALIAS(set_l13d_size, set_l1_3d_size)
ASCEMU_C_ALIAS(set_l3d_rpt_b, set_l3d_rpt_b)
ASCEMU_C_ALIAS(set_l12l0_padding_val, set_padding_b)
ASCEMU_C_ALIAS(copy_l12l0a, img2colv2_cbuf_to_ca)
ASCEMU_C_ALIAS(copy_l12l0b, img2colv2_cbuf_to_cb)

// The registers of the fixpipe. Its two addresses count units of 128 bytes.
ASCEMU_C_ALIAS(set_l0c2gm_nz2nd, AscendC::SetFixpipeNz2ndFlag)
ASCEMU_C_ALIAS(set_l0c_copy_params, AscendC::SetFixpipeNz2ndFlag)
ASCEMU_C_ALIAS(set_l0c_copy_prequant, set_quant_pre)
ASCEMU_C_ALIAS(set_l0c2gm_channel_para, set_channel_para)
ASCEMU_C_ALIAS(set_l0c2gm_lrelu_alpha, set_lrelu_alpha)
inline void asc_set_l0c2gm_relu_alpha(uint64_t config) { set_lrelu_alpha(ascemu::shim::from_bits<float>(config)); }
inline void asc_set_l0c2gm_config(uint64_t relu, uint64_t quant, bool reset_unit_flags) {
  using namespace ascemu::shim;
  set_fpc((relu & 0xff) | (quant & 0xff) << kQuantAddressShift | (reset_unit_flags ? kResetUnitFlags : 0));
}
inline uint64_t asc_get_l0c2gm_relu() { return ascemu::shim::get_register(ascemu::Register::FixpipeConfig) & 0xff; }
inline uint64_t asc_get_l0c2gm_prequant() {
  return ascemu::shim::configured_quant_tensor().offset / ascemu::shim::kQuantAddressUnit;
}
ASCEMU_C_REFUSED(get_l0c2gm_unitflag, "reading this bit back")
ASCEMU_C_REFUSED(set_l0c2gm_quant_post, "the second stage of the fixpipe")
ASCEMU_C_REFUSED(copy_l12l0c, "copies from L1 to L0C")
ASCEMU_C_REFUSED(load_image_to_cbuf, "this form of the image load; use LoadImageToLocal")

#if ASCEMU_ARCH != 3510

ASCEMU_C_BLOCK_COPY(copy_gm2l1, copy_gm_to_cbuf)
ASCEMU_C_BLOCK_COPY(copy_l12gm, copy_cbuf_to_gm)
ASCEMU_C_SYNC(copy_l12gm)

// A load of fractals has a repeat count of 8 bits where the plain copy has its length.
template <class T, class Repeat, class = std::enable_if_t<std::is_same_v<Repeat, uint8_t> && !std::is_void_v<T>>>
inline void asc_copy_gm2l1(T* dst, const T* src, uint16_t first, Repeat repeat, uint16_t src_stride, uint16_t dst_gap) {
  load_gm_to_cbuf(dst, src, first, repeat, src_stride, dst_gap, 0);
}

template <class T, class... Layout>
inline void asc_copy_gm2l1_nd2nz(T* dst, const T* src, Layout... layout) {
  static_assert(sizeof(T) <= 4);
  constexpr auto kCopy = sizeof(T) == 1   ? copy_gm_to_cbuf_multi_nd2nz_b8
                         : sizeof(T) == 2 ? copy_gm_to_cbuf_multi_nd2nz_b16
                                          : copy_gm_to_cbuf_multi_nd2nz_b32s;
  kCopy(dst, src, 0, layout...);
}

#define ASCEMU_C_LOADS(side)                                                                                        \
  inline void asc_copy_gm2l0##side(void* dst, const void* src, uint16_t first, uint8_t repeat, uint16_t src_stride, \
                                   uint16_t dst_gap) {                                                              \
    load_gm_to_c##side(dst, src, first, repeat, src_stride, dst_gap, 0);                                            \
  }                                                                                                                 \
  template <class T>                                                                                                \
  inline void asc_copy_l12l0##side(T* dst, const T* src, uint16_t first, uint8_t repeat, uint16_t src_stride,       \
                                   uint16_t dst_gap) {                                                              \
    load_cbuf_to_c##side(dst, src, first, repeat, src_stride, dst_gap, 0, false);                                   \
  }                                                                                                                 \
  ASCEMU_C_SYNC(copy_gm2l0##side)                                                                                   \
  ASCEMU_C_SYNCED_ALIAS(copy_l12l0##side##_trans, load_cbuf_to_c##side##_transpose)

inline void asc_copy_l12l0b_sparse(int8_t* dst, const int8_t* src, const void* index, uint16_t first, uint8_t repeat) {
  using namespace ascemu;
  shim::load_sparse(shim::local_ref(Space::L0B, dst), shim::local_ref(Space::L1, src),
                    shim::local_ref(Space::L1, index), first, repeat);
}
ASCEMU_C_SYNC(copy_l12l0b_sparse)

#define ASCEMU_C_DRAIN(memory, Memory)                                     \
  template <class T, class U, class... Rest>                               \
  inline void asc_copy_l0c2##memory(T* dst, U* src, Rest... rest) {        \
    ascemu::shim::CopySums<ascemu::Space::Memory>{}(dst, src, 0, rest...); \
  }

#else

// Its strides count blocks, from the start of one burst to the start of the next.
inline void asc_copy_gm2l1(void* dst, const void* src, uint32_t bursts, uint32_t blocks, uint8_t pad,
                           uint64_t src_stride, uint32_t dst_stride) {
  using namespace ascemu;
  if (pad != PAD_NONE) shim::unsupported("the channel padding modes of asc_copy_gm2l1");
  shim::copy_bursts({shim::local_ref(Space::L1, dst), shim::gm_ref(src), bursts, blocks * kBlockBytes,
                     uint64_t{dst_stride} * kBlockBytes, src_stride * kBlockBytes});
}
ASCEMU_LACKING("ascemu does not model the form that loads fractals, whose source stride has no setter")
void asc_copy_gm2l1(void*, const void*, uint32_t, uint32_t, uint16_t, uint16_t, uint16_t, uint8_t, uint8_t);

template <class T, class L2Mode>
inline void asc_copy_gm2l1_align(T* dst, const T* src, uint32_t bursts, uint32_t bytes, uint8_t left, uint8_t right,
                                 bool constant, L2Mode /*mode*/, uint64_t src_pitch, uint32_t dst_pitch) {
  copy_gm_to_cbuf_align_v2(dst, src, 0, bursts, bytes, left, right, constant, 0, src_pitch, dst_pitch);
}
ASCEMU_C_SYNC(copy_gm2l1_align)
ASCEMU_C_ALIAS(set_gm2l1_pad, set_pad_val_outtol1)
ASCEMU_C_ALIAS(set_gm2l1_nz_para, set_mte2_nz_para)

#define ASCEMU_C_INTO_FRACTALS(form)                                                                           \
  template <class T, class L2Mode>                                                                             \
  inline void asc_copy_gm2l1_##form(T* dst, const T* src, uint64_t line_pitch, L2Mode /*mode*/, uint16_t rows, \
                                    uint32_t columns, uint64_t matrix_pitch, bool small_c0) {                  \
    copy_gm_to_cbuf_multi_##form(dst, src, 0, line_pitch, 0, rows, columns, matrix_pitch, small_c0);           \
  }
ASCEMU_C_INTO_FRACTALS(nd2nz)
ASCEMU_C_INTO_FRACTALS(dn2nz)
#undef ASCEMU_C_INTO_FRACTALS
ASCEMU_C_SYNC(copy_gm2l1_dn2nz)
ASCEMU_C_SYNCED_ALIAS(copy_l12ub, copy_cbuf_to_ubuf)

#define ASCEMU_C_RECTANGLE(name, intrinsic, transpose)                                                       \
  template <class T, class U>                                                                                \
  inline void asc_##name(T* dst, U* src, uint16_t m_start, uint16_t k_start, uint8_t m_step, uint8_t k_step, \
                         int16_t src_stride, uint16_t dst_stride) {                                          \
    intrinsic(dst, src, m_start, k_start, m_step, k_step, src_stride, dst_stride, transpose);                \
  }
#define ASCEMU_C_LOADS(side)                                                   \
  ASCEMU_C_RECTANGLE(copy_l12l0##side, load_cbuf_to_c##side, false)            \
  ASCEMU_C_RECTANGLE(copy_l12l0##side##_transpose, load_cbuf_to_c##side, true) \
  ASCEMU_C_SYNC(copy_l12l0##side##_transpose)                                  \
  ASCEMU_C_SYNCED_ALIAS(copy_l12l0##side##_mx, load_cbuf_to_c##side##_mx)

template <class T>
inline void asc_copy_l12l0b_trans(T* dst, const T* src, uint16_t first, uint8_t repeat, uint16_t src_stride,
                                  uint16_t dst_gap, uint16_t dst_fractal_gap, uint16_t src_fractal_gap) {
  load_cbuf_to_cb_transpose(dst, src, first, repeat, src_stride, dst_gap, false, dst_fractal_gap, src_fractal_gap);
}
ASCEMU_C_SYNC(copy_l12l0b_trans)

namespace ascemu::shim {

// The seven operands after `to_rows` belong to stages that this chip lacks.
template <Space kTo, class T, class U>
inline void drain_sums(T* dst, U* src, uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride, uint8_t split,
                       bool sub_block, uint8_t clip, uint8_t unit_flag, uint64_t quant, uint8_t relu,
                       bool channel_split, bool to_rows, uint64_t post_quant, uint8_t post_relu, bool post_clip,
                       uint8_t element_op, bool element_quant, bool pad, bool broadcast, bool to_columns) {
  CopySumsToUb{kTo}(dst, src, 0, n, m, dst_stride, src_stride, split, sub_block, clip, unit_flag, quant, relu,
                    channel_split, to_rows, post_quant, post_relu, post_clip, false, element_op, element_quant, false,
                    pad, false, broadcast, to_columns);
}

}  // namespace ascemu::shim

template <class T, class U, class... Rest>
inline void asc_copy_l0c2ub(T* dst, U* src, Rest... rest) {
  ascemu::shim::drain_sums<ascemu::Space::UB>(dst, src, rest...);
}
ASCEMU_C_SYNC(copy_l0c2ub)

#define ASCEMU_C_DRAIN(memory, Memory)                                                                                \
  template <class T, class U, class L2Mode, class... Rest>                                                            \
  inline void asc_copy_l0c2##memory(T* dst, U* src, uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride, \
                                    L2Mode /*mode*/, Rest... rest) {                                                  \
    ascemu::shim::drain_sums<ascemu::Space::Memory>(dst, src, n, m, dst_stride, src_stride, 0, false, rest...);       \
  }

#endif

ASCEMU_C_LOADS(a)
ASCEMU_C_LOADS(b)
ASCEMU_C_DRAIN(gm, GM)
ASCEMU_C_DRAIN(l1, L1)
#undef ASCEMU_C_LOADS
#undef ASCEMU_C_RECTANGLE
#undef ASCEMU_C_DRAIN

ASCEMU_C_SYNC(copy_gm2l1)
ASCEMU_C_SYNC(copy_gm2l1_nd2nz)
ASCEMU_C_SYNC(copy_l12l0a)
ASCEMU_C_SYNC(copy_l12l0b)
ASCEMU_C_SYNC(copy_l0c2gm)
ASCEMU_C_SYNC(copy_l0c2l1)

#define ASCEMU_C_PADDED_LOAD(mode)                                    \
  ASCEMU_C_REFUSED(copy_gm2l1_pad##mode, "the channel padding modes") \
  ASCEMU_C_SYNC(copy_gm2l1_pad##mode)
// clang-format off
ASCEMU_C_PADDED_LOAD(1) ASCEMU_C_PADDED_LOAD(2) ASCEMU_C_PADDED_LOAD(3) ASCEMU_C_PADDED_LOAD(4)
ASCEMU_C_PADDED_LOAD(5) ASCEMU_C_PADDED_LOAD(6) ASCEMU_C_PADDED_LOAD(7) ASCEMU_C_PADDED_LOAD(8)
// clang-format on
#undef ASCEMU_C_PADDED_LOAD
