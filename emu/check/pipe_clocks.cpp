#include "emu/check/pipe_clocks.h"

#include <utility>

#include "emu/machine/cross_signals.h"
#include "isa/model/insn/scalar.h"

namespace ascemu::check {

void PipeClocks::begin_block(const Core& core) {
  slot_ = core.slot();
  scalar_version_ = 0;
  for (PipeState& pipe : pipes_) {
    pipe.clock = {};
    pipe.scalar_version = 0;
    pipe.from_issue.clear();
  }
  flags_.clear();
  mutexes_ = {};
  unit_flips_.clear();
}

// An instruction starts after its issue, so after all that S had waited for by then. S's own accesses are not in that.
[[gnu::noinline]] void PipeClocks::inherit_at_issue(Pipe pipe, uint64_t queued_as) {
  pipes_[pipe].scalar_version = scalar_version_;
  if (queued_as != 0) {
    pipes_[pipe].from_issue.emplace_back(queued_as, of(Pipe::S));
  } else {
    changed(pipe).join(of(Pipe::S));
  }
}

Clock PipeClocks::of_next(Pipe pipe, uint64_t queued_as) const {
  Clock clock = of(pipe);
  const auto& from_issue = pipes_[pipe].from_issue;
  if (queued_as == 0) clock.join(of(Pipe::S));
  if (!from_issue.empty() && from_issue.front().first == queued_as) clock.join(from_issue.front().second);
  return clock;
}

LocalClock PipeClocks::foreseen_for(Pipe pipe, uint64_t index, const Core& core) const {
  LocalClock known = of(pipe).local;
  for (const auto& [queued_as, of_s] : pipes_[pipe].from_issue) {
    if (queued_as <= index) known.join(of_s.local);
  }
  FlagArray<size_t> waits{};
  for (const Queued& queued : core.queue(pipe)) {
    if (queued.index >= index) break;
    const auto* wait = queued.insn().as<WaitFlag>();
    if (wait == nullptr) continue;
    const std::vector<Clock>& raised = flags_[*wait];
    const size_t number = waits[*wait]++;
    if (number < raised.size()) known.join(raised[number].local);
  }
  return known;
}

Clock PipeClocks::after_completion(const Step& step) const {
  Clock clock = of(step.pipe);
  clock.local.complete(step.pipe, step.id.index);
  return clock;
}

void PipeClocks::take_from_issue(const Step& step) {
  auto& from_issue = pipes_[step.pipe].from_issue;
  if (from_issue.empty() || from_issue.front().first != step.id.index) return;
  changed(step.pipe).join(from_issue.front().second);
  from_issue.pop_front();
}

void PipeClocks::synchronise(const Step& step, const Core& core) {
  const Insn& insn = step.insn;
  if (const auto* raising = insn.as<SetFlag>()) {
    set(*raising, step.id.index);
  } else if (const auto* waiting = insn.as<WaitFlag>()) {
    wait(*waiting);
  } else if (insn.as<Barrier>() != nullptr || insn.as<ScalarFence>() != nullptr) {
    barrier(step.pipe, step.id.index);
  } else if (insn.as<BarrierAll>() != nullptr) {
    Clock& scalar = changed(Pipe::S);
    for (const Pipe pipe : kAll<Pipe>) {
      scalar.join(of(pipe));
      scalar.local.done[pipe] = step.id.index;
    }
  } else if (const auto* get = insn.as<GetMutex>()) {
    const Released& released = mutexes_[get->id];
    if (get->blocking) changed(step.pipe).join(released.last_pipe == step.pipe ? released.by_others : released.all);
  } else if (const auto* release = insn.as<ReleaseMutex>()) {
    Released& released = mutexes_[release->id];
    if (std::exchange(released.last_pipe, step.pipe) != step.pipe) released.by_others = released.all;
    released.all.join(of(step.pipe));
    released.all.local.done[step.pipe] = std::max(released.all.local.done[step.pipe], step.id.index);
    released.all.local.issued = std::max(released.all.local.issued, step.id.index);
  } else if (const auto* signal = insn.as<CrossSet>()) {
    signals_.send(step.id, after_completion(step).exported(slot_), meeting_of(*signal, core).receivers.size());
  } else if (insn.as<CrossWait>() != nullptr) {
    receive(step.pipe, signals_.receive(step.causes));
  }
}

void PipeClocks::follow_unit_flags(const Step& step) {
  for (const StepId& cause : step.causes) {
    if (const auto flip = unit_flips_.find(cause.index); flip != unit_flips_.end())
      changed(step.pipe).join(flip->second);
  }
  if (!UnitFlags::flips(step.insn)) return;
  unit_flips_[step.id.index] = after_completion(step);
  // Far more than L0C has blocks.
  constexpr size_t kMostFlips = 4096;
  if (unit_flips_.size() > kMostFlips) unit_flips_.erase(unit_flips_.begin());
}

}  // namespace ascemu::check
