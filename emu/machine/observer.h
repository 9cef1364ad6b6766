#pragma once

#include <functional>
#include <span>
#include <vector>

#include "emu/base/ids.h"
#include "emu/execute/insn.h"

namespace ascemu {

class Body;
class Core;
struct Decoded;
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
  // It is in a further iteration of a loop that has had no incident.
  bool repeated = false;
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

  // The rest let an observer save work on `repeated` steps, whose on-chip accesses are those of the iteration before.
  // A count that stands still while steps give the observer nothing that it would have to follow in the next iteration
  // too.
  virtual uint64_t incidents(const Core& /*core*/) const { return 0; }
  // A hash of any state that has to be the same at the start of each iteration.
  virtual uint64_t iteration_state(const Core& /*core*/) const { return 0; }
  // Whether this read of GM would be an incident.
  virtual bool is_incident(const Access& /*read*/) const { return false; }
  // If no observer does, some repeated steps are bound: flags, and steps that touch no GM and stay within their pipe.
  virtual bool needs_every_step() const { return true; }
  // The one call, if any, that the observer wants after each execution of such a step, in place of all others.
  virtual std::function<void()> bind(const Decoded& /*decoded*/, const Core& /*core*/) { return {}; }
  // When a loop ends, these steps come again, without their accesses to GM: the flags of the last whole iteration but
  // one, and all steps since. A bound flag stands for `missed` executions; for any other step that is 0.
  virtual void catch_up(const Step& /*step*/, const Core& /*core*/, uint64_t /*missed*/) {}
};

inline constexpr int64_t kLargestPolledWrite = 256;

// Atomics, and writes to GM small enough to be a flag that another core polls, take effect in the canonical order.
inline bool takes_turn(const Access& access) {
  return access.at.space == Space::GM &&
         (access.use == Use::Atomic || (access.use == Use::Write && access.total_bytes() <= kLargestPolledWrite));
}

}  // namespace ascemu
