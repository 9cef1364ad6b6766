#include "emu/issue/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include "emu/machine/machine.h"
#include "isa/model/insn/marker.h"

namespace ascemu {
namespace {

// Long enough that a core's memories stay in the host's cache, short enough to bound the checker's logs.
constexpr int32_t kSliceInstructions = 4096;
constexpr int64_t kTurnCreditBytes = 16384;

}  // namespace

constinit thread_local Runner* Runner::current_ = nullptr;

// For gdb's printers: where each memory of the running core starts.
extern "C" {
[[gnu::tls_model("initial-exec")]] constinit thread_local const MemoryView* ascemu_running_memories = nullptr;
}

void Runner::start(Core& core, std::span<const std::unique_ptr<Runner>> all, const KernelBody& body,
                   Schedule schedule) {
  core_ = &core;
  all_ = all;
  outbox_.clear();
  borrowed_site_ = 0;
  state_ = State::Runnable;
  crash_.reset();
  clock_reads_ = function_depth_ = 0;
  recorder_.expect_nothing();
  ub_hash_ = 0;
  order_ = PipeOrder(schedule, core.slot());
  fiber_.start([this, &body] { run_blocks(body); });
}

[[gnu::noinline]] void Runner::run_blocks(const KernelBody& body) {
  sites_.set_outermost(__builtin_frame_address(0));
  const Machine& machine = core_->machine();
  const LaunchInfo& launch = machine.launch();
  const CoreKind kind = core_->id().kind;
  for (uint32_t block = machine.group_of(core_->slot()); block < launch.blocks; block += machine.groups()) {
    block_ = {&machine.chip(),   &core_->registers(), block,
              launch.blocks,     core_->sub_block(),  kind == CoreKind::AIV ? launch.vector_ratio : 1U,
              launch.cube_ratio, launch.vector_ratio, launch.dynamic_ub_bytes};
    on_chip_sync_.reset();
    gm_sync_.reset();
    loops_.begin_block(*core_);
    runs_.reset();
    polls_.reset();
    locals_.clear();
    ub_pointers().clear();
    core_->begin_block(block);
    body(kind);
    loops_.interrupt();
    close_runs();
    for (flush_pipes(); !core_->drained(); flush_pipes()) pause(State::Blocked);
    core_->end_block();
  }
  state_ = State::Done;
}

bool Runner::can_go_on() const {
  if (state_ == State::Runnable) return true;
  if (state_ != State::Blocked && state_ != State::Polling) return false;
  if (state_ == State::Polling && gm_epoch_ != core_->machine().gm_epoch()) return true;
  return std::any_of(kAll<Pipe>.begin(), kAll<Pipe>.end(), [this](Pipe pipe) { return core_->can_advance(pipe); });
}

void Runner::run_slice(bool has_turn) {
  has_turn_ = has_turn;
  budget_ = kSliceInstructions;
  if (const uint64_t epoch = core_->machine().gm_epoch(); epoch != gm_epoch_) {
    gm_epoch_ = epoch;
    polls_.reset();
  }
  current_ = this;
  ascemu_running_memories = &core_->memory();
  fiber_.resume();
  current_ = nullptr;
  if (crash_) report_crash(*crash_);
}

void Runner::pause(State state) {
  state_ = state;
  fiber_.pause();
  state_ = State::Runnable;
}

void Runner::halt() {
  pause(State::Faulted);
  __builtin_unreachable();
}

void Runner::issue(const Insn& insn, const void* frame) {
  const auto* store = insn.as<ScalarStore>();
  if (store != nullptr && in_function(store->at)) return store_in_function(*store, frame);
  issue_at(insn, site_of(frame));
}

// The steps of an instruction are inlined here and in Core, since a flag or a marker costs less than their calls would.
void Runner::issue_at(const Insn& insn, SiteId site) {
  if (runs_.any_open() && (budget_ <= 0 || !runs_.may_pass(insn))) close_runs();
  if (--budget_ < 0) {
    // Another core may be waiting for work that a lazy order has left in a queue.
    flush_pipes();
    pause(State::Runnable);
  }
  if (loops_.in_loop()) {
    if (repeat(insn, site)) return;
    loops_.interrupt();
  }
  decoded_.insn = insn;
  decoded_.site = site;
  core_->decode(decoded_);
  latest_ = &decoded_;
  if (!decoded_.touched.empty() && !decoded_.fatal) {
    const EnumSet<Pipe> through_gm = conflicts_in_gm(decoded_);
    const EnumSet<Pipe> conflicts = through_gm | on_chip_sync_.conflicts_of(decoded_);
    if (!conflicts.empty()) insert_sync(conflicts);
    if (!through_gm.empty()) loops_.interrupt();
  }
  dispatch_and_note(decoded_, false);
}

// A run needs a core on which nothing else can happen until it is closed.
void Runner::offer_run(uint32_t key, int64_t limit) {
  if (function_depth_ > 0 || has_turn_ || !core_->drained()) return;
  if (latest_->touched.empty() || latest_->touched.begin()->at.space != Space::UB) return;
  if (runs_.is_open(key)) close_runs();
  if (!runs_.note(*latest_, key)) return;
  loops_.interrupt();
  runs_.open(*latest_, key, limit, *core_, on_chip_sync_);
}

void Runner::close_runs() {
  for (const auto& [access, stores, site] : runs_.close_all()) {
    const std::byte* values = core_->memory().at(access.at);
    const size_t bytes = size_t{access.bytes} * access.count;
    const ScalarLoad load{access};
    ScalarStore store{access};
    std::memcpy(&store.value, values, access.bytes);
    Decoded decoded{stores ? Insn::of(store) : Insn::of(load), site};
    if (stores && access.count > 1) decoded.insn.payload = {values, bytes};
    if (!stores) polls_.note(XXH3_64bits(values, bytes));
    core_->decode(decoded);
    dispatch(decoded);
  }
}

void Runner::insert_sync(EnumSet<Pipe> conflicts) {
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
    } else if (!block_.chip->generation.in_order_pipes.contains(earlier)) {
      insert(Barrier{earlier, SyncAuthor::AutoSync});
    }
  }
}

