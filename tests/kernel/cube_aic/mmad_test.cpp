#include <bit>
#include <cmath>

#include "tests/kernel/cube_aic/model.h"

namespace ascemu::test {
namespace {

using namespace AscendC;

constexpr Ref kLeft = raw_ref(Space::L0A, 512);
constexpr Ref kRight = raw_ref(Space::L0B, 1024);
constexpr Ref kSums = raw_ref(Space::L0C, 1024);
constexpr Ref kBias = raw_ref(Space::BT, 64);

template <class T>
double value_of(uint32_t bits) {
  if constexpr (std::is_same_v<T, int4b_t>) {
    return int4b_t(static_cast<int>(bits));
  } else {
    return static_cast<double>(shim::from_bits<T>(bits));
  }
}

// One Mmad, and the rules by which the reference reads its operands.
struct MmadCase {
  MmadParams params;
  uint32_t bits;
  bool real;
  std::function<double(uint32_t)> decode;

  int64_t left(uint32_t row, uint32_t depth) const {
    const uint32_t c0 = 256 / bits;
    return params.m == 1 ? depth
                         : in_fractals(bits, row, depth, round_up(params.k, params.kDirectionAlign ? 16 : c0) / c0, 1);
  }
  int64_t right(uint32_t column, uint32_t depth) const {
    return in_fractals(bits, column, depth, 1, ceil_div(params.n, 16));
  }
  int64_t sum(uint32_t row, uint32_t column) const {
    return (column / 16 * round_up(params.m, 16) + row) * 16 + column % 16;
  }

  // factors(row, column, i) gives the two factors of each term of a sum.
  template <class Factors>
  void expect(Model& model, uint32_t terms, const Factors& factors) const {
    for (uint32_t row = 0; row < round_up(params.m, 16); ++row) {
      for (uint32_t column = 0; column < round_up(params.n, 16); ++column) {
        const bool inside = row < params.m && column < params.n;
        uint32_t start = 0;
        if (!params.cmatrixInitVal && !params.cmatrixSource) start = model.get(kSums, sum(row, column), 32);
        if (!params.cmatrixInitVal && params.cmatrixSource && inside) start = model.get(kBias, column, 32);
        auto rounded = std::bit_cast<float>(start);
        double exact = static_cast<int32_t>(start);
        for (uint32_t i = 0; inside && i < terms; ++i) {
          const auto [a, b] = factors(row, column, i);
          rounded = std::fma(static_cast<float>(a), static_cast<float>(b), rounded);
          exact += a * b;
        }
        const auto whole = real ? 0 : static_cast<int32_t>(std::clamp<double>(exact, INT32_MIN, INT32_MAX));
        const uint32_t result = std::isnan(rounded) ? 0x7fffffff : std::bit_cast<uint32_t>(rounded);
        model.put(kSums, sum(row, column), 32, real ? result : whole);
      }
    }
  }

