#include "isa/model/insn/reorder/reduce.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emu/execute/convert.h"
#include "emu/execute/define_kind.h"
#include "emu/execute/reorder/kernels.h"
#include "emu/execute/reorder/reduce_integers.h"
#include "isa/model/insn/vector/lanes.h"

namespace ascemu {
namespace {

// Runs a reduction as floats, a batch of repeats at a time.
class Reduction {
 public:
  Reduction(const VReduce& insn, ExecContext& context)
      : insn_(insn), unit_(context), lanes_(insn.mask, lanes_per_repeat(insn.type)), src_(insn.src, insn.type) {}

  void run() {
    if (lanes_.empty()) return;
    const uint32_t batch = kBatchLanes / lanes_.width();
    for (uint32_t first = 0; first < lanes_.repeats(); first += batch) {
      const uint32_t repeats = std::min(batch, lanes_.repeats() - first);
      load(first, repeats);
      fold_groups(insn_.op, insn_.type, insn_.saturate, values_, repeats * lanes_.width(), insn_.group_lanes(),
                  folded_);
      narrow(insn_.type, folded_, results_, repeats * insn_.groups(), insn_.saturate);
      if (insn_.sets_register()) carry(first, repeats);
      if (insn_.output == ReduceOutput::Value) store_values(first, repeats);
      if (insn_.output != ReduceOutput::Value && insn_.output != ReduceOutput::Nothing) store_indexed(first, repeats);
    }
    if (!insn_.sets_register()) return;
    uint32_t words[2] = {0, overall_position_};
    narrow(insn_.type, &overall_, words, 1);
    std::memcpy(unit_.at(insn_.result_register()), words, sizeof words);
  }

 private:
  static constexpr uint32_t kBatchLanes = 2048;

  // Inactive lanes get a value that changes no result.
  void load(uint32_t first, uint32_t repeats) {
    const uint32_t width = lanes_.width();
    const float zero = insn_.fills_empty ? 0.0F : -0.0F;
    const float neutral = insn_.op == ReduceOp::Sum ? zero : insn_.op == ReduceOp::Max ? -INFINITY : INFINITY;
    if (lanes_.dense(src_)) {
      const int64_t count = std::min<int64_t>(repeats * width, lanes_.end() - int64_t{first} * width);
      widen(insn_.type, unit_.at(src_.ref(first)), values_, count);
      return std::fill(values_ + count, values_ + repeats * width, neutral);
    }
    const uint32_t grain = src_.contiguous(width) ? width : src_.lanes_per_block();
    for (uint32_t i = 0; i < repeats; ++i) {
      const LaneSet active = lanes_.active(first + i);
      if (active != LaneSet::first(width)) std::fill_n(values_ + i * width, width, neutral);
      active.for_each_run(grain, [&](uint32_t lane, uint32_t count) {
        widen(insn_.type, unit_.at(src_.ref(first + i, lane)), values_ + i * width + lane, count);
      });
    }
  }

  uint32_t lane_of_extreme(uint32_t first, uint32_t i) const {
    const uint32_t lane = find_lane(values_ + i * lanes_.width(), lanes_.width(), folded_[i]);
    const LaneSet active = lanes_.active(first + i);
    // An inactive lane is found only if every active one holds the neutral value too.
    if (active.contains(lane)) return lane;
    return active.low() != 0 ? __builtin_ctzll(active.low()) : 64 + __builtin_ctzll(active.high());
  }

  void carry(uint32_t first, uint32_t repeats) {
    float stored[kBatchLanes / 64];
    widen(insn_.type, results_, stored, repeats);
    for (uint32_t i = 0; i < repeats; ++i) {
      if (insn_.op == ReduceOp::Sum) {
        overall_ += stored[i];
        if (insn_.type != DType::F32) {
          overall_ = float_from_bits(insn_.type, round_to_float(insn_.type, overall_, Rounding::Rint, insn_.saturate));
        }
        continue;
      }
      const bool better = insn_.op == ReduceOp::Max ? stored[i] > overall_ : stored[i] < overall_;
      if (first + i == 0 || better || (std::isnan(stored[i]) && !std::isnan(overall_))) {
        overall_ = stored[i];
        overall_position_ = (first + i) * src_.repeat_stride / bytes_of(insn_.type) + lane_of_extreme(first, i);
      }
    }
  }

  void store_values(uint32_t first, uint32_t repeats) {
    const int64_t bytes = insn_.result_bytes(), row = insn_.groups() * bytes, pitch = insn_.dst_pitch();
    std::byte* to = unit_.at(insn_.dst + first * pitch);
    const LaneSet each = insn_.groups_with(lanes_.active(first));
    const LaneSet last = insn_.groups_with(lanes_.active(first + repeats - 1));
    if (pitch == row && last == LaneSet::first(insn_.groups())) {
      return static_cast<void>(std::memcpy(to, results_, repeats * row));
    }
    for (uint32_t i = 0; i < repeats; ++i) {
      (i + 1 < repeats ? each : last).for_each_run(kMaskBits, [&](uint32_t group, uint32_t count) {
        std::memcpy(to + i * pitch + group * bytes, results_ + i * row + group * bytes, count * bytes);
      });
    }
  }

  void store_indexed(uint32_t first, uint32_t repeats) {
    const uint32_t bits = bits_of(insn_.type);
    for (uint32_t i = 0; i < repeats; ++i) {
      uint64_t value = 0, result = lane_of_extreme(first, i);
      std::memcpy(&value, results_ + i * bits / 8, bits / 8);
      if (insn_.output == ReduceOutput::ValueIndex) result = value | result << bits;
      if (insn_.output == ReduceOutput::IndexValue) result |= value << bits;
      std::memcpy(unit_.at(insn_.dst + (first + i) * insn_.dst_pitch()), &result, insn_.result_bytes());
    }
  }

  const VReduce& insn_;
  ExecContext& unit_;
  Lanes lanes_;
  LaneOperand src_;
  float overall_ = -0.0F;
  uint32_t overall_position_ = 0;
  alignas(64) float values_[kBatchLanes + kVectorSlack];
  alignas(64) float folded_[kBatchLanes / 2 + kVectorSlack];
  alignas(64) std::byte results_[kBatchLanes / 2 * sizeof(float)];
};

}  // namespace

void execute(const VReduce& insn, ExecContext& context) {
  is_float(insn.type) ? Reduction(insn, context).run() : reduce_integers(insn, context);
}

ASCEMU_DEFINE_KIND(VReduce);

}  // namespace ascemu
