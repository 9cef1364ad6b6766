#pragma once

#include "isa/library/values.h"

// Functions of floats, as expressions over the chip's arithmetic. Each takes one row.

namespace ascemu::library::formula {

struct SineAndCosine {
  Matrix sine;
  Matrix cosine;
};
// Without `whole_range`, x must be below 10^5 in size.
SineAndCosine sincos(const Matrix& x, bool whole_range);
Matrix tan(const Matrix& x);
Matrix asin(const Matrix& x);
Matrix acos(const Matrix& x);
Matrix atan(const Matrix& x);

Matrix sinh(const Matrix& x);
Matrix cosh(const Matrix& x);
Matrix tanh(const Matrix& x);
Matrix asinh(const Matrix& x);
Matrix acosh(const Matrix& x);
Matrix atanh(const Matrix& x);

Matrix erf(const Matrix& x);
Matrix erfc(const Matrix& x);
Matrix lgamma(const Matrix& x);
Matrix digamma(const Matrix& x);

Matrix log2(const Matrix& x);
Matrix log10(const Matrix& x);
// The fraction of x goes through `terms` terms of the Taylor series.
Matrix taylor_exp(const Matrix& x, uint32_t terms);
Matrix pow(const Matrix& x, const Matrix& y);
Matrix hypot(const Matrix& x, const Matrix& y);
// Exact while the quotient is below 2^(10 * rounds).
Matrix fmod(const Matrix& x, const Matrix& y, uint32_t rounds);

}  // namespace ascemu::library::formula
