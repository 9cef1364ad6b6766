#pragma once

#include "isa/kernel/reorder/sort.h"
#include "isa/model/insn/reorder/proposals.h"

// The region proposals of dav-2002, and the interleaving of dav-3510.

namespace ascemu::shim {

inline void respace_proposals(SpacingUse use, DType type, const Ref& dst, const Ref& src, int32_t repeat,
                              int32_t field) {
  issue_vector(VRespace{use, type, dst, src, field, repeat * static_cast<int32_t>(kProposalsPerRepeat)});
}

// The `count` elements of `spaced` are made of, or split into, the elements of `even` and `odd` from `first` on.
inline void move_pairs(SpacingUse use, DType type, const Ref& spaced, const Ref& even, const Ref& odd, int64_t first,
                       int32_t count) {
  if (count % 2 != 0 && !kNoVector)
    fail(FindingKind::BadOperand, "round it up", "count is %d, but must be even", count);
  for (int32_t field = 0; field < 2; ++field) {
    const Ref plain = (field == 0 ? even : odd) + first * bytes_of(type);
    const bool spreads = use == SpacingUse::Interleave;
    issue_vector(VRespace{use, type, spreads ? spaced : plain, spreads ? plain : spaced, field, count / 2});
  }
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
ASCEMU_ONLY_2002 inline void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeat,
                                            int32_t field) {
  using namespace ascemu::shim;
  respace_proposals(ascemu::SpacingUse::ProposalConcat, kLaneType<T>, dst.ref(), src.ref(), repeat, field);
}

template <class T>
ASCEMU_ONLY_2002 inline void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeat,
                                             int32_t field) {
  using namespace ascemu::shim;
  respace_proposals(ascemu::SpacingUse::ProposalExtract, kLaneType<T>, dst.ref(), src.ref(), repeat, field);
}

template <class T>
ASCEMU_ONLY_2002 inline void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeat) {
  ascemu::shim::issue_vector(ascemu::VSortProposals{ascemu::shim::kLaneType<T>, dst.ref(), src.ref(), repeat});
}

template <class T>
ASCEMU_ONLY_2002 inline void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src,
                                      const MrgSort4Info& params) {
  ascemu::shim::merge_lists(dst, src, params, /*proposals=*/true);
}

template <class T>
ASCEMU_ONLY_3510 inline void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                                        const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
  using namespace ascemu::shim;
  move_pairs(ascemu::SpacingUse::Interleave, kLaneType<T>, dst0.ref(), src0.ref(), src1.ref(), 0, count);
  move_pairs(ascemu::SpacingUse::Interleave, kLaneType<T>, dst1.ref(), src0.ref(), src1.ref(), count / 2, count);
}

template <class T>
ASCEMU_ONLY_3510 inline void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                                          const LocalTensor<T>& src, int32_t count) {
  using namespace ascemu::shim;
  move_pairs(ascemu::SpacingUse::DeInterleave, kLaneType<T>, src.ref(), dst0.ref(), dst1.ref(), 0, count);
}

template <class T>
ASCEMU_ONLY_3510 inline void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                                          const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
  using namespace ascemu::shim;
  DeInterleave(dst0, dst1, src0, count);
  move_pairs(ascemu::SpacingUse::DeInterleave, kLaneType<T>, src1.ref(), dst0.ref(), dst1.ref(), count / 2, count);
}

template <class T, bool isSetMask = true, class... Rest>
ASCEMU_REFUSED("VectorPadding of dav-2002")
void VectorPadding(const LocalTensor<T>& dst, const Rest&... rest);

}  // namespace AscendC
