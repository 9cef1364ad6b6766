#include "tests/library/functions_3510_aiv/fixture.h"
#include "tiling/tiling_api.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::Contains;
using testing::ElementsAre;

std::string chip_name(const testing::TestParamInfo<const char*>& info) { return info.param; }
INSTANTIATE_TEST_SUITE_P(On, LibraryTest, testing::Values("910B2", "950PR", "310P3"), chip_name);
INSTANTIATE_TEST_SUITE_P(On, LibraryFrom2201Test, testing::Values("910B2", "950PR"), chip_name);
INSTANTIATE_TEST_SUITE_P(On, Library3510Test, testing::Values("950PR"), chip_name);

TEST_P(LibraryTest, DataKeptInTheTemporaryBufferIsLost) {
  const auto findings = findings_of([&] {
    const auto kept = put<uint8_t>(Values(256, 7));
    Tanh(space<float>(64), put<float>(Values(64, 1)), kept);
    EXPECT_NE(get(kept), Values(256, 7));
  });
  EXPECT_THAT(findings, Contains(testing::Field(&Finding::kind, FindingKind::Uninitialized)));
}

TEST_P(LibraryTest, ACallRunsOnTheVectorPipeAndWaitsForNoCopy) {
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(rig.gm(std::vector<float>(64, 1)));
  const auto findings = findings_of([&] {
    const auto x = space<float>(64);
    DataCopy(x, gm, 64);
    Sigmoid(space<float>(64), x, tmp);
  });
  EXPECT_THAT(findings, ElementsAre(IsError(FindingKind::Race)));
}

TEST_P(LibraryTest, TooLongACountIsOutOfBounds) {
  const auto findings = findings_of([&] { Erf(space<float>(64), put<float>(Values(128, 1)), tmp, 128); });
  EXPECT_THAT(findings, Contains(testing::Field(&Finding::kind, FindingKind::OutOfBounds)));
}

TEST_P(LibraryTest, ACountBeyondUbIsRefusedAtOnce) {
  const auto findings = findings_of([&] { Erf(space<float>(64), space<float>(64), tmp, UINT32_MAX); });
  EXPECT_THAT(findings, ElementsAre(IsError(FindingKind::OutOfBounds, "Erf")));
}

TEST_P(LibraryTest, AWrongTypeIsRefusedByName) {
  const auto findings = findings_of([&] { Sin(space<int32_t>(8), space<int32_t>(8)); });
  EXPECT_THAT(findings, ElementsAre(IsError(FindingKind::Unsupported, "Sin does not take int32_t")));
}

TEST_P(LibraryTest, AnEmptyTilingIsNamed) {
  const auto findings = findings_of([&] { RmsNorm(space<float>(8), space<float>(8), space<float>(8), 0.F, {}); });
  EXPECT_THAT(findings, ElementsAre(IsError(FindingKind::BadOperand, "tiling")));
}

TEST(LibrarySizesTest, TheLeastIsOneRepeatOfWhatTheMostIsAllOf) {
  uint32_t most = 0, least = 0, factor = 0, extra = 1;
  GetSinMaxMinTmpSize(ge::Shape({4, 256}), sizeof(half), false, most, least);
  GetSinTmpBufferFactorSize(sizeof(half), factor, extra);
  EXPECT_GT(factor, 0U);
  EXPECT_EQ(most, factor * 2048 + extra);
  EXPECT_EQ(least, factor * 256 + extra);
}

TEST(LibrarySizesTest, SoftmaxTilingSplitsTheRowsToFitTheBuffer) {
  const ge::Shape shape({2, 10, 64});
  optiling::SoftMaxTiling tiling;
  SoftMaxTilingFunc(shape, sizeof(float), GetSoftMaxMaxTmpSize(shape, sizeof(float), false), tiling);
  EXPECT_EQ(tiling.get_srcM(), 20U);
  EXPECT_EQ(tiling.get_srcK(), 64U);
  EXPECT_EQ(tiling.get_splitM(), 20U);
  SoftMaxTilingFunc(shape, sizeof(float), GetSoftMaxMinTmpSize(shape, sizeof(float), false), tiling);
  EXPECT_EQ(tiling.get_splitM(), 1U);
  EXPECT_EQ(tiling.get_rangeM(), 20U);
}

}  // namespace
}  // namespace ascemu::test
