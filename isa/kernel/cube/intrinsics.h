#pragma once

#include "isa/kernel/cube/fixpipe.h"
#include "isa/kernel/cube/load.h"
#include "isa/kernel/cube/load_3d.h"
#include "isa/kernel/cube/mmad.h"

// The compiler's intrinsics for the cube. Those that differ only in memory or element type are instances of one
// function object. The _s4 forms take void pointers.

namespace __cce_scalar {
enum addr_cal_mode_t { inc, dec };
}
using __cce_scalar::addr_cal_mode_t, __cce_scalar::inc, __cce_scalar::dec;
enum QuantMode_post { NoConv };
enum csize_t { CSIZE0, CSIZE1 };

namespace ascemu::shim {

template <class T>
inline constexpr DType kPointeeType = kDType<std::conditional_t<std::is_void_v<T>, int4b_t, T>>;

template <Space kTo>
struct LoadFromL1 {
#if ASCEMU_ARCH == 3510
  template <class T, class U>
  void operator()(T* dst, U* src, uint16_t m_start, uint16_t k_start, uint8_t m_step, uint8_t k_step,
                  int16_t src_stride, uint16_t dst_stride, bool transpose) const {
    load_rectangle(local_ref(kTo, dst), local_ref(Space::L1, src), kPointeeType<T>,
                   {m_start, k_start, m_step, k_step, src_stride, dst_stride, transpose});
  }
#else
  template <class T, class U>
  void operator()(T* dst, U* src, uint16_t first, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap, uint8_t sid,
                  bool transpose, int mode = inc) const {
    load_fractals(local_ref(kTo, dst), local_ref(Space::L1, src), kPointeeType<T>,
                  {first, repeat, src_stride, sid, dst_gap, transpose, static_cast<uint8_t>(mode)});
  }
  template <class T, class U>
  void operator()(T* dst, U* src, uint16_t first, uint8_t repeat, uint16_t src_stride, uint8_t sid,
                  bool transpose) const {
    (*this)(dst, src, first, repeat, src_stride, 0, sid, transpose);
  }
#endif
};

template <Space kTo>
struct LoadScales {
  void operator()(uint64_t dst, const void* src, uint16_t x_start, uint16_t y_start, uint8_t x_step, uint8_t y_step,
                  uint16_t src_stride, uint16_t dst_stride) const {
    load_scales(raw_ref(kTo, static_cast<int64_t>(dst)), local_ref(Space::L1, src),
                {x_start, y_start, x_step, y_step, src_stride, dst_stride});
  }
};

template <Space kTo>
struct LoadFromGm {
  void operator()(void* dst, const void* src, uint16_t first, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap,
                  uint8_t sid, int mode = inc) const {
    load_fractals(local_ref(kTo, dst), gm_ref(src), DType::U8,
                  {first, repeat, src_stride, sid, dst_gap, false, static_cast<uint8_t>(mode)});
  }
  void operator()(void* dst, const void* src, uint16_t first, uint8_t repeat, uint16_t src_stride, uint8_t sid) const {
    (*this)(dst, src, first, repeat, src_stride, 0, sid);
  }
};

template <Space kTo>
struct LoadTransposed {
  template <class T, class U>
  void operator()(T* dst, U* src, uint16_t first, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap,
                  bool descending, uint16_t dst_fractal_gap) const {
    load_squares(local_ref(kTo, dst), local_ref(Space::L1, src), kPointeeType<T>,
                 {first, repeat, src_stride, dst_gap, dst_fractal_gap, descending});
  }
  template <class T, class U>
  ASCEMU_ONLY_3510 void operator()(T* dst, U* src, uint16_t first, uint8_t repeat, uint16_t src_stride,
                                   uint16_t dst_gap, bool descending, uint16_t dst_fractal_gap,
                                   uint16_t src_fractal_gap) const {
    load_squares(local_ref(kTo, dst), local_ref(Space::L1, src), kPointeeType<T>,
                 {first, repeat, src_stride, dst_gap, dst_fractal_gap, descending}, &src_fractal_gap);
  }
};

// On dav-3510 the right feature map has these two registers of its own.
inline __BLOCK_LOCAL__ uint64_t right_load_repeat = power_on_registers()[Register::LoadRepeat];
inline __BLOCK_LOCAL__ uint64_t right_load_padding = 0;

template <Space kTo>
struct LoadUnfolded {
  template <class T, class U>
  void operator()(T* dst, U* src, uint16_t k_extent, uint16_t m_extent, uint16_t k_start, uint16_t m_start,
                  uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,
                  uint8_t dilation_h, bool wide, bool tall, bool transpose, bool right_map, uint16_t channels) const {
    constexpr uint8_t kUnused[AscendC::PAD_SIZE] = {};
    load_unfolded<int>(
        local_ref(kTo, dst), local_ref(Space::L1, src), kPointeeType<T>,
        {kUnused,  0,        0,          channels,   k_extent,  m_extent, k_start, m_start, stride_w, stride_h,
         filter_w, filter_h, dilation_w, dilation_h, transpose, false,    0,       wide,    tall,     right_map},
        kIs3510, kIs3510 && right_map ? right_load_repeat : get_register(Register::LoadRepeat),
        kIs3510 && right_map ? right_load_padding : get_register(Register::LoadPadding));
  }
  template <class T, class U>
  void operator()(T* dst, U* src, uint16_t k_extent, uint16_t m_extent, uint16_t k_start, uint16_t m_start,
                  uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,
                  uint8_t dilation_h, bool transpose, uint16_t channels) const {
    (*this)(dst, src, k_extent, m_extent, k_start, m_start, stride_w, stride_h, filter_w, filter_h, dilation_w,
            dilation_h, false, false, transpose, false, channels);
  }
};

template <Space kTo>
struct LoadPatches {
  template <class T, class U>
  void operator()(T* dst, U* src, uint8_t tap_w, uint8_t tap_h, int16_t left, int16_t top, uint16_t plane,
                  uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,
                  uint8_t dilation_h, uint8_t jump, bool along_rows, uint8_t repeat, csize_t few_channels) const {
    constexpr uint8_t kUnused[AscendC::PAD_SIZE] = {};
    load_patches<int>(local_ref(kTo, dst), local_ref(Space::L1, src), kDType<T>,
                      {kUnused, 0, 0, plane, tap_w, tap_h, left, top, stride_w, stride_h, filter_w, filter_h,
                       dilation_w, dilation_h, jump, along_rows, repeat, static_cast<uint8_t>(few_channels), 0});
  }
};

template <Space kTo>
struct CreateMatrix {
  // From its lowest bits, `config` holds the repeat count, the blocks in each repeat and the gap.
  template <class Value>
  void operator()(void* dst, uint64_t config, Value value) const {
    const auto part = [config](int place) { return static_cast<uint16_t>(config >> (16 * place)); };
    fill_matrix(local_ref(kTo, dst), fill_pattern(kDType<Value>, to_bits(value)), part(0), part(1), part(2));
  }
};

// The upper half of an address says where a second operand lies.
inline Ref lower_address(Space space, const void* pointer) { return raw_ref(space, to_bits(pointer) & UINT32_MAX); }
inline uint64_t upper_address(const void* pointer) { return to_bits(pointer) >> 32; }

// `align_k` turns GEMV off on dav-3510.
template <bool kScaled>
struct MultiplyRaw {
  template <class T, class U, class S>
  void operator()(T* c, U* a, S* b, uint64_t bias, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool align_k,
                  bool from_bias, bool from_zero) const {
    AscendC::MmadParams params(m, n, k, unit_flag, from_bias, from_zero);
    (kIs3510 ? params.disableGemv : params.kDirectionAlign) = align_k;
    using Left = std::conditional_t<std::is_void_v<U>, int4b_t, U>;
    using Right = std::conditional_t<std::is_void_v<S>, int4b_t, S>;
    multiply(lower_address(Space::L0C, c), local_ref(Space::L0A, a), local_ref(Space::L0B, b),
             raw_ref(Space::BT, static_cast<int64_t>(bias)), mmad_type<T, Left, Right>(kScaled), params);
  }
  template <class T, class U, class S>
  void operator()(T* c, U* a, S* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool align_k, bool from_bias,
                  bool from_zero) const {
    (*this)(c, a, b, upper_address(c), m, k, n, unit_flag, align_k, from_bias, from_zero);
  }
  template <class T, class U, class S>
  void operator()(T* c, U* a, S* b, uint16_t m, uint16_t k, uint16_t n, bool from_zero) const {
    (*this)(c, a, b, m, k, n, 0, false, false, from_zero);
  }
};

// The form of dav-3510 to UB. After `to_rows` come ten operands of other chips, and then whether to write columns.
struct CopySumsToUb {
  template <class T, class U, class... Rest>
  void operator()(T* dst, U* src, uint8_t /*sid*/, uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride,
                  uint8_t split, bool sub_block, uint8_t clip, uint8_t unit_flag, uint64_t quant, uint8_t relu,
                  bool channel_split, bool to_rows, Rest... rest) const {
    static_assert(sizeof...(rest) == 11);
    const uint64_t later[] = {static_cast<uint64_t>(rest)...};
    AscendC::DataCopyCO12DstParams params(n, m, dst_stride, src_stride, static_cast<QuantMode_t>(quant), relu,
                                          channel_split, to_rows);
    params.unitFlag = unit_flag;
    params.clipReluPre = clip;
    for (size_t i = 0; i + 1 < sizeof...(rest); ++i) params.eltWiseOp |= later[i] != 0 ? 1 : 0;
    copy_sums({to == Space::GM ? gm_ref(dst) : local_ref(to, dst), kDType<T>}, {local_ref(Space::L0C, src), kDType<U>},
              params, configured_quant_tensor(), {later[sizeof...(rest) - 1] != 0, split, sub_block, true});
  }

