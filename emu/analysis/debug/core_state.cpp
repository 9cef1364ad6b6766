#include "emu/analysis/debug/core_state.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/analysis/debug/data_hints.h"
#include "isa/model/insn/vector/operands.h"

namespace ascemu::debug {
namespace {

PipeState state_of(const Debugger& debugger, const Lane& lane) {
  constexpr size_t kMostListed = 8;
  const Timeline& timeline = debugger.timeline();
  const Cycles now = debugger.time();
  const auto first_where = [&](auto&& is_past) {
    return std::partition_point(lane.steps.begin(), lane.steps.end(),
                                [&](Ordinal it) { return !is_past(debugger.catalog().at(it, debugger.launch())); }) -
           lane.steps.begin();
  };
  // What never executed stays where it is.
  size_t next = std::min<size_t>(lane.first_from(now + 1),
                                 first_where([](const Instruction& it) { return it.entry.fate == Fate::Pending; }));
  bool under_way = next < lane.steps.size() && timeline.extent(lane, next).begin <= now;
  // The instruction at the cursor is shown even if it takes no time.
  const Instruction current = debugger.current();
  if (current.entry.core == lane.core && current.time.pipe == lane.pipe && current.entry.kind != Kind::Marker &&
      current.entry.fate != Fate::Pending && timeline.extent(current.ordinal).begin == now) {
    next = first_where([&](const Instruction& it) { return it.entry.index >= current.entry.index; });
    under_way = true;
  }

  PipeState state{lane.pipe};
  if (under_way) {
    const Instruction head = timeline.at(lane, next++);
    const bool waits = head.time.role == StepTime::Role::Wait || head.entry.fate == Fate::Pending;
    state.activity = waits ? PipeState::Activity::Waiting : PipeState::Activity::Running;
    state.head = head.ordinal;
  }
  const size_t issued = first_where([now](const Instruction& it) { return it.time.issue > now; });
  state.queued = std::max(issued, next) - next;
  state.queue.assign(lane.steps.begin() + next,
                     lane.steps.begin() + next + std::min<size_t>(state.queued, kMostListed));
  return state;
}

}  // namespace

std::vector<PipeState> pipe_states(const Debugger& debugger, CoreSlot core) {
  std::vector<PipeState> states;
  for (const Lane& lane : debugger.timeline().lanes()) {
    if (lane.core == core) states.push_back(state_of(debugger, lane));
  }
  return states;
}

const char* activity_name(PipeState::Activity activity) {
  using Activity = PipeState::Activity;
  return activity == Activity::Idle ? "idle" : activity == Activity::Running ? "running" : "waiting";
}

std::string awaited_by(const Catalog& catalog, const Instruction& wait) {
  if (wait.entry.kind == Kind::Barrier) return wait.time.pipe == Pipe::S ? "every pipe to drain" : "its earlier work";
  std::string text = wait.entry.kind == Kind::Wait ? wait.launch.flags[wait.entry.flag] : "its turn";
  if (const std::optional<Ordinal> cause = wait.cause()) {
    const Instruction set = catalog.at(*cause, wait.launch);
    text += fmt::format(" from {}{}", set.core() == wait.core() ? "" : set.core().name() + " ", name_of(set.time.pipe));
  } else if (wait.time.fate == StepTime::Fate::Stuck) {
    text += ", which never comes";
  }
  return text;
}

std::vector<FlagState> flag_states(Debugger& debugger, CoreSlot core) {
  std::vector<std::string> awaited;
  for (const PipeState& pipe : pipe_states(debugger, core)) {
    if (!pipe.head) continue;
    const Entry& head = debugger.catalog().entries[*pipe.head];
    if (head.kind == Kind::Wait) awaited.push_back(debugger.launch().flags[head.flag]);
  }
  std::vector<FlagState> states;
  debugger.core(debugger.launch().cores[core].id).flags().for_each([&](const Flag& flag, const EventFlag& state) {
    const bool is_awaited = !awaited.empty() && std::count(awaited.begin(), awaited.end(), flag_name(flag)) != 0;
    if (is_awaited || !state.raised.empty()) states.push_back({flag, state.raised.size(), is_awaited});
  });
  return states;
}

std::vector<QueueBuffer> queue_buffers(const Debugger& debugger, CoreSlot core) {
  std::vector<QueueBuffer> buffers;
  const CoreCatalog& owner = debugger.launch().cores[core];
  for (const Space space : kAll<Space>) {
    if (space == Space::GM) continue;
    for (Region& region : debugger.regions().regions({space, owner.id}, debugger.cursor())) {
      if (region.buffer == nullptr || region.buffer->buffer.owner != BufferOwner::Queue) continue;
      const auto& calls = region.buffer->calls;
      const auto later = std::partition_point(calls.begin(), calls.end(),
                                              [&](const auto& call) { return call.first <= debugger.cursor(); });
      buffers.push_back({std::move(region), later == calls.begin() ? QueueOp::FreeTensor : std::prev(later)->second});
    }
  }
  return buffers;
}

const char* state_name(QueueOp after) {
  constexpr EnumArray<QueueOp, const char*> kNames{{"allocated", "enqueued", "dequeued", "free", "free"}};
  return kNames[after];
}

bool VectorMask::active(uint32_t lane) const {
  if (mode == MaskMode::Count) return low != 0 && lane <= (low - 1) % lanes;
  return ((lane < 64 ? low : high) >> lane % 64 & 1) != 0;
}

VectorMask mask_register(const Registers& registers) {
  return {registers[Register::MaskMode] == 0 ? MaskMode::Bits : MaskMode::Count, registers[Register::MaskLow],
          registers[Register::MaskHigh]};
}

std::optional<VectorMask> mask_of(const Insn& insn) {
  const std::vector<Field>& fields = insn.kind->fields;
  const auto field = [&](std::string_view name) -> std::optional<uint64_t> {
    const auto found = std::find_if(fields.begin(), fields.end(), [name](const Field& it) { return it.name == name; });
    return found == fields.end() ? std::nullopt : std::optional(found->get(insn.data));
  };
  if (!field("mask.mode")) return std::nullopt;
  VectorMask mask{static_cast<MaskMode>(*field("mask.mode")), *field("mask.low"), *field("mask.high")};
  mask.lanes = lanes_per_repeat(stated_type(insn, Use::Write).value_or(DType::F16),
                                stated_type(insn, Use::Read).value_or(DType::F16));
  mask.repeats = mask.mode == MaskMode::Count ? ceil_div(mask.low, mask.lanes) : *field("mask.repeat");
  return mask;
}

std::string atomic_text(const Registers& registers) {
  const auto operation = static_cast<AtomicOp>(registers[Register::AtomicOp]);
  if (operation == AtomicOp::None) return "off";
  return fmt::format("{} on {}", name_of(operation), spelling_of(static_cast<DType>(registers[Register::AtomicType])));
}

}  // namespace ascemu::debug
