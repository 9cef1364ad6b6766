#include "emu/issue/issuer.h"

#include <xxhash.h>

#include <cstring>

namespace ascemu {

void Issuer::begin_block(Core& core) {
  core_ = &core;
  on_chip_sync_.reset();
  gm_sync_.reset();
  loops_.begin_block(core);
  runs_.reset();
}

void Issuer::leave_shortcuts() {
  loops_.interrupt();
  close_runs();
}

// The steps of an instruction are inlined here and in Core, since a flag or a marker costs less than their calls would.
void Issuer::issue(const Insn& insn, SiteId site) {
  if (runs_.any_open() && (thread_.slice_is_over() || !runs_.may_pass(insn))) close_runs();
  if (thread_.slice_is_over()) {
    // Another core may be waiting for work that a lazy order has left in a queue.
    dispatcher_.flush();
    thread_.pause(CoreThread::State::Runnable);
  } else {
    thread_.count_instruction();
  }
  if (loops_.in_loop()) {
    if (repeat(insn, site)) return;
    loops_.interrupt();
  }
  decoded_.insn = insn;
  decoded_.site = site;
  core_->decode(decoded_);
  latest_ = &decoded_;
  spins_.note_step(decoded_);
  if (!decoded_.touched.empty() && !decoded_.fatal) {
    const EnumSet<Pipe> through_gm = conflicts_in_gm(decoded_);
    const EnumSet<Pipe> conflicts = through_gm | on_chip_sync_.conflicts_of(decoded_);
    if (!conflicts.empty()) insert_sync(conflicts);
    if (!through_gm.empty()) loops_.interrupt();
  }
  dispatch_and_note(decoded_, false);
}

void Issuer::insert_sync(EnumSet<Pipe> conflicts) {
  if (runs_.any_open()) close_runs();
  const auto insert = [this](const auto& sync) {
    inserted_.insn = Insn::of(sync);
    inserted_.site = decoded_.site;
    inserted_.pipe = sync.pipe();
    dispatch_and_note(inserted_, true);
  };
  for (const Pipe earlier : kAll<Pipe>) {
    if (!conflicts.contains(earlier)) continue;
    if (earlier != decoded_.pipe) {
      const Flag flag{earlier, decoded_.pipe, kPrivateEventId, SyncAuthor::AutoSync};
      insert(SetFlag{flag});
      insert(WaitFlag{flag});
    } else if (!core_->memory().generation().in_order_pipes.contains(earlier)) {
      insert(Barrier{earlier, SyncAuthor::AutoSync});
    }
  }
}

[[gnu::always_inline]] inline void Issuer::dispatch_and_note(Decoded& decoded, bool inserted) {
  dispatch(decoded) && !runs_.any_open() ? loops_.note(decoded, inserted) : loops_.interrupt();
}

[[gnu::always_inline]] inline bool Issuer::dispatch(Decoded& decoded) {
  if (!decoded.insn.kind->marker && !decoded.fatal) {
    on_chip_sync_.note(decoded);
    if (decoded.pipe != Pipe::V || decoded.touched.empty()) gm_sync_.note(decoded);
  }
  return dispatcher_.dispatch(decoded);
}

[[gnu::noinline]] bool Issuer::learn_stack(Iteration::Entry& entry, SiteCache& sites, const void* frame) {
  if (sites.site_of(frame) != entry.decoded.site) return false;
  entry.stack = sites.hash_of(frame);
  return true;
}

[[gnu::always_inline]] inline void Issuer::repeat_step(Decoded& decoded) {
  if (!decoded.insn.kind->marker) gm_sync_.note(decoded);
  loops_.iteration().run(decoded);
}

bool Issuer::repeat(const Insn& insn, SiteId site) {
  Decoded* decoded = loops_.match(insn, site, decoded_);
  if (decoded == nullptr) return false;
  if (!decoded->touched.empty()) {
    if (!conflicts_in_gm(*decoded).empty()) return false;
    // Other cores may write during this, so it comes before the next question.
    thread_.take_turn_for(decoded->touched);
    if (dispatcher_.is_in_doubt(*decoded)) return false;
  }
  while (loops_.iteration().next().inserted) repeat_step(loops_.iteration().next().decoded);
  repeat_step(*decoded);
  latest_ = decoded;
  spins_.note_step(*decoded);
  return true;
}

// A run needs a core on which nothing else can happen until it is closed.
void Issuer::offer_run(uint32_t key, int64_t limit) {
  if (thread_.has_turn() || !core_->drained()) return;
  if (latest_->touched.empty() || latest_->touched.begin()->at.space != Space::UB) return;
  if (runs_.is_open(key)) close_runs();
  if (!runs_.note(*latest_, key)) return;
  loops_.interrupt();
  runs_.open(*latest_, key, limit, *core_, on_chip_sync_);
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
