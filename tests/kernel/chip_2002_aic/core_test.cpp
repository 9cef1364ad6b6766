#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/chip_fixture.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using Dav2002 = ChipTest;

DataCopyEnhancedParams in_fractals(DeqScale mode = DeqScale::DEQ_NONE, uint64_t value = 0, bool relu = false) {
  return {BlockMode::BLOCK_MODE_MATRIX, mode, value, 2, relu, PAD_NONE, 0};
}

TEST_F(Dav2002, SumsLeaveInBurstsOfFractalsWithReluAndNarrowing) {
  const auto sums = numbers<float>(6 * 256, -2000, 2000);
  const auto src = holding(sums, Position::CO1);
  const auto dst = holding(std::vector<half>(2 * 528, 9));
  run([&] { DataCopy(dst, src, {2, 2, 1, 1}, in_fractals(DeqScale::DEQ_NONE, 0, true)); });
  EXPECT_EQ(contents<float>(dst), tabulate<float>(2 * 528, [&](size_t i) {
              return i % 528 < 512 ? std::max(sums[i / 528 * 768 + i % 528], 0.0F) : 9;
            }));
}

TEST_F(Dav2002, VectorModeTakesTheFirstRowOfEachFractal) {
  const auto sums = numbers<int32_t>(3 * 256, -99, 99);
  const auto src = holding(sums, Position::CO1);
  const auto dst = space_for<int32_t>(48);
  DataCopyEnhancedParams rows;
  rows.blockMode = BlockMode::BLOCK_MODE_VECTOR;
  run([&] { DataCopy(dst, src, {1, 3, 0, 0}, rows); });
  EXPECT_EQ(contents<int>(dst), tabulate<int>(48, [&](size_t i) { return sums[i / 16 * 256 + i % 16]; }));
}

TEST_F(Dav2002, IntegerSumsAreQuantisedOnTheirWayOut) {
  const auto sums = numbers<int32_t>(512, -900, 900);
  const auto src = holding(sums, Position::CO1);
  const auto factors = numbers<half>(32, -2, 2);
  const auto table = holding(factors);
  const auto bytes = space_for<int8_t>(512);
  const auto shorts = space_for<int16_t>(512);
  const auto halves = space_for<half>(512);
  run([&] {
    DataCopy(bytes, src, {1, 2, 0, 0}, in_fractals(DeqScale::DEQ8, shim::to_bits(0.25F) | 5ULL << 37 | 1ULL << 46));
    DataCopy(shorts, src, {1, 2, 0, 0}, in_fractals(DeqScale::DEQ16, 2ULL << 32));
    DataCopyEnhancedParams per_column = in_fractals(DeqScale::VDEQ);
    per_column.deqTensorAddr = table.GetPhyAddr();
    DataCopy(halves, src, {2, 1, 0, 0}, per_column);
  });
  EXPECT_EQ(contents<int>(bytes),
            tabulate<int>(512, [&](size_t i) { return std::clamp(std::rint(sums[i] / 4.0) + 5, -128.0, 127.0); }));
  EXPECT_EQ(contents<int>(shorts), tabulate<int>(512, [&](size_t i) { return std::floor(sums[i] / 8.0); }));
  EXPECT_EQ(contents<float>(halves),
            tabulate<float>(512, [&](size_t i) { return sums[i] * float(factors[i / 256 * 16 + i % 16]); }));
}

TEST_F(Dav2002, ABroadcastBiasStartsASumOfUnsignedAndSignedBytes) {
  const auto a = numbers<uint8_t>(512, 0, 255);
  const auto b = numbers<int8_t>(1024, -128, 127);
  const auto bias = numbers<int32_t>(32, -99, 99);
  const auto left = holding(a, Position::A2);
  const auto right = holding(b, Position::B2);
  const auto row = holding(bias);
  const auto sums = space_for<int32_t>(512, Position::CO1);
  run([&] {
    BroadCastVecToMM(sums, row, 1, 2, 0, 0);
    Mmad(sums, left, right, MmadParams(16, 32, 32, 0, false, false));
  });
  EXPECT_EQ(contents<int>(sums), tabulate<int>(512, [&](size_t i) {
              const size_t column = i / 256 * 16 + i % 16;
              return std::inner_product(&a[i / 16 % 16 * 32], &a[i / 16 % 16 * 32] + 32, &b[column * 32], bias[column]);
            }));
}

