#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "isa/host/matmul/tiling.h"

namespace ascemu::test {
namespace {

namespace api = matmul_tiling;

api::MultiCoreMatmulTiling half_product(int32_t m, int32_t n, int32_t k, int32_t cores) {
  fe::PlatFormInfos platform{find_chip("910B2")};
  api::MultiCoreMatmulTiling search{platform_ascendc::PlatformAscendC(&platform)};
  search.SetAType(api::TPosition::GM, api::CubeFormat::ND, api::DataType::DT_FLOAT16);
  search.SetBType(api::TPosition::GM, api::CubeFormat::ND, api::DataType::DT_FLOAT16);
  search.SetCType(api::TPosition::GM, api::CubeFormat::ND, api::DataType::DT_FLOAT);
  search.SetOrgShape(m, n, k);
  search.SetDim(cores);
  return search;
}

TCubeTiling tiling_found_by(api::MultiCoreMatmulTiling& search) {
  TCubeTiling tiling;
  EXPECT_EQ(search.GetTiling(tiling), 0);
  return tiling;
}

std::string refusal_of(api::MultiCoreMatmulTiling& search) {
  TCubeTiling tiling;
  testing::internal::CaptureStderr();
  EXPECT_EQ(search.GetTiling(tiling), -1);
  return testing::internal::GetCapturedStderr();
}

TEST(MatmulTiling, MeetsTheDocumentedConstraintsForRandomShapes) {
  std::mt19937 dice(1);
  const auto size = [&dice] { return static_cast<int32_t>(1 + dice() % (2U << dice() % 14)); };
  for (int i = 0; i < 200; ++i) {
    const int32_t m = size(), n = size(), k = size(), cores = 1 + i % 48;
    SCOPED_TRACE(testing::Message() << m << " x " << n << " x " << k << " on " << cores);
    api::MultiCoreMatmulTiling search = half_product(m, n, k, cores);
    search.EnableBias(i % 2 == 0);
    const TCubeTiling t = tiling_found_by(search);
    EXPECT_EQ(t.usedCoreNum, ceil_div(m, t.singleCoreM) * ceil_div(n, t.singleCoreN));
    EXPECT_LE(t.usedCoreNum, cores);
    EXPECT_TRUE(t.singleCoreM <= m && t.singleCoreN <= n && t.singleCoreK == k);
    EXPECT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK % 16, 0);
    EXPECT_LE(t.baseM * t.baseK * 2 * t.dbL0A, 65536);
    EXPECT_LE(t.baseN * t.baseK * 2 * t.dbL0B, 65536);
    EXPECT_LE(t.baseM * t.baseN * 4 * t.dbL0C, 131072);
    EXPECT_LE(t.isBias * t.baseN * 4, 1024);
    EXPECT_THAT(t.depthA1, testing::AnyOf(t.stepM * t.stepKa, 2 * t.stepM * t.stepKa));
    EXPECT_LE((t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * 2 + t.isBias * t.baseN * 4, 524288);
  }
}

TEST(MatmulTiling, GivesALargeProductEveryCoreAndAFullL0C) {
  api::MultiCoreMatmulTiling search = half_product(6144, 4096, 4096, 24);
  const TCubeTiling t = tiling_found_by(search);
  EXPECT_EQ(t.usedCoreNum, 24);
  EXPECT_EQ(t.baseM * t.baseN * t.dbL0C, 128 * 256);
  EXPECT_EQ(t.dbL0A + t.dbL0B, 4);
}

TEST(MatmulTiling, HonoursWhatTheCallerFixed) {
  api::MultiCoreMatmulTiling search = half_product(1000, 3000, 512, 12);
  search.SetSingleShape(500, -1, -1);
  search.SetAlignSplit(-1, 384, -1);
  search.SetFixSplit(48, -1, -1);
  search.SetTraverse(api::MatrixTraverse::FIRSTN);
  search.SetBufferSpace(100000);
  const TCubeTiling t = tiling_found_by(search);
  EXPECT_EQ(t.singleCoreM, 500);
  EXPECT_EQ(t.singleCoreN % 384, 0);
  EXPECT_EQ(t.baseM, 48);
  EXPECT_EQ(t.iterateOrder, 1);
  api::SysTilingTempBufSize sizes;
  MultiCoreMatmulGetTmpBufSizeV2(t, sizes);
  EXPECT_EQ(sizes.l1Size, (t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * 2);
  EXPECT_LE(sizes.l1Size, 100000);
  int32_t cores = 0, along_m = 0, along_n = 0;
  ASSERT_EQ(search.GetCoreNum(cores, along_m, along_n), 0);
  EXPECT_EQ(along_m, 2);
  EXPECT_EQ(cores, along_m * along_n);
}

TEST(MatmulTiling, SplitsKOnlyWhenAllowed) {
  api::MultiCoreMatmulTiling search = half_product(16, 16, 4096, 8);
  EXPECT_EQ(tiling_found_by(search).usedCoreNum, 1);
  search.EnableMultiCoreSplitK(true);
  EXPECT_EQ(tiling_found_by(search).singleCoreK, 512);
}

TEST(MatmulTiling, SaysWhyARequestIsImpossible) {
  api::MultiCoreMatmulTiling search = half_product(1024, 1024, 1024, 1);
  search.SetFixSplit(256, 256, -1);
  EXPECT_THAT(refusal_of(search), testing::HasSubstr("do not fit in L0C"));
  search = half_product(1024, 1024, 1024, 2);
  search.SetSingleRange(128, 128);
  EXPECT_THAT(refusal_of(search), testing::HasSubstr("so few cores"));
  search = half_product(0, 16, 16, 1);
  EXPECT_THAT(refusal_of(search), testing::HasSubstr("must be above 0"));
  search = half_product(16, 16, 16, 1);
  search.SetAType(api::TPosition::GM, api::CubeFormat::ND, api::DataType::DT_HIFLOAT8);
  EXPECT_THAT(refusal_of(search), testing::HasSubstr("data types"));
}

TEST(MatmulTiling, SavesTheBytesOfTheKernelsStruct) {
  api::MultiCoreMatmulTiling search = half_product(300, 200, 100, 4);
  optiling::TCubeTiling saved;
  ASSERT_EQ(search.GetTiling(saved), 0);
  TCubeTiling read;
  ASSERT_EQ(saved.GetDataSize(), sizeof read);
  saved.SaveToBuffer(&read, sizeof read);
  const TCubeTiling direct = tiling_found_by(search);
  EXPECT_EQ(std::memcmp(&read, &direct, sizeof read), 0);
}

}  // namespace
}  // namespace ascemu::test
