#include <algorithm>

#include "tests/library/functions_3510_aiv/fixture.h"
#include "tiling/tiling_api.h"

namespace ascemu::test {
namespace {

using namespace AscendC;

struct PaddedRows {
  uint32_t rows, columns, counted;
};
// Within a repeat, over several, more rows than a band has, and a row longer than a tile.
constexpr PaddedRows kPaddedRows[] = {{5, 16, 11}, {9, 208, 200}, {260, 16, 16}, {1, 8304, 8299}};

TEST_P(LibraryTest, SoftMaxLeavesOutThePadding) {
  for (const PaddedRows shape : kPaddedRows) {
    run([&] {
      const auto [rows, columns, counted] = shape;
      Values x = uniform(size_t{rows} * columns, -9, 9);
      const auto y = put<float>(x), sum = space<float>(rows * 8UL), top = space<float>(rows * 8UL);
      SoftMax(y, sum, top, y, tmp, {}, {rows, columns, rows, counted});
      const Values tops = line(rows, [&](size_t i) {
        return *std::max_element(&x[i * shape.columns], &x[i * shape.columns] + shape.counted);
      });
      const auto power = [&](size_t i, size_t j) { return std::exp(x[i * shape.columns + j] - tops[i]); };
      const Values sums =
          line(rows, [&](size_t i) { return total(shape.counted, [&](size_t j) { return power(i, j); }); });
      EXPECT_TRUE(near(get(top), table(rows, 8, [&](size_t i, size_t) { return tops[i]; })));
      EXPECT_TRUE(near(get(sum), table(rows, 8, [&](size_t i, size_t) { return sums[i]; }), 1e-6));
      EXPECT_TRUE(near(get(y, rows, counted, columns),
                       table(rows, counted, [&](size_t i, size_t j) { return power(i, j) / sums[i]; }), 3e-6, 0));
    });
  }
}

TEST_P(LibraryTest, TwoFlashStepsGiveTheSoftmaxOfBothHalves) {
  run([&] {
    Values first = uniform(6 * 64UL, -4, 4), second = uniform(6 * 64UL, -4, 4);
    const auto a = put<half>(first), b = put<half>(second), decay = space<half>(6 * 16UL);
    const auto sum = space<float>(6 * 8UL), top = space<float>(6 * 8UL);
    SoftmaxFlashV2<half, false>(a, sum, top, a, decay, sum, top, tmp, {}, {6, 64, 6, 64});
    SoftmaxFlashV2<half, true>(b, sum, top, b, decay, sum, top, tmp, {}, {6, 64, 6, 64});
    const Values ya = get(a), yb = get(b), decays = get(decay), sums = get(sum);
    const auto actual = [&](size_t i, size_t j) {
      return (j < 64 ? ya[i * 64 + j] * decays[i * 16] : yb[i * 64 + j - 64]) / sums[i * 8];
    };
    const auto power = [&](size_t i, size_t j) { return std::exp((j < 64 ? first : second)[i * 64 + j % 64]); };
    const auto expected = [&](size_t i, size_t j) {
      return power(i, j) / total(128, [&](size_t k) { return power(i, k); });
    };
    EXPECT_TRUE(near(table(6, 128, actual), table(6, 128, expected), 2e-3, 0));
  });
}

TEST_P(LibraryTest, SoftMaxOfNzGoesAlongTheRowsAcrossTheStrips) {
  run([&] {
    constexpr uint32_t kRows = 32, kColumns = 48, kCounted = 41;
    const auto at = [](size_t i, size_t j) { return (j / 16 * kRows + i) * 16 + j % 16; };
    Values x = uniform(size_t{kRows} * kColumns, -5, 5);
    const auto y = space<float>(x.size()), sum = space<float>(kRows * 8UL), top = space<float>(kRows * 8UL);
    SoftMax<float, false, false, true>(y, sum, top, put<float>(x), tmp, {}, {kRows, kColumns, kRows, kCounted});
    const auto expected = [&](size_t i, size_t j) {
      return std::exp(x[at(i, j)]) / total(kCounted, [&](size_t k) { return std::exp(x[at(i, k)]); });
    };
    PipeBarrier<PIPE_ALL>();
    const auto actual = [&](size_t i, size_t j) { return y.GetValue(at(i, j)); };
    EXPECT_TRUE(near(table(kRows, kCounted, actual), table(kRows, kCounted, expected), 3e-6, 0));
  });
}

// The caller has taken alpha times its mean from each eighth of a row, and the function undoes that.
TEST_P(LibraryFrom2201Test, TwoFlashV3StepsGiveTheSoftmaxOfTheUnshiftedScores) {
  run([&] {
    constexpr uint32_t kRows = 8, kColumns = 512, kCount = kRows * kColumns;
    constexpr double kAlpha = 0.9375;
    Values x = uniform(2UL * kCount, -2, 2);
    for (size_t i = 0; i < x.size(); ++i) x[i] *= 1 + double(i / 64 % 3) / 2;
    const auto scores = put<half>(x), decay = space<half>(kRows * 16UL);
    const auto mean = space<float>(kRows * 8UL), sum = space<float>(kRows * 8UL), top = space<float>(kRows * 8UL);
    const auto second = scores[kCount];
    SoftmaxFlashV3<half, float, false>(scores, mean, sum, top, scores, decay, mean, sum, top, tmp, {},
                                       {kRows, kColumns, kRows, kColumns, 1});
    SoftmaxFlashV3<half, float, true>(second, mean, sum, top, second, decay, mean, sum, top, tmp, {},
                                      {kRows, kColumns, kRows, kColumns, 2});

    const Values y = get(scores), decays = get(decay), sums = get(sum);
    const Values powers = line(x.size(), [&](size_t i) {
      return std::exp(x[i] + total(64, [&](size_t k) { return x[i / 64 * 64 + k] / 64; }) * kAlpha / (1 - kAlpha));
    });
    const auto at = [](size_t i, size_t j) { return j / kColumns * kCount + i * kColumns + j % kColumns; };
    const Values totals =
        line(kRows, [&](size_t i) { return total(2UL * kColumns, [&](size_t j) { return powers[at(i, j)]; }); });
    const auto actual = [&](size_t i, size_t j) {
      return y[at(i, j)] * (j < kColumns ? decays[i * 16] : 1) / sums[i * 8];
    };
    const auto expected = [&](size_t i, size_t j) { return powers[at(i, j)] / totals[i]; };
    EXPECT_TRUE(near(table(kRows, 2UL * kColumns, actual), table(kRows, 2UL * kColumns, expected), 2e-3, 1e-4));
  });
}

TEST_P(LibraryTest, SoftmaxGrad) {
  run([&] {
    Values dy = uniform(3 * 80UL, -1, 1), y = uniform(3 * 80UL, 0, 1);
    const auto dx = space<float>(3 * 80UL);
    SoftmaxGrad(dx, put<float>(dy), put<float>(y), tmp, {}, false, {3, 80, 3, 80});
    const auto expected = [&](size_t i, size_t j) {
      return (dy[i * 80 + j] - total(80, [&](size_t k) { return dy[i * 80 + k] * y[i * 80 + k]; })) * y[i * 80 + j];
    };
    EXPECT_TRUE(near(get(dx), table(3, 80, expected), 2e-6));
  });
}

TEST_P(LibraryTest, LayerNormAndRmsNormFollowTheirTilings) {
  for (const PaddedRows shape : kPaddedRows) {
    run([&] {
      const size_t rows = shape.rows, columns = shape.columns, counted = shape.counted;
      Values x = uniform(rows * columns, -2, 6), gamma = uniform(columns, 1, 2), beta = uniform(columns, -1, 1);
      const auto src = put<float>(x), gammas = put<float>(gamma), betas = put<float>(beta);
      const auto y = space<float>(rows * columns), mean = space<float>(rows), variance = space<float>(rows);
      const auto moment = [&](int power, const Values& centre) {
        return line(rows, [&](size_t i) {
          return total(counted, [&](size_t j) { return std::pow(x[i * columns + j] - centre[i], power); }) /
                 double(counted);
        });
      };
      const Values means = moment(1, Values(rows)), variances = moment(2, means), squares = moment(2, Values(rows));

      LayerNormTiling layer;
      GetLayerNormNDTilingInfo(ge::Shape({1, shape.rows, shape.columns, shape.counted}), 1024, 4, false, layer);
      LayerNorm(y, mean, variance, src, gammas, betas, tmp, 0.01F, layer);
      EXPECT_TRUE(near(get(mean), means, 1e-6));
      EXPECT_TRUE(near(get(variance), variances, 1e-6));
      const auto centred = [&](size_t i, size_t j) {
        return (x[i * columns + j] - means[i]) / std::sqrt(variances[i] + 0.01) * gamma[j] + beta[j];
      };
      EXPECT_TRUE(near(get(y, rows, counted, columns), table(rows, counted, centred), 3e-6));

      RmsNormTiling rms;
      ASSERT_TRUE(GetRmsNormTilingInfo(ge::Shape({1, shape.rows, shape.columns}),
                                       ge::Shape({1, shape.rows, shape.counted}), 1024, 4, rms));
      RmsNorm(y, src, gammas, tmp, 0.01F, rms);
      const auto scaled = [&](size_t i, size_t j) {
        return x[i * columns + j] / std::sqrt(squares[i] + 0.01) * gamma[j];
      };
      EXPECT_TRUE(near(get(y, rows, counted, columns), table(rows, counted, scaled), 3e-6));
    });
  }
}

TEST_P(LibraryTest, DeepNormAndLayerNormGradFollowTheDefinitionOfLayerNorm) {
  run([&] {
    constexpr uint32_t kRows = 8, kColumns = 24;
    constexpr size_t kCount = size_t{kRows} * kColumns;
    Values x = uniform(kCount, -2, 6), residual = uniform(kCount, -1, 1), dy = uniform(kCount, -1, 1);
    Values gamma = uniform(kColumns, 1, 2), beta = uniform(kColumns, -1, 1);
    const auto gammas = put<float>(gamma), y = space<float>(kCount), dx = space<float>(kCount);
    const auto mean = space<float>(kRows), variance = space<float>(kRows);
    const ge::Shape shape({1, kRows, kColumns});
    DeepNormTiling deep;
    ASSERT_TRUE(GetDeepNormTilingInfo(shape, shape, 4096, 4, false, false, deep));
    DeepNorm(y, mean, variance, put<float>(x), put<float>(residual), put<float>(beta), gammas, tmp, 2.F, 0.01F, deep);

    Values sums = line(kCount, [&](size_t i) { return 2 * x[i] + residual[i]; });
    const auto normalized = [&](size_t i, size_t j) {
      const auto moment = [&](int power) {
        return total(kColumns, [&](size_t k) { return std::pow(sums[i * kColumns + k], power) / kColumns; });
      };
      return (sums[i * kColumns + j] - moment(1)) / std::sqrt(moment(2) - std::pow(moment(1), 2) + 0.01);
    };
    const auto scaled = [&](size_t i, size_t j) { return normalized(i, j) * gamma[j] + beta[j]; };
    EXPECT_TRUE(near(get(y), table(kRows, kColumns, scaled), 3e-6));

    LayerNormGradTiling grad;
    GetLayerNormGradNDTilingInfo(ge::Shape({1, kRows, kColumns, kColumns}), 4096, 4, false, grad);
    LayerNormGrad(dx, y, put<float>(dy), put<float>(sums), variance, mean, gammas, tmp, 0.01F, grad);
    EXPECT_TRUE(near(get(y), table(kRows, kColumns, normalized), 3e-6));
    const auto slope = [&](size_t i, size_t j) {
      const auto loss_after = [&](double step) {
        sums[i * kColumns + j] += step;
        return total(kColumns, [&](size_t k) { return scaled(i, k) * dy[i * kColumns + k]; });
      };
      const double above = loss_after(1e-4), below = loss_after(-2e-4);
      sums[i * kColumns + j] += 1e-4;
      return (above - below) / 2e-4;
    };
    EXPECT_TRUE(near(get(dx), table(kRows, kColumns, slope), 3e-6));
  });
}

TEST_P(LibraryFrom2201Test, GroupNormAndBatchNormPoolTheirOwnElements) {
  run([&] {
    // Six channels of 16 elements.
    Values x = uniform(96, -2, 6), gamma = uniform(6, 1, 2), beta = uniform(6, -1, 1);
    const auto src = put<float>(x), gammas = put<float>(gamma), betas = put<float>(beta), y = space<float>(96);
    const auto mean = space<float>(16), variance = space<float>(16);
    const auto normalized = [&](size_t (*pool_of)(size_t), double size) {
      return line(96, [&](size_t at) {
        const auto moment = [&](int power) {
          return total(96, [&](size_t i) { return pool_of(i) == pool_of(at) ? std::pow(x[i], power) / size : 0; });
        };
        return (x[at] - moment(1)) / std::sqrt(moment(2) - std::pow(moment(1), 2)) * gamma[at / 16] + beta[at / 16];
      });
    };
    GroupNormTiling groups;
    GetGroupNormNDTilingInfo(ge::Shape({1, 6, 4, 4}), 1024, 4, false, 2, groups);
    GroupNorm(y, mean, variance, src, gammas, betas, tmp, 0.F, groups);
    EXPECT_TRUE(near(get(y), normalized([](size_t i) { return i / 48; }, 48), 3e-6));
    BatchNormTiling batch;
    GetBatchNormNDTilingInfo(ge::Shape({6, 2, 8}), ge::Shape({6, 2, 8}), 1024, 4, false, batch);
    BatchNorm(y, mean, variance, src, gammas, betas, tmp, 0.F, batch);
    EXPECT_TRUE(near(get(y), normalized([](size_t i) { return i % 16; }, 6), 3e-6));
  });
}

TEST_P(LibraryTest, WelfordStepsGiveTheMeanAndVariance) {
  run([&] {
    Values x = uniform(3 * 16UL, 5, 9);
    const auto src = put<float>(x), means = put<float>(Values(16)), squares = put<float>(Values(16));
    for (uint32_t n = 0; n < 3; ++n) {
      WelfordUpdate(means, squares, means, squares, src[n * 16], tmp, {1, 16, 16, 1.F / float(n + 1)});
    }
    const auto mean = space<float>(1), variance = space<float>(1);
    WelfordFinalize(mean, variance, means, squares, tmp, {3, 16, 3, 16, 3, 0, 1.F / 16, 1.F / 48});
    const double middle = total(48, [&](size_t i) { return x[i] / 48; });
    EXPECT_TRUE(near(get(mean), {middle}, 1e-6));
    EXPECT_TRUE(near(get(variance), {total(48, [&](size_t i) { return std::pow(x[i] - middle, 2) / 48; })}, 3e-6));
  });
}

TEST_P(LibraryFrom2201Test, ReductionsAlongAndDownTheRows) {
  for (const PaddedRows shape : kPaddedRows) {
    run([&] {
      // dav-3510 takes no padding.
      const size_t rows = shape.rows, columns = shape.counted;
      const size_t stride = arch() == Arch::Dav3510 ? columns : round_up(columns, 8);
      Values x = integers(rows * stride, -50, 50);
      const auto src = put<float>(x), along = space<float>(rows), down = space<float>(columns);
      const uint32_t dims[] = {shape.rows, shape.counted};
      ReduceSum<float, Pattern::Reduce::AR>(along, src, tmp, dims, true);
      EXPECT_EQ(get(along),
                line(rows, [&](size_t i) { return total(columns, [&](size_t j) { return x[i * stride + j]; }); }));
      ReduceMax<float, Pattern::Reduce::AR>(along, src, tmp, dims, true);
      EXPECT_EQ(get(along),
                line(rows, [&](size_t i) { return *std::max_element(&x[i * stride], &x[i * stride] + columns); }));
      ReduceSum<float, Pattern::Reduce::RA>(down, src, tmp, dims, true);
      EXPECT_EQ(get(down),
                line(columns, [&](size_t j) { return total(rows, [&](size_t i) { return x[i * stride + j]; }); }));
    });
  }
}

TEST_P(Library3510Test, ReductionsOfIntegersAreExact) {
  const auto check = [&]<class T>(T, int64_t least, int64_t most) {
    run([&] {
      Values x = integers(5 * 70UL, least, most);
      const auto src = put<T>(x), along = space<T>(5), down = space<T>(70);
      const uint32_t dims[] = {5, 70};
      ReduceMin<T, Pattern::Reduce::AR>(along, src, tmp, dims, false);
      EXPECT_EQ(get(along), line(5, [&](size_t i) { return *std::min_element(&x[i * 70], &x[i * 70] + 70); }));
      if (sizeof(T) < 4) return;
      ReduceSum<T, Pattern::Reduce::RA>(down, src, tmp, dims, false);
      EXPECT_EQ(get(down), line(70, [&](size_t j) { return total(5, [&](size_t i) { return x[i * 70 + j]; }); }));
    });
  };
  check(int8_t{}, -128, 127);
  check(uint16_t{}, 30000, 65535);
  check(int32_t{}, -(1 << 28), 1 << 28);
  check(int64_t{}, -(1L << 48), 1L << 48);
}

TEST_P(LibraryFrom2201Test, ProductsAndTruthOfRows) {
  run([&] {
    const uint32_t dims[] = {3, 32};
    const auto products = space<float>(3);
    ReduceProd<float, Pattern::Reduce::AR>(
        products, put<float>(table(3, 32, [](size_t i, size_t j) { return j % 10 == 1 ? double(i) + 1 : 1; })), tmp,
        dims, true);
    EXPECT_EQ(get(products), (Values{1, 16, 81}));
    const auto bytes = put<uint8_t>(table(3, 32, [](size_t i, size_t j) { return j < 16 * i; })),
               truth = space<uint8_t>(3);
    ReduceAny<uint8_t, Pattern::Reduce::AR>(truth, bytes, tmp, dims, true);
    EXPECT_EQ(get(truth), (Values{0, 1, 1}));
    ReduceAll<uint8_t, Pattern::Reduce::AR>(truth, bytes, tmp, dims, true);
    EXPECT_EQ(get(truth), (Values{0, 0, 1}));
  });
}

TEST_P(LibraryTest, SumMeanAndCumSum) {
  run([&] {
    Values x = integers(3 * 144UL, -4, 4);
    const auto src = put<half>(x), totals = space<half>(3), y = space<half>(x.size()), last = space<half>(144);
    const auto along = [&](size_t i, size_t j) { return total(j + 1, [&](size_t k) { return x[i * 144 + k]; }); };
    Sum(totals, src, tmp, {3, 144, 130});
    EXPECT_EQ(get(totals), line(3, [&](size_t i) { return along(i, 129); }));
    Mean<half, float>(totals, src, tmp, {3, 144, 128});
    EXPECT_EQ(get(totals), line(3, [&](size_t i) { return along(i, 127) / 128; }));
    CumSum(y, last, src, tmp, {3, 144});
    EXPECT_EQ(get(y), table(3, 144, along));
    EXPECT_EQ(get(last), line(144, [&](size_t j) { return along(2, j); }));
    static constexpr CumSumConfig kDown{false};
    CumSum<half, kDown>(y, last, src, tmp, {3, 144});
    EXPECT_EQ(get(y), table(3, 144, [&](size_t i, size_t j) {
                return total(i + 1, [&](size_t k) { return x[k * 144 + j]; });
              }));
  });
}

}  // namespace
}  // namespace ascemu::test
