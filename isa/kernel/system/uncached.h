#pragma once

#include "isa/kernel/system/scalar_atomic.h"

// The scalar unit's intrinsics that reach GM past its cache. Offsets are in bytes.

enum atomic_type_t { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum atomic_op_t { ATOMIC_SUM };

namespace ascemu::shim {

inline __BLOCK_LOCAL__ atomic_type_t scalar_store_type = ATOMIC_NONE;

}  // namespace ascemu::shim

template <class T>
inline std::remove_cv_t<T> ld_dev(T* address, int16_t offset) {
  return ascemu::shim::load<std::remove_cv_t<T>>(ascemu::shim::gm_ref(address) + offset, /*bypass_cache=*/true);
}

template <class T>
inline void st_dev(std::remove_cv_t<T> value, T* address, int16_t offset) {
  ascemu::shim::store(ascemu::shim::gm_ref(address) + offset, value, /*bypass_cache=*/true);
}

inline void set_st_atomic_cfg(uint64_t type, uint64_t /*sum*/) {
  ascemu::shim::scalar_store_type = static_cast<atomic_type_t>(type);
}

// The card adds when the cache line is written back. Here it is at once.
template <class T>
inline void st_atomic(std::common_type_t<T> value, T* address) {
  using namespace ascemu::shim;
  if (scalar_store_type == ATOMIC_NONE) return store(gm_ref(address), value);
  const bool as_configured = sizeof(T) == 4 && scalar_store_type == (std::is_integral_v<T> ? ATOMIC_S32 : ATOMIC_F32);
  if (!as_configured) unsupported("st_atomic other than of int32_t under ATOMIC_S32, or of float under ATOMIC_F32");
  ascemu::issue(ascemu::ScalarAtomic{{gm_ref(address), sizeof(T), /*bypass_cache=*/true},
                                     ascemu::ScalarUpdate::Add,
                                     std::is_integral_v<T> ? ascemu::DType::I32 : ascemu::DType::F32,
                                     to_bits(value)});
}
