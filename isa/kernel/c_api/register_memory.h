#pragma once

#include "isa/kernel/c_api/table.h"

// Loading and storing registers. An offset is a number of elements or an addr_reg, and a _postupdate form moves the
// pointer by it afterwards.

using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;
using addr_reg = vector_address;

// The plugin replaces this by the number of times that the loop `level` levels out from the call has come round, or by
// -1 if there is no such loop.
extern "C" int64_t ascemu_loop_index(int level) noexcept;

namespace ascemu::shim {

// The first stride is that of the innermost loop.
template <class T, class... Strides>
ASCEMU_REG vector_address address_in_loops(const int64_t (&indices)[4], Strides... strides) {
  vector_address address;
  const int64_t* index = indices;
  for (const uint32_t stride : {static_cast<uint32_t>(strides)...}) {
    if (*index < 0) unsupported("an addr_reg with more strides than its own function has loops around it");
    const vector_address step = AscendC::Reg::CreateAddrReg<T>(*index, stride);
    address.offset += step.offset;
    if (index++ == indices) address.innermost_stride = step.innermost_stride;
  }
  return address;
}

// The constant for elements of this size, among those for 1, 2, 4 and 8 bytes.
template <class T, class... Constants>
constexpr auto for_size(Constants... /*constants*/) {
  constexpr std::common_type_t<typename Constants::value_type...> kValues[] = {Constants::value...};
  return Choice<kValues[__builtin_ctz(sizeof(T))]>();
}

}  // namespace ascemu::shim

#define ASCEMU_C_ADDRESS(T, ...)       \
  ::ascemu::shim::address_in_loops<T>( \
      {ascemu_loop_index(0), ascemu_loop_index(1), ascemu_loop_index(2), ascemu_loop_index(3)}, __VA_ARGS__)
#define asc_update_addr_reg_b8(...) ASCEMU_C_ADDRESS(uint8_t, __VA_ARGS__)
#define asc_update_addr_reg_b16(...) ASCEMU_C_ADDRESS(uint16_t, __VA_ARGS__)
#define asc_update_addr_reg_b32(...) ASCEMU_C_ADDRESS(uint32_t, __VA_ARGS__)
#define asc_create_iter_reg_b8 asc_update_addr_reg_b8
#define asc_create_iter_reg_b16 asc_update_addr_reg_b16
#define asc_create_iter_reg_b32 asc_update_addr_reg_b32

#define ASCEMU_C_VECTOR ascemu::shim::VectorRegister<Lane>
#define ASCEMU_C_SIZED(...) ascemu::shim::for_size<T>(__VA_ARGS__)

#define ASCEMU_C_LOAD(name, moving, dist)                                       \
  template <class Lane, class T, class Offset = int32_t>                        \
  ASCEMU_REG void asc_##name(ASCEMU_C_VECTOR& dst, T* src, Offset offset = 0) { \
    vlds(dst, src, offset, dist);                                               \
  }                                                                             \
  template <class Lane, class T>                                                \
  ASCEMU_REG void asc_##moving(ASCEMU_C_VECTOR& dst, T*& src, int32_t offset) { \
    vlds(dst, src, offset, dist, POST_UPDATE);                                  \
  }
#define ASCEMU_C_LOADS(name, dist) ASCEMU_C_LOAD(name, name##_postupdate, dist)

#define ASCEMU_C_STORE(name, moving, dist)                                                                     \
  template <class Lane, class T>                                                                               \
  ASCEMU_REG void asc_##name(T* dst, const ASCEMU_C_VECTOR& src, const vector_bool& mask) {                    \
    vsts(src, dst, 0, dist, mask);                                                                             \
  }                                                                                                            \
  template <class Lane, class T, class Offset>                                                                 \
  ASCEMU_REG void asc_##name(T* dst, const ASCEMU_C_VECTOR& src, Offset offset, const vector_bool& mask) {     \
    vsts(src, dst, offset, dist, mask);                                                                        \
  }                                                                                                            \
  template <class Lane, class T>                                                                               \
  ASCEMU_REG void asc_##moving(T*& dst, const ASCEMU_C_VECTOR& src, int32_t offset, const vector_bool& mask) { \
    vsts(src, dst, offset, dist, mask, POST_UPDATE);                                                           \
  }
