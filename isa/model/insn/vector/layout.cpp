#include "isa/model/insn/vector/layout.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

enum class LaneOverlap : uint8_t { Harmless, WithinRepeat, AcrossRepeats };

// Enough for any UB. An instruction that goes further is out of bounds.
constexpr uint32_t kTrackedBlocks = 256_KiB / kBlockBytes;

// In whole blocks.
int64_t repeat_span(const Lanes& lanes, const LaneOperand& operand) {
  return round_up(operand.offset(lanes.active(0).end() - 1) + 1, kBlockBytes);
}

[[gnu::always_inline]] inline int64_t end_of_lanes(const Lanes& lanes, const LaneOperand& operand) {
  if (lanes.dense(operand)) return operand.at.offset + round_up(operand.bytes(lanes.end()), kBlockBytes);
  return operand.ref(lanes.repeats() - 1).offset + repeat_span(lanes, operand);
}

// Calls visit(lane, block) for each block of UB in which a repeat has an active lane.
template <class Visit>
void for_each_active_block(const Lanes& lanes, const LaneOperand& operand, uint32_t repeat, Visit&& visit) {
  const LaneSet active = lanes.active(repeat);
  const uint32_t step = std::min(operand.lanes_per_block(), kMaskBits);
  for (uint32_t lane = 0; lane < active.end(); lane += step) {
    const auto block = static_cast<uint64_t>(operand.ref(repeat, lane).offset) / kBlockBytes;
    if (block < kTrackedBlocks && !active.slice(lane, step).empty()) visit(lane, block);
  }
}

[[gnu::noinline]] LaneOverlap search_for_overlap(const Lanes& lanes, const LaneOperand& dst, const LaneOperand& src) {
  LaneOverlap found = LaneOverlap::Harmless;
  std::bitset<kTrackedBlocks> written;
  for (uint32_t repeat = 0; repeat < std::min(lanes.repeats(), kTrackedBlocks); ++repeat) {
    for_each_active_block(lanes, src, repeat, [&](uint32_t, size_t block) {
      if (written[block]) found = LaneOverlap::AcrossRepeats;
    });
    if (found == LaneOverlap::AcrossRepeats) break;
    for_each_active_block(lanes, dst, repeat, [&](uint32_t, size_t block) { written[block] = true; });
    // Casting within one buffer is common, and there the operands cannot coincide.
    if (src.bits != dst.bits) continue;
    for_each_active_block(lanes, src, repeat, [&](uint32_t lane, size_t block) {
      if (written[block] && src.ref(repeat, lane).offset != dst.ref(repeat, lane).offset) {
        found = LaneOverlap::WithinRepeat;
      }
    });
  }
  return found;
}

[[gnu::always_inline]] inline LaneOverlap find_overlap(const Lanes& lanes, const LaneOperand& dst,
                                                       const LaneOperand& src) {
  const auto [lower, upper] = src.at.offset < dst.at.offset ? std::pair(&src, &dst) : std::pair(&dst, &src);
  if (src.at.space != dst.at.space || upper->at.offset >= end_of_lanes(lanes, *lower)) return LaneOverlap::Harmless;
  const bool in_place = src.at.offset == dst.at.offset && src.bits == dst.bits &&
                        src.block_stride == dst.block_stride && src.repeat_stride == dst.repeat_stride;
  if (in_place && (lanes.repeats() == 1 || dst.repeat_stride >= repeat_span(lanes, dst))) return LaneOverlap::Harmless;
  return search_for_overlap(lanes, dst, src);
}

void warn_of_overlap(Rules& rules, const char* name, LaneOverlap overlap) {
  if (overlap == LaneOverlap::WithinRepeat) {
    rules.warn(FindingKind::BadOperand,
               format_text("%s overlaps part of dst within one repeat; they must coincide or be apart", name),
               "write the result to another buffer");
  } else if (overlap == LaneOverlap::AcrossRepeats) {
    rules.warn(FindingKind::BadOperand,
               format_text("a repeat reads through %s what an earlier repeat wrote to dst, and on the card it may get "
                           "the old value",
                           name),
               "write the result to another buffer; to accumulate with Add, Sub, Mul, Max or Min on half, float or "
               "int32_t, pass the total as src1 with a repeat stride of 0");
  }
}

}  // namespace

void LaneLayout::check_overlaps(Rules& rules, bool may_accumulate) const {
  if (lanes.empty()) return;
  const LaneOverlap first = src0 ? find_overlap(lanes, dst, *src0) : LaneOverlap::Harmless;
  const LaneOverlap second = src1 ? find_overlap(lanes, dst, *src1) : LaneOverlap::Harmless;
  const bool accumulates =
      may_accumulate && second == LaneOverlap::AcrossRepeats && (dst.repeat_stride == 0 || src1->repeat_stride == 0);
  if (dst.repeat_stride == 0 && lanes.repeats() > 1 && !accumulates && first != LaneOverlap::AcrossRepeats) {
    return rules.warn(
        FindingKind::BadOperand,
        format_text("the repeat stride of dst is 0, so its %u repeats overwrite each other", lanes.repeats()),
        "a stride of 256 blocks wraps to 0 in a uint8_t; for such a stride, loop over the repeats");
  }
  warn_of_overlap(rules, "src0", first);
  if (!accumulates) warn_of_overlap(rules, "src1", second);
}

}  // namespace ascemu
