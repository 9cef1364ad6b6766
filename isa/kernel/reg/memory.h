#pragma once

#include "isa/kernel/reg/lower.h"

// Aligned loads and stores. Each is defined under its present name and under its old one, DataCopy.

namespace ascemu::shim {

// `unit` is the size of the elements that the distribution names; 0 stands for the register's own.
template <class Mode>
struct Distribution {
  Mode mode;
  size_t unit;
  bool modelled = true;
};

constexpr Distribution<LoadMode> distribution_of(AscendC::Reg::LoadDist dist) {
  using Dist = AscendC::Reg::LoadDist;
  switch (dist) {
    case Dist::DIST_NORM: return {LoadMode::Normal, 0};
    case Dist::DIST_BRC_B8: return {LoadMode::Broadcast, 1};
    case Dist::DIST_BRC_B16: return {LoadMode::Broadcast, 2};
    case Dist::DIST_BRC_B32: return {LoadMode::Broadcast, 4};
    case Dist::DIST_US_B8: return {LoadMode::Upsample, 1};
    case Dist::DIST_US_B16: return {LoadMode::Upsample, 2};
    case Dist::DIST_DS_B8: return {LoadMode::Downsample, 1};
    case Dist::DIST_DS_B16: return {LoadMode::Downsample, 2};
    case Dist::DIST_DINTLV_B8: return {LoadMode::Deinterleave, 1};
    case Dist::DIST_DINTLV_B16: return {LoadMode::Deinterleave, 2};
    case Dist::DIST_DINTLV_B32: return {LoadMode::Deinterleave, 4};
    case Dist::DIST_UNPACK_B8: return {LoadMode::Unpack, 1};
    case Dist::DIST_UNPACK_B16: return {LoadMode::Unpack, 2};
    case Dist::DIST_UNPACK_B32: return {LoadMode::Unpack, 4};
    case Dist::DIST_UNPACK4_B8: return {LoadMode::Unpack4, 1};
    case Dist::DIST_BLK: return {LoadMode::Block, 0};
    case Dist::DIST_E2B_B16: return {LoadMode::ElementToBlock, 2};
    case Dist::DIST_E2B_B32: return {LoadMode::ElementToBlock, 4};
    default: return {LoadMode::Normal, 0, false};
  }
}

constexpr Distribution<StoreMode> distribution_of(AscendC::Reg::StoreDist dist) {
  using Dist = AscendC::Reg::StoreDist;
  switch (dist) {
    case Dist::DIST_NORM: return {StoreMode::Normal, 0};
    case Dist::DIST_NORM_B8: return {StoreMode::Normal, 1};
    case Dist::DIST_NORM_B16: return {StoreMode::Normal, 2};
    case Dist::DIST_NORM_B32: return {StoreMode::Normal, 4};
    case Dist::DIST_FIRST_ELEMENT_B8: return {StoreMode::FirstElement, 1};
    case Dist::DIST_FIRST_ELEMENT_B16: return {StoreMode::FirstElement, 2};
    case Dist::DIST_FIRST_ELEMENT_B32: return {StoreMode::FirstElement, 4};
    case Dist::DIST_PACK_B16: return {StoreMode::Pack, 2};
    case Dist::DIST_PACK_B32: return {StoreMode::Pack, 4};
    case Dist::DIST_PACK_B64: return {StoreMode::Pack, 8};
    case Dist::DIST_PACK4_B32: return {StoreMode::Pack4, 4};
    case Dist::DIST_INTLV_B8: return {StoreMode::Interleave, 1};
    case Dist::DIST_INTLV_B16: return {StoreMode::Interleave, 2};
    case Dist::DIST_INTLV_B32: return {StoreMode::Interleave, 4};
    default: return {StoreMode::Normal, 0, false};
  }
}

template <RegOp kOp, auto kDist, class Tensor, bool kTwoTensors, auto kForPairs>
constexpr RegCode transfer_code() {
  constexpr auto kSpread = distribution_of(kDist);
  constexpr DType kHeld = RegFacts<Tensor>::kHeld;
  static_assert(kSpread.modelled || kHostOnly<Tensor>, "ascemu does not model the BDINTLV, SPLT and MRG distributions");
  static_assert(kTwoTensors == (index_of(kSpread.mode) == (kOp == RegOp::Load ? index_of(LoadMode::Deinterleave)
                                                                              : index_of(StoreMode::Interleave))),
                "the DINTLV and INTLV distributions, and only they, take two registers");
  if (RegFacts<Tensor>::kPair) return reg_code(kOp, kHeld, kHeld, 0, kForPairs);
  return reg_code(kOp, kHeld, kSpread.unit == 0 ? kHeld : unsigned_of_size(kSpread.unit), 0, kSpread.mode);
}

template <AscendC::Reg::LoadDist kDist, bool kTwoTensors, class Tensor>
ASCEMU_REG void load_register(uint64_t address, Tensor& dst, const void* second) {
  constexpr RegCode kCode = transfer_code<RegOp::Load, kDist, Tensor, kTwoTensors, LoadMode::Deinterleave>();
  record_register_op(kCode, address, &dst, nullptr, nullptr, nullptr,
                     RegFacts<Tensor>::kPair ? &dst.reg[0] + 1 : second);
}

template <AscendC::Reg::StoreDist kDist, bool kTwoTensors, class Tensor>
ASCEMU_REG void store_register(uint64_t address, Tensor& src, const void* second, const vector_bool& mask) {
  constexpr RegCode kCode = transfer_code<RegOp::Store, kDist, Tensor, kTwoTensors, StoreMode::MaskedInterleave>();
  record_register_op(kCode, address, nullptr, &src, RegFacts<Tensor>::kPair ? &src.reg[0] + 1 : second, &mask);
}

// The address of an access that steps its pointer afterwards, or else starts a step beyond it.
template <AscendC::Reg::PostLiteral kMode, class T>
ASCEMU_REG uint64_t stepped_address(T*& pointer, int64_t bytes, uint32_t high = 0) {
  if constexpr (kMode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return reg_address(pointer, bytes, high);
  const uint64_t address = reg_address(pointer, 0, high);
  advance_bytes(pointer, bytes);
  return address;
}

// The card has 16 bits for a stride in blocks, and the pointer's step is signed.
constexpr int64_t bytes_of_blocks(uint32_t blocks) { return int64_t{static_cast<int16_t>(blocks)} * kBlockBytes; }

template <AscendC::Reg::MaskDist kDist>
ASCEMU_REG void load_mask(uint64_t address, vector_bool& dst) {
  constexpr LoadMode kModes[] = {LoadMode::Normal, LoadMode::Upsample, LoadMode::Downsample};
  constexpr RegCode kCode = reg_code(RegOp::LoadMask, DType::U8, DType::U8, 0, kModes[static_cast<int>(kDist)]);
  record_register_op(kCode, address, &dst, nullptr, nullptr, nullptr);
}

template <AscendC::Reg::MaskDist kDist>
ASCEMU_REG void store_mask(uint64_t address, const vector_bool& src) {
  constexpr StoreMode kMode = kDist == AscendC::Reg::MaskDist::DIST_NORM ? StoreMode::Normal : StoreMode::Pack;
  constexpr RegCode kCode = reg_code(RegOp::StoreMask, DType::U8, DType::U8, 0, kMode);
  record_register_op(kCode, address, nullptr, &src, nullptr, nullptr);
}

}  // namespace ascemu::shim

#define ASCEMU_REG_LOADS(Name)                                                                                      \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>                                    \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, T* src, AddrReg offset = {}) {                               \
    ascemu::shim::load_register<dist, false>(ascemu::shim::reg_address(src, offset.offset), dst, nullptr);          \
  }                                                                                                                 \
  template <class T = DefaultType, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, class U>                  \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, T*& src, int32_t step) {                                     \
    ascemu::shim::load_register<dist, false>(                                                                       \
        ascemu::shim::stepped_address<post>(src, ascemu::shim::bytes_of_elements<T>(step)), dst, nullptr);          \
  }                                                                                                                 \
  template <class T = DefaultType, LoadDist dist, class U>                                                          \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst0, U& dst1, T* src, AddrReg offset = {}) {                     \
    ascemu::shim::load_register<dist, true>(ascemu::shim::reg_address(src, offset.offset), dst0, &dst1);            \
  }                                                                                                                 \
  template <class T = DefaultType, PostLiteral post, LoadDist dist, class U>                                        \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst0, U& dst1, T*& src, int32_t step) {                           \
    ascemu::shim::load_register<dist, true>(                                                                        \
        ascemu::shim::stepped_address<post>(src, ascemu::shim::bytes_of_elements<T>(step)), dst0, &dst1);           \
  }                                                                                                                 \
  template <class T = DefaultType, DataCopyMode mode, class U>                                                      \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, T* src, uint32_t block_stride, const MaskReg& mask) {        \
    ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::LoadBlocks, U>,                                  \
                               ascemu::shim::reg_address(src, 0, block_stride), &dst, nullptr, nullptr, &mask);     \
  }                                                                                                                 \
  template <class T = DefaultType, DataCopyMode mode, PostLiteral post, class U>                                    \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, T*& src, uint32_t block_stride, uint32_t step,               \
                                               const MaskReg& mask) {                                               \
    ascemu::record_register_op(                                                                                     \
        ascemu::shim::kMoves<ascemu::RegOp::LoadBlocks, U>,                                                         \
        ascemu::shim::stepped_address<post>(src, ascemu::shim::bytes_of_blocks(step), block_stride), &dst, nullptr, \
        nullptr, &mask);                                                                                            \
  }                                                                                                                 \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                                           \
  ASCEMU_REG void Name(MaskReg& dst, T* src, AddrReg offset = {}) {                                                 \
    ascemu::shim::load_mask<dist>(ascemu::shim::reg_address(src, offset.offset), dst);                              \
  }                                                                                                                 \
  template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                                         \
  ASCEMU_REG void Name(MaskReg& dst, T*& src, int32_t bytes) {                                                      \
    ascemu::shim::load_mask<dist>(ascemu::shim::stepped_address<post>(src, bytes), dst);                            \
  }

