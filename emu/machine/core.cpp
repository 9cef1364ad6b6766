#include "emu/machine/core.h"

#include <cstring>

#include "emu/execute/body.h"
#include "emu/machine/machine.h"
#include "emu/machine/plan.h"
#include "isa/model/insn/copy/scalar_atomic.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/scalar.h"

namespace ascemu {
namespace {

const Footprint kNoAccesses;

template <auto kHook>
[[gnu::noinline]] void tell(const std::vector<Observer*>& watchers, const Step& step, const Core& core) {
  for (Observer* observer : watchers) (observer->*kHook)(step, core);
}

[[gnu::noinline]] bool has_no_objection(const Insn& insn, const Core& core) { return passes_rules(insn, core); }

[[gnu::always_inline]] inline bool is_accepted(const Insn& insn, Pipe pipe, const Core& core) {
  return core.memory().generation().cores[core.id().kind].pipes.contains(pipe) &&
         (insn.kind->check == nullptr || has_no_objection(insn, core));
}

}  // namespace

Queued Queued::of(const Insn& insn, uint64_t index, SiteId site, const Footprint& touched) {
  Queued queued{insn.kind,
                std::vector<uint64_t>(ceil_div(insn.kind->bytes, sizeof(uint64_t))),
                {insn.payload.begin(), insn.payload.end()},
                index,
                site,
                touched};
  std::memcpy(queued.data.data(), insn.data, insn.kind->bytes);
  return queued;
}

Core::Core(Machine& machine, CoreId id)
    : machine_(&machine), id_(id), memory_(machine.chip().generation, id.kind, machine.gm().base()) {}

void Core::join_launch(CoreSlot slot, uint32_t sub_block) {
  memory_.note_gm_in_use(machine_->gm().bytes_in_use());
  slot_ = slot;
  sub_block_ = sub_block;
  // A core that was stopped in the middle of a block has been reset.
  if (in_block_) registers_ = power_on_registers();
  in_block_ = changed_gm_ = false;
  block_ = issued_ = executed_ = queued_ = last_body_ = 0;
  for (auto& queue : queues_) queue.clear();
  for (CrossCounter& counter : cross_counters_) {
    counter.raised.clear();
    counter.waits = 0;
  }
  outbox_.clear();
}

void Core::begin_block(uint32_t block) {
  block_ = block;
  in_block_ = true;
  // Flags that the last block left raised have been reported; they should not also upset this one.
  flags_.clear();
  mutexes_ = {};
  unit_flags_.reset();
  for (Observer* observer : machine_->observers()) observer->block_begin(*this);
}

void Core::end_block() {
  in_block_ = false;
  for (Observer* observer : machine_->observers()) observer->block_end(*this);
}

bool Core::can_pass(const Insn& insn, uint64_t index) const {
  if (const auto* wait = insn.as<CrossWait>()) return !cross_counters_[wait->counter()].raised.empty();
  if (const MutexCall* call = awaited_mutex(insn)) {
    const std::vector<uint64_t>& pending = mutexes_[call->id].pending;
    return pending.empty() || pending.front() >= index;
  }
  if (insn.as<BarrierAll>() != nullptr) return queued_ == queues_[Pipe::S].size();
  return id_.kind == CoreKind::AIV || unit_flags_.allow(insn);
}

[[gnu::noinline]] void Core::report(Finding finding, const Step& step) const {
  finding.parties.insert(finding.parties.begin(), {step.site, "", id_, step.pipe, step.id});
  machine_->findings().add(std::move(finding));
}

[[gnu::always_inline]] inline bool Core::announce(Decoded& decoded, const Step& step) {
  last_site_ = step.site;
  memory_.open_work(decoded.touched);
  for (Finding& finding : decoded.findings) report(std::move(finding), step);
  for (Observer* observer : machine_->observers()) {
    decoded.fatal ? observer->rejected(step, *this) : observer->issued(step, *this);
  }
  return !decoded.fatal;
}

bool Core::execute(Decoded& decoded) {
  ++issued_;
  Step step{{slot_, issued_}, decoded.pipe, decoded.site, decoded.insn, decoded.touched};
  return announce(decoded, step) && run(step, decoded.touched);
}

bool Core::enqueue(Decoded& decoded) {
  const Insn& insn = decoded.insn;
  if (!announce(decoded, {{slot_, ++issued_}, decoded.pipe, decoded.site, insn, decoded.touched, true})) return false;
  queues_[decoded.pipe].push_back(Queued::of(insn, issued_, decoded.site, decoded.touched));
  ++queued_;
  if (const auto* release = insn.as<ReleaseMutex>()) mutexes_[release->id].pending.push_back(issued_);
  return true;
}

bool Core::advance(Pipe pipe) {
  Queued head = std::move(queues_[pipe].front());
  queues_[pipe].pop_front();
  --queued_;
  Step step{{slot_, head.index}, pipe, head.site, head.insn(), head.touched, true};
  return run(step, head.touched);
}

[[gnu::always_inline]] inline bool Core::run(Step& step, Footprint& touched) {
  const InsnKind& kind = *step.insn.kind;
  if (kind.refine != nullptr && !refine(step, touched)) return false;
  if (kind.body != nullptr && !run_body(step, touched)) return false;
  if (kind.execute == nullptr ? !kind.marker : step.pipe == Pipe::M || step.pipe == Pipe::FIX)
    step.causes = consume(step.insn, step);
  for (Observer* observer : machine_->observers()) observer->before(step, *this);
  if (kind.execute != nullptr) {
    changed_gm_ = changed_gm_ || changes_gm(step);
    memory_.set_payload(step.insn.payload);
    kind.execute(step.insn.data, memory_);
  } else if (step.body != nullptr) {
    changed_gm_ = changed_gm_ || step.body->changes_gm();
    step.body->commit(touched, memory_);
  } else {
    apply_control(step.insn, step);
  }
  memory_.read_ahead().between_instructions();
  executed_ += kind.marker ? 0 : 1;
  for (Observer* observer : machine_->observers()) observer->after(step, *this);
  return true;
}

[[gnu::always_inline]] inline std::span<const StepId> Core::consume(const Insn& wait, const Step& step) {
  causes_.clear();
  if (const auto* local = wait.as<WaitFlag>()) {
    causes_.push_back(flags_[*local].consume());
  } else if (const auto* cross = wait.as<CrossWait>()) {
    CrossCounter& counter = cross_counters_[cross->counter()];
    for (const RaisedSet& set : counter.raised.front()) causes_.push_back(set.step);
    last_signal_ = counter.raised.front().front();
    counter.raised.pop_front();
    ++counter.waits;
  } else if (const MutexCall* call = awaited_mutex(wait)) {
    if (const uint64_t release = mutexes_[call->id].last_release) causes_.push_back({slot_, release});
  } else if (step.pipe == Pipe::M || step.pipe == Pipe::FIX) {
    if (const uint64_t flip = unit_flags_.pass(wait, step.id.index)) causes_.push_back({slot_, flip});
  }
  return causes_;
}

[[gnu::always_inline]] inline void Core::apply_control(const Insn& insn, const Step& step) {
  if (const auto* set = insn.as<SetFlag>()) {
    flags_[*set].raise(step.id, step.site, step.pipe);
  } else if (const auto* release = insn.as<ReleaseMutex>()) {
    MutexState& mutex = mutexes_[release->id];
    std::erase(mutex.pending, step.id.index);
    mutex.last_release = step.id.index;
  } else if (const auto* signal = insn.as<CrossSet>()) {
    outbox_.push_back({*signal, {step.id, step.site, step.pipe}});
  } else if (const auto* write = insn.as<SetRegister>()) {
    registers_[write->which] = write->value;
  } else if (insn.as<Print>() != nullptr) {
    printed_ += insn.text();
  }
}

template <class Control>
bool Core::try_at_once(const Control& insn, SiteId site) {
  constexpr bool kMarker = std::is_same_v<Control, QueueCall>;
  constexpr bool kWaits = std::is_same_v<Control, WaitFlag>;
  const Insn known = Insn::of(insn);
  const Pipe pipe = insn.pipe();
  [[maybe_unused]] EventFlag* flag = nullptr;
  if constexpr (kMarker) {
    if (insn.refused) return false;
  } else if constexpr (std::is_base_of_v<Flag, Control>) {
    if (static_cast<uint32_t>(insn.id) >= kEventIds && !insn.is_private()) return false;
    flag = &flags_[insn];
    // One that has been set and waited for has passed the rules.
    if ((kWaits && flag->raised.empty()) || (flag->waits == 0 && !is_accepted(known, pipe, *this))) return false;
  } else {
    if (!is_accepted(known, pipe, *this)) return false;
  }
  Step step{{slot_, ++issued_}, pipe, site, known, kNoAccesses};
  last_site_ = site;
  const std::vector<Observer*>& watchers = machine_->close_watchers_;
  const bool watched = !watchers.empty();
  if (watched) tell<&Observer::issued>(watchers, step, *this);
  [[maybe_unused]] StepId set;
  if constexpr (kWaits) {
    set = flag->consume();
    step.causes = {&set, 1};
  } else if constexpr (std::is_base_of_v<MutexCall, Control>) {
    step.causes = consume(known, step);
  }
  if (Observer* checker = machine_->checker_) checker->at_once(step, *this);
  if (watched) tell<&Observer::before>(watchers, step, *this);
  if constexpr (std::is_same_v<Control, SetFlag>) {
    flag->raise({slot_, issued_}, site, pipe);
  } else {
    apply_control(Insn::of(insn), step);
  }
  memory_.read_ahead().between_instructions();
  executed_ += kMarker ? 0 : 1;
  if (watched) tell<&Observer::after>(watchers, step, *this);
  return true;
}

template bool Core::try_at_once(const SetFlag&, SiteId);
template bool Core::try_at_once(const WaitFlag&, SiteId);
template bool Core::try_at_once(const QueueCall&, SiteId);
template bool Core::try_at_once(const Barrier&, SiteId);
template bool Core::try_at_once(const SetRegister&, SiteId);
template bool Core::try_at_once(const GetMutex&, SiteId);
template bool Core::try_at_once(const ReleaseMutex&, SiteId);

void Core::execute(const Plan& plan, SiteId site) {
  Step step{{slot_, ++issued_}, plan.pipe(), site, plan.insn(), plan.touched()};
  last_site_ = site;
  if (plan.touches_work()) memory_.open_work(plan.touched());
  const std::vector<Observer*>& watchers = plan.touches_gm() ? machine_->watchers_ : machine_->close_watchers_;
  const bool watched = !watchers.empty();
  if (watched) tell<&Observer::issued>(watchers, step, *this);
  if (Observer* checker = machine_->checker_) checker->at_once(step, *this);
  if (watched) tell<&Observer::before>(watchers, step, *this);
  if (plan.touches_gm()) changed_gm_ = changed_gm_ || changes_gm(step);
  memory_.set_payload({});
  plan.execute(memory_);
  memory_.read_ahead().between_instructions();
  ++executed_;
  if (watched) tell<&Observer::after>(watchers, step, *this);
}

bool Core::changes_gm(const Step& step) const {
  // A polling loop may keep storing the same value, which wakes nobody.
  if (const auto* store = step.insn.as<ScalarStore>()) {
    return store->at.space == Space::GM && std::memcmp(memory_.at(store->at), &store->value, store->bytes) != 0;
  }
  if (const auto* atomic = step.insn.as<ScalarAtomic>()) {
    const uint64_t held = atomic->held(memory_);
    return atomic->updated(held) != held;
  }
  for (const Access& access : step.touched) {
    if (access.at.space == Space::GM && access.writes()) return true;
  }
  return false;
}

}  // namespace ascemu
