// The short path must give what decoding and searching for each step gives.

#include <fmt/core.h>

#include <random>
#include <set>

#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/cube/img2col.h"
#include "isa/model/insn/cube/load.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/reorder/reduce.h"
#include "isa/model/insn/vector/lanewise.h"
#include "tests/support/findings.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"
#include "tests/support/sites.h"

namespace ascemu::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// It needs no step, so the short path shows it only those that touch GM.
class ShortSteps final : public Observer {
 public:
  bool needs_every_step() const override { return false; }
  void issued(const Step& /*step*/, const Core& /*core*/) override { ++seen_; }
  void rejected(const Step& /*step*/, const Core& /*core*/) override { ++seen_; }
  uint64_t count(const Machine& machine) const {
    uint64_t issued = 0;
    for (const Core* core : machine.cores()) issued += core->issued();
    return issued - seen_;
  }

 private:
  uint64_t seen_ = 0;
};

constexpr uint32_t kSlots = 10;
constexpr uint32_t kSlotBytes = 320;
constexpr uint32_t kIterations = 70;
constexpr uint32_t kGmBytes = 8 * kIterations * kSlotBytes;

// Takes the number of the iteration.
using Action = std::function<void(uint32_t)>;

// A loop that is usually right, one change to one of its iterations, and careless work after it.
class RandomLoop {
 public:
  RandomLoop(uint32_t seed, const Ref& in, const Ref& out, bool mutexes)
      : random_(seed), in_(in), out_(out), mutexes_(mutexes) {
    for (uint32_t i = 0, count = 1 + pick(6); i < count; ++i) add_guarded_work();
    changed_iteration_ = kIterations / 2 + pick(kIterations);
    changed_step_ = pick(iteration_.size());
    change_ = pick(2) == 0 ? work(any_pipe()) : [](uint32_t) {};
    last_step_ = pick(iteration_.size() + 1);
    for (uint32_t i = 0, count = pick(5); i < count; ++i) epilogue_.push_back(work(any_pipe()));
  }

  void run() const {
    const Ref fill = in_ + (kGmBytes - kSlotBytes * kSlots);
    issue(Probe{Pipe::MTE2, ub(0), fill, kSlotBytes * (kSlots - 1)});
    issue(DefineBuffer{{}, Space::UB, 0, kSlotBytes, BufferOwner::Queue});
    issue(BarrierAll{});
    for (const Flag& flag : carried_) issue(SetFlag{flag});
    for (uint32_t iteration = 0; iteration <= kIterations; ++iteration) {
      for (size_t i = 0; i < (iteration == kIterations ? last_step_ : iteration_.size()); ++i) {
        const bool changed = iteration == changed_iteration_ && i == changed_step_;
        at_site(changed ? 0 : i + 1, [&] { (changed ? change_ : iteration_[i])(iteration); });
      }
    }
    for (size_t i = 0; i < epilogue_.size(); ++i) at_site(i, [&] { epilogue_[i](kIterations - 1 - i); });
    // Shows where poison has got to.
    issue(BarrierAll{});
    for (uint32_t number = 0; number < kSlots; ++number) at_site(number, [&] { get(ub(number * kSlotBytes + 100)); });
  }

 private:
  uint32_t pick(size_t count) { return random_() % count; }
  Pipe any_pipe() { return std::array{Pipe::V, Pipe::V, Pipe::V, Pipe::MTE2, Pipe::MTE3, Pipe::S}[pick(6)]; }
  template <class Instruction>
  void add(const Instruction& insn) {
    iteration_.emplace_back([insn](uint32_t) { issue(insn); });
  }

  // The last slot starts uninitialised, and the first is a queue's buffer.
  Ref slot() {
    const uint32_t number = pick(4) == 0 ? kSlots - 1 : pick(kSlots);
    Ref ref = pick(2) == 0 ? tensor(ub(number * kSlotBytes)) : ub(number * kSlotBytes);
    if (number == 0) ref.buffer_end = kSlotBytes;
    return ref;
  }