#define ASCEMU_REG_STORES(Name)                                                                                     \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                                  \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T* dst, U& src, const MaskReg& mask) {                               \
    ascemu::shim::store_register<dist, false>(ascemu::shim::reg_address(dst), src, nullptr, mask);                  \
  }                                                                                                                 \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                                  \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T* dst, U& src, AddrReg offset, const MaskReg& mask) {               \
    ascemu::shim::store_register<dist, false>(ascemu::shim::reg_address(dst, offset.offset), src, nullptr, mask);   \
  }                                                                                                                 \
  template <class T = DefaultType, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, class U>                \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T*& dst, U& src, int32_t step, const MaskReg& mask) {                \
    ascemu::shim::store_register<dist, false>(                                                                      \
        ascemu::shim::stepped_address<post>(dst, ascemu::shim::bytes_of_elements<T>(step)), src, nullptr, mask);    \
  }                                                                                                                 \
  template <class T = DefaultType, StoreDist dist, class U>                                                         \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T* dst, U& src0, U& src1, const MaskReg& mask) {                     \
    ascemu::shim::store_register<dist, true>(ascemu::shim::reg_address(dst), src0, &src1, mask);                    \
  }                                                                                                                 \
  template <class T = DefaultType, StoreDist dist, class U>                                                         \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T* dst, U& src0, U& src1, AddrReg offset, const MaskReg& mask) {     \
    ascemu::shim::store_register<dist, true>(ascemu::shim::reg_address(dst, offset.offset), src0, &src1, mask);     \
  }                                                                                                                 \
  template <class T = DefaultType, DataCopyMode mode, class U>                                                      \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T* dst, U& src, uint32_t block_stride, const MaskReg& mask) {        \
    ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::StoreBlocks, U>,                                 \
                               ascemu::shim::reg_address(dst, 0, block_stride), nullptr, &src, nullptr, &mask);     \
  }                                                                                                                 \
  template <class T = DefaultType, DataCopyMode mode, PostLiteral post, class U>                                    \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T*& dst, U& src, uint32_t block_stride, uint32_t step,               \
                                               const MaskReg& mask) {                                               \
    ascemu::record_register_op(                                                                                     \
        ascemu::shim::kMoves<ascemu::RegOp::StoreBlocks, U>,                                                        \
        ascemu::shim::stepped_address<post>(dst, ascemu::shim::bytes_of_blocks(step), block_stride), nullptr, &src, \
        nullptr, &mask);                                                                                            \
  }                                                                                                                 \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                                           \
  ASCEMU_REG void Name(T* dst, const MaskReg& src, AddrReg offset = {}) {                                           \
    ascemu::shim::store_mask<dist>(ascemu::shim::reg_address(dst, offset.offset), src);                             \
  }                                                                                                                 \
  template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                                         \
  ASCEMU_REG void Name(T*& dst, const MaskReg& src, int32_t bytes) {                                                \
    ascemu::shim::store_mask<dist>(ascemu::shim::stepped_address<post>(dst, bytes), src);                           \
  }

