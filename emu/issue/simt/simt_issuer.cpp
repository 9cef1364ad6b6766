#include "emu/issue/simt/simt_issuer.h"

#include <cstring>

#include "emu/execute/simt/arithmetic.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/scalar.h"

// In guard_calls.cpp, where the scalar unit's raw pointers call it.
extern "C" void ascemu_check_origin(uint64_t origin, uint64_t address);

namespace ascemu {
namespace {

bool is_emulated_address(uintptr_t address) {
  return address < kLocalPointerLimit || address - ascemu_gm_base < kGmWindowBytes;
}

[[noreturn]] void refuse_in_thread() {
  shim::fail(FindingKind::BadOperand, "pass the function pointers, from GetPhyAddr, and make this call outside it",
             "a SIMT function cannot use tensors, queues or the instructions of the other pipes");
}

}  // namespace

void SimtIssuer::begin_launch(Core& core, Schedule schedule) {
  core_ = &core;
  block_.begin_launch(schedule, core.slot());
  remarks_.clear();
  // A place of a library that has been unloaded may lie where one of the next does.
  known_sites_.clear();
  for (SimtWindow* window : std::exchange(open_windows_, {})) *window = {};
}

void SimtIssuer::run(const SimtCall& call, const void* frame) {
  constexpr uint32_t kPhasesPerRound = 1024;
  if (parts_.open_body != nullptr) {
    shim::fail(FindingKind::BadOperand, "call it from the kernel's own code",
               "a SIMT function is called inside a vector function");
  }
  parts_.issuer.close_runs();
  if (parts_.thread.slice_is_over()) parts_.thread.pause(CoreThread::State::Runnable);
  parts_.dispatcher.drain(Pipe::V);
  if (!parts_.thread.has_turn()) parts_.thread.pause(CoreThread::State::WantsTurn);
  state_.block_size = call.block_size;
  state_.block_index = call.block_index;
  state_.grid_size = call.grid_size;
  arguments_ = call.arguments;
  call_frame_ = frame;
  call_site_ = loop_site_ = parts_.sites.site_of(frame);
  log_.begin_function(core_->machine().gm().base());
  idle_.reset();
  busy_wait_ = {};
  block_.start(call.entry);
  for (uint32_t phases = 1; !run_phase({.block_size = call.block_size, .ub_bytes = call.ub_bytes}); ++phases) {
    // Only the end of a round shows progress and notices an interrupt.
    if (phases % kPhasesPerRound == 0) parts_.thread.pause(CoreThread::State::Runnable);
    if (!parts_.thread.has_turn()) parts_.thread.pause(CoreThread::State::WantsTurn);
  }
}

bool SimtIssuer::run_phase(SimtPhase phase) {
  const auto is_recorder = [](const Observer* observer) { return observer->serial(); };
  log_.begin_phase(block_.log_room(), std::ranges::any_of(core_->machine().observers(), is_recorder));
  const uint32_t ended_before = block_.ended_threads();
  parts_.open_body = this;
  phase.end = block_.run();
  parts_.open_body = nullptr;
  decoded_.insn = {&KindOf<SimtPhase>::value, &phase, log_.end_phase(phase, core_->memory())};
  const IdleWatch::Verdict verdict = judge(phase, ended_before);
  decoded_.site = verdict == IdleWatch::Verdict::Stuck ? log_.poll_site().value_or(loop_site_) : call_site_;
  core_->decode(decoded_);
  parts_.thread.count_instruction(1 + phase.accesses / kWarpThreads);
  if (!core_->execute(decoded_)) parts_.thread.halt();
  if (phase.end == PhaseEnd::Function) {
    block_.finish();
    for (SimtWindow* window : open_windows_) *window = {};
    open_windows_.clear();
  }
  for (const Queued& remark : std::exchange(remarks_, {})) parts_.issuer.issue(remark.insn(), remark.site);
  parts_.issuer.close_runs();
  if (verdict != IdleWatch::Verdict::Busy) wait_for_memory(verdict);
  return phase.end == PhaseEnd::Function;
}

IdleWatch::Verdict SimtIssuer::judge(const SimtPhase& phase, uint32_t ended_before) {
  const uint64_t epoch = core_->machine().gm_epoch();
  const bool gets_on = log_.changed_memory() || block_.ended_threads() != ended_before;
  if (std::exchange(gm_epoch_, epoch) != epoch || gets_on) idle_.reset();
  const bool only_writes = log_.changed_memory() && block_.ended_threads() == ended_before;
  watched_ = only_writes ? log_.hash_watched(core_->memory()) : std::nullopt;
  const IdleWatch::Verdict busy = busy_wait_.judge(watched_, log_, phase.accesses);
  return gets_on ? busy : idle_.judge(log_, block_, phase.accesses);
}

void SimtIssuer::wait_for_memory(IdleWatch::Verdict verdict) {
  const uint64_t executed = core_->executed();
  parts_.dispatcher.flush();
  if (core_->executed() != executed) return idle_.reset();
  if (verdict == IdleWatch::Verdict::Idle) return parts_.thread.pause(CoreThread::State::Runnable);
  if (!log_.touched_gm()) {
    using std::string_view_literals::operator""sv;
    constexpr std::string_view kOnUb =
        "threads loop here for ever, waiting for a change in UB that none of them makes\0check the loop's condition; "
        "ascemu does not model a scalar unit that works beside a SIMT function, which it runs to its end first"sv;
    constexpr std::string_view kOnNothing =
        "threads loop here for ever, without touching memory\0check the loop's condition; to wait for a flag, read it "
        "inside the loop, through a volatile pointer"sv;
    const Diagnostic diagnostic{{}, FindingKind::Deadlock};
    parts_.issuer.issue(
        {&KindOf<Diagnostic>::value, &diagnostic, std::as_bytes(std::span(log_.is_empty() ? kOnNothing : kOnUb))},
        decoded_.site);
  }
  // Threads that write while they wait would wake one another for ever.
  if (watched_) watched_ = log_.hash_watched(core_->memory());
  do {
    parts_.thread.pause(CoreThread::State::Polling);
  } while (watched_ && watched_ == log_.hash_watched(core_->memory()));
  idle_.reset();
}

// The loop may touch no memory, and then only the end of a phase shows whether it gets anywhere.
void SimtIssuer::note_long_loop(const void* frame) {
  loop_site_ = site_of(frame);
  log_.cut();
}

bool SimtIssuer::take(const Insn& insn, const void* frame) {
  // The threads' cache is not modelled.
  if (insn.as<CacheFlush>() != nullptr) return true;
  const auto* diagnostic = insn.as<Diagnostic>();
  if (!insn.kind->marker && insn.as<Print>() == nullptr) refuse_in_thread();
  remarks_.push_back(Queued::of(insn, 0, site_of(frame), {}));
  constexpr size_t kMostRemarks = 4096;
  if (remarks_.size() >= kMostRemarks) log_.cut();
  if (diagnostic != nullptr && diagnostic->severity == Severity::Error && !diagnostic->goes_on) block_.stop();
  return true;
}

std::optional<uint64_t> SimtIssuer::load(const ScalarLoad& /*load*/, const void* /*frame*/) { refuse_in_thread(); }

bool SimtIssuer::peek(const Ref& /*from*/, std::span<std::byte> /*to*/) { refuse_in_thread(); }

ThreadBlock& SimtIssuer::block() {
  if (block_.is_running()) return block_;
  shim::fail(FindingKind::BadOperand, "call it through asc_vf_call, with a dim3 of threads",
             "this code is for the threads of a SIMT function, and none is running");
}

SiteId SimtIssuer::site_of(const SimtPlace& place, const void* frame) {
  SiteId& site = known_sites_[call_site_][&place];
  if (site == 0) site = site_of(frame);
  return site;
}

[[gnu::noinline]] SimtWindow SimtIssuer::window_for(const SimtPlace& place, SimtSite site, uintptr_t address,
                                                    uintptr_t origin, const void* frame) {
  site.in_gm = address >= kLocalPointerLimit ? 1 : 0;
  const uintptr_t base = site.in_gm != 0 ? ascemu_gm_base : 0;
  const auto offset = static_cast<int64_t>(address - base);
  if (site.in_gm != 0) ascemu_check_origin(origin, address);
  int64_t begin = 0;
  int64_t end = core_->memory().size(site.space());
  if (site.in_gm == 0 && origin < kLocalPointerLimit) {
    const StepBuffer buffer = parts_.pointers.buffer_of(origin);
    site.buffer_begin = buffer.begin;
    site.buffer_end = buffer.end;
  }
  if (const GlobalMemory::Allocation* allocation = site.in_gm != 0 ? core_->machine().gm().live_at(offset) : nullptr) {
    begin = allocation->offset;
    end = allocation->end();
  }
  site.stray = offset < begin || offset + site.bytes > end ? 1 : 0;
  const uint64_t entry = log_.entry_of(place, site, [&] { return site_of(place, frame); });
  if (site.stray != 0) return {.to_entry = entry - base};
  // Beyond its buffer, the pointer may have come from another.
  if (site.buffer_end != 0) {
    const bool is_inside = offset >= site.buffer_begin && offset + site.bytes <= site.buffer_end;
    begin = is_inside ? site.buffer_begin : offset;
    end = is_inside ? std::min<int64_t>(site.buffer_end, end) : offset + site.bytes;
  }
  const auto host = reinterpret_cast<uintptr_t>(core_->memory().at(raw_ref(site.space(), 0)));
  return {&place, base + begin, static_cast<uint64_t>(end - begin - site.bytes), host - base, entry - base};
}

inline std::byte* SimtIssuer::enter(const SimtPlace& place, const SimtSite& site, uintptr_t address, uintptr_t origin,
                                    const void* frame) {
  make_room();
  const bool is_watched = site.use == SimtUse::Poll || (site.writes() && log_.keeps_values());
  SimtWindow& open = is_watched ? hidden_windows_[place.window] : state_.windows[place.window];
  SimtWindow window = open;
  if (window.place != &place || address - window.begin > window.room || origin - window.begin > window.room) {
    window = window_for(place, site, address, origin, frame);
    // The pieces of a long copy differ in size.
    if (window.place != nullptr && (place.bytes != 0 || site.is_atomic())) {
      if (open.place == nullptr) open_windows_.push_back(&open);
      open = window;
    }
  }
  log_.add(address + window.to_entry);
  if (site.use == SimtUse::Poll || site.use == SimtUse::Exchange) log_.end_stint_if_repeated();
  return window.place != nullptr ? reinterpret_cast<std::byte*>(address + window.to_host) : nullptr;
}

void SimtIssuer::access(const SimtPlace& place, uint32_t bytes, const void* address, uintptr_t origin, void* value,
                        const void* frame) {
  const SimtSite site{
      .bytes = static_cast<uint8_t>(bytes), .alignment = place.alignment, .use = place.use, .type = place.type};
  const auto number = reinterpret_cast<uintptr_t>(address);
  if (!is_emulated_address(number)) {
    site.writes() ? std::memcpy(const_cast<void*>(address), value, bytes) : std::memcpy(value, address, bytes);
    return;
  }
  block();
  std::byte* host = enter(place, site, number, origin, frame);
  if (site.writes()) {
    if (host != nullptr) log_.store(host, value, bytes);
  } else {
    host != nullptr ? std::memcpy(value, host, bytes) : std::memset(value, 0, bytes);
  }
}

uint64_t SimtIssuer::update(const SimtPlace& place, const SimtUpdate& update, const void* frame) {
  const auto address = reinterpret_cast<uintptr_t>(update.address);
  const auto bytes = static_cast<uint8_t>(update.bytes);
  block();
  if (!is_emulated_address(address)) {
    shim::fail(FindingKind::BadOperand, "pass a pointer to GM or UB",
               "an atomic cannot work on a thread's own variable");
  }
  if (address < kLocalPointerLimit && bytes == sizeof(uint64_t)) {
    shim::report_error(FindingKind::BadOperand, "keep the value in GM, or use 32 bits",
                       "atomics on 64 bits exist only for GM, and this address is in UB");
  }
  const SimtSite site{.bytes = bytes, .alignment = bytes, .use = place.use, .op = update.op, .type = update.type};
  std::byte* host = enter(place, site, address, update.origin, frame);
  if (host == nullptr) return 0;
  const auto apply = [&](uint32_t size) __attribute__((always_inline)) {
    uint64_t old = 0;
    std::memcpy(&old, host, size);
    const uint64_t result = atomic_result(update.op, update.type, size, old, update.value, update.compared);
    log_.store(host, &result, size);
    return old;
  };
  // With the usual size as a constant, the copies are no calls.
  return bytes == sizeof(uint32_t) ? apply(sizeof(uint32_t)) : apply(bytes);
}

void SimtIssuer::synchronise(const SimtPlace& place, SimtUse use, const void* frame) {
  block();
  make_room();
  SimtWindow& open = hidden_windows_[place.window];
  if (open.place == nullptr) open_windows_.push_back(&open);
  if (open.place != &place)
    open = {.place = &place, .to_entry = log_.entry_of(place, {.use = use}, [&] { return site_of(place, frame); })};
  log_.add(open.to_entry);
  if (use == SimtUse::Barrier) block_.meet_block();
}

}  // namespace ascemu