  Action work(Pipe pipe) {
    const int64_t start = pick(4) * kIterations * kSlotBytes + (pick(8) == 0 ? 0 : kSlotBytes * 4);
    const int64_t step = pick(8) == 0 ? pick(kSlotBytes) : kSlotBytes;
    const int64_t per_block = pick(6) == 0 ? 0 : 4 * kIterations * kSlotBytes - 4 * kSlotBytes;
    const auto in_gm = [=](const Ref& array, uint32_t iteration) {
      return tensor(array + (start + iteration * step + this_block().block * per_block) % (kGmBytes - kSlotBytes));
    };
    if (pipe == Pipe::S) {
      if (pick(2) == 0) return [at = slot()](uint32_t iteration) { put(at, iteration); };
      return [at = slot(), global = pick(4) == 0, in_gm, this](uint32_t iteration) {
        get(global ? in_gm(out_, iteration) : at);
      };
    }
    const Probe probe{pipe, slot(), slot(), pick(8) == 0 ? 64 : kSlotBytes};
    return [probe, in_gm, scalar_varies = pick(3) == 0, source = pick(5) == 0 ? out_ : in_, this](uint32_t iteration) {
      Probe now = probe;
      now.addend = scalar_varies ? iteration : 1;
      if (now.on == Pipe::MTE2) now.src = in_gm(source, iteration);
      if (now.on == Pipe::MTE3) now.dst = in_gm(out_, iteration);
      issue(now);
    };
  }

  void add_guarded_work() {
    const Pipe pipe = any_pipe();
    if (pick(8) == 0) add(BarrierAll{});
    for (const Pipe other : {Pipe::V, Pipe::MTE2, Pipe::MTE3, Pipe::S}) {
      if (pick(other == Pipe::S ? 2 : 7) == 0) continue;
      if (other == pipe) {
        if (pipe != Pipe::S) add(Barrier{pipe});
      } else if (mutexes_ && pick(3) == 0) {
        const uint32_t id = pick(2);
        for (const Pipe holder : {other, pipe}) add(GetMutex{{holder, id}}), add(ReleaseMutex{{holder, id}});
      } else if (pick(5) == 0 && carried_.size() < kEventIds - 1) {
        carried_.push_back({other, pipe, static_cast<int32_t>(carried_.size() + 1)});
        add(WaitFlag{carried_.back()});
        add(SetFlag{carried_.back()});
      } else {
        add(SetFlag{{other, pipe}});
        add(WaitFlag{{other, pipe}});
      }
    }
    if (pick(4) == 0) add(SetRegister{Register::MaskMode, pick(2)});
    const bool queued = pick(4) == 0;
    if (queued) add(QueueCall{{}, QueueOp::AllocTensor});
    const std::optional<Flag> around =
        pipe != Pipe::S && pick(4) == 0 ? std::optional(Flag{pipe, Pipe::S}) : std::nullopt;
    if (around) add(SetFlag{*around});
    iteration_.push_back(work(pipe));
    if (around) add(WaitFlag{*around});
    if (queued) add(QueueCall{{}, QueueOp::FreeTensor});
  }

  std::mt19937 random_;
  Ref in_;
  Ref out_;
  bool mutexes_;
  std::vector<Flag> carried_;
  std::vector<Action> iteration_;
  std::vector<Action> epilogue_;
  Action change_;
  uint32_t changed_iteration_ = 0;
  size_t changed_step_ = 0;
  size_t last_step_ = 0;
};

struct LoopOutcome {
  std::vector<std::string> findings;
  std::vector<uint8_t> ub;
  std::vector<uint8_t> gm;
  uint64_t executed = 0;
  uint64_t short_steps = 0;
};

