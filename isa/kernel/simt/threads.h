#pragma once

#include "isa/kernel/simt/lower.h"

// How threads work together: barriers, fences, atomics, warp calls and loads past the cache.

ASCEMU_SIMT void asc_syncthreads() { ascemu_simt_sync(nullptr, ascemu::SimtUse::Barrier); }
ASCEMU_SIMT void asc_threadfence() { ascemu_simt_sync(nullptr, ascemu::SimtUse::Fence); }
ASCEMU_SIMT void asc_threadfence_block() { ascemu_simt_sync(nullptr, ascemu::SimtUse::BlockFence); }
ASCEMU_SIMT void __syncthreads() { asc_syncthreads(); }
ASCEMU_SIMT void __sync_workitems() { asc_syncthreads(); }
ASCEMU_SIMT void __threadfence() { asc_threadfence(); }
ASCEMU_SIMT void __threadfence_block() { asc_threadfence_block(); }

namespace cce {
template <auto kFunction, class... Args>
ASCEMU_SIMT void async_invoke(dim3 threads, Args&&... args) {
  ascemu::shim::call_simt_function<kFunction>(threads, args...);
}
}  // namespace cce

// Each has three spellings: the C API's, the compiler's and the C++ API's.
#define ASCEMU_ATOMIC(name, Name)                                                                  \
  template <class T>                                                                               \
  ASCEMU_SIMT ascemu::shim::Plain<T> asc_atomic_##name(T* address, ascemu::shim::Plain<T> value) { \
    return ascemu::shim::atomic_update(ascemu::SimtAtomic::Name, address, value);                  \
  }                                                                                                \
  template <class T>                                                                               \
  ASCEMU_SIMT ascemu::shim::Plain<T> atomic##Name(T* address, ascemu::shim::Plain<T> value) {      \
    return asc_atomic_##name(address, value);                                                      \
  }                                                                                                \
  namespace AscendC::Simt {                                                                        \
  template <class T>                                                                               \
  ASCEMU_SIMT T Atomic##Name(T* address, ascemu::shim::Plain<T> value) {                           \
    return asc_atomic_##name(address, value);                                                      \
  }                                                                                                \
  }
// NOLINTBEGIN(bugprone-macro-parentheses)
ASCEMU_ATOMIC(add, Add)
ASCEMU_ATOMIC(sub, Sub)
ASCEMU_ATOMIC(exch, Exch)
ASCEMU_ATOMIC(max, Max)
ASCEMU_ATOMIC(min, Min)
ASCEMU_ATOMIC(inc, Inc)
ASCEMU_ATOMIC(dec, Dec)
ASCEMU_ATOMIC(and, And)
ASCEMU_ATOMIC(or, Or)
ASCEMU_ATOMIC(xor, Xor)
// NOLINTEND(bugprone-macro-parentheses)
#undef ASCEMU_ATOMIC

template <class T>
ASCEMU_SIMT ascemu::shim::Plain<T> asc_atomic_cas(T* address, ascemu::shim::Plain<T> compared,
                                                  ascemu::shim::Plain<T> value) {
  return ascemu::shim::atomic_update(ascemu::SimtAtomic::Cas, address, value, compared);
}
template <class T>
ASCEMU_SIMT ascemu::shim::Plain<T> atomicCAS(T* address, ascemu::shim::Plain<T> compared,
                                             ascemu::shim::Plain<T> value) {
  return asc_atomic_cas(address, compared, value);
}

ASCEMU_SIMT int32_t laneid() { return static_cast<int32_t>(ascemu::shim::lane()); }
ASCEMU_SIMT int32_t lanemask_eq() { return static_cast<int32_t>(1U << laneid()); }
ASCEMU_SIMT int32_t lanemask_lt() { return static_cast<int32_t>((1U << laneid()) - 1); }
ASCEMU_SIMT int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
ASCEMU_SIMT int32_t lanemask_ge() { return ~lanemask_lt(); }
ASCEMU_SIMT int32_t lanemask_gt() { return ~lanemask_le(); }

ASCEMU_SIMT uint32_t asc_ballot(int32_t predicate) {
  return ascemu::shim::warp_call<uint32_t>(ascemu::WarpOp::Ballot, predicate != 0 ? 1 : 0);
}
ASCEMU_SIMT uint32_t asc_activemask() { return asc_ballot(1); }
ASCEMU_SIMT int32_t asc_any(int32_t predicate) { return asc_ballot(predicate) != 0 ? 1 : 0; }
ASCEMU_SIMT int32_t asc_all(int32_t predicate) { return asc_ballot(predicate == 0 ? 1 : 0) == 0 ? 1 : 0; }

// `width` splits the warp into groups. A lane whose source lies beyond its group keeps its own value.
template <class T>
ASCEMU_SIMT T asc_shfl(T value, int32_t source, int32_t width = warpSize) {
  return ascemu::shim::warp_call(ascemu::WarpOp::Shuffle, value, (laneid() & -width) | (source & (width - 1)));
}
template <class T>
ASCEMU_SIMT T asc_shfl_up(T value, uint32_t delta, int32_t width = warpSize) {
  const uint32_t lane = laneid();
  return ascemu::shim::warp_call(ascemu::WarpOp::Shuffle, value, delta <= (lane & (width - 1)) ? lane - delta : lane);
}
template <class T>
ASCEMU_SIMT T asc_shfl_down(T value, uint32_t delta, int32_t width = warpSize) {
  const uint32_t lane = laneid();
  return ascemu::shim::warp_call(ascemu::WarpOp::Shuffle, value, delta <= (~lane & (width - 1)) ? lane + delta : lane);
}
template <class T>
ASCEMU_SIMT T asc_shfl_xor(T value, int32_t mask, int32_t width = warpSize) {
  const uint32_t lane = laneid();
  const uint32_t source = lane ^ mask;
  return ascemu::shim::warp_call(ascemu::WarpOp::Shuffle, value, source <= (lane | (width - 1)) ? source : lane);
}
template <class T>
ASCEMU_SIMT T asc_reduce_add(T value) {
  return ascemu::shim::warp_call(ascemu::WarpOp::ReduceAdd, value);
}
template <class T>
ASCEMU_SIMT T asc_reduce_max(T value) {
  return ascemu::shim::warp_call(ascemu::WarpOp::ReduceMax, value);
}
template <class T>
ASCEMU_SIMT T asc_reduce_min(T value) {
  return ascemu::shim::warp_call(ascemu::WarpOp::ReduceMin, value);
}

