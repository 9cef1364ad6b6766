#include "emu/machine/machine.h"

#include <algorithm>
#include <numeric>

#include "emu/base/sites.h"
#include "emu/machine/core.h"
#include "isa/model/insn/vector/lanewise.h"
#include "tests/support/findings.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

using enum Pipe;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Mnemonics final : public Observer {
 public:
  void after(const Step& step, const Core& /*core*/) override { seen.emplace_back(step.insn.mnemonic()); }
  std::vector<std::string> seen;
};

// Loads 32 ones, adds 1 and stores them, with or without the flag after the load.
std::vector<uint8_t> load_add_store(const char* schedule, bool with_flag) {
  Rig rig({.schedule = schedule});
  const Ref in = Rig::gm_ref(rig.gm(std::vector<uint8_t>(32, 1)));
  const Ref out = Rig::gm_ref(rig.allocate(32));
  rig.run(CoreKind::AIV, [&] {
    issue(Probe{MTE2, ub(0), in});
    if (with_flag) order(MTE2, V);
    issue(Probe{V, ub(32), ub(0), 32, 1});
    order(V, MTE3);
    issue(Probe{MTE3, out, ub(32)});
  });
  return rig.read<uint8_t>(out, 32);
}

TEST(Pipes, EveryScheduleGivesTheSameBytesForCorrectCode) {
  for (const char* schedule : {"program", "late", "random:1", "random:2", "random:3"}) {
    EXPECT_THAT(load_add_store(schedule, true), Each(2)) << schedule;
  }
}

TEST(Pipes, TheLateScheduleTurnsAMissingFlagIntoWrongNumbers) {
  EXPECT_THAT(load_add_store("program", false), Each(2));
  EXPECT_THAT(load_add_store("late", false), Each(static_cast<int>(kPoisonByte) + 1));
}

TEST(Pipes, AWaitIssuedAheadOfItsSetHoldsBackOnlyItsOwnPipe) {
  Rig rig;
  const Ref in = Rig::gm_ref(rig.gm(std::vector<uint8_t>(32, 7)));
  const LaunchEnd end = rig.run(CoreKind::AIV, [&] {
    wait(MTE2, V);
    issue(Probe{V, ub(32), ub(0), 32, 1});
    issue(Probe{MTE2, ub(0), in});
    set(MTE2, V);
  });
  EXPECT_EQ(end, LaunchEnd::Completed);
  EXPECT_THAT(rig.read<uint8_t>(ub(32), 32), Each(8));
}

TEST(AutoSync, OrdersVectorCallsAndScalarReadsOfTensorsAndNothingElse) {
  Rig rig;
  Mnemonics stream;
  rig.observe(stream);
  const Ref in = Rig::gm_ref(rig.allocate(32));
  rig.run(CoreKind::AIV, [&] {
    issue(Probe{MTE2, tensor(ub(0)), tensor(in)});
    issue(Probe{V, tensor(ub(32)), tensor(ub(0))});
    issue(Probe{V, tensor(ub(64)), tensor(ub(32))});
    issue(Probe{V, ub(96), ub(64)});
    get(ub(64));
    get(tensor(ub(64)));
    get(tensor(ub(68)));
  });
  EXPECT_THAT(stream.seen, ElementsAre("probe", "probe", "pipe_barrier", "probe", "probe", "load", "set_flag",
                                       "wait_flag", "load", "load"));
}

