#pragma once

#include <unordered_map>

#include "emu/issue/core_thread.h"
#include "emu/issue/pipe_order.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/poll.h"

namespace ascemu {

// Hands decoded instructions to a core's pipes, and works off their queues in the order of the schedule.
class Dispatcher {
 public:
  // S stalls at a pipe that has this many instructions waiting. A card's queues hold a few dozen.
  static constexpr size_t kLongestQueue = 16384;

  explicit Dispatcher(CoreThread& thread) : thread_(thread) {}

  void begin_launch(Core& core, Schedule schedule);

  // Whether a step that has nothing to wait for executes at issue, by itself.
  bool is_idle() const { return order_.eager() && core_->drained(); }
  void dispatch(Decoded& decoded) {
    if (decoded.fatal) {
      core_->execute(decoded);
      thread_.halt();
    }
    const Pipe pipe = decoded.pipe;
    if ((order_.eager() || pipe == Pipe::S) && core_->queue(pipe).empty() && core_->can_execute(decoded.insn)) {
      if (!decoded.touched.empty()) prepare(decoded.touched, {nullptr, decoded.site, pipe});
      if (!core_->execute(decoded)) thread_.halt();
    } else {
      core_->enqueue(decoded);
    }
    if (!core_->drained()) work_off_queues(pipe);
  }
  // Runs every pipe as far as it can go.
  void flush();
  // These two also wait for other cores.
  void drain(Pipe pipe) { shorten(pipe, 0); }
  void drain_all();

  // Whether the instruction, if it executed now, would make a read that may be a poll.
  bool is_in_doubt(const Footprint& touched, SiteId site, Pipe pipe) const {
    return doubted_in(touched, {nullptr, site, pipe}) != nullptr;
  }

  // While the thread wants a trial: the read, and the place for the answer.
  const PendingRead& read_on_trial() const { return on_trial_; }
  void answer_trial(const PollVerdict& verdict) { verdict_ = verdict; }

 private:
  const Access* doubted_in(const Footprint& touched, PendingRead read) const {
    for (const Access& access : touched) {
      if (access.at.space != Space::GM || access.use != Use::Read) continue;
      read.access = &access;
      if (!core_->machine().doubts(read, *core_).empty()) return &access;
    }
    return nullptr;
  }
  // Waits for whatever must come before a step executes.
  void prepare(const Footprint& touched, PendingRead read) {
    thread_.take_turn_for(touched);
    if (read.pipe == Pipe::V) return;
    read.access = doubted_in(touched, read);
    if (read.access != nullptr) stand_trial(read);
  }
  void stand_trial(const PendingRead& read);
  void issue_verdicts();
  void work_off_queues(Pipe newest);
  void shorten(Pipe pipe, size_t length);
  void advance(Pipe pipe);

  CoreThread& thread_;
  Core* core_ = nullptr;
  PipeOrder order_;
  PendingRead on_trial_;
  PollVerdict verdict_;
  // How often each site has been in doubt in this launch.
  std::unordered_map<SiteId, uint64_t> doubts_;
  // They wait until S is free.
  std::vector<std::pair<SiteId, PollVerdict>> verdicts_;
};

}  // namespace ascemu
