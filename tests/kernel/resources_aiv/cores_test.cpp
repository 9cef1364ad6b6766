#include <gmock/gmock.h>

#include <numeric>

#include "kernel_operator.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;

constexpr uint32_t kCores = 5;
constexpr uint32_t kSlotWords = 8;

// Several AIVs that share a zeroed workspace and some data, under each schedule.
class BetweenCores : public testing::TestWithParam<const char*> {
 protected:
  BetweenCores() {
    workspace.SetGlobalBuffer(rig.gm(std::vector<int32_t>(1024)));
    data.SetGlobalBuffer(rig.gm(std::vector<int32_t>(2 * kCores * kSlotWords)));
  }

  void run_on_all(const std::function<void(uint32_t)>& body) {
    const LaunchInfo launch{.blocks = kCores, .mixed = true};
    ASSERT_EQ(rig.launch(launch, [&](CoreKind) { body(GetBlockIdx()); }), LaunchEnd::Completed);
  }

  // By DMA, as kernels exchange data.
  void put(uint32_t slot, int32_t value) const {
    for (uint32_t i = 0; i < kSlotWords; ++i) tile.SetValue(i, value);
    DataCopy(data[slot * kSlotWords], tile, kSlotWords);
    PipeBarrier<PIPE_ALL>();
  }
  int32_t get(uint32_t slot) const {
    DataCopy(tile, data[slot * kSlotWords], kSlotWords);
    return tile.GetValue(0);
  }

  std::vector<int32_t> slots(uint32_t first, uint32_t count) {
    std::vector<int32_t> values;
    for (uint32_t i = first; i < first + count; ++i)
      values.push_back(rig.read<int32_t>(data[i * kSlotWords].ref(), 1)[0]);
    return values;
  }

  // Each round, every core takes over its right neighbour's number.
  void expect_barrier(const std::function<void()>& barrier) {
    run_on_all([&](uint32_t core) {
      int32_t number = 10 * core;
      for (int round = 0; round < 3; ++round) {
        put(core, number);
        barrier();
        number = get((core + 1) % kCores);
        barrier();
      }
      put(core, number);
    });
    EXPECT_THAT(slots(0, kCores), ElementsAre(30, 40, 0, 10, 20));
  }

  Rig rig{{.schedule = GetParam()}};
  GlobalTensor<int32_t> workspace;
  GlobalTensor<int32_t> data;
  const LocalTensor<int32_t> stage{TPosition::VECCALC, 0, 256};
  const LocalTensor<int32_t> tile{TPosition::VECCALC, 1024, kSlotWords};
};

INSTANTIATE_TEST_SUITE_P(Schedules, BetweenCores, testing::Values("program", "late", "random:1"));

TEST_P(BetweenCores, HardwareSyncAllHoldsEveryCoreUntilAllArrive) {
  expect_barrier([] { SyncAll(); });
}

TEST_P(BetweenCores, SoftwareSyncAllHoldsEveryCoreUntilAllArrive) {
  expect_barrier([&] { SyncAll(workspace, stage); });
}

TEST_P(BetweenCores, SoftwareSyncAllSurvivesEachCoreZeroingTheWholeWorkspace) {
  run_on_all([&](uint32_t core) {
    for (uint32_t i = 0; i < kCores * kSlotWords; ++i) stage.SetValue(i, 0);
    DataCopy(workspace, stage, kCores * kSlotWords);
    put(core, core + 1);
    SyncAll(workspace, stage);
    put(kCores + core, get(kCores - 1));
  });
  EXPECT_THAT(slots(kCores, kCores), Each(kCores));
}

TEST_P(BetweenCores, IBWaitHoldsACoreUntilTheMatchingIBSet) {
  run_on_all([&](uint32_t core) {
    if (core + 1 < kCores) IBWait(workspace, stage, core + 1, 1);
    put(core, get(core + 1) + 1);
    IBSet(workspace, stage, core, 1);
  });
  EXPECT_THAT(slots(0, kCores), ElementsAre(5, 4, 3, 2, 1));
}

TEST_P(BetweenCores, WaitPreBlockRunsCoresInTurnRoundAfterRoundOnAWorkspaceOfPoison) {
  rig.write(workspace.ref(), std::vector<int32_t>(kCores * kSlotWords, 1));
  run_on_all([&](uint32_t core) {
    InitDetermineComputeWorkspace(workspace, stage);
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(workspace, stage);
      put(0, get(0) * kCores + core);
      NotifyNextBlock(workspace, stage);
    }
  });
  EXPECT_THAT(slots(0, 1), ElementsAre(std::stoi("0123401234", nullptr, kCores)));
}

TEST_P(BetweenCores, AGroupBarrierHoldsTheWaitersUntilTheOtherGroupArrives) {
  constexpr uint32_t kWaiters = 3;
  run_on_all([&](uint32_t core) {
    GroupBarrier<PipeMode::MTE3_MODE> barrier(reinterpret_cast<uint8_t*>(workspace.GetPhyAddr(0)), 2, kWaiters);
    EXPECT_EQ(barrier.GetWorkspaceLen(), 1536);
    int32_t sum = 0;
    for (uint32_t round = 0; round < 2; ++round) {
      if (core >= kWaiters) {
        put(core + 2 * round, core + round);
        barrier.Arrive(core - kWaiters);
      } else {
        barrier.Wait(core);
        sum += get(3 + 2 * round) * get(4 + 2 * round);
      }
    }
    if (core < kWaiters) put(core, sum);
  });
  EXPECT_THAT(slots(0, kWaiters), Each(3 * 4 + 4 * 5));
}

TEST_P(BetweenCores, ACoreThatNeverArrivesIsADeadlockAndNotAHang) {
  const auto body = [&](CoreKind) {
    if (GetBlockIdx() != 2) SyncAll(workspace, stage);
  };
  EXPECT_EQ(rig.launch({.blocks = kCores}, body), LaunchEnd::Deadlock);
}

TEST(SystemVariables, TheTwoVectorCoresOfAGroupShareBlockIdxButNotGetBlockIdx) {
  Rig rig;
  std::vector<std::vector<int64_t>> seen;
  rig.launch({.blocks = 2, .cube_ratio = 1, .vector_ratio = 2, .mixed = true}, [&](CoreKind kind) {
    if (kind == CoreKind::AIV) seen.push_back({GetBlockIdx(), block_idx, GetSubBlockIdx(), block_num, GetTaskRation()});
  });
  EXPECT_THAT(seen, ElementsAre(ElementsAre(0, 0, 0, 2, 2), ElementsAre(1, 0, 1, 2, 2), ElementsAre(2, 1, 0, 2, 2),
                                ElementsAre(3, 1, 1, 2, 2)));
}

}  // namespace
}  // namespace ascemu::test