TEST_F(Dav2002, TheFirst3dLoadWalksTapsOrPlaces) {
  // A 9 x 11 map of two planes, padded by 1, under a 3 x 2 filter with a stride of 2: 5 x 6 places.
  const auto map = numbers<half>(2 * 99 * 16, 1, 999);
  const auto src = holding(map, Position::A1);
  const auto unfolded = [&](int place, int tap, int lane) -> float {
    const int y = place / 6 * 2 - 1 + tap % 6 / 2, x = place % 6 * 2 - 1 + tap % 2;
    return place >= 30 || y < 0 || y >= 9 || x < 0 || x >= 11 ? -7 : map[((tap / 6 * 9 + y) * 11 + x) * 16 + lane];
  };
  constexpr uint8_t kPads[] = {1, 1, 1, 1};
  for (const uint8_t mode : {0, 1}) {
    const auto dst = holding(std::vector<half>(4 * 256), Position::A2);
    // From the last tap of the first plane, at place 8.
    run([&] {
      LoadData(dst, src, LoadData3DParamsV1<half>(kPads, 9, 11, 0, 1, 2, 3, 1, 2, 2, 2, 3, 1, 1, 2, mode, 2, 0, -7));
    });
    EXPECT_EQ(contents<float>(dst), tabulate<float>(4 * 256, [&](int i) {
                const int repeat = i / 512;
                return i % 512 >= 256 ? 0
                                      : unfolded(8 + i / 16 % 16 + mode * repeat * 16, 5 + (1 - mode) * repeat, i % 16);
              }));
  }
}

TEST_F(Dav2002, AnImageIsCutSwappedNormalisedAndMirrored) {
  const auto image = numbers<uint8_t>(6 * 8 * 3, 0, 255);
  const auto src = in_gm(image);
  const auto dst = space_for<half>(4 * 6 * 4, Position::A1);
  AippParams<half> aipp;
  aipp.paddingParams.paddingMode = 3;
  aipp.swapParams.isSwapRB = true;
  aipp.dtcParams = {10, 20, 30, 1, 1, 1, 0.5, 0.5, 0.5};
  aipp.cPaddingParams = {1, 42};
  run([&] {
    SetAippFunctions(src, AippInputFormat::RGB888_U8, aipp);
    LoadImageToLocal(dst, {4, 3, 2, 1, 8, 1, 0, 0, 2});
  });
  constexpr int kRows[] = {1, 1, 2, 3}, kColumns[] = {2, 3, 4, 5, 5, 4};
  EXPECT_EQ(contents<float>(dst), tabulate<float>(96, [&](int i) {
              const int channel = i % 4;
              return channel == 3
                         ? 42
                         : (image[(kRows[i / 24] * 8 + kColumns[i / 4 % 6]) * 3 + 2 - channel] - 10 * channel - 11) /
                               2.0;
            }));
}

TEST_F(Dav2002, TheRawImageLoadConvertsYuvToRgb) {
  const auto luma = in_gm<uint8_t>({16, 235, 81, 81, 126, 16, 81, 81}), chroma = in_gm<uint8_t>({128, 128, 90, 240});
  const auto dst = space_for<uint8_t>(32, Position::A1);
  const auto words = [](int16_t a, int16_t b, int16_t c, int16_t d) { return shim::to_bits(std::array{a, b, c, d}); };
  run([&] {
    set_aipp_spr_0(shim::to_bits(luma.GetPhyAddr()));
    set_aipp_spr_1(shim::to_bits(chroma.GetPhyAddr()) | 1ULL << 63);
    set_aipp_spr_2(words(298, 0, 409, 298));
    set_aipp_spr_3(words(-100, -208, 298, 516));
    set_aipp_spr_4(16ULL << 40 | 128ULL << 48 | 128ULL << 56);
    set_aipp_spr_9(1ULL << 40);
    load_image_to_cbuf(reinterpret_cast<uint8_t*>(dst.GetPhyAddr()), 3, 1, 0, 0, 3, 0, 0, 0, 0, 0);
  });
  // BT.601 black, white, red and grey.
  EXPECT_EQ(contents<int>(dst), (std::vector{0,   0,   0,   0, 254, 254, 254, 0, 254, 0, 0, 0, 254, 0, 0, 0,
                                             128, 128, 128, 0, 0,   0,   0,   0, 254, 0, 0, 0, 254, 0, 0, 0}));
}

