#include "emu/issue/runner.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "emu/base/per_thread.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/marker.h"

namespace ascemu {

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
  crash_.reset();
  clock_reads_ = 0;
  dispatcher_.begin_launch(core, schedule);
  schedule_ = schedule;
  open_body_ = nullptr;
  functions_.begin_launch(core);
  if (threads_ != nullptr) threads_->begin_launch(core, schedule);
  thread_.start([this, &body] { run_blocks(body); });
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
    issuer_.begin_block(*core_);
    spins_.reset(*core_);
    locals_.clear();
    ub_pointers().clear();
    core_->begin_block(block);
    body(kind);
    issuer_.close_runs();
    dispatcher_.drain_all();
    core_->end_block();
  }
}

SimtIssuer* Runner::make_threads() {
  threads_ =
      std::make_unique<SimtIssuer>(SimtIssuer::Parts{thread_, dispatcher_, issuer_, sites_, ub_pointers(), open_body_});
  threads_->begin_launch(*core_, schedule_);
  return threads_.get();
}

bool Runner::can_go_on() const {
  if (state() == State::Runnable) return true;
  if (state() != State::Blocked && state() != State::Polling) return false;
  if (state() == State::Polling && gm_epoch_ != core_->machine().gm_epoch()) return true;
  return std::any_of(kAll<Pipe>.begin(), kAll<Pipe>.end(), [this](Pipe pipe) { return core_->can_advance(pipe); });
}

void Runner::run_slice(bool has_turn) {
  if (const uint64_t epoch = core_->machine().gm_epoch(); std::exchange(gm_epoch_, epoch) != epoch) {
    spins_.reset(*core_);
  }
  issuer_.use_plans(per_thread([] { return SitePlans(); }));
  current_ = this;
  ascemu_running_memories = &core_->memory();
  thread_.run_slice(has_turn);
  current_ = nullptr;
  if (crash_) report_crash(*crash_, thread_.fiber(), sites_, *core_);
  if (state() == State::Runnable) spins_.end_slice();
}

void Runner::issue_in_turn(const Insn& insn, const void* frame) {
  if (threads_ != nullptr && threads_->is_running()) return issue(insn, frame);
  // What may pause comes first.
  issuer_.close_runs();
  dispatcher_.flush();
  if (thread_.slice_is_over()) thread_.pause(State::Runnable);
  if (!thread_.has_turn()) thread_.pause(State::WantsTurn);
  issue(insn, frame);
}

[[gnu::noinline]] uint64_t Runner::load(const ScalarLoad& load) {
  const auto* frame = static_cast<const std::byte*>(__builtin_frame_address(0));
  if (const std::optional<uint64_t> value = open_body_ != nullptr ? open_body_->load(load, frame) : std::nullopt)
    return *value;
  const SiteId site = site_of(frame);
  issuer_.issue(Insn::of(load), site);
  uint64_t value = 0;
  std::memcpy(&value, core_->memory().at(load.at), load.bytes);

  const auto hash_state = [&] {
    return locals_.hash(XXH3_64bits(frame, static_cast<const std::byte*>(sites_.outermost()) - frame));
  };
  if (spins_.spinning(mix(mix(site, load.at.offset), value), hash_state)) {
    issuer_.issue(Insn::of(Polling{}), site);
    dispatcher_.flush();
    thread_.pause(State::Polling);
  }
  return value;
}

bool Runner::peek(const Ref& from, std::span<std::byte> to) {
  dispatcher_.flush();
  const auto bytes = static_cast<int64_t>(to.size());
  const bool inside = from.space == Space::GM
                          ? core_->machine().gm().holds(from.offset, bytes)
                          : from.offset >= 0 && bytes >= 0 && bytes <= core_->memory().size(from.space) - from.offset;
  if (inside && (open_body_ == nullptr || !open_body_->peek(from, to)))
    std::memcpy(to.data(), core_->memory().at(from), to.size());
  return inside;
}

uint64_t Runner::read_clock() {
  spins_.note_clock_read();
  return core_->issued() + ++clock_reads_;
}

void Runner::crash(const Crash& crash) {
  crash_ = crash;
  thread_.halt();
}

}  // namespace ascemu
