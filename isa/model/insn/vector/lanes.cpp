#include "isa/model/insn/vector/lanes.h"

#include <algorithm>
#include <cinttypes>

#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

// The lanes `active` of `repeats` repeats that start at `at`.
void touch_repeats(Footprint& footprint, Use use, const char* name, const LaneOperand& operand, const Ref& at,
                   LaneSet active, uint32_t repeats) {
  const Dim down{repeats, operand.repeat_stride};
  const uint32_t end = active.end();
  if (active.is_prefix() && operand.contiguous(end)) return footprint.add(use, name, at, operand.bytes(end), {down});

  // Neighbouring blocks with the same pattern share their accesses.
  const uint32_t block = std::min(operand.lanes_per_block(), kMaskBits);
  for (uint32_t begin = 0; begin < end;) {
    const LaneSet pattern = active.slice(begin, block);
    uint32_t blocks = 1;
    while (begin + blocks * block < end && active.slice(begin + blocks * block, block) == pattern) ++blocks;
    pattern.for_each_run(block, [&](uint32_t lane, uint32_t count) {
      footprint.add(use, name, at + operand.offset(begin + lane), operand.bytes(lane + count) - operand.offset(lane),
                    {{blocks, operand.block_stride}, down});
    });
    begin += blocks * block;
  }
}

}  // namespace

void Lanes::check(const LaneMask& mask, Rules& rules) {
  if (mask.mode == MaskMode::Bits) return rules.range("the repeat count", mask.repeat, 0, kMaxRepeat);
  if (mask.low <= INT32_MAX) return;
  Rules::fail(FindingKind::OutOfBounds,
              format_text("the element count is %" PRId64 " (0x%" PRIx64 "), which runs far past the end of UB",
                          static_cast<int64_t>(mask.low), mask.low),
              "pass a count that is not negative; if this is a bit mask, call SetMaskNorm first");
}

void Lanes::touch_scattered(Footprint& footprint, Use use, const char* name, const LaneOperand& operand) const {
  if (empty()) {
    if (use == Use::Write) footprint.add(Use::Skipped, name, operand.at, 1);
    return;
  }
  if (whole_ != 0) touch_repeats(footprint, use, name, operand, operand.at, each_, whole_);
  if (tail_ != 0) touch_repeats(footprint, use, name, operand, operand.ref(whole_), LaneSet::first(tail_), 1);
}

void Lanes::flow(Flow& flow, const LaneOperand& dst, const LaneOperand& src) const {
  for_each_run({dst, src},
               [&](uint32_t repeat, uint32_t lane, uint32_t count) { flow_run(flow, dst, src, repeat, lane, count); });
}

void flow_run(Flow& flow, const LaneOperand& dst, const LaneOperand& src, uint32_t repeat, uint32_t lane,
              uint32_t count) {
  // Lanes that share a byte go together.
  const uint32_t group = std::max(1U, 8 / std::min(dst.bits, src.bits));
  while (count != 0) {
    const bool whole = lane % group == 0 && count >= group;
    const uint32_t step = whole ? group : std::min(count, group - lane % group);
    const uint32_t steps = whole ? count / group : 1;
    // A run that passes the end of its repeat is dense, so `ref` holds there too.
    flow.lanes(dst.ref(repeat, lane), dst.bytes(step), src.ref(repeat, lane), src.bytes(step), steps);
    lane += step * steps;
    count -= step * steps;
  }
}

}  // namespace ascemu
