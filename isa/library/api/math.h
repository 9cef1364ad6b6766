#pragma once

#include "isa/library/api/lower.h"
#include "isa/library/elementwise.h"
#include "isa/library/reduction.h"

namespace ascemu::library {

inline constexpr int kNoConfig = 0;
// Kernels pass these functions as pointers, so a count has the vendor's type. No slip gives this value.
inline constexpr uint32_t kNoCount = 0x9e3779b9;

// Most configs choose between speed and accuracy, and all of those choices are computed alike.
template <class Config>
constexpr uint32_t option_of(const Config& config) {
  if constexpr (std::is_same_v<Config, AscendC::SinConfig> || std::is_same_v<Config, AscendC::CosConfig>) {
    return static_cast<uint32_t>(config.algo);
  }
  return 0;
}

}  // namespace ascemu::library

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names in declarations.
// A function of `dst` and the parenthesised parameters, with an optional temporary buffer and an optional count.
#define ASCEMU_MATH(attribute, Name, parameters, ...)                                                    \
  ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false,                                    \
                                 const auto& config = ascemu::library::kNoConfig > attribute void Name), \
                       (const LocalTensor<T>& dst, ASCEMU_UNWRAP parameters),                            \
                       (uint32_t count = ascemu::library::kNoCount),                                     \
                       elementwise({Function::Name,                                                      \
                                    tmp,                                                                 \
                                    count == kNoCount ? kWholeTensor : count,                            \
                                    operand(dst),                                                        \
                                    {__VA_ARGS__},                                                       \
                                    option_of(config),                                                   \
                                    isReuseSource}))
#define ASCEMU_MATH_OF_ONE(Name) ASCEMU_MATH(, Name, (const LocalTensor<T>& src), operand(src))
#define ASCEMU_MATH_OF_TWO(attribute, Name) \
  ASCEMU_MATH(attribute, Name, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), operand(src0), operand(src1))

// The functions that came with dav-3510 take their config first.
#define ASCEMU_REUSE_CONFIG(Name, kDefault) \
  struct Name##Config {                     \
    bool isReuseSource;                     \
  };                                        \
  inline constexpr Name##Config kDefault{};
#define ASCEMU_NEW_MATH(Name, kDefault, types, parameters, ...)                                           \
  ASCEMU_REUSE_CONFIG(Name, kDefault)                                                                     \
  ASCEMU_OPTIONAL_TMP(                                                                                    \
      (template <const Name##Config& config = kDefault, ASCEMU_UNWRAP types> ASCEMU_ONLY_3510 void Name), \
      (const LocalTensor<T>& dst, ASCEMU_UNWRAP parameters), (uint32_t count),                            \
      elementwise({Function::Name, tmp, count, operand(dst), {__VA_ARGS__}}))
#define ASCEMU_NEW_MATH_OF_ONE(Name, kDefault) \
  ASCEMU_NEW_MATH(Name, kDefault, (class T, class U = T), (const LocalTensor<U>& src), operand(src))
#define ASCEMU_NEW_MATH_OF_TWO(Name, kDefault)                                                                      \
  ASCEMU_NEW_MATH(Name, kDefault, (class T, class U = T), (const LocalTensor<U>& src0, const LocalTensor<U>& src1), \
                  operand(src0), operand(src1))
#define ASCEMU_LOGIC_WITH_SCALAR(Name, kDefault)                                                      \
  struct Name##Config {                                                                               \
    bool isReuseSource;                                                                               \
    int8_t scalarTensorIndex;                                                                         \
  };                                                                                                  \
  inline constexpr Name##Config kDefault{false, 1};                                                   \
  template <const Name##Config& config = kDefault, class T, class U, class S>                         \
  ASCEMU_ONLY_3510 void Name(const LocalTensor<T>& dst, const U& src0, const S& src1, uint32_t count) \
      ASCEMU_LIBRARY_BODY(elementwise({Function::Name,                                                \
                                       {},                                                            \
                                       count,                                                         \
                                       operand(dst),                                                  \
                                       {operand(src0), operand(src1)},                                \
                                       static_cast<uint32_t>(config.scalarTensorIndex)}))

