#include <cstring>

#include "emu/execute/reorder/reduce_integers.h"
#include "isa/model/insn/vector/lanes.h"

namespace ascemu {
namespace {

template <class T>
struct FoldedLanes {
  T value{};
  uint32_t position = 0;
  bool any = false;

  // Sums wrap, and the first of equal extremes wins.
  void take(ReduceOp op, T other, uint32_t place) {
    if (op == ReduceOp::Sum) {
      value = static_cast<T>(static_cast<uint64_t>(value) + static_cast<uint64_t>(other));
    } else if (!any || (op == ReduceOp::Max ? other > value : other < value)) {
      value = other;
      position = place;
    }
    any = true;
  }
};

template <class T>
void reduce_lanes_of(const VReduce& insn, ExecContext& context) {
  const Lanes lanes(insn.mask, lanes_per_repeat(insn.type));
  const LaneOperand src(insn.src, insn.type);
  FoldedLanes<T> overall;
  for (uint32_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
    FoldedLanes<T> folded;
    const LaneSet active = lanes.active(repeat);
    for (uint32_t lane = 0; lane < active.end(); ++lane) {
      if (active.contains(lane)) folded.take(insn.op, *context.at<T>(src.ref(repeat, lane)), lane);
    }
    overall.take(insn.op, folded.value, repeat * src.repeat_stride / sizeof(T) + folded.position);
    const bool index_first = insn.output == ReduceOutput::IndexValue || insn.output == ReduceOutput::Index;
    T result[2] = {};
    result[index_first ? 0 : 1] = static_cast<T>(folded.position);
    if (insn.output != ReduceOutput::Index) result[index_first ? 1 : 0] = folded.value;
    if (insn.output != ReduceOutput::Nothing)
      std::memcpy(context.at(insn.dst + repeat * insn.dst_pitch()), result, insn.result_bytes());
  }
  if (lanes.empty() || !insn.sets_register()) return;
  const uint32_t words[2] = {static_cast<uint32_t>(overall.value), overall.position};
  std::memcpy(context.at(insn.result_register()), words, sizeof words);
}

}  // namespace

void reduce_integers(const VReduce& insn, ExecContext& context) {
  switch (insn.type) {
    case DType::I16: return reduce_lanes_of<int16_t>(insn, context);
    case DType::U16: return reduce_lanes_of<uint16_t>(insn, context);
    case DType::I32: return reduce_lanes_of<int32_t>(insn, context);
    case DType::U32: return reduce_lanes_of<uint32_t>(insn, context);
    case DType::I64: return reduce_lanes_of<int64_t>(insn, context);
    default: return reduce_lanes_of<uint64_t>(insn, context);
  }
}

}  // namespace ascemu
