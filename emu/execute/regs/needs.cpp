#include "emu/execute/regs/needs.h"

#include <fmt/core.h>

namespace ascemu::regs {
namespace {

bool is_store(const ReadyStep& step) { return family_of(step.code.op) == RegFamily::Store; }

}  // namespace

inline void Needs::add_touch(uint32_t index, const Effect& effect, int64_t begin, int64_t end) {
  Touch& touch = touches_.emplace_back();
  touch.effect = index;
  touch.step = effect.step;
  touch.begin = static_cast<int32_t>(begin);
  touch.end = static_cast<int32_t>(end);
}

// The usual load or store, all of whose bytes matter. Returns false for any other.
inline bool Needs::follow_whole_vector(const Engine& engine, uint32_t index, const Link& link) {
  const Effect& effect = engine.effects[index];
  if (link.count != kVectorBytes || link.from.step != 1 || link.to.step != 1 || effect.active != 0) return false;
  if (link.source == kMemory && effect.kind == Effect::Kind::Links && effect.results[0] != kDiscarded &&
      needed_[effect.results[0]].all()) {
    needed_[effect.results[0]] = {};
    add_touch(index, effect, link.from.at, link.from.end(kVectorBytes));
    return true;
  }
  if (link.target != Target::Memory || effect.kind != Effect::Kind::ActiveSources) return false;
  needed_[link.source] = needed_[engine.steps[effect.step].id(RegRole::Mask)] = Bits::every();
  add_touch(index, effect, link.to.at, link.to.end(kVectorBytes));
  return true;
}

inline void Needs::follow_lanes(const Effect& effect, const ReadyStep& step, const Bits& active, Masks masks) {
  const LaneShape& shape = step.shape;
  Bits* const needed = needed_.data();
  const bool unknown = masks != Masks::AsRun && step.steered;
  if (!unknown && shape.plain && effect.active == 0 && needed[effect.results[0]].all()) {
    if (!shape.reads_result) needed[effect.results[0]] = {};
    needed[step.id(RegRole::A)] = needed[step.id(RegRole::Mask)] = Bits::every();
    if (!shape.selects) needed[step.id(RegRole::B)] = Bits::every();
    return;
  }
  const RegId results[] = {effect.results[0], step.operands[RegRole::Dst].upper, effect.results[1]};
  const Bits assumed = masks == Masks::Most ? Bits::every() : Bits{};
  const Bits on = unknown ? assumed : active;
  const Bits off = unknown ? assumed : ~active;
  Bits lanes;
  for (const RegId id : results) {
    if (id == kDiscarded) continue;
    lanes |= needed[id];
    needed[id] &= effect.keeps ? off | ~shape.result_bytes : Bits{};
  }
  lanes = (lanes & shape.result_bytes).groups_touched(shape.group);
  const Bits used = lanes & on & shape.source_bytes;
  const Bits used_of_b = shape.selects ? lanes & off : used;
  needed[step.id(RegRole::Mask)] |= lanes & shape.source_bytes;
  needed[step.id(RegRole::A)] |= used;
  needed[step.id(RegRole::B)] |= used_of_b;
  if (shape.reads_result) needed[results[0]] |= used;
  if (shape.plain) return;
  needed[step.operands[RegRole::A].upper] |= used;
  needed[step.operands[RegRole::B].upper] |= used_of_b;
  needed[step.id(RegRole::C)] |= used;
  if (shape.reads_result) needed[results[1]] |= used;
}

inline void Needs::follow_links(const Engine& engine, uint32_t index, std::span<const Link> links) {
  using Kind = Effect::Kind;
  const Effect& effect = engine.effects[index];
  const Bits& active = engine.actives[effect.active];
  Bits* const needed = needed_.data();
  needed[kDiscarded] = {};
  // By Target.
  Bits wanted[] = {needed[effect.results[0]], needed[effect.results[1]], Bits::every(), Bits::every()};
  if (!effect.keeps) needed[effect.results[0]] = needed[effect.results[1]] = {};
  if (effect.kind != Kind::Links) {
    Bits& mask = needed[engine.steps[effect.step].id(RegRole::Mask)];
    const bool any_result = effect.results[0] != kDiscarded;
    if (effect.kind == Kind::ActiveResults) {
      mask |= wanted[0] | wanted[1];
      needed[effect.results[0]] &= ~active;
      for (Bits& bytes : wanted) bytes &= active;
    } else if (!any_result || wanted[0].any() || wanted[1].any()) {
      mask = Bits::every();
    }
  }

  const size_t first_touch = touches_.size();
  const auto touch = [&](const Elements& memory, uint32_t first, uint32_t stop) {
    add_touch(index, effect, memory.begin(first), memory.end(stop));
  };
  const bool by_source = effect.kind == Kind::ActiveSources && effect.active != 0;
  for (const Link& link : links) {
    const auto need = [&](uint32_t first, uint32_t stop) {
      if (link.source == kMemory) return touch(link.from, first, stop);
      const bool whole = link.from.size == link.from.step && (stop - first) * link.from.size == kVectorBytes;
      const Bits bytes = whole ? Bits::every() : link.from.bytes(first, stop);
      needed[link.source] |= by_source ? bytes & active : bytes;
    };
    if (link.target != Target::Memory) {
      link.to.for_each_run(link.count, wanted[index_of(link.target)], need);
      continue;
    }
    link.from.for_each_run(link.count, active, [&](uint32_t first, uint32_t stop) {
      touch(link.to, first, stop);
      need(first, stop);
    });
  }
  std::reverse(touches_.begin() + first_touch, touches_.end());
}

void Needs::work_out(const Engine& engine, Masks masks) {
  needed_.assign(engine.registers.size(), {});
  touches_.clear();
  const Link* links_end = engine.links.data() + engine.links.size();
  for (size_t index = engine.effects.size(); index-- > 0;) {
    const Effect& effect = engine.effects[index];
    if (effect.kind == Effect::Kind::Lanes) {
      follow_lanes(effect, engine.steps[effect.step], engine.actives[effect.active], masks);
      continue;
    }
    const Link* links = engine.links.data() + effect.first_link;
    if (links + 1 != links_end || !follow_whole_vector(engine, index, *links))
      follow_links(engine, index, {links, links_end});
    links_end = links;
  }
  std::reverse(touches_.begin(), touches_.end());
  unwritten_register_ =
      std::any_of(needed_.begin() + kFirstRegister, needed_.end(), [](const Bits& bytes) { return bytes.any(); });
}

// A plain load has no mask, so it happens even if nothing needs its lanes.
static std::optional<Note> load_past_memory(const Engine& engine) {
  for (const Effect& effect : engine.effects) {
    if (engine.steps[effect.step].code.op != RegOp::Load || effect.first_link >= engine.links.size()) continue;
    const Link& link = engine.links[effect.first_link];
    if (link.source != kMemory || link.from.at < engine.memory.size()) continue;
    return Note{{FindingKind::OutOfBounds, Severity::Error,
                 fmt::format("a load starts at byte {}, outside the {} bytes of UB; it has no mask, so it happens even "
                             "though no lane is used",
                             link.from.at, engine.memory.size()),
                 "stop the loop after the last vector that has data"},
                effect.step};
  }
  return std::nullopt;
}

std::optional<Note> Needs::overrun(const Engine& engine) const {
  const int64_t size = engine.memory.size();
  const auto outside =
      std::ranges::find_if(touches_, [size](const Touch& touch) { return touch.begin < 0 || touch.end > size; });
  if (outside == touches_.end()) return load_past_memory(engine);
  const RegOp op = engine.steps[outside->step].code.op;
  const bool indexed = op == RegOp::Gather || op == RegOp::GatherB || op == RegOp::Scatter;
  return Note{
      {FindingKind::OutOfBounds, Severity::Error,
       fmt::format("active lanes {} bytes {}..{}, outside the {} bytes of UB",
                   is_store(engine.steps[outside->step]) ? "write" : "read", outside->begin, outside->end, size),
       indexed ? "check the indices, and mask the lanes that have none" : "check the loop's count, and mask the tail"},
      outside->step};
}

void Needs::sort_runs(std::vector<Run>& runs, int64_t memory_bytes) {
  if (sorter_.capacity() != memory_bytes) sorter_.reset(memory_bytes, false);
  for (const Run& run : runs) sorter_.insert(run.begin, run.end);
  runs.clear();
  sorter_.for_each_run(0, memory_bytes, [&runs](int64_t begin, int64_t end) {
    runs.push_back({static_cast<int32_t>(begin), static_cast<int32_t>(end)});
  });
  sorter_.erase(runs.front().begin, runs.back().end);
}

void Needs::add_accesses(const Engine& engine, std::span<const StepBuffer> buffers, Footprint& footprint) {
  steps_of_accesses_.clear();
  by_step_.resize(std::max(by_step_.size(), engine.steps.size()));
  for (const Touch& touch : touches_) {
    RunsOfStep& of_step = by_step_[touch.step];
    if (!of_step.runs.empty()) {
      Run& last = of_step.runs.back();
      if (touch.begin >= last.begin && touch.begin <= last.end) {
        last.end = std::max(last.end, touch.end);
        continue;
      }
      of_step.ascending = of_step.ascending && touch.begin > last.end;
    }
    of_step.runs.push_back({touch.begin, touch.end});
  }
  for (size_t index = 0; index < engine.steps.size(); ++index) {
    std::vector<Run>& runs = by_step_[index].runs;
    if (!std::exchange(by_step_[index].ascending, true)) sort_runs(runs, engine.memory.size());
    const ReadyStep& step = engine.steps[index];
    const StepBuffer buffer = index < buffers.size() ? buffers[index] : StepBuffer{};
    const Ref ub{.space = Space::UB, .buffer_begin = buffer.begin, .buffer_end = buffer.end};
    for (size_t first = 0; first < runs.size();) {
      const int32_t bytes = runs[first].end - runs[first].begin;
      Dim rows{1, first + 1 < runs.size() ? runs[first + 1].begin - runs[first].begin : 0};
      const auto fits = [&](const Run& run) {
        return run.end - run.begin == bytes && run.begin == runs[first].begin + rows.count * rows.stride;
      };
      while (first + rows.count < runs.size() && fits(runs[first + rows.count])) ++rows.count;
      footprint.add(is_store(step) ? Use::Write : Use::Read, is_store(step) ? "dstAddr" : "srcAddr",
                    ub + runs[first].begin, bytes, {rows});
      footprint.set_site(step.site);
      steps_of_accesses_.push_back(index);
      first += rows.count;
    }
    runs.clear();
  }
}

}  // namespace ascemu::regs
