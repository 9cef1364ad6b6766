// The functions of isa/kernel/simt/floats.h that the C library lacks.

#include <cmath>
#include <limits>

namespace ascemu::shim {
namespace {

constexpr double kPi = 3.14159265358979323846;

// Where a function that rises over the doubles from 0 to 30 takes a value, to the precision of a float and more.
template <class Rising>
double solve(Rising rising, double value) {
  double low = std::numeric_limits<float>::denorm_min() / 4.0;
  double high = 30;
  for (int step = 0; step < 44; ++step) {
    const double middle = std::sqrt(low * high);
    (rising(middle) < value ? low : high) = middle;
  }
  return low;
}

}  // namespace

// The remainder is exact, so whole numbers give zero.
double sin_pi(double x) {
  const double turn = std::remainder(x, 2);
  const double near = std::fabs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return near == 0 ? std::copysign(0, x) : std::sin(kPi * near);
}

double cos_pi(double x) { return sin_pi(0.5 - std::fabs(std::remainder(x, 2))); }

double inverse_erf(double x) {
  if (x == 0) return x;
  if (!(std::fabs(x) < 1)) return std::fabs(x) == 1 ? x * HUGE_VAL : std::nan("");
  return std::copysign(solve([](double y) { return std::erf(y); }, std::fabs(x)), x);
}

double inverse_erfc(double x) {
  return x > 0 && x < 0.5 ? solve([](double y) { return -std::erfc(y); }, -x)
         : x < 0          ? std::nan("")
                          : inverse_erf(1 - x);
}

double scaled_erfc(double x) {
  if (x < 25) return std::exp(x * x) * std::erfc(x);
  const double small = 1 / (2 * x * x);
  return (1 - small * (1 - 3 * small)) / (x * std::sqrt(kPi));
}

double bessel_i(int order, double x) {
  if (std::isnan(x)) return x;
  // Beyond that, no float holds it.
  const double magnitude = std::fabs(x) < 100 ? std::cyl_bessel_i(order, std::fabs(x)) : HUGE_VAL;
  return order == 0 ? magnitude : std::copysign(magnitude, x);
}

}  // namespace ascemu::shim