std::string describe(const Finding& finding) {
  std::string text = fmt::format("{} times: {}; {};", finding.count, finding.message, finding.fix);
  for (const Party& party : finding.parties) {
    text += fmt::format(" site {} at step {} of core {}", party.site, party.step.index, party.step.core);
  }
  return text;
}

LoopOutcome run_random_loop(uint32_t seed, bool short_path) {
  const bool mutexes = seed % 4 == 0;
  Rig rig({.chip = mutexes ? "950PR" : "910B2", .check = true, .audit_footprints = false});
  if (!short_path) rig.machine().forbid_short_path();
  ShortSteps watch;
  rig.observe(watch);
  std::vector<uint8_t> numbers(kGmBytes);
  std::ranges::generate(numbers, std::minstd_rand(seed + 1));
  const Ref in = Rig::gm_ref(rig.allocate(kGmBytes));
  const Ref out = Rig::gm_ref(rig.gm(numbers));
  // Some loops run into bytes that the host never wrote.
  const uint32_t gap = seed % 3 == 0 ? (seed % 4 * kIterations + kIterations - 9) * kSlotBytes : 0;
  rig.write(in, std::as_bytes(std::span(numbers).first(gap)));
  rig.write(in + gap + (gap == 0 ? 0 : 40), std::as_bytes(std::span(numbers).subspan(gap + (gap == 0 ? 0 : 40))));

  const RandomLoop loop(seed, in, out, mutexes);
  rig.launch({.blocks = 1 + seed % 2}, [&loop](CoreKind) { loop.run(); });
  LoopOutcome outcome{.ub = rig.read<uint8_t>(ub(0), kSlots * kSlotBytes),
                      .gm = rig.read<uint8_t>(out, kGmBytes),
                      .executed = rig.machine().executed(),
                      .short_steps = watch.count(rig.machine())};
  for (const Finding& finding : rig.findings()) outcome.findings.push_back(describe(finding));
  return outcome;
}

TEST(RandomLoops, GiveTheSameFindingsAndBytesOnEitherPath) {
  size_t with_findings = 0;
  for (uint32_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const LoopOutcome expected = run_random_loop(seed, false);
    const LoopOutcome outcome = run_random_loop(seed, true);
    ASSERT_EQ(expected.short_steps, 0);
    ASSERT_GT(outcome.short_steps, outcome.executed / 4);
    ASSERT_EQ(outcome.findings, expected.findings);
    ASSERT_EQ(outcome.executed, expected.executed);
    ASSERT_TRUE(outcome.ub == expected.ub && outcome.gm == expected.gm);
    with_findings += outcome.findings.empty() ? 0 : 1;
  }
  EXPECT_GT(with_findings, 200);
}

