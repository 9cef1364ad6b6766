#include "emu/timing/vector_cost.h"

#include <algorithm>
#include <array>

#include "isa/model/insn/reorder/gather.h"
#include "isa/model/insn/reorder/reduce.h"
#include "isa/model/insn/reorder/running_sum.h"
#include "isa/model/insn/reorder/sort.h"
#include "isa/model/insn/vector/compare.h"
#include "isa/model/insn/vector/lanewise.h"
#include "isa/model/insn/vector/layout.h"

namespace ascemu {
namespace {

// The distinct blocks of UB that one repeat reads, or writes.
class BankUse {
 public:
  explicit BankUse(const VectorTiming& table) : table_(table) {}

  void add(const std::optional<LaneOperand>& operand, uint32_t repeat, uint32_t lanes) {
    if (!operand || operand->at.space != Space::UB) return;
    for (uint32_t lane = 0; lane < lanes && count_ < blocks_.size(); lane += operand->lanes_per_block()) {
      const auto offset = static_cast<uint32_t>(operand->ref(repeat, lane).offset);
      const uint32_t block = offset / kBlockBytes;
      const uint32_t group = block & (table_.bank_groups - 1);
      const uint32_t* const first = blocks_.data();
      if (in_group_[group] != 0 && std::find(first, first + count_, block) != first + count_) continue;
      blocks_[count_++] = block;
      turns_ = std::max<uint32_t>(turns_, ++in_group_[group]);
      banks_ |= uint64_t{1} << (offset / table_.bank_span % table_.banks_per_group * table_.bank_groups + group);
    }
  }

  // A group serves one block a cycle.
  uint32_t turns() const { return turns_; }
  uint64_t banks() const { return banks_; }