[[gnu::always_inline]] inline void Runner::dispatch_and_note(Decoded& decoded, bool inserted) {
  dispatch(decoded) && !runs_.any_open() ? loops_.note(decoded, inserted) : loops_.interrupt();
}

[[gnu::always_inline]] inline bool Runner::dispatch(Decoded& decoded) {
  if (decoded.fatal) {
    core_->execute(decoded);
    halt();
  }
  const Pipe pipe = decoded.pipe;
  if (!decoded.insn.kind->marker) {
    on_chip_sync_.note(decoded);
    if (pipe != Pipe::V || decoded.touched.empty()) gm_sync_.note(decoded);
  }
  if ((order_.eager() || pipe == Pipe::S) && core_->queue(pipe).empty() && core_->can_execute(decoded.insn)) {
    if (!decoded.touched.empty()) take_turn_for(decoded.touched);
    if (!core_->execute(decoded)) halt();
  } else {
    core_->enqueue(decoded);
  }
  if (core_->drained()) return true;
  work_off_queues();
  return false;
}

[[gnu::noinline]] void Runner::work_off_queues() {
  while (!core_->queue(Pipe::S).empty()) {
    const std::optional<Pipe> next = order_.forced(*core_);
    next ? advance(*next) : pause(State::Blocked);
  }
  while (const std::optional<Pipe> next = order_.unforced(*core_)) advance(*next);
}

void Runner::advance(Pipe pipe) {
  take_turn_for(core_->queue(pipe).front().touched);
  if (!core_->advance(pipe)) halt();
}

void Runner::flush_pipes() {
  while (const std::optional<Pipe> next = order_.forced(*core_)) advance(*next);
}

