#include <cmath>
#include <cstring>

#include "emu/execute/convert.h"
#include "emu/execute/regs/engine.h"
#include "emu/execute/regs/lane_moves.h"
#include "emu/execute/reorder/kernels.h"

namespace ascemu::regs {
namespace {

// The lanes of one reduction, and where their results go.
struct Reduction {
  Reduction(Engine& engine, const ReadyStep& ready)
      : code(ready.code),
        op(static_cast<ReduceOp>(index_of(code.op) - index_of(RegOp::ReduceSum))),
        stride(ready.stride(code.from, RegRole::A)),
        lanes(kVectorBytes / stride),
        group(ReduceGroup{code.mode} == ReduceGroup::Repeat  ? lanes
              : ReduceGroup{code.mode} == ReduceGroup::Block ? kBlockBytes / stride
                                                             : 2),
        gives_index(op != ReduceOp::Sum && group == lanes),
        active(engine.mask_of(ready).groups_by(stride)),
        source(engine.lanes(ready, RegRole::A, code.from, engine.scratch[0])),
        results(engine.scratch[1].bytes) {
    std::memset(results, 0, sizeof(LaneBuffer));
  }

  void put(uint32_t lane, uint64_t bits) const {
    std::memcpy(results + lane * bytes_of(code.type), &bits, bytes_of(code.type));
  }

