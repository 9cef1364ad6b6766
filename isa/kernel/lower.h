#pragma once

#include "isa/kernel/dtypes.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/state.h"
#include "isa/kernel/target.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/issue.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/sync.h"

// The steps that API functions of every family lower to.

namespace ascemu::shim {

inline Ref gm_ref(const volatile void* pointer) {
  return raw_ref(Space::GM, static_cast<int64_t>(reinterpret_cast<uintptr_t>(pointer) - ascemu_gm_base));
}

inline Ref local_ref(Space space, const volatile void* pointer) {
  return raw_ref(space, reinterpret_cast<intptr_t>(pointer));
}

template <class T>
inline T load(const Ref& at, bool bypass_cache = false) {
  return from_bits<T>(load_scalar({{at, sizeof(T), bypass_cache}}));
}

template <class T>
inline void store(const Ref& at, const T& value, bool bypass_cache = false) {
  issue(ScalarStore{{at, sizeof(T), bypass_cache}, to_bits(value)});
}

}  // namespace ascemu::shim