 private:
  const VectorTiming& table_;
  std::array<uint32_t, size_t{3} * kBlocksPerRepeat> blocks_{};
  std::array<uint8_t, 64> in_group_{};
  uint32_t count_ = 0;
  uint32_t turns_ = 0;
  uint64_t banks_ = 0;
};

double repeat_cycles(const LaneLayout& layout, uint32_t repeat, uint32_t arithmetic, const VectorTiming& table) {
  const uint32_t lanes = layout.lanes.active(0).end();
  BankUse reads(table);
  BankUse next_reads(table);
  BankUse writes(table);
  writes.add(layout.dst, repeat, lanes);
  for (const auto* source : {&layout.src0, &layout.src1}) reads.add(*source, repeat, lanes);
  // A write that meets a read in one bank is put off by a repeat, and costs a cycle if it meets one there too.
  if ((reads.banks() & writes.banks()) != 0 && layout.lanes.repeats() > 1) {
    for (const auto* source : {&layout.src0, &layout.src1}) next_reads.add(*source, repeat + 1, lanes);
  }
  const uint32_t crossing = (next_reads.banks() & writes.banks()) != 0 ? 2 : 1;
  return std::max({arithmetic, reads.turns(), writes.turns(), crossing});
}

double lane_cycles(const LaneLayout& layout, uint32_t arithmetic, const VectorTiming& table) {
  if (layout.lanes.empty()) return 0;
  // The pattern of groups comes round within as many repeats as there are groups, and at once if operands keep step.
  const auto in_step = [&](const std::optional<LaneOperand>& source) {
    return !source || source->repeat_stride == layout.dst.repeat_stride;
  };
  const uint32_t period = in_step(layout.src0) && in_step(layout.src1) ? 1 : table.bank_groups;
  const uint32_t samples = std::min(layout.lanes.repeats(), period);
  double cycles = 0;
  for (uint32_t repeat = 0; repeat < samples; ++repeat) cycles += repeat_cycles(layout, repeat, arithmetic, table);
  return cycles / samples * layout.lanes.repeats();
}

uint32_t arithmetic_cycles(const LaneWise& insn, const VectorTiming& table) {
  return (bits_of(insn.src_type) > 16 ? table.wide : table.narrow)[insn.op];
}

double reduce_cycles(const VReduce& reduce, const VectorTiming& table) {
  const bool wide_blocks = reduce.group == ReduceGroup::Block && bits_of(reduce.type) > 16;
  const uint32_t arithmetic = reduce.group == ReduceGroup::Pair ? 1
                              : wide_blocks                     ? table.wide_block_reduce
                                                                : table.reduce;
  // The results are too few to meet anything.
  const LaneOperand nowhere(Ref{}, bits_of(reduce.type), int64_t{reduce.src.repeat_stride} * kBlockBytes);
  const Lanes lanes(reduce.mask, lanes_per_repeat(reduce.type));
  return lane_cycles({lanes, nowhere, LaneOperand(reduce.src, reduce.type)}, arithmetic, table);
}

double select_cycles(const LaneSelect& select, const VectorTiming& table) {
  LaneLayout layout{Lanes(select.mask, lanes_per_repeat(select.type)), LaneOperand(select.dst, select.type),
                    LaneOperand(select.src0, select.type)};
  if (select.other == SelectOther::Tensor) layout.src1 = LaneOperand(select.src1, select.type);
  return lane_cycles(layout, 1, table);
}

// The larger of what the step reads through any one operand and what it writes, in whole blocks.
double blocks_moved(const Step& step, bool written_only) {
  int64_t read = 0;
  int64_t written = 0;
  for (const Access& access : step.touched) {
    const int64_t blocks = ceil_div(access.bytes, kBlockBytes) * access.runs();
    if (access.use == Use::Read) read = std::max(read, blocks);
    if (access.use == Use::Write) written += blocks;
  }
  return static_cast<double>(written_only ? written : std::max(read, written));
}

}  // namespace

double bank_conflict_cycles(const Step& step, const VectorTiming& table) {
  const auto* lanewise = step.insn.as<LaneWise>();
  if (lanewise == nullptr) return 0;
  const LaneLayout layout = lanewise->layout();
  const uint32_t arithmetic = arithmetic_cycles(*lanewise, table);
  const uint32_t blocks_read = kBlocksPerRepeat * (layout.src1 ? 2 : 1);
  const double best = 1.0 * std::max(arithmetic, ceil_div(blocks_read, table.bank_groups)) * layout.lanes.repeats();
  return std::max(0.0, lane_cycles(layout, arithmetic, table) - best);
}

double vector_cycles(const Step& step, const VectorTiming& table, double latency) {
  const Insn& insn = step.insn;
  if (const auto* lanewise = insn.as<LaneWise>()) {
    return lane_cycles(lanewise->layout(), arithmetic_cycles(*lanewise, table), table);
  }
  if (const auto* compare = insn.as<LaneCompare>()) return lane_cycles(compare->layout(), 1, table);
  if (const auto* select = insn.as<LaneSelect>()) return select_cycles(*select, table);
  if (const auto* reduce = insn.as<VReduce>()) return reduce_cycles(*reduce, table);
  if (const auto* gather = insn.as<VGather>()) {
    const Lanes lanes = gather->lanes();
    return gather->blocks ? 1.0 * lanes.repeats() * table.gather_blocks
                          : static_cast<double>(lanes.end()) / table.gathered_per_cycle;
  }
  if (const auto* sum = insn.as<RunningSum>()) {
    // Each step waits for the one before. Rows are turned into columns first, and back afterwards.
    const double each = ceil_div(sum->lines(), lanes_per_repeat(DType::F32)) + latency;
    return sum->steps() * each + (sum->along_rows ? 2 * blocks_moved(step, true) : 0);
  }
  if (insn.as<VSort>() != nullptr || insn.as<VMerge>() != nullptr) {
    return blocks_moved(step, true) * kBlockBytes / kRecordBytes / table.sorted_per_cycle;
  }
  const double repeats = blocks_moved(step, false) / kBlocksPerRepeat;
  return insn.as<VCompress>() != nullptr ? repeats * table.compress : repeats;
}

}  // namespace ascemu
