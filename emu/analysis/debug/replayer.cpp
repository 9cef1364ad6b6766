#include "emu/analysis/debug/replayer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "emu/analysis/debug/cataloguer.h"

namespace ascemu::debug {
namespace {

// Playing an event takes about as long as touching this many bytes.
constexpr int64_t kWorkPerEvent = 1024;
constexpr int64_t kCatalogBytesPerEvent = 96;
// There are between half as many and this many, so a seek plays less than 1% of a long trace.
constexpr int64_t kMostCheckpoints = 256;
// Less than this is played in a few milliseconds.
constexpr int64_t kLeastSpacing = int64_t{48} << 20;
// Saving a byte of a checkpoint takes about as long as touching this many.
constexpr int64_t kWorkPerSavedByte = 4;
constexpr int64_t kCheckpointBudget = int64_t{2} << 30;

int64_t on_chip_bytes(const Machine& machine) {
  int64_t bytes = 0;
  for (const Core* core : machine.cores()) {
    for (const Space space : kAll<Space>) bytes += core->memory().size(space);
  }
  return bytes;
}

PlayOptions with_snapshots(PlayOptions options) {
  options.snapshots = true;
  return options;
}

Queued copy_of(const Step& step) {
  Queued copy{step.insn.kind,
              std::vector<uint64_t>(ceil_div(step.insn.kind->bytes, sizeof(uint64_t))),
              {step.insn.payload.begin(), step.insn.payload.end()},
              step.id.index,
              step.site,
              step.touched};
  std::memcpy(copy.data.data(), step.insn.data, step.insn.kind->bytes);
  return copy;
}

}  // namespace

Replayer::Replayer(const Trace& trace, const PlayOptions& options, const Progress& progress, Catalog& catalog)
    : player_(trace, with_snapshots(options)) {
  const uint64_t most = std::min<uint64_t>(options.memory_limit / kCatalogBytesPerEvent, kMostInstructions);
  if (trace.events() > most) {
    throw TraceError(fmt::format(
        "the trace has {} events, and only {} fit in the memory limit of {} MiB; record fewer launches with "
        "--record-launch, or raise --memory-limit",
        trace.events(), most, options.memory_limit >> 20));
  }
  catalog.entries.reserve(trace.events());
  Cataloguer cataloguer(trace, player_, catalog);
  player_.machine().observe(*this);
  cataloguer_ = &cataloguer;
  play_once(progress, std::min(kCheckpointBudget, options.memory_limit / 2), trace.events());
  cataloguer_ = nullptr;
  cataloguer.finish();
}

// How much work the trace holds is not known until its end, so checkpoints start out close and are thinned.
void Replayer::play_once(const Progress& progress, int64_t budget_bytes, uint64_t events) {
  constexpr uint64_t kEventsPerLook = 64;
  int64_t spacing = std::max(static_cast<int64_t>(events) * kWorkPerEvent / kMostCheckpoints, kLeastSpacing);
  checkpoints_.push_back({0, player_.save()});
  while (!player_.done()) {
    player_.play_to(player_.position() + kEventsPerLook);
    if (progress && !progress(static_cast<double>(player_.position()) / static_cast<double>(events))) throw Cancelled();
    work_ += kEventsPerLook * kWorkPerEvent;
    if (work_ < spacing) continue;
    // A checkpoint that is nearer than its own size saves no time.
    const int64_t size = std::max<int64_t>(on_chip_bytes(machine()), 1);
    if (work_ < size * kWorkPerSavedByte) continue;
    work_ = 0;
    checkpoints_.push_back({player_.position(), player_.save()});
    if (std::ssize(checkpoints_) <= std::clamp<int64_t>(budget_bytes / size, 2, kMostCheckpoints)) continue;
    for (size_t i = 2; i < checkpoints_.size(); i += 2) checkpoints_[i / 2] = checkpoints_[i];
    checkpoints_.resize(ceil_div(checkpoints_.size(), 2));
    spacing = std::max(spacing, size) * 2;
  }
}

const std::byte* Replayer::base(Memory memory) {
  return memory.space == Space::GM ? machine().gm().base() : core(memory.core).memory().at(raw_ref(memory.space, 0));
}

void Replayer::seek(uint64_t position) {
  const auto later = std::partition_point(checkpoints_.begin(), checkpoints_.end(),
                                          [position](const Checkpoint& it) { return it.position <= position; });
  const Checkpoint& nearest = *std::prev(later);
  if (player_.position() > position || player_.position() < nearest.position) player_.restore(*nearest.snapshot);
  player_.play_to(position);
}

void Replayer::seek(const Entry& entry, const Probe& probe) {
  if (entry.fate == Fate::Pending) return seek(entry.position);
  seek(entry.position - 1);
  probe_ = &probe;
  player_.step();
  probe_ = nullptr;
}

Effect Replayer::effect_of(const Entry& entry) {
  Effect effect;
  seek(entry, [&](const Step& step, const Core& core) {
    effect.instruction = copy_of(step);
    for (const Access& access : step.touched) {
      if (!access.writes() || entry.fate != Fate::Executed) continue;
      const Memory memory = memory_of(access.at, core);
      const std::byte* start = base(memory);
      access.for_each_run([&](int64_t begin, int64_t end) {
        effect.written.push_back({{memory, {begin, end}}, effect.old_bytes.size()});
        effect.old_bytes.insert(effect.old_bytes.end(), start + begin, start + end);
      });
    }
  });
  for (const Pipe pipe : kAll<Pipe>) {
    if (entry.fate != Fate::Pending) break;
    for (const Queued& queued : machine().cores()[entry.core]->queue(pipe)) {
      if (queued.index == entry.index) effect.instruction = queued;
    }
  }
  return effect;
}

void Replayer::host(const HostEvent& event, const Machine& machine) {
  if (cataloguer_ != nullptr) cataloguer_->host(event, machine);
}

void Replayer::launch_begin(const Machine& machine) {
  if (cataloguer_ != nullptr) cataloguer_->launch_begin(machine);
}

void Replayer::block_begin(const Core& core) {
  if (cataloguer_ != nullptr) cataloguer_->block_begin(core);
}

void Replayer::issued(const Step& step, const Core& core) {
  if (cataloguer_ != nullptr) cataloguer_->issued(step, core);
}

void Replayer::rejected(const Step& step, const Core& core) {
  if (cataloguer_ != nullptr) cataloguer_->rejected(step, core);
  if (probe_ != nullptr) (*probe_)(step, core);
}

void Replayer::before(const Step& step, const Core& core) {
  if (cataloguer_ != nullptr) cataloguer_->before(step, core);
  if (probe_ != nullptr) (*probe_)(step, core);
}

void Replayer::after(const Step& step, const Core& core) {
  if (cataloguer_ == nullptr) return;
  cataloguer_->after(step, core);
  for (const Access& access : step.touched) work_ += access.happens() ? access.total_bytes() : 0;
}

void Replayer::launch_end(const Machine& machine, LaunchEnd end) {
  if (cataloguer_ != nullptr) cataloguer_->launch_end(machine, end);
}

}  // namespace ascemu::debug