  Space to = Space::UB;
};

template <Space kTo>
struct CopySums {
  template <class T, class U, class... Rest, std::enable_if_t<sizeof...(Rest) == 17, bool> = true>
  ASCEMU_INTRINSIC_3510 void operator()(T* dst, U* src, uint8_t sid, uint16_t n, uint16_t m, uint32_t dst_stride,
                                        uint16_t src_stride, uint8_t /*l2_mode*/, Rest... rest) const {
    CopySumsToUb{kTo}(dst, src, sid, n, m, dst_stride, src_stride, 0, false, rest...);
  }
  // The packed form.
  template <class T, class U>
  void operator()(T* dst, U* src, uint64_t sizes, uint64_t modes) const {
    const auto field = [](uint64_t word, int first, int bits) { return word >> first & ((uint64_t{1} << bits) - 1); };
    constexpr uint64_t kKnown = 0xffffULL | 0xfffULL << 32 | (kIs3510 ? 0xfULL << 16 | 1ULL << 29 | 1ULL << 62 : 0);
    if (kOnCube && (modes & ~kKnown) != 0) unsupported("the clipping, element-wise and second stages of the fixpipe");
    const auto quant = static_cast<QuantMode_t>(field(modes, 29, 1) << 5 | field(modes, 34, 5));
    AscendC::DataCopyCO12DstParams params(field(sizes, 4, 12), field(sizes, 16, 16), field(sizes, 32, 32),
                                          field(modes, 0, 16), quant, field(modes, 39, 3), field(modes, 42, 1) != 0,
                                          field(modes, 43, 1) != 0);
    params.unitFlag = field(modes, 32, 2);
    copy_sums({kTo == Space::GM ? gm_ref(dst) : local_ref(kTo, dst), kDType<T>},
              {local_ref(Space::L0C, src), kDType<U>}, params, configured_quant_tensor(),
              {field(modes, 62, 1) != 0, 0, false, kIs3510});
  }
  // Callers may give `relu` as an enum of their own.
  template <class T, class U, class Relu>
  void operator()(T* dst, U* src, uint8_t /*sid*/, uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride,
                  uint8_t unit_flag, uint64_t quant, Relu relu, bool channel_split, bool to_rows) const {
    AscendC::DataCopyCO12DstParams params(n, m, dst_stride, src_stride, static_cast<QuantMode_t>(quant),
                                          static_cast<uint8_t>(relu), channel_split, to_rows);
    params.unitFlag = unit_flag;
    copy_sums({kTo == Space::GM ? gm_ref(dst) : local_ref(kTo, dst), kDType<T>},
              {local_ref(Space::L0C, src), kDType<U>}, params);
  }
};

template <Register kRegister>
struct SetCubeRegister {
  template <class Value>
  void operator()(Value value) const {
    set_register(kRegister, to_bits(value));
  }
};

}  // namespace ascemu::shim

