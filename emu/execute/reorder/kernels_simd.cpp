#include "emu/execute/reorder/kernels.h"
#include "isa/model/insn/reorder/sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/reorder/kernels_simd.cpp"
#include <hwy/foreach_target.h>

#include "emu/execute/float_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {

template <ReduceOp kOp, bool kHalf>
HWY_INLINE Floats fold_pair(Floats first, Floats second, bool saturate) {
  if constexpr (kOp != ReduceOp::Sum) {
    const auto better = kOp == ReduceOp::Max ? hn::Gt(second, first) : hn::Lt(second, first);
    return hn::IfThenElse(hn::Or(better, hn::IsNaN(second)), second, first);
  } else if constexpr (kHalf) {
    std::byte halves[kFloatLanes * 2];
    store_floats<DType::F16>(hn::Add(first, second), halves, saturate);
    return load_floats<DType::F16>(halves);
  } else {
    return hn::Add(first, second);
  }
}

template <ReduceOp kOp, bool kHalf = false>
void fold_levels(bool saturate, const float* values, size_t count, size_t group, float* results) {
  for (; group > 1; group /= 2, values = results) {
    count /= 2;
    for (size_t i = 0; i < count; i += kFloatLanes) {
      Floats first, second;
      hn::LoadInterleaved2(FloatTag(), values + 2 * i, first, second);
      hn::StoreU(fold_pair<kOp, kHalf>(first, second, saturate), FloatTag(), results + i);
    }
  }
}

void fold_tree(ReduceOp op, DType type, bool saturate, const float* values, size_t count, size_t group,
               float* results) {
  if (op == ReduceOp::Max) return fold_levels<ReduceOp::Max>(saturate, values, count, group, results);
  if (op == ReduceOp::Min) return fold_levels<ReduceOp::Min>(saturate, values, count, group, results);
  if (type == DType::F16) return fold_levels<ReduceOp::Sum, true>(saturate, values, count, group, results);
  fold_levels<ReduceOp::Sum>(saturate, values, count, group, results);
}

uint32_t find_value(const float* values, size_t count, float wanted) {
  for (size_t i = 0; i < count; i += kFloatLanes) {
    const Floats some = hn::LoadU(FloatTag(), values + i);
    // If there is a NaN, it is the one wanted.
    const intptr_t found = hn::FindFirstTrue(FloatTag(), hn::Or(hn::Eq(some, splat(wanted)), hn::IsNaN(some)));
    if (found >= 0) return i + found;
  }
  return 0;
}

template <class T>
void pack_as(const std::byte* elements, uint64_t bits, std::byte* packed) {
  const hn::CappedTag<T, 16> tag;
  const auto* from = reinterpret_cast<const T*>(elements);
  auto* to = reinterpret_cast<T*>(packed);
  for (; bits != 0; bits >>= hn::Lanes(tag), from += hn::Lanes(tag)) {
    const uint64_t some = bits & low_bits(hn::Lanes(tag));
    to += hn::CompressBitsStore(hn::LoadU(tag, from), reinterpret_cast<const uint8_t*>(&some), tag, to);
  }
}

void pack_elements(uint32_t element_bytes, const std::byte* elements, uint64_t bits, std::byte* packed) {
  element_bytes == 2 ? pack_as<uint16_t>(elements, bits, packed) : pack_as<uint32_t>(elements, bits, packed);
}

// A key's place is the number of keys that go before it.
void count_ahead(const int32_t* keys, int32_t* places) {
  const hn::CappedTag<int32_t, VSort::kRecords> tag;
  for (int32_t first = 0; first < VSort::kRecords; first += hn::Lanes(tag)) {
    const auto own = hn::LoadU(tag, keys + first);
    const auto position = hn::Iota(tag, first);
    auto ahead = hn::Zero(tag);
    for (int32_t other = 0; other < VSort::kRecords; ++other) {
      // A true mask is -1, so an earlier key also goes ahead when it is equal.
      const auto bar = hn::Add(own, hn::VecFromMask(tag, hn::Lt(hn::Set(tag, other), position)));
      ahead = hn::Sub(ahead, hn::VecFromMask(tag, hn::Gt(hn::Set(tag, keys[other]), bar)));
    }
    hn::StoreU(ahead, tag, places + first);
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(fold_tree);
HWY_EXPORT(find_value);
HWY_EXPORT(pack_elements);
HWY_EXPORT(count_ahead);

void fold_groups(ReduceOp op, DType type, bool saturate, const float* values, size_t count, size_t group,
                 float* results) {
  HWY_DYNAMIC_DISPATCH(fold_tree)(op, type, saturate, values, count, group, results);
}

uint32_t find_lane(const float* values, size_t count, float wanted) {
  return HWY_DYNAMIC_DISPATCH(find_value)(values, count, wanted);
}

void pack_chosen(uint32_t element_bytes, const std::byte* elements, uint64_t bits, std::byte* packed) {
  HWY_DYNAMIC_DISPATCH(pack_elements)(element_bytes, elements, bits, packed);
}

void rank_keys(const int32_t* keys, int32_t* places) { HWY_DYNAMIC_DISPATCH(count_ahead)(keys, places); }

}  // namespace ascemu
#endif
