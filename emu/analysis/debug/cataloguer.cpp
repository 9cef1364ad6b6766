#include "emu/analysis/debug/cataloguer.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/analysis/debug/data_hints.h"
#include "emu/execute/body.h"
#include "emu/report/present.h"
#include "emu/trace/data_chunk.h"

namespace ascemu::debug {
namespace {

Kind kind_of(const Insn& insn) {
  if (insn.kind->marker) return Kind::Marker;
  if (insn.as<SetFlag>() != nullptr || insn.as<CrossSet>() != nullptr) return Kind::Set;
  if (insn.as<WaitFlag>() != nullptr || insn.as<CrossWait>() != nullptr) return Kind::Wait;
  if (insn.as<GetMutex>() != nullptr) return Kind::Wait;
  if (insn.as<ReleaseMutex>() != nullptr) return Kind::Set;
  if (insn.as<Barrier>() != nullptr || insn.as<BarrierAll>() != nullptr) return Kind::Barrier;
  return kind_of_work(insn.pipe());
}

FlagKey key_of_flag(const Insn& insn) {
  using Family = FlagKey::Family;
  if (const auto* set = insn.as<SetFlag>()) return {Family::Event, set->id, set->from, set->to};
  if (const auto* wait = insn.as<WaitFlag>()) return {Family::Event, wait->id, wait->from, wait->to};
  if (const auto* wait = insn.as<CrossWait>()) return {Family::CrossCore, wait->counter()};
  if (const auto* set = insn.as<CrossSet>()) {
    return {Family::CrossCore, set->id + (set->mode == CrossMode::OneToOne ? kCrossCoreIds : 0)};
  }
  return {Family::Mutex, static_cast<const MutexCall*>(insn.data)->id};
}

std::string name_of_flag(const FlagKey& key) {
  if (key.family == FlagKey::Family::Mutex) return fmt::format("mutex {}", key.id);
  if (key.family == FlagKey::Family::CrossCore) return "cross-core flag " + cross_flag_name(key.id);
  if (key.id == kPrivateEventId) return fmt::format("{}_{} (implicit)", name_of(key.from), name_of(key.to));
  return flag_name({key.from, key.to, static_cast<int32_t>(key.id)});
}

}  // namespace

WritePattern& Cataloguer::start_pattern(Author author, SiteId site, Space space, Span bytes) {
  pattern_ = {author, site};
  pattern_.access.at = raw_ref(space, bytes.begin);
  pattern_.access.bytes = pattern_.access.span = bytes.end - bytes.begin;
  return pattern_;
}

void Cataloguer::host(const HostEvent& event, const Machine& machine) {
  using HostKind = HostEvent::Kind;
  if (event.kind == HostKind::Read) return;
  gm_poison_.host(event, machine);
  if (event.kind == HostKind::Free || event.bytes == 0) return;

  const When now = When::before(next_ordinal());
  const Span bytes{event.offset, event.offset + event.bytes};
  Author author = event.kind == HostKind::Allocate ? Author::Allocation
                  : event.kind == HostKind::Fill   ? Author::HostFill
                                                   : Author::HostCopy;
  if (const Span from{event.source, event.source + event.bytes}; event.kind == HostKind::Move) {
    // The recorder treats a move of bytes that it has not stored as a copy from the host.
    if (!catalog_.writes.states({{}, from}, now).unrecorded.any(from)) author = Author::HostMove;
  }
  WritePattern& pattern = start_pattern(author, event.site, Space::GM, bytes);
  gm_poison_.for_each_run(bytes, [&](const check::GmPoison::Run& run) {
    pattern.poison.emplace_back(run.bytes.begin - bytes.begin, run.bytes.end - bytes.begin);
  });
  catalog_.writes.add({}, now, pattern);
}

void Cataloguer::launch_begin(const Machine& machine) {
  timer_.launch_begin(machine);
  const size_t index = machine.launches_begun() - 1;
  Launch& launch = launch_.emplace(Launch{trace_.launches()[index].number, next_ordinal()});
  cores_.clear();
  flag_numbers_.clear();
  sites_with_nan_.clear();
  for (const Core* core : machine.cores()) {
    launch.cores.push_back({core->id()});
    cores_.push_back({{nullptr, gm_poison_}});
  }
  if (machine.groups_share_memory()) link_cores(machine);
  for (const auto& [offset, allocation] : machine.gm().allocations()) {
    if (!allocation.freed_at) launch.allocations.push_back(allocation);
  }
  for (const Chunk& chunk : trace_.data_of(index)) {
    decode_data(trace_.file().read(chunk), trace_.vocabulary().spaces, [&](const DataRange& range) {
      if (range.space != Space::GM) return;
      const Span bytes{range.offset, range.offset + std::ssize(range.bytes)};
      catalog_.writes.add({}, When::before(launch.first), start_pattern(Author::Recording, 0, Space::GM, bytes));
    });
  }
}

void Cataloguer::link_cores(const Machine& machine) {
  for (const Core* core : machine.cores()) {
    forget_memory(*core);
    for (const Space peer : kAll<Space>) {
      const Core* owner = is_peer(peer) ? machine.owner_of(peer, *core) : nullptr;
      if (owner != nullptr) cores_[core->slot()].definedness.link(peer, cores_[owner->slot()].definedness);
    }
  }
}

void Cataloguer::forget_memory(const Core& core) {
  cores_[core.slot()].definedness.begin_block(core);
  for (const Space space : kAll<Space>) {
    const int64_t size = core.memory().size(space);
    if (size == 0 || space == Space::SPR) continue;
    start_pattern(Author::BlockStart, 0, space, {0, size}).poison.emplace_back(0, size);
    catalog_.writes.add({space, core.id()}, When::before(next_ordinal()), pattern_);
  }
}

void Cataloguer::block_begin(const Core& core) {
  timer_.block_begin(core);
  CoreState& state = cores_[core.slot()];
  for (const size_t live : state.live_buffers) launch_->cores[core.slot()].buffers[live].gone = next_ordinal();
  state.live_buffers.clear();
  // Before its first block, another core of the group may have written here already.
  if (!core.machine().groups_share_memory() || core.block() >= core.machine().groups()) forget_memory(core);
}

const Core* Cataloguer::owner_of(const Access& access, const Core& core) {
  return is_peer(access.at.space) ? core.machine().owner_of(access.at.space, core) : &core;
}

// A copy of bare bytes keeps the type that they were written with.
std::optional<DType> Cataloguer::type_moved_by(const Step& step, const Core& core) {
  if (const std::optional<DType> stated = stated_type(step.insn, Use::Write)) return stated;
  if (const std::optional<DType> named = catalog_.sources.site(step.site).type) return named;
  const auto [known, is_new] = copied_types_.try_emplace(step.site);
  for (const Access& access : step.touched) {
    if (!is_new || !access.reads()) continue;
    const Write* source = catalog_.writes.last({memory_of(access.at, core), {access.begin(), access.end()}},
                                               When::before(next_ordinal()));
    if (source != nullptr) known->second = source->pattern->type;
  }
  return known->second;
}

uint8_t Cataloguer::number_of_flag(const Insn& insn) {
  const FlagKey key = key_of_flag(insn);
  std::vector<std::string>& names = launch_->flags;
  const auto [entry, is_new] = flag_numbers_.try_emplace(key, std::min<size_t>(names.size(), UINT8_MAX));
  if (is_new && names.size() <= UINT8_MAX) names.push_back(names.size() < UINT8_MAX ? name_of_flag(key) : "a flag");
  return entry->second;
}

Entry& Cataloguer::add_entry(StepId id, SiteId site, const Insn& insn, Fate fate) {
  std::vector<Ordinal>& ordinals = launch_->cores[id.core].ordinals;
  if (ordinals.size() < id.index) ordinals.resize(id.index);
  ordinals[id.index - 1] = next_ordinal();
  if (insn.kind->body != nullptr) {
    for (const SiteId inner : insn.kind->body->sites(insn)) catalog_.function_sites[site].insert(inner);
  }
  const Kind kind = kind_of(insn);
  const uint8_t flag = kind == Kind::Set || kind == Kind::Wait ? number_of_flag(insn) : 0;
  return catalog_.entries.emplace_back(
      Entry{player_.position(), static_cast<uint32_t>(id.index), id.core, kind, fate, false, flag});
}

void Cataloguer::rejected(const Step& step, const Core& core) {
  timer_.rejected(step, core);
  add_entry(step.id, step.site, step.insn, Fate::Rejected);
}

void Cataloguer::before(const Step& step, const Core& core) {
  const auto has_owner = [&](const Access& access) { return owner_of(access, core) != nullptr; };
  if (!step.touched.empty() && std::all_of(step.touched.begin(), step.touched.end(), has_owner))
    cores_[core.slot()].definedness.follow(step);
}

void Cataloguer::after(const Step& step, const Core& core) {
  timer_.after(step, core);
  const Ordinal ordinal = next_ordinal();
  if (add_entry(step.id, step.site, step.insn, Fate::Executed).kind == Kind::Marker) note_marker(step, ordinal);
  if (!step.touched.empty()) note_writes(step, core, ordinal);
}

void Cataloguer::note_marker(const Step& step, Ordinal ordinal) {
  std::vector<BufferLife>& buffers = launch_->cores[step.id.core].buffers;
  const auto* defined = step.insn.as<DefineBuffer>();
  const auto* call = step.insn.as<QueueCall>();
  std::erase_if(cores_[step.id.core].live_buffers, [&](size_t index) {
    BufferLife& life = buffers[index];
    const DefineBuffer& old = life.buffer;
    // A buffer that its pipe has forgotten keeps its name until another replaces it.
    if (call != nullptr && call->space == old.space && call->begin == old.begin && call->op != QueueOp::Forget) {
      life.calls.emplace_back(ordinal, call->op);
      if (call->op == QueueOp::AllocTensor) life.type = call->type;
    }
    const bool replaced =
        defined != nullptr && defined->space == old.space && defined->begin < old.end && old.begin < defined->end;
    if (replaced) life.gone = ordinal;
    return replaced;
  });
  if (defined == nullptr) return;
  cores_[step.id.core].live_buffers.push_back(buffers.size());
  buffers.push_back({*defined, step.site, ordinal});
}

void Cataloguer::note_writes(const Step& step, const Core& core, Ordinal ordinal) {
  const std::optional<DType> type = type_moved_by(step, core);
  note_data_hints(step, core, type, *launch_);
  for (const Access& access : step.touched) {
    if (!access.writes()) continue;
    pattern_.author = Author::Instruction;
    pattern_.site = step.site_of(access);
    pattern_.type = access.site != 0 ? catalog_.sources.site(access.site).type : type;
    if (const std::optional<DType> own = type_in_threads(step, access)) pattern_.type = own;
    pattern_.access = access;
    pattern_.access.at.space = home_of(access.at.space);
    pattern_.poison.clear();
    if (const Core* owner = owner_of(access, core)) {
      cores_[owner->slot()].definedness.for_each_undefined(pattern_.access, [&](Span bytes) {
        pattern_.poison.emplace_back(bytes.begin - access.begin(), bytes.end - access.begin());
      });
    }
    catalog_.writes.add(memory_of(access.at, core), When::after(ordinal), pattern_);
    if (pattern_.type && !sites_with_nan_.contains(pattern_.site) &&
        holds_nan(access, *pattern_.type, core.memory().at(access.at) - access.begin())) {
      sites_with_nan_.insert(pattern_.site);
      catalog_.entries.back().first_nan = true;
    }
  }
}

void Cataloguer::launch_end(const Machine& machine, LaunchEnd end) {
  close_launch(machine, end, player_.position() - 1);
}

void Cataloguer::close_launch(const Machine& machine, LaunchEnd end, uint64_t position) {
  for (const Core* core : machine.cores()) {
    std::map<uint64_t, const Queued*> pending;
    for (const Pipe pipe : kAll<Pipe>) {
      for (const Queued& queued : core->queue(pipe)) pending[queued.index] = &queued;
    }
    for (const auto& [index, queued] : pending) {
      add_entry({core->slot(), index}, queued->site, queued->insn(), Fate::Pending).position = position;
    }
  }
  timer_.launch_end(machine, end);
  Launch& launch = *launch_;
  launch.end = next_ordinal();
  launch.timing = std::move(timer_.launches().back());
  timer_.launches().clear();
  for (size_t slot = 0; slot < launch.cores.size(); ++slot) {
    // The timing pass issues nothing behind a scalar instruction that is stuck, where a trace may.
    launch.timing.cores[slot].steps.resize(launch.cores[slot].ordinals.size(),
                                           {.issue = static_cast<Cycles>(launch.timing.cycles)});
  }
  if (launch.end != launch.first) catalog_.launches.push_back(std::move(launch));
  launch_.reset();
}

void Cataloguer::finish() {
  if (launch_) close_launch(player_.machine(), LaunchEnd::Interrupted, player_.position());
  const std::optional<EndRecord>& end = trace_.end();
  catalog_.findings = resolve_findings(end ? end->findings : player_.findings().list(), trace_.sites());
  std::stable_sort(catalog_.findings.begin(), catalog_.findings.end(), [](const Finding& one, const Finding& other) {
    return std::pair(one.severity, one.kind != FindingKind::Deadlock) <
           std::pair(other.severity, other.kind != FindingKind::Deadlock);
  });

  std::vector<std::string>& caveats = catalog_.caveats;
  if (!end) caveats.emplace_back("The run was killed, so the trace ends early and lacks the checker's findings.");
  if (!trace_.run().checked) caveats.emplace_back("The run had --no-check, so races were not looked for.");
  if (player_.mismatch()) {
    caveats.emplace_back(
        "This ascemu computes other results than the one that recorded the trace; `ascemu replay` "
        "shows where.");
  }
}

}  // namespace ascemu::debug
