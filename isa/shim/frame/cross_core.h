#pragma once

#include "isa/shim/frame/flags.h"
#include "isa/shim/keywords.h"

// Flags between cores.

namespace ascemu::shim {

inline void signal_cores(uint32_t mode, pipe_t after, uint32_t id) {
  if (mode >= kEnumSize<CrossMode>) {
    fail(FindingKind::FlagMisuse, "use mode 0, 1 or 2", "%s has no cross-core mode %u", kTarget.name, mode);
  }
  const Pipe pipe = single_pipe(after);
  if (has_pipe(pipe)) issue(CrossSet{static_cast<CrossMode>(mode), pipe, id});
}

inline void await_cores(uint32_t id) { issue(CrossWait{Pipe::S, id}); }

// The word that ffts_cross_core_sync takes.
inline constexpr int kSyncModeShift = 4;
inline constexpr int kSyncIdShift = 8;

}  // namespace ascemu::shim

inline void ffts_cross_core_sync(pipe_t after, uint64_t message) {
  using namespace ascemu::shim;
  signal_cores(message >> kSyncModeShift & 3, after, message >> kSyncIdShift & 0xf);
}

inline void wait_flag_dev(int64_t id) { ascemu::shim::await_cores(id); }

// The emulated flags need no memory behind them.
inline void set_ffts_base_addr(uint64_t /*address*/) {}

namespace AscendC {

inline constexpr uint16_t SYNC_AIC_FLAG = 11;
inline constexpr uint16_t SYNC_AIV_FLAG = 12;
inline constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
inline constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }

constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t id) {
  return 1 | (mode & 3) << ascemu::shim::kSyncModeShift | (id & 0xf) << ascemu::shim::kSyncIdShift;
}

template <uint8_t mode, pipe_t after>
inline void CrossCoreSetFlag(uint16_t id) {
  ascemu::shim::signal_cores(mode, after, id);
}

template <uint8_t = 0, pipe_t = PIPE_S>
inline void CrossCoreWaitFlag(uint16_t id) {
  ascemu::shim::await_cores(id);
}

template <pipe_t after, uint8_t mode = 2>
inline void NotifyEvent(uint16_t id) {
  CrossCoreSetFlag<mode, after>(id);
}

template <pipe_t = PIPE_S, uint8_t = 0>
inline void WaitEvent(uint16_t id) {
  CrossCoreWaitFlag(id);
}

template <bool vector_only = true>
inline void SyncAll() {
  ascemu::shim::drain_all_pipes();
  if constexpr (vector_only) {
    if ASCEND_IS_AIV {
      CrossCoreSetFlag<0, PIPE_MTE3>(SYNC_AIV_ONLY_ALL);
      CrossCoreWaitFlag(SYNC_AIV_ONLY_ALL);
    }
  } else if ASCEND_IS_AIV {
    CrossCoreSetFlag<2, PIPE_MTE3>(SYNC_AIV_FLAG);
    CrossCoreWaitFlag(SYNC_AIC_AIV_FLAG);
  } else {
    CrossCoreWaitFlag(SYNC_AIV_FLAG);
    CrossCoreSetFlag<0, PIPE_FIX>(SYNC_AIC_FLAG);
    CrossCoreWaitFlag(SYNC_AIC_FLAG);
    CrossCoreSetFlag<2, PIPE_MTE3>(SYNC_AIC_AIV_FLAG);
  }
}

}  // namespace AscendC