namespace AscendC {

enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
struct AtanConfig {
  AtanAlgo algo = AtanAlgo::TAYLOR_EXPANSION;
};
enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
struct ErfConfig {
  ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
struct TanhConfig {
  TanhAlgo algo = TanhAlgo::INTRINSIC;
};
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
struct PowerConfig {
  PowerAlgo algo = PowerAlgo::INTRINSIC;
};
inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr AtanConfig defaultAtanConfig;
inline constexpr CosConfig defaultCosConfig;
inline constexpr ErfConfig defaultErfConfig;
inline constexpr PowerConfig defaultPowerConfig;
inline constexpr SinConfig defaultSinConfig;
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
inline constexpr TanhConfig DEFAULT_TANH_CONFIG;

// clang-format off
ASCEMU_MATH_OF_ONE(Acos) ASCEMU_MATH_OF_ONE(Acosh) ASCEMU_MATH_OF_ONE(Asin) ASCEMU_MATH_OF_ONE(Asinh)
ASCEMU_MATH_OF_ONE(Atan) ASCEMU_MATH_OF_ONE(Atanh) ASCEMU_MATH_OF_ONE(Cos) ASCEMU_MATH_OF_ONE(Cosh)
ASCEMU_MATH_OF_ONE(Sin) ASCEMU_MATH_OF_ONE(Sinh) ASCEMU_MATH_OF_ONE(Tan) ASCEMU_MATH_OF_ONE(Tanh)
ASCEMU_MATH_OF_ONE(Erf) ASCEMU_MATH_OF_ONE(Erfc) ASCEMU_MATH_OF_ONE(Lgamma) ASCEMU_MATH_OF_ONE(Digamma)
ASCEMU_MATH_OF_ONE(Log) ASCEMU_MATH_OF_ONE(Log2) ASCEMU_MATH_OF_ONE(Log10) ASCEMU_MATH_OF_ONE(Sign)
ASCEMU_MATH_OF_ONE(Ceil) ASCEMU_MATH_OF_ONE(Floor) ASCEMU_MATH_OF_ONE(Frac) ASCEMU_MATH_OF_ONE(Round)
ASCEMU_MATH_OF_ONE(Trunc)

ASCEMU_MATH_OF_TWO(, Fmod) ASCEMU_MATH_OF_TWO(, Xor) ASCEMU_MATH_OF_TWO(ASCEMU_ONLY_3510, Hypot)
ASCEMU_MATH_OF_TWO(, Power)
ASCEMU_MATH(, Power, (const LocalTensor<T>& base, ascemu::shim::ScalarOf<T> exponent), operand(base), operand(exponent))
ASCEMU_MATH(, Power, (ascemu::shim::ScalarOf<T> base, const LocalTensor<T>& exponent), operand(base), operand(exponent))

ASCEMU_NEW_MATH_OF_ONE(Rint, DEFAULT_RINT_CONFIG)
ASCEMU_NEW_MATH_OF_ONE(IsInf, DEFAULT_IS_INF_CONFIG)
ASCEMU_NEW_MATH_OF_ONE(IsNan, DEFAULT_IS_NAN_CONFIG)
ASCEMU_NEW_MATH_OF_ONE(BitwiseNot, DEFAULT_BITWISE_NOT_CONFIG)
ASCEMU_NEW_MATH_OF_TWO(BitwiseAnd, DEFAULT_BITWISE_AND_CONFIG)
ASCEMU_NEW_MATH_OF_TWO(BitwiseOr, DEFAULT_BITWISE_OR_CONFIG)
ASCEMU_NEW_MATH_OF_TWO(BitwiseXor, DEFAULT_BITWISE_XOR_CONFIG)
ASCEMU_NEW_MATH_OF_ONE(LogicalNot, DEFAULT_LOGICAL_NOT_CONFIG)
ASCEMU_NEW_MATH_OF_TWO(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG)
ASCEMU_NEW_MATH_OF_TWO(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG)
ASCEMU_NEW_MATH_OF_TWO(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG)
ASCEMU_LOGIC_WITH_SCALAR(LogicalAnds, DEFAULT_LOGICAL_ANDS_CONFIG)
ASCEMU_LOGIC_WITH_SCALAR(LogicalOrs, DEFAULT_LOGICAL_ORS_CONFIG)
ASCEMU_NEW_MATH(SinCos, DEFAULT_SINCOS_CONFIG, (class T), (const LocalTensor<T>& cosines, const LocalTensor<T>& src),
                operand(src), {}, operand(cosines))
ASCEMU_NEW_MATH(Fma, DEFAULT_FMA_CONFIG, (class T),
                (const LocalTensor<T>& src0, const LocalTensor<T>& src1, const LocalTensor<T>& src2),
                operand(src0), operand(src1), operand(src2))

ASCEMU_OPTIONAL_TMP((template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false> ASCEMU_NOT_2002 void Exp),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count),
  elementwise({Function::Exp, tmp, count, operand(dst), {operand(src)}, taylorExpandLevel, isReuseSource}))
ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false> void ClampMax),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (ascemu::shim::ScalarOf<T> most, uint32_t count),
  elementwise({Function::ClampMax, tmp, count, operand(dst), {operand(src), operand(most)}}))
ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false> void ClampMin),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (ascemu::shim::ScalarOf<T> least, uint32_t count),
  elementwise({Function::ClampMin, tmp, count, operand(dst), {operand(src), operand(least)}}))