inline constexpr ascemu::shim::LoadFromL1<ascemu::Space::L0A> load_cbuf_to_ca, load_cbuf_to_ca_s4;
inline constexpr ascemu::shim::LoadFromL1<ascemu::Space::L0B> load_cbuf_to_cb, load_cbuf_to_cb_s4;
inline constexpr ascemu::shim::LoadFromGm<ascemu::Space::L0A> load_gm_to_ca;
inline constexpr ascemu::shim::LoadFromGm<ascemu::Space::L0B> load_gm_to_cb;
inline constexpr ascemu::shim::LoadFromGm<ascemu::Space::L1> load_gm_to_cbuf;
inline constexpr ascemu::shim::LoadTransposed<ascemu::Space::L0A> load_cbuf_to_ca_transpose;
inline constexpr ascemu::shim::LoadTransposed<ascemu::Space::L0B> load_cbuf_to_cb_transpose,
    load_cbuf_to_cb_transpose_s4;
inline constexpr ascemu::shim::LoadUnfolded<ascemu::Space::L0A> img2colv2_cbuf_to_ca, img2colv2_cbuf_to_ca_s4;
inline constexpr ascemu::shim::LoadUnfolded<ascemu::Space::L0B> img2colv2_cbuf_to_cb, img2colv2_cbuf_to_cb_s4;
ASCEMU_ONLY_2002 inline constexpr ascemu::shim::LoadUnfolded<ascemu::Space::UB> img2colv2_cbuf_to_ub;
ASCEMU_ONLY_2002 inline constexpr ascemu::shim::LoadPatches<ascemu::Space::L0A> img2col_cbuf_to_ca;
ASCEMU_ONLY_2002 inline constexpr ascemu::shim::LoadPatches<ascemu::Space::L0B> img2col_cbuf_to_cb;
ASCEMU_ONLY_2002 inline constexpr ascemu::shim::LoadPatches<ascemu::Space::UB> img2col_cbuf_to_ub;
inline constexpr ascemu::shim::CreateMatrix<ascemu::Space::L1> create_cbuf_matrix, create_cbuf_matrix_bf16;
inline constexpr ascemu::shim::CreateMatrix<ascemu::Space::L0A> create_ca_matrix, create_ca_matrix_bf16;
inline constexpr ascemu::shim::CreateMatrix<ascemu::Space::L0B> create_cb_matrix, create_cb_matrix_bf16;
inline constexpr ascemu::shim::MultiplyRaw<false> mad, mad_s4;
ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::MultiplyRaw<true> mad_mx;
ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::LoadScales<ascemu::Space::L0A_MX> load_cbuf_to_ca_mx;
ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::LoadScales<ascemu::Space::L0B_MX> load_cbuf_to_cb_mx;
ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::CopySumsToUb copy_matrix_cc_to_ub;
inline constexpr ascemu::shim::CopySums<ascemu::Space::GM> copy_matrix_cc_to_gm;
inline constexpr ascemu::shim::CopySums<ascemu::Space::L1> copy_matrix_cc_to_cbuf;
inline constexpr ascemu::shim::SetCubeRegister<ascemu::Register::FeatureMap> set_fmatrix;
inline constexpr ascemu::shim::SetCubeRegister<ascemu::Register::RightFeatureMap> set_fmatrix_b;
inline constexpr ascemu::shim::SetCubeRegister<ascemu::Register::LoadPadding> set_padding;
inline constexpr ascemu::shim::SetCubeRegister<ascemu::Register::LoadRepeat> set_l3d_rpt;
inline constexpr ascemu::shim::SetCubeRegister<ascemu::Register::LoadBoundary> set_l1_3d_size;
inline constexpr ascemu::shim::SetCubeRegister<ascemu::Register::NdPara> set_nd_para, set_loop3_para;
ASCEMU_INTRINSIC_3510 inline constexpr ascemu::shim::SetCubeRegister<ascemu::Register::ChannelPara> set_channel_para;
inline constexpr ascemu::shim::SetCubeRegister<ascemu::Register::QuantPre> set_quant_pre;

