#pragma once

#include "isa/kernel/copy/relay.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/sync/flags.h"

// Flags between cores.

namespace ascemu::shim {

inline constexpr uint32_t kOneToOneMode = 4;

inline void signal_cores(uint32_t mode, pipe_t after, uint32_t id) {
  if (mode > index_of(CrossMode::CubeAndVectors) && mode != kOneToOneMode) {
    fail(FindingKind::FlagMisuse, kIs3510 ? "use mode 0, 1, 2 or 4" : "use mode 0, 1 or 2",
         "%s has no cross-core mode %u", kTarget.name, mode);
  }
  if (const void* relay = this_block().l1_relay; relay != nullptr && mode != kOneToOneMode)
    static_cast<const L1Relay*>(relay)->note_flag(id);
  const Pipe pipe = single_pipe(after);
  if (has_pipe(pipe))
    issue(CrossSet{mode == kOneToOneMode ? CrossMode::OneToOne : static_cast<CrossMode>(mode), pipe, id});
}

// Before dav-3510 a wait stops all further issue, whatever pipe it names.
inline void await_cores(uint32_t id, uint32_t mode = 0, pipe_t holds = PIPE_S, bool barrier = false) {
  const Pipe pipe = kTarget.linked_cores && holds != PIPE_ALL ? single_pipe(holds) : Pipe::S;
  if (has_pipe(pipe)) issue(CrossWait{pipe, id, mode == kOneToOneMode, /*message=*/false, barrier});
}

inline void await_barrier(uint32_t id, pipe_t holds = PIPE_S) { await_cores(id, 0, holds, /*barrier=*/true); }

// The word that ffts_cross_core_sync takes.
inline constexpr int kSyncModeShift = 4;
inline constexpr int kSyncIdShift = 8;

}  // namespace ascemu::shim

inline void ffts_cross_core_sync(pipe_t after, uint64_t message) {
  using namespace ascemu::shim;
  signal_cores(message >> kSyncModeShift & 3, after, message >> kSyncIdShift & 0xf);
}

inline void wait_flag_dev(int64_t id) { ascemu::shim::await_cores(id); }

ASCEMU_INTRINSIC_3510 inline void wait_flag_dev(pipe_t holds, int64_t id) { ascemu::shim::await_cores(id, 0, holds); }

ASCEMU_INTRINSIC_3510 inline void set_intra_block(pipe_t after, uint64_t id) {
  ascemu::shim::signal_cores(ascemu::shim::kOneToOneMode, after, id);
}
ASCEMU_INTRINSIC_3510 inline void wait_intra_block(pipe_t holds, uint64_t id) {
  ascemu::shim::await_cores(id, ascemu::shim::kOneToOneMode, holds);
}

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

template <uint8_t mode = 0, pipe_t holds = PIPE_S>
inline void CrossCoreWaitFlag(uint16_t id) {
  ascemu::shim::await_cores(id, mode, holds);
}

template <pipe_t after, uint8_t mode = 2>
inline void NotifyEvent(uint16_t id) {
  CrossCoreSetFlag<mode, after>(id);
}

template <pipe_t holds = PIPE_S, uint8_t mode = 0>
inline void WaitEvent(uint16_t id) {
  CrossCoreWaitFlag<mode, holds>(id);
}

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG{PIPE_ALL, PIPE_ALL};

template <bool vector_only = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
ASCEMU_NOT_2002 inline void SyncAll() {
  constexpr bool kOnePipe = ascemu::shim::kIs3510 && vector_only && config.triggerPipe != PIPE_ALL;
  if constexpr (!kOnePipe) ascemu::shim::drain_all_pipes();
  if constexpr (vector_only) {
    if ASCEND_IS_AIV {
      CrossCoreSetFlag<0, kOnePipe ? config.triggerPipe : PIPE_MTE3>(SYNC_AIV_ONLY_ALL);
      ascemu::shim::await_barrier(SYNC_AIV_ONLY_ALL, config.waitPipe);
    }
  } else if ASCEND_IS_AIV {
    CrossCoreSetFlag<2, PIPE_MTE3>(SYNC_AIV_FLAG);
    ascemu::shim::await_barrier(SYNC_AIC_AIV_FLAG);
  } else {
    ascemu::shim::await_barrier(SYNC_AIV_FLAG);
    CrossCoreSetFlag<0, PIPE_FIX>(SYNC_AIC_FLAG);
    ascemu::shim::await_barrier(SYNC_AIC_FLAG);
    CrossCoreSetFlag<2, ascemu::shim::has_pipe(ascemu::Pipe::MTE3) ? PIPE_MTE3 : PIPE_FIX>(SYNC_AIC_AIV_FLAG);
  }
}

}  // namespace AscendC