// The compiler's and the C++ API's names for those.
#define ASCEMU_WARP_CALL(name, Name)             \
  template <class... Args>                       \
  ASCEMU_SIMT auto __##name(Args... args) {      \
    return asc_##name(args...);                  \
  }                                              \
  namespace AscendC::Simt {                      \
  template <class T, class... Args>              \
  ASCEMU_SIMT auto Name(T value, Args... args) { \
    return asc_##name(value, args...);           \
  }                                              \
  }
ASCEMU_WARP_CALL(ballot, WarpBallotSync)
ASCEMU_WARP_CALL(any, WarpAnySync)
ASCEMU_WARP_CALL(all, WarpAllSync)
ASCEMU_WARP_CALL(shfl, WarpShflSync)
ASCEMU_WARP_CALL(shfl_up, WarpShflUpSync)
ASCEMU_WARP_CALL(shfl_down, WarpShflDownSync)
ASCEMU_WARP_CALL(shfl_xor, WarpShflXorSync)
ASCEMU_WARP_CALL(reduce_add, WarpReduceAddSync)
ASCEMU_WARP_CALL(reduce_max, WarpReduceMaxSync)
ASCEMU_WARP_CALL(reduce_min, WarpReduceMinSync)
#undef ASCEMU_WARP_CALL
ASCEMU_SIMT uint32_t __activemask() { return asc_activemask(); }

// The threads' data cache is not modelled, so a load always sees memory as it is.
template <class T>
ASCEMU_SIMT ascemu::shim::Plain<T> asc_ldca(T* address) {
  return *address;
}
template <class T>
ASCEMU_SIMT ascemu::shim::Plain<T> asc_ldcg(T* address) {
  return *static_cast<const volatile T*>(address);
}
template <class T>
ASCEMU_SIMT void asc_stcg(T* address, ascemu::shim::Plain<T> value) {
  *address = value;
}
template <class T>
ASCEMU_SIMT void asc_stwt(T* address, ascemu::shim::Plain<T> value) {
  *address = value;
}
// The scalar unit has a call of the same name, which wins where it is declared.
template <class... None>
ASCEMU_SIMT void asc_dcci_single(const volatile void* /*address*/, None... /*none*/) {}
ASCEMU_SIMT void asc_dcci_entire(const volatile void* /*address*/) {}
ASCEMU_SIMT void __builtin_cce_dcci(const volatile void* /*address*/, uint64_t /*lines*/, uint64_t /*target*/ = 0) {}
ASCEMU_SIMT void asc_nop() {}
#if defined(__NPU_ARCH__) && defined(__ASCEMU__)
// It grows with the work done, so that a timed wait ends. It is no measure of time.
ASCEMU_SIMT uint64_t clock() ASCEMU_BEFORE_LIBC { return ascemu::issued_instructions(); }
#endif

ASCEMU_SIMT unsigned __isUbuf(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) < ascemu::kLocalPointerLimit ? 1 : 0;
}
ASCEMU_SIMT unsigned __isGlobal(const void* pointer) {
  return static_cast<uint64_t>(ascemu::shim::gm_ref(pointer).offset) < ascemu::kGmWindowBytes ? 1 : 0;
}
ASCEMU_SIMT unsigned __isLocal(const void* pointer) { return 1 - __isUbuf(pointer) - __isGlobal(pointer); }
// A pointer is the same number in every address space.
#define ASCEMU_ADDRESS_SPACE(space)                                                                               \
  ASCEMU_SIMT size_t __cvta_generic_to_##space(const void* pointer) { return reinterpret_cast<size_t>(pointer); } \
  ASCEMU_SIMT void* __cvta_##space##_to_generic(size_t bits) { return reinterpret_cast<void*>(bits); }
ASCEMU_ADDRESS_SPACE(global)
ASCEMU_ADDRESS_SPACE(ubuf)
ASCEMU_ADDRESS_SPACE(local)
#undef ASCEMU_ADDRESS_SPACE

namespace AscendC::Simt {

ASCEMU_SIMT void ThreadBarrier() { asc_syncthreads(); }
ASCEMU_SIMT void ThreadFence() { asc_threadfence(); }
ASCEMU_SIMT uint32_t WarpActiveMask() { return asc_activemask(); }
// Whether all active lanes agree.
ASCEMU_SIMT int32_t Uni(int32_t predicate) { return asc_all(predicate) | (1 - asc_any(predicate)); }
template <class T>
ASCEMU_SIMT T AtomicCas(T* address, ascemu::shim::Plain<T> compared, ascemu::shim::Plain<T> value) {
  return asc_atomic_cas(address, compared, value);
}

}  // namespace AscendC::Simt
