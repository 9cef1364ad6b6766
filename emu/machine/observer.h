#pragma once

#include <span>
#include <vector>

#include "emu/base/ids.h"
#include "emu/execute/insn.h"

namespace ascemu {

class Body;
class Core;
class Machine;

struct Step {
  StepId id;
  Pipe pipe = Pipe::S;
  SiteId site = 0;
  Insn insn;
  // In `issued` it may lack the accesses that depend on data.
  const Footprint& touched;
  // It did not, or will not, execute at the moment of issue.
  bool deferred = false;
  // For a wait that executes: the sets that released it. With unit flags: the instruction that flipped them.
  std::span<const StepId> causes;
  // For an instruction with a body, in `before` and `after`: what its inner instructions do.
  const Body* body = nullptr;

  SiteId site_of(const Access& access) const { return access.site != 0 ? access.site : site; }
};

// Something that the host program does to GM between launches.
struct HostEvent {
  enum class Kind : uint8_t { Allocate, Free, Write, Fill, Read, Move };
  // See GlobalMemory::Allocation.
  static constexpr int64_t kTight = 1;

  Kind kind = Kind::Allocate;
  int64_t offset = 0;
  int64_t bytes = 0;
  // Move: the GM offset copied from. Fill: the byte value. Allocate: kTight or 0.
  int64_t source = 0;
  SiteId site = 0;
  // Write: the bytes.
  std::span<const std::byte> data;
};

// A read of GM that is about to execute.
struct PendingRead {
  const Access* access = nullptr;
  SiteId site = 0;
  Pipe pipe = Pipe::S;
  // Its place in the order of issue if it comes from a queue, or 0.
  uint64_t queued_as = 0;
};

// What some bytes of GM held before a write.
struct OldBytes {
  int64_t offset = 0;
  std::vector<std::byte> bytes;
};

enum class LaunchEnd : uint8_t { Completed, Fault, Deadlock, Interrupted };

// The one interface through which the checker, the recorder and the debugger see the machine. Observers cannot alter
// it, and cannot tell a run from a replay.
//
// Cores advance in rounds. The calls that take a Core come in order for that core, but from several threads at once for
// different cores, unless an observer is `serial`. All other calls come while no core runs. Within a round, a core
// never sees another's signals; a step for which `takes_turn` holds, and a SimtPhase, run while no other core does.
class Observer {
 public:
  virtual ~Observer() = default;

  // True to have every call on one thread, in the canonical order, and to see memory as it was before a SimtPhase.
  virtual bool serial() const { return false; }

  // After the event has taken effect.
  virtual void host(const HostEvent& /*event*/, const Machine& /*machine*/) {}
  virtual void launch_begin(const Machine& /*machine*/) {}
  virtual void block_begin(const Core& /*core*/) {}
  // In program order.
  virtual void issued(const Step& /*step*/, const Core& /*core*/) {}
  // The instruction breaks a rule, and its core stops. This replaces `issued`, or `before` if the fault depends on
  // data.
  virtual void rejected(const Step& /*step*/, const Core& /*core*/) {}
  // In the order of execution, which respects every synchronisation edge.
  virtual void before(const Step& /*step*/, const Core& /*core*/) {}
  virtual void after(const Step& /*step*/, const Core& /*core*/) {}
  // The block has returned and its pipes have drained.
  virtual void block_end(const Core& /*core*/) {}
  virtual void round_end(const Machine& /*machine*/) {}
  virtual void launch_end(const Machine& /*machine*/, LaunchEnd /*end*/) {}

  // If the read would see writes that only a poll may see, and is not known to be one: what they replaced, newest
  // first. A running kernel then issues a PollVerdict.
  virtual std::vector<OldBytes> doubts(const PendingRead& /*read*/, const Core& /*core*/) const { return {}; }

  // If false, it may miss the steps that neither touch GM, nor have a body, nor signal other cores.
  virtual bool needs_every_step() const { return true; }
  // The first observer that says so may get `at_once` for a step that executes at issue, in place of its three calls.
  virtual bool takes_steps_at_once() const { return false; }
  virtual void at_once(const Step& /*step*/, const Core& /*core*/) {}
};

inline constexpr int64_t kLargestPolledWrite = 256;

// Atomics, and writes to GM small enough to be a flag that another core polls, take effect in the canonical order.
inline bool takes_turn(const Access& access) {
  return access.at.space == Space::GM &&
         (access.use == Use::Atomic || (access.use == Use::Write && access.total_bytes() <= kLargestPolledWrite));
}

}  // namespace ascemu
