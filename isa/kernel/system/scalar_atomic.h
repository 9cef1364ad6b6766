#pragma once

#include "isa/kernel/lower.h"
#include "isa/model/insn/copy/scalar_atomic.h"

// The scalar unit's atomic operations on GM. Each returns the old value.

namespace ascemu::shim {

template <class T>
inline T update_atomically(ScalarUpdate op, T* address, T value, T expected = {}) {
  issue(ScalarAtomic{
      {gm_ref(address), sizeof(T), /*bypass_cache=*/true}, op, kDType<T>, to_bits(value), to_bits(expected)});
  return load<T>(ScalarAtomic::kOldValue);
}

}  // namespace ascemu::shim

namespace AscendC {

#define ASCEMU_SCALAR_ATOMIC(Name, Op)                                                \
  template <class T>                                                                  \
  ASCEMU_ONLY_3510 inline T Name(T* address, std::common_type_t<T> value) {           \
    return ascemu::shim::update_atomically(ascemu::ScalarUpdate::Op, address, value); \
  }
ASCEMU_SCALAR_ATOMIC(AtomicAdd, Add)
ASCEMU_SCALAR_ATOMIC(AtomicMax, Max)
ASCEMU_SCALAR_ATOMIC(AtomicMin, Min)
ASCEMU_SCALAR_ATOMIC(AtomicExch, Exchange)
#undef ASCEMU_SCALAR_ATOMIC

template <class T>
ASCEMU_ONLY_3510 inline T AtomicCas(T* address, std::common_type_t<T> expected, std::common_type_t<T> value) {
  return ascemu::shim::update_atomically(ascemu::ScalarUpdate::CompareExchange, address, value, expected);
}

}  // namespace AscendC
