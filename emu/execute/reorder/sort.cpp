#include "emu/core/define_shape.h"
#include "emu/execute/reorder/kernels.h"
#include "isa/insn/reorder/sort_order.h"
#include "isa/insn/vector/spr.h"

namespace ascemu {
namespace {

template <DType kType>
void sort_repeats(const VSort& insn, Unit& unit) {
  using Score = std::conditional_t<kType == DType::F16, uint16_t, uint32_t>;
  const Score* scores = unit.at<Score>(insn.scores);
  const uint32_t* indices = unit.at<uint32_t>(insn.indices);
  for (int64_t first = 0; first < insn.repeat * VSort::kRecords; first += VSort::kRecords) {
    int32_t keys[VSort::kRecords], places[VSort::kRecords];
    uint64_t records[VSort::kRecords];
    for (int64_t i = 0; i < VSort::kRecords; ++i) {
      keys[i] = sort_key(kType, reinterpret_cast<const std::byte*>(scores + first + i));
    }
    rank_keys(keys, places);
    for (int64_t i = 0; i < VSort::kRecords; ++i) {
      records[places[i]] = scores[first + i] | uint64_t{indices[first + i]} << 8 * kRecordIndexOffset;
    }
    std::memcpy(unit.at(insn.dst + first * kRecordBytes), records, sizeof records);
  }
}

}  // namespace

void execute(const VSort& insn, Unit& unit) {
  insn.type == DType::F16 ? sort_repeats<DType::F16>(insn, unit) : sort_repeats<DType::F32>(insn, unit);
}

void execute(const VMerge& insn, Unit& unit) {
  if (insn.repeat == 0) return;
  const VMerge::Counts counts = insn.taken(unit);
  const std::byte* ub = unit.at(raw_ref(insn.lists[0].space, 0));
  std::byte* to = unit.at(insn.dst);
  for (int64_t repeat = 0; repeat < insn.repeats(); ++repeat) {
    for (const uint32_t record : merged_order(insn, counts, unit, repeat * counts.total() * insn.record_bytes())) {
      insn.proposals ? std::memmove(to, ub + record, insn.record_bytes()) : std::memmove(to, ub + record, kRecordBytes);
      to += insn.record_bytes();
    }
  }
  std::memcpy(unit.at(spr::kMergeSortCounts), &counts, sizeof counts);
}

ASCEMU_DEFINE_SHAPE(VSort);
ASCEMU_DEFINE_SHAPE(VMerge);

}  // namespace ascemu