ASCEMU_REUSE_CONFIG(Clamp, DEFAULT_CLAMP_CONFIG)
template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, class T, class U, class S>
ASCEMU_ONLY_3510 void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& least, const S& most,
                            uint32_t count)
  ASCEMU_LIBRARY_BODY(elementwise({Function::Clamp, {}, count, operand(dst),
                                   {operand(src), operand_as<T>(least), operand_as<T>(most)}}))

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascemu::shim::ScalarOf<U> scalar,
          const LocalTensor<uint8_t>& tmp, uint32_t count)
  ASCEMU_LIBRARY_BODY(elementwise({Function::Axpy, operand(tmp), count, operand(dst), {operand(src), operand(scalar)}}))

template <class T, class U>
ASCEMU_ONLY_3510 void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count)
  ASCEMU_LIBRARY_BODY(elementwise({Function::IsFinite, {}, count, operand(dst), {operand(src)}}))

template <class T, class U, class S, class V>
ASCEMU_ONLY_3510 void Where(const LocalTensor<T>& dst, const U& src0, const S& src1, const LocalTensor<V>& condition,
                            uint32_t count)
  ASCEMU_LIBRARY_BODY(elementwise({Function::Where, {}, count, operand(dst),
                                   {operand_as<T>(src0), operand_as<T>(src1), operand(condition)}}))

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

ASCEMU_OPTIONAL_TMP((template <class T, const CumSumConfig& config = defaultCumSumConfig> void CumSum),
  (const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src), (const CumSumInfo& info),
  cumulative_sum(tmp, operand(dst), operand_if(config.outputLastRow, lastRow), operand(src), info.outter, info.inner,
                 config.isLastAxis))

template <class T>
void Arange(const LocalTensor<T>& dst, ascemu::shim::ScalarOf<T> first, ascemu::shim::ScalarOf<T> step, int32_t count)
  ASCEMU_LIBRARY_BODY(arange(operand(dst), operand(first), operand(step), count))
template <class T>
void ArithProgression(const LocalTensor<T>& dst, ascemu::shim::ScalarOf<T> first, ascemu::shim::ScalarOf<T> step,
                      int32_t count) {
  Arange(dst, first, step, count);
}

inline constexpr uint16_t PHILOX_KEY_SIZE = 2;
inline constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];
struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

template <uint16_t Rounds = 7, class T>
ASCEMU_ONLY_3510 void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                                   const PhiloxRandomParams& params)
  ASCEMU_LIBRARY_BODY(philox_random({operand(dst), Rounds, key, counter, params.row, params.column, params.stride}))
template <uint16_t Rounds = 7, class T>
ASCEMU_ONLY_3510 void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                                   uint16_t count)
  ASCEMU_LIBRARY_BODY(philox_random({operand(dst), Rounds, key, counter, 1, count, count}))
// clang-format on

}  // namespace AscendC

#undef ASCEMU_REUSE_CONFIG
#undef ASCEMU_NEW_MATH
#undef ASCEMU_NEW_MATH_OF_ONE
#undef ASCEMU_NEW_MATH_OF_TWO
#undef ASCEMU_LOGIC_WITH_SCALAR
// NOLINTEND(bugprone-macro-parentheses)
