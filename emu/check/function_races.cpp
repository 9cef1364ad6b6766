#include "emu/check/function_races.h"

#include <fmt/core.h>

#include "emu/check/race_text.h"
#include "emu/execute/regs/function_run.h"

namespace ascemu::check {
namespace {

AccessKind access_kind_of(RegOp op) {
  if (op == RegOp::LoadScalar) return AccessKind::SCALAR_LOAD;
  if (op == RegOp::StoreScalar) return AccessKind::SCALAR_STORE;
  return family_of(op) == RegFamily::Load ? AccessKind::VEC_LOAD : AccessKind::VEC_STORE;
}

bool is_scalar(AccessKind kind) { return kind == AccessKind::SCALAR_LOAD || kind == AccessKind::SCALAR_STORE; }
bool is_store(AccessKind kind) { return kind == AccessKind::VEC_STORE || kind == AccessKind::SCALAR_STORE; }

bool covers(AccessKind named, AccessKind kind) {
  return named == kind || named == (is_scalar(kind) ? AccessKind::SCALAR_ALL : AccessKind::VEC_ALL);
}

// The registers that a load fills or a store empties.
std::array<RegId, 2> moved_registers(const regs::ReadyStep& step) {
  if (family_of(step.code.op) == RegFamily::Load) return {step.id(RegRole::Dst), step.id(RegRole::Dst1)};
  return {step.id(RegRole::A), step.id(step.code.op == RegOp::Store ? RegRole::B : RegRole::C)};
}

// The stores of one step are in order, since they use one register.
bool may_conflict(const Footprint& touched) {
  constexpr size_t kMostPairs = 64;
  if (touched.size() > kMostPairs) return true;
  for (const Access& write : touched) {
    if (!write.writes() || write.at.space != Space::UB) continue;
    for (const Access& other : touched) {
      if (&other != &write && other.at.space == Space::UB && hull_of(other).meets(hull_of(write))) return true;
    }
  }
  return false;
}

Span hull_of_stores(const Footprint& touched) {
  Span hull{INT64_MAX, 0};
  for (const Access& access : touched) {
    if (access.writes() && access.at.space == Space::UB)
      hull = {std::min(hull.begin, access.begin()), std::max(hull.end, access.end())};
  }
  return hull;
}

}  // namespace

const regs::ReadyStep& FunctionRaces::step_at(uint32_t effect) const {
  const regs::Engine& engine = function_->engine();
  return engine.steps[engine.effects[effect - 1].step];
}

void FunctionRaces::check(const FunctionRun& function, const Step& step, const Core& core) {
  if (function.known_ordered() || !may_conflict(step.touched)) return;
  found_ = false;
  function_ = &function.with_current_log();
  step_ = &step;
  core_ = &core;
  const regs::Engine& engine = function_->engine();
  blocks_.resize(engine.memory.size() / kBlockBytes);
  entries_.assign(1, {});
  registers_.assign(engine.registers.size(), {});
  barriers_ = {};
  last_barrier_ = 0;

  const Span written = hull_of_stores(step.touched);
  const std::span<const regs::Touch> touches = function_->needs().touches();
  auto touch = touches.begin();
  for (effect_ = 1; touch != touches.end(); ++effect_) {
    const regs::Effect& effect = engine.effects[effect_ - 1];
    const regs::ReadyStep& ready = engine.steps[effect.step];
    if (ready.code.op == RegOp::LocalMemBar) pass_barrier(ready.code);
    after_ = {};
    judged_ = 0;
    const auto depend_on = [this](RegId id) {
      after_ = {std::max(after_.load, registers_[id].load), std::max(after_.store, registers_[id].store)};
    };
    for (const RegRole role : {RegRole::A, RegRole::B, RegRole::C, RegRole::Mask}) depend_on(ready.id(role));
    if (effect.keeps || ready.shape.reads_result) depend_on(effect.results[0]);
    for (; touch != touches.end() && touch->effect == effect_ - 1; ++touch) {
      if (written.meets({touch->begin, touch->end})) visit(*touch);
    }
    if (family_of(ready.code.op) == RegFamily::Load) {
      after_ = {effect_, std::max(after_.store, barriers_[AccessKind::VEC_STORE][AccessKind::VEC_LOAD])};
    }
    for (const RegId id : {effect.results[0], effect.results[1], ready.operands[RegRole::Dst].upper})
      registers_[id] = after_;
  }
  if (!found_) function.note_ordered();
  for (const Access& access : step.touched) {
    if (access.at.space != Space::UB) continue;
    access.for_each_run([this](int64_t begin, int64_t end) {
      std::fill(blocks_.begin() + begin / kBlockBytes, blocks_.begin() + ceil_div(end, kBlockBytes), Block{});
    });
  }
}

void FunctionRaces::pass_barrier(const RegCode& code) {
  using enum AccessKind;
  last_barrier_ = effect_;
  for (const AccessKind earlier : {VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD}) {
    for (const AccessKind later : {VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD}) {
      if (covers(AccessKind{code.mode}, earlier) && covers(AccessKind{code.part}, later))
        barriers_[earlier][later] = effect_;
    }
  }
}

void FunctionRaces::remove(uint32_t& list, uint32_t bytes) {
  for (uint32_t* link = &list; *link != 0;) {
    Entry& entry = entries_[*link];
    entry.bytes &= ~bytes;
    entry.bytes == 0 ? static_cast<void>(*link = entry.next) : static_cast<void>(link = &entry.next);
  }
}

uint32_t FunctionRaces::check_list(uint32_t list, uint32_t bytes, const regs::Touch& touch) {
  uint32_t found = 0;
  for (; list != 0; list = entries_[list].next) {
    const Entry& entry = entries_[list];
    if ((entry.bytes & bytes) == 0) continue;
    found |= entry.bytes & bytes;
    if (std::exchange(judged_, entry.effect) != entry.effect && !ordered(entry.effect)) report(entry.effect, touch);
  }
  return found;
}

void FunctionRaces::visit(const regs::Touch& touch) {
  const bool stores = family_of(step_at(effect_).code.op) == RegFamily::Store;
  for (int32_t at = touch.begin & -int32_t{kBlockBytes}; at < touch.end; at += kBlockBytes) {
    const auto bytes = static_cast<uint32_t>(regs::Bits::low_bits(touch.end - at) &
                                             ~regs::Bits::low_bits(std::max(touch.begin - at, 0)));
    Block& block = blocks_[at / kBlockBytes];
    // A store that comes after the load of some bytes also comes after the store that the load read.
    const uint32_t loaded = stores ? check_list(block.loads, bytes, touch) : 0;
    check_list(block.stores, bytes & ~loaded, touch);
    remove(block.loads, bytes);
    if (stores) remove(block.stores, bytes);
    uint32_t& list = stores ? block.stores : block.loads;
    entries_.push_back({effect_, bytes, list});
    list = entries_.size() - 1;
  }
}

bool FunctionRaces::ordered(uint32_t earlier) const {
  const regs::ReadyStep& first = step_at(earlier);
  const regs::ReadyStep& second = step_at(effect_);
  const AccessKind first_kind = access_kind_of(first.code.op);
  const AccessKind second_kind = access_kind_of(second.code.op);
  if (&first == &second || earlier < barriers_[first_kind][second_kind]) return true;
  // What depends on a scalar load is out of sight, in the kernel's own arithmetic.
  if (first_kind == AccessKind::SCALAR_LOAD || (is_scalar(first_kind) && is_scalar(second_kind))) return true;
  if (!is_scalar(first_kind) && earlier <= (is_store(first_kind) ? after_.store : after_.load)) return true;
  return std::ranges::any_of(moved_registers(first), [&](RegId id) {
    return id >= kFirstRegister && std::ranges::count(moved_registers(second), id) > 0;
  });
}

void FunctionRaces::report(uint32_t earlier, const regs::Touch& touch) {
  const regs::ReadyStep& first = step_at(earlier);
  const regs::ReadyStep& second = step_at(effect_);
  const AccessKind first_kind = access_kind_of(first.code.op);
  const AccessKind second_kind = access_kind_of(second.code.op);
  found_ = true;
  const bool other_barrier = last_barrier_ > earlier;
  tally_.add(FindingKind::Race, second.site, first.site, [&] {
    const auto party = [&](const regs::ReadyStep& access, AccessKind kind) {
      return Mention{access.site, Pipe::V, step_->id.index}.on(
          *core_, is_store(kind) ? "the store is here" : "the load is here");
    };
    const auto noun = [](AccessKind kind) {
      return fmt::format("{}{}", is_scalar(kind) ? "scalar " : "", is_store(kind) ? "store" : "load");
    };
    Finding finding{
        .message = fmt::format(
            "this {} of {} may overtake the {} at @1: inside a vector function, accesses through different "
            "registers run out of order",
            noun(second_kind), describe_bytes(Space::UB, {touch.begin, touch.end}, core_->machine()), noun(first_kind)),
        .fix = fmt::format("put LocalMemBar<MemType::{}, MemType::{}>() between them", name_of(first_kind),
                           name_of(second_kind)),
        .parties = {party(second, second_kind), party(first, first_kind)},
        .bytes = ByteRange{Space::UB, touch.begin, touch.end}};
    if (other_barrier) {
      finding.message += ", and the barrier at @2 orders other kinds of access";
      finding.parties.push_back(
          Mention{step_at(last_barrier_).site, Pipe::V, step_->id.index}.on(*core_, "this barrier does not help"));
    }
    return finding;
  });
}

}  // namespace ascemu::check
