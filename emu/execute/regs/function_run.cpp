#include "emu/execute/regs/function_run.h"

#include <fmt/core.h>

#include <cstring>

#include "emu/execute/local_memory.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu {
namespace {

using regs::Engine;
using regs::ReadyStep;
using regs::require_well_formed;

void prepare_control(ReadyStep& ready, const Engine& engine) {
  if (ready.code.op == RegOp::ClearSpr) {
    ready.run = [](Engine& running, ReadyStep&) {
      running.address_register = running.squeezed_bytes = 0;
      running.writes_address_register = true;
    };
    return;
  }
  const AccessKind earlier{ready.code.mode};
  const AccessKind later{ready.code.part};
  require_well_formed(index_of(earlier) < kEnumSize<AccessKind>);
  if (!engine.table->barriers[earlier].contains(later)) {
    Rules::fail(FindingKind::BadOperand,
                fmt::format("there is no barrier from {} to {}", name_of(earlier), name_of(later)),
                "use LocalMemBar<VEC_ALL, VEC_ALL>, or name one kind of load and one kind of store");
  }
  ready.run = [](Engine& running, ReadyStep&) { running.log_results(); };
}

void check_types(const ReadyStep& ready, const Engine& engine) {
  const RegCode& code = ready.code;
  const RegTable& table = *engine.table;
  const Rules& rules = *engine.rules;
  require_well_formed(index_of(code.op) < kEnumSize<RegOp>);
  for (const DType type : {code.type, code.from, code.index}) require_well_formed(index_of(type) < kEnumSize<DType>);
  if (!table.sources[code.op].empty()) rules.type("the source", code.from, table.sources[code.op]);
  const bool accesses = family_of(code.op) == RegFamily::Load || family_of(code.op) == RegFamily::Store;
  if (!accesses) {
    const DTypeSet others = table.conversions[code.op][code.from];
    const bool converts = code.op == RegOp::Cast || code.op == RegOp::MulsCast || code.op == RegOp::Pack ||
                          code.op == RegOp::UnPack || (code.op == RegOp::Abs && !others.empty());
    if (converts || code.type != code.from) {
      rules.type(fmt::format("the result for {}", spelling_of(code.from)).c_str(), code.type,
                 converts ? others : others | code.from);
    }
  }
  const char* pair = "a two-register tensor";
  if (ready.is_pair(RegRole::Dst)) rules.type(pair, code.type, table.paired);
  if (ready.is_pair(RegRole::A)) rules.type(pair, accesses ? code.type : code.from, table.paired);
  if (ready.is_pair(RegRole::B)) {
    rules.type(pair, code.op == RegOp::Gather || code.op == RegOp::Scatter ? code.index : code.from, table.paired);
  }
}

}  // namespace

std::optional<RegProgram> RegProgram::of(const Insn& insn) {
  const size_t records = insn.as<VectorFunction>()->records;
  const size_t record_bytes = records * sizeof(RegRecord);
  const size_t buffers = insn.as<VectorFunction>()->buffers;
  const size_t other_bytes = record_bytes + buffers * sizeof(StepBuffer);
  const std::span<const std::byte> payload = insn.payload;
  if (records > kMostRegRecords || other_bytes > payload.size()) return std::nullopt;
  const size_t step_bytes = payload.size() - other_bytes;
  if (step_bytes % sizeof(RegStep) != 0) return std::nullopt;
  return RegProgram{{reinterpret_cast<const RegRecord*>(payload.data()), records},
                    {reinterpret_cast<const RegStep*>(payload.data() + record_bytes), step_bytes / sizeof(RegStep)},
                    {reinterpret_cast<const StepBuffer*>(payload.data() + record_bytes + step_bytes), buffers}};
}

void FunctionRun::start(const VectorFunction& function, const LocalMemory& memory) {
  Engine& engine = engine_;
  engine.rules = &rules_.emplace(memory.generation(), CoreKind::AIV);
  engine.table = reg_table_of(memory.generation());
  engine.function = function;
  engine.memory.start(memory.at(raw_ref(Space::UB, 0)), memory.size(Space::UB));
  std::memcpy(&engine.address_register, memory.at(spr::kAddress), sizeof engine.address_register);
  // The card has no more bits than UB needs.
  engine.address_register &= kLocalPointerLimit - 1;
  engine.squeezed_bytes = engine.instruction = 0;
  engine.reads_address_register = engine.writes_address_register = false;
  engine.logs = true;
  known_ordered_ = false;
  engine.steps.clear();
  engine.effects.clear();
  engine.links.clear();
  engine.notes.clear();
  engine.actives.assign(1, regs::Bits::every());
  engine.reset_registers(kFirstRegister);
}

void FunctionRun::add_step(const RegStep& step) {
  ReadyStep& ready = engine_.steps.emplace_back(ReadyStep{step});
  for (RegOperand& operand : ready.operands) {
    for (const RegId id : {operand.id, operand.upper}) {
      require_well_formed(id == kNoRegister || (id >= kFirstRegister && id < kMostRegisters));
      engine_.make_register(id);
    }
  }
  for (const RegRole role : {RegRole::Dst, RegRole::Dst1}) {
    RegOperand& result = ready.operands[role];
    for (RegId* id : {&result.id, &result.upper}) *id = *id == kNoRegister ? regs::kDiscarded : *id;
  }
  if (ready.id(RegRole::Mask) == kNoRegister) ready.operands[RegRole::Mask].id = regs::kAllLanes;
  // A step is checked when it first executes, so that a fault comes in its place.
  ready.run = [](Engine& engine, ReadyStep& first) {
    if (engine.table == nullptr) {
      Rules::fail(FindingKind::Unsupported, fmt::format("{} has no vector registers", engine.rules->generation().name),
                  "choose dav-3510 (950PR) with --soc or --npu-arch");
    }
    check_types(first, engine);
    switch (family_of(first.code.op)) {
      case RegFamily::Lanes: prepare_lanes(first, engine); break;
      case RegFamily::Reduce: prepare_reduction(first, engine); break;
      case RegFamily::Shuffle: prepare_shuffle(first); break;
      case RegFamily::Mask: prepare_mask(first); break;
      case RegFamily::Load: prepare_load(first); break;
      case RegFamily::Store: prepare_store(first); break;
      case RegFamily::Control: prepare_control(first, engine); break;
    }
    first.run(engine, first);
  };
}

