// The values of a function's registers are gone once it has run, so it is run again here, one instruction at a time.

#include <array>

#include "emu/check/floats/float_origins.h"
#include "emu/execute/regs/function_run.h"

namespace ascemu::check {
namespace {

class FunctionFloats {
 public:
  FunctionFloats(const Core& core, FloatOrigins& ub) : core_(core), ub_(ub), engine_(run_.engine()) {}

  void follow(const Insn& insn) {
    const std::optional<RegProgram> program = RegProgram::of(insn);
    run_.start(*insn.as<VectorFunction>(), core_.memory());
    if (!program || !run_.run_to(*program, 0)) return;
    registers_.resize(engine_.registers.size());
    for (size_t i = 0; i < program->records.size(); ++i) {
      step_ = &engine_.steps[program->records[i].step];
      const RegCode& code = step_->code;
      const bool computes = (family_of(code.op) == RegFamily::Lanes || family_of(code.op) == RegFamily::Reduce) &&
                            code.op != RegOp::Move && code.op != RegOp::Select;
      if (computes) note_given();
      const size_t first = engine_.effects.size();
      if (!run_.run_to(*program, i + 1)) return;
      for (size_t next = first; next < engine_.effects.size(); ++next) follow_effect(next);
      if (computes && engine_.effects.size() > first) judge_result(engine_.effects.back());
    }
  }

 private:
  using Bytes = std::array<FloatOrigin, kVectorBytes>;
  using Kind = FloatOrigin::Kind;

  static FloatOrigin within(const Bytes& bytes, int64_t begin, int64_t end) {
    FloatOrigin found;
    for (int64_t at = begin; at < std::min<int64_t>(end, kVectorBytes); ++at) found.take(bytes[at]);
    return found;
  }
  static void fill(Bytes& bytes, int64_t begin, int64_t end, const FloatOrigin& origin) {
    for (int64_t at = begin; at < std::min<int64_t>(end, kVectorBytes); ++at) bytes[at] = origin;
  }

  void note_given() {
    for (const RegRole role : {RegRole::Dst, RegRole::A, RegRole::B}) {
      const DType type = role == RegRole::Dst ? step_->code.type : step_->code.from;
      const RegId id = step_->id(role);
      for (uint32_t at = 0; id >= kFirstRegister && at < kVectorBytes; at += bytes_of(type)) {
        if (registers_[id][at].kind == Kind::None && classify_float(type, engine_.value(id) + at) != Kind::None)
          fill(registers_[id], at, at + bytes_of(type), {Kind::Given});
      }
    }
  }

  void follow_effect(size_t index) {
    const regs::Effect& effect = engine_.effects[index];
    if (effect.kind == regs::Effect::Kind::Lanes) return follow_lanes(effect);
    const size_t end =
        index + 1 < engine_.effects.size() ? engine_.effects[index + 1].first_link : engine_.links.size();
    const regs::Bits& active = engine_.actives[effect.active];
    Bytes results[2];
    for (const size_t which : {0, 1}) results[which] = effect.keeps ? registers_[effect.results[which]] : Bytes{};
    for (size_t i = effect.first_link; i < end; ++i) {
      const regs::Link& link = engine_.links[i];
      for (uint32_t k = 0; k < link.count && link.target != regs::Target::Nowhere; ++k) {
        const Span from{link.from.begin(k), link.from.end(k + 1)}, to{link.to.begin(k), link.to.end(k + 1)};
        const bool loads = link.source == regs::kMemory;
        if (!loads && effect.kind == regs::Effect::Kind::ActiveSources && !active.test(from.begin)) continue;
        FloatOrigin origin = loads ? ub_.in(from) : within(registers_[link.source], from.begin, from.end);
        if (link.target == regs::Target::Memory) {
          ub_.set(to, origin);
        } else if (origin.kind != Kind::None) {
          Bytes& result = results[index_of(link.target)];
          origin.take(within(result, to.begin, to.end));
          fill(result, to.begin, to.end, origin);
        }
      }
    }
    for (const size_t which : {0, 1}) registers_[effect.results[which]] = results[which];
  }

  void follow_lanes(const regs::Effect& effect) {
    const regs::LaneShape& shape = step_->shape;
    const regs::Bits& active = engine_.actives[effect.active];
    Bytes result = effect.keeps ? registers_[effect.results[0]] : Bytes{};
    for (uint32_t group = 0; group < kVectorBytes; group += shape.group) {
      const uint32_t source = group + step_->source_at;
      FloatOrigin origin;
      if (shape.selects) {
        origin = registers_[step_->id(active.test(source) ? RegRole::A : RegRole::B)][source];
      } else if (!active.test(source)) {
        continue;
      } else {
        for (const RegRole role : {RegRole::A, RegRole::B}) origin.take(registers_[step_->id(role)][source]);
        if (shape.reads_result) origin.take(registers_[step_->id(RegRole::Dst)][group]);
      }
      for (uint32_t at = group; at < group + shape.group; ++at) {
        if (shape.result_bytes.test(at)) result[at] = origin;
      }
    }
    registers_[effect.results[0]] = result;
  }

  void judge_result(const regs::Effect& effect) {
    const RegCode& code = step_->code;
    const RegId id = step_->id(RegRole::Dst);
    const uint64_t scalar = step_->scalar();
    const bool only_passes_on = classify_float(code.from, &scalar) != Kind::None || code.op == RegOp::Duplicate ||
                                code.op == RegOp::ReduceMax || code.op == RegOp::ReduceMin;
    for (uint32_t at = 0; id >= kFirstRegister && at < kVectorBytes; at += bytes_of(code.type)) {
      if (effect.keeps && !engine_.actives[effect.active].test(at)) continue;
      const Kind kind = code.op == RegOp::Compare ? Kind::None : classify_float(code.type, engine_.value(id) + at);
      if (kind != Kind::None && registers_[id][at].kind != Kind::None) continue;
      const FloatOrigin made{only_passes_on ? Kind::Given : kind, code.type, step_->site};
      fill(registers_[id], at, at + bytes_of(code.type), kind == Kind::None ? FloatOrigin{} : made);
    }
  }

  const Core& core_;
  FloatOrigins& ub_;
  FunctionRun run_;
  const regs::Engine& engine_;
  const regs::ReadyStep* step_ = nullptr;
  std::vector<Bytes> registers_;
};

}  // namespace

void follow_floats_in_function(const Step& step, const Core& core, FloatOrigins& ub) {
  FunctionFloats(core, ub).follow(step.insn);
}

}  // namespace ascemu::check
