#include "emu/analysis/debug/stepping.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "emu/analysis/debug/calls.h"

namespace ascemu::debug {
namespace {

template <class Wanted>
std::optional<Ordinal> find_instruction(const Catalog& catalog, Ordinal from, Direction direction, Wanted&& wanted) {
  const Launch* launch = &catalog.launch_of(from == kBeforeFirst ? 0 : from);
  const auto move = static_cast<int64_t>(direction);
  for (int64_t at = from == kBeforeFirst ? 0 : from + move; at >= 0 && at < std::ssize(catalog.entries); at += move) {
    if (at < launch->first || at >= launch->end) launch += move;
    if (wanted(catalog.at(at, *launch))) return at;
  }
  return std::nullopt;
}

bool is_nearer(Ordinal one, Ordinal other, Direction direction) {
  return direction == Direction::Forward ? one < other : one > other;
}

// The instruction that its core issued `distance` later.
std::optional<Instruction> issued_near(const Catalog& catalog, const Instruction& step, int64_t distance) {
  const auto index = static_cast<uint64_t>(step.entry.index + distance);
  const std::optional<Ordinal> ordinal = step.launch.ordinal_of({step.entry.core, index});
  return ordinal ? std::optional(catalog.at(*ordinal, step.launch)) : std::nullopt;
}

// A line is done when the last of its instructions is, so that is where the cursor stops.
bool ends_line(const Catalog& catalog, const Instruction& step) {
  const SourceLine line = catalog.line_of(step);
  const std::optional<Instruction> next = issued_near(catalog, step, 1);
  return line.number != 0 && (!next || catalog.line_of(*next) != line);
}

// A line that issues one instruction for each turn of a loop is passed as often.
bool stops_at_line(const Catalog& catalog, const Instruction& step, SourceLine line) {
  const auto passes = [&](const Instruction& it) { return catalog.sources.site(it.time.site).passes(line); };
  if (!passes(step)) return catalog.function_has_line(step, line);
  if (catalog.line_of(step) == line) {
    if (ends_line(catalog, step)) return true;
    const StepTime& next = issued_near(catalog, step, 1)->time;
    return next.site == step.time.site && next.mnemonic == step.time.mnemonic && next.role == StepTime::Role::Work;
  }
  const std::optional<Instruction> previous = issued_near(catalog, step, -1);
  return !previous || !passes(*previous);
}

// Only variables tell where a call of several instructions ends.
bool stops_at_kind(const Catalog& catalog, const Instruction& step, const std::string& name) {
  if (step.mnemonic() == name) return true;
  if (catalog.variables.empty()) return catalog.label_of(step) == name;
  return catalog.sources.site(step.time.site).api == name && !call_ending_at(catalog, step.ordinal).empty();
}

std::optional<Ordinal> next_write(const Catalog& catalog, Ordinal from, const Place& place, Direction direction) {
  const bool forward = direction == Direction::Forward;
  for (When when = forward ? When::after(from) : When::before(from);;) {
    const Write* write = forward ? catalog.writes.next(place, when) : catalog.writes.last(place, when);
    if (write == nullptr || (write->when.tick == 0 && !forward)) return std::nullopt;
    if (write->instruction()) return write->instruction();
    when.tick = write->when.tick - (forward ? 0 : 1);
  }
}

bool contains_in_any_case(const std::string& text, const std::string& part) {
  return strcasestr(text.c_str(), part.c_str()) != nullptr;
}

}  // namespace

std::optional<Ordinal> step(const Catalog& catalog, Ordinal from, Stride stride, Direction direction) {
  const Instruction here = catalog.at(from);
  return find_instruction(catalog, from, direction, [&](const Instruction& it) {
    if (stride == Stride::Instruction) return true;
    if (it.core() != here.core()) return false;
    if (stride == Stride::Pipe) return it.time.pipe == here.time.pipe && it.entry.kind != Kind::Marker;
    return stride == Stride::Core || ends_line(catalog, it);
  });
}

bool ends_outer_line(const Catalog& catalog, Ordinal at, size_t depth) {
  const Instruction step = catalog.at(at);
  const std::optional<Instruction> next = issued_near(catalog, step, 1);
  const auto outermost = [&](const Instruction& it) {
    const std::vector<SourceLine>& calls = catalog.sources.site(it.time.site).calls;
    return std::span(calls).last(std::min(depth, calls.size()));
  };
  return !outermost(step).empty() && (!next || !std::ranges::equal(outermost(step), outermost(*next)));
}

std::optional<Ordinal> step_over(const Catalog& catalog, Ordinal from, size_t depth, Direction direction) {
  const CoreId core = catalog.at(from).core();
  return find_instruction(catalog, from, direction, [&](const Instruction& it) {
    return it.core() == core && ends_outer_line(catalog, it.ordinal, depth);
  });
}

std::optional<Ordinal> latest_of_core(const Launch& launch, CoreSlot core, Ordinal at) {
  const std::vector<Ordinal>& own = launch.cores[core].ordinals;
  std::optional<Ordinal> latest;
  for (const Ordinal each : own) {
    if (each <= at && latest < each) latest = each;
  }
  return latest || own.empty() ? latest : own.front();
}

std::optional<Ordinal> next_flag_event(const Catalog& catalog, Ordinal from, Direction direction) {
  const CoreId core = catalog.at(from).core();
  return find_instruction(catalog, from, direction, [core](const Instruction& it) {
    return (it.entry.kind == Kind::Set || it.entry.kind == Kind::Wait) && it.core() == core;
  });
}

std::optional<PartyStop> next_finding(const Catalog& catalog, Ordinal from, Direction direction) {
  std::optional<PartyStop> nearest;
  for (size_t index = 0; index < catalog.findings.size(); ++index) {
    const Finding& finding = catalog.findings[index];
    for (size_t party = 0; party < finding.parties.size(); ++party) {
      const std::optional<Ordinal> at = catalog.ordinal_of(finding, finding.parties[party]);
      if (at && is_nearer(from, *at, direction) && (!nearest || is_nearer(*at, nearest->at, direction)))
        nearest = {*at, index, party};
    }
  }
  return nearest;
}

std::string LineBreak::filter_text() const {
  std::string text = core ? " on " + core->name() : "";
  if (from_hit > 1) text += fmt::format(" from {}", from_hit);
  if (!condition.empty()) text += " if " + condition;
  return text.empty() ? text : text.substr(1);
}

std::string describe(const Catalog& catalog, const Breakpoint& breakpoint) {
  if (const auto* line = std::get_if<LineBreak>(&breakpoint)) {
    const std::string filter = line->filter_text();
    return fmt::format("Line {}{}{}", catalog.sources.name(line->line), filter.empty() ? "" : " ", filter);
  }
  if (const auto* kind = std::get_if<KindBreak>(&breakpoint)) return "Every " + kind->name;
  if (const auto* watch = std::get_if<Watch>(&breakpoint)) {
    const Memory& memory = watch->place.memory;
    return fmt::format("Writes to {}{}", watch->name, memory.space == Space::GM ? "" : " on " + memory.core.name());
  }
  return "The first NaN of each line";
}

std::optional<Hit> next_hit(const Catalog& catalog, Ordinal from, std::span<const Breakpoint> breakpoints,
                            Direction direction) {
  std::optional<Hit> nearest;
  for (size_t i = 0; i < breakpoints.size(); ++i) {
    const Breakpoint& breakpoint = breakpoints[i];
    const auto* line = std::get_if<LineBreak>(&breakpoint);
    const auto* kind = std::get_if<KindBreak>(&breakpoint);
    const auto* watch = std::get_if<Watch>(&breakpoint);
    const std::optional<Ordinal> at = watch != nullptr
                                          ? next_write(catalog, from, watch->place, direction)
                                          : find_instruction(catalog, from, direction, [&](const Instruction& it) {
                                              if (nearest && it.ordinal == nearest->at) return true;
                                              if (line != nullptr) return stops_at_line(catalog, it, line->line);
                                              if (kind == nullptr) return it.entry.first_nan;
                                              return stops_at_kind(catalog, it, kind->name);
                                            });
    if (at && (!nearest || is_nearer(*at, nearest->at, direction))) nearest = {*at, i};
  }
  return nearest;
}

Search::Search(const Catalog& catalog, const Launch& launch, std::string_view text)
    : catalog_(catalog), launch_(launch) {
  const std::string wanted(text);
  for (const std::string& name : launch.timing.mnemonics) mnemonics_.push_back(contains_in_any_case(name, wanted));
  const SourceMap& sources = catalog.sources;
  for (SiteId site = 0; site < sources.sites(); ++site) {
    const SiteFacts& facts = sources.site(site);
    sites_.push_back(contains_in_any_case(facts.api, wanted) ||
                     contains_in_any_case(std::string(sources.text(facts.line())), wanted) ||
                     (wanted.find(':') != wanted.npos && sources.name(facts.line()).ends_with(wanted)));
  }
  for (const CoreTiming& core : launch.timing.cores) {
    for (const StepTime& step : core.steps) count_ += step.role != StepTime::Role::Marker && matches(step) ? 1 : 0;
  }
}

std::optional<Ordinal> Search::next(Ordinal from, Direction direction) const {
  const int64_t size = launch_.end - launch_.first;
  int64_t at = from - launch_.first;
  while (count_ != 0) {
    at = (at + size + static_cast<int64_t>(direction)) % size;
    const StepTime& step = catalog_.at(launch_.first + at, launch_).time;
    if (step.role != StepTime::Role::Marker && matches(step)) return launch_.first + at;
  }
  return std::nullopt;
}

}  // namespace ascemu::debug
