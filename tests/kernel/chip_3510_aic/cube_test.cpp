#include <cmath>

#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "tests/support/chip_fixture.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using Dav3510Cube = ChipTest;

// Sign, exponent and fraction, with subnormals.
double decoded(uint32_t code, int exponent_bits, int fraction_bits, int bias) {
  const int exponent = code >> fraction_bits & ((1 << exponent_bits) - 1);
  const double fraction = std::ldexp(code & ((1 << fraction_bits) - 1), -fraction_bits);
  const double magnitude = exponent == 0 ? std::ldexp(fraction, 1 - bias) : std::ldexp(1 + fraction, exponent - bias);
  return (code >> (exponent_bits + fraction_bits) & 1) != 0 ? -magnitude : magnitude;
}

template <class T>
class Dav3510Loads : public ChipTest {};
using LoadTypes = testing::Types<int8_t, int16_t, int32_t>;
TYPED_TEST_SUITE(Dav3510Loads, LoadTypes);

TYPED_TEST(Dav3510Loads, TakeARectangleOfAnNzMatrixOrItsTranspose) {
  using T = TypeParam;
  constexpr uint16_t kC0 = 32 / sizeof(T), kRows = 64, kColumns = 32;
  const auto matrix = this->template numbers<T>(96 * 64, -100, 100);
  const auto src = this->holding(matrix, TPosition::A1);
  for (const bool transpose : {false, true}) {
    const auto dst = this->template space_for<T>(kRows * kColumns, TPosition::B2);
    const uint16_t lines = transpose ? kColumns : kRows;
    this->run([&] {
      LoadData(dst, src, LoadData2DParamsV2(2, 32 / kC0, kRows / 16, kColumns / kC0, 6, lines / 16, transpose));
    });
    std::vector<int> expected(kRows * kColumns);
    for (size_t i = 0; i < expected.size(); ++i) {
      const size_t row = i / kColumns, column = i % kColumns;
      expected[transpose ? in_nz(column, row, lines, kC0) : in_nz(row, column, lines, kC0)] =
          matrix[in_nz(32 + row, 32 + column, 96, kC0)];
    }
    EXPECT_EQ(this->template contents<int>(dst), expected) << transpose;
  }
}

TEST_F(Dav3510Cube, APackedLoadTakesTheRectangleThatItsWordsSpell) {
  const auto matrix = numbers<int16_t>(96 * 64, -100, 100);
  const auto src = holding(matrix, TPosition::A1);
  const auto dst = space_for<int16_t>(64 * 32, TPosition::B2);
  Load2DBitModeParam packed;
  packed.SetConfig0(0x0204'0002'0001);
  packed.SetSrcStride(6);
  packed.SetDstStride(4);
  run([&] { LoadData<TPosition::B2, TPosition::B1, int16_t>(dst, src, packed); });
  std::vector<int> expected(64 * 32);
  for (size_t i = 0; i < expected.size(); ++i) {
    expected[in_nz(i / 32, i % 32, 64, 16)] = matrix[in_nz(16 + i / 32, 32 + i % 32, 96, 16)];
  }
  EXPECT_EQ(contents<int>(dst), expected);
}

TEST_F(Dav3510Cube, AColumnMajorMatrixBecomesNzWithZerosAfterEachRow) {
  const auto columns = numbers<int16_t>(20 * 7, 1, 999);
  const auto src = in_gm(columns);
  const auto dst = holding(std::vector<int16_t>(256, -1), Position::A1);
  run([&] { DataCopy(dst, src, Dn2NzParams(1, 5, 20, 0, 7, 8, 1, 0)); });
  EXPECT_EQ(contents<int>(dst), tabulate<int>(256, [&](size_t i) {
              const size_t row = i / 16 % 8, column = i / 128 * 16 + i % 16;
              return row >= 5 ? -1 : column < 20 ? columns[column * 7 + row] : 0;
            }));
}

TEST_F(Dav3510Cube, ABiasOfBfloat16IsWidenedUnasked) {
  const auto values = numbers<float>(16, -99, 99);
  const auto src =
      holding(tabulate<uint16_t>(16, [&](size_t i) { return shim::to_bits(values[i]) >> 16; }), Position::C1);
  const auto table = space_for<float>(16, Position::C2);
  run([&] { copy_cbuf_to_bt(uint64_t{0}, reinterpret_cast<bfloat16_t*>(src.GetPhyAddr()), false, 1, 1, 0, 0); });
  EXPECT_EQ(contents<float>(table), values);
}

TEST_F(Dav3510Cube, MultipliesTwoKindsOfFp8WithTheLeftMatrixInNz) {
  const auto a = numbers<uint8_t>(32 * 64, 0x30, 0x47), b = numbers<uint8_t>(16 * 64, 0xb8, 0xc3);
  const auto left = holding(a, Position::A2).ReinterpretCast<fp8_e4m3fn_t>();
  const auto right = holding(b, Position::B2).ReinterpretCast<fp8_e5m2_t>();
  const auto sums = space_for<float>(32 * 16, Position::CO1);
  run([&] { Mmad(sums, left, right, MmadParams(32, 16, 50, 0, false, true)); });
  EXPECT_EQ(contents<float>(sums), tabulate<float>(32 * 16, [&](size_t i) {
              double sum = 0;
              for (size_t k = 0; k < 50; ++k)
                sum += decoded(a[in_nz(i / 16, k, 32, 32)], 4, 3, 7) * decoded(b[in_nz(i % 16, k, 16, 32)], 5, 2, 15);
              return sum;
            }));
}

