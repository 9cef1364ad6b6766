#include "isa/kernel/copy/loop_mode.h"

#include <cinttypes>

namespace ascemu::shim {
namespace {

uint64_t loop_field(const char* name, uint64_t value, int bits) {
  if (value >> bits == 0) return value;
  fail(FindingKind::BadOperand, "", "%s is %" PRIu64 ", which does not fit in %d bits", name, value, bits);
}

uint64_t loop_strides(uint64_t src, uint64_t dst, bool load) {
  return loop_field("a loop's stride in GM", load ? src : dst, kGmStrideBits) |
         loop_field("a loop's stride in UB", load ? dst : src, kLoopSizeBits) << kGmStrideBits;
}

}  // namespace

void set_copy_loops(const AscendC::LoopModeParams& params, bool load) {
  const LoopRegisters& loops = load ? kLoadLoops : kStoreLoops;
  const uint64_t sizes = loop_field("loop1Size", params.loop1Size, kLoopSizeBits) |
                         loop_field("loop2Size", params.loop2Size, kLoopSizeBits) << kLoopSizeBits;
  set_register(loops.sizes, sizes ^ kSingleLoops);
  // A loop that runs once ignores its strides.
  if (params.loop1Size > 1)
    set_register(loops.strides[0], loop_strides(params.loop1SrcStride, params.loop1DstStride, load));
  if (params.loop2Size > 1)
    set_register(loops.strides[1], loop_strides(params.loop2SrcStride, params.loop2DstStride, load));
}

void repeat_copy(const InsnKind& kind, Bursts& copy, const LoopRegisters& loops) {
  const uint64_t sizes = get_register(loops.sizes) ^ kSingleLoops;
  const uint64_t strides[] = {get_register(loops.strides[0]), get_register(loops.strides[1])};
  Ref& gm = copy.src.space == Space::GM ? copy.src : copy.dst;
  Ref& ub = copy.src.space == Space::GM ? copy.dst : copy.src;
  const Ref first_gm = gm, first_ub = ub;
  constexpr uint64_t kGmStride = (uint64_t{1} << kGmStrideBits) - 1;
  for (uint64_t outer = 0; outer < sizes >> kLoopSizeBits; ++outer) {
    for (uint64_t inner = 0; inner < sizes % (uint64_t{1} << kLoopSizeBits); ++inner) {
      gm = first_gm + static_cast<int64_t>(inner * (strides[0] & kGmStride) + outer * (strides[1] & kGmStride));
      ub = first_ub +
           static_cast<int64_t>(inner * (strides[0] >> kGmStrideBits) + outer * (strides[1] >> kGmStrideBits));
      issue_kind(kind, &copy, nullptr, 0);
    }
  }
}

}  // namespace ascemu::shim