TEST_F(Dav2002, ProposalsAreSortedStablyAndMerged) {
  const auto scores = numbers<half>(64, -9, 9);
  const auto given = holding(scores), labels = holding(tabulate<half>(64, std::identity()));
  const auto records = space_for<half>(512), merged = space_for<half>(512), result = space_for<half>(64);
  run([&] {
    ProposalConcat(records, given, 4, 4);
    ProposalConcat(records, labels, 4, 5);
    RpSort16(records, records, 4);
    constexpr uint16_t kLengths[] = {16, 16, 16, 16};
    MrgSort4<half>(merged, {records, records[128], records[256], records[384]}, {kLengths, false, 15, 1});
    ProposalExtract(result, merged, 4, 5);
  });
  std::vector<int> order = tabulate<int>(64, std::identity());
  std::ranges::stable_sort(order, [&](int a, int b) { return scores[a] > scores[b]; });
  EXPECT_EQ(contents<int>(result), order);
}

TEST_F(Dav2002, HalvesAlwaysSaturate) {
  const auto x = holding(std::vector<half>(16, 60000));
  run([&] { Add(x, x, x, 16); });
  EXPECT_THAT(contents<float>(x), testing::Each(65504));
}

TEST_F(Dav2002, WhatItLacksIsRefusedWithTheChipsThatHaveIt) {
  const auto words = space_for<int32_t>(64);
  const auto left = space_for<float>(256, Position::A2), right = space_for<float>(256, Position::B2);
  const auto sums = space_for<float>(256, Position::CO1);
  const auto elsewhere = ElementsAre(IsError(FindingKind::Unsupported, "it exists on dav-2201 (910B2) and dav-3510"));
  EXPECT_THAT(findings_of([&] { ShiftLeft(words, words, 1, 64); }), elsewhere);
  EXPECT_THAT(findings_of([&] { Mmad(sums, left, right, MmadParams(16, 16, 8, 0, false, true)); }), elsewhere);
  EXPECT_THAT(findings_of([&] { DataCopy(words, sums, {1, 1, 0, 0}, in_fractals()); }),
              ElementsAre(IsError(FindingKind::BadOperand, "float does not become int32_t")));
}

TEST(Dav2002Queues, OrderTheCubeTheVectorUnitAndTheStore) {
  Rig rig({.chip = "310P3", .schedule = "late", .check = true});
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(rig.gm(std::vector<float>(768)));
  rig.run(CoreKind::AIC, [&] {
    TPipe pipe;
    TQue<TPosition::CO1, 1> in_l0c;
    TQue<TPosition::CO2, 1> in_ub;
    pipe.InitBuffer(in_l0c, 1, 1024);
    pipe.InitBuffer(in_ub, 1, 1024);
    const LocalTensor<half> a(TPosition::A2, 0, 256), b(TPosition::B2, 0, 256);
    InitConstValue(a, {1, 2});
    InitConstValue(b, {1, 3});
    PipeBarrier<PIPE_ALL>();
    for (uint16_t i = 0; i < 3; ++i) {
      const auto sums = in_l0c.AllocTensor<float>();
      Mmad(sums, a, b, MmadParams(16, 16, i + 1, 0, false, true));
      in_l0c.EnQue(sums);
      const auto result = in_ub.AllocTensor<float>();
      DataCopy(result, in_l0c.DeQue<float>(), {1, 1, 0, 0}, in_fractals());
      in_l0c.FreeTensor(sums);
      in_ub.EnQue(result);
      DataCopy(gm[i * 256], in_ub.DeQue<float>(), 256);
      in_ub.FreeTensor(result);
    }
  });
  const std::vector<float> results = rig.read<float>(gm.ref(), 768);
  EXPECT_THAT((std::array{results[255], results[511], results[767]}), ElementsAre(6, 12, 18));
  EXPECT_THAT(rig.findings(), testing::IsEmpty());
}

}  // namespace
}  // namespace ascemu::test
