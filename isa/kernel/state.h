#pragma once

#include "isa/model/insn/issue.h"
#include "isa/model/insn/sync.h"

// The registers and the order of the pipes, for the shim and for the library behind it.

namespace ascemu::shim {

inline uint64_t get_register(Register which) { return core_registers()[which]; }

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

}  // namespace ascemu::shim
