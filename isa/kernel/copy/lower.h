#pragma once

#include "isa/kernel/copy/atomic.h"
#include "isa/kernel/copy/loop_mode.h"
#include "isa/kernel/copy/params.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/copy/markers.h"
#include "isa/model/insn/copy/nd2nz.h"
#include "isa/model/insn/group.h"

// The copies that the tensor API and the raw intrinsics share.

namespace ascemu::shim {

// A copy belongs to the core that owns its on-chip end, and does nothing on the other kind.
[[gnu::always_inline]] inline bool copy_runs_here(const Ref& dst, const Ref& src) {
  if (kTarget.cores[kCoreKind].spaces.contains(src.space == Space::GM ? dst.space : src.space)) return true;
  leave_to_other_core();
  return false;
}

// For the type of a kernel that states none.
inline void note_copy_to_gm() { may_issue(KindOf<CopiesToGm>::value); }

// The same bytes, as another core of the group names them.
constexpr Ref in_peer(Ref ref, Space peer) {
  ref.space = peer;
  return ref;
}

// The destination as the core that owns `src` names it.
constexpr Ref copy_target(const Ref& dst, const Ref& src, uint32_t sub_block = 0) {
  if (kTarget.unified() || src.space == Space::GM || src.space == dst.space) return dst;
  return dst.space == Space::UB                             ? in_peer(dst, ub_of_aiv(sub_block))
         : dst.space == Space::L1 && src.space == Space::UB ? in_peer(dst, Space::AIC_L1)
                                                            : dst;
}

template <class Copy>
inline void issue_copy(const Copy& copy) {
  if constexpr (kIs3510 && kOnVector) return issue_in_loops(copy);
  issue(copy);
}

constexpr uint32_t copy_length_unit(Space dst) { return kCopyTables[kTarget.arch].length_unit[dst]; }

constexpr Bursts block_bursts(const Ref& dst, const Ref& src, const AscendC::DataCopyParams& params) {
  const uint32_t unit = copy_length_unit(dst.space);
  const uint32_t bytes = params.blockLen * unit;
  return {dst, src, params.blockCount, bytes, bytes + params.dstStride * unit, bytes + params.srcStride * kBlockBytes};
}

[[gnu::always_inline]] inline void copy_bursts(const Bursts& bursts) {
  if (!copy_runs_here(bursts.dst, bursts.src)) return;
  BurstCopy copy{bursts, atomic_mode(bursts.dst)};
  copy.dst = copy_target(copy.dst, copy.src);
  issue_copy(copy);
}

// Lengths count the halves that are read.
constexpr Bursts widened_bursts(const Ref& dst, const Ref& src, const AscendC::DataCopyParams& params) {
  Bursts bursts = block_bursts(dst, src, params);
  bursts.dst_pitch += bursts.bytes;
  return bursts;
}

inline void copy_widened(const Ref& dst, const Ref& src, const AscendC::DataCopyParams& params,
                         DType type = DType::F16) {
  if (copy_runs_here(dst, src)) issue(WideningCopy{widened_bursts(dst, src, params), type});
}

// The padding register holds 32 bits. This bit above them tells a chosen value from a leftover.
inline constexpr uint64_t kPadValueChosen = uint64_t{1} << 32;

inline void set_pad_value(uint64_t bits) {
  if (kOnVector || kIs3510) set_register(Register::PadValue, static_cast<uint32_t>(bits) | kPadValueChosen);
}

constexpr uint64_t gap_of(int64_t stride) { return kIs3510 ? stride : static_cast<uint32_t>(stride); }

// Without its pitches.
inline PaddedCopy padded_copy(const Bursts& bursts, uint32_t element_bytes, uint32_t left, uint32_t right) {
  PaddedCopy copy{bursts};
  const uint64_t pad = get_register(Register::PadValue);
  // 64-bit elements move as pairs of 32-bit ones.
  copy.element_bytes = element_bytes < sizeof copy.pad_value ? element_bytes : sizeof copy.pad_value;
  copy.left_bytes = left * element_bytes;
  copy.right_bytes = right * element_bytes;
  copy.pad_value = static_cast<uint32_t>(pad);
  copy.pad_known = (pad & kPadValueChosen) != 0;
  return copy;
}

inline void load_padded(const Ref& dst, const Ref& src, const AscendC::DataCopyExtParams& params,
                        uint32_t element_bytes, uint32_t left, uint32_t right, bool compact = false,
                        bool constant_filler = false) {
  if (!copy_runs_here(dst, src)) return;
  PaddedCopy copy = padded_copy({dst, src, params.blockCount, params.blockLen}, element_bytes, left, right);
  copy.compact = compact;
  copy.constant_filler = constant_filler;
  copy.dst_pitch = compact ? copy.bytes : copy.row_bytes() + gap_of(params.dstStride) * kBlockBytes;
  copy.src_pitch = params.blockLen + gap_of(params.srcStride);
  issue_copy(copy);
}

constexpr Bursts unpadded_bursts(const Ref& dst, const Ref& src, const AscendC::DataCopyExtParams& params,
                                 bool compact = false) {
  const uint64_t bytes = params.blockLen;
  const uint64_t src_pitch = compact ? bytes : round_up(bytes, kBlockBytes) + gap_of(params.srcStride) * kBlockBytes;
  return {dst, src, params.blockCount, params.blockLen, bytes + gap_of(params.dstStride), src_pitch};
}

constexpr Nd2NzCopy nd2nz_copy(const Ref& dst, const Ref& src, const AscendC::Nd2NzParams& params,
                               uint32_t element_bytes) {
  constexpr uint64_t kKept = kIs3510 ? UINT64_MAX : UINT16_MAX;
  Nd2NzCopy copy{dst, src, params.ndNum, params.nValue, static_cast<uint32_t>(params.dValue & kKept) * element_bytes};
  copy.src_row_pitch = static_cast<int64_t>((params.srcDValue & kKept) * element_bytes);
  copy.src_matrix_pitch = static_cast<int64_t>((params.srcNdMatrixStride & kKept) * element_bytes);
  copy.dst_row_stride = params.dstNzNStride;
  copy.dst_column_stride = params.dstNzC0Stride;
  copy.dst_matrix_pitch = static_cast<uint32_t>(params.dstNzMatrixStride & kKept) * element_bytes;
  return copy;
}

inline void copy_nd2nz(const Nd2NzCopy& copy) {
  if (!copy_runs_here(copy.dst, copy.src)) return;
  // There the library takes part of the data through UB, so kernels order the call as MTE2 or as MTE3.
  const bool both_pipes = kTarget.unified() && copy.dst.space == Space::L1;
  if (both_pipes) order_pipes(Pipe::MTE3, Pipe::MTE2);
  issue(copy);
  if (both_pipes) order_pipes(Pipe::MTE2, Pipe::MTE3);
}

}  // namespace ascemu::shim
