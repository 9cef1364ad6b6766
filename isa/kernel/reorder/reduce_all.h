#pragma once

#include "isa/kernel/reorder/reduce.h"

// Reductions of a whole tensor to one element. The library ends them on the scalar unit, and kernels rely on the flags
// that it sets for that.

namespace ascemu::shim {

struct WholeReduction {
  DType type;
  Ref dst;
  Ref src;
  Ref work;
  LaneMask mask;
  int32_t src_stride = kBlocksPerRepeat;

  // Reduces each repeat into `work`. Returns false if there was none.
  bool first_pass(ReduceOp op, ReduceOutput output) const {
    VReduce pass = reduction(op, ReduceGroup::Repeat, type, work, src, mask, {1, 1, src_stride}, output);
    pass.looped = true;
    const uint64_t lanes = mask.low | (mask.mode == MaskMode::Bits && bits_of(type) == 16 ? mask.high : 0);
    const bool any = lanes != 0 && (mask.mode == MaskMode::Count || mask.repeat != 0);
    // An empty call is issued too, with the place where its result is missing.
    if (!any) pass.output = ReduceOutput::Value, pass.dst = dst;
    issue_vector(pass);
    return any && !kNoVector;
  }

  void store_result(int64_t element, uint64_t bits) const {
    const auto bytes = static_cast<uint8_t>(bytes_of(type));
    if (dst.offset % bytes != 0 || dst.space != Space::UB) {
      fail(FindingKind::Misaligned, "", "the dst of a reduction must be a whole element of UB");
    }
    issue(ScalarStore{{dst + element * bytes, bytes}, bits & low_bits(bits_of(type))});
  }
};

inline void publish_scalar_result() {
  order_pipes(Pipe::S, Pipe::V);
  order_pipes(Pipe::S, Pipe::MTE3);
}

inline void sum_in_sequence(const WholeReduction& call) {
  if (!call.first_pass(ReduceOp::Sum, ReduceOutput::Nothing)) return;
  call.store_result(0, read_vector_result(spr::kAccumulator));
  publish_scalar_result();
}

inline void reduce_as_tree(ReduceOp op, const WholeReduction& call) {
  if (!call.first_pass(op, ReduceOutput::Value)) return;
  const int64_t width = lanes_per_repeat(call.type);
  const int64_t repeats = call.mask.mode == MaskMode::Bits ? call.mask.repeat : ceil_div(call.mask.low, width);
  for (int64_t totals = repeats;; totals = ceil_div(totals, width)) {
    vector_barrier();
    // Kernels for dav-3510 read the total from the register too.
    if (kIs3510 && op == ReduceOp::Sum && totals <= width) {
      issue(reduction(op, ReduceGroup::Repeat, call.type, {}, call.work, LaneMask::counted(totals), {},
                      ReduceOutput::Nothing));
    }
    const Ref& to = totals <= width ? call.dst : call.work;
    issue(reduction(op, ReduceGroup::Repeat, call.type, to, call.work, LaneMask::counted(totals), {}));
    if (totals <= width) break;
  }
  // A longer sum ends on the vector pipe, with no flags, as all do on dav-3510.
  if (repeats > width || kIs3510) return;
  order_pipes(Pipe::V, Pipe::S);
  publish_scalar_result();
}

inline void find_extreme(ReduceOp op, WholeReduction call, bool with_index) {
  // There the partial results stay in registers, so any tensor may be given for `work`.
  if (kIs3510) call.work = raw_ref(Space::WORK, 0);
  if (kIs3510 && !with_index) return reduce_as_tree(op, call);
  if (kOnVector && kIs3510 && bits_of(call.type) == 64) unsupported("calIndex with 64-bit elements");
  if (!call.first_pass(op, ReduceOutput::ValueIndex)) return;
  const uint64_t both = read_vector_result(spr::kMaxMin);
  call.store_result(0, both);
  if (with_index) call.store_result(1, both >> 32);
  publish_scalar_result();
}

template <class T>
inline WholeReduction whole_reduction(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                                      const AscendC::LocalTensor<T>& work, const LaneMask& mask,
                                      int32_t src_stride = kBlocksPerRepeat) {
  return {kLaneType<T>, dst.ref(), src.ref(), work.ref(), mask, src_stride};
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T, bool isSetMask = true>
inline void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count) {
  using namespace ascemu::shim;
  const WholeReduction call = whole_reduction(dst, src, work, counted_mask<isSetMask>(count));
  kIs2201 ? sum_in_sequence(call) : reduce_as_tree(ascemu::ReduceOp::Sum, call);
  // Kernels for dav-3510 read this sum with no flag of their own.
  if (kIs3510 && kOnVector && ascemu::is_float(call.type)) order_pipes(ascemu::Pipe::V, ascemu::Pipe::S);
}

template <class T>
inline void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
                      ascemu::shim::MaskArgument mask, int32_t repeat, int32_t srcRepStride) {
  using namespace ascemu::shim;
  reduce_as_tree(ascemu::ReduceOp::Sum, whole_reduction(dst, src, work, repeated_mask(mask, repeat), srcRepStride));
}

template <class T>
inline void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count,
                      bool calIndex = false) {
  using namespace ascemu::shim;
  find_extreme(ascemu::ReduceOp::Max, whole_reduction(dst, src, work, counted_mask(count)), calIndex);
}

template <class T>
inline void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
                      ascemu::shim::MaskArgument mask, int32_t repeat, int32_t srcRepStride, bool calIndex = false) {
  using namespace ascemu::shim;
  find_extreme(ascemu::ReduceOp::Max, whole_reduction(dst, src, work, repeated_mask(mask, repeat), srcRepStride),
               calIndex);
}

template <class T>
inline void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count,
                      bool calIndex = false) {
  using namespace ascemu::shim;
  find_extreme(ascemu::ReduceOp::Min, whole_reduction(dst, src, work, counted_mask(count)), calIndex);
}

template <class T>
inline void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
                      ascemu::shim::MaskArgument mask, int32_t repeat, int32_t srcRepStride, bool calIndex = false) {
  using namespace ascemu::shim;
  find_extreme(ascemu::ReduceOp::Min, whole_reduction(dst, src, work, repeated_mask(mask, repeat), srcRepStride),
               calIndex);
}

}  // namespace AscendC
