#include "isa/model/insn/vector/quantize.h"

#include <bit>
#include <cstring>

#include "emu/execute/convert.h"
#include "emu/execute/define_kind.h"
#include "isa/model/insn/vector/lanes.h"

namespace ascemu {
namespace {

std::byte quantize_lane(int16_t value, uint64_t word) {
  // The hardware keeps 10 fraction bits of the scale.
  const auto scale = std::bit_cast<float>(static_cast<uint32_t>(word) & 0xffffe000);
  constexpr uint32_t kAbove = 64 - LaneQuantize::kOffsetBits;
  const int64_t offset = static_cast<int64_t>(word << (kAbove - LaneQuantize::kOffsetShift)) >> kAbove;
  const DType type = (word >> LaneQuantize::kSignedShift & 1) != 0 ? DType::I8 : DType::U8;
  const int64_t scaled = round_to_integer(DType::I32, static_cast<float>(value) * scale);
  return static_cast<std::byte>(clamp_to_integer(type, scaled + offset));
}

}  // namespace

void execute(const LaneQuantize& insn, ExecContext& context) {
  const Lanes lanes(insn.mask, kMaskBits);
  const LaneOperand src(insn.src, DType::I16);
  for (uint32_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
    const LaneSet active = lanes.active(repeat);
    std::byte results[kMaskBits];
    active.for_each_run(1, [&](uint32_t lane, uint32_t) {
      const uint64_t word =
          insn.per_lane ? context.at<uint64_t>(insn.table)[lane % LaneQuantize::kLanesPerBlock] : insn.word;
      results[lane] = quantize_lane(*context.at<int16_t>(src.ref(repeat, lane)), word);
    });
    active.for_each_run(LaneQuantize::kLanesPerBlock, [&](uint32_t lane, uint32_t count) {
      std::memcpy(context.at(insn.result(repeat, lane)), results + lane, count);
    });
  }
}
ASCEMU_DEFINE_KIND(LaneQuantize);

}  // namespace ascemu
