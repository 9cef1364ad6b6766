// Plain loops, which the compiler vectorises for each instruction set.

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "emu/execute/lanes/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/lanes/integer_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {
namespace {

// Results wrap. A quotient by zero has all bits set.
template <LaneOp kOp, class T>
HWY_INLINE T wrapping_lane(T a, T b, T old) {
  using enum LaneOp;
  // Wide enough not to be promoted to int, whose overflow is undefined.
  using Wrapping = std::common_type_t<std::make_unsigned_t<T>, unsigned>;
  constexpr unsigned kBits = 8 * sizeof(T);
  const Wrapping x = a;
  const Wrapping y = b;
  if constexpr (kOp == Duplicate) return b;
  if constexpr (kOp == Add) return x + y;
  if constexpr (kOp == Sub) return x - y;
  if constexpr (kOp == Mul) return x * y;
  if constexpr (kOp == MulHigh) return std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>{a} * b >> kBits;
  if constexpr (kOp == MulAddDst) return x * y + old;
  if constexpr (kOp == FusedMulAdd) return x * old + y;
  if constexpr (kOp == Div) return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? T(0 - x) : T(a / b);
  if constexpr (kOp == Reciprocal) return wrapping_lane<Div, T>(1, a, 0);
  if constexpr (kOp == Max) return a < b ? b : a;
  if constexpr (kOp == Min) return b < a ? b : a;
  if constexpr (kOp == And) return x & y;
  if constexpr (kOp == Or) return x | y;
  if constexpr (kOp == Xor) return x ^ y;
  if constexpr (kOp == Not) return ~x;
  if constexpr (kOp == Neg) return 0 - x;
  if constexpr (kOp == Abs) return a < 0 ? 0 - x : x;
  if constexpr (kOp == AbsSub) return wrapping_lane<Abs, T>(x - y, 0, 0);
  if constexpr (kOp == Relu) return wrapping_lane<Max, T>(a, 0, 0);
  if constexpr (kOp == AddRelu) return wrapping_lane<Max, T>(x + y, 0, 0);
  if constexpr (kOp == SubRelu) return wrapping_lane<Max, T>(x - y, 0, 0);
  if constexpr (kOp == MulAddRelu) return wrapping_lane<Max, T>(x * old + y, 0, 0);
  if constexpr (kOp == ShiftLeftBy) return y < kBits ? x << y : 0;
  if constexpr (kOp == ShiftRightBy) return y < kBits ? a >> y : a >> (kBits - 1) >> 1;
  if constexpr (kOp == ShiftRightRound) {
    return wrapping_lane<ShiftRightBy, T>(a, b, 0) + (y - 1 < kBits ? a >> (y - 1) & 1 : 0);
  }
}

// A group of lanes is read before any of it is written.
template <LaneOp kOp, class T>
void wrapping_lanes(const KernelArgs& shared) {
  using enum LaneOp;
  // A copy, which stores to dst cannot change.
  const KernelArgs args = shared;
  for (size_t i = 0; i < args.count; i += kKernelLanes) {
    T a[kKernelLanes] = {}, b[kKernelLanes], old[kKernelLanes] = {};
    if constexpr (kOp != Duplicate) std::memcpy(a, args.src0 + i * sizeof(T), sizeof a);
    std::memcpy(b, args.src1 + (i & args.src1_index_mask) * sizeof(T), sizeof b);
    if constexpr (kOp == MulAddDst || kOp == FusedMulAdd || kOp == MulAddRelu)
      std::memcpy(old, args.src2 + i * sizeof(T), sizeof old);
    for (size_t lane = 0; lane < kKernelLanes; ++lane) a[lane] = wrapping_lane<kOp>(a[lane], b[lane], old[lane]);
    std::memcpy(args.dst + i * sizeof(T), a, sizeof a);
  }
}

template <LaneOp kOp, class... Types>
LaneKernel in_widths(DType type) {
  LaneKernel found = nullptr;
  ((found = bytes_of(type) == sizeof(Types) ? wrapping_lanes<kOp, Types> : found), ...);
  return found;
}

// For an operation whose bits do not depend on the sign.
template <LaneOp kOp>
LaneKernel by_width(DType type) {
  return in_widths<kOp, uint8_t, uint16_t, uint32_t, uint64_t>(type);
}

template <LaneOp kOp, class... Signed>
LaneKernel by_sign(DType type) {
  return kSignedTypes.contains(type) ? in_widths<kOp, Signed...>(type)
                                     : in_widths<kOp, std::make_unsigned_t<Signed>...>(type);
}

template <LaneOp kOp>
LaneKernel by_width_and_sign(DType type) {
  return by_sign<kOp, int8_t, int16_t, int32_t, int64_t>(type);
}

template <class T>
void compare_integers(const KernelArgs& shared) {
  const KernelArgs args = shared;
  const Relation relation = *args.relation;
  for (size_t i = 0; i < args.count; i += kKernelLanes) {
    T a[kKernelLanes], b[kKernelLanes];
    std::memcpy(a, args.src0 + i * sizeof(T), sizeof a);
    std::memcpy(b, args.src1 + (i & args.src1_index_mask) * sizeof(T), sizeof b);
    uint32_t less = 0, equal = 0;
    for (uint32_t lane = 0; lane < kKernelLanes; ++lane) {
      less |= a[lane] < b[lane] ? 1U << lane : 0;
      equal |= a[lane] == b[lane] ? 1U << lane : 0;
    }
    const EnumArray<Relation, uint32_t> holds{{less, ~(less | equal), equal, less | equal, ~less, ~equal}};
    std::memcpy(args.dst + i / 8, &holds[relation], kKernelLanes / 8);
  }
}

}  // namespace

