#pragma once

#include <deque>
#include <string>
#include <vector>

#include "emu/base/finding.h"
#include "emu/execute/local_memory.h"
#include "emu/machine/flags.h"
#include "emu/machine/observer.h"
#include "emu/machine/unit_flags.h"
#include "isa/model/registers.h"

namespace ascemu {

// An instruction that has been held against the chip's rules, ready to issue.
struct Decoded {
  Insn insn;
  SiteId site = 0;
  Pipe pipe = Pipe::S;
  Footprint touched;
  std::vector<Finding> findings;
  // It must not execute, and its core stops.
  bool fatal = false;
};

// An instruction in a pipe's queue.
struct Queued {
  const InsnKind* kind = nullptr;
  std::vector<uint64_t> data;
  std::vector<std::byte> payload;
  uint64_t index = 0;
  SiteId site = 0;
  Footprint touched;

  static Queued of(const Insn& insn, uint64_t index, SiteId site, const Footprint& touched);
  Insn insn() const { return {kind, data.data(), payload}; }
};

class Plan;

// A core's memories, pipe queues and flags, and the mechanics of moving an instruction through them. When each step
// happens is up to whoever drives it: a running kernel or a trace. A copy is a snapshot that can be assigned back.
class Core {
 public:
  Core(Machine& machine, CoreId id);

  const Machine& machine() const { return *machine_; }
  CoreId id() const { return id_; }
  CoreSlot slot() const { return slot_; }
  // The block that it runs or last ran, and its place among the AIVs of its group.
  uint32_t block() const { return block_; }
  uint32_t sub_block() const { return sub_block_; }
  bool in_block() const { return in_block_; }
  uint64_t issued() const { return issued_; }
  SiteId last_site() const { return last_site_; }
  // Whether that was the site of an instruction with a body.
  bool is_in_body() const { return last_body_ == issued_ && issued_ != 0; }
  // Without markers.
  uint64_t executed() const { return executed_; }
  const LocalMemory& memory() const { return memory_; }
  LocalMemory& memory() { return memory_; }
  const Registers& registers() const { return registers_; }
  Registers& registers() { return registers_; }
  const std::deque<Queued>& queue(Pipe pipe) const { return queues_[pipe]; }
  bool drained() const { return queued_ == 0; }
  const FlagArray<EventFlag>& flags() const { return flags_; }
  const CrossCounter& cross_counter(uint32_t id) const { return cross_counters_[id]; }
  const MutexState& mutex(uint32_t id) const { return mutexes_[id]; }
  // One of the sets that released the last cross-core wait.
  const RaisedSet& last_signal() const { return last_signal_; }

  void begin_block(uint32_t block);
  void end_block();

  // Fills in all of `decoded` but its instruction and site.
  void decode(Decoded& decoded) const {
    decoded.pipe = decoded.insn.pipe();
    decoded.touched.clear();
    if (!decoded.findings.empty()) decoded.findings.clear();
    decoded.fatal = false;
    decoded.insn.kind->marker ? decode_marker(decoded) : apply_rules(decoded);
  }
  // Whether the instruction, at the head of its pipe, would have nothing to wait for.
  // `index` is its place in the order of issue, if it has been issued.
  bool can_execute(const Insn& insn, uint64_t index = UINT64_MAX) const {
    if (const auto* wait = insn.as<WaitFlag>()) return !flags_[*wait].raised.empty();
    return insn.kind->marker || can_pass(insn, index);
  }
  bool can_advance(Pipe pipe) const {
    return !queues_[pipe].empty() && can_execute(queues_[pipe].front().insn(), queues_[pipe].front().index);
  }

  // These return false if the instruction faulted, after which the core must not go on.
  // Issues and executes. The pipe's queue is empty and `can_execute` holds, unless the instruction is fatal.
  bool execute(Decoded& decoded);
  // Issues into the pipe's queue.
  bool enqueue(Decoded& decoded);
  // Executes the head of the queue, for which `can_advance` holds.
  bool advance(Pipe pipe);

  // The short path, for a core with nothing queued. It does just what `decode` and `execute` would.
  // For the kinds of `visit_frequent`. Returns false, having done nothing, if there is a finding or a wait.
  template <class Control>
  bool try_at_once(const Control& insn, SiteId site);
  // For the instruction that the plan has just been fitted to.
  void execute(const Plan& plan, SiteId site);

  // Reports a finding whose first party is this core's instruction.
  void report(Finding finding, const Step& step) const;

 private:
  friend class Machine;
  friend class CrossSignals;

  class HostOfBody;

  struct SentSignal {
    CrossSet set;
    RaisedSet sender;
  };

  void join_launch(CoreSlot slot, uint32_t sub_block);
  static void decode_marker(Decoded& decoded);
  void apply_rules(Decoded& decoded) const;
  // Returns whether it is fatal.
  bool check_bounds(const Access* first, const Access* last, std::vector<Finding>& findings) const;
  bool holds(const Access& access) const;
  bool can_pass(const Insn& insn, uint64_t index) const;
  bool announce(Decoded& decoded, const Step& step);
  bool run(Step& step, Footprint& touched);
  bool refine(const Step& step, Footprint& touched);
  // Leaves the body, which is not yet committed, in `step`.
  bool run_body(Step& step, Footprint& touched);
  std::span<const StepId> consume(const Insn& wait, const Step& step);
  void apply_control(const Insn& insn, const Step& step);
  bool changes_gm(const Step& step) const;

  Machine* machine_;
  CoreId id_;
  CoreSlot slot_ = 0;
  uint32_t block_ = 0;
  uint32_t sub_block_ = 0;
  bool in_block_ = false;
  uint64_t issued_ = 0;
  uint64_t executed_ = 0;
  SiteId last_site_ = 0;
  uint64_t last_body_ = 0;
  size_t queued_ = 0;
  LocalMemory memory_;
  Registers registers_ = power_on_registers();
  EnumArray<Pipe, std::deque<Queued>> queues_;
  FlagArray<EventFlag> flags_;
  // Those of messages come last.
  std::array<CrossCounter, kCrossCoreCounters + kCrossCoreIds> cross_counters_;
  std::array<MutexState, kMutexIds> mutexes_;
  UnitFlags unit_flags_;
  RaisedSet last_signal_;
  std::vector<StepId> causes_;
  // Collected by the machine between rounds.
  std::vector<SentSignal> outbox_;
  std::string printed_;
  bool changed_gm_ = false;
};

}  // namespace ascemu