TEST(Blocks, MoreBlocksThanCoresRunInWavesAndEachRunsOnce) {
  Rig rig({.threads = 2});
  const Ref out = Rig::gm_ref(rig.gm(std::vector<uint32_t>(1000)));
  rig.launch({.blocks = 1000}, [&](CoreKind) {
    const Ref own = out + 4 * this_block().block;
    put(own, get(own) + this_block().block);
  });
  std::vector<uint32_t> expected(1000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(rig.read<uint32_t>(out, 1000), expected);
}

TEST(Blocks, UnsynchronisedSmallWritesLandInTheSameOrderOnAnyNumberOfThreads) {
  const auto race = [](unsigned threads) {
    Rig rig({.threads = threads, .audit_footprints = false});
    const Ref word = Rig::gm_ref(rig.gm(std::vector<uint32_t>{1}));
    rig.launch({.blocks = 48}, [&](CoreKind) {
      for (uint32_t i = 0; i < 20; ++i) {
        for (uint32_t work = 0; work < 40 * (this_block().block % 7); ++work) issue(Probe{V, ub(0), ub(32)});
        put(word, get(word) * 31 + this_block().block);
      }
    });
    return rig.read<uint32_t>(word, 1).front();
  };
  EXPECT_EQ(race(1), race(2));
  EXPECT_EQ(race(1), race(5));
}

TEST(CrossCore, TheCubeWaitsForBothOfItsVectorCores) {
  Rig rig({.threads = 2});
  const Ref words = Rig::gm_ref(rig.gm(std::vector<uint32_t>(6)));
  rig.launch({.blocks = 2, .cube_ratio = 1, .vector_ratio = 2, .mixed = true}, [&](CoreKind kind) {
    const Ref group = words + 12 * this_block().block;
    if (kind == CoreKind::AIC) {
      issue(CrossWait{S, 3});
      return put(group, get(group + 4) + get(group + 8));
    }
    for (uint32_t i = 0; i < 5000 * this_block().sub_block; ++i) issue(Barrier{V});
    put(group + 4 + 4 * this_block().sub_block, 10 * this_block().block + this_block().sub_block + 1);
    issue(CrossSet{CrossMode::CubeAndVectors, MTE3, 3});
  });
  EXPECT_THAT(rig.read<uint32_t>(words, 6), ElementsAre(3, 1, 2, 23, 11, 12));
}

TEST(Polling, AChainOfPollsFinishesWithoutBurningSlices) {
  Rig rig({.threads = 2});
  const Ref turn = Rig::gm_ref(rig.gm(std::vector<uint32_t>{47}));
  const LaunchEnd end = rig.launch({.blocks = 48}, [&](CoreKind) {
    const uint32_t own = this_block().block;
    while (get(turn) != own) {
    }
    put(turn, own - 1);
  });
  EXPECT_EQ(end, LaunchEnd::Completed);
  EXPECT_THAT(rig.read<int32_t>(turn, 1), ElementsAre(-1));
  EXPECT_LT(rig.machine().executed(), 48 * 48 * 10);
}

TEST(Polling, ALoopThatRereadsItsBoundIsNoPoll) {
  Rig rig;
  const Ref bound = Rig::gm_ref(rig.gm(std::vector<uint32_t>{20000}));
  uint32_t iterations = 0;
  const LaunchEnd end = rig.run(CoreKind::AIV, [&] {
    uint32_t i = 0;
    while (i < get(bound)) ++i;
    iterations = i;
  });
  EXPECT_EQ(end, LaunchEnd::Completed);
  EXPECT_EQ(iterations, 20000);
}

TEST(Polling, ALoopWhoseOnlyProgressIsInUbIsNoPoll) {
  Rig rig;
  const LaunchEnd end = rig.run(CoreKind::AIV, [&] {
    const Ref count = raw_ref(Space::UB, 0), done = raw_ref(Space::UB, 32);
    const auto on_vector = [](LaneOp op, const Ref& dst, const Ref& src, uint32_t scalar) {
      issue(LaneWise{.op = op,
                     .dst_type = DType::I32,
                     .src_type = DType::I32,
                     .mask = LaneMask::counted(1),
                     .dst = {dst},
                     .src0 = {src},
                     .scalar = scalar});
    };
    put(count, 0);
    do {
      on_vector(LaneOp::Adds, count, count, 1);
      on_vector(LaneOp::ShiftRight, done, count, 9);
    } while (get(done) == 0);
    EXPECT_EQ(get(count), 512);
  });
  EXPECT_EQ(end, LaunchEnd::Completed);
}

TEST(Deadlock, APollThatNobodyAnswersIsOne) {
  Rig rig;
  const Ref word = Rig::gm_ref(rig.gm(std::vector<uint32_t>{0}));
  const LaunchEnd end = rig.launch({.blocks = 3}, [&](CoreKind) {
    while (get(word) == 0) put(word, 0);
  });
  EXPECT_EQ(end, LaunchEnd::Deadlock);
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Deadlock, "polls for ever")));
}

TEST(Deadlock, NamesTheSetThatWentTheOtherWay) {
  Rig rig;
  rig.run(CoreKind::AIV, [] {
    set(V, MTE2, 2);
    wait(MTE2, V, 2);
  });
  ASSERT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Deadlock, "V waits for MTE2_V id 2")));
  EXPECT_THAT(rig.findings()[0].parties.at(1).label, HasSubstr("near miss: this sets V_MTE2 id 2"));
}

TEST(Deadlock, ShowsTheCycle) {
  Rig rig;
  rig.run(CoreKind::AIV, [] {
    wait(MTE2, V);
    wait(V, MTE2);
    set(MTE2, V);
    set(V, MTE2);
  });
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Deadlock, "aiv0 V -> aiv0 MTE2 -> aiv0 V")));
}

TEST(Deadlock, AMeetingOfMoreBlocksThanCoresIsOne) {
  Rig rig;
  rig.launch({.blocks = 49}, [](CoreKind) { issue(CrossSet{CrossMode::AllOfKind, MTE3, 0}); });
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Deadlock, "only 48 run at a time")));
}

