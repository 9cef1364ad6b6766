#include "emu/analysis/replay.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "emu/machine/core.h"
#include "tests/support/findings.h"
#include "tests/trace/open_chunks.h"
#include "tests/trace/recorded_rig.h"

namespace ascemu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<float> floats_at(const Player& player, const Ref& at, size_t count) {
  const auto* first = reinterpret_cast<const float*>(player.machine().gm().base() + at.offset);
  return {first, first + count};
}

void expect_results_of_two_launches(const Trace& trace, const Ref& z) {
  std::vector<float> expected(3 * kTileFloats);
  for (size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<float>(i % 64 == 0 ? i >> 6 : 4 * i);
  expected[2] = -10;
  Player player(trace);
  player.play();
  EXPECT_EQ(floats_at(player, z, expected.size()), expected);
  EXPECT_TRUE(replay(trace).matches());
}

TEST(Replay, CoversSeveralLaunchesHostCopiesAndScalarStoresInEveryOrder) {
  for (const char* schedule : {"program", "late", "random:5"}) {
    RecordedRig rig({}, 1, schedule);
    const Ref z = run_two_launches(rig);
    const Trace trace(rig.close());
    EXPECT_EQ(trace.launches().size(), 2);
    expect_results_of_two_launches(trace, z);
  }
}

TEST(Replay, AFilteredTraceBringsWhatTheLaunchesLeftOutHadWritten) {
  for (const LaunchFilter& filter : {LaunchFilter{.kernels = {"sec*d"}}, LaunchFilter{.numbers = {{1, 5}}}}) {
    RecordedRig rig(filter);
    const Ref z = run_two_launches(rig);
    const Trace trace(rig.close());
    ASSERT_EQ(trace.launches().size(), 1);
    EXPECT_EQ(trace.launches()[0].number, 1);
    expect_results_of_two_launches(trace, z);
  }
}

TEST(Replay, AFilteredTraceBringsWhatTheLaunchesLeftOutHadLeftInUb) {
  RecordedRig rig({.kernels = {"reads"}});
  const Ref z = Rig::gm_ref(rig.allocate(32));
  rig.launch_named("writes", 1, [] { issue(ScalarStore{{ub_at(4)}, std::bit_cast<uint32_t>(7.0F)}); });
  rig.launch_named("reads", 1, [&] { copy_bytes(z, ub_at(0), 32); });
  const Trace trace(rig.close());
  Player player(trace);
  player.play();
  EXPECT_THAT(floats_at(player, z + 4, 1), ElementsAre(7));
}

TEST(Replay, ARaceBetweenCoresGivesTheSameTraceOnOneAndTwoThreadsAndIsFoundAgain) {
  std::vector<std::string> files;
  for (const unsigned threads : {1, 2}) {
    RecordedRig rig({}, threads);
    const Ref x = Rig::gm_ref(rig.gm(std::vector<float>(1024, 1)));
    rig.launch_named("racy", 8, [&] {
      copy_bytes(ub_at(0), x, 4096);
      hand_over(Pipe::MTE2, Pipe::V);
      issue(on_tile(LaneOp::Add));
      hand_over(Pipe::V, Pipe::MTE3);
      copy_bytes(x, ub_at(0), 4096);
    });
    files.push_back(read_file(rig.close()));
    const Replay played = replay(Trace(rig.path()));
    EXPECT_TRUE(played.matches());
    EXPECT_THAT(played.findings, testing::Contains(IsError(FindingKind::Race)));
  }
  EXPECT_EQ(files[0], files[1]);
}

TEST(Replay, AFindingThatTheRunLackedOrThatIsGoneIsADifferenceUntilTheTraceIsUpdated) {
  RecordedRig rig;
  rig.launch_named("leaks", 1, [] { issue(SetFlag{{Pipe::V, Pipe::MTE3, 0}}); });
  std::vector<OpenChunk> chunks = read_chunks(rig.close());
  const Finding invented{FindingKind::Misaligned, Severity::Error, "invented", "", {{.core = CoreId{}}}};
  chunks.back().bytes = encode_record(EndRecord{.launches_run = 1, .findings = {invented}});
  write_chunks(rig.path(), chunks);

  const Replay played = replay(Trace(rig.path()));
  EXPECT_THAT(played.appeared, ElementsAre(testing::Field(&Finding::kind, FindingKind::FlagMisuse)));
  EXPECT_THAT(played.vanished, ElementsAre(IsError(FindingKind::Misaligned, "invented")));
  update_trace(Trace(rig.path()), rig.path());
  EXPECT_TRUE(replay(Trace(rig.path())).matches());
}

// Has one instruction recorded as another.
class Forger final : public Observer {
 public:
  Forger(Recorder& recorder, StepId target, const LaneWise& forged)
      : recorder_(recorder), target_(target), forged_(forged) {}

  bool serial() const override { return true; }
  void host(const HostEvent& event, const Machine& machine) override { recorder_.host(event, machine); }
  void launch_begin(const Machine& machine) override { recorder_.launch_begin(machine); }
  void block_begin(const Core& core) override { recorder_.block_begin(core); }
  void after(const Step& step, const Core& core) override {
    recorder_.after({step.id, step.pipe, step.site, step.id == target_ ? Insn::of(forged_) : step.insn, step.touched},
                    core);
  }
  void launch_end(const Machine& machine, LaunchEnd end) override { recorder_.launch_end(machine, end); }

 private:
  Recorder& recorder_;
  StepId target_;
  LaneWise forged_;
};

Mismatch mismatch_of_forged(StepId target, const LaneWise& forged) {
  const TemporaryFolder folder;
  const SiteTable sites;
  const Sources sources(Sources::Origin::Added);
  Recorder recorder({folder / "forged.atrace", {"910B2", false}}, sites, sources);
  Forger forger(recorder, target, forged);
  Rig rig({.audit_footprints = false});
  rig.observe(forger);
  rig.launch({.kernel = "negates", .blocks = 2}, [](CoreKind) {
    for (int i = 0; i < 2000; ++i) issue(on_tile(LaneOp::Max));
  });
  recorder.close({});
  return replay(Trace(folder / "forged.atrace")).mismatch.value();
}

TEST(Replay, NamesTheOneInstructionOfThousandsThatWasAltered) {
  for (const StepId target : {StepId{0, 1}, StepId{0, 700}, StepId{1, 1234}, StepId{1, 2000}}) {
    const Mismatch mismatch = mismatch_of_forged(target, on_tile(LaneOp::Sub));
    EXPECT_EQ(mismatch.kind, Mismatch::Kind::Result);
    EXPECT_EQ(mismatch.party.step, target);
    EXPECT_THAT(mismatch.instruction, HasSubstr("vsub"));
  }
  LaneWise outside = on_tile(LaneOp::Max);
  outside.dst = {ub_at(192_KiB)};
  EXPECT_EQ(mismatch_of_forged({1, 5}, outside).kind, Mismatch::Kind::NowFaults);
}

TEST(Replay, SnapshotsGoBackwardsAndForwardsAcrossLaunches) {
  RecordedRig rig({}, 1, "late");
  const Ref z = run_two_launches(rig);
  const Trace trace(rig.close());
  Player player(trace, {.snapshots = true});
  std::vector<std::shared_ptr<const Player::Snapshot>> snapshots;
  for (; !player.done(); player.step()) snapshots.push_back(player.save());
  const std::vector<float> results = floats_at(player, z, 3 * kTileFloats);
  std::shuffle(snapshots.begin(), snapshots.end(), std::minstd_rand(1));
  for (const auto& snapshot : snapshots) {
    player.restore(*snapshot);
    player.play();
    ASSERT_FALSE(player.mismatch());
    ASSERT_EQ(floats_at(player, z, results.size()), results);
  }
}

// Changes the description of the lane-wise kind, as if another release had written the trace.
std::string use_with_lanewise_as(const std::function<void(KindRecord&)>& change) {
  RecordedRig rig;
  run_two_launches(rig);
  std::vector<OpenChunk> chunks = read_chunks(rig.close());
  for (OpenChunk& chunk : chunks) {
    if (chunk.kind != ChunkKind::InsnKind) continue;
    RecordBudget budget;
    auto kind = decode_record<KindRecord>(chunk.bytes, budget);
    if (kind.name == LaneWise::kName) change(kind);
    chunk.bytes = encode_record(kind);
  }
  write_chunks(rig.path(), chunks);
  const std::string refusal = use_trace(rig.path());
  return refusal.empty() && replay(Trace(rig.path())).matches() ? "matches" : refusal;
}

TEST(OtherReleases, OperandsAndEnumeratorsMayComeAndGoWhileTheTraceDoesNotUseThem) {
  EXPECT_EQ(use_with_lanewise_as([](KindRecord& it) { it.fields.pop_back(); }), "matches");
  EXPECT_EQ(use_with_lanewise_as([](KindRecord& it) { it.fields.push_back({"novel", 3}); }), "matches");
  EXPECT_EQ(use_with_lanewise_as([](KindRecord& it) { it.fields[0].enumerators.emplace_back("Novel"); }), "matches");
  EXPECT_THAT(use_with_lanewise_as([](KindRecord& it) { it.name = "novel"; }),
              HasSubstr("needs a newer ascemu: this one does not know the instruction 'novel'"));
}

TEST(OtherReleases, ARecordMayLackItsLastMembersOrHaveMore) {
  RecordBudget budget;
  const std::string bytes = encode_record(EndRecord{.launches_run = 9, .between_launches = false});
  EXPECT_TRUE(decode_record<EndRecord>(bytes.substr(0, 1), budget).between_launches);
  EXPECT_EQ(decode_record<EndRecord>(bytes + "more", budget).launches_run, 9);
}

}  // namespace
}  // namespace ascemu::test
