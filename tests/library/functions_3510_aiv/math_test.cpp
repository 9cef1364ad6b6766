#include <algorithm>
#include <limits>
#include <numbers>

#include "tests/library/functions_3510_aiv/fixture.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using Floats = const LocalTensor<float>&;
using Halves = const LocalTensor<half>&;

constexpr double kInf = std::numeric_limits<double>::infinity(), kNotANumber = std::numeric_limits<double>::quiet_NaN();

double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double gelu_by_tanh(double x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}
double slope_of_lgamma(double x) {
  constexpr long double kStep = 1e-9;
  return static_cast<double>((std::lgamma(x + kStep) - std::lgamma(x - kStep)) / (2 * kStep));
}

struct FunctionOfOne {
  const char* name;
  void (*of_floats)(Floats, Floats);
  void (*of_halves)(Halves, Halves);
  double (*reference)(double);
  double least, most;
  // Below this size the error is absolute.
  double floor = 1e-30;
  double tolerance = 1e-6;
};

#define CALLS(Name) \
  #Name, [](Floats y, Floats x) { Name(y, x, x.GetSize()); }, [](Halves y, Halves x) { Name(y, x, x.GetSize()); }
// Kernels hand these functions to templates by their exact type.
[[maybe_unused]] void (*const kCountedCos)(Floats, Floats, uint32_t) = Cos<float, false>;

const FunctionOfOne kFunctionsOfOne[] = {
    {CALLS(Acos), std::acos, -1, 1},
    {CALLS(Acosh), std::acosh, 1, 1e4},
    {CALLS(Asin), std::asin, -1, 1},
    {CALLS(Asinh), std::asinh, -1e4, 1e4},
    {CALLS(Atan), std::atan, -100, 100},
    {CALLS(Atanh), std::atanh, -0.999, 0.999},
    {CALLS(Cos), std::cos, -6e4, 6e4, 1e-2},
    {CALLS(Cosh), std::cosh, -11, 11},
    {CALLS(Sin), std::sin, -6e4, 6e4, 1e-2},
    {CALLS(Sinh), std::sinh, -11, 11},
    {CALLS(Tan), std::tan, -100, 100},
    {CALLS(Tanh), std::tanh, -20, 20},
    {CALLS(Erf), std::erf, -6, 6},
    {CALLS(Erfc), std::erfc, -6, 8},
    {CALLS(Lgamma), std::lgamma, -9.5, 100, 4},
    {CALLS(Digamma), slope_of_lgamma, -3.5, 100, 4, 1e-5},
    {CALLS(Log), std::log, 0.01, 1e4},
    {CALLS(Log2), std::log2, 0.01, 1e4},
    {CALLS(Log10), std::log10, 0.01, 1e4},
    {CALLS(Ceil), std::ceil, -900, 900},
    {CALLS(Floor), std::floor, -900, 900},
    {CALLS(Round), std::nearbyint, -900, 900},
    {CALLS(Trunc), std::trunc, -900, 900},
    {CALLS(Frac), [](double x) { return x - std::trunc(x); }, -900, 900},
    {CALLS(Sign), [](double x) { return double((x > 0) - (x < 0)); }, -9, 9},
    {CALLS(Sigmoid), logistic, -20, 20},
    {CALLS(Silu), [](double x) { return x * logistic(x); }, -20, 20},
    {CALLS(Gelu), gelu_by_tanh, -9, 9, 0.1},
    {CALLS(FasterGelu), [](double x) { return x * logistic(1.702 * x); }, -9, 9, 0.1},
};
#undef CALLS

TEST_P(LibraryTest, FunctionsOfOneMatchTheCLibrary) {
  for (const FunctionOfOne& function : kFunctionsOfOne) {
    run([&] {
      // Cubes crowd around 0, where most formulas change.
      Values x = uniform(301, std::cbrt(function.least), std::cbrt(function.most));
      for (double& value : x) value = value * value * value;
      const auto expected = [&] { return line(x.size(), [&](size_t i) { return function.reference(x[i]); }); };
      const auto floats = space<float>(x.size());
      function.of_floats(floats, put<float>(x));
      EXPECT_TRUE(near(get(floats), expected(), function.tolerance, function.floor)) << function.name;

      for (double& value : x) value = std::abs(value - std::round(value)) < 0.01 && value < 0.01 ? 0.5 : value;
      const auto halves = space<half>(x.size());
      function.of_halves(halves, put<half>(x));
      EXPECT_TRUE(near(get(halves), expected(), 5e-4, std::max(function.floor, 1e-4))) << function.name;
    });
  }
}

TEST_P(LibraryFrom2201Test, InfinitiesAndNanGoThroughAsInTheCLibrary) {
  for (const FunctionOfOne& function : kFunctionsOfOne) {
    const std::string_view name = function.name;
    if (name == "Digamma" || name == "Sign" || name.ends_with("Gelu") || name == "Silu") continue;
    run([&] {
      Values x{0, 1, -1, kInf, -kInf, kNotANumber};
      const auto y = space<float>(x.size());
      function.of_floats(y, put<float>(x));
      EXPECT_TRUE(near(get(y), line(x.size(), [&](size_t i) { return function.reference(x[i]); }), 1e-6)) << name;
    });
  }
}

TEST_P(LibraryFrom2201Test, TheOverflowModeDecidesWhatAHalfBecomes) {
  run([&] {
    const auto x = put<half>({20}), y = space<half>(1);
    AscendCUtils::SetOverflow(0);
    Cosh(y, x);
    EXPECT_EQ(get(y), Values{65504});
    AscendCUtils::SetOverflow(1);
    Cosh(y, x);
    EXPECT_EQ(get(y), Values{kInf});
  });
}

