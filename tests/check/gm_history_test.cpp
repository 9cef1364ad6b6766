// What is remembered of GM: nothing that matters is dropped, and a search costs the same however long the history.

#include <random>

#include "emu/check/gm_shadow.h"
#include "emu/machine/machine.h"
#include "tests/support/findings.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

TEST(GmHistory, KeepsARaceBehindAnyNumberOfScatteredStores) {
  constexpr uint32_t kRows = 1 << 18;
  Rig rig({.check = true, .audit_footprints = false});
  const Ref rows = Rig::gm_ref(rig.allocate(kRows * 32));
  rig.launch({.blocks = 2}, [&](CoreKind) {
    for (uint32_t i = 0, row = 1; this_block().block == 1 && i < 150000; ++i) {
      row = (row * 1664525 + 1013904223) % kRows;
      if (row != 0) put(rows + row * 32, 1);
    }
    put(rows, 1 + this_block().block);
  });
  EXPECT_THAT(rig.findings(), testing::ElementsAre(IsError(FindingKind::Race, "bytes 0..4 ")));
}

TEST(GmHistory, KeepsAStaleLineBehindAnyNumberOfOthers) {
  constexpr int64_t kLines = 3000;
  Rig rig({.check = true, .audit_footprints = false});
  const Ref lines = Rig::gm_ref(rig.gm(std::vector<uint8_t>(kLines * kCacheLineBytes)));
  rig.run(CoreKind::AIV, [&] {
    for (int64_t line = 0; line < kLines; ++line) load_scalar({{lines + line * kCacheLineBytes, 4}});
    issue(BarrierAll{});
    put(ub(0), 1);
    issue(BarrierAll{});
    issue(Probe{Pipe::MTE3, lines, ub(0), 4});
    issue(BarrierAll{});
    load_scalar({{lines, 4}});
  });
  EXPECT_THAT(rig.findings(), testing::ElementsAre(IsError(FindingKind::StaleCache, "fetched before")));
}

// Half of the accesses go to a few bins, and the others each to a place of its own.
double series_met_per_search(uint32_t accesses, int64_t bytes) {
  constexpr int64_t kBins = 64;
  std::mt19937 random(5);
  check::GmShadow shadow({0, (kBins + accesses) * bytes});
  uint64_t met = 0;
  for (uint32_t i = 1; i < accesses; ++i) {
    const int64_t place = random() % 2 == 0 ? random() % kBins : kBins + uint64_t{i} * 7919 % accesses;
    const Access access{raw_ref(Space::GM, place * bytes), "", Use::Write, 0, bytes, bytes};
    shadow.for_each_near(check::hull_of(access), [&met](const check::Series&) { ++met; });
    shadow.add({{{1, Pipe::S, i}}, access});
  }
  return static_cast<double>(met) / accesses;
}

TEST(GmHistory, ASearchAmongAFewBinsMeetsNoMoreAsTheyAreHitMoreOften) {
  for (const int64_t bytes : {4, 1024}) {
    EXPECT_LT(series_met_per_search(40000, bytes), 16) << bytes;
  }
}

}  // namespace
}  // namespace ascemu::test
