#include "emu/machine/global_memory.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace ascemu {
namespace {

TEST(GlobalMemory, ThousandsOfAllocationsAreFreshAndNeverOverlap) {
  GlobalMemory gm(int64_t{64} << 30);
  std::mt19937 random(1);
  std::vector<std::pair<int64_t, int64_t>> live;
  const auto release = [&](size_t index) {
    const auto [offset, bytes] = std::exchange(live[index], live.back());
    live.pop_back();
    EXPECT_EQ(gm.base()[offset + bytes - 1], static_cast<std::byte>(bytes | 1));
    EXPECT_TRUE(gm.free(offset, 0));
    EXPECT_EQ(gm.live_at(offset), nullptr);
    return std::pair(offset, bytes);
  };
  for (int step = 0; step < 9000; ++step) {
    int64_t bytes = 1 + random() % (random() % 16 == 0 ? 3 << 20 : 3000);
    int64_t offset = gm.place(bytes).value();
    // A debugger that steps back allocates the same range again.
    if (step % 4 == 3) std::tie(offset, bytes) = release(random() % live.size());
    ASSERT_TRUE(gm.allocate(offset, bytes, 0)) << step;
    ASSERT_FALSE(gm.allocate(offset, bytes, 0));
    ASSERT_EQ(std::exchange(gm.base()[offset + bytes - 1], static_cast<std::byte>(bytes | 1)), std::byte{});
    ASSERT_TRUE(gm.holds(offset, bytes) && !gm.holds(offset, bytes + 1));
    live.emplace_back(offset, bytes);
  }
  std::ranges::sort(live);
  for (size_t i = 1; i < live.size(); ++i) ASSERT_LE(gm.live_at(live[i - 1].first)->slack_end(), live[i].first);
  EXPECT_GT(std::ranges::count_if(live, [&gm](auto& it) { return gm.is_in_shared_granule(it.first); }), 1000);
  while (!live.empty()) release(random() % live.size());
  EXPECT_EQ(gm.bytes_in_use(), 0);
}

}  // namespace
}  // namespace ascemu
