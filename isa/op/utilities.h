#pragma once

#include "isa/kernel/reorder/gather.h"
#include "isa/kernel/system/constants.h"
#include "isa/kernel/system/system.h"
#include "isa/kernel/vector/mask.h"

namespace AscendC {

// Undocumented, but production kernels call these.
struct AscendCUtils {
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return DEFAULT_C0_SIZE / element_bytes; }
  static int64_t GetRsvdCnt() { return get_rsvd_cnt(); }
  // 0 saturates, and 1 keeps infinities and NaN.
  static void SetOverflow(uint64_t mode) { SetSaturationFlag<SaturationMode::FLOAT>(mode == 0); }
  template <class T = void>
  static void SetMaskCount() {
    AscendC::SetMaskCount();
  }
  template <class T = void>
  static void SetMaskNorm() {
    AscendC::SetMaskNorm();
  }
  static void ResetMask() { AscendC::ResetMask(); }
  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low) {
    if (isSetMask) SetVectorMask<T>(high, low);
  }
  template <class T, bool isSetMask = true>
  static void SetMask(int32_t lanes) {
    if (isSetMask) SetVectorMask<T>(lanes);
  }
};

}  // namespace AscendC
