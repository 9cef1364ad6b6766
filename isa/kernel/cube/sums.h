#pragma once

#include "isa/kernel/cube/sums_lowering.h"
#include "isa/kernel/tensor.h"

// On dav-2002, sums enter and leave L0C through the vector unit.

namespace ascemu::shim {

template <Space kTo, AscendC::BlockMode kUnit>
struct MoveSums {
  template <class T, class U>
  void operator()(T* dst, U* src, uint8_t sid, uint16_t bursts, uint16_t units, uint16_t src_gap, uint16_t dst_gap,
                  ConvRelu_t mode) const {
    move_sums({local_ref(kTo, dst), kDType<T>}, {local_ref(kTo == Space::UB ? Space::L0C : Space::UB, src), kDType<U>},
              {bursts, units, src_gap, dst_gap}, enhanced_params_of(kUnit, mode, sid));
  }
};

}  // namespace ascemu::shim

#define ASCEMU_MOVE_SUMS(name, To, UNIT)                                                                             \
  ASCEMU_ONLY_2002 inline constexpr ascemu::shim::MoveSums<ascemu::Space::To, AscendC::BlockMode::BLOCK_MODE_##UNIT> \
      name
ASCEMU_MOVE_SUMS(copy_matrix_cc_to_ubuf, UB, MATRIX);
ASCEMU_MOVE_SUMS(copy_vector_cc_to_ubuf, UB, VECTOR);
ASCEMU_MOVE_SUMS(copy_matrix_ubuf_to_cc, L0C, MATRIX);
ASCEMU_MOVE_SUMS(copy_vector_ubuf_to_cc, L0C, VECTOR);
#undef ASCEMU_MOVE_SUMS

template <class T, class U>
ASCEMU_ONLY_2002 inline void broadcast_ub_to_cc(T* dst, U* src, uint8_t bursts, uint8_t rows, uint8_t src_gap,
                                                uint8_t dst_gap) {
  using namespace ascemu::shim;
  broadcast_to_sums({local_ref(ascemu::Space::L0C, dst), kDType<T>}, {local_ref(ascemu::Space::UB, src), kDType<U>},
                    {bursts, rows, src_gap, dst_gap});
}

namespace AscendC {

template <class T, class U>
ASCEMU_ONLY_2002 inline void BroadCastVecToMM(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t blockCount,
                                              uint8_t blockLen, uint8_t srcGap, uint8_t dstGap) {
  using namespace ascemu::shim;
  broadcast_to_sums(typed_ref(dst), typed_ref(src), {static_cast<uint16_t>(blockCount), blockLen, srcGap, dstGap});
}

}  // namespace AscendC
