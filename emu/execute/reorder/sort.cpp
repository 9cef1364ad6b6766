#include "emu/execute/define_kind.h"
#include "emu/execute/reorder/kernels.h"
#include "isa/model/insn/reorder/sort_order.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu {
namespace {

template <DType kType>
void sort_repeats(const VSort& insn, ExecContext& context) {
  using Score = std::conditional_t<kType == DType::F16, uint16_t, uint32_t>;
  const Score* scores = context.at<Score>(insn.scores);
  const uint32_t* indices = context.at<uint32_t>(insn.indices);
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
    std::memcpy(context.at(insn.dst + first * kRecordBytes), records, sizeof records);
  }
}

}  // namespace

void execute(const VSort& insn, ExecContext& context) {
  insn.type == DType::F16 ? sort_repeats<DType::F16>(insn, context) : sort_repeats<DType::F32>(insn, context);
}

void execute(const VMerge& insn, ExecContext& context) {
  if (insn.repeat == 0) return;
  const VMerge::Counts counts = insn.taken(context);
  const std::byte* ub = context.at(raw_ref(insn.lists[0].space, 0));
  std::byte* to = context.at(insn.dst);
  for (int64_t repeat = 0; repeat < insn.repeats(); ++repeat) {
    for (const uint32_t record : merged_order(insn, counts, context, repeat * counts.total() * insn.record_bytes())) {
      insn.proposals ? std::memmove(to, ub + record, insn.record_bytes()) : std::memmove(to, ub + record, kRecordBytes);
      to += insn.record_bytes();
    }
  }
  std::memcpy(context.at(spr::kMergeSortCounts), &counts, sizeof counts);
}

ASCEMU_DEFINE_KIND(VSort);
ASCEMU_DEFINE_KIND(VMerge);

}  // namespace ascemu
