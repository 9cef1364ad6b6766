#include "isa/kernel/cube/sums_lowering.h"

#include "isa/model/insn/cube/sums.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu::shim {
namespace {

using AscendC::BlockMode;
using AscendC::DeqScale;

constexpr uint64_t kDeqRelu = uint64_t{1} << 47;
// The register holds the place of a table in blocks.
constexpr uint64_t kDeqTableBlocks = 0x3fff;

SumRows rows_in_l0c(const TypedRef& side, uint32_t units, uint32_t gap) {
  SumRows rows{side.at, side.type};
  rows.row_pitch = rows.row_bytes();
  rows.unit_pitch = kFractalRows * rows.row_pitch;
  rows.burst_pitch = (units + gap) * rows.unit_pitch;
  return rows;
}

// Store modes 0 and 1 give each row of 8-bit results that half of a block.
SumRows rows_in_ub(const TypedRef& side, uint32_t units, uint32_t unit_rows, uint32_t gap, uint32_t store_mode) {
  SumRows rows{side.at, side.type};
  const bool half_blocks = bits_of(side.type) == 8 && store_mode < 2;
  if (half_blocks) rows.at = rows.at + store_mode * rows.row_bytes();
  rows.row_pitch = half_blocks ? kBlockBytes : rows.row_bytes();
  rows.unit_pitch = unit_rows * rows.row_pitch;
  rows.burst_pitch = round_up(units * rows.unit_pitch, kBlockBytes) + gap * kBlockBytes;
  return rows;
}

}  // namespace

void move_sums(const TypedRef& dst, const TypedRef& src, const AscendC::DataCopyParams& params,
               const AscendC::DataCopyEnhancedParams& enhanced) {
  if (enhanced.blockMode != BlockMode::BLOCK_MODE_MATRIX && enhanced.blockMode != BlockMode::BLOCK_MODE_VECTOR) {
    fail(FindingKind::BadOperand, "set blockMode to BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR",
         "a copy between L0C and UB moves fractals or their first rows, and blockMode names neither");
  }
  SumsCopy copy;
  copy.bursts = params.blockCount;
  copy.units = params.blockLen;
  copy.rows = enhanced.blockMode == BlockMode::BLOCK_MODE_MATRIX ? kFractalRows : 1;
  const auto rows_of = [&](const TypedRef& side, uint32_t gap) {
    return side.at.space == Space::L0C ? rows_in_l0c(side, copy.units, gap)
                                       : rows_in_ub(side, copy.units, copy.rows, gap, enhanced.sidStoreMode);
  };
  copy.dst = rows_of(dst, params.dstStride);
  copy.src = rows_of(src, params.srcStride);
  copy.relu = enhanced.isRelu;
  const DeqScale mode = enhanced.deqScale;
  if (mode != DeqScale::DEQ_NONE) {
    copy.factor = mode == DeqScale::DEQ || mode == DeqScale::VDEQ ? SumFactor::Half : SumFactor::Word;
    copy.per_column = mode == DeqScale::VDEQ || mode == DeqScale::VDEQ8 || mode == DeqScale::VDEQ16;
    if (copy.per_column) copy.table = raw_ref(Space::UB, static_cast<int64_t>(enhanced.deqTensorAddr));
    if (!copy.per_column) copy.parameter = enhanced.deqValue;
    copy.relu = copy.relu || (copy.parameter & kDeqRelu) != 0;
  }
  issue(copy);
}

AscendC::DataCopyEnhancedParams enhanced_params_of(BlockMode unit, ConvRelu_t mode, uint8_t store_mode) {
  const uint64_t word = core_registers()[Register::DeqScale];
  AscendC::DataCopyEnhancedParams enhanced(unit, DeqScale::DEQ_NONE, word, store_mode, false, PAD_NONE, 0);
  enhanced.deqTensorAddr = (word & kDeqTableBlocks) * kBlockBytes;
  switch (mode) {
    case CRMODE_F16_MUL:
    case CRMODE_S32toF16_DEQSCALE_SPR: enhanced.deqScale = DeqScale::DEQ; break;
    case CRMODE_S32toF16_NONE: enhanced.deqScale = DeqScale::VDEQ; break;
    case CRMODE_DEQSCALE_DEQ8: enhanced.deqScale = DeqScale::DEQ8; break;
    case CRMODE_DEQSCALE_VDEQ8: enhanced.deqScale = DeqScale::VDEQ8; break;
    case CRMODE_DEQSCALE_DEQ16:
    case CRMODE_DEQSCALE_DEQS16: enhanced.deqScale = DeqScale::DEQ16; break;
    case CRMODE_DEQSCALE_VDEQ16:
    case CRMODE_DEQSCALE_VDEQS16: enhanced.deqScale = DeqScale::VDEQ16; break;
    default: enhanced.isRelu = mode == CRMODE_F32toF16_RELU || mode == CRMODE_NONE_RELU; return enhanced;
  }
  enhanced.isRelu = (word & kDeqRelu) != 0;
  return enhanced;
}

void broadcast_to_sums(const TypedRef& dst, const TypedRef& src, const AscendC::DataCopyParams& params) {
  SumsCopy copy;
  copy.bursts = params.blockCount;
  copy.units = params.blockLen;
  copy.dst = rows_in_l0c(dst, copy.units, params.dstStride);
  copy.src = rows_in_ub(src, copy.units, 1, params.srcStride, 0);
  copy.src.row_pitch = 0;
  issue(copy);
}

}  // namespace ascemu::shim
