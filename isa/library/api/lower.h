#pragma once

#include "isa/kernel/vector/lower_lanes.h"
#include "isa/library/api/configs.h"
#include "isa/library/api/tilings.h"
#include "isa/library/operand.h"

// How the high-level templates hand their arguments to isa/library.

namespace ascemu::library {

template <class T>
Operand operand(const AscendC::LocalTensor<T>& tensor) {
  return {Operand::Kind::Tensor, shim::kDType<T>, tensor.ref(), tensor.GetSize()};
}

template <class T>
Operand operand(const T& scalar) {
  return {Operand::Kind::Scalar, shim::kDType<T>, {}, 0, shim::to_bits(scalar)};
}

template <class T>
Operand operand_if(bool present, const T& value) {
  return present ? operand(value) : Operand{};
}

// A tensor as it is, or a scalar as a T.
template <class T, class Value>
Operand operand_as(const Value& value) {
  if constexpr (std::is_constructible_v<T, Value>) {
    return operand(static_cast<T>(value));
  } else {
    return operand(value);
  }
}

}  // namespace ascemu::library

#define ASCEMU_UNWRAP(...) __VA_ARGS__

// The body of a high-level function, which does nothing on an AIC.
#define ASCEMU_LIBRARY_BODY(...)                                                 \
  {                                                                              \
    using namespace ::ascemu::library;                                           \
    if (::ascemu::shim::kNoVector) return ::ascemu::shim::leave_to_other_core(); \
    __VA_ARGS__;                                                                 \
  }

// Defines a function twice: with a temporary buffer between the parameters `before` and `after`, and without one.
// The first three arguments are in parentheses, and the statement that follows finds the buffer in `tmp`.
#define ASCEMU_OPTIONAL_TMP(head, before, after, ...)                                                        \
  ASCEMU_UNWRAP head(ASCEMU_UNWRAP before, const LocalTensor<uint8_t>& sharedTmpBuffer, ASCEMU_UNWRAP after) \
      ASCEMU_LIBRARY_BODY(const Operand tmp = operand(sharedTmpBuffer); __VA_ARGS__)                         \
          ASCEMU_UNWRAP head(ASCEMU_UNWRAP before, ASCEMU_UNWRAP after)                                      \
              ASCEMU_LIBRARY_BODY(const Operand tmp; __VA_ARGS__)