  const RegCode& code;
  ReduceOp op;
  uint32_t stride;
  uint32_t lanes;
  uint32_t group;
  bool gives_index;
  Bits active;
  const std::byte* source;
  std::byte* results;
};

void reduce_floats(const Reduction& it, bool saturate) {
  constexpr size_t kRoom = kVectorBytes / sizeof(uint16_t) + kVectorSlack / sizeof(float);
  float values[kRoom] = {};
  float folded[kRoom];
  widen(it.code.from, it.source, values, it.lanes);
  const float neutral = it.op == ReduceOp::Sum ? 0 : it.op == ReduceOp::Max ? -INFINITY : INFINITY;
  (~it.active).for_each_run([&](uint32_t begin, uint32_t end) {
    std::fill(values + begin / it.stride, values + end / it.stride, neutral);
  });
  fold_groups(it.op, it.code.from, saturate, values, it.lanes, it.group, folded);
  // Of two zeros, the greater is +0 wherever it stands.
  for (uint32_t i = 0; it.op != ReduceOp::Sum && i < it.lanes / it.group; ++i) {
    for (uint32_t lane = i * it.group; folded[i] == 0 && lane < (i + 1) * it.group; ++lane) {
      if (values[lane] == 0 && std::signbit(values[lane]) == (it.op == ReduceOp::Min)) folded[i] = values[lane];
    }
  }
  narrow(it.code.type, folded, it.results, it.lanes / it.group, saturate);
  if (!it.gives_index || !it.active.any()) return;
  uint32_t lane = it.active.find(true, 0) / it.stride;
  const auto is_extreme = [&](float value) {
    return std::isnan(folded[0]) ? std::isnan(value)
                                 : std::bit_cast<uint32_t>(value) == std::bit_cast<uint32_t>(folded[0]);
  };
  while (lane + 1 < it.lanes && !is_extreme(values[lane])) ++lane;
  it.put(1, lane);
}

void reduce_integers(const Reduction& it) {
  // With its sign bit flipped, a signed lane is ordered as an unsigned one.
  const uint32_t bits = bits_of(it.code.from);
  const uint64_t flip = kSignedTypes.contains(it.code.from) ? uint64_t{1} << (bits - 1) : 0;
  for (uint32_t first = 0; first < it.lanes; first += it.group) {
    uint64_t result = it.op == ReduceOp::Min ? Bits::low_bits(bits) : 0;
    std::optional<uint32_t> index;
    for (uint32_t lane = first; lane < first + it.group; ++lane) {
      if (!it.active.test(lane * it.stride)) continue;
      const uint64_t key = lane_at(it.source, bits / 8, lane) ^ flip;
      if (it.op == ReduceOp::Sum) {
        result += key - flip;
      } else if (!index || (it.op == ReduceOp::Max ? key > result : key < result)) {
        result = key;
        index = lane;
      }
    }
    it.put(first / it.group, it.op == ReduceOp::Sum ? result : result ^ flip);
    if (it.gives_index) it.put(1, index.value_or(0));
  }
}

void reduce(Engine& engine, ReadyStep& ready) {
  const Reduction it(engine, ready);
  is_float(it.code.from) ? reduce_floats(it, ready.args.saturate) : reduce_integers(it);
  engine.assign_lanes(ready, it.results, Bits::every());

  const RegOperand& dst = ready.operands[RegRole::Dst];
  const RegOperand& a = ready.operands[RegRole::A];
  const Elements to = dense(ready.stride(it.code.type, RegRole::Dst) * (it.gives_index ? 2 : 1));
  engine.log(Effect::Kind::ActiveSources, it.active, dst.id, dst.upper);
  for (uint32_t which = 0; which < (ready.is_pair(RegRole::Dst) ? 2 : 1); ++which) {
    for (const RegId source : {a.id, a.upper}) {
      if (source != kNoRegister)
        engine.link(Target(which), to, source, dense(it.group * it.stride), it.lanes / it.group);
    }
  }
}

void count_values(Engine& engine, ReadyStep& ready) {
  constexpr uint32_t kBins = kVectorBytes / sizeof(uint16_t);
  const Bits& active = engine.mask_of(ready);
  uint16_t counts[2 * kBins] = {};
  active.for_each_run([&](uint32_t begin, uint32_t end) {
    for (uint32_t lane = begin; lane < end; ++lane)
      ++counts[static_cast<uint8_t>(engine.value(ready.id(RegRole::A))[lane])];
  });
  for (uint32_t value = 1; ready.code.mode != 0 && value < 2 * kBins; ++value) counts[value] += counts[value - 1];
  uint16_t bins[kBins];
  std::memcpy(bins, engine.value(ready.id(RegRole::Dst)), sizeof bins);
  for (uint32_t bin = 0; bin < kBins; ++bin) bins[bin] += counts[ready.code.part * kBins + bin];
  std::memcpy(engine.spare(), bins, sizeof bins);
  engine.assign(ready.id(RegRole::Dst));
  engine.log_results(ready.id(RegRole::Dst));
  engine.link(Target::First, dense(sizeof(uint16_t)), ready.id(RegRole::Dst), dense(sizeof(uint16_t)), kBins);
  engine.log(Effect::Kind::ActiveSources, active, ready.id(RegRole::Dst), kDiscarded, true);
  engine.link(Target::First, dense(kVectorBytes), ready.id(RegRole::A), dense(kVectorBytes), 1);
}

void count_active_before(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  uint64_t count = 0;
  engine.log_results(ready.id(RegRole::Dst));
  for (uint32_t at = 0; at < kVectorBytes; at += size) {
    std::memcpy(engine.spare() + at, &count, size);
    count += engine.mask_of(ready).test(at) ? 1 : 0;
    if (at > 0) engine.link(Target::First, dense(size, at), ready.id(RegRole::Mask), dense(at), 1);
  }
  engine.assign(ready.id(RegRole::Dst));
}

}  // namespace

void prepare_reduction(ReadyStep& ready, const Engine& engine) {
  const RegCode& code = ready.code;
  if (code.op == RegOp::Histograms) {
    engine.rules->range("the bin", code.part, 0, 1);
    ready.run = count_values;
  } else if (code.op == RegOp::Unsqueeze) {
    ready.run = count_active_before;
  } else {
    require_well_formed(code.mode < kEnumSize<ReduceGroup> && ready.is_pair(RegRole::Dst) == ready.is_pair(RegRole::A));
    engine.rules->type("the source", code.from, engine.table->reduced[ReduceGroup{code.mode}]);
    ready.args.saturate = (engine.function.ctrl & kCtrlKeepInfNan) == 0;
    ready.run = reduce;
  }
}

}  // namespace ascemu::regs
