// Plain loops, which the compiler vectorises.

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "emu/execute/regs/lane_kernels.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

// Results wrap. A quotient by zero has all bits set.
template <RegOp kOp, class T>
T wrapping_lane(T a, T b, T old) {
  using enum RegOp;
  // Wide enough not to be promoted to int, whose overflow is undefined.
  using Wrapping = std::common_type_t<std::make_unsigned_t<T>, unsigned>;
  constexpr unsigned kBits = 8 * sizeof(T);
  const Wrapping x = a;
  const Wrapping y = b;
  if constexpr (kOp == Add) return x + y;
  if constexpr (kOp == Sub) return x - y;
  if constexpr (kOp == Mul) return x * y;
  if constexpr (kOp == MulAddDst) return x * y + old;
  if constexpr (kOp == Div) return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? T(0 - x) : T(a / b);
  if constexpr (kOp == Max) return std::max(a, b);
  if constexpr (kOp == Min) return std::min(a, b);
  if constexpr (kOp == And) return x & y;
  if constexpr (kOp == Or) return x | y;
  if constexpr (kOp == Xor) return x ^ y;
  if constexpr (kOp == Not) return ~x;
  if constexpr (kOp == Neg) return 0 - x;
  if constexpr (kOp == Abs) return a < 0 ? 0 - x : x;
  if constexpr (kOp == AbsSub) return wrapping_lane<Abs, T>(x - y, 0, 0);
  if constexpr (kOp == Relu) return std::max<T>(a, 0);
  if constexpr (kOp == ShiftLeft) return y < kBits ? x << y : 0;
  if constexpr (kOp == ShiftRight) return y < kBits ? a >> y : a >> (kBits - 1) >> 1;
}

template <RegOp kOp, class T>
void wrapping_lanes(const KernelArgs& args) {
  T* __restrict dst = reinterpret_cast<T*>(args.dst);
  const size_t count = args.count * bytes_of(args.dst_type) / sizeof(T);
  const std::byte* const a = args.src0;
  const std::byte* const b = args.src1;
  const std::byte* const old = kOp == RegOp::MulAddDst ? args.src2 : a;
  for (size_t i = 0; i < count; ++i) {
    dst[i] = wrapping_lane<kOp>(read_lane<T>(a, i), read_lane<T>(b, i), read_lane<T>(old, i));
  }
}

// Calls `pick` with a value of the integer type of `bytes` bytes.
template <bool kSigned, class Pick>
LaneKernel of_width(uint32_t bytes, Pick pick) {
  const auto as = [&]<class T>(T) { return pick(std::conditional_t<kSigned, T, std::make_unsigned_t<T>>()); };
  return bytes == 1 ? as(int8_t{0}) : bytes == 2 ? as(int16_t{0}) : bytes == 4 ? as(int32_t{0}) : as(int64_t{0});
}

template <RegOp kOp, bool kSigned = false>
LaneKernel by_width(DType type) {
  return of_width<kSigned>(bytes_of(type), []<class T>(T) -> LaneKernel { return wrapping_lanes<kOp, T>; });
}

template <RegOp kOp>
LaneKernel by_width_and_sign(DType type) {
  return kSignedTypes.contains(type) ? by_width<kOp, true>(type) : by_width<kOp>(type);
}

template <class T>
void compare_integers(const KernelArgs& args) {
  const auto relation = static_cast<Relation>(args.scalar);
  const bool swaps = relation == Relation::GT || relation == Relation::LE;
  const bool inverts = relation == Relation::LE || relation == Relation::GE || relation == Relation::NE;
  const bool orders = relation != Relation::EQ && relation != Relation::NE;
  const std::byte* const first = swaps ? args.src1 : args.src0;
  const std::byte* const second = swaps ? args.src0 : args.src1;
  bool holds[kVectorBytes] = {};
  for (size_t i = 0; i < args.count; ++i) {
    const T a = read_lane<T>(first, i);
    const T b = read_lane<T>(second, i);
    holds[i] = (orders ? a < b : a == b) != inverts;
  }
  std::memcpy(args.dst, bytes_to_bits(reinterpret_cast<const std::byte*>(holds)).words, args.count / 8);
}

}  // namespace

LaneKernel integer_lane_kernel(RegOp op, const KernelArgs& args) {
  using enum RegOp;
  const DType type = args.dst_type;
  switch (op) {
    case Add: return by_width<Add>(type);
    case Sub: return by_width<Sub>(type);
    case Mul: return by_width<Mul>(type);
    case MulAddDst: return by_width<MulAddDst>(type);
    case Neg: return by_width<Neg>(type);
    case ShiftLeft: return by_width<ShiftLeft>(type);
    case Div: return by_width_and_sign<Div>(type);
    case Max: return by_width_and_sign<Max>(type);
    case Min: return by_width_and_sign<Min>(type);
    case ShiftRight: return by_width_and_sign<ShiftRight>(type);
    case Abs: return by_width<Abs, true>(type);
    case Relu: return by_width<Relu, true>(type);
    case AbsSub: return wrapping_lanes<AbsSub, int64_t>;
    case And: return wrapping_lanes<And, uint64_t>;
    case Or: return wrapping_lanes<Or, uint64_t>;
    case Xor: return wrapping_lanes<Xor, uint64_t>;
    case Not: return wrapping_lanes<Not, uint64_t>;
    default: return nullptr;
  }
}

LaneKernel integer_compare_kernel(DType type) {
  const auto pick = []<class T>(T) -> LaneKernel { return compare_integers<T>; };
  return kSignedTypes.contains(type) ? of_width<true>(bytes_of(type), pick) : of_width<false>(bytes_of(type), pick);
}

}  // namespace ascemu::regs
