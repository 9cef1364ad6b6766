// Loops over GM are checked a series at a time. The reference is a set of bytes for each loop.

#include <random>
#include <set>

#include "emu/machine/machine.h"
#include "tests/support/findings.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"
#include "tests/support/sites.h"

namespace ascemu::test {
namespace {

constexpr uint32_t kSweptBytes = 1 << 19;
constexpr uint32_t kSweeps = 2;
constexpr uint32_t kSweepers = 3;

struct Sweep {
  bool writes = false;
  uint32_t start = 0;
  uint32_t step = 0;
  uint32_t bytes = 0;
  uint32_t count = 0;
};

// Too long for a flag, so that nothing passes for a poll.
Sweep random_sweep(std::mt19937& random) {
  const auto pick = [&random](uint32_t count) { return static_cast<uint32_t>(random() % count); };
  Sweep sweep{.writes = pick(2) == 0, .bytes = 260 + pick(60), .count = 1 + pick(pick(3) == 0 ? 8 : 60)};
  sweep.step = pick(3) == 0 ? sweep.bytes : pick(4000);
  sweep.start = pick(kSweptBytes - sweep.count * sweep.step - sweep.bytes);
  return sweep;
}

bool conflict(const Sweep& a, const Sweep& b) {
  std::vector<bool> touched(kSweptBytes);
  for (uint32_t i = 0; i < a.count; ++i) std::fill_n(touched.begin() + a.start + i * a.step, a.bytes, true);
  for (uint32_t i = 0; (a.writes || b.writes) && i < b.count; ++i) {
    const auto first = touched.begin() + b.start + i * b.step;
    if (std::find(first, first + b.bytes, true) != first + b.bytes) return true;
  }
  return false;
}

TEST(GmSeries, TwoCoresRaceExactlyWhenTheirLoopsShareAByteThatOneWrites) {
  size_t racing = 0;
  size_t clean = 0;
  for (uint32_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::mt19937 random(seed);
    std::array<Sweep, kSweepers * kSweeps> sweeps;
    for (Sweep& sweep : sweeps) sweep = random_sweep(random);
    Rig rig({.check = true, .audit_footprints = false});
    const Ref gm = Rig::gm_ref(rig.gm(std::vector<uint8_t>(kSweptBytes, 1)));
    rig.launch({.blocks = kSweepers}, [&](CoreKind) {
      for (uint32_t number = this_block().block * kSweeps; number < (this_block().block + 1) * kSweeps; ++number) {
        const Sweep& sweep = sweeps[number];
        for (uint32_t i = 0; i < sweep.count; ++i) {
          const Ref at = gm + (sweep.start + i * sweep.step);
          at_site(number, [&] {
            issue(sweep.writes ? Probe{Pipe::MTE3, at, ub(0), sweep.bytes} : Probe{Pipe::MTE2, ub(0), at, sweep.bytes});
          });
          // Enough steps for a loop to span several rounds.
          for (uint32_t filler = 0; filler < (seed % 2 == 0 ? 1 : 150); ++filler) issue(BarrierAll{});
        }
      }
    });

    std::set<std::pair<size_t, size_t>> expected;
    for (size_t a = 0; a < sweeps.size(); ++a) {
      for (size_t b = (a / kSweeps + 1) * kSweeps; b < sweeps.size(); ++b) {
        if (conflict(sweeps[a], sweeps[b])) expected.emplace(a / kSweeps, b / kSweeps);
      }
    }
    std::set<std::pair<size_t, size_t>> reported;
    for (const Finding& finding : rig.findings()) {
      if (finding.kind != FindingKind::Race) continue;
      reported.insert(std::minmax<size_t>({finding.parties[0].step.core, finding.parties[1].step.core}));
    }
    ASSERT_EQ(reported, expected);
    ++(expected.empty() ? clean : racing);
  }
  EXPECT_GT(racing, 30);
  EXPECT_GT(clean, 30);
}

// A few sites load tiles in short runs, one flag orders some of the loads, and then every tile is stored to.
TEST(GmSeries, AStoreRacesExactlyWhenSomeLoadOfItsTileIsNotOrderedBeforeIt) {
  constexpr uint32_t kTile = 512;
  constexpr uint32_t kTiles = 24;
  constexpr uint32_t kSites = 3;
  size_t racing = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::mt19937 random(seed);
    const auto pick = [&random](uint32_t count) { return static_cast<uint32_t>(random() % count); };
    Rig rig({.check = true, .audit_footprints = false});
    const Ref gm = Rig::gm_ref(rig.gm(std::vector<uint8_t>(kTiles * kTile, 1)));
    const uint32_t second_block = rig.machine().chip().cores(CoreKind::AIV);
    std::set<int64_t> expected;
    std::array<uint32_t, kSites> tiles{};
    const auto load = [&](uint32_t count, bool ordered) {
      for (uint32_t i = 0; i < count; ++i) {
        const uint32_t site = pick(kSites);
        uint32_t& tile = tiles[site];
        tile = (pick(3) == 0 ? pick(kTiles / 4) * 4 : tile + 1) % kTiles;
        at_site(site, [&] { issue(Probe{Pipe::MTE2, ub(0), gm + tile * kTile, kTile}); });
        if (!ordered) expected.insert(tile);
        // A new round.
        for (uint32_t filler = pick(100) == 0 ? 4096 : 0; filler > 0; --filler) issue(Barrier{Pipe::V});
      }
    };
    rig.launch({.blocks = second_block + 1}, [&](CoreKind) {
      if (this_block().block == 0) load(pick(2) * 4, false);
      if (this_block().block != second_block) return;
      load(20 + pick(100), true);
      set(Pipe::MTE2, Pipe::MTE3);
      load(pick(12), false);
      wait(Pipe::MTE2, Pipe::MTE3);
      for (uint32_t tile = 0; tile < kTiles; ++tile) {
        at_site(kSites + tile, [&] { issue(Probe{Pipe::MTE3, gm + tile * kTile, ub(kTile), kTile}); });
      }
    });

    std::set<int64_t> reported;
    for (const Finding& finding : rig.findings()) {
      if (finding.kind == FindingKind::Race && finding.bytes->space == Space::GM) {
        reported.insert((finding.bytes->begin - gm.offset) / kTile);
      }
    }
    ASSERT_EQ(reported, expected);
    racing += expected.size();
  }
  EXPECT_GT(racing, 500);
}

TEST(GmSeries, ALoopThatEndsLastIsNotForgottenForOneThatBeganLater) {
  Rig rig({.check = true, .audit_footprints = false});
  const Ref gm = Rig::gm_ref(rig.gm(std::vector<uint8_t>(1 << 16, 1)));
  rig.run(CoreKind::AIV, [&] {
    const auto load = [&](size_t site, int64_t tile) {
      at_site(site, [&] { issue(Probe{Pipe::MTE2, ub(0), gm + tile * 512, 512}); });
    };
    for (const auto& [site, tile] : {std::pair(1, 0), {2, 0}, {2, 1}, {1, 1}}) {
      if (site == 1 && tile == 1) set(Pipe::MTE2, Pipe::MTE3);
      load(site, tile);
    }
    // Enough other series for a compaction.
    for (int64_t tile = 127; tile > 20; --tile) load(3, tile);
    wait(Pipe::MTE2, Pipe::MTE3);
    issue(Probe{Pipe::MTE3, gm + 512, ub(512), 512});
  });
  EXPECT_THAT(rig.findings(), testing::Contains(IsError(FindingKind::Race, "bytes 512..1024 of the allocation")));
}

TEST(GmSeries, UnorderedStoresOfOneLoopThatOverlapAreARace) {
  Rig rig({.check = true, .audit_footprints = false});
  const Ref gm = Rig::gm_ref(rig.gm(std::vector<uint8_t>(8192, 1)));
  rig.run(CoreKind::AIV, [&] {
    put(ub(0), 1);
    issue(BarrierAll{});
    for (int64_t i = 0; i < 10; ++i) issue(Probe{Pipe::MTE3, gm + i * 511, ub(0), 512});
  });
  EXPECT_THAT(rig.findings(), testing::ElementsAre(IsError(FindingKind::Race, "bytes 511..512")));
}

}  // namespace
}  // namespace ascemu::test
