#include "emu/analysis/debug/debugger.h"

#include <cstring>

namespace ascemu::debug {
namespace {

Ordinal place_to_open_at(const Catalog& catalog) {
  for (const Finding& finding : catalog.findings) {
    if (finding.severity == Severity::Note) break;
    for (const Party& party : finding.parties) {
      if (const std::optional<Ordinal> ordinal = catalog.ordinal_of(finding, party)) return *ordinal;
    }
  }
  const Launch& launch = catalog.launches.back();
  const std::span<const Write> writes =
      catalog.writes.between({}, When::before(launch.first), When::after(launch.end - 1));
  return writes.empty() ? launch.end - 1 : writes.back().when.instruction();
}

}  // namespace

Debugger::Debugger(const std::string& path, const PlayOptions& options, const Progress& progress)
    : trace_(path), catalog_(trace_), replayer_(trace_, options, progress, catalog_) {
  if (catalog_.entries.empty())
    throw TraceError("the trace holds no instructions: no kernel ran while it was recorded");
  move_to(place_to_open_at(catalog_));
}

void Debugger::move_to(Ordinal ordinal, std::optional<Cycles> time) {
  const Launch& launch = catalog_.launch_of(ordinal);
  if (!timeline_ || &timeline_->launch() != &launch) timeline_.emplace(catalog_, launch);
  if (ordinal != cursor_ || effect_.instruction.kind == nullptr)
    effect_ = replayer_.effect_of(catalog_.entries[ordinal]);
  cursor_ = ordinal;
  inside_.reset();
  const Extent extent = timeline_->extent(ordinal);
  time_ = time.value_or(current().entry.fate == Fate::Pending ? extent.end : extent.begin);
}

bool Debugger::holds(const Place& place) {
  const auto [begin, end] = place.bytes;
  if (begin < 0 || end < begin) return false;
  if (place.memory.space == Space::GM) return machine().gm().holds(begin, end - begin);
  const CoreId id = place.memory.core;
  return id.number < trace_.chip().cores(id.kind) && end <= core(id).memory().size(place.memory.space);
}

bool Debugger::at_function() const {
  const Insn insn = effect_.instruction.insn();
  return insn.kind->body != nullptr && current().entry.fate != Fate::Pending && !insn.kind->body->sites(insn).empty();
}

FunctionCursor& Debugger::open_function() {
  if (inside_) return *inside_;
  replayer_.seek(current().entry,
                 [this](const Step& step, const Core& core) { inside_.emplace(step.insn, core.memory()); });
  if (inside_ && inside_->size() != 0) return *inside_;
  inside_.reset();
  throw TraceError("the function is damaged");
}

bool Debugger::enter_line(SourceLine line, Direction direction) {
  if (!at_function() || catalog_.line_of(current()) == line || !catalog_.function_has_line(current(), line))
    return false;
  FunctionCursor& function = open_function();
  const std::optional<size_t> found =
      function.find(direction == Direction::Forward ? 0 : static_cast<int64_t>(function.size()) - 1, direction,
                    [&](SiteId site) { return catalog_.sources.site(site).passes(line); });
  found ? function.move_to(*found) : inside_.reset();
  return found.has_value();
}

bool Debugger::run_inside(std::span<const Breakpoint> breakpoints, Direction direction) {
  if (!inside_ || (direction == Direction::Forward && inside_->faults())) return false;
  const std::optional<size_t> found =
      inside_->find(static_cast<int64_t>(inside_->index()) + static_cast<int>(direction), direction, [&](SiteId site) {
        return std::count(breakpoints.begin(), breakpoints.end(),
                          Breakpoint(LineBreak{catalog_.sources.site(site).line()})) != 0;
      });
  if (found) inside_->move_to(*found);
  return found.has_value();
}

void Debugger::enter_store(SiteId site, const Place& place) {
  open_function().move_to_store(site, raw_ref(place.memory.space, place.bytes.begin),
                                {final_bytes(place), static_cast<size_t>(place.size())});
}

bool Debugger::step_inside(Stride stride, Direction direction) {
  const bool forward = direction == Direction::Forward;
  if (!inside_ && stride == Stride::Instruction && at_function()) {
    enter(forward ? 0 : SIZE_MAX);
    return true;
  }
  if (!inside_ || stride > Stride::Instruction || (forward && inside_->faults())) return false;
  const std::optional<size_t> next =
      inside_->find(static_cast<int64_t>(inside_->index()) + static_cast<int>(direction), direction, [&](SiteId site) {
        return stride == Stride::Instruction || site == inside_->current().site ||
               catalog_.sources.site(site).line() != line();
      });
  if (next) inside_->move_to(*next);
  return next.has_value();
}

const std::byte* Debugger::bytes(const Place& place) {
  return is_function_ub(place.memory) ? inside_->ub().data() + place.bytes.begin : final_bytes(place);
}

// The write log knows only the whole function, so a byte that still differs from its last value, and not from its
// first, is taken to be as it was before the function.
Marks Debugger::marks_inside(const Place& place) {
  Marks marks{catalog_.writes.states(place, When::after(cursor_)), ByteMarks(place.bytes), ByteMarks(place.bytes)};
  const std::byte* last = replayer_.base(place.memory);
  const std::vector<std::byte>& now = inside_->ub();
  catalog_.writes.states(place, When::before(cursor_)).undefined.for_each_run(place.bytes, [&](Span run) {
    for (int64_t at = run.begin; at < run.end; ++at) {
      if (now[at] != last[at] && now[at] == inside_->first_ub()[at]) marks.states.undefined.insert({at, at + 1});
    }
  });
  for (int64_t at = place.bytes.begin; at < place.bytes.end; ++at) {
    if (now[at] != inside_->previous_ub()[at]) marks.changed.insert({at, at + 1});
  }
  return marks;
}

Marks Debugger::marks(const Place& place) {
  if (is_function_ub(place.memory)) return marks_inside(place);
  Marks marks{catalog_.writes.states(place, When::after(cursor_)), ByteMarks(place.bytes), ByteMarks(place.bytes)};
  const std::byte* now = replayer_.base(place.memory);
  for (const Effect::Run& run : effect_.written) {
    if (!run.place.meets(place)) continue;
    marks.written.insert(run.place.bytes);
    const int64_t begin = run.place.bytes.begin;
    const int64_t end = std::min(run.place.bytes.end, place.bytes.end);
    for (int64_t at = std::max(begin, place.bytes.begin); at < end; ++at) {
      if (now[at] != effect_.old_bytes[run.first + (at - begin)]) marks.changed.insert({at, at + 1});
    }
  }
  return marks;
}

Variables Debugger::variables() { return variables_at(cursor_, site()); }

Variables Debugger::variables_at(Ordinal ordinal, std::optional<SiteId> site) {
  const auto read = [this, ordinal](const Place& place) {
    std::optional<uint64_t> bits;
    if (catalog_.writes.states(place, When::after(ordinal)).unrecorded.any(place.bytes)) return bits;
    look_around([&](Replayer& replayer) {
      replayer.seek(catalog_.entries[ordinal]);
      if (holds(place))
        std::memcpy(&bits.emplace(), ordinal == cursor_ ? bytes(place) : final_bytes(place), place.size());
    });
    return bits;
  };
  return {catalog_, ordinal, read, site};
}

void Debugger::look_around(const std::function<void(Replayer&)>& look) {
  look(replayer_);
  replayer_.seek(catalog_.entries[cursor_]);
}

}  // namespace ascemu::debug