LaneKernel find_integer_arithmetic(const KernelArgs& args) {
  using enum LaneOp;
  const DType type = args.dst_type;
  switch (args.op) {
    case Duplicate: return by_width<Duplicate>(type);
    case Add: return by_width<Add>(type);
    case Sub: return by_width<Sub>(type);
    case Mul: return by_width<Mul>(type);
    case MulAddDst: return by_width<MulAddDst>(type);
    case Neg: return by_width<Neg>(type);
    case And: return by_width<And>(type);
    case Or: return by_width<Or>(type);
    case Xor: return by_width<Xor>(type);
    case Not: return by_width<Not>(type);
    case ShiftLeftBy: return by_width<ShiftLeftBy>(type);
    case Div: return by_width_and_sign<Div>(type);
    case Max: return by_width_and_sign<Max>(type);
    case Min: return by_width_and_sign<Min>(type);
    case ShiftRightRound:
      // Only signed types round.
      if (kSignedTypes.contains(type)) return in_widths<ShiftRightRound, int16_t, int32_t>(type);
      [[fallthrough]];
    case ShiftRightBy: return by_width_and_sign<ShiftRightBy>(type);
    case Abs: return in_widths<Abs, int8_t, int16_t, int32_t, int64_t>(type);
    case Relu: return in_widths<Relu, int8_t, int16_t, int32_t, int64_t>(type);
    case AddRelu: return by_sign<AddRelu, int16_t, int64_t>(type);
    case SubRelu: return by_sign<SubRelu, int16_t, int64_t>(type);
    case MulAddRelu: return by_sign<MulAddRelu, int64_t>(type);
    case Reciprocal: return by_sign<Reciprocal, int64_t>(type);
    case MulHigh: return by_sign<MulHigh, int32_t>(type);
    case FusedMulAdd: return in_widths<FusedMulAdd, uint64_t>(type);
    case AbsSub: return in_widths<AbsSub, int64_t>(type);
    default: return nullptr;
  }
}

LaneKernel find_integer_compare(DType type) {
  switch (type) {
    case DType::I8: return compare_integers<int8_t>;
    case DType::U8: return compare_integers<uint8_t>;
    case DType::I16: return compare_integers<int16_t>;
    case DType::U16: return compare_integers<uint16_t>;
    case DType::I32: return compare_integers<int32_t>;
    case DType::U32: return compare_integers<uint32_t>;
    case DType::I64: return compare_integers<int64_t>;
    default: return compare_integers<uint64_t>;
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(find_integer_arithmetic);
HWY_EXPORT(find_integer_compare);

LaneKernel integer_kernel(const KernelArgs& args) { return HWY_DYNAMIC_DISPATCH(find_integer_arithmetic)(args); }

LaneKernel integer_compare_kernel(DType type) { return HWY_DYNAMIC_DISPATCH(find_integer_compare)(type); }

}  // namespace ascemu
#endif