TEST_F(Dav3510Cube, EachRunOf32Fp4ElementsHasItsOwnScale) {
  const auto a = numbers<uint8_t>(16 * 64, 0, 255), b = numbers<uint8_t>(16 * 64, 0, 255);
  const auto a_scales = numbers<uint8_t>(64, 125, 129), b_scales = numbers<uint8_t>(64, 125, 129);
  const auto a1 = holding(a, Position::A1).ReinterpretCast<fp4x2_e2m1_t>();
  const auto b1 = holding(b, Position::B1).ReinterpretCast<fp4x2_e1m2_t>();
  const auto sa = holding(a_scales, Position::A1).ReinterpretCast<fp8_e8m0_t>();
  const auto sb = holding(b_scales, Position::B1).ReinterpretCast<fp8_e8m0_t>();
  const LocalTensor<fp4x2_e2m1_t> left(Position::A2, 2048, 2048);
  const LocalTensor<fp4x2_e1m2_t> right(Position::B2, 1024, 2048);
  const auto sums = space_for<float>(256, Position::CO1);
  run([&] {
    LoadData(left, a1, sa, {0, 0, 1, 2, 1, 1, false}, {0, 0, 1, 2, 2, 2});
    LoadData(right, b1, sb, {0, 0, 1, 2, 1, 1, false}, {0, 0, 1, 2, 2, 2});
    MmadMx(sums, left, right, MmadParams(16, 16, 128, 0, false, true));
  });
  const auto element = [](const auto& codes, const auto& scales, size_t line, size_t k, int fraction_bits) {
    const uint32_t code = codes[in_nz(line, k / 2, 16, 32)] >> k % 2 * 4;
    return std::ldexp(decoded(code, 3 - fraction_bits, fraction_bits, 1), scales[in_nz(line, k / 32, 16, 2)] - 127);
  };
  EXPECT_EQ(contents<float>(sums), tabulate<float>(256, [&](size_t i) {
              double sum = 0;
              for (size_t k = 0; k < 128; ++k)
                sum += element(a, a_scales, i / 16, k, 1) * element(b, b_scales, i % 16, k, 2);
              return sum;
            }));
}

TEST_F(Dav3510Cube, FixpipeWritesScaledColumnsAndCountsMatricesInRows) {
  const auto sums = numbers<float>(1024, -500, 500);
  const auto src = holding(sums, Position::CO1);
  const auto columns = in_gm(std::vector<half>(20 * 9));
  const auto batch = in_gm(std::vector<float>(2 * 3 * 16));
  run([&] {
    FixpipeParamsC310<CO2Layout::COLUMN_MAJOR> params(20, 9, 32, 9);
    params.params = {1, 0, 0, 1};
    params.quantPre = QF322F16_PRE;
    params.deqScalar = shim::to_bits(0.5F);
    Fixpipe<half, float, CFG_COLUMN_MAJOR>(columns, src, params);
    Fixpipe(batch, src, FixpipeParamsV220(16, 3, 16, 16, false, NoQuant, 0, 2, 32, 48));
  });
  EXPECT_EQ(contents<float>(columns),
            tabulate<float>(180, [&](size_t i) { return sums[in_nz(i % 9, i / 9, 32)] / 2; }));
  EXPECT_EQ(contents<float>(batch), tabulate<float>(96, [&](size_t i) { return sums[i / 48 * 512 + i % 48]; }));
}

TEST_F(Dav3510Cube, DataCopyCountsTheStrideOfNzInBlocks) {
  const auto sums = numbers<float>(512, -500, 500);
  const auto src = holding(sums, Position::CO1);
  const auto dst = in_gm(std::vector<float>(512));
  run([&] { DataCopy(dst, src, DataCopyCO12DstParams(32, 16, 32, 16, NoQuant, 0, false, false)); });
  EXPECT_EQ(contents<float>(dst), sums);
}

TEST(Dav3510Group, FixpipeSharesRowsOrColumnsBetweenTheVectorCores) {
  static constexpr FixpipeConfig kToUb{CO2Layout::ROW_MAJOR, true};
  for (const uint8_t split : {1, 2}) {
    Rig rig({.chip = "950PR"});
    std::vector<int32_t> sums(16 * 64);
    for (size_t i = 0; i < sums.size(); ++i) sums[in_nz(i / 64, i % 64, 16)] = i;
    rig.write(raw_ref(Space::L0C, 0), sums);
    const size_t width = 64 / split;
    rig.launch({.kernel = "test", .cube_ratio = 1, .vector_ratio = 2}, [&](CoreKind kind) {
      FixpipeParamsC310<> params(64, 16, 16, width);
      params.dualDstCtl = split;
      if (kind == CoreKind::AIC)
        Fixpipe<int32_t, int32_t, kToUb>(LocalTensor<int32_t>(TPosition::VECIN, 0, 512), {TPosition::CO1, 0, 1024},
                                         params);
    });
    ASSERT_THAT(rig.findings(), testing::IsEmpty());
    for (uint32_t core = 0; core < 2; ++core) {
      const auto* ub =
          rig.machine().core({CoreKind::AIV, static_cast<uint16_t>(core)}).memory().at<int32_t>(raw_ref(Space::UB, 0));
      for (size_t i = 0; i < 512; ++i) ASSERT_EQ(ub[i], i / width * 64 + i % width + core * (split == 1 ? 512 : 32));
    }
  }
}

TEST_F(Dav3510Cube, WhatOnlyOlderChipsHaveIsRefusedWithTheirNames) {
  const auto left = space_for<half>(256, Position::A2);
  const auto gm = in_gm(std::vector<half>(256));
  EXPECT_THAT(
      findings_of([&] { LoadData(left, gm, {0, 1, 1, 0, 0, false, 0}); }),
      ElementsAre(IsError(FindingKind::Unsupported, "from GM to L0A; it exists on dav-2201 (910B2) and dav-2002")));
}

}  // namespace
}  // namespace ascemu::test
