#include "emu/check/pipe_clocks.h"

#include <utility>

#include "emu/core/cross_signals.h"
#include "isa/insn/scalar.h"

namespace ascemu::check {

void PipeClocks::begin_block(const Core& core) {
  slot_ = core.slot();
  scalar_version_ = 0;
  for (PipeState& pipe : pipes_) {
    pipe.clock = {};
    pipe.scalar_version = 0;
    pipe.from_issue.clear();
  }
  flags_ = {};
  mutexes_ = {};
  unit_flips_.clear();
}

Clock& PipeClocks::changed(Pipe pipe) {
  scalar_version_ += pipe == Pipe::S ? 1 : 0;
  return pipes_[pipe].clock;
}

// An instruction starts after its issue, so after all that S had waited for by then. S's own accesses are not in that.
void PipeClocks::inherit_at_issue(const Step& step) {
  pipes_[step.pipe].scalar_version = scalar_version_;
  if (step.deferred) {
    pipes_[step.pipe].from_issue.emplace_back(step.id.index, of(Pipe::S));
  } else {
    changed(step.pipe).join(of(Pipe::S));
  }
}

Clock PipeClocks::after_completion(const Step& step) const {
  Clock clock = of(step.pipe);
  clock.local.done[step.pipe] = step.id.index;
  clock.local.issued = std::max(clock.local.issued, step.id.index);
  return clock;
}

void PipeClocks::receive(Pipe pipe, const Remote::Ptr& remote) {
  if (remote) changed(pipe).join({remote->of(slot_), remote});
}

void PipeClocks::execute(const Step& step, const Core& core) {
  auto& from_issue = pipes_[step.pipe].from_issue;
  if (step.deferred && !from_issue.empty() && from_issue.front().first == step.id.index) {
    changed(step.pipe).join(from_issue.front().second);
    from_issue.pop_front();
  }
  if (step.insn.shape->execute == nullptr) {
    synchronise(step, core);
  } else if (step.pipe == Pipe::M || step.pipe == Pipe::FIX) {
    follow_unit_flags(step);
  }
}

void PipeClocks::synchronise(const Step& step, const Core& core) {
  const Insn& insn = step.insn;
  if (const auto* set = insn.as<SetFlag>()) {
    flags_[*set].push_back(after_completion(step));
  } else if (const auto* wait = insn.as<WaitFlag>()) {
    std::vector<Clock>& raised = flags_[*wait];
    changed(step.pipe).join(raised.front());
    raised.erase(raised.begin());
  } else if (insn.as<Barrier>() != nullptr || insn.as<ScalarFence>() != nullptr) {
    changed(step.pipe).local.done[step.pipe] = step.id.index;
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
    released.all.join(after_completion(step));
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
