#include "emu/analysis/player.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "emu/machine/plan.h"
#include "emu/trace/data_chunk.h"
#include "emu/trace/digest.h"
#include "emu/trace/event_decoder.h"
#include "emu/trace/snapshots.h"

namespace ascemu {

// All that a Player knows beside the machine and its place in the file.
struct PlayState {
  bool in_launch = false;
  uint32_t launch = 0;
  uint64_t instructions = 0;
  uint64_t digest = 0;
  Party last_writer;
  // Roughly, what the launch's queues and unconsumed sets hold, and the text that this round has printed.
  int64_t held_bytes = 0;
  int64_t payload_bytes = 0;
  std::set<CoreSlot> stopped;
  std::optional<Mismatch> mismatch;
  bool diverged = false;
};

namespace {

constexpr int64_t kBytesPerHeldStep = 512;

bool check_holds(const Event& event, int64_t wrote, uint64_t digest) {
  if (event.outcome == Event::Outcome::NoWrite) return wrote == 0;
  const uint64_t mask = event.outcome == Event::Outcome::ShortCheck ? UINT8_MAX : UINT32_MAX;
  return wrote != 0 && (digest & mask) == event.check;
}

Party party_of(const Step& step, const Core& core) { return {step.site, "", core.id(), step.pipe, step.id}; }

}  // namespace

int64_t default_memory_limit() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2; }

struct Player::Snapshot {
  uint64_t position = 0;
  PlayState state;
  MachineSnapshot machine;
};

// Holds each event against the machine's state before it makes the call, and each result against the trace after it.
class Player::Driver final : private Observer {
 public:
  Driver(const Trace& trace, const PlayOptions& options)
      : machine(trace.chip(), findings), decoder(trace), trace_(trace), memory_limit_(options.memory_limit) {
    machine.observe(*this);
    if (options.snapshots) machine.observe(keeper.emplace(machine));
  }

  const Event& step() {
    const Event& event = *(event_ = &decoder.next());
    const bool from_host = event.kind == Event::Kind::Host || event.kind == Event::Kind::LaunchBegin;
    require(from_host != state.in_launch, "is on the wrong side of a launch");
    switch (event.kind) {
      case Event::Kind::Execute:
      case Event::Kind::Enqueue: issue(core_of(event), event); break;
      case Event::Kind::Advance: advance(core_of(event), event.pipe); break;
      case Event::Kind::BlockBegin:
        require(event.block < machine.launch().blocks, "begins a block that the launch lacks");
        core_of(event).begin_block(event.block);
        break;
      case Event::Kind::BlockEnd:
        require(core_of(event).drained(), "ends a block whose pipes have not drained");
        core_of(event).end_block();
        break;
      case Event::Kind::RoundEnd:
        state.payload_bytes = 0;
        machine.end_round();
        break;
      case Event::Kind::LaunchBegin: begin_launch(); break;
      case Event::Kind::LaunchEnd: end_launch(event); break;
      case Event::Kind::Host: apply(event.host); break;
    }
    return event;
  }

  Findings findings;
  Machine machine;
  EventDecoder decoder;
  std::optional<SnapshotKeeper> keeper;
  PlayState state;

 private:
  void require(bool condition, const char* otherwise) const {
    if (!condition) refuse_event(otherwise);
  }
  [[noreturn, gnu::noinline]] void refuse_event(const char* fault) const {
    refuse_corrupt(fmt::format("event {} {}", decoder.position() - 1, fault));
  }

  void require_room(int64_t bytes) const {
    if (bytes > memory_limit_ - machine.gm().bytes_in_use() - state.held_bytes - state.payload_bytes) refuse_size();
  }
  [[noreturn, gnu::noinline]] void refuse_size() const {
    throw TraceError(fmt::format("the trace needs more memory than the limit of {} MiB", memory_limit_ >> 20));
  }

  Core& core_of(const Event& event) const {
    require(event.core < machine.cores().size(), "is on a core that the launch lacks");
    Core& core = *machine.cores()[event.core];
    require(core.in_block() != (event.kind == Event::Kind::BlockBegin), "is on the wrong side of a block");
    require(!state.stopped.contains(event.core), "is on a core that has faulted");
    return core;
  }

