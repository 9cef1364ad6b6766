#pragma once

#include "isa/library/api/lower.h"
#include "isa/library/normalization.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM;

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
struct NormalizePara : LayerNormPara {};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
  return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}
inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool inplace) : isInplace(inplace) {}
  bool isInplace;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{false};
struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(bool correction) : isCorrection(correction) {}
  bool isCorrection;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{false};
struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection;
};

}  // namespace AscendC

namespace ascemu::library {

template <class Tiling>
RowShape row_shape(const Tiling& tiling) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.hLength, tiling.originalHLength};
}

inline void finalize_welford(const Operand& tmp, const WelfordState& out, const WelfordState& in, const Operand& counts,
                             const AscendC::WelfordFinalizePara& para, bool corrects) {
  const bool equal_counts = !counts.present() && para.tailCountLength == 0;
  welford_finalize({tmp, out, in, para.abLength, counts, equal_counts ? 0 : para.headCountLength, para.headCount,
                    equal_counts ? para.rnLength : para.tailCount,
                    equal_counts ? para.abRec / static_cast<float>(para.rnLength) : para.rRec,
                    corrects ? para.rRecWithCorrection : para.rRec});
}

}  // namespace ascemu::library

// clang-format off
#define ASCEMU_NORM_TENSORS \
  const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance, const LocalTensor<T>& src, \
  const LocalTensor<T>& gamma, const LocalTensor<T>& beta
#define ASCEMU_NORM_OPERANDS \
  static_cast<float>(epsilon), operand(dst), operand(src), operand(gamma), operand(beta), operand(mean), operand(variance)
#define ASCEMU_WELFORD_TENSORS(U) \
  const LocalTensor<U>& outMean, const LocalTensor<U>& outVariance, const LocalTensor<U>& inMean, \
  const LocalTensor<U>& inVariance
#define ASCEMU_WELFORD_OPERANDS {operand(outMean), operand(outVariance)}, {operand(inMean), operand(inVariance)}

namespace AscendC {

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false> void LayerNorm),
  (ASCEMU_NORM_TENSORS), (ascemu::shim::ScalarOf<T> epsilon, const LayerNormTiling& tiling),
  normalize({NormKind::LayerNorm, tmp, row_shape(tiling), ASCEMU_NORM_OPERANDS}, isReuseSource))

ASCEMU_OPTIONAL_TMP((template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
                     void LayerNorm),
  (const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& rstd, const LocalTensor<T>& src,
   const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon),
  (const LayerNormPara& para, const LayerNormSeparateTiling& /*tiling*/),
  normalize({NormKind::LayerNorm, tmp, {para.aLength, para.rLengthWithPadding, para.rLength}, epsilon, operand(dst),
             operand(src), operand_if(!config.isNoGamma, gamma), operand_if(!config.isNoBeta, beta),
             operand_if(!config.isOnlyOutput, mean), operand_if(!config.isOnlyOutput && !config.isOutputRstd, rstd),
             operand_if(!config.isOnlyOutput && config.isOutputRstd, rstd)}))

ASCEMU_OPTIONAL_TMP((template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
                     void Normalize),
  (const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
   const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta),
  (float epsilon, const NormalizePara& para),
  normalize({NormKind::Normalize, tmp, {para.aLength, para.rLengthWithPadding, para.rLength}, epsilon, operand(dst),
             operand(src), operand_if(!config.isNoGamma, gamma), operand_if(!config.isNoBeta, beta), operand(mean),
             operand(variance), operand_if(!config.isOnlyOutput, rstd)}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isBasicBlock = false> void RmsNorm),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma),
  (ascemu::shim::ScalarOf<T> epsilon, const RmsNormTiling& tiling),
  normalize({NormKind::RmsNorm, tmp, row_shape(tiling), static_cast<float>(epsilon), operand(dst), operand(src),
             operand(gamma)}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSrc = false, bool isBasicBlock = false> void DeepNorm),
  (const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance, const LocalTensor<T>& src,
   const LocalTensor<T>& sublayer, const LocalTensor<T>& beta, const LocalTensor<T>& gamma),
  (ascemu::shim::ScalarOf<T> alpha, ascemu::shim::ScalarOf<T> epsilon, const DeepNormTiling& tiling),
  normalize({NormKind::DeepNorm, tmp, row_shape(tiling), ASCEMU_NORM_OPERANDS, {}, operand(sublayer),
             static_cast<float>(alpha)}, isReuseSrc))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false> ASCEMU_NOT_2002 void GroupNorm),
  (ASCEMU_NORM_TENSORS), (ascemu::shim::ScalarOf<T> epsilon, const GroupNormTiling& tiling),
  normalize({NormKind::GroupNorm, tmp, {int64_t{tiling.n} * tiling.c, tiling.hwAlignSize, tiling.hw},
             ASCEMU_NORM_OPERANDS, {}, {}, 1, tiling.c, tiling.d}, isReuseSource))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false, bool isBasicBlock = false> void BatchNorm),
  (ASCEMU_NORM_TENSORS), (ascemu::shim::ScalarOf<T> epsilon, const BatchNormTiling& tiling),
  normalize({NormKind::BatchNorm, tmp, {tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize},
             ASCEMU_NORM_OPERANDS, {}, {}, 1, tiling.originalBLength}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false> void LayerNormGrad),
  (const LocalTensor<T>& dx, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy, const LocalTensor<T>& x,
   const LocalTensor<T>& variance, const LocalTensor<T>& mean, const LocalTensor<T>& gamma),
  (ascemu::shim::ScalarOf<T> epsilon, const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& = {}),
  layer_norm_grad({tmp, row_shape(tiling), static_cast<float>(epsilon), operand(dx), operand(resForGamma), operand(dy),
                   operand(x), operand(variance), operand(mean), operand(gamma), isReuseSource}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false> void LayerNormGradBeta),
  (const LocalTensor<T>& dgamma, const LocalTensor<T>& dbeta, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy),
  (const LayerNormGradBetaTiling& tiling),
  layer_norm_grad_beta(tmp, row_shape(tiling), operand(dgamma), operand(dbeta), operand(resForGamma), operand(dy),
                       isReuseSource))

ASCEMU_OPTIONAL_TMP((template <class T, class U, bool isReuseSource = false,
                               const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG> void WelfordUpdate),
  (ASCEMU_WELFORD_TENSORS(U), const LocalTensor<T>& x), (const WelfordUpdateParam& para),
  welford_update(tmp, {1, para.abLength, para.abComputeLength}, ASCEMU_WELFORD_OPERANDS, operand(x), para.nRec,
                 config.isInplace))

ASCEMU_OPTIONAL_TMP((template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
                     void WelfordFinalize),
  (ASCEMU_WELFORD_TENSORS(float)), (const WelfordFinalizePara& para),
  finalize_welford(tmp, ASCEMU_WELFORD_OPERANDS, {}, para, config.isCorrection))

ASCEMU_OPTIONAL_TMP((template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
                     void WelfordFinalize),
  (ASCEMU_WELFORD_TENSORS(float), const LocalTensor<int32_t>& counts), (const WelfordFinalizePara& para),
  finalize_welford(tmp, ASCEMU_WELFORD_OPERANDS, operand(counts), para, config.isCorrection))

}  // namespace AscendC
// clang-format on

#undef ASCEMU_NORM_TENSORS
#undef ASCEMU_NORM_OPERANDS
#undef ASCEMU_WELFORD_TENSORS
#undef ASCEMU_WELFORD_OPERANDS
