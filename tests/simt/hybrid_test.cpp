#include <gmock/gmock.h>

#include <random>

#include "emu/system/scattered_bytes.h"
#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

Outcome run_hybrid(std::vector<std::string> words) {
  static const Workspace workspace;
  if (!std::filesystem::exists(workspace / "hybrid")) {
    const Outcome built = workspace.ascemu({"cc", source_folder() / "tests/simt/programs/hybrid.asc",
                                            "--npu-arch=dav-3510", "-I", source_folder(), "-o", "hybrid"});
    EXPECT_EQ(built.status, 0) << built;
  }
  words.insert(words.begin(), workspace / "hybrid");
  return workspace.run(words);
}

// Loads are put aside while nothing writes their allocation. Those of 400 rounds are too many for that.
TEST(Hybrid, AWriteRacesWithJustTheBytesThatThreadsHaveGathered) {
  for (const char* rounds : {"1", "400"}) {
    for (const char* writer : {"thread", "copy"}) {
      const Outcome hit = run_hybrid({writer, "18", rounds});
      EXPECT_EQ(hit.status, 3) << writer << rounds << hit;
      EXPECT_THAT(hit.errors, testing::ContainsRegex("bytes 72\\.\\.76 of argument 'table'.*\\[race\\]"));
      EXPECT_EQ(run_hybrid({writer, "19", rounds}).errors, "") << writer << rounds;
    }
    EXPECT_EQ(run_hybrid({"copy_after_flag", "18", rounds}).errors, "") << rounds;
  }
}

TEST(Hybrid, AStoreThatLandsInAnotherAllocationIsOutOfBounds) {
  const Outcome outcome = run_hybrid({"into_another"});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.errors, testing::HasSubstr("of argument 'table', which has 2048 bytes, and lands in another"));
}

TEST(Hybrid, AutoSyncCoversATensorsElementInAVectorFunction) {
  const Outcome outcome = run_hybrid({"element_in_function"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(ScatteredBytes, AreThoseOfAPlainSet) {
  constexpr RangeSet::Range kAllocation{1 << 21, (1 << 21) + 50000};
  std::mt19937 random(1);
  for (const int pieces : {1, 40, 60, 5000}) {
    ScatteredBytes scattered(kAllocation);
    RangeSet plain;
    for (int i = 0; i < pieces; ++i) {
      Footprint touched;
      // Only late in the longest run are there pieces that are no whole words.
      const int64_t unit = i < 4000 ? 4 : 1;
      touched.add(Use::Read, "", raw_ref(Space::GM, kAllocation.begin + static_cast<int64_t>(random() % 12000) * unit),
                  static_cast<int64_t>(1 + random() % 3) * unit, {{i % 16 == 0 ? 3U : 1U, 32}});
      scattered.add(*touched.begin());
      plain.add(*touched.begin());
    }
    RangeSet gathered = scattered.bytes();
    gathered.compact();
    plain.compact();
    EXPECT_TRUE(gathered == plain) << pieces;
  }
}

}  // namespace
}  // namespace ascemu::test
