#include "emu/execute/regs/walks.h"

#include <cstring>

#include "emu/base/per_thread.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

constexpr uint32_t kLongestIteration = 64;
constexpr uint32_t kFewestIterations = 4;
// Few enough for the results of an iteration to stay in the host's nearest cache.
constexpr uint32_t kIterationsAtOnce = 8;

struct alignas(64) Batch {
  std::byte bytes[kIterationsAtOnce * kVectorBytes];
};

bool moves_vectors(const RegCode& code) {
  return (code.op == RegOp::Load || code.op == RegOp::Store) && code.mode == 0;
}
bool makes_mask(const RegCode& code) { return code.op == RegOp::CreateMask || code.op == RegOp::UpdateMask; }

// The last instruction of the iteration before `end` that writes a register, or `end` if there is none.
size_t writer_of(const Engine& engine, std::span<const RegRecord> iteration, RegId id, size_t end) {
  for (size_t i = end; i-- > 0;) {
    if (engine.steps[iteration[i].step].id(RegRole::Dst) == id) return i;
  }
  return end;
}

bool carries_nothing(const Engine& engine, std::span<const RegRecord> iteration) {
  for (size_t i = 0; i < iteration.size(); ++i) {
    const ReadyStep& step = engine.steps[iteration[i].step];
    const bool moves = moves_vectors(step.code);
    if (!makes_mask(step.code) && (iteration[i].change != (moves ? kVectorBytes : 0) || !(moves || step.any_count)))
      return false;
    if (std::ranges::count(iteration, iteration[i].step, &RegRecord::step) > 1) return false;
    for (const RegRole role : {RegRole::A, RegRole::B, RegRole::Dst}) {
      if (role == RegRole::Dst && !step.shape.reads_result) continue;
      const size_t writer = writer_of(engine, iteration, step.id(role), i);
      if (writer == i ? writer_of(engine, iteration, step.id(role), iteration.size()) != iteration.size()
                      : makes_mask(engine.steps[iteration[writer].step].code)) {
        return false;
      }
    }
  }
  return true;
}

// No iteration touches what another stores. `lows` has each step's address in any one iteration.
bool iterations_keep_apart(const Engine& engine, std::span<const RegRecord> iteration, std::span<const uint32_t> lows,
                           uint32_t iterations) {
  for (const RegRecord& store : iteration) {
    if (engine.steps[store.step].code.op != RegOp::Store) continue;
    for (const RegRecord& other : iteration) {
      const int64_t apart =
          std::abs(int64_t{static_cast<int32_t>(lows[store.step])} - static_cast<int32_t>(lows[other.step]));
      if (moves_vectors(engine.steps[other.step].code) && apart != 0 && apart < int64_t{iterations} * kVectorBytes)
        return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Walk> find_walks(const Engine& engine, std::span<const RegRecord> records) {
  std::vector<bool> masked(records.size());
  for (const Effect& effect : engine.effects) {
    if (effect.active != 0 || engine.steps[effect.step].steered) masked[effect.instruction] = true;
  }
  std::vector<Walk> walks;
  std::vector<uint32_t> lows(engine.steps.size());
  // By step: one more than the index of its latest record.
  std::vector<uint32_t> latest(engine.steps.size());
  for (uint32_t first = 0, searched = 0; first < records.size(); ++first) {
    const uint32_t step = records[first].step;
    const uint32_t period = first + 1 - latest[step];
    if (first >= searched && latest[step] != 0 && period <= kLongestIteration) {
      uint32_t end = first;
      const auto goes_on = [&] {
        const RegRecord& earlier = records[end - period];
        return !masked[end] && records[end].step == earlier.step &&
               (end < first + period || records[end].change == earlier.change);
      };
      while (end < records.size() && goes_on()) ++end;
      if (const uint32_t iterations = (end - first) / period; iterations > kFewestIterations) {
        searched = first + iterations * period;
        const std::span<const RegRecord> iteration = records.subspan(first, period);
        if (carries_nothing(engine, iteration) && iterations_keep_apart(engine, iteration, lows, iterations - 1))
          walks.push_back({first, period, iterations - 1});
      }
    }
    latest[step] = first + 1;
    lows[step] += records[first].change;
  }
  return walks;
}

void run_walk(Engine& engine, std::span<const RegRecord> iteration, uint32_t iterations) {
  // For each instruction: room for its result, and for those of its sources that are the same in every iteration.
  struct Operands {
    Batch result, a, b;
  };
  auto& room = per_thread([] { return std::vector<Operands>(); });
  room.resize(std::max(room.size(), iteration.size()));
  // Where each result is, and where to look for each source.
  const std::byte* values[3][kLongestIteration];
  const std::byte* const* sources[kLongestIteration][3];
  for (size_t i = 0; i < iteration.size(); ++i) {
    const ReadyStep& step = engine.steps[iteration[i].step];
    for (const size_t which : {0, 1, 2}) {
      const RegId id = step.id(which == 0 ? RegRole::Dst : which == 1 ? RegRole::A : RegRole::B);
      const size_t writer = writer_of(engine, iteration, id, i);
      sources[i][which] = writer != i ? &values[0][writer] : &values[which][i];
      if (which == 0 || writer != i) continue;
      Batch& batch = which == 1 ? room[i].a : room[i].b;
      values[which][i] = batch.bytes;
      if (which == 2 && step.code.has(RegCode::kScalar)) {
        fill_lanes(batch.bytes, step.scalar(), bytes_of(step.code.from), sizeof batch);
      }
      for (uint32_t at = 0; id != kNoRegister && at < sizeof batch; at += kVectorBytes) {
        std::memcpy(batch.bytes + at, engine.value(id), kVectorBytes);
      }
    }
  }
  for (uint32_t done = 0; done < iterations; done += kIterationsAtOnce) {
    const uint32_t count = std::min(iterations - done, kIterationsAtOnce);
    const uint32_t bytes = count * kVectorBytes;
    for (size_t i = 0; i < iteration.size(); ++i) {
      ReadyStep& step = engine.steps[iteration[i].step];
      const int64_t at = int64_t{step.address()} + kVectorBytes;
      step.low += count * iteration[i].change;
      values[0][i] = room[i].result.bytes;
      if (step.code.op == RegOp::Store) {
        engine.memory.write(at, *sources[i][1], bytes);
      } else if (step.code.op == RegOp::Load) {
        const std::byte* direct = engine.memory.untouched(at, bytes);
        direct != nullptr ? static_cast<void>(values[0][i] = direct)
                          : engine.memory.read(at, room[i].result.bytes, bytes);
      } else if (step.any_count) {
        KernelArgs args = step.args;
        args.dst = room[i].result.bytes;
        args.src0 = *sources[i][1];
        args.src1 = *sources[i][2];
        args.src2 = *sources[i][0];
        args.count *= count;
        step.kernel(args);
      }
    }
  }
}

}  // namespace ascemu::regs