TEST_P(LibraryTest, ALongCallInPlaceStopsAtItsCount) {
  run([&] {
    Values x = uniform(9000, -9, 9);
    const auto tensor = put<float>(x);
    Cos(tensor, tensor, tmp, 8997);
    EXPECT_TRUE(near(get(tensor), line(9000, [&](size_t i) { return i < 8997 ? std::cos(x[i]) : x[i]; }), 1e-6));
  });
}

TEST_P(LibraryTest, FunctionsOfTwoMatchTheCLibrary) {
  run([&] {
    Values a = uniform(203, 0.01, 900), b = uniform(203, -9, 9);
    const auto x = put<float>(a), y = put<float>(b), z = space<float>(203);
    const auto is = [&](double (*f)(double, double), double tolerance) {
      return near(get(z), line(203, [&](size_t i) { return f(a[i], b[i]); }), tolerance, tolerance * 1e5);
    };
    Power(z, x, y);
    EXPECT_TRUE(is(std::pow, 2e-6));
    Power(z, y, 3.F);
    EXPECT_TRUE(is([](double, double v) { return v * v * v; }, 2e-6));
    Power(z, 2.F, y, tmp, 203);
    EXPECT_TRUE(is([](double, double v) { return std::exp2(v); }, 2e-6));
    Fmod(z, x, y);
    EXPECT_TRUE(is(std::fmod, 0));
    ClampMax(z, y, tmp, 2.F, 203);
    EXPECT_TRUE(is([](double, double v) { return std::min(v, 2.); }, 0));
    SwiGLU(z, x, y, 2.F);
    EXPECT_TRUE(is([](double u, double v) { return u * v * logistic(2 * v); }, 2e-6));
    GeGLU(z, x, y);
    EXPECT_TRUE(is([](double u, double v) { return u * gelu_by_tanh(v); }, 1e-5));
    ReGlu(z, x, y);
    EXPECT_TRUE(is([](double u, double v) { return u * std::max(v, 0.); }, 1e-7));
  });
}

TEST_P(LibraryFrom2201Test, IntegerPowersAreExact) {
  run([&] {
    const auto z = space<int32_t>(7);
    Power(z, put<int32_t>({3, -2, 0, 7, 2, -1, 46340}), put<int32_t>({19, 31, 0, 1, -1, -3, 2}));
    EXPECT_EQ(get(z), (Values{1162261467, -2147483648., 1, 7, 0, -1, 2147395600}));
  });
}

TEST_P(LibraryTest, XorAndArange) {
  run([&] {
    const auto bits = space<int16_t>(3);
    Xor(bits, put<int16_t>({0x0ff0, -1, 5}), put<int16_t>({0x00ff, 1, 5}));
    EXPECT_EQ(get(bits), (Values{0x0f0f, -2, 0}));
    const auto steps = space<int32_t>(2500);
    ArithProgression(steps, 1 << 30, -3, 2500);
    EXPECT_TRUE(near(get(steps), line(2500, [](size_t i) { return (1 << 30) - 3. * double(i); })));
  });
}

TEST_P(Library3510Test, TheWholeRangeOfSineNeedsItsConfig) {
  run([&] {
    static constexpr SinConfig kWhole{SinAlgo::RADIAN_REDUCTION};
    Values x{1e6, -3e9, 1e20, 3e38, 0.5};
    const auto y = space<float>(x.size());
    Sin<float, false, kWhole>(y, put<float>(x));
    EXPECT_TRUE(near(get(y), line(x.size(), [&](size_t i) { return std::sin(x[i]); }), 1e-6));
  });
}

TEST_P(Library3510Test, LogicAndChoices) {
  run([&] {
    const auto flags = space<bool>(4);
    const auto x = put<float>({0, 2, kInf, kNotANumber});
    IsFinite(flags, x, 4);
    EXPECT_EQ(get(flags), (Values{1, 1, 0, 0}));
    LogicalXor(flags, x, put<float>({0, 0, 1, 0}), 4);
    EXPECT_EQ(get(flags), (Values{0, 1, 0, 1}));
    const auto wide = space<int64_t>(4);
    Where(wide, put<int64_t>({1, 0x1p40, 3, 4}), -5, flags, 4);
    EXPECT_EQ(get(wide), (Values{-5, 0x1p40, -5, 4}));
    Clamp(wide, wide, -2, 9, 4);
    EXPECT_EQ(get(wide), (Values{-2, 9, -2, 4}));
    Sign(wide, wide);
    EXPECT_EQ(get(wide), (Values{-1, 1, -1, 1}));
    Arange(wide, 1L << 40, 3, 4);
    EXPECT_EQ(get(wide), (Values{0x1p40, 0x1p40 + 3, 0x1p40 + 6, 0x1p40 + 9}));
    const auto bytes = space<uint8_t>(4);
    BitwiseXor(bytes, put<uint8_t>({1, 2, 3, 255}), put<uint8_t>({3, 3, 3, 1}), 4);
    EXPECT_EQ(get(bytes), (Values{2, 1, 0, 254}));
  });
}

// The expected words are Random123's known answers for Philox-4x32-10.
TEST_P(Library3510Test, PhiloxGivesThePublishedNumbers) {
  run([&] {
    const auto words = space<uint32_t>(8);
    PhiloxRandom<10>(words, {0xa4093822, 0x299f31d0}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 4);
    EXPECT_EQ(get(words, 1, 4, 0), (Values{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
    // The second counter carries through all four words, to zero.
    PhiloxRandom<10>(words, {0, 0}, {~0U, ~0U, ~0U, ~0U}, 8);
    EXPECT_EQ(get(words[4]), (Values{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  });
}

}  // namespace
}  // namespace ascemu::test
