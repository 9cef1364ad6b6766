#pragma once

#include "isa/kernel/lower.h"
#include "isa/kernel/precision.h"
#include "isa/kernel/round_mode.h"
#include "isa/model/insn/reg/function.h"

// The registers and options of the register API.

// An instruction's site is its return address, which must lie in the kernel's own code even at -O0.
#define ASCEMU_REG __attribute__((always_inline)) inline

namespace ascemu::shim {

// A variable that stands for a register. Only its address matters.
template <bool kIsMask>
struct RegisterVariable {
  ASCEMU_REG RegisterVariable() {}
  ASCEMU_REG RegisterVariable(const RegisterVariable& other) { record_register_copy(this, &other, kIsMask, false); }
  ASCEMU_REG RegisterVariable& operator=(const RegisterVariable& other) {
    record_register_copy(this, &other, kIsMask, false);
    return *this;
  }
};

// What a vector function does between its construction and its destruction is one instruction.
struct FunctionScope {
  ASCEMU_REG FunctionScope() {
    if constexpr (kOnVector) ascemu_function_begin(&KindOf<VectorFunction>::value);
  }
  FunctionScope(const FunctionScope&) = delete;
  ASCEMU_REG ~FunctionScope() {
    if constexpr (kOnVector) ascemu_function_end();
  }
};

// The type of a register's lanes. Libraries wrap a register in a struct that names its type RegType, as RegTensor does.
template <class Variable>
using LaneOf = typename Variable::RegType::ActualT;

template <class T>
struct VectorRegister {
  using ActualT = T;
  using RegType = VectorRegister;
  static constexpr int REG_NUM = 1;

  ASCEMU_REG VectorRegister() {}
  // A cast keeps the bits.
  template <class Variable, class = std::enable_if_t<!std::is_same_v<Variable, VectorRegister>, LaneOf<Variable>>>
  ASCEMU_REG explicit VectorRegister(const Variable& other) {
    record_register_copy(this, &other, false, false);
  }

  RegisterVariable<false> variable;
};

}  // namespace ascemu::shim

#define __VEC_SCOPE__ if (const ::ascemu::shim::FunctionScope ascemu_function_scope; ::ascemu::shim::kOnVector)

template <auto kFunction, class... Args>
ASCEMU_REG void asc_vf_call(Args&&... args) {
  if constexpr (ascemu::shim::kOnVector) {
    const ascemu::shim::FunctionScope scope;
    kFunction(args...);
  }
}

struct vector_bool {
  ASCEMU_REG vector_bool() {}
  // A mask that an instruction without sources makes.
  ASCEMU_REG vector_bool(ascemu::RegCode code, uint64_t scalar) {
    ascemu::record_register_op(code, scalar, this, nullptr, nullptr, nullptr);
  }
  vector_bool(const vector_bool&) = default;
  vector_bool& operator=(const vector_bool&) = default;
  ASCEMU_REG vector_bool& operator=(vector_bool&& other) noexcept {
    ascemu::record_register_copy(this, &other, true, true);
    return *this;
  }

  ascemu::shim::RegisterVariable<true> variable;
};

struct vector_align {
  ASCEMU_REG vector_align() {}
};

// Offsets are plain numbers, worked out as the function is recorded. Both are in bytes.
struct vector_address {
  int64_t offset = 0;
  uint32_t innermost_stride = 0;
};

namespace AscendC {

using ::asc_vf_call;

template <auto kFunction, class... Args>
ASCEMU_REG void VF_CALL(Args&&... args) {
  ::asc_vf_call<kFunction>(args...);
}

inline constexpr uint32_t ONE_BLOCK_SIZE = ascemu::kBlockBytes;
inline constexpr uint32_t VECTOR_REG_WIDTH = ascemu::kVectorBytes;
inline constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * ascemu::kVectorBytes;

enum class SpecialPurposeReg { AR };

namespace Reg {

using MaskReg = vector_bool;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;
using AddrReg = vector_address;

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne = {1};
inline constexpr RegTrait RegTraitNumTwo = {2};

template <class Element>
struct TypeGet {
  using T = ascemu::shim::VectorRegister<Element>;
};

template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = ascemu::shim::VectorRegister<T>;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  ASCEMU_REG RegTensor() {}
  ASCEMU_REG operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = 1 };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class StoreMode { NOSTORED, STORED };
enum class RoundControl { NO_ROUND, ROUND };
enum class PairReduce { SUM };

// clang-format off
enum class LoadDist {
  DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8, DIST_DS_B16,
  DIST_BDINTLV, DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32,
  DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8, DIST_SPLT4CHN_B8, DIST_SPLT2CHN_B8, DIST_SPLT2CHN_B16,
};
enum class StoreDist {
  DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64, DIST_INTLV_B32, DIST_PACK4_B32,
  DIST_MRG4CHN_B8, DIST_MRG2CHN_B8, DIST_MRG2CHN_B16, DIST_NORM,
};
// clang-format on

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait;

// The rounding as intrinsics take it.
template <RoundMode mode>
constexpr RoundMode GetRound() {
  return mode;
}

template <class Algo>
struct SpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Algo algo = Algo::INTRINSIC;
};
template <class Algo>
struct PreciseSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  Algo algo = Algo::INTRINSIC;
};
using ExpSpecificMode = SpecificMode<ExpAlgo>;
using LnSpecificMode = SpecificMode<LnAlgo>;
using LogSpecificMode = SpecificMode<LogAlgo>;
using Log2SpecificMode = SpecificMode<Log2Algo>;
using Log10SpecificMode = SpecificMode<Log10Algo>;
using DivSpecificMode = PreciseSpecificMode<DivAlgo>;
using SqrtSpecificMode = PreciseSpecificMode<SqrtAlgo>;

}  // namespace Reg

namespace MicroAPI = Reg;

// Undocumented, but public kernels and examples use them.
inline constexpr Reg::CastTrait layoutZMrgZ{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING};
inline constexpr Reg::CastTrait layoutZMrgZRndR{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                                Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                                     Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
inline constexpr Reg::CastTrait layoutZSatSMrgZRndR{Reg::RegLayout::ZERO, Reg::SatMode::SAT,
                                                    Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

}  // namespace AscendC
