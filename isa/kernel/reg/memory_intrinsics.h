#pragma once

#include "isa/kernel/reg/options.h"
#include "isa/kernel/reg/unaligned.h"

// The intrinsics that load and store registers. Offsets count elements of the pointer's type, and bytes for a mask.
// With POST_UPDATE the access is at the pointer, which then moves by the offset.

namespace ascemu::shim {

template <class... Post, class Pointer>
ASCEMU_REG uint64_t offset_address(Pointer& pointer, int64_t bytes, uint32_t high = 0) {
  if constexpr (sizeof...(Post) == 0) {
    return reg_address(pointer, bytes, high);
  } else {
    return stepped_address<Post::value...>(pointer, bytes, high);
  }
}

template <class... Post, class Pointer, class Offset>
ASCEMU_REG uint64_t element_address(Pointer& pointer, Offset offset) {
  if constexpr (std::is_same_v<Offset, vector_address>) {
    return reg_address(pointer, offset.offset);
  } else {
    return offset_address<Post...>(pointer, static_cast<int32_t>(offset) * int64_t{sizeof(*pointer)});
  }
}

template <class Pointer>
using IfPointer = std::enable_if_t<std::is_pointer_v<std::decay_t<Pointer>>>;

constexpr AscendC::Reg::MaskDist mask_distribution(Dist dist) {
  using AscendC::Reg::MaskDist;
  return dist == Dist::DIST_US ? MaskDist::DIST_US : dist == Dist::DIST_DS ? MaskDist::DIST_DS : MaskDist::DIST_NORM;
}
constexpr AscendC::Reg::MaskDist mask_distribution(DistVST /*packed*/) { return AscendC::Reg::MaskDist::DIST_PACK; }

}  // namespace ascemu::shim

template <class V, class Pointer, class Offset, Dist kDist, class... Post, class = ascemu::shim::IfPointer<Pointer>>
ASCEMU_REG void vlds(V& dst, Pointer&& src, Offset offset, std::integral_constant<Dist, kDist>, Post...) {
  using namespace ascemu::shim;
  load_register<static_cast<AscendC::Reg::LoadDist>(kDist), false>(element_address<Post...>(src, offset),
                                                                   as_tensor(dst), nullptr);
}
template <class V, class W, class Pointer, class Offset, Dist kDist, class... Post, class = ascemu::shim::IfRegister<W>>
ASCEMU_REG void vlds(V& even, W& odd, Pointer&& src, Offset offset, std::integral_constant<Dist, kDist>, Post...) {
  using namespace ascemu::shim;
  load_register<static_cast<AscendC::Reg::LoadDist>(kDist), true>(element_address<Post...>(src, offset),
                                                                  as_tensor(even), &odd);
}

template <class V, class Pointer, class Offset, DistVST kDist, class... Post, class = ascemu::shim::IfPointer<Pointer>>
ASCEMU_REG void vsts(const V& src, Pointer&& dst, Offset offset, std::integral_constant<DistVST, kDist>,
                     const vector_bool& mask, Post...) {
  using namespace ascemu::shim;
  store_register<static_cast<AscendC::Reg::StoreDist>(kDist), false>(element_address<Post...>(dst, offset),
                                                                     as_tensor(src), nullptr, mask);
}
template <class V, class W, class Pointer, class Offset, DistVST kDist, class... Post,
          class = ascemu::shim::IfRegister<W>>
ASCEMU_REG void vsts(const V& even, const W& odd, Pointer&& dst, Offset offset, std::integral_constant<DistVST, kDist>,
                     const vector_bool& mask, Post...) {
  using namespace ascemu::shim;
  store_register<static_cast<AscendC::Reg::StoreDist>(kDist), true>(element_address<Post...>(dst, offset),
                                                                    as_tensor(even), &odd, mask);
}

// The upper half of `strides` is the stride between blocks, and the lower half the offset, both in blocks.
template <class V, class Pointer, class... Post>
ASCEMU_REG void vsldb(V& dst, Pointer&& src, uint32_t strides, const vector_bool& mask, Post...) {
  using namespace ascemu::shim;
  ascemu::record_register_op(kMoves<ascemu::RegOp::LoadBlocks, AscendC::Reg::RegTensor<LaneOf<V>>>,
                             offset_address<Post...>(src, bytes_of_blocks(strides), strides >> 16), &dst, nullptr,
                             nullptr, &mask);
}
template <class V, class Pointer, class... Post>
ASCEMU_REG void vsstb(const V& src, Pointer&& dst, uint32_t strides, const vector_bool& mask, Post...) {
  using namespace ascemu::shim;
  ascemu::record_register_op(kMoves<ascemu::RegOp::StoreBlocks, AscendC::Reg::RegTensor<LaneOf<V>>>,
                             offset_address<Post...>(dst, bytes_of_blocks(strides), strides >> 16), nullptr, &src,
                             nullptr, &mask);
}

