// The checker's data structures against plain sets of bytes, at sizes that make them merge and compact.

#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "emu/base/byte_set.h"
#include "emu/check/access_history.h"
#include "emu/check/gm_shadow.h"

namespace ascemu::check {
namespace {

constexpr int64_t kRange = 16384;
using Plain = std::bitset<kRange>;

Plain plain_bytes(const Access& access) {
  Plain bytes;
  access.for_each_run([&](int64_t begin, int64_t end) { bytes |= ~Plain() >> (kRange - (end - begin)) << begin; });
  return bytes;
}

Access random_access(std::mt19937& random, Space space, uint32_t longest) {
  const auto pick = [&random](uint32_t count) { return static_cast<uint32_t>(random() % count); };
  const auto dim = [&] { return pick(2) == 0 ? Dim{} : Dim{1 + pick(4), pick(2) == 0 ? 64 << pick(4) : pick(600)}; };
  Footprint footprint;
  footprint.add(Use::Write, "", raw_ref(space, pick(8000)), 1 + pick(longest), {dim(), dim(), dim()});
  return *footprint.begin();
}

TEST(SharedBytes, AgreesWithTheIntersectionOfByteSets) {
  std::mt19937 random(1);
  for (int i = 0; i < 20000; ++i) {
    const Access a = random_access(random, Space::UB, 100);
    const Access b = random_access(random, Space::UB, 100);
    const Plain both = plain_bytes(a) & plain_bytes(b);
    const std::optional<Span> shared = shared_bytes(a, b);
    ASSERT_EQ(shared.has_value(), both.any()) << i;
    ASSERT_TRUE(!shared || (both[shared->begin] && both[shared->end - 1])) << i;
  }
}

TEST(ByteSet, AgreesWithAVectorOfBools) {
  std::mt19937 random(2);
  ByteSet set;
  set.reset(kRange, false);
  std::vector<char> plain(kRange);
  for (int i = 0; i < 3000; ++i) {
    const auto begin = static_cast<int64_t>(random() % kRange);
    const int64_t end = std::min<int64_t>(kRange, begin + random() % (i % 4 == 0 ? 9000 : 130));
    const auto first = [&](char value) { return std::find(&plain[begin], plain.data() + end, value) - plain.data(); };
    ASSERT_EQ(set.first_member(begin, end), first(1));
    ASSERT_EQ(set.first_gap(begin, end), first(0));
    const bool insert = random() % 3 == 0;
    insert ? set.insert(begin, end) : set.erase(begin, end);
    std::fill(&plain[begin], plain.data() + end, insert);
  }
}

TEST(AccessHistory, KeepsTheNewestAccessToEachByteThroughCompaction) {
  std::mt19937 random(3);
  AccessHistory history;
  std::vector<uint64_t> newest(kRange);
  for (uint64_t index = 1; index < 20000; ++index) {
    const Access access = random_access(random, Space::UB, 3);
    uint64_t expected = 0;
    access.for_each_run([&](int64_t begin, int64_t end) {
      expected = std::max(expected, *std::max_element(&newest[begin], &newest[end]));
    });
    if (index % 16 == 0) {
      const AccessHistory::Conflict conflict = history.newest_conflict(access, 0);
      ASSERT_EQ(conflict.entry == nullptr ? 0 : conflict.entry->index, expected);
    }
    history.add(access, index, 0, false, index);
    access.for_each_run([&](int64_t begin, int64_t end) { std::fill(&newest[begin], &newest[end], index); });
  }
}

TEST(GmShadow, FindsTheNewestAccessToAnyBytesOfLoopsAndOneOffs) {
  std::mt19937 random(4);
  GmShadow shadow({0, kRange});
  std::vector<uint64_t> newest(kRange);
  uint64_t index = 0;
  for (int loop = 0; loop < 1500; ++loop) {
    Access access = random_access(random, Space::GM, 8);
    const auto step = static_cast<int64_t>(random() % 3 * (random() % 200));
    for (auto iterations = random() % 6; iterations-- > 0; access.at.offset += step) {
      index += 3;
      shadow.add({{{static_cast<SiteId>(loop % 7), Pipe::MTE3, index}}, access});
      access.for_each_run([&](int64_t begin, int64_t end) { std::fill(&newest[begin], &newest[end], index); });
    }
    const Access probe = random_access(random, Space::GM, 8);
    uint64_t expected = 0;
    probe.for_each_run([&](int64_t begin, int64_t end) {
      expected = std::max(expected, *std::max_element(&newest[begin], &newest[end]));
    });
    uint64_t found = 0;
    shadow.for_each_near(hull_of(probe), [&](const Series& series) {
      if (const auto hit = series.last_hit(probe, 0, series.count)) found = std::max(found, hit->where.index);
    });
    ASSERT_EQ(found, expected) << loop;
  }
}

}  // namespace
}  // namespace ascemu::check
