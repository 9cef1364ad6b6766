#pragma once

#include "isa/model/insn/footprint.h"
#include "isa/model/insn/simt/thread.h"

// A SIMT function is a row of instructions of the V pipe. Each is a phase: all that its threads did to memory, up to a
// barrier, the end of the function or a limit on size. What they computed in between leaves no record, like the
// arithmetic of the scalar unit.

namespace ascemu {

// Traces hold this as a number, so only append to it.
ASCEMU_ENUM(PhaseEnd, Cut, Barrier, Function)

// One place in the threads' code, as far as it goes to one memory.
struct SimtSite {
  uint32_t site = 0;
  // 0 for a fence or a barrier.
  uint8_t bytes = 0;
  uint8_t alignment = 1;
  SimtUse use = SimtUse::Load;
  SimtAtomic op = SimtAtomic::Add;
  DType type = DType::U8;
  uint8_t in_gm = 0;
  // Its accesses lie in no memory. The loads give zero, and the stores go nowhere.
  uint8_t stray = 0;
  uint8_t unused[5] = {};
  // The UB buffer that its pointer came from. Empty if that is not known.
  uint32_t buffer_begin = 0;
  uint32_t buffer_end = 0;

  constexpr Space space() const { return in_gm != 0 ? Space::GM : Space::UB; }
  constexpr bool is_atomic() const { return use == SimtUse::Atomic || use == SimtUse::Exchange; }
  constexpr bool writes() const { return use == SimtUse::Store || use == SimtUse::VolatileStore || is_atomic(); }
  constexpr Use footprint_use() const { return is_atomic() ? Use::Atomic : writes() ? Use::Write : Use::Read; }
};

// Threads with consecutive numbers, which ran one after another and each went through the same `rows` sites.
struct SimtGroup {
  uint16_t first_thread = 0;
  uint16_t threads = 0;
  uint32_t rows = 0;
};

// The offsets at which the threads of a group went to one site.
struct SimtRow {
  // That of the first thread. If the row is `listed`: where all of them stand in the list.
  int64_t first = 0;
  int32_t stride = 0;
  uint16_t site = 0;
  uint16_t listed = 0;
};

// An offset has at most so many bits, and a phase fewer sites and accesses than these.
inline constexpr uint32_t kSimtOffsetBits = 40;
inline constexpr uint32_t kMostSimtSites = uint32_t{1} << 16;
inline constexpr uint32_t kMostPhaseAccesses = uint32_t{1} << 17;
inline constexpr uint32_t kLargestSimtAccess = 32;

// The payload is the sites, the groups, their rows and the list. Then, in the order in which threads ran: a byte for
// each access, which is 1 if it changed memory, and the bytes that each store and atomic left. Those bytes are left out
// of a run that is not recorded, where the threads have stored them already.
struct SimtPhase {
  static constexpr const char* kName = "simt_phase";
  SimtIndex block_size;
  PhaseEnd end = PhaseEnd::Cut;
  uint32_t accesses = 0;
  // As the compiler counts them.
  uint64_t operations = 0;
  // The end of the kernel's static and dynamic UB.
  uint32_t ub_bytes = 0;
  uint32_t sites = 0;
  uint32_t groups = 0;
  uint32_t rows = 0;
  uint32_t listed = 0;

  static Pipe pipe() { return Pipe::V; }
  uint32_t threads() const { return block_size.x * block_size.y * block_size.z; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("threads_x", self.block_size.x);
    visit("threads_y", self.block_size.y);
    visit("threads_z", self.block_size.z);
    visit("end", self.end);
    visit("accesses", self.accesses);
    visit("operations", self.operations);
    visit("ub_bytes", self.ub_bytes);
    visit("sites", self.sites);
    visit("groups", self.groups);
    visit("rows", self.rows);
    visit("listed", self.listed);
  }
};

}  // namespace ascemu
