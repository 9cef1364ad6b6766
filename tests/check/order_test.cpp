// Random kernels of several blocks have the same findings in every order of pipes and cores, on any number of threads,
// and with no shortcut taken.

#include <fmt/core.h>

#include <map>
#include <random>
#include <set>

#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "tests/support/findings.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"
#include "tests/support/sites.h"

namespace ascemu::test {
namespace {

constexpr uint32_t kMostBlocks = 4;
constexpr uint32_t kStages = 3;
constexpr uint32_t kMostTiles = 40;
constexpr uint32_t kMostTileBytes = 512;
constexpr int64_t kShareBytes = kMostTiles * kMostTileBytes;
constexpr int64_t kStageBytes = kMostBlocks * kShareBytes;

// In each stage, a block works through the tiles that another block wrote in the stage before. Then they all meet.
struct Stage {
  enum class Join : uint8_t { Flag, ScalarPolls, CopyPolls, OneLook, Forgotten };

  uint32_t tiles = 1;
  uint32_t bytes = 32;
  uint32_t neighbour = 1;
  // The scalar unit also looks at each tile.
  bool peeks = false;
  // Of the four places where pipes hand a tile on.
  std::optional<uint32_t> dropped_flag;
  Join join = Join::Flag;
};

struct StagedKernel {
  explicit StagedKernel(uint32_t seed) {
    std::mt19937 random(seed);
    const auto pick = [&random](uint32_t count) { return static_cast<uint32_t>(random() % count); };
    blocks = 2 + pick(kMostBlocks - 1);
    const uint32_t bytes = pick(2) == 0 ? 32 : kMostTileBytes;
    const uint32_t tiles = pick(2) == 0 ? 3 : kMostTiles;
    for (Stage& stage : stages) {
      stage = {tiles, bytes, 1 + pick(blocks - 1), pick(3) == 0};
      if (pick(6) == 0) stage.dropped_flag = pick(4);
      stage.join = static_cast<Stage::Join>(pick(pick(2) == 0 ? 3 : 5));
    }
  }

  bool is_right() const {
    return std::ranges::all_of(stages,
                               [](const Stage& it) { return !it.dropped_flag && it.join < Stage::Join::OneLook; });
  }

  void run(const Ref& data, const Ref& words) const {
    for (uint32_t number = 0; number < kStages; ++number) {
      at_site(number, [&] {
        work(stages[number], data + number * kStageBytes);
        issue(BarrierAll{});
        join(stages[number].join, words + number * kMostBlocks * kCacheLineBytes);
      });
    }
  }

  void work(const Stage& stage, const Ref& in) const {
    const uint32_t block = this_block().block;
    const auto hand_on = [&](uint32_t place, Pipe from, Pipe to) {
      if (stage.dropped_flag != place) order(from, to);
    };
    for (uint32_t tile = 0; tile < stage.tiles; ++tile) {
      const int64_t offset = tile * stage.bytes;
      issue(Probe{Pipe::MTE2, ub(0), in + ((block + stage.neighbour) % blocks * kShareBytes + offset), stage.bytes});
      if (stage.peeks) {
        order(Pipe::MTE2, Pipe::S);
        get(ub(0));
        order(Pipe::S, Pipe::MTE2);
      }
      hand_on(0, Pipe::MTE2, Pipe::V);
      issue(Probe{Pipe::V, ub(kMostTileBytes), ub(0), stage.bytes, 1});
      hand_on(1, Pipe::V, Pipe::MTE2);
      hand_on(2, Pipe::V, Pipe::MTE3);
      issue(Probe{Pipe::MTE3, in + (kStageBytes + block * kShareBytes + offset), ub(kMostTileBytes), stage.bytes});
      hand_on(3, Pipe::MTE3, Pipe::V);
    }
  }

