#include <algorithm>
#include <numeric>

#include "tests/library/functions_3510_aiv/fixture.h"
#include "tiling/tiling_api.h"

namespace ascemu::test {
namespace {

using namespace AscendC;

// The positions of `count` keys in order. Equal keys keep theirs.
Values ranking(const double* keys, size_t count, bool descending) {
  Values order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](double at) { return keys[size_t(at)] * (descending ? -1 : 1); });
  return order;
}

TEST_P(LibraryTest, BroadcastRepeatsEitherAxis) {
  const auto check = [&]<class T>(T, uint32_t rows, uint32_t columns) {
    run([&] {
      Values column = integers(rows, 0, 99), row = integers(columns, 0, 99);
      const auto dst = space<T>(size_t{rows} * columns);
      const uint32_t shape[] = {rows, columns}, tall[] = {rows, 1}, wide[] = {1, columns};
      Broadcast<T, 2, 1>(dst, put<T>(column), shape, tall, tmp);
      EXPECT_TRUE(near(get(dst), table(rows, columns, [&](size_t i, size_t) { return column[i]; })));
      // The older chips ask for whole blocks here.
      if (arch() != Arch::Dav3510 && columns * std::max(sizeof(T), sizeof(half)) % kBlockBytes != 0) return;
      Broadcast<T, 2, 0>(dst, put<T>(row), shape, wide, tmp);
      EXPECT_TRUE(near(get(dst), table(rows, columns, [&](size_t, size_t j) { return row[j]; })));
    });
  };
  check(float{}, 270, 8);
  check(float{}, 3, 1000);
  check(float{}, 1, 77);
  check(half{}, 21, 13);
  check(uint8_t{}, 9, 32);
  check(int8_t{}, 70, 19);
}

TEST_P(LibraryTest, ARowIsBroadcastInPlaceAndAShortArangeStartsAnywhere) {
  run([&] {
    constexpr uint32_t kShape[] = {70, 128}, kRow[] = {1, 128};
    const auto rows = put<float>(table(70, 128, [](size_t i, size_t j) { return i == 0 ? double(j) : -1; }));
    Broadcast<float, 2, 0>(rows, rows, kShape, kRow, tmp);
    EXPECT_TRUE(near(get(rows), table(70, 128, [](size_t, size_t j) { return double(j); })));
    if (arch() == Arch::Dav3510) return;
    const auto short_row = put<int32_t>({0, 0, 0, 0, 0, 0});
    Arange(short_row[2], 5, -3, 3);
    EXPECT_EQ(get(short_row), (Values{0, 0, 5, 2, -1, 0}));
  });
}

TEST_P(Library3510Test, BroadcastOfThreeAxes) {
  run([&] {
    const uint32_t shape[] = {2, 3, 5}, given[] = {2, 1, 5};
    Values x = integers(10, -(1L << 50), 1L << 50);
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<int64_t>(3, shape, given, false, tiling);
    const auto dst = space<int64_t>(30);
    Broadcast(dst, put<int64_t>(x), shape, given, &tiling);
    EXPECT_EQ(get(dst), table(6, 5, [&](size_t i, size_t j) { return x[i / 3 * 5 + j]; }));
  });
}

TEST_P(LibraryTest, PadAndUnPad) {
  run([&] {
    const auto padded = space<float>(16), cut = space<float>(12);
    PadTiling pad;
    PadTilingFunc(ge::Shape({2, 5}), ge::Shape({2, 5}), 1024, 4, pad);
    Pad(padded, put<float>({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}), {1, 2, -1}, tmp, pad);
    EXPECT_EQ(get(padded), (Values{-1, 1, 2, 3, 4, 5, -1, -1, -1, 6, 7, 8, 9, 10, -1, -1}));
    UnPadTiling unpad;
    UnPadTilingFunc(ge::Shape({2, 8}), 1024, 4, unpad);
    UnPad(cut, padded, {0, 2}, tmp, unpad);
    EXPECT_EQ(get(cut), (Values{-1, 1, 2, 3, 4, 5, -1, 6, 7, 8, 9, 10}));
  });
}

TEST_P(LibraryFrom2201Test, TransposeOfAMatrix) {
  run([&] {
    Values x = integers(48 * 64UL, -999, 999);
    const auto dst = space<half>(x.size());
    ConfusionTransposeTiling tiling;
    GetTransposeTilingInfo(ge::Shape({48, 64}), 1024, 2, 7, tiling);
    Transpose(dst, put<half>(x), tmp, TransposeType::TRANSPOSE_ND2ND_ONLY, tiling);
    EXPECT_TRUE(near(get(dst), table(64, 48, [&](size_t i, size_t j) { return x[j * 64 + i]; })));
  });
}

