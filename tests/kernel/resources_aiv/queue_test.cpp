#include <gmock/gmock.h>

#include "kernel_operator.h"
#include "tests/support/rig.h"
#include "tests/support/sync_log.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;

using InQueue = TQue<TPosition::VECIN, 1>;

std::vector<std::string> aiv_log_of(const std::function<void(TPipe&)>& body) {
  SyncLog log;
  Rig rig;
  rig.observe(log);
  const LaunchEnd end = rig.run(CoreKind::AIV, [&] {
    TPipe pipe;
    body(pipe);
  });
  EXPECT_EQ(end, LaunchEnd::Completed);
  return log.lines;
}

template <class Queue>
void pass_one_tensor(Queue& queue) {
  queue.EnQue(queue.template AllocTensor<float>());
  queue.FreeTensor(queue.template DeQue<float>());
}

TEST(Queue, BuffersTakeTurnsAndAFreedOneIsAwaitedWhenItIsReused) {
  const auto log = aiv_log_of([](TPipe& pipe) {
    InQueue queue;
    pipe.InitBuffer(queue, 2, 33);
    for (int i = 0; i < 3; ++i) pass_one_tensor(queue);
  });
  EXPECT_THAT(
      log, testing::ElementsAreArray<std::string>({
               "AllocTensor 0",  "EnQue 0",       "set MTE2_V 0", "DeQue 0",       "wait MTE2_V 0",                   //
               "FreeTensor 0",   "set V_MTE2 0",                                                                      //
               "AllocTensor 64", "EnQue 64",      "set MTE2_V 0", "DeQue 64",      "wait MTE2_V 0",                   //
               "FreeTensor 64",  "set V_MTE2 1",                                                                      //
               "AllocTensor 0",  "wait V_MTE2 0", "EnQue 0",      "set MTE2_V 0",  "DeQue 0",       "wait MTE2_V 0",  //
               "FreeTensor 0",   "set V_MTE2 0",                                                                      //
               "Forget 0",       "wait V_MTE2 0", "Forget 64",    "wait V_MTE2 1", "barrier ALL",
           }));
}

TEST(Queue, ABoundQueueCanChooseItsPipesPerCall) {
  const auto log = aiv_log_of([](TPipe& pipe) {
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    queue.EnQue<TPosition::GM, TPosition::VECIN>(queue.AllocTensor<float>());
    queue.EnQue<TPosition::VECOUT, TPosition::GM>(queue.DeQue<TPosition::GM, TPosition::VECIN, float>());
    queue.FreeTensor(queue.DeQue<TPosition::VECOUT, TPosition::GM, float>());
  });
  EXPECT_THAT(log, testing::IsSupersetOf({"wait MTE2_V 0", "wait V_MTE3 0", "set MTE3_MTE2 0"}));
}

TEST(Queue, OneOfDepthZeroStartsWithItsFreeFlagRaised) {
  const auto log = aiv_log_of([](TPipe& pipe) {
    TQue<TPosition::VECOUT, 0> queue;
    pipe.InitBuffer(queue, 1, 32);
    LocalTensor<float> tensor;
    queue.AllocTensor(tensor);
    queue.EnQue(tensor);
    queue.DeQue(tensor);
    queue.FreeTensor(tensor);
  });
  EXPECT_THAT(log,
              ElementsAre("set MTE3_V 0", "AllocTensor 0", "wait MTE3_V 0", "EnQue 0", "set V_MTE3 0", "DeQue 0",
                          "wait V_MTE3 0", "FreeTensor 0", "set MTE3_V 0", "Forget 0", "wait MTE3_V 0", "barrier ALL"));
}