  void join(Stage::Join how, const Ref& words) const {
    if (how == Stage::Join::Forgotten) return;
    if (how == Stage::Join::Flag) {
      issue(CrossSet{CrossMode::AllOfKind, Pipe::MTE3, 1});
      return issue(CrossWait{Pipe::S, 1});
    }
    put(words + this_block().block * kCacheLineBytes, 1);
    issue(BarrierAll{});
    const auto look = [how](const Ref& word) {
      if (how != Stage::Join::CopyPolls) return get(word);
      issue(Probe{Pipe::MTE2, ub(2 * kMostTileBytes), word, 4});
      issue(BarrierAll{});
      const uint32_t value = get(ub(2 * kMostTileBytes));
      issue(BarrierAll{});
      return value;
    };
    for (uint32_t other = 0; other < blocks; ++other) {
      while (look(words + other * kCacheLineBytes) == 0 && how != Stage::Join::OneLook) {
      }
    }
  }

  uint32_t blocks = 0;
  std::array<Stage, kStages> stages;
};

// Sites are numbered as they are first met, so they go by the order in which block 0 issues from them.
class SiteNumbers final : public Observer {
 public:
  void issued(const Step& step, const Core& core) override {
    if (core.slot() == 0 && !step.touched.empty()) of.try_emplace(step.site, of.size());
  }

  std::map<SiteId, size_t> of;
};

struct OrderOutcome {
  std::set<std::string> findings;
  std::vector<uint8_t> bytes;
};

OrderOutcome run_staged(const StagedKernel& kernel, const char* schedule, unsigned threads, bool shortcuts) {
  Rig rig({.threads = threads, .schedule = schedule, .check = true, .audit_footprints = false});
  SiteNumbers numbers;
  rig.observe(numbers);
  if (!shortcuts) rig.machine().forbid_short_path();
  static const std::vector<uint8_t> values = [] {
    std::vector<uint8_t> bytes((kStages + 1) * kStageBytes);
    std::ranges::generate(bytes, std::minstd_rand(1));
    return bytes;
  }();
  const Ref data = Rig::gm_ref(rig.gm(values));
  const Ref words = Rig::gm_ref(rig.gm(std::vector<uint8_t>(kStages * kMostBlocks * kCacheLineBytes)));
  EXPECT_EQ(rig.launch({.blocks = kernel.blocks}, [&](CoreKind) { kernel.run(data, words); }), LaunchEnd::Completed);

  OrderOutcome outcome;
  for (const Finding& finding : rig.findings()) {
    // A race may let uninitialised bytes through in one order and not in another.
    if (finding.kind == FindingKind::Uninitialized && !kernel.is_right()) continue;
    const auto [first, second] =
        std::minmax(numbers.of.at(finding.parties.at(0).site), numbers.of.at(finding.parties.at(1).site));
    outcome.findings.insert(
        fmt::format("{} {} at {} and {}", public_name(finding.severity), public_name(finding.kind), first, second));
  }
  if (outcome.findings.empty()) outcome.bytes = rig.read<uint8_t>(data, values.size());
  return outcome;
}

TEST(StagedKernels, HaveTheSameFindingsInEveryOrderAndWithNoShortcut) {
  size_t right = 0;
  size_t reported = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    const StagedKernel kernel(seed);
    const OrderOutcome expected = run_staged(kernel, "program", 1, false);
    if (kernel.is_right()) EXPECT_THAT(expected.findings, testing::IsEmpty()) << "seed " << seed;
    right += kernel.is_right() ? 1 : 0;
    reported += expected.findings.empty() ? 0 : 1;
    const std::string random = fmt::format("random:{}", seed);
    for (const char* schedule : {"program", "late", "random:1000", random.c_str()}) {
      // Racing copies on two threads would be a race in the host too.
      const OrderOutcome outcome = run_staged(kernel, schedule, kernel.is_right() ? 2 : 1, true);
      EXPECT_EQ(outcome.findings, expected.findings) << "seed " << seed << ", " << schedule;
      EXPECT_TRUE(outcome.bytes == expected.bytes) << "seed " << seed << ", " << schedule;
    }
  }
  EXPECT_GT(right, 10);
  EXPECT_GT(reported, 20);
}

}  // namespace
}  // namespace ascemu::test