template <class Pointer, class Choice, class... Post>
ASCEMU_REG void plds(vector_bool& dst, Pointer&& src, int32_t bytes, Choice, Post...) {
  using namespace ascemu::shim;
  load_mask<mask_distribution(Choice::value)>(offset_address<Post...>(src, bytes), dst);
}
template <class Pointer, class Choice, class... Post>
ASCEMU_REG void psts(const vector_bool& src, Pointer&& dst, int32_t bytes, Choice, Post...) {
  using namespace ascemu::shim;
  store_mask<mask_distribution(Choice::value)>(offset_address<Post...>(dst, bytes), src);
}

// Streams through an unaligned register.
template <class T>
ASCEMU_REG void vldas(vector_align& stream, T* src) {
  AscendC::Reg::LoadUnAlignPre(stream, src);
}
template <class V, class T>
ASCEMU_REG void vldus(V& dst, vector_align& stream, T* src) {
  AscendC::Reg::LoadUnAlign(ascemu::shim::as_tensor(dst), stream, src);
}
template <class V, class T>
ASCEMU_REG void vldus(V& dst, vector_align& stream, T*& src, uint32_t step, ascemu::shim::PostUpdate) {
  AscendC::Reg::LoadUnAlign(ascemu::shim::as_tensor(dst), stream, src, step);
}
template <class V, class T>
ASCEMU_REG void vstus(vector_align& stream, uint32_t count, const V& src, T*& dst, ascemu::shim::PostUpdate) {
  AscendC::Reg::StoreUnAlign(dst, ascemu::shim::as_tensor(src), stream, count);
}
template <class V, class T>
ASCEMU_REG void vstus(vector_align& stream, uint32_t count, const V& src, T* dst) {
  vstus(stream, count, src, dst, POST_UPDATE);
}
template <class Pointer, class... Post>
ASCEMU_REG void vstas(const vector_align& stream, Pointer&& dst, int32_t offset, Post...) {
  using namespace ascemu::shim;
  use_stream<ascemu::RegOp::StoreUnAlignPost, std::remove_reference_t<decltype(*dst)>>(
      element_address<Post...>(dst, offset), stream);
}
template <class T>
ASCEMU_REG void pstu(vector_align& stream, const vector_bool& src, T*& dst) {
  AscendC::Reg::StoreUnAlign(dst, src, stream);
}

// These go to the offset in AR, which a squeeze with MODE_STORED moves.
template <class V, class T>
ASCEMU_REG void vstur(vector_align& stream, const V& src, T* dst, ascemu::shim::PostUpdate) {
  AscendC::Reg::StoreUnAlign(dst, ascemu::shim::as_tensor(src), stream);
}
template <class T>
ASCEMU_REG void vstar(const vector_align& stream, T* dst) {
  AscendC::Reg::StoreUnAlignPost(dst, const_cast<vector_align&>(stream));
}
ASCEMU_REG void sprclr(decltype(SPR_AR)) { AscendC::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }
// Stores AR as 32 bits. The offset is in bytes.
template <class Pointer, class... Post>
ASCEMU_REG void sprsts(decltype(SPR_AR), Pointer&& dst, int32_t bytes, Post...) {
  using namespace ascemu;
  record_register_op(shim::reg_code(RegOp::StoreSpr, DType::U32, DType::U32), shim::offset_address<Post...>(dst, bytes),
                     nullptr, nullptr, nullptr, nullptr);
}

template <class V, class T, class Indices>
ASCEMU_REG void vgather2(V& dst, T* base, const Indices& indices, const vector_bool& mask) {
  AscendC::Reg::Gather(ascemu::shim::as_tensor(dst), base, ascemu::shim::as_tensor(indices), mask);
}
// Its indices are of 32 bits whatever the elements are.
template <class V, class T, class Indices>
ASCEMU_REG void vgather2_bc(V& dst, T* base, const Indices& indices, const vector_bool& mask) {
  vgather2(dst, base, indices, mask);
}
template <class V, class T, class Offsets>
ASCEMU_REG void vgatherb(V& dst, T* base, const Offsets& offsets, const vector_bool& mask) {
  AscendC::Reg::GatherB(ascemu::shim::as_tensor(dst), base, ascemu::shim::as_tensor(offsets), mask);
}
template <class V, class T, class Indices>
ASCEMU_REG void vscatter(const V& src, T* base, const Indices& indices, const vector_bool& mask) {
  AscendC::Reg::Scatter(base, ascemu::shim::as_tensor(src), ascemu::shim::as_tensor(indices), mask);
}

template <auto kEarlier, auto kLater>
ASCEMU_REG void mem_bar(ascemu::shim::BarrierChoice<kEarlier, kLater>) {
  AscendC::Reg::LocalMemBar<kEarlier, kLater>();
}