bool FunctionRun::run_to(const RegProgram& program, size_t end) {
  Engine& engine = engine_;
  records_ = program.records;
  try {
    for (engine.step = engine.steps.size(); engine.step < program.steps.size(); ++engine.step)
      add_step(program.steps[engine.step]);
    ReadyStep* const steps = engine.steps.data();
    for (; engine.instruction < end; ++engine.instruction) {
      const RegRecord record = program.records[engine.instruction];
      engine.step = record.step;
      if (record.step >= program.steps.size()) require_well_formed(false);
      ReadyStep& ready = steps[record.step];
      ready.low += record.change;
      if (!engine.registers[ready.id(RegRole::Mask)].constant || ready.has_indices()) engine.note_steering(ready);
      ready.run(engine, ready);
    }
    return true;
  } catch (const Violation& violation) {
    engine.notes.push_back({violation, engine.step});
    return false;
  }
}

bool FunctionRun::run(const Insn& insn, const LocalMemory& memory, Footprint& touched) {
  start(*insn.as<VectorFunction>(), memory);
  const std::optional<RegProgram> program = RegProgram::of(insn);
  if (!program) {
    engine_.notes.push_back({{FindingKind::BadOperand, Severity::Error, "this vector function is cut short"}});
    return false;
  }
  if (!run_to(*program, program->records.size())) return false;
  finish_stores(engine_);
  needs_.work_out(engine_);
  if (std::optional<regs::Note> overrun = needs_.overrun(engine_)) {
    engine_.notes.push_back(std::move(*overrun));
    return false;
  }
  needs_.add_accesses(engine_, program->buffers, touched);
  if (engine_.reads_address_register) touched.add(Use::Read, "AR", spr::kAddress, sizeof engine_.address_register);
  if (engine_.writes_address_register) touched.add(Use::Write, "AR", spr::kAddress, sizeof engine_.address_register);
  return true;
}

// A compare's mask mostly chooses between values that come from the same loads. Then the bytes that are needed are the
// same whatever it holds, and it need not be watched.
void FunctionRun::prepare_to_repeat() {
  const auto is_steered_by_lane = [](const ReadyStep& step) {
    return step.steered && family_of(step.code.op) == RegFamily::Lanes;
  };
  if (std::ranges::any_of(engine_.steps, is_steered_by_lane)) {
    needs_.work_out(engine_, regs::Needs::Masks::Least);
    const std::vector least(needs_.touches().begin(), needs_.touches().end());
    needs_.work_out(engine_, regs::Needs::Masks::Most);
    masks_may_differ_ = std::ranges::equal(least, needs_.touches());
    if (!masks_may_differ_) needs_.work_out(engine_);
  }
  for (uint32_t index = 0; index < engine_.steps.size(); ++index) {
    ReadyStep& step = engine_.steps[index];
    if (!step.has_indices() && (!step.steered || (masks_may_differ_ && is_steered_by_lane(step)))) continue;
    watched_.push_back({index, step.steering});
    step.run_unwatched = std::exchange(step.run, [](Engine& engine, ReadyStep& ready) {
      engine.note_steering(ready);
      ready.run_unwatched(engine, ready);
    });
  }
  walks_ = find_walks(engine_, records_);
  engine_.logs = false;
}

bool FunctionRun::repeat(const RegProgram& program, const LocalMemory& memory) {
  engine_.memory.start(memory.at(raw_ref(Space::UB, 0)), memory.size(Space::UB));
  engine_.reset_registers(engine_.registers.size());
  records_ = program.records;
  for (ReadyStep& ready : engine_.steps) ready.steering = ready.low = 0;
  try {
    run_values();
  } catch (const Violation&) {
    return false;
  }
  return std::ranges::all_of(watched_,
                             [this](const Watched& it) { return engine_.steps[it.step].steering == it.steering; });
}

void FunctionRun::run_values() {
  Engine& engine = engine_;
  ReadyStep* const steps = engine.steps.data();
  size_t done = 0;
  const auto run_until = [&](size_t end) {
    for (const RegRecord record : records_.subspan(done, end - done)) {
      ReadyStep& ready = steps[record.step];
      ready.low += record.change;
      ready.run(engine, ready);
    }
  };
  for (const regs::Walk& walk : walks_) {
    run_until(walk.first);
    run_walk(engine, records_.subspan(walk.first, walk.period), walk.iterations);
    done = walk.first + walk.iterations * walk.period;
  }
  run_until(records_.size());
}

void FunctionRun::commit(const Footprint& touched, LocalMemory& memory) const {
  std::byte* ub = memory.at(raw_ref(Space::UB, 0));
  for (const Access& access : touched) {
    if (!access.writes() || access.at.space != Space::UB) continue;
    access.for_each_run(
        [&](int64_t begin, int64_t end) { std::memcpy(ub + begin, engine_.memory.staged() + begin, end - begin); });
  }
  if (!engine_.writes_address_register) return;
  std::memcpy(memory.at(spr::kAddress), &engine_.address_register, sizeof engine_.address_register);
}

}  // namespace ascemu
