#pragma once

#include "isa/kernel/reg/types.h"
#include "isa/model/insn/origin.h"

// From the API's template arguments to a RegCode.

namespace ascemu::shim {

constexpr DType unsigned_of_size(size_t bytes) {
  return bytes == 1 ? DType::U8 : bytes == 2 ? DType::U16 : bytes == 4 ? DType::U32 : DType::U64;
}

template <class Tensor>
struct RegFacts {
  using Element = typename Tensor::ActualT;
  static constexpr bool kPair = Tensor::REG_NUM == 2;
  // For arithmetic.
  static constexpr DType kType = kDType<Element>;
  // For instructions that only move lanes: of a whole lane, and of what each register holds of it.
  static constexpr DType kMoved = bits_of(kType) < 8 ? DType::U8 : kType;
  static constexpr DType kHeld = kPair ? unsigned_of_size(sizeof(Element) / 2) : kMoved;
};

constexpr unsigned flag_if(bool condition, RegCode::Flag flag) { return condition ? flag : 0; }

constexpr unsigned mode_flags(AscendC::Reg::MaskMergeMode mode) {
  return flag_if(mode == AscendC::Reg::MaskMergeMode::MERGING, RegCode::kMerge);
}

template <class Mode>
constexpr unsigned mode_flags(const Mode* mode) {
  bool keeps = keeps_subnormals(mode->algo);
  if constexpr (std::is_same_v<decltype(mode->algo), AscendC::SqrtAlgo>) keeps = keeps || mode->precisionMode;
  return mode_flags(mode->mrgMode) | flag_if(keeps, RegCode::kKeepSubnormals);
}

template <class Mode = int, class Part = int>
constexpr RegCode reg_code(RegOp op, DType type = DType::U8, DType from = DType::U8, unsigned flags = 0, Mode mode = {},
                           Part part = {}, DType index = DType::U8) {
  // RegLayout::UNKNOWN is -1.
  const auto place = static_cast<int>(part) < 0 ? uint8_t{0} : static_cast<uint8_t>(part);
  return {op, type, from, index, static_cast<uint8_t>(mode), place, static_cast<uint16_t>(flags)};
}

template <class Dst, class Src>
inline constexpr unsigned kPairFlags =
    flag_if(RegFacts<Dst>::kPair, RegCode::kDstPair) | flag_if(RegFacts<Src>::kPair, RegCode::kAPair) |
    flag_if(RegFacts<Src>::kPair, RegCode::kBPair);

template <RegOp kOp, class Dst, class Src = Dst, unsigned kFlags = 0, auto kMode = 0, auto kPart = 0>
inline constexpr RegCode kComputes =
    reg_code(kOp, RegFacts<Dst>::kType, RegFacts<Src>::kType, kFlags | kPairFlags<Dst, Src>, kMode, kPart);

template <RegOp kOp, class Tensor, unsigned kFlags = 0, auto kMode = 0>
inline constexpr RegCode kMoves =
    reg_code(kOp, RegFacts<Tensor>::kMoved, RegFacts<Tensor>::kMoved, kFlags | kPairFlags<Tensor, Tensor>, kMode);

// For an instruction that goes once for each register of a pair.
template <RegOp kOp, class Tensor, unsigned kFlags = 0, auto kPart = 0>
inline constexpr RegCode kMovesEach = reg_code(kOp, RegFacts<Tensor>::kHeld, RegFacts<Tensor>::kHeld, kFlags, 0, kPart);

template <class Tensor, class Scalar>
ASCEMU_REG uint64_t lane_bits(const Scalar& value) {
  return to_bits(static_cast<typename Tensor::ActualT>(value));
}

// The scalar of a load or store. An address that is nowhere near UB must stay so.
ASCEMU_REG uint64_t reg_address(const volatile void* pointer, int64_t bytes = 0, uint32_t high = 0) {
  this_block().pointer_origin = ascemu_origin_of(pointer);
  const int64_t address = reinterpret_cast<intptr_t>(pointer) + bytes;
  const int32_t low = address == static_cast<int32_t>(address) ? static_cast<int32_t>(address) : INT32_MAX;
  return uint64_t{high} << 32 | static_cast<uint32_t>(low);
}

// Pointers into UB are offsets, so one may be null and still move.
template <class T>
ASCEMU_REG void advance_bytes(T*& pointer, int64_t bytes) {
  pointer = reinterpret_cast<T*>(reinterpret_cast<intptr_t>(pointer) + bytes);
}

template <class T>
constexpr int64_t bytes_of_elements(int64_t count) {
  return count * static_cast<int64_t>(sizeof(T));
}

// Removes an overload when the argument is no RegTensor.
template <class Tensor>
using IfRegTensor = std::enable_if_t<(Tensor::REG_NUM > 0)>;

}  // namespace ascemu::shim
