#include "tests/support/chip_fixture.h"

namespace ascemu::test {
namespace {

using LargeGm = ChipTest;

// Such rows are written past the host's caches, in whole lines between a head and a tail.
TEST_F(LargeGm, GetsLongRowsFromTheFixpipeAndKeepsWhatLiesBetweenThem) {
  constexpr uint16_t kRows = 16;
  constexpr uint16_t kColumns = 150;
  constexpr uint32_t kStride = 163;
  rig.allocate(64 << 20);
  const std::vector<float> sums = numbers<float>(kRows * 160, 1, 1000);
  const auto from = holding(sums, Position::CO1);
  const auto to = in_gm(std::vector<float>(kRows * kStride, -1));
  run([&] { AscendC::Fixpipe(to, from, AscendC::FixpipeParamsV220(kColumns, kRows, kRows, kStride, false)); });
  EXPECT_EQ(contents<float>(to), tabulate<float>(kRows * kStride, [&](size_t i) {
              return i % kStride < kColumns ? sums[in_nz(i / kStride, i % kStride, kRows)] : -1;
            }));
}

}  // namespace
}  // namespace ascemu::test