// One instruction of each kind, on operands that wander: onto one another, off their alignment and out of bounds.
LoopOutcome run_wandering(uint32_t seed, bool short_path) {
  constexpr int64_t kRoom = 4096;
  Rig rig({.check = true, .audit_footprints = false});
  if (!short_path) rig.machine().forbid_short_path();
  ShortSteps watch;
  rig.observe(watch);
  std::vector<uint8_t> numbers(kRoom);
  std::ranges::generate(numbers, std::minstd_rand(seed + 1));
  const Ref gm = Rig::gm_ref(rig.gm(numbers));
  std::mt19937 random(seed);
  rig.run(CoreKind::AIV, [&] {
    issue(BurstCopy{{ub(0), gm, 1, kRoom}});
    const int64_t top = this_block().chip->generation.bytes[Space::UB];
    const auto on_chip = [&] {
      const uint32_t luck = random() % 2000;
      Ref at = ub(luck == 0 ? 4 : luck == 1 ? top - kBlockBytes : random() % 96 * kBlockBytes);
      at.buffer_end = luck < 100 ? 1024 : 0;
      return at;
    };
    const LaneMask mask = seed % 3 == 0 ? LaneMask{MaskMode::Bits, 2, 0xff0f0, 0} : LaneMask::counted(1 + seed % 200);
    const LaneOp op = std::array{LaneOp::Add, LaneOp::Adds, LaneOp::ShiftLeft}[seed / 3 % 3];
    for (uint32_t i = 0; i < 100; ++i) {
      issue(BarrierAll{});
      const Ref dst = on_chip();
      issue(LaneWise{.op = op,
                     .dst_type = DType::I32,
                     .src_type = DType::I32,
                     .mask = mask,
                     .dst = {dst},
                     .src0 = {random() % 4 == 0 ? dst : on_chip()},
                     .src1 = {op == LaneOp::Add ? on_chip() : Ref{}},
                     .scalar = random() % 500 == 0 ? 40 : random() % 3});
      issue(BarrierAll{});
      VReduce sum;
      sum.type = DType::F32;
      sum.dst = on_chip();
      sum.src.at = on_chip();
      issue(sum);
      issue(BarrierAll{});
      const AtomicMode atomic{seed % 2 == 0 ? AtomicOp::Add : AtomicOp::None, DType::I32};
      const int64_t place = random() % (kRoom / 4) * 4 + (random() % 500 == 0 ? 1 : 0);
      issue(BurstCopy{{gm + place, on_chip(), 1, 64}, atomic});
    }
  });
  LoopOutcome outcome{.ub = rig.read<uint8_t>(ub(0), kRoom),
                      .gm = rig.read<uint8_t>(gm, kRoom),
                      .executed = rig.machine().executed(),
                      .short_steps = watch.count(rig.machine())};
  for (const Finding& finding : rig.findings()) outcome.findings.push_back(describe(finding));
  return outcome;
}

TEST(Plans, MissNoRuleAsOperandsMove) {
  uint64_t short_steps = 0;
  std::set<uint64_t> lengths;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const LoopOutcome expected = run_wandering(seed, false);
    const LoopOutcome outcome = run_wandering(seed, true);
    ASSERT_EQ(outcome.findings, expected.findings);
    ASSERT_EQ(outcome.executed, expected.executed);
    ASSERT_TRUE(outcome.ub == expected.ub && outcome.gm == expected.gm);
    short_steps += outcome.short_steps;
    lengths.insert(outcome.executed);
  }
  EXPECT_GT(short_steps, 10000);
  // Many end early, at a fault.
  EXPECT_GT(lengths.size(), 30);
}

// The accesses of `issue_at(offset)` for a few offsets in turn, from one site.
std::vector<std::string> accesses_at_offsets(bool short_path, const std::function<void(int64_t)>& issue_at) {
  struct AccessLog final : Observer {
    void before(const Step& step, const Core& /*core*/) override {
      for (const Access& it : step.touched)
        lines.push_back(fmt::format("{} {}..{} in {} runs", name_of(it.at.space), it.begin(), it.end(), it.runs()));
    }
    std::vector<std::string> lines;
  } log;
  Rig rig;
  if (!short_path) rig.machine().forbid_short_path();
  rig.observe(log);
  const auto body = [&] {
    for (const int64_t offset : {0, 0, 1536, 512, 1536}) issue_at(offset);
  };
  EXPECT_EQ(rig.run(CoreKind::AIC, body), LaunchEnd::Completed);
  return log.lines;
}

TEST(Plans, DoNotKeepTheIndexOfSparseWeightsInOnePlace) {
  const auto load = [](int64_t offset) {
    issue(SparseLoad{raw_ref(Space::L0B, offset), raw_ref(Space::L1, 0), raw_ref(Space::L1, 4096), 1});
  };
  const std::vector<std::string> expected = accesses_at_offsets(false, load);
  EXPECT_THAT(expected, testing::Contains("IDX 384..512 in 1 runs"));
  EXPECT_EQ(accesses_at_offsets(true, load), expected);
}

