#pragma once

#include "isa/library/api/lower.h"
#include "isa/library/reduction.h"

namespace AscendC::Pattern::Reduce {

// A is an axis that stays, and R one that is reduced.
// clang-format off
struct AR {}; struct RA {};
struct R {}; struct ARA {}; struct ARAR {}; struct ARARA {}; struct ARARAR {}; struct ARARARA {}; struct ARARARAR {};
struct ARARARARA {}; struct RAR {}; struct RARA {}; struct RARAR {}; struct RARARA {}; struct RARARAR {};
struct RARARARA {};
// clang-format on

}  // namespace AscendC::Pattern::Reduce

namespace ascemu::library {

template <class Pattern>
void reduce_axis(Reduction kind, const Operand& tmp, const Operand& dst, const Operand& src, const uint32_t* shape,
                 bool padded, bool reuses_source) {
  constexpr bool kDown = std::is_same_v<Pattern, AscendC::Pattern::Reduce::RA>;
  static_assert(kDown || std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>, "the pattern must be AR or RA");
  // The library of the later chips ignores srcInnerPad.
  const uint32_t unit =
      padded && !this_block().chip->generation.has_vector_registers ? kBlockBytes / bytes_of(src.type) : 1;
  reduce({kind, tmp, dst, src, shape[0], shape[1], round_up(int64_t{shape[1]}, unit), kDown, reuses_source});
}

}  // namespace ascemu::library

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names in declarations.
// clang-format off
#define ASCEMU_REDUCE_AXIS(Name)                                                                                 \
  ASCEMU_OPTIONAL_TMP((template <class T, class pattern, bool isReuseSource = false> ASCEMU_NOT_2002 void Name), \
    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const uint32_t srcShape[], bool srcInnerPad),       \
    reduce_axis<pattern>(Reduction::Name, tmp, operand(dst), operand(src), srcShape, srcInnerPad, isReuseSource))

namespace AscendC {

ASCEMU_REDUCE_AXIS(ReduceSum) ASCEMU_REDUCE_AXIS(ReduceMean) ASCEMU_REDUCE_AXIS(ReduceProd)
ASCEMU_REDUCE_AXIS(ReduceMax) ASCEMU_REDUCE_AXIS(ReduceMin) ASCEMU_REDUCE_AXIS(ReduceAny) ASCEMU_REDUCE_AXIS(ReduceAll)

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};
struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

ASCEMU_OPTIONAL_TMP((template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
                     void Sum),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const SumParams& params),
  reduce({Reduction::Sum, tmp, operand(dst), operand(src), params.outter, params.n, params.inner}))

ASCEMU_OPTIONAL_TMP((template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false,
                               int32_t reduceDim = -1> void Mean),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const MeanParams& params),
  reduce({Reduction::Mean, tmp, operand(dst), operand(src), params.outter, params.n, params.inner, false, false,
          !std::is_same_v<accType, T>}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false> void ReduceXorSum),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), (uint32_t count),
  reduce_xor_sum(tmp, operand(dst), operand(src0), operand(src1), count, isReuseSource))

}  // namespace AscendC
// clang-format on

#undef ASCEMU_REDUCE_AXIS
// NOLINTEND(bugprone-macro-parentheses)
