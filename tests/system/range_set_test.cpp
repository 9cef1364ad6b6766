#include "emu/system/range_set.h"

#include <gtest/gtest.h>

#include <random>

namespace ascemu {
namespace {

constexpr int64_t kUniverse = 1 << 16;

// Adds random accesses to a set, and to a plain map of bytes.
void scatter(std::mt19937& random, RangeSet& set, std::vector<bool>& bytes) {
  const auto below = [&random](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  // Now and then enough to make the set compact itself on the way.
  for (uint32_t left = 1 + below(below(8) == 0 ? 3000 : 12); left > 0; --left) {
    Footprint touched;
    touched.add(Use::Read, "", raw_ref(Space::GM, below(kUniverse / 2)), 1 + below(24),
                {{1 + below(4), 32 * below(3)}, {1 + below(3), 512 * below(3)}});
    set.add(*touched.begin());
    touched.begin()->for_each_run(
        [&](int64_t begin, int64_t end) { std::fill(bytes.begin() + begin, bytes.begin() + end, true); });
  }
}

TEST(RangeSet, SharesTheBytesThatTwoPlainMapsShare) {
  std::mt19937 random(1);
  int shared = 0;
  constexpr int kDraws = 200;
  for (int draw = 0; draw < kDraws; ++draw) {
    RangeSet sets[2];
    std::vector<bool> maps[] = {std::vector<bool>(kUniverse), std::vector<bool>(kUniverse)};
    for (const int side : {0, 1}) scatter(random, sets[side], maps[side]);
    RangeSet::Range expected;
    while (expected.begin < kUniverse && !(maps[0][expected.begin] && maps[1][expected.begin])) ++expected.begin;
    for (expected.end = expected.begin; expected.end < kUniverse && maps[0][expected.end] && maps[1][expected.end];)
      ++expected.end;
    const bool any = expected.begin < kUniverse;
    ASSERT_EQ(sets[0].first_shared_with(sets[1]), any ? std::optional(expected) : std::nullopt) << draw;
    shared += any ? 1 : 0;
  }
  EXPECT_GT(shared, kDraws / 10);
  EXPECT_LT(shared, kDraws * 9 / 10);
}

}  // namespace
}  // namespace ascemu
