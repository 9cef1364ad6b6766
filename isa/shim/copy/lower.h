#pragma once

#include "isa/insn/copy/copy.h"
#include "isa/insn/copy/nd2nz.h"
#include "isa/shim/copy/atomic.h"
#include "isa/shim/copy/params.h"

// The copies that the tensor API and the raw intrinsics share.

namespace ascemu::shim {

// A copy belongs to the core that owns its on-chip end, and does nothing on the other kind.
constexpr bool copy_runs_here(const Ref& dst, const Ref& src) {
  return kTarget.cores[kCoreKind].spaces.contains(src.space == Space::GM ? dst.space : src.space);
}

constexpr uint32_t copy_length_unit(Space dst) { return kCopyTables[kTarget.arch].length_unit[dst]; }

constexpr Bursts block_bursts(const Ref& dst, const Ref& src, const AscendC::DataCopyParams& params) {
  const uint32_t unit = copy_length_unit(dst.space);
  const uint32_t bytes = params.blockLen * unit;
  return {dst, src, params.blockCount, bytes, bytes + params.dstStride * unit, bytes + params.srcStride * kBlockBytes};
}

inline void copy_bursts(const Bursts& bursts) {
  if (copy_runs_here(bursts.dst, bursts.src)) issue(BurstCopy{bursts, atomic_mode(bursts.dst)});
}

// Lengths count the halves that are read.
constexpr Bursts widened_bursts(const Ref& dst, const Ref& src, const AscendC::DataCopyParams& params) {
  Bursts bursts = block_bursts(dst, src, params);
  bursts.dst_pitch += bursts.bytes;
  return bursts;
}

inline void copy_widened(const Ref& dst, const Ref& src, const AscendC::DataCopyParams& params) {
  if (copy_runs_here(dst, src)) issue(WideningCopy{widened_bursts(dst, src, params)});
}

// The padding register holds 32 bits. This bit above them tells a chosen value from a leftover.
inline constexpr uint64_t kPadValueChosen = uint64_t{1} << 32;

inline void set_pad_value(uint64_t bits) {
  if (kOnVector) set_register(Register::PadValue, static_cast<uint32_t>(bits) | kPadValueChosen);
}

inline void load_padded(const Ref& dst, const Ref& src, const AscendC::DataCopyExtParams& params,
                        uint32_t element_bytes, uint32_t left, uint32_t right) {
  if (!kOnVector) return;
  PaddedCopy copy{{dst, src, params.blockCount, params.blockLen}};
  const uint64_t pad = get_register(Register::PadValue);
  // 64-bit elements move as pairs of 32-bit ones.
  copy.element_bytes = element_bytes < sizeof copy.pad_value ? element_bytes : sizeof copy.pad_value;
  copy.left_bytes = left * element_bytes;
  copy.right_bytes = right * element_bytes;
  copy.pad_value = static_cast<uint32_t>(pad);
  copy.pad_known = (pad & kPadValueChosen) != 0;
  copy.dst_pitch = copy.row_bytes() + uint64_t{params.dstStride} * kBlockBytes;
  copy.src_pitch = uint64_t{params.blockLen} + params.srcStride;
  issue(copy);
}

constexpr Bursts unpadded_bursts(const Ref& dst, const Ref& src, const AscendC::DataCopyExtParams& params) {
  const uint64_t bytes = params.blockLen;
  const uint64_t src_pitch = round_up(bytes, kBlockBytes) + uint64_t{params.srcStride} * kBlockBytes;
  return {dst, src, params.blockCount, params.blockLen, bytes + params.dstStride, src_pitch};
}

constexpr Nd2NzCopy nd2nz_copy(const Ref& dst, const Ref& src, const AscendC::Nd2NzParams& params,
                               uint32_t element_bytes) {
  Nd2NzCopy copy{dst, src, params.ndNum, params.nValue, params.dValue * element_bytes};
  copy.src_row_pitch = params.srcDValue * element_bytes;
  copy.src_matrix_pitch = params.srcNdMatrixStride * element_bytes;
  copy.dst_row_stride = params.dstNzNStride;
  copy.dst_column_stride = params.dstNzC0Stride;
  copy.dst_matrix_pitch = params.dstNzMatrixStride * element_bytes;
  return copy;
}

inline void copy_nd2nz(const Nd2NzCopy& copy) {
  if (copy_runs_here(copy.dst, copy.src)) issue(copy);
}

}  // namespace ascemu::shim
