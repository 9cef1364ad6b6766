#pragma once

#include "isa/kernel/memory/buffers.h"
#include "isa/kernel/sync/flags.h"

// The mutexes of dav-3510. Calls for a pipe that this core lacks do nothing.

namespace ascemu::shim {

template <class Call>
inline void call_mutex(pipe_t pipe, uint64_t id, bool blocking) {
  const Pipe on = single_pipe(pipe);
  if (has_pipe(on)) issue(Call{{on, static_cast<uint32_t>(id), blocking}});
}

}  // namespace ascemu::shim

ASCEMU_INTRINSIC_3510 inline void get_buf(pipe_t pipe, uint64_t id, bool non_blocking) {
  ascemu::shim::call_mutex<ascemu::GetMutex>(pipe, id, !non_blocking);
}

ASCEMU_INTRINSIC_3510 inline void rls_buf(pipe_t pipe, uint64_t id, bool non_blocking) {
  ascemu::shim::call_mutex<ascemu::ReleaseMutex>(pipe, id, !non_blocking);
}

namespace AscendC {

using MutexID = uint8_t;
inline constexpr MutexID MAX_MUTEXID = ascemu::kFreeMutexIds - 1;

struct Mutex {
  template <pipe_t pipe>
  ASCEMU_ONLY_3510 static void Lock(MutexID id) {
    get_buf(pipe, id, false);
  }
  template <pipe_t pipe>
  ASCEMU_ONLY_3510 static void Unlock(MutexID id) {
    rls_buf(pipe, id, false);
  }
};

ASCEMU_ONLY_3510 inline MutexID AllocMutexID() { return ascemu::shim::take_mutex_id(); }
ASCEMU_ONLY_3510 inline void ReleaseMutexID(MutexID id) { ascemu::shim::give_back_mutex_id(id); }

}  // namespace AscendC
