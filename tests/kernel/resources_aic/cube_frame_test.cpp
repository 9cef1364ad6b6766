#include <gmock/gmock.h>

#include "kernel_operator.h"
#include "tests/support/findings.h"
#include "tests/support/rig.h"
#include "tests/support/sync_log.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsSupersetOf;

std::vector<std::string> aic_log_of(const std::function<void(TPipe&)>& body) {
  SyncLog log;
  Rig rig;
  rig.observe(log);
  const LaunchEnd end = rig.run(CoreKind::AIC, [&] {
    TPipe pipe;
    body(pipe);
  });
  EXPECT_EQ(end, LaunchEnd::Completed);
  return log.lines;
}

template <TPosition position>
void use_queue(TPipe& pipe) {
  TQue<position, 1> queue;
  pipe.InitBuffer(queue, 1, 512);
  queue.EnQue(queue.template AllocTensor<half>());
  queue.FreeTensor(queue.template DeQue<half>());
}

TEST(CubeTensor, LiesInTheMemoryOfThePositionThatTheKernelWritesIntoIt) {
  LocalTensor<half> left;
  left.InitBuffer(512, 256);
  left.address_.logicPos = static_cast<uint8_t>(TPosition::A2);
  EXPECT_EQ(left[16].ref().space, Space::L0A);
  EXPECT_EQ(left[16].ref().offset, 544);
  EXPECT_EQ(left[16].GetSize(), 240);
}

TEST(CubePipe, MayReserveEveryBankOfTheFixpipeBufferButUseOnlyTheFirst) {
  const auto findings_of = [](uint32_t reserved, uint32_t written_at) {
    Rig rig({.check = true});
    rig.run(CoreKind::AIC, [&] {
      TPipe pipe;
      TBuf<TPosition::C2PIPE2GM> buffer;
      pipe.InitBuffer(buffer, reserved);
      DataCopy(buffer.Get<uint64_t>()[written_at / sizeof(uint64_t)], LocalTensor<uint64_t>(TPosition::C1, 0, 16),
               DataCopyParams(1, 1, 0, 0));
    });
    return rig.findings();
  };
  EXPECT_THAT(findings_of(7_KiB, 0), ElementsAre());
  EXPECT_THAT(findings_of(8_KiB, 0), ElementsAre(IsWarning(FindingKind::OutOfBounds, "bytes of FB")));
  EXPECT_THAT(findings_of(7_KiB, 2_KiB), ElementsAre(IsError(FindingKind::OutOfBounds)));
}

TEST(CubePipe, HoldsThreeFlagsForItsWholeLifeAndDropsVectorWork) {
  const auto log = aic_log_of([](TPipe& pipe) {
    use_queue<TPosition::VECIN>(pipe);
    LocalTensor<float>(TPosition::VECCALC, 0, 8).SetValue(0, 1);
    AscendC::SetFlag<HardEvent::V_MTE3>(0);
    pipe.Reset();
    EXPECT_EQ(pipe.FetchEventID(HardEvent::M_MTE1), 3);
  });
  EXPECT_THAT(log, ElementsAre("set M_MTE1 0", "set M_MTE1 1", "set M_MTE1 2", "wait M_MTE1 0", "wait M_MTE1 1",
                               "wait M_MTE1 2", "barrier ALL"));
}

TEST(CubePipe, EachPositionOrdersItsOwnPipes) {
  EXPECT_THAT(aic_log_of(use_queue<TPosition::B1>), IsSupersetOf({"set MTE2_MTE1 0", "set MTE1_MTE2 0"}));
  EXPECT_THAT(aic_log_of(use_queue<TPosition::A2>), IsSupersetOf({"set MTE1_M 0", "set M_MTE1 3"}));
  EXPECT_THAT(aic_log_of(use_queue<TPosition::C2>), IsSupersetOf({"set MTE1_M 0", "set M_MTE1 3"}));
  EXPECT_THAT(aic_log_of(use_queue<TPosition::CO1>), IsSupersetOf({"set M_FIX 0", "set FIX_M 0"}));
  EXPECT_THAT(aic_log_of(use_queue<TPosition::C2PIPE2GM>), IsSupersetOf({"set MTE1_FIX 0", "set FIX_MTE1 0"}));
}

TEST(CubePipe, TscmBuffersComeFromTheTopOfL1) {
  aic_log_of([](TPipe& pipe) {
    TSCM<TPosition::GM> queue;
    pipe.InitBuffer(queue, 1, 1024);
    EXPECT_EQ(queue.AllocTensor<half>().GetPhyAddr(), 511 * 1024);
  });
}

}  // namespace
}  // namespace ascemu::test
