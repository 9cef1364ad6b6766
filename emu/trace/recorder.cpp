#include "emu/trace/recorder.h"

#include <utility>

#include "emu/machine/machine.h"
#include "emu/trace/digest.h"
#include "emu/trace/error.h"
#include "isa/model/insn/issue.h"

namespace ascemu {
namespace {

// One range of addresses covers GM and, after it, every on-chip memory of every core.
int64_t start_of_memory(CoreId core, Space space) {
  if (space == Space::GM) return 0;
  const size_t memory = (core.number * kEnumSize<CoreKind> + index_of(core.kind)) * kEnumSize<Space> + index_of(space);
  return static_cast<int64_t>(kGmWindowBytes + memory * kLocalPointerLimit);
}

int64_t end_of_memories(const Chip& chip) {
  return start_of_memory({CoreKind::AIC, static_cast<uint16_t>(chip.vector_units())}, Space::UB);
}

std::vector<LaunchRecord::RegisterValue> changed_registers(const Machine& machine) {
  constexpr Registers kPowerOn = power_on_registers();
  std::vector<LaunchRecord::RegisterValue> values;
  for (const Core* core : machine.cores()) {
    for (const Register which : kAll<Register>) {
      if (core->registers()[which] != kPowerOn[which]) values.push_back({core->id(), which, core->registers()[which]});
    }
  }
  return values;
}

}  // namespace

Recorder::Recorder(RecordOptions options, const SiteTable& sites, const Sources& sources)
    : filter_(std::move(options.filter)),
      writer_(std::in_place, options.path, options.run, sites, sources, options.folder),
      unknown_(end_of_memories(*find_chip(options.run.chip.c_str()))) {}

// Observers are called on the kernel's stack, where an exception must not go.
template <class Action>
void Recorder::write(Action&& action) {
  if (!writer_ || phase_ == Phase::Skipping) return;
  try {
    action(*writer_);
  } catch (const std::exception& error) {
    failure_ = error.what();
    writer_.reset();
  }
}

void Recorder::close(std::vector<Finding> findings, std::vector<Finding> suppressed) {
  const bool between_launches = std::exchange(phase_, Phase::Host) == Phase::Host;
  write([&](TraceWriter& writer) {
    writer.close({launches_run_, between_launches, std::move(findings), std::move(suppressed)});
  });
  writer_.reset();
  if (!failure_.empty()) throw TraceError(failure_);
}

void Recorder::add_expected(ExpectedRecord record, std::string_view bytes) {
  constexpr size_t kBytesEach = size_t{16} << 20;
  for (size_t done = 0; done < bytes.size(); done += kBytesEach) {
    record.bytes = bytes.substr(done, kBytesEach);
    write([&](TraceWriter& writer) { writer.write(ChunkKind::Expected, encode_record(record)); });
  }
}

void Recorder::copy_annotations(const ChunkReader& file) {
  for (const Chunk& chunk : file.chunks()) {
    if (chunk.kind > ChunkKind::End)
      write([&](TraceWriter& to) { to.write(chunk.kind, file.read(chunk), chunk.events); });
  }
}

void Recorder::host(const HostEvent& event, const Machine& /*machine*/) { record_host(event); }

void Recorder::record_host(const HostEvent& event) {
  using Kind = HostEvent::Kind;
  const int64_t end = event.offset + event.bytes;
  if (event.kind == Kind::Allocate) {
    unknown_.clear(event.offset, end + 2 * UnknownLines::kLineBytes);
  } else if (event.kind == Kind::Write ||
             (event.kind == Kind::Move && unknown_.any(event.source, event.source + event.bytes))) {
    unknown_.mark(event.offset, end);
  } else if (event.kind == Kind::Fill || event.kind == Kind::Move) {
    unknown_.clear(event.offset, end);
  }
  write([&](TraceWriter& writer) { writer.events().host(event); });
}

void Recorder::launch_begin(const Machine& machine) {
  const uint32_t number = launches_run_++;
  phase_ = filter_.passes(machine.launch().kernel, number) ? Phase::Recording : Phase::Skipping;
  if (phase_ == Phase::Skipping) return;
  if (std::exchange(next_in_line_, number + 1) != number) {
    on_chip_unknown_ = true;
    unknown_.mark(kGmWindowBytes, end_of_memories(machine.chip()));
  }
  LaunchRecord launch{machine.launch(), number};
  if (number != launches_recorded_++) launch.registers = changed_registers(machine);
  digest_ = 0;
  write([&](TraceWriter& writer) { writer.begin_launch(std::move(launch)); });
}

void Recorder::block_begin(const Core& core) {
  write([&](TraceWriter& writer) { writer.events().block_begin(core.slot(), core.block()); });
}

void Recorder::issued(const Step& step, const Core& core) {
  write([&](TraceWriter& writer) { writer.add_variables(step); });
  // Its data may yet get it rejected, and a replay must see why.
  if (step.insn.kind->refine != nullptr) write([&](TraceWriter& /*writer*/) { store_needed(step, core, false); });
  if (step.deferred) write([&](TraceWriter& writer) { writer.events().enqueue(step); });
}

void Recorder::rejected(const Step& step, const Core& /*core*/) {
  write([&](TraceWriter& writer) {
    // One that its data gets rejected has been issued before.
    if (!step.deferred) writer.add_variables(step);
    writer.events().rejection(step);
  });
}

void Recorder::before(const Step& step, const Core& core) {
  if (phase_ == Phase::Skipping) note_skipped_writes(step, core.machine());
  write([&](TraceWriter& /*writer*/) { store_needed(step, core, true); });
}

void Recorder::after(const Step& step, const Core& core) {
  write([&](TraceWriter& writer) {
    const int64_t wrote = digest_result(digest_, step, core);
    writer.events().execution(step, wrote, digest_);
  });
}

void Recorder::block_end(const Core& core) {
  write([&](TraceWriter& writer) { writer.events().block_end(core.slot()); });
}

void Recorder::round_end(const Machine& /*machine*/) {
  write([](TraceWriter& writer) { writer.events().bare(BareEvent::RoundEnd); });
}

void Recorder::launch_end(const Machine& /*machine*/, LaunchEnd end) {
  write([&](TraceWriter& writer) {
    writer.events().launch_end(end, digest_);
    writer.flush();
    writer.flush_variables();
  });
  phase_ = Phase::Host;
  // To a replay, a launch that is left out is a copy from the host.
  for (const auto& [allocation, written] : std::exchange(skipped_writes_, {})) {
    record_host({HostEvent::Kind::Write, written.first, written.second - written.first});
  }
}

// A line is stored before any step of the launch has touched it, so it holds what it held when the launch began.
void Recorder::store_needed(const Step& step, const Core& core, bool executing) {
  for (const Access& access : step.touched) {
    if (!access.reads() || (access.at.space != Space::GM && !on_chip_unknown_)) continue;
    access.for_each_run([&](int64_t begin, int64_t end) { store_unknown(core, access.at.space, begin, end); });
  }
  if (!executing) return;
  for (const Access& access : step.touched) {
    if (access.use != Use::Write || (access.at.space != Space::GM && !on_chip_unknown_)) continue;
    const int64_t start = start_of_memory(core.id(), access.at.space);
    access.for_each_run([&](int64_t begin, int64_t end) {
      if (!unknown_.any(start + begin, start + end)) return;
      unknown_.clear(start + begin, start + end);
      store_unknown(core, access.at.space, begin, end);
    });
  }
}

void Recorder::store_unknown(const Core& core, Space space, int64_t begin, int64_t end) {
  const int64_t start = start_of_memory(core.id(), space);
  unknown_.take(start + begin, start + end, [&](int64_t first, int64_t last) {
    const int64_t limit =
        space == Space::GM ? core.machine().gm().live_at(first)->padded_end() : core.memory().size(space);
    const Ref at = raw_ref(space, first - start);
    if (at.offset >= limit) return;
    const auto bytes = static_cast<size_t>(std::min(last - start, limit) - at.offset);
    writer_->add_data({space, core.id(), at.offset, {core.memory().at(at), bytes}});
  });
}

void Recorder::note_skipped_writes(const Step& step, const Machine& machine) {
  for (const Access& access : step.touched) {
    if (access.at.space != Space::GM || !access.writes()) continue;
    const auto note = [&](int64_t begin, int64_t end) {
      const GlobalMemory::Allocation& allocation = *machine.gm().live_at(begin);
      // A write may reach into the allocator's padding, and a copy from the host may not.
      if (end > allocation.end()) unknown_.mark(begin, end);
      if (begin >= allocation.end()) return;
      auto& [first, last] = skipped_writes_.try_emplace(allocation.offset, begin, begin).first->second;
      first = std::min(first, begin);
      last = std::max(last, std::min(end, allocation.end()));
    };
    machine.gm().holds(access.begin(), access.span) ? note(access.begin(), access.end()) : access.for_each_run(note);
  }
}

}  // namespace ascemu
