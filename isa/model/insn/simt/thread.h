#pragma once

#include "isa/model/insn/issue.h"
#include "isa/model/lane_op.h"

// What the threads of a SIMT function ask of the emulator. They run natively, one at a time, and the compiler plugin
// makes each of their loads and stores leave an entry in a log.

namespace ascemu {

inline constexpr uint32_t kWarpThreads = 32;
inline constexpr uint32_t kMostSimtThreads = 2048;
inline constexpr uint32_t kDefaultLaunchBound = 1024;
inline constexpr uint32_t kSimtStackBytes = 1152;
// Above the kernel's own UB lie the compiler's part and at least this much data cache.
inline constexpr uint32_t kLeastSimtCacheBytes = 32_KiB;

// Traces hold these two as numbers, so only append to them.
// Poll: a volatile load that a loop repeats at one address. Exchange: an atomic whose result is used.
ASCEMU_ENUM(SimtUse, Load, VolatileLoad, Poll, Store, VolatileStore, Atomic, Exchange, BlockFence, Fence, Barrier)
ASCEMU_ENUM(SimtAtomic, Add, Sub, Exch, Max, Min, Inc, Dec, Cas, And, Or, Xor)

// Converge only waits for the other lanes.
ASCEMU_ENUM(WarpOp, Converge, Shuffle, Ballot, ReduceAdd, ReduceMax, ReduceMin)

// One load, store or call in the code of a thread. The plugin makes these, and passes each call its own.
struct SimtPlace {
  // Where lanes that have diverged wait at several warp calls, those at the lowest go on first.
  uint32_t order = 0;
  // 0 if the call says.
  uint8_t bytes = 0;
  uint8_t alignment = 1;
  SimtUse use = SimtUse::Load;
  DType type = DType::U8;
  uint32_t window = 0;
};

// The addresses at which one place may go on to touch memory without asking.
struct SimtWindow {
  const SimtPlace* place = nullptr;
  uint64_t begin = 0;
  // From `begin` to the last of them.
  uint64_t room = 0;
  // Added to an address, these give its place in the host and its entry in the log.
  uint64_t to_host = 0;
  uint64_t to_entry = 0;
};

inline constexpr uint32_t kSimtWindows = 256;
// The entry of a store that changed memory has this bit set.
inline constexpr uint32_t kChangedBit = 63;

struct SimtIndex {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;
};

// One core's, for the thread that is running.
struct SimtState {
  // The thread gives way when its entries reach the end.
  uint64_t* entry = nullptr;
  uint64_t* entries_end = nullptr;
  // How many operations threads have done, as the compiler counts them.
  uint64_t operations = 0;
  uintptr_t stack_limit = 0;
  SimtIndex thread_index;
  SimtIndex block_size;
  SimtIndex block_index;
  SimtIndex grid_size;
  // With x running fastest.
  uint32_t thread = 0;
  uint32_t threads = 0;
  SimtWindow windows[kSimtWindows];
};

using SimtEntry = void (*)();

// The sizes of a launch with <<<grid, block>>>.
struct ThreadGrid {
  SimtIndex blocks;
  SimtIndex threads;
};

struct SimtCall {
  SimtIndex block_size;
  SimtIndex block_index;
  SimtIndex grid_size;
  SimtEntry entry = nullptr;
  const void* arguments = nullptr;
  // The end of the kernel's static and dynamic UB.
  uint32_t ub_bytes = 0;
};

// Runs one block of threads as instructions of V. It has at least one, and no more than there may be.
ASCEMU_ENTRY void run_simt_block(const SimtCall& call);
// Between any two types of up to 64 bits. From a float to its own type, it rounds to a whole number. `saturate` counts
// only if CTRL allows.
uint64_t convert_scalar(DType to, DType from, uint64_t bits, CastMode mode, bool saturate);

}  // namespace ascemu

extern "C" {
[[gnu::const]] ascemu::SimtState* ascemu_simt_state();
const void* ascemu_simt_arguments();

// Device code passes null for `place`, and 0 for `origin`, which stay so outside a SIMT function. A value of `type` may
// be a pair.
ASCEMU_ENTRY uint64_t ascemu_simt_atomic(const ascemu::SimtPlace* place, void* address, uintptr_t origin,
                                         ascemu::SimtAtomic op, ascemu::DType type, uint32_t bytes, uint64_t value,
                                         uint64_t compared);
ASCEMU_ENTRY uint64_t ascemu_simt_warp(const ascemu::SimtPlace* place, ascemu::WarpOp op, ascemu::DType type,
                                       uint64_t value, uint32_t source_lane);
// A fence or the barrier.
ASCEMU_ENTRY void ascemu_simt_sync(const ascemu::SimtPlace* place, ascemu::SimtUse use);

// The rest are called by what the plugin adds.
// When the thread's entries have reached their end, or a loop has gone round for long.
void ascemu_simt_give_way();
// These two take any address, emulated or not.
// Loads into `value` or stores from it. The address was computed from `origin`.
ASCEMU_ENTRY void ascemu_simt_access(const ascemu::SimtPlace* place, const void* address, uintptr_t origin,
                                     void* value);
// The places are those of its loads and of its stores. With no `load`, it fills with the byte.
ASCEMU_ENTRY void ascemu_simt_move(const ascemu::SimtPlace* load, const ascemu::SimtPlace* store, void* to,
                                   const void* from, uint32_t byte, uint64_t bytes);
ASCEMU_ENTRY void ascemu_simt_too_many_threads(uint32_t bound);
ASCEMU_ENTRY void ascemu_simt_large_array(uint64_t bytes);
ASCEMU_ENTRY void ascemu_simt_stack_overflow();
}