#define ASCEMU_C_STORES(name, dist) ASCEMU_C_STORE(name, name##_postupdate, dist)

// A mask's offset counts bytes.
#define ASCEMU_C_MASK_LOADS(name, dist)                                                                               \
  ASCEMU_REG void asc_##name(vector_bool& dst, const void* src, int32_t offset = 0) { plds(dst, src, offset, dist); } \
  ASCEMU_REG void asc_##name(vector_bool& dst, const void* src, addr_reg at) { plds(dst, src, at.offset, dist); }     \
  template <class T>                                                                                                  \
  ASCEMU_REG void asc_##name##_postupdate(vector_bool& dst, T*& src, int32_t offset = 0) {                            \
    plds(dst, src, offset, dist, POST_UPDATE);                                                                        \
  }
#define ASCEMU_C_MASK_STORES(name, dist)                                                                              \
  ASCEMU_REG void asc_##name(void* dst, const vector_bool& src, int32_t offset = 0) { psts(src, dst, offset, dist); } \
  ASCEMU_REG void asc_##name(void* dst, const vector_bool& src, addr_reg at) { psts(src, dst, at.offset, dist); }     \
  template <class T>                                                                                                  \
  ASCEMU_REG void asc_##name##_postupdate(T*& dst, const vector_bool& src, int32_t offset) {                          \
    psts(src, dst, offset, dist, POST_UPDATE);                                                                        \
  }

ASCEMU_C_LOADS(loadalign, NORM)
ASCEMU_C_LOADS(loadalign_brc, ASCEMU_C_SIZED(BRC_B8, BRC_B16, BRC_B32))
ASCEMU_C_LOADS(loadalign_brc_elem, ASCEMU_C_SIZED(BRC_B8, BRC_B16, BRC_B32))
ASCEMU_C_LOADS(loadalign_brc_datablock, BLK)
ASCEMU_C_LOADS(loadalign_brc_elem2datablock, ASCEMU_C_SIZED(E2B_B16, E2B_B16, E2B_B32))
ASCEMU_C_LOADS(loadalign_upsample, ASCEMU_C_SIZED(US_B8, US_B16))
ASCEMU_C_LOADS(loadalign_downsample, ASCEMU_C_SIZED(DS_B8, DS_B16))
ASCEMU_C_LOADS(loadalign_unpack, ASCEMU_C_SIZED(UNPK_B8, UNPK_B16, UNPK_B32))
ASCEMU_C_LOADS(loadalign_unpack4, UNPK4_B8)
ASCEMU_C_LOAD(loadalign_unpack_v2, loadalign_unpack_postupdate_v2, UNPK4_B8)
ASCEMU_C_LOAD(loadalign_brc_v2, loadalign_brc_postupdate_v2, BLK)
ASCEMU_C_LOAD(loadalign_brc_v3, loadalign_brc_postupdate_v3, ASCEMU_C_SIZED(E2B_B16, E2B_B16, E2B_B32))
ASCEMU_C_MASK_LOADS(loadalign, NORM)
ASCEMU_C_MASK_LOADS(loadalign_upsample, US)
ASCEMU_C_MASK_LOADS(loadalign_downsample, DS)