TEST(Plans, DoNotKeepReadsThatWrapAtTheBoundaryOfL1) {
  const auto load = [](int64_t offset) {
    issue(Img2Col{.dst = raw_ref(Space::L0A, 0),
                  .src = raw_ref(Space::L1, offset),
                  .channels = 16,
                  .height = {.size = 4},
                  .width = {.size = 8},
                  .rows = {.extent = 32},
                  .columns = {.extent = 16},
                  .boundary = 2048});
  };
  const std::vector<std::string> expected = accesses_at_offsets(false, load);
  EXPECT_THAT(expected, testing::Contains("L1 0..512 in 1 runs"));
  EXPECT_EQ(accesses_at_offsets(true, load), expected);
}

// Each block mostly keeps to lines of its own, or to an array that is only read or only added to.
std::set<std::string> findings_of_scattered_accesses(uint32_t seed, bool short_path) {
  constexpr int64_t kLines = 256;
  Rig rig({.check = true, .audit_footprints = false});
  if (!short_path) rig.machine().forbid_short_path();
  const Ref gm = Rig::gm_ref(rig.gm(std::vector<uint8_t>(kLines * kCacheLineBytes)));
  const uint32_t blocks = seed % 8 == 0 ? 60 : 4;
  rig.launch({.blocks = blocks}, [&](CoreKind) {
    std::mt19937 random(seed * 64 + this_block().block);
    for (uint32_t i = 0; i < 8; ++i) put(ub(4 * i), random());
    for (uint32_t i = 0; i < 400 / blocks; ++i) {
      const uint32_t way = random() % 6;
      const int64_t own = way < 2 ? this_block().block + 64 * (random() % 2) : 128 + way / 2 * 32 + random() % 32;
      const Ref at = gm + (random() % 100 == 0 ? random() % kLines : own) * kCacheLineBytes + random() % 8 * 4;
      issue(BarrierAll{});
      at_site(way, [&] {
        if (way == 0) issue(ScalarStore{{at, 4}, random()});
        if (way == 1 || way == 2) load_scalar({{at, 4}});
        if (way == 3) issue(Probe{Pipe::MTE2, ub(64), at, 20});
        if (way == 4) issue(Probe{.on = Pipe::MTE3, .dst = at, .src = ub(0), .bytes = 20, .atomic = true});
        if (way == 5 && random() % 16 == 0) issue(Probe{Pipe::MTE3, gm + (224 + random() % 32) * 64, ub(0), 20});
      });
    }
  });
  std::set<std::string> findings;
  for (Finding finding : rig.findings()) {
    // An access that a newer one stands in for may be dropped sooner or later.
    finding.count = 1;
    findings.insert(describe(finding));
  }
  return findings;
}

TEST(ScatteredAccesses, GiveTheSameFindingsWithAndWithoutASearchForEach) {
  std::set<size_t> counts;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    const std::set<std::string> expected = findings_of_scattered_accesses(seed, false);
    ASSERT_EQ(findings_of_scattered_accesses(seed, true), expected) << "seed " << seed;
    counts.insert(expected.size());
  }
  EXPECT_GT(counts.size(), 3);
}

class LongLoop : public testing::Test {
 protected:
  LongLoop() { rig.observe(watch); }
  ~LongLoop() override { EXPECT_GT(watch.count(rig.machine()), 1000); }

  // Loads tile after tile, and computes on each.
  static void load_tiles(const Ref& from, uint32_t tiles, uint32_t careless_iteration = UINT32_MAX) {
    for (uint32_t i = 0; i < tiles; ++i) {
      issue(Probe{Pipe::MTE2, ub(0), from + i * kTile, kTile});
      if (i != careless_iteration) order(Pipe::MTE2, Pipe::V);
      issue(Probe{Pipe::V, ub(kTile), ub(0), kTile, 1});
      order(Pipe::V, Pipe::MTE2);
    }
  }

  static constexpr uint32_t kTile = 512;
  static constexpr uint32_t kTiles = 1000;
  Rig rig{{.check = true, .audit_footprints = false}};
  ShortSteps watch;
  const Ref input = Rig::gm_ref(rig.gm(std::vector<uint8_t>(kTile * kTiles, 6)));
};

