#pragma once

#include "isa/kernel/reorder/lower.h"
#include "isa/model/insn/reorder/transpose.h"

namespace AscendC {

inline constexpr uint8_t NCHW_CONV_ADDR_LIST_SIZE = ascemu::BlockList::kBlocks;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_stride,
                                 uint16_t src_stride)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace ascemu::shim {

inline void transpose_fractal(DType type, const Ref& dst, const Ref& src) {
  if (kOnVector && bits_of(type) != 16) {
    fail(FindingKind::Unsupported, "use TransDataTo5HD", "a 16 x 16 Transpose takes 16-bit elements, not %s",
         spelling_of(type));
  }
  issue_vector(VTranspose{type, dst, src});
}

inline void transpose_layout(DType type, const Ref& dst, const Ref& src, const Ref& work,
                             const AscendC::TransposeParamsExt& params) {
  using AscendC::TransposeType;
  if (kNoVector || params.transposeType == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) return transpose_fractal(type, dst, src);
  const bool to_nhwc = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  if (!to_nhwc && params.transposeType != TransposeType::TRANSPOSE_NHWC2NCHW) {
    fail(FindingKind::BadOperand, "", "Transpose knows the types ND2ND_B16, NCHW2NHWC and NHWC2NCHW only");
  }
  const uint32_t channels = params.cSize, plane = uint32_t{params.hSize} * params.wSize;
  const bool reorders = params.nSize != 0 && channels > 1 && plane > 1;
  if (reorders && plane * bytes_of(type) % kBlockBytes != 0) {
    fail(FindingKind::Misaligned, "pad the planes", "hSize * wSize is %u elements, which is not whole 32-byte blocks",
         plane);
  }
  const uint32_t tiles = !reorders ? 0 : to_nhwc ? channels + 2 : 2 * channels + 1;
  const uint32_t tile_bytes = bits_of(type) == 8 ? 2 * kFractalBytes : kFractalBytes;
  issue(VTranspose{type, dst, src, params.nSize, to_nhwc ? channels : plane, to_nhwc ? plane : channels, work,
                   tiles * tile_bytes});
}

inline Ref listed_block(uint64_t address) { return raw_ref(Space::UB, static_cast<int64_t>(address)); }
inline Ref listed_block(const void* pointer) { return local_ref(Space::UB, pointer); }

template <class T>
inline Ref listed_block(const AscendC::LocalTensor<T>& tensor) {
  return tensor.ref();
}

template <class Entry>
inline void transpose_listed(DType type, const Entry* dst, const Entry* src,
                             const AscendC::TransDataTo5HDParams& params, bool auto_sync = false) {
  VTransposeBlocks insn{type,
                        {{}, params.dstRepStride, params.dstHighHalf},
                        {{}, params.srcRepStride, params.srcHighHalf},
                        params.repeatTimes};
  for (uint32_t i = 0; i < BlockList::kBlocks; ++i) {
    insn.dst.blocks[i] = listed_block(dst[i]);
    insn.src.blocks[i] = listed_block(src[i]);
    if (auto_sync) insn.dst.blocks[i].auto_sync = insn.src.blocks[i].auto_sync = true;
  }
  issue_vector(insn);
}

// Eight address registers of eight entries. The compiler plugin gives each core its own.
inline constexpr uint32_t kAddressRegisterEntries = 8;
inline uint64_t address_registers[8 * kAddressRegisterEntries];

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
inline void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  ascemu::shim::transpose_fractal(ascemu::shim::kLaneType<T>, dst.ref(), src.ref());
}

template <class T>
inline void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
                      const TransposeParamsExt& params) {
  ascemu::shim::transpose_layout(ascemu::shim::kLaneType<T>, dst.ref(), src.ref(), work.ref(), params);
}

template <class T>
inline void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                           const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params) {
  ascemu::shim::transpose_listed(ascemu::shim::kLaneType<T>, dst, src, params);
}

// The vendor's compiler traces these addresses back to their tensors, so auto sync covers them.
template <class T>
inline void TransDataTo5HD(const uint64_t dst[], const uint64_t src[], const TransDataTo5HDParams& params) {
  ascemu::shim::transpose_listed(ascemu::shim::kLaneType<T>, dst, src, params, ascemu::shim::kAutoSync);
}

// An internal form, with lists of pointers, which production kernels call.
template <class T>
inline void TransDataTo5HDImpl(T* const dst[], T* const src[], const TransDataTo5HDParams& params) {
  ascemu::shim::transpose_listed(ascemu::shim::kLaneType<T>, dst, src, params, ascemu::shim::kAutoSync);
}

template <class T>
inline void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                           const TransDataTo5HDParams& params) {
  using namespace ascemu::shim;
  if (kNoVector) return;
  // The card's vector pipe reads the lists, so the scalar unit reads them in its place in that pipe's order.
  order_pipes(ascemu::Pipe::V, ascemu::Pipe::S);
  uint64_t to[NCHW_CONV_ADDR_LIST_SIZE], from[NCHW_CONV_ADDR_LIST_SIZE];
  for (int64_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    to[i] = load<uint64_t>(dst.ref() + i * 8);
    from[i] = load<uint64_t>(src.ref() + i * 8);
  }
  order_pipes(ascemu::Pipe::S, ascemu::Pipe::V);
  TransDataTo5HD<T>(to, from, params);
}

}  // namespace AscendC

enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

inline void vtranspose(void* dst, const void* src) {
  ascemu::shim::transpose_fractal(ascemu::DType::U16, ascemu::shim::ub_pointer(dst), ascemu::shim::ub_pointer(src));
}

inline void set_va_reg_sb(ub_addr8_t which, const uint64_t* addresses) {
  using namespace ascemu::shim;
  for (uint32_t i = 0; i < kAddressRegisterEntries; ++i) {
    address_registers[which * kAddressRegisterEntries + i] = addresses[i];
  }
}

namespace ascemu::shim {

// Each list is a pair of registers, named by the even one.
inline void transpose_registered(DType type, ub_addr8_t dst, ub_addr8_t src,
                                 const AscendC::TransDataTo5HDParams& params) {
  if (dst % 2 != 0 || src % 2 != 0) fail(FindingKind::BadOperand, "", "an address list starts at VA0, VA2, VA4 or VA6");
  transpose_listed(type, address_registers + dst * kAddressRegisterEntries,
                   address_registers + src * kAddressRegisterEntries, params);
}

}  // namespace ascemu::shim

inline void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride,
                                 uint16_t src_stride, bool dst_high, bool src_high) {
  ascemu::shim::transpose_registered(ascemu::DType::U8, dst, src, {dst_high, src_high, repeat, dst_stride, src_stride});
}

inline void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride,
                                  uint16_t src_stride) {
  ascemu::shim::transpose_registered(ascemu::DType::U16, dst, src, {false, false, repeat, dst_stride, src_stride});
}

inline void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride,
                                  uint16_t src_stride) {
  ascemu::shim::transpose_registered(ascemu::DType::U32, dst, src, {false, false, repeat, dst_stride, src_stride});
}