ASCEMU_C_STORES(storealign, ASCEMU_C_SIZED(NORM_B8, NORM_B16, NORM_B32, NORM_B32))
ASCEMU_C_STORES(storealign_pack, ASCEMU_C_SIZED(PK_B16, PK_B16, PK_B32, PK_B64))
ASCEMU_C_STORES(storealign_pack_quarter, PK4_B32)
ASCEMU_C_STORE(storealign_pack_v2, storealign_pack_postupdate_v2, PK4_B32)
ASCEMU_C_MASK_STORES(storealign, NORM)
ASCEMU_C_MASK_STORES(storealign_pack, PK)

template <class Lane, class T, class Offset = int32_t>
ASCEMU_REG void asc_loadalign_deintlv(ASCEMU_C_VECTOR& even, ASCEMU_C_VECTOR& odd, T* src, Offset offset = 0) {
  vlds(even, odd, src, offset, ASCEMU_C_SIZED(DINTLV_B8, DINTLV_B16, DINTLV_B32));
}
template <class Lane, class T>
ASCEMU_REG void asc_loadalign_deintlv_postupdate(ASCEMU_C_VECTOR& even, ASCEMU_C_VECTOR& odd, T*& src, int32_t offset) {
  vlds(even, odd, src, offset, ASCEMU_C_SIZED(DINTLV_B8, DINTLV_B16, DINTLV_B32), POST_UPDATE);
}
template <class Lane, class T, class Offset = int32_t>
ASCEMU_REG void asc_storealign_intlv(T* dst, const ASCEMU_C_VECTOR& even, const ASCEMU_C_VECTOR& odd,
                                     Offset offset = 0) {
  vsts(even, odd, dst, offset, ASCEMU_C_SIZED(INTLV_B8, INTLV_B16, INTLV_B32), pset_b8(PAT_ALL));
}
template <class Lane, class T, class Offset = int32_t>
ASCEMU_REG void asc_storealign_1st(T* dst, const ASCEMU_C_VECTOR& src, Offset offset = 0) {
  vsts(src, dst, offset, ASCEMU_C_SIZED(ONEPT_B8, ONEPT_B16, ONEPT_B32), pset_b8(PAT_ALL));
}
template <class Lane, class T>
ASCEMU_REG void asc_storealign_1st_postupdate(T*& dst, const ASCEMU_C_VECTOR& src, int32_t offset) {
  vsts(src, dst, offset, ASCEMU_C_SIZED(ONEPT_B8, ONEPT_B16, ONEPT_B32), pset_b8(PAT_ALL), POST_UPDATE);
}

// By blocks.
template <class Lane, class T>
ASCEMU_REG void asc_loadalign(ASCEMU_C_VECTOR& dst, T* src, uint16_t stride, uint16_t offset, const vector_bool& mask) {
  vsldb(dst, src, uint32_t{stride} << 16 | offset, mask);
}
template <class Lane, class T>
ASCEMU_REG void asc_loadalign_postupdate(ASCEMU_C_VECTOR& dst, T*& src, uint16_t stride, uint16_t offset,
                                         const vector_bool& mask) {
  vsldb(dst, src, uint32_t{stride} << 16 | offset, mask, POST_UPDATE);
}
template <class Lane, class T>
ASCEMU_REG void asc_storealign(T* dst, const ASCEMU_C_VECTOR& src, uint16_t stride, uint16_t offset,
                               const vector_bool& mask) {
  vsstb(src, dst, uint32_t{stride} << 16 | offset, mask);
}
template <class Lane, class T>
ASCEMU_REG void asc_storealign_postupdate(T*& dst, const ASCEMU_C_VECTOR& src, uint16_t stride, uint16_t offset,
                                          const vector_bool& mask) {
  vsstb(src, dst, uint32_t{stride} << 16 | offset, mask, POST_UPDATE);
}

