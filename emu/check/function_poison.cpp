// The part of Definedness that follows uninitialised bytes through the registers of a vector function.

#include "emu/check/definedness.h"
#include "emu/execute/regs/function_run.h"

namespace ascemu::check {

using regs::Bits;

class Definedness::InFunction {
 public:
  InFunction(Definedness& outer, const regs::Engine& engine)
      : outer_(outer), engine_(engine), registers_(engine.registers.size(), {Bits::every()}) {
    std::fill_n(registers_.begin(), kFirstRegister, Poison{});
  }

  void follow() {
    for (size_t i = 0; i < engine_.effects.size(); ++i) {
      const regs::Effect& effect = engine_.effects[i];
      const size_t links_end =
          i + 1 < engine_.effects.size() ? engine_.effects[i + 1].first_link : engine_.links.size();
      step_ = &engine_.steps[effect.step];
      if (effect.kind == regs::Effect::Kind::Lanes) {
        follow_lanes(effect);
      } else {
        follow_links(effect, std::span(engine_.links).subspan(effect.first_link, links_end - effect.first_link));
      }
      registers_[regs::kDiscarded] = {};
    }
  }

 private:
  struct Poison {
    Bits bytes;
    // Of some of them.
    PoisonOrigin origin;
  };

  PoisonOrigin here(PoisonOrigin::Kind kind) const {
    return {step_->site, kind, Space::UB, Pipe::V, outer_.core_->id()};
  }

  void take(Poison& to, RegId source, const Bits& bytes) const {
    const Poison& from = registers_[source];
    if (!(from.bytes & bytes).any()) return;
    to.bytes |= from.bytes & bytes;
    to.origin = from.origin.kind == PoisonOrigin::Kind::Untouched ? here(PoisonOrigin::Kind::Register) : from.origin;
  }

  void follow_lanes(const regs::Effect& effect) {
    const regs::LaneShape& shape = step_->shape;
    const Bits& active = engine_.actives[effect.active];
    const Bits used = active & shape.source_bytes;
    const auto& operands = step_->operands;
    Poison made;
    take(made, step_->id(RegRole::Mask), shape.source_bytes);
    for (const RegRole role : {RegRole::Dst, RegRole::A, RegRole::B, RegRole::C}) {
      if (role == RegRole::Dst && !shape.reads_result) continue;
      for (const RegId id : {operands[role].id, operands[role].upper}) {
        take(made, id, role == RegRole::B && shape.selects ? ~active : used);
      }
    }
    made.bytes = made.bytes.groups_touched(shape.group) & shape.result_bytes;
    for (const RegId id : {effect.results[0], operands[RegRole::Dst].upper, effect.results[1]}) {
      Poison result = made;
      if (effect.keeps) take(result, id, ~(active & shape.result_bytes));
      registers_[id] = result;
    }
  }

  void follow_links(const regs::Effect& effect, std::span<const regs::Link> links) {
    using Kind = regs::Effect::Kind;
    const Bits& active = engine_.actives[effect.active];
    Poison results[2];
    for (const regs::Link& link : links) {
      if (link.target == regs::Target::Memory) {
        store(link, effect.kind == Kind::ActiveSources, active);
      } else if (link.source == regs::kMemory) {
        load(link, results[std::min<size_t>(index_of(link.target), 1)]);
      } else if (link.target != regs::Target::Nowhere) {
        const Poison source = source_of(link, effect.kind == Kind::ActiveSources, active);
        Poison& result = results[index_of(link.target)];
        link.from.for_each_run(link.count, source.bytes, [&](uint32_t first, uint32_t stop) {
          result = {result.bytes | link.to.bytes(first, stop), source.origin};
        });
      }
    }
    for (const size_t which : {0, 1}) {
      Poison& result = results[which];
      if (effect.kind == Kind::ActiveResults) {
        result.bytes &= active;
        take(result, step_->id(RegRole::Mask), Bits::every());
      }
      if (effect.keeps)
        take(result, effect.results[which], effect.kind == Kind::ActiveResults ? ~active : Bits::every());
      registers_[effect.results[which]] = result;
    }
  }

  Poison source_of(const regs::Link& link, bool masked, const Bits& active) const {
    Poison source;
    take(source, link.source, masked ? active : Bits::every());
    if (masked) take(source, step_->id(RegRole::Mask), active);
    return source;
  }

  void load(const regs::Link& link, Poison& result) {
    const regs::Elements& from = link.from;
    outer_.for_each_poison(Space::UB, {from.at, from.end(link.count)}, [&](Span bytes, const PoisonOrigin& origin) {
      const uint32_t first = (bytes.begin - from.at + from.step - from.size) / from.step;
      const uint32_t stop = ceil_div(bytes.end - from.at, from.step);
      if (first >= stop) return;
      if (link.target == regs::Target::Nowhere) return outer_.report_read(Space::UB, bytes, step_->site);
      result = {result.bytes | link.to.bytes(first, stop),
                origin.kind == PoisonOrigin::Kind::Untouched ? here(PoisonOrigin::Kind::Read) : origin};
    });
  }

  void store(const regs::Link& link, bool masked, const Bits& active) {
    const auto for_each_span = [&](const Bits& lanes, auto&& visit) {
      link.from.for_each_run(link.count, lanes, [&](uint32_t first, uint32_t stop) {
        const uint32_t together = link.to.size == link.to.step ? stop - first : 1;
        for (; first < stop; first += together) visit(Span{link.to.begin(first), link.to.end(first + together)});
      });
    };
    for_each_span(active, [&](Span bytes) { outer_.memories_[Space::UB].poison.erase(bytes.begin, bytes.end); });
    const Poison source = source_of(link, masked, active);
    for_each_span(source.bytes, [&](Span bytes) { outer_.apply({Space::UB, bytes, source.origin}); });
  }

  Definedness& outer_;
  const regs::Engine& engine_;
  std::vector<Poison> registers_;
  const regs::ReadyStep* step_ = nullptr;
};

bool Definedness::follow_body(const FunctionRun& function, bool reads_poison) {
  if (!reads_poison && !function.needs().unwritten_register()) return false;
  InFunction(*this, function.with_current_log().engine()).follow();
  return true;
}

}  // namespace ascemu::check