TEST_P(LibraryTest, TopKOfEachRowKeepsEqualElementsInOrder) {
  for (const bool largest : {true, false}) {
    run([&] {
      Values x = integers(2 * 320UL, -40, 40);
      const auto values = space<float>(2 * 16UL);
      const auto indices = space<int32_t>(2 * 16UL);
      TopK(values, indices, put<float>(x), {}, {}, tmp, 11, {}, {2, 320, 300}, largest);
      const Values orders[] = {ranking(x.data(), 300, largest), ranking(&x[320], 300, largest)};
      EXPECT_EQ(get(indices, 2, 11, 16), table(2, 11, [&](size_t i, size_t j) { return orders[i][j]; }));
      EXPECT_EQ(get(values, 2, 11, 16),
                table(2, 11, [&](size_t i, size_t j) { return x[i * 320 + size_t(orders[i][j])]; }));
    });
  }
}

TEST_P(LibraryTest, TopKOfManyRowsAndOfLongOnes) {
  for (const auto& [rows, columns, counted, k] : {std::tuple<size_t, size_t, size_t, size_t>{37, 96, 96, 8},
                                                  {70, 32, 21, 21},
                                                  {5, 544, 530, 150},
                                                  {2, 2560, 2500, 40}}) {
    run([&] {
      const size_t pitch = (k + 7) / 8 * 8;
      Values x = integers(rows * columns, -400, 400);
      const auto values = space<float>(rows * pitch);
      const auto indices = space<int32_t>(rows * pitch);
      TopK(values, indices, put<float>(x), {}, {}, tmp, k, {}, {int32_t(rows), int32_t(columns), int32_t(counted)});
      std::vector<Values> orders(rows);
      for (size_t i = 0; i < rows; ++i) orders[i] = ranking(&x[i * columns], counted, true);
      EXPECT_EQ(get(indices, rows, k, pitch), table(rows, k, [&](size_t i, size_t j) { return orders[i][j]; }));
      EXPECT_EQ(get(values, rows, k, pitch),
                table(rows, k, [&](size_t i, size_t j) { return x[i * columns + size_t(orders[i][j])]; }));
    });
  }
}

TEST_P(LibraryTest, AFinishedRowOfTopKGetsItsLengthForIndices) {
  run([&] {
    const auto indices = space<int32_t>(2 * 8UL);
    const auto src = put<float>(table(2, 32, [](size_t, size_t j) { return double(j); }));
    TopK<float, false, true>(space<float>(2 * 8UL), indices, src, {}, put<bool>({0, 1}), tmp, 2, {}, {2, 32, 30});
    EXPECT_EQ(get(indices, 2, 2, 8), (Values{29, 28, 30, 30}));
  });
}

TEST_P(Library3510Test, SortOrdersIntegersThatNoFloatHolds) {
  run([&] {
    Values x = integers(150, INT32_MIN, INT32_MAX);
    for (size_t i = 0; i < 50; ++i) x[i] = x[i + 50] - 1;
    const auto values = space<int32_t>(150);
    const auto indices = space<uint32_t>(150);
    Sort(values, indices, put<int32_t>(x), tmp, 150);
    EXPECT_EQ(get(indices), ranking(x.data(), 150, false));
    std::ranges::sort(x);
    EXPECT_EQ(get(values), x);
  });
}

TEST_P(LibraryTest, QuantisationRoundsToEvenAndSaturates) {
  run([&] {
    const auto bytes = space<int8_t>(6);
    AscendQuant(bytes, put<float>({0.25, 0.75, -3, 40, 100, -100}), tmp, 2.F, 1.F, 6);
    EXPECT_EQ(get(bytes), (Values{2, 2, -5, 81, 127, -128}));
  });
}

TEST_P(LibraryTest, DequantisationScalesEachColumnOrGroup) {
  run([&] {
    Values sums = integers(3 * 16UL, -9999, 9999), scales = integers(64, 1, 8), offsets = integers(64, -4, 4);
    const auto floats = space<float>(sums.size());
    AscendDequant(floats, put<int32_t>(sums), put<float>(scales), tmp, {3, 16, 16});
    EXPECT_EQ(get(floats), table(3, 16, [&](size_t i, size_t j) { return sums[i * 16 + j] * scales[j]; }));

    // Two groups of 32 rows.
    Values weights = integers(64 * 32UL, -128, 127);
    const auto halves = space<half>(weights.size());
    AscendAntiQuant<int8_t, half, false>(halves, put<int8_t>(weights), put<half>(offsets), put<half>(scales), tmp, 64);
    const auto expected = [&](size_t i, size_t j) {
      return (weights[i * 32 + j] + offsets[i / 32 * 32 + j]) * scales[i / 32 * 32 + j];
    };
    EXPECT_TRUE(near(get(halves), table(64, 32, expected)));
  });
}

