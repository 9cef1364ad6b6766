#include "emu/check/gather_in_place.h"

#include <fmt/core.h>

#include <cstring>

#include "emu/check/overlap.h"
#include "isa/model/insn/vector/lanes.h"

namespace ascemu::check {

void check_gather_in_place(const VGather& gather, const Step& step, const Core& core, Tally& tally) {
  const Lanes lanes = gather.lanes();
  const LaneOperand dst = gather.dst_lanes();
  if (gather.src.space != gather.dst.at.space || !lanes.dense(dst)) return;
  const Span results{gather.dst.at.offset, gather.dst.at.offset + dst.bytes(lanes.end())};
  const auto reads_results = [&](const Access& it) { return it.use == Use::Read && hull_of(it).meets(results); };
  if (std::ranges::none_of(step.touched, reads_results)) return;
  const std::byte* offsets = core.memory().at(gather.offsets);
  for (int64_t lane = lanes.width(); lane < lanes.end(); ++lane) {
    uint32_t offset = 0;
    std::memcpy(&offset, offsets + lane * sizeof offset, sizeof offset);
    const int64_t from = gather.address_of(offset);
    if (from < results.begin || from >= results.begin + dst.bytes(lane / lanes.width() * lanes.width())) continue;
    return tally.add(FindingKind::BadOperand, step.site, 0, [&] {
      return Finding{.severity = Severity::Warning,
                     .message = fmt::format("dst overlaps src, and element {} is gathered from bytes that an earlier "
                                            "repeat has overwritten; a card's result is undefined",
                                            lane),
                     .fix = "give dst a buffer of its own",
                     .parties = {party_of(step, core)}};
    });
  }
}

}  // namespace ascemu::check
