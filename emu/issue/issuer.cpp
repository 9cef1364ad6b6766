#include "emu/issue/issuer.h"

#include <xxhash.h>

#include <cstring>

namespace ascemu {
namespace {

// The start of each access then arrives while the step is being checked.
void prefetch_gm(const Footprint& touched, const MemoryView& memory) {
  constexpr int64_t kMostBytes = 1024;
  for (const Access& access : touched) {
    // A longer one is mostly read ahead, or written past the caches.
    if (access.at.space != Space::GM || access.bytes > kMostBytes) continue;
    const std::byte* first = memory.at(access.at);
    for (int64_t done = 0; done < access.bytes; done += kCacheLineBytes) __builtin_prefetch(first + done);
  }
}

}  // namespace

void Issuer::begin_block(Core& core) {
  core_ = &core;
  on_chip_sync_.begin_block(core.memory().generation());
  gm_sync_.begin_block(core.memory().generation());
  has_short_path_ = core.machine().has_short_path();
  runs_.reset();
}

// Every call here is the last thing that its caller does, so none of them needs a frame of its own.
void Issuer::issue(const Insn& insn, SiteId site) {
  if (!has_short_path_ || thread_.slice_is_over() || !dispatcher_.is_idle()) return issue_in_full(insn, site);
  if (insn.kind->touch != nullptr) return issue_work(insn, site);
  if (runs_.any_open()) return issue_in_full(insn, site);
  const auto control = [&]<class Control>(const Control&) {
    issue_control<Control>(insn, site);
    return true;
  };
  if (!visit_frequent(insn, control)) issue_in_full(insn, site);
}

template <class Control>
[[gnu::noinline]] void Issuer::issue_control(const Insn& insn, SiteId site) {
  const Control& known = *static_cast<const Control*>(insn.data);
  if (!core_->try_at_once(known, site)) return issue_in_full(insn, site);
  thread_.count_instruction();
  on_chip_sync_.note_sync(Insn::of(known));
  gm_sync_.note_sync(Insn::of(known));
  spins_.note_step(Insn::of(known), known.pipe());
}

template <class Issue>
[[gnu::always_inline]] inline void Issuer::insert_sync(EnumSet<Pipe> conflicts, Pipe pipe, Issue&& issue) {
  for (const Pipe earlier : kAll<Pipe>) {
    if (!conflicts.contains(earlier)) continue;
    if (earlier != pipe) {
      const Flag flag{earlier, pipe, kPrivateEventId, SyncAuthor::AutoSync};
      issue(SetFlag{flag});
      issue(WaitFlag{flag});
    } else {
      issue(Barrier{earlier, SyncAuthor::AutoSync});
    }
  }
}

[[gnu::always_inline]] inline void Issuer::note_scalar_access(const Footprint& touched, SiteId site) {
  const Access& access = *touched.begin();
  scalar_access_.at = access.at;
  scalar_access_.use = access.use;
  scalar_access_.span = scalar_access_.bytes = access.bytes;
  scalar_site_ = site;
}

[[gnu::always_inline]] inline bool Issuer::try_work(const Insn& insn, SiteId site) {
  if (runs_.any_open() && !runs_.may_pass(insn)) return false;
  const Plan* plan = insn.payload.empty() ? plans_->find(insn, site, *core_) : nullptr;
  if (plan == nullptr) return false;
  const Pipe pipe = plan->pipe();
  const Footprint& touched = plan->touched();
  if (plan->touches_gm()) prefetch_gm(touched, core_->memory());
  const bool synced_in_gm = plan->is_synced_in_gm();
  EnumSet<Pipe> conflicts;
  if (plan->is_synced_on_chip()) conflicts = on_chip_sync_.conflicts_of(pipe, touched);
  if (synced_in_gm) conflicts = conflicts | gm_sync_.conflicts_of(pipe, touched);
  if (!conflicts.empty() && runs_.any_open()) return false;
  // The flags that are yet to come can only take doubts away.
  if (plan->touches_gm() && dispatcher_.is_in_doubt(touched, site, pipe)) return false;
  if ((plan->touches_gm() || thread_.has_turn()) && !thread_.try_turn_for(touched)) return false;

  if (!conflicts.empty()) {
    insert_sync(conflicts, pipe, [&](const auto& sync) {
      core_->try_at_once(sync, site);
      on_chip_sync_.note_sync(Insn::of(sync));
      gm_sync_.note_sync(Insn::of(sync));
    });
  }
  if (plan->is_synced_on_chip()) on_chip_sync_.note_accesses(pipe, touched);
  if (synced_in_gm) gm_sync_.note_accesses(pipe, touched);
  spins_.note_step(insn, pipe);
  if (pipe == Pipe::S) note_scalar_access(touched, site);
  core_->execute(*plan, site);
  return true;
}

[[gnu::noinline]] void Issuer::issue_work(const Insn& insn, SiteId site) {
  try_work(insn, site) ? thread_.count_instruction() : issue_in_full(insn, site);
}

[[gnu::noinline]] void Issuer::issue_in_full(const Insn& insn, SiteId site) {
  if (runs_.any_open() && (thread_.slice_is_over() || !runs_.may_pass(insn))) close_runs();
  if (thread_.slice_is_over()) {
    // Another core may be waiting for work that a lazy order has left in a queue.
    dispatcher_.flush();
    thread_.pause(CoreThread::State::Runnable);
  } else {
    thread_.count_instruction();
  }
  decoded_.insn = insn;
  decoded_.site = site;
  core_->decode(decoded_);
  const Pipe pipe = decoded_.pipe;
  spins_.note_step(insn, pipe);
  if (!decoded_.touched.empty() && !decoded_.fatal) {
    if (pipe == Pipe::S) note_scalar_access(decoded_.touched, site);
    if (has_short_path_ && dispatcher_.is_idle()) plans_->learn(decoded_, *core_);
    const EnumSet<Pipe> conflicts =
        on_chip_sync_.conflicts_of(pipe, decoded_.touched) | gm_sync_.conflicts_of(pipe, decoded_.touched);
    if (!conflicts.empty() && runs_.any_open()) close_runs();
    insert_sync(conflicts, pipe, [&](const auto& sync) {
      inserted_.insn = Insn::of(sync);
      inserted_.site = site;
      inserted_.pipe = sync.pipe();
      dispatch(inserted_);
    });
  }
  dispatch(decoded_);
}

void Issuer::dispatch(Decoded& decoded) {
  if (decoded.fatal || decoded.insn.kind->marker) return dispatcher_.dispatch(decoded);
  if (decoded.touched.empty()) {
    on_chip_sync_.note_sync(decoded.insn);
    gm_sync_.note_sync(decoded.insn);
  } else {
    on_chip_sync_.note_accesses(decoded.pipe, decoded.touched);
    gm_sync_.note_accesses(decoded.pipe, decoded.touched);
  }
  dispatcher_.dispatch(decoded);
}

// A run needs a core on which nothing else can happen until it is closed.
void Issuer::offer_run(uint32_t key, int64_t limit) {
  if (thread_.has_turn() || !core_->drained() || scalar_access_.at.space != Space::UB) return;
  if (runs_.is_open(key)) close_runs();
  if (runs_.note(scalar_access_, key)) runs_.open(scalar_access_, scalar_site_, key, limit, *core_, on_chip_sync_);
}

void Issuer::close_runs() {
  for (const auto& [access, stores, site] : runs_.close_all()) {
    const std::byte* values = core_->memory().at(access.at);
    const size_t bytes = size_t{access.bytes} * access.count;
    const ScalarLoad load{access};
    ScalarStore store{access};
    std::memcpy(&store.value, values, access.bytes);
    Decoded decoded{stores ? Insn::of(store) : Insn::of(load), site};
    if (stores && access.count > 1) decoded.insn.payload = {values, bytes};
    if (!stores) spins_.note_input(XXH3_64bits_withSeed(values, bytes, access.at.offset));
    core_->decode(decoded);
    dispatch(decoded);
  }
}

}  // namespace ascemu
