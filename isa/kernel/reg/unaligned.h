#pragma once

#include "isa/kernel/reg/memory.h"
#include "isa/model/insn/vector/spr.h"

// Loads and stores that need no alignment: streams through an unaligned register, gathers and scatters.

namespace ascemu::shim {

// `stream` is null for an access that stands alone.
template <class Tensor>
ASCEMU_REG void load_unaligned(uint64_t address, Tensor& dst, const vector_align* stream) {
  constexpr RegCode kCode = reg_code(RegOp::LoadUnAlign, RegFacts<Tensor>::kHeld, RegFacts<Tensor>::kHeld, 0,
                                     RegFacts<Tensor>::kPair ? LoadMode::Deinterleave : LoadMode::Normal);
  record_register_op(kCode, address, &dst, nullptr, nullptr, nullptr,
                     RegFacts<Tensor>::kPair ? &dst.reg[0] + 1 : nullptr, stream);
}

template <class Tensor>
ASCEMU_REG void store_unaligned(uint64_t address, Tensor& src, const vector_align* stream) {
  record_register_op(kMoves<RegOp::StoreUnAlign, Tensor>, address, nullptr, &src, nullptr, nullptr, nullptr, stream);
}

template <RegOp kOp, class T, auto kMode = 0>
ASCEMU_REG void use_stream(uint64_t address, const vector_align& stream, const void* src = nullptr) {
  constexpr RegCode kCode = reg_code(kOp, unsigned_of_size(sizeof(T)), unsigned_of_size(sizeof(T)), 0, kMode);
  record_register_op(kCode, address, nullptr, src, nullptr, nullptr, nullptr, &stream);
}

// The address of an access that moves the pointer on by `count` elements, with that length.
template <class T>
ASCEMU_REG uint64_t streamed_address(T*& pointer, uint32_t count) {
  const auto bytes = static_cast<uint32_t>(count * sizeof(T));
  return stepped_address<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(pointer, static_cast<int32_t>(bytes), bytes);
}

template <RegOp kOp, class Tensor, class Element, class Indices>
inline constexpr RegCode kIndexes =
    reg_code(kOp, RegFacts<Tensor>::kMoved, unsigned_of_size(sizeof(Element)),
             flag_if(RegFacts<Tensor>::kPair, kOp == RegOp::Scatter ? RegCode::kAPair : RegCode::kDstPair) |
                 flag_if(RegFacts<Indices>::kPair, RegCode::kBPair),
             0, 0, unsigned_of_size(sizeof(typename Indices::ActualT)));

}  // namespace ascemu::shim

#define ASCEMU_REG_STREAM_LOADS(Name)                                                                                  \
  template <class T>                                                                                                   \
  ASCEMU_REG void Name##Pre(UnalignReg& stream, T* src, AddrReg offset = {}) {                                         \
    ascemu::shim::use_stream<ascemu::RegOp::LoadUnAlignPre, T>(ascemu::shim::reg_address(src, offset.offset), stream); \
  }                                                                                                                    \
  template <class T = DefaultType, class U>                                                                            \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, UnalignReg& stream, T* src) {                                   \
    ascemu::shim::load_unaligned(ascemu::shim::reg_address(src, 0, U::REG_NUM* ascemu::kVectorBytes), dst, &stream);   \
  }                                                                                                                    \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>                          \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, UnalignReg& stream, T*& src, uint32_t step) {                   \
    ascemu::shim::load_unaligned(ascemu::shim::streamed_address(src, step), dst, &stream);                             \
  }                                                                                                                    \
  template <class T = DefaultType, class U>                                                                            \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, UnalignReg& stream, T* src, AddrReg offset,                     \
                                               uint32_t /*unused*/) {                                                  \
    ascemu::shim::load_unaligned(ascemu::shim::reg_address(src, offset.offset, offset.innermost_stride), dst,          \
                                 &stream);                                                                             \
  }