namespace AscendC::Reg {

template <class T>
ASCEMU_REG AddrReg CreateAddrReg(uint16_t index, uint32_t stride) {
  // A stride that has wrapped round goes backwards.
  const int64_t bytes = ascemu::shim::bytes_of_elements<T>(static_cast<int32_t>(stride));
  return {index * bytes, static_cast<uint32_t>(bytes)};
}

template <class T, class... Inner>
ASCEMU_REG std::enable_if_t<(sizeof...(Inner) > 0), AddrReg> CreateAddrReg(uint16_t index, uint32_t stride,
                                                                           Inner... inner) {
  static_assert(sizeof...(inner) <= 6, "an AddrReg follows at most four loops");
  AddrReg address = CreateAddrReg<T>(inner...);
  address.offset += CreateAddrReg<T>(index, stride).offset;
  return address;
}

ASCEMU_REG_LOADS(LoadAlign)
ASCEMU_REG_LOADS(DataCopy)
ASCEMU_REG_STORES(StoreAlign)
ASCEMU_REG_STORES(DataCopy)

template <MemType earlier, MemType later>
ASCEMU_REG void LocalMemBar() {
  constexpr auto kCode =
      ascemu::shim::reg_code(ascemu::RegOp::LocalMemBar, ascemu::DType::U8, ascemu::DType::U8, 0, earlier, later);
  ascemu::record_register_op(kCode, 0, nullptr, nullptr, nullptr, nullptr);
}

}  // namespace AscendC::Reg

#undef ASCEMU_REG_LOADS
#undef ASCEMU_REG_STORES