ASCEMU_INTRINSIC_3510 inline void set_l3d_rpt_b(uint64_t config) { ascemu::shim::right_load_repeat = config; }
template <class Value>
ASCEMU_INTRINSIC_3510 inline void set_padding_b(Value value) {
  ascemu::shim::right_load_padding = ascemu::shim::to_bits(value);
}

inline void set_lrelu_alpha(float alpha) {
  ascemu::shim::set_register(ascemu::Register::ReluAlpha, ascemu::shim::to_bits(alpha));
}

inline void set_fpc(uint64_t config) { ascemu::shim::set_fixpipe_config(config); }

inline void load_cbuf_to_cb_sp(int8_t* dst, const int8_t* src, uint16_t first, uint8_t repeat) {
  using ascemu::Space;
  using namespace ascemu::shim;
  load_sparse(local_ref(Space::L0B, dst), lower_address(Space::L1, src),
              raw_ref(Space::L1, static_cast<int64_t>(upper_address(src))), first, repeat);
}

inline void mad_sp(int32_t* c, const int8_t* a, const int8_t* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,
                   bool from_bias, bool from_zero) {
  using ascemu::Space;
  using namespace ascemu::shim;
  multiply(lower_address(Space::L0C, c), local_ref(Space::L0A, a), local_ref(Space::L0B, b),
           raw_ref(Space::BT, static_cast<int64_t>(upper_address(c))), ascemu::DType::I8,
           {m, n, k, unit_flag, from_bias, from_zero}, true);
}
