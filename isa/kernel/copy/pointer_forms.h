#pragma once

#include "isa/kernel/copy/data_copy.h"

// The copies between GM and UB on bare pointers, which auto sync does not see. Undocumented, but kernels call them.

namespace AscendC {

template <class T>
inline void DataCopyGM2UBImpl(T* dst, const T* src, const DataCopyParams& params) {
  using namespace ascemu::shim;
  copy_bursts(block_bursts(local_ref(ascemu::Space::UB, dst), gm_ref(src), params));
}

template <class T>
inline void DataCopyUB2GMImpl(T* dst, const T* src, const DataCopyParams& params) {
  using namespace ascemu::shim;
  copy_bursts(block_bursts(gm_ref(dst), local_ref(ascemu::Space::UB, src), params));
}

template <class T>
ASCEMU_NOT_2002 inline void DataCopyPadGm2UBImpl(T* dst, const T* src, const DataCopyExtParams& params,
                                                 const DataCopyPadExtParams<T>& padding, uint8_t /*cacheMode*/ = 0) {
  using namespace ascemu::shim;
  copy_pad_in(local_ref(ascemu::Space::UB, dst), gm_ref(src), params, sizeof(T), padding, /*compact=*/false);
}

template <class T>
ASCEMU_NOT_2002 inline void DataCopyPadUB2GMImpl(T* dst, const T* src, const DataCopyExtParams& params,
                                                 uint8_t /*cacheMode*/ = 0) {
  using namespace ascemu::shim;
  check_whole_elements(params.blockLen, sizeof(T));
  copy_bursts(unpadded_bursts(gm_ref(dst), local_ref(ascemu::Space::UB, src), params));
}

}  // namespace AscendC
