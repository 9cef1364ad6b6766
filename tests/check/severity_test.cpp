// An error if some legal order or earlier content can change a value that is used; otherwise a warning.

#include <numeric>

#include "emu/machine/machine.h"
#include "tests/support/findings.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

// Each of two blocks copies `bytes` of the input to the same place in the output, the second from `step` on. The
// second block's copy of the input has one byte changed, if `spoilt` is given.
std::vector<Finding> overlapping_stores(const char* schedule, uint32_t bytes, uint32_t step, int spoilt = -1) {
  Rig rig({.threads = 2, .schedule = schedule, .check = true});
  std::vector<uint8_t> values(bytes + step);
  std::iota(values.begin(), values.end(), 1);
  const Ref first = Rig::gm_ref(rig.gm(values));
  const Ref out = Rig::gm_ref(rig.gm(values));
  if (spoilt >= 0) ++values[spoilt];
  const Ref second = Rig::gm_ref(rig.gm(values));
  rig.launch({.blocks = 2}, [&](CoreKind) {
    const uint32_t start = this_block().block * step;
    issue(Probe{Pipe::MTE2, ub(0), (this_block().block == 0 ? first : second) + start, bytes});
    issue(BarrierAll{});
    issue(Probe{Pipe::MTE3, out + start, ub(0), bytes});
  });
  return rig.findings();
}

TEST(Severities, UnorderedStoresAreAWarningOnlyIfEverySharedByteIsTheSame) {
  const auto warns = testing::ElementsAre(IsWarning(FindingKind::Race, "the same bytes"));
  const auto fails = testing::ElementsAre(IsError(FindingKind::Race));
  for (const char* schedule : {"program", "late"}) {
    for (const auto& [bytes, step] : {std::pair(32, 0), {32, 20}, {8192, 0}, {8192, 4000}, {8192, 8180}}) {
      SCOPED_TRACE(testing::Message() << schedule << ", " << bytes << " bytes, step " << step);
      EXPECT_THAT(overlapping_stores(schedule, bytes, step), warns);
      for (const int spoilt : {step, (step + bytes) / 2, bytes - 1}) {
        EXPECT_THAT(overlapping_stores(schedule, bytes, step, spoilt), fails);
      }
    }
    EXPECT_THAT(overlapping_stores(schedule, 8192, 4000, 8192), warns);
  }
}

TEST(Severities, ScalarStoresOfOneValueAreAWarningUnlessTheirLineHoldsOtherStores) {
  for (const char* schedule : {"program", "late"}) {
    for (const uint32_t also_stores : {0, 1, 2}) {
      Rig rig({.schedule = schedule, .check = true});
      const Ref line = Rig::gm_ref(rig.gm(std::vector<uint32_t>(16)));
      rig.launch({.blocks = 2}, [&](CoreKind) {
        issue(ScalarStore{{line, 4}, 7});
        if (this_block().block == also_stores) issue(ScalarStore{{line + 8, 4}, 9});
      });
      EXPECT_THAT(rig.findings(), testing::Contains(IsWarning(FindingKind::Race)));
      EXPECT_THAT(rig.findings(), testing::Contains(IsError(FindingKind::StaleCache)).Times(also_stores < 2 ? 1 : 0));
    }
  }
}

TEST(Severities, BlocksThatAllStoreTheSameIntoALineCannotUndoOneAnother) {
  for (const char* schedule : {"program", "late"}) {
    // Block 1 stores as the others do, or another last value, or leaves the last store out.
    for (const uint64_t last_of_block_1 : {9, 5, 0}) {
      Rig rig({.schedule = schedule, .check = true});
      const Ref line = Rig::gm_ref(rig.gm(std::vector<uint32_t>(16)));
      rig.launch({.blocks = 3}, [&](CoreKind) {
        issue(ScalarStore{{line, 4}, 7});
        issue(ScalarStore{{line + 20, 4}, 8});
        const uint64_t last = this_block().block == 1 ? last_of_block_1 : 9;
        if (last != 0) issue(ScalarStore{{line + 40, 4}, last});
      });
      EXPECT_THAT(rig.findings(), testing::Contains(IsWarning(FindingKind::Race)));
      EXPECT_EQ(testing::Value(rig.findings(), testing::Contains(IsError(FindingKind::StaleCache))),
                last_of_block_1 != 9);
    }
  }
}

