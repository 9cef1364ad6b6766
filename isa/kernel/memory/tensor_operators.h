#pragma once

#include "isa/kernel/memory/tensor_trait.h"
#include "isa/kernel/vector/arithmetic.h"
#include "isa/kernel/vector/compare.h"

// `z = x + y` on local tensors is the vector call over all of z.

#define ASCEMU_TENSOR_OPERATOR(symbol, ...)                                  \
  template <class T>                                                         \
  inline auto LocalTensor<T>::operator symbol(const LocalTensor & y) const { \
    const auto compute = [x = *this, y](const auto& z) { __VA_ARGS__; };     \
    return ascemu::shim::TensorExpression<decltype(compute)>{compute};       \
  }

namespace AscendC {

ASCEMU_TENSOR_OPERATOR(+, Add(z, x, y, z.GetSize()))
ASCEMU_TENSOR_OPERATOR(-, Sub(z, x, y, z.GetSize()))
ASCEMU_TENSOR_OPERATOR(*, Mul(z, x, y, z.GetSize()))
ASCEMU_TENSOR_OPERATOR(/, Div(z, x, y, z.GetSize()))
ASCEMU_TENSOR_OPERATOR(&, And(z, x, y, z.GetSize() * (ascemu::shim::kIs3510 ? 1 : sizeof(T) / sizeof(uint16_t))))
ASCEMU_TENSOR_OPERATOR(|, Or(z, x, y, z.GetSize() * (ascemu::shim::kIs3510 ? 1 : sizeof(T) / sizeof(uint16_t))))
ASCEMU_TENSOR_OPERATOR(<, Compare(z, x, y, CMPMODE::LT, x.GetSize()))
ASCEMU_TENSOR_OPERATOR(>, Compare(z, x, y, CMPMODE::GT, x.GetSize()))
ASCEMU_TENSOR_OPERATOR(<=, Compare(z, x, y, CMPMODE::LE, x.GetSize()))
ASCEMU_TENSOR_OPERATOR(>=, Compare(z, x, y, CMPMODE::GE, x.GetSize()))
ASCEMU_TENSOR_OPERATOR(==, Compare(z, x, y, CMPMODE::EQ, x.GetSize()))
ASCEMU_TENSOR_OPERATOR(!=, Compare(z, x, y, CMPMODE::NE, x.GetSize()))

}  // namespace AscendC

#undef ASCEMU_TENSOR_OPERATOR