void Runner::take_turn_for(const Footprint& touched) {
  if (std::ranges::any_of(touched, takes_turn)) {
    if (!has_turn_) pause(State::WantsTurn);
    turn_credit_ = kTurnCreditBytes;
  } else if (has_turn_) {
    // Other work is better done beside other cores, but a dense run of small stores should not take a round each.
    for (const Access& access : touched) turn_credit_ -= kCacheLineBytes + access.total_bytes();
    if (turn_credit_ < 0) pause(State::Runnable);
  }
}

[[gnu::noinline]] uint64_t Runner::load(const ScalarLoad& load) {
  const auto* frame = static_cast<const std::byte*>(__builtin_frame_address(0));
  if (in_function(load.at)) return load_in_function(load, frame);
  const SiteId site = site_of(frame);
  issue_at(Insn::of(load), site);
  uint64_t value = 0;
  std::memcpy(&value, core_->memory().at(load.at), load.bytes);

  const auto hash_state = [&] {
    return locals_.hash(XXH3_64bits(frame, static_cast<const std::byte*>(sites_.outermost()) - frame));
  };
  // A loop that iterates on vectors until they converge makes its progress in UB alone.
  const auto ub_is_still = [this] {
    const uint64_t hash = XXH3_64bits(host_ub(), core_->memory().size(Space::UB));
    return std::exchange(ub_hash_, hash) == hash;
  };
  if (polls_.spinning(mix(mix(site, load.at.offset), value), hash_state) && ub_is_still()) {
    issue_at(Insn::of(Polling{}), site);
    flush_pipes();
    pause(State::Polling);
  }
  return value;
}

bool Runner::peek(const Ref& from, std::span<std::byte> to) {
  flush_pipes();
  const auto bytes = static_cast<int64_t>(to.size());
  const bool inside = from.space == Space::GM
                          ? core_->machine().gm().holds(from.offset, bytes)
                          : from.offset >= 0 && bytes >= 0 && bytes <= core_->memory().size(from.space) - from.offset;
  if (inside && in_function(from)) {
    peek_in_function(from.offset, to);
  } else if (inside) {
    std::memcpy(to.data(), core_->memory().at(from), to.size());
  }
  return inside;
}

uint64_t Runner::read_clock() {
  const uint64_t now = core_->issued() + ++clock_reads_;
  polls_.note(now);
  return now;
}

void Runner::crash(const Crash& crash) {
  crash_ = crash;
  halt();
}

void Runner::report_crash(const Crash& crash) {
  Diagnostic diagnostic{{}, FindingKind::BadOperand};
  std::string text;
  if (fiber_.guards(crash.address)) {
    diagnostic.kind = FindingKind::OutOfBounds;
    text = fmt::format("the kernel overflowed its stack of {} MiB{}remove the recursion, or move large arrays into UB",
                       Fiber::kStackBytes >> 20, '\0');
  } else if (crash.signal == SIGSEGV || crash.signal == SIGBUS) {
    diagnostic.kind = FindingKind::OutOfBounds;
    text = fmt::format("the kernel crashed on an address that is in no memory{}check the pointer and its offset", '\0');
  } else if (crash.signal == SIGFPE) {
    text = fmt::format("the kernel crashed in an integer division{}check for a divisor of zero", '\0');
  } else {
    text = fmt::format("the kernel crashed: {}{}look for a trap, a failed assertion or a missing return",
                       strsignal(crash.signal), '\0');
  }
  const auto* outermost = static_cast<const std::byte*>(sites_.outermost());
  const bool on_stack = crash.frame < outermost && crash.frame > outermost - Fiber::kStackBytes / 2;
  // Sites are return addresses, which are looked up one byte earlier.
  Decoded decoded{{&KindOf<Diagnostic>::value, &diagnostic, std::as_bytes(std::span(text))},
                  sites_.intern(on_stack ? crash.frame : outermost, crash.pc + 1)};
  core_->decode(decoded);
  core_->execute(decoded);
}

}  // namespace ascemu
