#include <cstring>

#include "emu/execute/lanes/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/lanes/compare_simd.cpp"
#include <hwy/foreach_target.h>

#include "emu/execute/lanes/element_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {
namespace {

// The bits of kKernelLanes lanes.
using LaneBits = uint16_t;

// Every relation is false for NaN, even NE.
template <Relation kRelation, DType kType>
HWY_INLINE hn::Mask<FloatTag> holds(const KernelArgs& args, size_t i) {
  const size_t j = i & args.src1_index_mask;
  const Floats a = load_as_floats<kType>(args.src0, i);
  const Floats b = load_as_floats<kType>(args.src1, j);
  switch (kRelation) {
    case Relation::LT: return hn::Lt(a, b);
    case Relation::GT: return hn::Gt(a, b);
    case Relation::LE: return hn::Le(a, b);
    case Relation::GE: return hn::Ge(a, b);
    case Relation::NE: return hn::Or(hn::Lt(a, b), hn::Gt(a, b));
    default: return hn::Eq(a, b);
  }
}

template <Relation kRelation, DType kType>
void compare_lanes(const KernelArgs& shared) {
  // A copy, which stores to dst cannot change.
  const KernelArgs args = shared;
  for (size_t group = 0; group < args.count / kKernelLanes; ++group) {
    uint64_t bits = 0;
    for (size_t lane = 0; lane < kKernelLanes; lane += kFloatLanes) {
      uint64_t part = 0;
      hn::StoreMaskBits(FloatTag(), holds<kRelation, kType>(args, group * kKernelLanes + lane),
                        reinterpret_cast<uint8_t*>(&part));
      bits |= part << lane;
    }
    reinterpret_cast<LaneBits*>(args.dst)[group] = static_cast<LaneBits>(bits);
  }
}

template <class Element>
void select_lanes(const KernelArgs& shared) {
  const KernelArgs args = shared;
  const hn::CappedTag<Element, kKernelLanes> tag;
  const uint64_t flipped = args.scalar_first ? ~uint64_t{0} : 0;
  for (size_t i = 0; i < args.count; i += hn::Lanes(tag)) {
    LaneBits group = 0;
    std::memcpy(&group, args.src2 + i / kKernelLanes * sizeof group, sizeof group);
    const uint64_t bits = (group ^ flipped) >> i % kKernelLanes;
    const auto set = hn::LoadU(tag, reinterpret_cast<const Element*>(args.src0) + i);
    const auto clear = hn::LoadU(tag, reinterpret_cast<const Element*>(args.src1) + (i & args.src1_index_mask));
    hn::StoreU(hn::IfThenElse(hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits)), set, clear), tag,
               reinterpret_cast<Element*>(args.dst) + i);
  }
}

template <Relation kRelation>
LaneKernel compare_floats(DType type) {
  return type == DType::F16 ? compare_lanes<kRelation, DType::F16> : compare_lanes<kRelation, DType::F32>;
}

}  // namespace

LaneKernel find_compare(Relation relation, DType type) {
  using enum Relation;
  switch (relation) {
    case LT: return compare_floats<LT>(type);
    case GT: return compare_floats<GT>(type);
    case LE: return compare_floats<LE>(type);
    case GE: return compare_floats<GE>(type);
    case NE: return compare_floats<NE>(type);
    default: return compare_floats<EQ>(type);
  }
}

LaneKernel find_select(DType type) {
  switch (bits_of(type)) {
    case 8: return select_lanes<uint8_t>;
    case 16: return select_lanes<uint16_t>;
    case 32: return select_lanes<uint32_t>;
    default: return select_lanes<uint64_t>;
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(find_compare);
HWY_EXPORT(find_select);

LaneKernel float_compare_kernel(Relation relation, DType type) {
  return HWY_DYNAMIC_DISPATCH(find_compare)(relation, type);
}

LaneKernel select_kernel(DType type) { return HWY_DYNAMIC_DISPATCH(find_select)(type); }

}  // namespace ascemu
#endif
