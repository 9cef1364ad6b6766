#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emu/machine/observer.h"
#include "isa/model/chip/chip.h"

// What the timing pass estimates for one launch. All times are cycles of the core clock, from the start of the launch.

namespace ascemu {

using Cycles = int64_t;

// One instruction or marker.
struct StepTime {
  // Work occupies its pipe. A Wait, which may be a barrier, holds it back. A Signal raises a flag when it ends.
  enum class Role : uint8_t { Work, Wait, Signal, Marker };
  // A launch that stops early leaves steps Stuck at the head of a pipe, or Queued behind those. Both end with the
  // launch.
  enum class Fate : uint8_t { Ran, Stuck, Queued };

  Cycles issue = 0;
  uint32_t in_queue = 0;
  uint32_t duration = 0;
  SiteId site = 0;
  uint32_t cause_index = 0;
  CoreSlot cause_core = 0;
  // An index into LaunchTiming::mnemonics.
  uint16_t mnemonic = 0;
  Pipe pipe = Pipe::S;
  Role role = Role::Work;
  Fate fate = Fate::Ran;
  // Its work, or the issuing of it, is on the critical path.
  bool critical = false;

  // On one pipe, steps start in order and Work ends in order, but a step may start before earlier Work has ended.
  Cycles start() const { return issue + in_queue; }
  Cycles end() const { return start() + duration; }
  // The set that released it, or the last of several; also the other end of a unit flag, or of a flag in GM.
  std::optional<StepId> cause() const {
    return cause_index == 0 ? std::nullopt : std::optional(StepId{cause_core, cause_index});
  }
};

struct CoreTiming {
  CoreId id;
  double start = 0;
  double end = 0;
  // The time for which each pipe had work in flight, or waiting for unit flags.
  EnumArray<Pipe, double> busy;
  // In the order of issue. Empty unless steps are kept.
  std::vector<StepTime> steps;
};

// What advice needs to know of a site's instructions.
struct SiteTraits {
  // Cycles that better placed operands would save.
  double bank_conflicts = 0;
  int64_t gm_bytes = 0;
  int64_t gm_rows = 0;
  int64_t unaligned_rows = 0;
  bool drains_all = false;
  bool waits_across = false;
  bool moves_elements = false;

  bool unaligned() const { return 2 * unaligned_rows > gm_rows; }
  void add(const SiteTraits& other);
};

// The instructions that one call stack sends to one pipe of one kind of core.
struct SiteTiming {
  SiteId site = 0;
  CoreKind kind = CoreKind::AIV;
  Pipe pipe = Pipe::S;
  // These three are sums over the cores.
  uint64_t count = 0;
  double work = 0;
  double waiting = 0;
  // Its part of the critical path.
  double critical = 0;
  SiteTraits traits;
};

struct GmTraffic {
  int64_t read_bytes = 0;
  int64_t written_bytes = 0;
  // Of the bytes read.
  int64_t l2_hit_bytes = 0;
  // The time for which the bandwidth that all cores share was in use.
  double hbm_busy = 0;
  double l2_busy = 0;
};

struct PipeOfKind {
  CoreKind kind = CoreKind::AIV;
  Pipe pipe = Pipe::S;

  bool operator==(const PipeOfKind&) const = default;
};

struct LaunchTiming {
  LaunchInfo launch;
  LaunchEnd end = LaunchEnd::Completed;
  const Chip* chip = nullptr;
  uint32_t mhz = 1;
  // The whole task, launching included.
  double cycles = 0;
  // It ran a SIMT function.
  bool has_threads = false;
  // By slot.
  std::vector<CoreTiming> cores;
  std::vector<SiteTiming> sites;
  GmTraffic gm;
  // The chain of work that decides when the launch ends, by pipe. The rest of `cycles` goes to launching.
  EnumArray<CoreKind, EnumArray<Pipe, double>> critical_path;
  // Empty unless steps are kept.
  std::vector<std::string> mnemonics;

  double us(double some_cycles) const { return some_cycles / mhz; }
  double estimated_us() const { return us(cycles); }
  const StepTime& step(StepId id) const { return cores[id.core].steps[id.index - 1]; }

  uint32_t count(CoreKind kind) const;
  // Means over the cores of a kind, as the vendor's profiler gives them; 0 if there are none.
  double mean_busy(CoreKind kind, Pipe pipe) const;
  double mean_core_time(CoreKind kind) const;
  // The part of the critical path that lies on one kind of core, and the part that lies on none.
  double critical_cycles(CoreKind kind) const;
  double launching() const;
  // The pipe with the largest part of the critical path.
  PipeOfKind bottleneck() const;
};

}  // namespace ascemu