  Core& core_named(CoreId id) {
    require(id.number < machine.chip().cores(id.kind), "names a core that the chip lacks");
    return machine.core(id);
  }

  void issue(Core& core, const Event& event) {
    if (event.kind == Event::Kind::Execute && core.drained() && event.insn.payload.empty()) {
      if (event.insn.kind->touch == nullptr) {
        if (visit_frequent(event.insn, [&](const auto& insn) { return core.try_at_once(insn, event.site); })) return;
      } else if (const Plan* plan = plans_.find(event.insn, event.site, core)) {
        return core.execute(*plan, event.site);
      }
    }
    decoded_.insn = event.insn;
    decoded_.site = event.site;
    core.decode(decoded_);
    const auto payload = std::ssize(event.insn.payload);
    if (event.kind == Event::Kind::Enqueue && !decoded_.fatal) {
      require_room(kBytesPerHeldStep + payload);
      state.held_bytes += kBytesPerHeldStep + payload;
      core.enqueue(decoded_);
      return;
    }
    require(decoded_.fatal || (core.queue(decoded_.pipe).empty() && core.can_execute(event.insn)),
            "executes an instruction that has to wait");
    if (!decoded_.fatal) plans_.learn(decoded_, core);
    core.execute(decoded_);
  }

  void advance(Core& core, Pipe pipe) {
    require(core.can_advance(pipe), "advances a pipe that is empty or has to wait");
    state.held_bytes -= kBytesPerHeldStep + std::ssize(core.queue(pipe).front().payload);
    core.advance(pipe);
  }

  void apply(HostEvent event) {
    if (event.kind == HostEvent::Kind::Allocate) require_room(event.bytes);
    if (event.kind == HostEvent::Kind::Write && machine.gm().holds(event.offset, event.bytes)) {
      event.data = {machine.gm().base() + event.offset, static_cast<size_t>(event.bytes)};
    }
    require(machine.apply(event), "of the host does not fit the allocations in GM");
  }

  void begin_launch() {
    const size_t index = machine.launches_begun();
    require(index < trace_.launches().size() && trace_.launches()[index].first_event == decoder.position() - 1,
            "begins a launch that is not described");
    const LaunchRecord& launch = trace_.launches()[index];
    if (const std::string refusal = machine.refusal_of(launch.info); !refusal.empty()) refuse_corrupt(refusal);
    for (const Chunk& chunk : trace_.data_of(index)) {
      decode_data(trace_.file().read(chunk), trace_.vocabulary().spaces, [this](const DataRange& it) { place(it); });
    }
    state.in_launch = true;
    state.launch = launch.number;
    machine.begin_launch(launch.info);
  }

  // This comes before the other observers hear of the launch.
  void launch_begin(const Machine& /*machine*/) override {
    const size_t index = machine.launches_begun() - 1;
    findings.set_launch(state.launch);
    if (state.launch == index) return;
    for (Core* core : machine.cores()) core->registers() = power_on_registers();
    for (const auto& [core, which, value] : trace_.launches()[index].registers)
      core_named(core).registers()[which] = value;
  }

  void place(const DataRange& range) {
    const int64_t bytes = std::ssize(range.bytes);
    std::byte* memory = machine.gm().base();
    int64_t end = 0;
    if (range.space != Space::GM) {
      LocalMemory& local = core_named(range.core).memory();
      memory = local.at(raw_ref(range.space, 0));
      end = local.size(range.space);
      if (range.space == Space::WORK) local.open_work(end);
    } else if (const GlobalMemory::Allocation* allocation = machine.gm().live_at(range.offset)) {
      end = allocation->padded_end();
    }
    require(bytes <= end - range.offset, "brings data that lies outside memory");
    std::copy(range.bytes.begin(), range.bytes.end(), memory + range.offset);
    if (keeper && range.space == Space::GM) keeper->note_gm(range.offset, range.offset + bytes);
  }

