#pragma once

#include "isa/insn/issue.h"
#include "isa/insn/marker.h"
#include "isa/insn/sync.h"
#include "isa/shim/diagnose.h"
#include "isa/shim/dtypes.h"
#include "isa/shim/keywords.h"
#include "isa/shim/target.h"

// The steps that API functions of every family lower to.

namespace ascemu::shim {

inline Ref gm_ref(const volatile void* pointer) {
  return raw_ref(Space::GM, static_cast<int64_t>(reinterpret_cast<uintptr_t>(pointer) - ascemu_gm_base));
}

inline Ref local_ref(Space space, const volatile void* pointer) {
  return raw_ref(space, reinterpret_cast<intptr_t>(pointer));
}

inline uint64_t get_register(Register which) { return (*this_block().registers)[which]; }

inline void set_register(Register which, uint64_t value) {
  if (get_register(which) != value) issue(SetRegister{which, value});
}

// Synchronisation inside a library call: later work on `to` waits for earlier work on `from`.
inline void order_pipes(Pipe from, Pipe to) {
  if (from == to) return issue(Barrier{from, SyncAuthor::Library});
  const Flag flag{from, to, kPrivateEventId, SyncAuthor::Library};
  issue(SetFlag{flag});
  issue(WaitFlag{flag});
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