TEST(Queue, TensorsLeaveInTheOrderTheyCameAndKeepTheirTags) {
  aiv_log_of([](TPipe& pipe) {
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(queue, Std::make_tuple(512, 64), Std::make_tuple(128, 32));
    auto first = queue.AllocTensor<half>();
    auto second = queue.AllocTensor<half>();
    second.SetUserTag(7);
    queue.EnQue(second);
    queue.EnQue(first);
    EXPECT_FALSE(queue.VacantInQue() || queue.HasIdleBuffer());
    const auto out = queue.DeQue<half>();
    EXPECT_EQ(out.GetPhyAddr(), 128);
    EXPECT_EQ(out.GetUserTag(), 7);
    EXPECT_EQ(queue.DeQue<half>().GetSize(), 32);
  });
}

TEST(Queue, OneForTheCubeIssuesNothingOnAVectorCore) {
  const auto log = aiv_log_of([](TPipe& pipe) {
    TQue<TPosition::A1, 1> queue;
    pipe.InitBuffer(queue, 2, 200 * 1024);
    for (int i = 0; i < 10; ++i) pass_one_tensor(queue);
    queue.DeQue<float>();
    AscendC::SetFlag<HardEvent::MTE1_M>(0);
    PipeBarrier<PIPE_FIX>();
  });
  EXPECT_THAT(log, ElementsAre("barrier ALL"));
}

TEST(Pipe, FetchOnlyPeeksAtTheLowestFreeIdAndResetFreesThemAll) {
  aiv_log_of([](TPipe& pipe) {
    EXPECT_EQ(GetTPipePtr(), &pipe);
    EXPECT_EQ(pipe.AllocEventID<HardEvent::V_S>(), 0);
    EXPECT_EQ(pipe.AllocEventID<HardEvent::V_S>(), 1);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), 2);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), 2);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::S_V), 0);
    pipe.ReleaseEventID<HardEvent::V_S>(0);
    EXPECT_EQ(pipe.AllocEventID<HardEvent::V_S>(), 0);
    pipe.Reset();
    EXPECT_EQ(pipe.FetchEventID<HardEvent::V_S>(), 0);
  });
}

TEST(Pipe, ASliceOfABufferMayReachAllOfItAndNoMore) {
  aiv_log_of([](TPipe& pipe) {
    TBuf<> first;
    TBuf<> second;
    pipe.InitBuffer(first, 100);
    pipe.InitBuffer(second, 256);
    const Ref slice = second.GetWithOffset<float>(8, 64)[4].ref();
    EXPECT_EQ(std::tuple(slice.offset, slice.buffer_begin, slice.buffer_end), std::tuple(208, 128, 384));
    LocalTensor<float> rest;
    EXPECT_TRUE((PopStackBuffer<float, TPosition::LCM>(rest)));
    EXPECT_EQ(rest.GetPhyAddr(), 384);
  });
}

TEST(Pipe, ACopyAllocatesAfterTheOriginalAndAwaitsOnlyItsOwnBuffers) {
  const auto log = aiv_log_of([](TPipe& pipe) {
    TBuf<> before;
    pipe.InitBuffer(before, 64);
    TPipe copy = pipe;
    InQueue queue;
    copy.InitBuffer(queue, 1, 32);
    queue.FreeTensor(queue.AllocTensor<float>());
  });
  EXPECT_THAT(
      log, ElementsAre("AllocTensor 64", "FreeTensor 64", "set V_MTE2 0", "Forget 64", "wait V_MTE2 0", "barrier ALL"));
}

TEST(Pool, SharedPoolsReuseTheSameBytesAndResetAwaitsFreedBuffers) {
  const auto log = aiv_log_of([](TPipe& pipe) {
    TBuf<> before;
    TBufPool<TPosition::VECCALC> first;
    TBufPool<TPosition::VECCALC> second;
    InQueue queue;
    pipe.InitBuffer(before, 64);
    pipe.InitBufPool(first, 1024);
    pipe.InitBufPool(second, 1024, first);
    first.InitBuffer(queue, 1, 256);
    queue.FreeTensor(queue.AllocTensor<float>());
    first.Reset();
    second.InitBuffer(queue, 1, 512);
    queue.AllocTensor<float>();
  });
  EXPECT_THAT(log, ElementsAre("AllocTensor 64", "FreeTensor 64", "set V_MTE2 0", "Forget 64", "wait V_MTE2 0",
                               "AllocTensor 64", "Forget 64", "barrier ALL"));
}

