#pragma once

#include "isa/library/api/math.h"
#include "isa/library/filter.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names in declarations.
// clang-format off
#define ASCEMU_GELU(Name)                                                                                      \
  ASCEMU_OPTIONAL_TMP((template <class T, bool highPrecision = false, bool highPerformance = false> void Name), \
    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count),                                  \
    elementwise({Function::Name, tmp, count, operand(dst), {operand(src)}}))

#define ASCEMU_SELECT_BY_BYTES(Name, First, Second)                                                            \
  template <class T, class U, bool isReuseMask = true>                                                         \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, const LocalTensor<U>& mask,      \
            const LocalTensor<uint8_t>& tmp, const SelectWithBytesMaskShapeInfo& info)                         \
    ASCEMU_LIBRARY_BODY(select_by_bytes({operand(tmp), operand(dst), operand(mask), info.firstAxis,            \
                                         info.srcLastAxis, info.maskLastAxis}, operand(src0), operand(src1)))

namespace AscendC {

ASCEMU_MATH_OF_ONE(Sigmoid) ASCEMU_MATH_OF_ONE(Silu)
ASCEMU_GELU(Gelu) ASCEMU_GELU(FasterGelu) ASCEMU_GELU(FasterGeluV2)
ASCEMU_MATH_OF_TWO(, GeGLU) ASCEMU_MATH_OF_TWO(, ReGlu)
ASCEMU_MATH(, SwiGLU, (const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta),
            operand(src0), operand(src1), operand(beta))

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ascemu::shim::ScalarOf<T> beta)
  ASCEMU_LIBRARY_BODY(elementwise({Function::Swish, {}, count, operand(dst), {operand(src), operand(beta)}}))

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

ASCEMU_SELECT_BY_BYTES(Select, LocalTensor<T>, ascemu::shim::ScalarOf<T>)
ASCEMU_SELECT_BY_BYTES(Select, ascemu::shim::ScalarOf<T>, LocalTensor<T>)
ASCEMU_SELECT_BY_BYTES(SelectWithBytesMask, LocalTensor<T>, ascemu::shim::ScalarOf<T>)
ASCEMU_SELECT_BY_BYTES(SelectWithBytesMask, ascemu::shim::ScalarOf<T>, LocalTensor<T>)

struct DropOutShapeInfo : SelectWithBytesMaskShapeInfo {};

ASCEMU_OPTIONAL_TMP((template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0> void DropOut),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask),
  (float keepProb, const DropOutShapeInfo& info),
  drop_out({tmp, operand(dst), operand(mask), info.firstAxis, info.srcLastAxis, info.maskLastAxis}, operand(src),
           keepProb, dropOutMode))

}  // namespace AscendC
// clang-format on

#undef ASCEMU_GELU
#undef ASCEMU_SELECT_BY_BYTES
// NOLINTEND(bugprone-macro-parentheses)
