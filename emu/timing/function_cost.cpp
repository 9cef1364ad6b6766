#include "emu/execute/regs/function_run.h"
#include "emu/timing/body_cost.h"
#include "isa/model/chip/reg_timing.h"

namespace ascemu {
namespace {

float unit_cycles(const regs::ReadyStep& step, const RegTiming& table) {
  const RegCode& code = step.code;
  const RegTiming::Cost& cost = table.costs[code.op];
  const bool wide = std::max(bits_of(code.type), bits_of(code.from)) == 64 || kComplexTypes.contains(code.from);
  float cycles = wide                                           ? cost.wide
                 : !is_float(code.type) || !is_float(code.from) ? cost.integers
                 : bits_of(code.from) == 32                     ? cost.floats
                                                                : cost.halves;
  if (step.is_pair(RegRole::Dst) || step.is_pair(RegRole::A)) cycles *= table.pair_factor;
  if (code.has(RegCode::kKeepSubnormals)) cycles *= table.subnormal_factor;
  const bool two_vectors = (code.op == RegOp::Load && step.id(RegRole::Dst1) != regs::kDiscarded) ||
                           (code.op == RegOp::Store && step.id(RegRole::B) != kNoRegister);
  return two_vectors ? 2 * cycles : cycles;
}

}  // namespace

// Instructions run out of order, so the stretch between two barriers takes as long as its busiest unit or its longest
// chain of dependent instructions.
double body_cycles(const FunctionRun& function, const Generation& generation) {
  const RegTiming& table = reg_timing_of(generation);
  std::vector<float> costs;
  for (const regs::ReadyStep& step : function.steps()) costs.push_back(unit_cycles(step, table));
  std::vector<double> ready(function.engine().registers.size());
  double start = table.start;
  double chain_end = start;
  EnumArray<RegFamily, double> busy;
  const auto end_stretch = [&] {
    const double memory =
        std::max(busy[RegFamily::Store], (busy[RegFamily::Load] + busy[RegFamily::Store]) / table.memory_ports);
    const double compute =
        (busy[RegFamily::Lanes] + busy[RegFamily::Reduce] + busy[RegFamily::Shuffle]) / table.compute_units;
    start = std::max(chain_end, start + std::max({memory, compute, busy[RegFamily::Mask]}));
    busy = {};
  };
  for (uint32_t i = 0; i < function.instructions(); ++i) {
    const uint32_t index = function.step_of(i);
    const regs::ReadyStep& step = function.steps()[index];
    const RegFamily family = family_of(step.code.op);
    if (step.code.op == RegOp::LocalMemBar) {
      end_stretch();
      start += table.barrier;
      continue;
    }
    double begin = start;
    for (const RegRole role : {RegRole::A, RegRole::B, RegRole::C, RegRole::Mask})
      begin = std::max(begin, ready[step.id(role)]);
    if (step.shape.reads_result || step.code.has(RegCode::kMerge))
      begin = std::max(begin, ready[step.id(RegRole::Dst)]);
    const double end = begin + costs[index] + (family == RegFamily::Load ? table.load_latency : table.compute_latency);
    ready[step.id(RegRole::Dst)] = ready[step.id(RegRole::Dst1)] = end;
    chain_end = std::max(chain_end, end);
    busy[family] += costs[index];
  }
  end_stretch();
  return start;
}

}  // namespace ascemu
