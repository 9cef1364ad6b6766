#pragma once

#include "emu/execute/regs/engine.h"
#include "emu/execute/regs/lane_moves.h"

// Where the lanes of the accesses that are not contiguous lie in UB.

namespace ascemu::regs {

// The card has 16 bits for the stride.
inline int64_t block_offset(const ReadyStep& ready, uint32_t block) {
  return int64_t{static_cast<uint16_t>(ready.high)} * block * kBlockBytes;
}

// The lanes of a gather or scatter, whose data is the operand `data`.
class Indices {
 public:
  static void check(const ReadyStep& ready, RegRole data) {
    const uint32_t element = bytes_of(ready.code.from);
    const uint32_t lane = bytes_of(ready.code.type);
    require_well_formed(ready.is_pair(data) ? element == lane : element <= lane);
    if (bytes_of(ready.code.index) == 1 ||
        ready.stride(ready.code.index, RegRole::B) * 2 < ready.stride(ready.code.type, data) ||
        (ready.is_pair(data) && ready.stride(ready.code.index, RegRole::B) > ready.stride(ready.code.type, data))) {
      Rules::fail(FindingKind::Unsupported, "the indices do not have one lane for each lane of data",
                  "use uint16_t indices for types of up to 16 bits, and uint32_t indices for wider ones");
    }
  }

  Indices(Engine& engine, const ReadyStep& ready, RegRole data)
      : element(bytes_of(ready.code.from)),
        halves(ready.is_pair(data) ? 2 : 1),
        stride(std::max(ready.stride(ready.code.type, data), ready.stride(ready.code.index, RegRole::B))),
        active(engine.mask_of(ready).groups_by(stride)),
        ready_(ready),
        base_(checked_address(engine, ready.address(), element)),
        values_(engine.lanes(ready, RegRole::B, ready.code.index, engine.scratch[1])) {}

  // Calls visit(lane, address, count) for the runs of active lanes whose elements are adjacent in UB.
  template <class Visit>
  void for_each_run(Visit&& visit) const {
    active.for_each_run([&](uint32_t begin, uint32_t end) {
      for (uint32_t lane = begin / stride, stop = end / stride; lane < stop;) {
        const uint64_t first = index(lane);
        uint32_t count = 1;
        while (lane + count < stop && index(lane + count) == first + count) ++count;
        visit(lane, base_ + static_cast<int32_t>(std::min(first, kLocalPointerLimit) * element), count);
        lane += count;
      }
    });
  }

  Elements in_register(uint32_t lane) const { return spaced(element / halves, stride, lane * stride); }
  Elements in_memory(int32_t at, uint32_t half) const {
    return spaced(element / halves, element, at + half * element / 2);
  }

  // Each lane of the target depends on its index.
  void link_to(Engine& engine, Target target) const {
    const Elements from = dense(ready_.stride(ready_.code.index, RegRole::B));
    for (const RegId source : {ready_.operands[RegRole::B].id, ready_.operands[RegRole::B].upper}) {
      if (source != kNoRegister) engine.link(target, dense(stride), source, from, kVectorBytes / stride);
    }
  }

  const uint32_t element;
  const uint32_t halves;
  // Of the lanes of data and of the mask.
  const uint32_t stride;
  const Bits active;

 private:
  uint64_t index(uint32_t lane) const { return lane_at(values_, bytes_of(ready_.code.index), lane); }

  const ReadyStep& ready_;
  int32_t base_;
  const std::byte* values_;
};

}  // namespace ascemu::regs
