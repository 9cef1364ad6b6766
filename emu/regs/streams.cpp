#include "emu/regs/streams.h"

#include <cstring>

#include "emu/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

constexpr uint32_t kLongestLap = 64;
constexpr uint32_t kFewestLaps = 4;
// Few enough for the results of a lap to stay in the host's nearest cache.
constexpr uint32_t kLapsAtOnce = 8;

struct alignas(64) Batch {
  std::byte bytes[kLapsAtOnce * kVectorBytes];
};

bool moves_vectors(const RegCode& code) {
  return (code.op == RegOp::Load || code.op == RegOp::Store) && code.mode == 0;
}
bool makes_mask(const RegCode& code) { return code.op == RegOp::CreateMask || code.op == RegOp::UpdateMask; }

// The last instruction of the lap before `end` that writes a register, or `end` if there is none.
size_t writer_of(const Engine& engine, std::span<const RegRecord> lap, RegId id, size_t end) {
  for (size_t i = end; i-- > 0;) {
    if (engine.steps[lap[i].step].id(RegRole::Dst) == id) return i;
  }
  return end;
}

bool carries_nothing(const Engine& engine, std::span<const RegRecord> lap) {
  for (size_t i = 0; i < lap.size(); ++i) {
    const ReadyStep& step = engine.steps[lap[i].step];
    const bool moves = moves_vectors(step.code);
    if (lap[i].change != (moves ? kVectorBytes : 0) || !(moves || makes_mask(step.code) || step.any_count))
      return false;
    if (std::ranges::count(lap, lap[i].step, &RegRecord::step) > 1) return false;
    for (const RegRole role : {RegRole::A, RegRole::B, RegRole::Dst}) {
      if (role == RegRole::Dst && !step.shape.reads_result) continue;
      const size_t writer = writer_of(engine, lap, step.id(role), i);
      if (writer == i ? writer_of(engine, lap, step.id(role), lap.size()) != lap.size()
                      : makes_mask(engine.steps[lap[writer].step].code)) {
        return false;
      }
    }
  }
  return true;
}

// No lap touches what another stores. `lows` has each step's address in any one lap.
bool laps_keep_apart(const Engine& engine, std::span<const RegRecord> lap, std::span<const uint32_t> lows,
                     uint32_t laps) {
  for (const RegRecord& store : lap) {
    if (engine.steps[store.step].code.op != RegOp::Store) continue;
    for (const RegRecord& other : lap) {
      const int64_t apart =
          std::abs(int64_t{static_cast<int32_t>(lows[store.step])} - static_cast<int32_t>(lows[other.step]));
      if (moves_vectors(engine.steps[other.step].code) && apart != 0 && apart < int64_t{laps} * kVectorBytes)
        return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Stream> find_streams(const Engine& engine, std::span<const RegRecord> records) {
  std::vector<bool> masked(records.size());
  for (const Effect& effect : engine.effects) {
    if (effect.active != 0) masked[effect.instruction] = true;
  }
  std::vector<Stream> streams;
  std::vector<uint32_t> lows(engine.steps.size());
  // By step: one more than the index of its latest record.
  std::vector<uint32_t> latest(engine.steps.size());
  for (uint32_t first = 0, searched = 0; first < records.size(); ++first) {
    const uint32_t step = records[first].step;
    const uint32_t period = first + 1 - latest[step];
    if (first >= searched && latest[step] != 0 && period <= kLongestLap) {
      uint32_t end = first;
      const auto goes_on = [&] {
        const RegRecord& earlier = records[end - period];
        return !masked[end] && records[end].step == earlier.step &&
               (end < first + period || records[end].change == earlier.change);
      };
      while (end < records.size() && goes_on()) ++end;
      if (const uint32_t laps = (end - first) / period; laps > kFewestLaps) {
        searched = first + laps * period;
        const std::span<const RegRecord> lap = records.subspan(first, period);
        if (carries_nothing(engine, lap) && laps_keep_apart(engine, lap, lows, laps - 1))
          streams.push_back({first, period, laps - 1});
      }
    }
    latest[step] = first + 1;
    lows[step] += records[first].change;
  }
  return streams;
}

void run_stream(Engine& engine, std::span<const RegRecord> lap, uint32_t laps) {
  // For each instruction: room for its result, and for those of its sources that are the same in every lap.
  struct Operands {
    Batch result, a, b;
  };
  thread_local std::vector<Operands> room;
  room.resize(std::max(room.size(), lap.size()));
  // Where each result is, and where to look for each source.
  const std::byte* values[3][kLongestLap];
  const std::byte* const* sources[kLongestLap][3];
  for (size_t i = 0; i < lap.size(); ++i) {
    const ReadyStep& step = engine.steps[lap[i].step];
    for (const size_t which : {0, 1, 2}) {
      const RegId id = step.id(which == 0 ? RegRole::Dst : which == 1 ? RegRole::A : RegRole::B);
      const size_t writer = writer_of(engine, lap, id, i);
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
  for (uint32_t done = 0; done < laps; done += kLapsAtOnce) {
    const uint32_t count = std::min(laps - done, kLapsAtOnce);
    const uint32_t bytes = count * kVectorBytes;
    for (size_t i = 0; i < lap.size(); ++i) {
      ReadyStep& step = engine.steps[lap[i].step];
      const int64_t at = int64_t{step.address()} + kVectorBytes;
      step.low += count * lap[i].change;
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