TEST_P(Library3510Test, EachTokenIsQuantisedToFp8AndBack) {
  run([&] {
    static constexpr QuantizeConfig kTo{QuantizePolicy::PER_TOKEN, false};
    static constexpr AntiQuantizeConfig kBack{AntiQuantizePolicy::PER_TOKEN, false};
    // Four significant bits, which the type holds.
    Values x = integers(2 * 32UL, -15, 15);
    const auto small = space<fp8_e4m3fn_t>(64);
    const auto back = space<half>(64);
    Quantize<kTo>(small, put<float>(x), tmp, put<float>({2, 0.25}), 0.F, {2, 32});
    AntiQuantize<kBack>(back, small, put<half>({1, 3}), half{}, tmp, {2, 32});
    EXPECT_EQ(get(back), table(2, 32, [&](size_t i, size_t j) { return x[i * 32 + j] * (i == 0 ? 2 : 0.75); }));
  });
}

TEST_P(LibraryTest, MasksOfBytesSelectAndDropOut) {
  run([&] {
    Values x = integers(3 * 32UL, 1, 99), mask = integers(3 * 64UL, 0, 1);
    const auto src = put<float>(x), dst = space<float>(x.size());
    const auto bytes = put<uint8_t>(mask);
    SelectWithBytesMask(dst, src, -1.F, bytes, tmp, {3, 32, 64});
    EXPECT_EQ(get(dst), table(3, 32, [&](size_t i, size_t j) { return mask[i * 64 + j] == 0 ? x[i * 32 + j] : -1; }));
    DropOut(dst, src, bytes, tmp, 0.5F, {{3, 32, 64}});
    EXPECT_EQ(get(dst), table(3, 32, [&](size_t i, size_t j) { return mask[i * 64 + j] * x[i * 32 + j] * 2; }));
  });
}

TEST_P(LibraryFrom2201Test, TransDataGoesToBothBlockedFormatsAndBack) {
  // Neither N nor C fills its last 16, and H x W is padded to 16.
  constexpr int kN = 3, kC = 20, kD = 2, kH = 3, kW = 5, kArea = kH * kW, kPlanes = kN * kC * kD;
  const auto round_trip = [&]<DataFormat kBlocked>(auto layout, size_t size, auto place) {
    run([&] {
      static constexpr TransDataConfig kThere{DataFormat::NCDHW, kBlocked}, kBack{kBlocked, DataFormat::NCDHW};
      const auto plain = MakeLayout(MakeShape(kN, kC, kD, kH, kW), MakeStride());
      const auto src = put<int16_t>(line(kPlanes * 16UL, [](size_t i) { return i; }));
      const auto blocked = space<int16_t>(size), back = space<int16_t>(kPlanes * 16UL);
      TransData<kThere>(blocked, src, tmp, TransDataParams<decltype(plain), decltype(layout)>{plain, layout});
      TransData<kBack>(back, blocked, tmp, TransDataParams<decltype(layout), decltype(plain)>{layout, plain});
      const Values expected = get(src, kPlanes, kArea, 16);
      const auto moved = [&](size_t plane, size_t at) {
        return blocked.GetValue(place(plane / kD / kC, plane / kD % kC, plane % kD, at));
      };
      EXPECT_EQ(table(kPlanes, kArea, moved), expected);
      EXPECT_EQ(get(back, kPlanes, kArea, 16), expected);
    });
  };
  round_trip.operator()<DataFormat::NDC1HWC0>(
      MakeLayout(MakeShape(kN, kD, 2, kH, kW, 16), MakeStride()), 32UL * kN * kD * kArea,
      [](size_t n, size_t c, size_t d, size_t at) { return (((n * kD + d) * 2 + c / 16) * kArea + at) * 16 + c % 16; });
  round_trip.operator()<DataFormat::FRACTAL_Z_3D>(
      MakeLayout(MakeShape(kD, 2, kH, kW, 1, 16, 16), MakeStride()), 512UL * kD * kArea,
      [](size_t n, size_t c, size_t d, size_t at) { return (((d * 2 + c / 16) * kArea + at) * 16 + n) * 16 + c % 16; });
}

}  // namespace
}  // namespace ascemu::test
