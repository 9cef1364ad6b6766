#pragma once

#include "isa/library/api/lower.h"
#include "isa/library/sorting.h"

// clang-format off
#define ASCEMU_SORT_OPTIONS bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG

namespace AscendC {

inline constexpr SortConfig DEFAULT_SORT_CONFIG;
inline constexpr TopKConfig defaultTopKConfig;

ASCEMU_OPTIONAL_TMP((template <class T, ASCEMU_SORT_OPTIONS> ASCEMU_ONLY_3510 void Sort),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count),
  sort({tmp, operand(dst), {}, operand(src), {}}, count, config.isDescend))

ASCEMU_OPTIONAL_TMP((template <class T, ASCEMU_SORT_OPTIONS> ASCEMU_ONLY_3510 void Sort),
  (const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& src), (uint32_t count),
  sort({tmp, operand(dst), operand(dstIndex), operand(src), {}}, count, config.isDescend))

ASCEMU_OPTIONAL_TMP((template <class T, class U, ASCEMU_SORT_OPTIONS> ASCEMU_ONLY_3510 void Sort),
  (const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src, const LocalTensor<U>& srcIndex),
  (uint32_t count),
  sort({tmp, operand(dst), operand(dstIndex), operand(src), operand(srcIndex)}, count, config.isDescend))

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

ASCEMU_OPTIONAL_TMP((template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
                               TopKMode mode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
                     void TopK),
  (const LocalTensor<T>& dst, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
   const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish),
  (int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& info, bool isLargest = true),
  top_k({{tmp, operand(dst), operand(dstIndex), operand(src), operand_if(isInitIndex, srcIndex)},
         operand_if(isHasfinish, finish), info.outter, info.inner, info.n, k,
         config.order == TopKOrder::UNSET ? isLargest : config.order == TopKOrder::LARGEST,
         mode == TopKMode::TOPK_NSMALL, isReuseSrc}))

}  // namespace AscendC
// clang-format on

#undef ASCEMU_SORT_OPTIONS