  void end_launch(const Event& event) {
    if (event.check != state.digest) note_mismatch(Mismatch::Kind::Result, state.last_writer, "");
    machine.end_launch(event.end);
    state = {.launch = state.launch, .instructions = state.instructions, .mismatch = state.mismatch};
  }

  void note_mismatch(Mismatch::Kind kind, const Party& party, std::string instruction) {
    if (!state.mismatch) state.mismatch = {kind, decoder.position() - 1, state.launch, party, std::move(instruction)};
  }

  void after(const Step& step, const Core& core) override {
    state.instructions += step.insn.kind->marker ? 0 : 1;
    const int64_t wrote = digest_result(state.digest, step, core);
    if (wrote != 0) {
      state.last_writer.site = step.site;
      state.last_writer.core = core.id();
      state.last_writer.pipe = step.pipe;
      state.last_writer.step = step.id;
    } else {
      count_held(step.insn);
    }
    if (event_->outcome == Event::Outcome::Rejected) {
      note_mismatch(Mismatch::Kind::NoLongerFaults, party_of(step, core), disassemble(step.insn));
      state.diverged = true;
    } else if (!state.mismatch && !check_holds(*event_, wrote, state.digest)) {
      note_mismatch(Mismatch::Kind::Result, party_of(step, core), disassemble(step.insn));
    }
  }

  void count_held(const Insn& insn) {
    if (insn.as<SetFlag>() != nullptr || insn.as<CrossSet>() != nullptr) {
      state.held_bytes += kBytesPerHeldStep;
    } else if (insn.as<WaitFlag>() != nullptr || insn.as<CrossWait>() != nullptr) {
      state.held_bytes = std::max<int64_t>(state.held_bytes - kBytesPerHeldStep, 0);
    }
    state.payload_bytes += std::ssize(insn.payload);
    require_room(0);
  }

  void rejected(const Step& step, const Core& core) override {
    state.stopped.insert(core.slot());
    if (event_->outcome == Event::Outcome::Rejected) return;
    note_mismatch(Mismatch::Kind::NowFaults, party_of(step, core), disassemble(step.insn));
    state.diverged = true;
  }

  const Trace& trace_;
  int64_t memory_limit_;
  const Event* event_ = nullptr;
  Decoded decoded_;
  SitePlans plans_;
};

Player::Player(const Trace& trace, const PlayOptions& options) : driver_(std::make_unique<Driver>(trace, options)) {}

Player::~Player() = default;

Machine& Player::machine() { return driver_->machine; }

const Machine& Player::machine() const { return driver_->machine; }

const Findings& Player::findings() const { return driver_->findings; }

uint64_t Player::position() const { return driver_->decoder.position(); }

uint64_t Player::instructions() const { return driver_->state.instructions; }

bool Player::done() const { return driver_->decoder.at_end() || diverged(); }

bool Player::diverged() const { return driver_->state.diverged; }

const std::optional<Mismatch>& Player::mismatch() const { return driver_->state.mismatch; }

const Event* Player::step() { return done() ? nullptr : &driver_->step(); }

bool Player::play_to(uint64_t target, const Progress& progress) {
  constexpr uint64_t kEventsPerReport = 256;
  while (position() < target && !done()) {
    if (progress && position() % kEventsPerReport == 0 && !progress(position())) return false;
    driver_->step();
  }
  return true;
}

void Player::end_open_launch() {
  if (!std::exchange(driver_->state.in_launch, false)) return;
  driver_->machine.end_round();
  driver_->machine.end_launch(LaunchEnd::Interrupted);
}

std::shared_ptr<const Player::Snapshot> Player::save() {
  return std::make_shared<Snapshot>(Snapshot{position(), driver_->state, driver_->keeper.value().save()});
}

void Player::restore(const Snapshot& snapshot) {
  driver_->keeper.value().restore(snapshot.machine);
  driver_->decoder.seek(snapshot.position);
  driver_->state = snapshot.state;
  driver_->findings.set_launch(snapshot.state.launch);
}

}  // namespace ascemu