TEST_F(LongLoop, StillComputesAndCountsEveryInstruction) {
  rig.run(CoreKind::AIV, [&] { load_tiles(input, kTiles); });
  EXPECT_THAT(rig.findings(), IsEmpty());
  EXPECT_THAT(rig.read<uint8_t>(ub(kTile), kTile), testing::Each(7));
  EXPECT_EQ(rig.machine().executed(), 6 * kTiles);
}

TEST_F(LongLoop, HasTheRaceOfOneLateIterationReportedAtThatIteration) {
  rig.run(CoreKind::AIV, [&] { load_tiles(input, kTiles, 900); });
  const std::vector<Finding> findings = rig.findings();
  ASSERT_THAT(findings, testing::Contains(IsError(FindingKind::Race, "MTE2")));
  EXPECT_EQ(findings[0].count, 1);
  EXPECT_EQ(findings[0].parties[0].step.index, 900 * 6 + 2);
  EXPECT_EQ(findings[0].parties[1].step.index, 900 * 6 + 1);
}

TEST_F(LongLoop, FollowsPoisonThatMovesOnALittleInEachIteration) {
  constexpr uint32_t kLane = 32;
  constexpr uint32_t kLanes = 40;
  rig.run(CoreKind::AIV, [&] {
    issue(Probe{Pipe::MTE2, ub(kLane), input, kLanes * kLane});
    issue(BarrierAll{});
    for (uint32_t iteration = 0; iteration < 2 * kTiles; ++iteration) {
      issue(Probe{Pipe::V, ub(4096), ub(0), kLanes * kLane});
      issue(Barrier{Pipe::V});
      issue(Probe{Pipe::V, ub(kLane), ub(4096), kLanes * kLane});
      issue(Barrier{Pipe::V});
    }
    issue(BarrierAll{});
    get(ub(kLanes * kLane));
  });
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Uninitialized)));
}

TEST_F(LongLoop, LeavesAutoSyncKnowingWhatItsFlagsDidNotCover) {
  rig.run(CoreKind::AIV, [&] {
    issue(Probe{Pipe::MTE2, ub(0), input, 2 * kTile});
    order(Pipe::MTE2, Pipe::V);
    issue(Probe{Pipe::V, tensor(ub(kTile)), ub(0), kTile});
    for (uint32_t iteration = 0; iteration < 2 * kTiles; ++iteration) {
      set(Pipe::V, Pipe::S);
      issue(Probe{Pipe::V, tensor(ub(kTile)), ub(0), kTile / 2});
      issue(Barrier{Pipe::V});
      wait(Pipe::V, Pipe::S);
    }
    // Auto sync has merged the two writes, so its flag for the first read orders the second too.
    get(tensor(ub(2 * kTile - 4)));
    get(ub(kTile));
  });
  EXPECT_THAT(rig.findings(), IsEmpty());
}

TEST_F(LongLoop, IsReportedWhereItLeavesItsAllocation) {
  EXPECT_EQ(rig.run(CoreKind::AIV, [&] { load_tiles(input + 32, kTiles + 2); }), LaunchEnd::Completed);
  EXPECT_THAT(rig.findings(), testing::Each(testing::Field(&Finding::kind, FindingKind::OutOfBounds)));
  EXPECT_EQ(rig.findings().at(0).parties[0].step.index, (kTiles - 1) * 6 + 1);
}

TEST_F(LongLoop, CountsItsFlagsForTheReportOfOneLeftRaised) {
  rig.run(CoreKind::AIV, [&] {
    load_tiles(input, kTiles);
    set(Pipe::V, Pipe::MTE2);
  });
  EXPECT_THAT(rig.findings(), ElementsAre(IsWarning(FindingKind::FlagMisuse, "(1001 sets, 1000 waits)")));
}

}  // namespace
}  // namespace ascemu::test