  void expect(Model& model) const {
    expect(model, params.k, [&](uint32_t row, uint32_t column, uint32_t i) {
      return std::pair(decode(model.get(kLeft, left(row, i), bits)), decode(model.get(kRight, right(column, i), bits)));
    });
  }
};

// Padding keeps the model's random bytes, which as floats include NaN.
template <class T>
MmadCase prepare_mmad(Model& model, const MmadParams& params) {
  const MmadCase mmad{params, bits_of(shim::kDType<T>), is_float(shim::kDType<T>), value_of<T>};
  const auto real = [&] { return static_cast<float>(model.pick(0, 1 << 24)) / (1 << 21) - 4; };
  const auto input = [&] { return mmad.real ? shim::to_bits(static_cast<T>(real())) : model.pick(0, 255); };
  // Integer sums start near their limits.
  const auto start = [&] { return mmad.real ? shim::to_bits(real()) : model.pick(0x7fff0000, 0x80010000); };
  model.reset();
  for (uint32_t i = 0; i < params.k; ++i) {
    for (uint32_t row = 0; row < params.m; ++row) model.prepare(kLeft, mmad.left(row, i), mmad.bits, input());
    for (uint32_t column = 0; column < params.n; ++column)
      model.prepare(kRight, mmad.right(column, i), mmad.bits, input());
  }
  for (int i = 0; i < round_up(params.m, 16) * round_up(params.n, 16); ++i) model.prepare(kSums, i, 32, start());
  for (int i = 0; i < params.n; ++i) model.prepare(kBias, i, 32, start());
  return mmad;
}

template <class T, class Sum>
void run_mmad(const MmadParams& params) {
  const auto c = local<Sum>(TPosition::CO1, kSums.offset);
  const auto a = local<T>(TPosition::A2, kLeft.offset);
  const auto b = local<T>(TPosition::B2, kRight.offset);
  params.cmatrixSource ? Mmad(c, a, b, local<Sum>(TPosition::C2, kBias.offset), params) : Mmad(c, a, b, params);
}

template <class T, class Sum>
void expect_products() {
  Model model;
  for (int i = 0; i < 7; ++i) {
    const uint32_t c0 = line_elements(shim::kDType<T>);
    MmadParams params(i == 4 ? 1 : model.pick(2, 36), model.pick(1, 52), model.pick(1, 2 * c0 + 4), 0, i % 3 == 1,
                      i % 3 == 0);
    if (i == 5) params = MmadParams(16, 48, c0, 0, false, false);
    params.kDirectionAlign = std::is_same_v<T, float> && i % 2 == 0;
    SCOPED_TRACE(testing::Message() << params.m << " x " << params.n << " x " << params.k);
    prepare_mmad<T>(model, params).expect(model);
    model.expect_same([&] { run_mmad<T, Sum>(params); });
  }
}

TEST(Mmad, AddsFloatProductsInOrderOfK) {
  expect_products<half, float>();
  expect_products<bfloat16_t, float>();
  expect_products<float, float>();
}

TEST(Mmad, AddsIntegerProductsWithSaturation) {
  expect_products<int8_t, int32_t>();
  expect_products<int4b_t, int32_t>();
}

TEST(Mmad, IntrinsicTakesTheBiasFromTheUpperHalfOfTheResultAddress) {
  Model model;
  prepare_mmad<half>(model, {5, 20, 18, 0, true, false}).expect(model);
  model.expect_same([] {
    mad(reinterpret_cast<float*>(kBias.offset << 32 | kSums.offset), reinterpret_cast<half*>(kLeft.offset),
        reinterpret_cast<half*>(kRight.offset), 5, 18, 20, 0, false, true, false);
  });
}

TEST(Mmad, GivesOneNanOrSaturates) {
  Model model;
  MmadCase mmad = prepare_mmad<float>(model, {16, 16, 8, 0, false, true});
  model.prepare(kLeft, mmad.left(1, 2), 32, 0xffc12345);
  model.prepare(kRight, mmad.right(3, 4), 32, 0xff800000);
  mmad.expect(model);
  model.expect_same([&] { run_mmad<float, float>(mmad.params); });

  for (uint32_t i = 0; i < 16; ++i) {
    const bool negative = model.get(kLeft, mmad.left(i, 4), 32) >> 31 == 0;
    model.put(kSums, mmad.sum(i, 3), 32, negative ? 0xff7fffff : 0x7f7fffff);
  }
  for (uint32_t i = 0; i < 16; ++i) model.put(kSums, mmad.sum(1, i), 32, 0);
  model.expect_same([&] {
    shim::set_register(Register::Ctrl, 0);
    run_mmad<float, float>(mmad.params);
  });
}

TEST(Mmad, Hf32RoundsInputsToElevenFractionBits) {
  Model model;
  for (const HF32TransMode mode : {HF32TransMode::NEAREST_EVEN, HF32TransMode::NEAREST_ZERO}) {
    MmadCase mmad = prepare_mmad<float>(model, {9, 17, 11, 0, false, true});
    model.prepare(kLeft, 0, 32, shim::to_bits(1 + 0x1p-12F));
    mmad.decode = [mode](uint32_t bits) {
      int exponent = 0;
      const double scaled = std::ldexp(std::frexp(std::bit_cast<float>(bits), &exponent), 12);
      return std::ldexp(mode == HF32TransMode::NEAREST_EVEN ? std::nearbyint(scaled) : std::round(scaled),
                        exponent - 12);
    };
    mmad.expect(model);
    model.expect_same([&] {
      SetHF32Mode(HF32Mode::ENABLE);
      SetHF32TransMode(mode);
      run_mmad<float, float>(mmad.params);
    });
  }
}

TEST(MmadWithSparse, PicksTwoOfEveryFourColumnsByTheIndex) {
  Model model;
  const MmadCase mmad = prepare_mmad<int8_t>(model, {18, 21, 104, 0, false, true});
  const Ref index = raw_ref(Space::IDX, kRight.offset / 4);
  for (int i = 0; i < 512; ++i) model.prepare(index, i, 8, model.pick(0, 2) * 0x11 + model.pick(0, 2) * 0x44);
  mmad.expect(model, 52, [&](uint32_t row, uint32_t column, uint32_t i) {
    uint32_t group[4];
    for (uint32_t j = 0; j < 4; ++j) group[j] = model.get(kLeft, mmad.left(row, i / 2 * 4 + j), 8);
    return std::pair(mmad.decode(group[model.get(index, mmad.right(column, i), 2) + i % 2]),
                     mmad.decode(model.get(kRight, mmad.right(column, i), 8)));
  });
  model.expect_same([&] {
    MmadWithSparse(local<int32_t>(TPosition::CO1, kSums.offset), local<int8_t>(TPosition::A2, kLeft.offset),
                   local<int8_t>(TPosition::B2, kRight.offset), mmad.params);
  });
}

TEST(Mmad, OrdersTheNextAccumulationFromTenWholeFractals) {
  EXPECT_TRUE((MatMul{.m = 32, .n = 80}.orders_next_accumulation()));
  EXPECT_FALSE((MatMul{.m = 32, .n = 79}.orders_next_accumulation()));
  EXPECT_FALSE((MatMul{.m = 15, .n = 256}.orders_next_accumulation()));
}

}  // namespace
}  // namespace ascemu::test