struct QueueMistake {
  const char* name;
  FindingKind kind;
  void (*commit)(TPipe&, InQueue&);
};

const QueueMistake kQueueMistakes[] = {
    {"DeQue of an empty queue", FindingKind::QueueMisuse, [](TPipe&, InQueue& queue) { queue.DeQue<float>(); }},
    {"no free buffer", FindingKind::QueueMisuse,
     [](TPipe&, InQueue& queue) {
       for (int i = 0; i < 3; ++i) queue.AllocTensor<float>();
     }},
    {"a tensor of no queue", FindingKind::QueueMisuse,
     [](TPipe&, InQueue& queue) { queue.EnQue(LocalTensor<float>(TPosition::VECIN, 0, 8)); }},
    {"no InitBuffer", FindingKind::QueueMisuse, [](TPipe&, InQueue&) { TBuf<>().Get<float>(); }},
    {"a 65th buffer", FindingKind::QueueMisuse, [](TPipe& pipe, InQueue& queue) { pipe.InitBuffer(queue, 63, 32); }},
    {"a ninth event id", FindingKind::FlagMisuse,
     [](TPipe& pipe, InQueue&) {
       for (int i = 0; i < 9; ++i) pipe.AllocEventID<HardEvent::V_MTE2>();
     }},
    {"a size that wraps", FindingKind::OutOfBounds,
     [](TPipe& pipe, InQueue& queue) { pipe.InitBuffer(queue, 2, 1U << 31); }},
};

const QueueMistake kSurvivedMistakes[] = {
    {"a full queue", FindingKind::QueueMisuse,
     [](TPipe&, InQueue& queue) {
       for (int i = 0; i < 2; ++i) queue.EnQue(queue.AllocTensor<float>());
     }},
    {"a double free", FindingKind::QueueMisuse,
     [](TPipe&, InQueue& queue) {
       const auto tensor = queue.AllocTensor<float>();
       for (int i = 0; i < 2; ++i) queue.FreeTensor(tensor);
     }},
    {"a free into a queue of other pipes", FindingKind::QueueMisuse,
     [](TPipe& pipe, InQueue& queue) {
       TQue<TPosition::VECOUT, 1> other;
       pipe.InitBuffer(other, 1, 32);
       other.FreeTensor(queue.AllocTensor<float>());
     }},
    {"more than UB", FindingKind::OutOfBounds,
     [](TPipe& pipe, InQueue& queue) { pipe.InitBuffer(queue, 2, 96 * 1024); }},
    {"more than UB, allocated statically", FindingKind::OutOfBounds,
     [](TPipe&, InQueue&) { LocalMemAllocator<>().Alloc<float>(48 * 1024 + 1); }},
};

void expect_each_found(std::span<const QueueMistake> mistakes, bool goes_on) {
  for (const QueueMistake& mistake : mistakes) {
    SCOPED_TRACE(mistake.name);
    Rig rig({.check = goes_on});
    bool returned = false;
    const LaunchEnd end = rig.run(CoreKind::AIV, [&] {
      TPipe pipe;
      InQueue queue;
      pipe.InitBuffer(queue, 2, 32);
      mistake.commit(pipe, queue);
      returned = true;
    });
    EXPECT_EQ(end, goes_on ? LaunchEnd::Completed : LaunchEnd::Fault);
    EXPECT_EQ(returned, goes_on);
    EXPECT_THAT(rig.findings(), Contains(Field(&Finding::kind, mistake.kind)));
  }
}

TEST(Queue, ACallThatCannotGoOnStopsTheLaunchWithAFinding) { expect_each_found(kQueueMistakes, false); }

TEST(Queue, AMistakeThatACardSurvivesIsFoundAndTheLaunchGoesOn) { expect_each_found(kSurvivedMistakes, true); }

}  // namespace
}  // namespace ascemu::test