TEST(Bounds, AnAccessPastUbStopsTheLaunch) {
  Rig rig;
  EXPECT_EQ(rig.run(CoreKind::AIV, [] { issue(Probe{V, ub(192_KiB - 32), ub(0), 96}); }), LaunchEnd::Fault);
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::OutOfBounds, "64 bytes past the end of UB")));
}

TEST(Bounds, TheAllocatorsPaddingMayOnlyRoundUpAStore) {
  for (const int64_t offset : {0, 20}) {
    Rig rig;
    const Ref five_floats = Rig::gm_ref(rig.allocate(20));
    rig.launch({.arguments = {{"x", five_floats.offset}}}, [&](CoreKind) {
      issue(Probe{MTE2, ub(0), five_floats + offset});
      issue(Probe{MTE3, five_floats + offset, ub(0)});
    });
    const char* words = offset == 0 ? "argument 'x', 12 bytes past" : "argument 'x', 32 bytes past";
    EXPECT_THAT(rig.findings(), ElementsAre(IsWarning(FindingKind::OutOfBounds, words),
                                            offset == 0 ? IsWarning(FindingKind::OutOfBounds, words)
                                                        : IsError(FindingKind::OutOfBounds, words)));
  }
}

TEST(Bounds, AnOverrunIsAnErrorAfterWhichTheLaunchGoesOnUnlessItLeavesThePage) {
  for (const int64_t offset : {int64_t{64}, int64_t{1} << 20, int64_t{1} << 21}) {
    for (const bool stores : {false, true}) {
      Rig rig({.check = true});
      const Ref past = Rig::gm_ref(rig.allocate(20)) + offset;
      const LaunchEnd end =
          rig.run(CoreKind::AIV, [&] { issue(stores ? Probe{MTE3, past, ub(0)} : Probe{MTE2, ub(0), past}); });
      EXPECT_EQ(end, offset < 1 << 21 ? LaunchEnd::Completed : LaunchEnd::Fault);
      EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::OutOfBounds, "past its 20 bytes")));
    }
  }
}

TEST(Bounds, AStrideThatHopsBetweenAllocationsIsAWarningUntilOneIsFreed) {
  Rig rig;
  const Ref first = Rig::gm_ref(rig.allocate(32));
  const Ref second = Rig::gm_ref(rig.allocate(32));
  const auto hop = static_cast<uint32_t>(second.offset - first.offset);
  const auto load_both = [&] { issue(Probe{MTE2, ub(0), first, 32, 0, 2, 32, hop}); };
  rig.run(CoreKind::AIV, load_both);
  EXPECT_THAT(rig.findings(), ElementsAre(IsWarning(FindingKind::OutOfBounds, "lands in another allocation")));
  rig.machine().apply({HostEvent::Kind::Free, first.offset});
  rig.run(CoreKind::AIV, load_both);
  EXPECT_THAT(rig.findings(), testing::Contains(IsError(FindingKind::OutOfBounds, "has been freed")));
}

TEST(Bounds, AStoreThatHopsIntoAnotherAllocationIsAnError) {
  Rig rig;
  const Ref first = Rig::gm_ref(rig.allocate(32));
  const auto hop = static_cast<uint32_t>(Rig::gm_ref(rig.allocate(32)).offset - first.offset);
  rig.run(CoreKind::AIV, [&] { issue(Probe{Pipe::MTE3, first, ub(0), 32, 0, 2, hop, 32}); });
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::OutOfBounds, "lands in another allocation")));
}

[[gnu::noinline]] int recurse(int depth) {
  volatile char frame[1024] = {};
  return depth == -1 ? 0 : recurse(depth + 1) + frame[0];
}

TEST(Crashes, EndInAFindingAtTheirLine) {
  Rig rig({.threads = 2});
  const uint32_t line = __LINE__ + 1;
  EXPECT_EQ(rig.launch({.blocks = 8}, [](CoreKind) { *reinterpret_cast<volatile int*>(8) = 1; }), LaunchEnd::Fault);
  EXPECT_EQ(rig.run(CoreKind::AIV, [] { recurse(0); }), LaunchEnd::Fault);
  ASSERT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::OutOfBounds, "crashed"),
                                          IsError(FindingKind::OutOfBounds, "overflowed its stack")));
  EXPECT_EQ(rig.findings()[0].count, 8);
  EXPECT_EQ(rig.sites().stack(rig.findings()[0].parties[0].site).place().line, line);
}

TEST(Kinds, HaveUniqueNamesAndFieldsThatCoverTheirText) {
  for (const InsnKind* kind : all_kinds()) EXPECT_EQ(find_kind(kind->name), kind) << kind->name;
  EXPECT_EQ(disassemble(Insn::of(ScalarStore{{ub(64), 2}, 7})),
            "store at=UB+0x40 bytes=2 bypass_cache=false count=1 value=7");
}

}  // namespace
}  // namespace ascemu::test