#define ASCEMU_REG_STREAM_STORES(Name)                                                                             \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>                      \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T*& dst, U& src, UnalignReg& stream, uint32_t count) {              \
    ascemu::shim::store_unaligned(ascemu::shim::streamed_address(dst, count), src, &stream);                       \
  }                                                                                                                \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>                      \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T* dst, U& src, UnalignReg& stream, AddrReg& offset) {              \
    ascemu::shim::store_unaligned(ascemu::shim::reg_address(dst, offset.offset, offset.innermost_stride), src,     \
                                  &stream);                                                                        \
    offset.offset += offset.innermost_stride;                                                                      \
  }                                                                                                                \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>                      \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(T* dst, U& src, UnalignReg& stream) {                               \
    ascemu::shim::use_stream<ascemu::RegOp::StoreSqueezed, T, post>(ascemu::shim::reg_address(dst), stream, &src); \
  }                                                                                                                \
  template <class T>                                                                                               \
  ASCEMU_REG void Name(T*& dst, const MaskReg& src, UnalignReg& stream) {                                          \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "a mask is stored unaligned for lanes of 16 or 32 bits");      \
    constexpr uint32_t kElements = ascemu::kVectorBytes / sizeof(T) / 8 / sizeof(T);                               \
    ascemu::shim::use_stream<ascemu::RegOp::StoreMaskUnAlign, T>(ascemu::shim::streamed_address(dst, kElements),   \
                                                                 stream, &src);                                    \
  }                                                                                                                \
  template <class T, PostLiteral post = PostLiteral::POST_MODE_UPDATE>                                             \
  ASCEMU_REG void Name##Post(T*& dst, UnalignReg& stream, int32_t step) {                                          \
    ascemu::shim::use_stream<ascemu::RegOp::StoreUnAlignPost, T>(                                                  \
        ascemu::shim::stepped_address<post>(dst, ascemu::shim::bytes_of_elements<T>(step)), stream);               \
  }                                                                                                                \
  template <class T>                                                                                               \
  ASCEMU_REG void Name##Post(T* dst, UnalignReg& stream, AddrReg offset) {                                         \
    ascemu::shim::use_stream<ascemu::RegOp::StoreUnAlignPost, T>(ascemu::shim::reg_address(dst, offset.offset),    \
                                                                 stream);                                          \
  }                                                                                                                \
  template <class T>                                                                                               \
  ASCEMU_REG void Name##Post(T* dst, UnalignReg& stream) {                                                         \
    ascemu::shim::use_stream<ascemu::RegOp::StoreUnAlignPost, T, 1>(ascemu::shim::reg_address(dst), stream);       \
  }

#define ASCEMU_REG_INDEXED(GatherName, ScatterName)                                              \
  template <class T0 = DefaultType, class T1, class T2 = DefaultType, class T3, class T4>        \
  ASCEMU_REG void GatherName(T3& dst, T1* base, T4& indices, const MaskReg& mask) {              \
    ascemu::record_register_op(ascemu::shim::kIndexes<ascemu::RegOp::Gather, T3, T1, T4>,        \
                               ascemu::shim::reg_address(base), &dst, nullptr, &indices, &mask); \
  }                                                                                              \
  template <class T = DefaultType, class U, class S>                                             \
  ASCEMU_REG void GatherName##B(U& dst, T* base, S& offsets, const MaskReg& mask) {              \
    ascemu::record_register_op(ascemu::shim::kIndexes<ascemu::RegOp::GatherB, U, T, S>,          \
                               ascemu::shim::reg_address(base), &dst, nullptr, &offsets, &mask); \
  }                                                                                              \
  template <class T = DefaultType, class U = DefaultType, class S, class V>                      \
  ASCEMU_REG void ScatterName(T* base, S& src, V& indices, const MaskReg& mask) {                \
    ascemu::record_register_op(ascemu::shim::kIndexes<ascemu::RegOp::Scatter, S, T, V>,          \
                               ascemu::shim::reg_address(base), nullptr, &src, &indices, &mask); \
  }

namespace AscendC {

// Both wait for V.
template <SpecialPurposeReg spr>
inline int64_t GetSpr() {
  if constexpr (!ascemu::shim::kOnVector) return 0;
  ascemu::shim::order_pipes(ascemu::Pipe::V, ascemu::Pipe::S);
  const auto value = ascemu::shim::load<int64_t>(ascemu::spr::kAddress);
  ascemu::shim::order_pipes(ascemu::Pipe::S, ascemu::Pipe::V);
  return value;
}

template <SpecialPurposeReg spr>
ASCEMU_REG void ClearSpr() {
  __VEC_SCOPE__ {
    ascemu::record_register_op(ascemu::shim::reg_code(ascemu::RegOp::ClearSpr), 0, nullptr, nullptr, nullptr, nullptr);
  }
}

namespace Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

ASCEMU_REG_STREAM_LOADS(LoadUnAlign)
ASCEMU_REG_STREAM_LOADS(DataCopyUnAlign)
ASCEMU_REG_STREAM_STORES(StoreUnAlign)
ASCEMU_REG_STREAM_STORES(DataCopyUnAlign)
ASCEMU_REG_INDEXED(Gather, Scatter)
ASCEMU_REG_INDEXED(DataCopyGather, DataCopyScatter)

template <class T = DefaultType, class U>
ASCEMU_REG void Load(U& dst, T* src) {
  ascemu::shim::load_unaligned(ascemu::shim::reg_address(src), dst, nullptr);
}

template <class T = DefaultType, class U>
ASCEMU_REG void Store(T* dst, U& src, uint32_t count = U::REG_NUM * ascemu::kVectorBytes / sizeof(T)) {
  ascemu::shim::store_unaligned(ascemu::shim::streamed_address(dst, count), src, nullptr);
}

}  // namespace Reg
}  // namespace AscendC

#undef ASCEMU_REG_STREAM_LOADS
#undef ASCEMU_REG_STREAM_STORES
#undef ASCEMU_REG_INDEXED