// At any address.
template <class Lane, class T>
ASCEMU_REG void asc_load(ASCEMU_C_VECTOR& dst, T* src) {
  AscendC::Reg::Load(ascemu::shim::as_tensor(dst), src);
}
template <class Lane, class T, class... Count>
ASCEMU_REG void asc_store(T* dst, const ASCEMU_C_VECTOR& src, Count... count) {
  AscendC::Reg::Store(dst, ascemu::shim::as_tensor(src), count...);
}
template <class T>
ASCEMU_REG void asc_loadunalign_pre(vector_align& stream, T* src, addr_reg offset = {}) {
  AscendC::Reg::LoadUnAlignPre(stream, src, offset);
}
template <class Lane, class T>
ASCEMU_REG void asc_loadunalign(ASCEMU_C_VECTOR& dst, vector_align& stream, T* src) {
  vldus(dst, stream, src);
}
template <class Lane, class Pointer, class... Step>
ASCEMU_REG void asc_loadunalign_postupdate(ASCEMU_C_VECTOR& dst, vector_align& stream, Pointer&& src, Step... step) {
  AscendC::Reg::LoadUnAlign(ascemu::shim::as_tensor(dst), stream, src, step...);
}
template <class Lane, class T>
ASCEMU_REG void asc_storeunalign(T* dst, vector_align& stream, const ASCEMU_C_VECTOR& src, uint32_t count) {
  vstus(stream, count, src, dst);
}
template <class Lane, class Pointer, class... Step>
ASCEMU_REG void asc_storeunalign_postupdate(Pointer&& dst, vector_align& stream, const ASCEMU_C_VECTOR& src,
                                            Step&&... step) {
  AscendC::Reg::StoreUnAlign(dst, ascemu::shim::as_tensor(src), stream, step...);
}
template <class T>
ASCEMU_REG void asc_storeunalign_postupdate(T*& dst, vector_align& stream, const vector_bool& src) {
  pstu(stream, src, dst);
}
template <class T>
ASCEMU_REG void asc_storeunalign_post(T* dst, const vector_align& stream) {
  vstar(stream, dst);
}
template <class T>
ASCEMU_REG void asc_storeunalign_post(T* dst, const vector_align& stream, int32_t offset) {
  vstas(stream, dst, offset);
}
template <class T>
ASCEMU_REG void asc_storeunalign_post(T* dst, vector_align& stream, addr_reg offset) {
  AscendC::Reg::StoreUnAlignPost(dst, stream, offset);
}
template <class T>
ASCEMU_REG void asc_storeunalign_post_postupdate(T*& dst, const vector_align& stream, int32_t offset) {
  vstas(stream, dst, offset, POST_UPDATE);
}

// By indices.
template <class Lane, class T, class Indices>
ASCEMU_REG void asc_gather(ASCEMU_C_VECTOR& dst, T* base, const Indices& indices, const vector_bool& mask) {
  vgather2(dst, base, indices, mask);
}
template <class Lane, class T>
ASCEMU_REG void asc_gather_datablock(ASCEMU_C_VECTOR& dst, T* base, const vector_u32& offsets,
                                     const vector_bool& mask = pset_b8(PAT_ALL)) {
  vgatherb(dst, base, offsets, mask);
}
template <class Lane, class T, class Indices>
ASCEMU_REG void asc_scatter(T* base, const ASCEMU_C_VECTOR& src, const Indices& indices, const vector_bool& mask) {
  vscatter(src, base, indices, mask);
}
template <class Lane, class T, class Indices>
ASCEMU_REG void asc_scatter(const ASCEMU_C_VECTOR& src, T* base, const Indices& indices, const vector_bool& mask) {
  vscatter(src, base, indices, mask);
}

template <class Barrier>
ASCEMU_REG void asc_mem_bar(Barrier barrier) {
  mem_bar(barrier);
}

#undef ASCEMU_C_VECTOR
#undef ASCEMU_C_SIZED
#undef ASCEMU_C_LOAD
#undef ASCEMU_C_LOADS
#undef ASCEMU_C_STORE
#undef ASCEMU_C_STORES
#undef ASCEMU_C_MASK_LOADS
#undef ASCEMU_C_MASK_STORES
