#pragma once

#include "isa/kernel/tensor.h"

// The scalar unit's caches.

enum mem_dsb_t : uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
enum cache_line_t : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

inline void dsb(mem_dsb_t /*scope*/) { ascemu::issue(ascemu::ScalarFence{}); }

inline void dcci(const volatile void* address, uint64_t lines, uint64_t target = CACHELINE_ALL) {
  const bool entire = lines == ENTIRE_DATA_CACHE;
  // UB is not cached.
  const bool local = !entire && reinterpret_cast<uintptr_t>(address) < ascemu::kLocalPointerLimit;
  if (target == CACHELINE_UB || local) return;
  ascemu::issue(ascemu::CacheFlush{entire ? ascemu::Ref{} : ascemu::shim::gm_ref(address), entire});
}

// Preloading changes no value.
inline void dc_preload(const volatile void* /*address*/, int64_t /*offset*/) {}
inline void icache_preload(int64_t /*units*/) {}
inline void preload(const void* /*code*/, int64_t /*units*/) {}
// 0 is idle.
inline int64_t get_icache_prl_st() { return 0; }

namespace AscendC {

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <MemDsbT scope>
inline void DataSyncBarrier() {
  dsb(static_cast<mem_dsb_t>(scope));
}

template <class T, CacheLine lines, DcciDst target = DcciDst::CACHELINE_ALL>
inline void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
  dcci(tensor.GetPhyAddr(), static_cast<uint64_t>(lines), static_cast<uint64_t>(target));
}

template <class T, CacheLine lines, DcciDst target>
inline void DataCacheCleanAndInvalid(const LocalTensor<T>& tensor) {
  dcci(reinterpret_cast<void*>(tensor.GetPhyAddr()), static_cast<uint64_t>(lines), static_cast<uint64_t>(target));
}

template <class Offset>
inline void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, Offset /*offset*/) {}
inline void ICachePreLoad(int64_t /*units*/) {}
inline int64_t GetICachePreloadStatus() { return get_icache_prl_st(); }

template <class T>
inline T ReadGmByPassDCache(T* address) {
  return ascemu::shim::load<std::remove_cv_t<T>>(ascemu::shim::gm_ref(address), /*bypass_cache=*/true);
}

template <class T>
inline void WriteGmByPassDCache(T* address, std::remove_cv_t<T> value) {
  ascemu::shim::store(ascemu::shim::gm_ref(address), value, /*bypass_cache=*/true);
}

}  // namespace AscendC
