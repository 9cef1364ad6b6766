#include "tests/support/chip_fixture.h"

namespace ascemu::test {
namespace {

using testing::ElementsAre;
using Dav3510BurstCount = ChipTest;

TEST_F(Dav3510BurstCount, MayPassTheDocumentedLimitBetweenGmAndUbWithAWarning) {
  constexpr size_t kBursts = 4800;
  const auto values = numbers<int16_t>(32 * kBursts, 1, 999);
  const auto src = in_gm(values), dst = in_gm(std::vector<int16_t>(kBursts));
  const auto rows = space_for<int16_t>(16 * kBursts);
  auto* const ub = reinterpret_cast<int16_t*>(rows.ref().offset);
  EXPECT_THAT(
      findings_of([&] { copy_gm_to_ubuf_align_v2(ub, src.GetPhyAddr(), 0, kBursts, 32, 0, 0, false, 0, 64, 32); }),
      ElementsAre(IsWarning(FindingKind::BadOperand, "blockCount is 4800")));
  EXPECT_THAT(findings_of([&] { copy_ubuf_to_gm_align_v2(dst.GetPhyAddr(0), ub, 0, kBursts, 2, 0, 2, 32); }),
              ElementsAre(IsWarning(FindingKind::BadOperand, "blockCount is 4800")));
  EXPECT_EQ(contents<int>(dst), tabulate<int>(kBursts, [&](size_t i) { return values[32 * i]; }));

  EXPECT_THAT(findings_of([&] { copy_ubuf_to_gm_align_v2(dst.GetPhyAddr(0), ub, 0, 65536, 2, 0, 0, 0); }),
              ElementsAre(IsError(FindingKind::BadOperand, "range of 0 to 65535")));
  EXPECT_THAT(findings_of([&] { copy_ubuf_to_ubuf(ub, ub, kBursts, 1, 0, 0); }),
              ElementsAre(IsError(FindingKind::BadOperand, "range of 0 to 4095")));
}

}  // namespace
}  // namespace ascemu::test