TEST(Severities, AScalarReadThatACopyMayOvertakeIsAnError) {
  Rig rig({.check = true});
  const Ref in = Rig::gm_ref(rig.gm(std::vector<uint8_t>(32, 1)));
  rig.run(CoreKind::AIV, [&] {
    for (int i = 0; i < 2; ++i) {
      issue(Probe{Pipe::MTE2, ub(0), in});
      order(Pipe::MTE2, Pipe::S);
      get(ub(0));
    }
  });
  ASSERT_THAT(rig.findings(), testing::ElementsAre(IsError(FindingKind::Race, "which S reads")));
  EXPECT_THAT(rig.findings()[0].fix, testing::HasSubstr("S_MTE2"));
}

TEST(Severities, AScalarReadThatAVectorCallOverwritesIsAWarning) {
  Rig rig({.check = true});
  const Ref in = Rig::gm_ref(rig.gm(std::vector<uint8_t>(32, 1)));
  rig.run(CoreKind::AIV, [&] {
    issue(Probe{Pipe::MTE2, ub(0), in});
    issue(BarrierAll{});
    get(ub(0));
    issue(Probe{Pipe::V, ub(0), ub(0)});
  });
  ASSERT_EQ(rig.findings().size(), 1);
  EXPECT_EQ(rig.findings()[0].kind, FindingKind::Race);
  EXPECT_EQ(rig.findings()[0].severity, Severity::Warning);
}

// What the host is told when it reads fresh GM after the kernel.
template <class Body>
std::vector<Finding> after_reading_fresh_gm(Body body) {
  Rig rig({.check = true});
  const Ref ones = Rig::gm_ref(rig.gm(std::vector<uint8_t>(32, 1)));
  const Ref fresh = Rig::gm_ref(rig.allocate(32));
  rig.run(CoreKind::AIV, [&] {
    issue(Probe{Pipe::MTE2, ub(0), ones});
    issue(BarrierAll{});
    body(fresh);
  });
  rig.read<uint8_t>(fresh, 32);
  return rig.findings();
}

TEST(Severities, AResultThatRestsOnFreshGmIsAnErrorAndPaddingIsAWarning) {
  using testing::ElementsAre;
  const auto adds_atomically = [](const Ref& to) {
    issue(Probe{.on = Pipe::MTE3, .dst = to, .src = ub(0), .atomic = true});
  };
  const auto adds_in_ub = [](const Ref& to) {
    issue(Probe{Pipe::MTE2, ub(0), to, 32, 1});
    issue(BarrierAll{});
    issue(Probe{Pipe::MTE3, to, ub(0)});
  };
  const auto leaves_a_tail = [](const Ref& to) { issue(Probe{Pipe::MTE3, to, ub(0), 20}); };
  const auto stores_a_padded_tile = [](const Ref& to) { issue(Probe{Pipe::MTE3, to, ub(12)}); };
  EXPECT_THAT(after_reading_fresh_gm(adds_atomically),
              ElementsAre(IsError(FindingKind::Uninitialized, "nothing had cleared them")));
  EXPECT_THAT(after_reading_fresh_gm(adds_in_ub), ElementsAre(IsError(FindingKind::Uninitialized, "from GM bytes")));
  EXPECT_THAT(after_reading_fresh_gm(leaves_a_tail), ElementsAre(IsWarning(FindingKind::Uninitialized)));
  EXPECT_THAT(after_reading_fresh_gm(stores_a_padded_tile), ElementsAre(IsWarning(FindingKind::Uninitialized)));
}

TEST(Severities, AnUninitialisedScalarIsAnErrorExceptInALoopOverATile) {
  const auto findings_of = [](bool from_gm, bool stores, bool publishes = false) {
    Rig rig({.check = true});
    const Ref from = from_gm ? Rig::gm_ref(rig.allocate(32)) : ub(0);
    const Ref out = Rig::gm_ref(rig.allocate(32));
    rig.run(CoreKind::AIV, [&] {
      const uint32_t value = get(from);
      if (stores) put(ub(64), value);
      if (publishes) put(out, value);
    });
    return rig.findings();
  };
  EXPECT_THAT(findings_of(false, false), testing::ElementsAre(IsError(FindingKind::Uninitialized)));
  EXPECT_THAT(findings_of(false, true), testing::ElementsAre(IsWarning(FindingKind::Uninitialized)));
  EXPECT_THAT(findings_of(false, true, true), testing::ElementsAre(IsError(FindingKind::Uninitialized)));
  EXPECT_THAT(findings_of(true, true), testing::ElementsAre(IsError(FindingKind::Uninitialized)));
}

}  // namespace
}  // namespace ascemu::test
