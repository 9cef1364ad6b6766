// The checker against a slow reference: a graph with a node for the start and the completion of each instruction, its
// transitive closure, and a set of bytes for each access.

#include <bitset>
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

constexpr size_t kSteps = 60;
constexpr size_t kCores = 2;
constexpr size_t kArenaBytes = 4096;
using Bytes = std::bitset<kArenaBytes>;
// Issue, start and completion of each step.
using Nodes = std::bitset<3 * kSteps * kCores>;

struct Op {
  enum Kind : uint8_t { Work, Set, Wait, PipeBarrier, All, Signal, AwaitSignal } kind = Work;
  Pipe pipe = Pipe::S;
  Flag flag;
  Probe probe;
};
using Program = std::array<std::vector<Op>, kCores>;

Bytes bytes_of(const Probe& probe, const Ref& ref, uint32_t stride, Space space, int64_t gm_start) {
  Bytes bytes;
  if (ref.space != space) return bytes;
  for (uint32_t row = 0; row < probe.rows; ++row) {
    for (uint32_t i = 0; i < probe.bytes; ++i)
      bytes.set(ref.offset - (space == Space::GM ? gm_start : 0) + row * stride + i);
  }
  return bytes;
}

// Flags are set before they are waited for, and both cores meet equally often, so no program deadlocks.
Program random_program(uint32_t seed, const Ref& gm) {
  std::mt19937 random(seed);
  const auto pick = [&random](uint32_t count) { return static_cast<uint32_t>(random() % count); };
  constexpr Pipe kPipes[] = {Pipe::V, Pipe::MTE2, Pipe::MTE3, Pipe::S};
  const uint32_t meetings = pick(3);
  const uint32_t sync_share = 30 + pick(60);
  const bool careful = pick(3) == 0;
  Program program;
  for (std::vector<Op>& ops : program) {
    std::vector<Flag> raised;
    for (uint32_t met = 0; ops.size() + 2 * (meetings - met) + raised.size() + 3 < kSteps || met < meetings;) {
      const Pipe pipe = kPipes[pick(3)];
      if (met < meetings && ops.size() > (met + 1) * kSteps / 4) {
        ops.push_back({Op::Signal, pipe});
        ops.push_back({Op::AwaitSignal});
        ++met;
      } else if (pick(100) >= sync_share) {
        // More than a flag's worth, so that no read of GM passes for a poll.
        const bool global = pipe != Pipe::V && pick(careful ? 12 : 3) == 0;
        Probe probe{pipe, ub(pick(900)), ub(pick(900)), global ? 90 + pick(40) : 1 + pick(64), 0, 3 + pick(3)};
        probe.dst_stride = pick(2) == 0 ? 256 : probe.bytes + pick(200);
        probe.src_stride = pick(2) == 0 ? 256 : probe.bytes + pick(200);
        if (global) (pipe == Pipe::MTE2 ? probe.src : probe.dst) = gm + pick(2000);
        probe.atomic = global && pipe == Pipe::MTE3 && pick(3) == 0;
        ops.push_back({Op::Work, pipe, {}, probe});
        if (careful && pick(20) != 0) ops.push_back({Op::All});
      } else if (const uint32_t choice = pick(20); choice < 8 && !raised.empty()) {
        const auto flag = raised.begin() + pick(raised.size());
        ops.push_back({Op::Wait, flag->to, *flag});
        raised.erase(flag);
      } else if (choice < 16) {
        const Flag flag{kPipes[pick(4)], kPipes[pick(4)], static_cast<int32_t>(pick(2))};
        const auto same = [&](const Flag& it) { return it.from == flag.from && it.to == flag.to && it.id == flag.id; };
        if (flag.from == flag.to || std::any_of(raised.begin(), raised.end(), same)) continue;
        ops.push_back({Op::Set, flag.from, flag});
        raised.push_back(flag);
      } else {
        ops.push_back(choice == 19 ? Op{Op::All} : Op{Op::PipeBarrier, pipe});
      }
    }
    for (const Flag& flag : raised) ops.push_back({Op::Wait, flag.to, flag});
    ops.resize(std::min(ops.size(), kSteps));
  }
  return program;
}

class Reference {
 public:
  Reference(const Program& program, int64_t gm_start) : program_(program), gm_start_(gm_start) {
    for (size_t core = 0; core < kCores; ++core) {
      for (size_t i = 0; i < program[core].size(); ++i) add_edges(core, i);
    }
    for (size_t via = 0; via < after_.size(); ++via) {
      for (Nodes& reach : after_) {
        if (reach[via]) reach |= after_[via];
      }
    }
  }

  bool races(StepId a, StepId b) const {
    const Op& x = program_[a.core][a.index - 1];
    const Op& y = program_[b.core][b.index - 1];
    if (a == b || x.kind != Op::Work || y.kind != Op::Work || precedes(a, b) || precedes(b, a)) return false;
    const auto conflict_in = [&](Space space) {
      const auto written = [&](const Probe& p) { return bytes_of(p, p.dst, p.dst_stride, space, gm_start_); };
      const auto read = [&](const Probe& p) { return bytes_of(p, p.src, p.src_stride, space, gm_start_); };
      const bool both_atomic = x.probe.atomic && y.probe.atomic;
      return (written(x.probe) & read(y.probe)).any() || (read(x.probe) & written(y.probe)).any() ||
             (!both_atomic && (written(x.probe) & written(y.probe)).any());
    };
    return conflict_in(Space::GM) || (a.core == b.core && conflict_in(Space::UB));
  }

  // Whether `other` is complete once `waiter` has waited for the pipe of `named`.
  bool waiting_for_covers(StepId named, StepId waiter, StepId other) const {
    const std::vector<Op>& ops = program_[named.core];
    const Pipe pipe = ops[named.index - 1].pipe;
    if (named.core != other.core || named.index < other.index) return false;
    if (ops[other.index - 1].pipe == pipe) return true;
    for (size_t i = 0; named.core == waiter.core && i < ops.size(); ++i) {
      if (ops[i].pipe == pipe && after_[done(other.core, other.index - 1)][done(named.core, i)]) return true;
    }
    return false;
  }

 private:
  static size_t issue(size_t core, size_t i) { return 3 * (core * kSteps + i); }
  static size_t start(size_t core, size_t i) { return issue(core, i) + 1; }
  static size_t done(size_t core, size_t i) { return issue(core, i) + 2; }
  bool precedes(StepId a, StepId b) const { return after_[done(a.core, a.index - 1)][start(b.core, b.index - 1)]; }

  void add_edges(size_t core, size_t i) {
    const std::vector<Op>& ops = program_[core];
    const Op& op = ops[i];
    after_[issue(core, i)].set(start(core, i));
    after_[start(core, i)].set(done(core, i));
    const bool holds_its_pipe =
        op.kind == Op::Wait || op.kind == Op::PipeBarrier || op.kind == Op::All || op.kind == Op::AwaitSignal;
    const bool follows_its_pipe = op.kind == Op::Set || op.kind == Op::PipeBarrier || op.kind == Op::Signal;
    for (size_t j = 0; j < ops.size(); ++j) {
      const bool same_pipe = ops[j].pipe == op.pipe;
      if (j > i) after_[issue(core, i)].set(issue(core, j));
      if (j > i && same_pipe) after_[holds_its_pipe ? done(core, i) : start(core, i)].set(start(core, j));
      if (j > i && holds_its_pipe && op.pipe == Pipe::S) after_[done(core, i)].set(issue(core, j));
      if (j < i && (op.kind == Op::All || (same_pipe && follows_its_pipe))) after_[done(core, j)].set(done(core, i));
    }
    if (op.kind == Op::Wait) {
      size_t set = i;
      while (ops[set].kind != Op::Set || ops[set].flag.from != op.flag.from || ops[set].flag.to != op.flag.to ||
             ops[set].flag.id != op.flag.id) {
        --set;
      }
      after_[done(core, set)].set(done(core, i));
    }
    if (op.kind == Op::AwaitSignal) add_meeting(core, i);
  }

  void add_meeting(size_t core, size_t wait) {
    const auto signals_before = [this](size_t of, size_t end) {
      return std::count_if(program_[of].begin(), program_[of].begin() + end,
                           [](const Op& op) { return op.kind == Op::Signal; });
    };
    for (size_t sender = 0; sender < kCores; ++sender) {
      for (size_t j = 0; j < program_[sender].size(); ++j) {
        if (program_[sender][j].kind == Op::Signal && signals_before(sender, j + 1) == signals_before(core, wait)) {
          after_[done(sender, j)].set(done(core, wait));
        }
      }
    }
  }

  const Program& program_;
  int64_t gm_start_;
  std::vector<Nodes> after_ = std::vector<Nodes>(Nodes().size());
};

void issue_op(const Op& op) {
  switch (op.kind) {
    case Op::Work: return issue(op.probe);
    case Op::Set: return issue(SetFlag{op.flag});
    case Op::Wait: return issue(WaitFlag{op.flag});
    case Op::PipeBarrier: return issue(Barrier{op.pipe});
    case Op::All: return issue(BarrierAll{});
    case Op::Signal: return issue(CrossSet{CrossMode::AllOfKind, op.pipe, 1});
    case Op::AwaitSignal: return issue(CrossWait{Pipe::S, 1});
  }
}

void run_with_a_site_each(const Program& program) {
  const uint32_t core = this_block().block;
  for (size_t i = 0; i < program[core].size(); ++i) at_site(core * kSteps + i, [&] { issue_op(program[core][i]); });
}

// The checker leaves out a race that the fix for a reported one cures too.
bool is_covered(const std::set<std::pair<StepId, StepId>>& reported, const Reference& reference, StepId a, StepId b) {
  return std::any_of(reported.begin(), reported.end(), [&](const auto& pair) {
    return (pair.first == a && reference.waiting_for_covers(pair.second, a, b)) ||
           (pair.first == b && reference.waiting_for_covers(pair.second, b, a));
  });
}

TEST(RandomPrograms, TheCheckerReportsTheRacesThatAPerByteReferenceFindsAndNoOthers) {
  size_t racing = 0;
  size_t clean = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    const char* schedule = std::array{"program", "late", "random:5"}[seed % 3];
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << schedule);
    Rig rig({.schedule = schedule, .check = true, .audit_footprints = false});
    const Ref gm = Rig::gm_ref(rig.allocate(kArenaBytes));
    const Program program = random_program(seed, gm);
    ASSERT_EQ(LaunchEnd::Completed, rig.launch({.blocks = kCores}, [&](CoreKind) { run_with_a_site_each(program); }));

    const Reference reference(program, gm.offset);
    std::set<std::pair<StepId, StepId>> reported;
    for (const Finding& finding : rig.findings()) {
      if (finding.kind != FindingKind::Race) continue;
      const StepId a = finding.parties[0].step;
      const StepId b = finding.parties[1].step;
      ASSERT_TRUE(reference.races(a, b)) << finding.message;
      reported.insert({{a, b}, {b, a}});
    }
    ++(reported.empty() ? clean : racing);
    for (size_t i = 0; i < kCores * kSteps; ++i) {
      for (size_t j = 0; j < i; ++j) {
        const StepId a{static_cast<CoreSlot>(i / kSteps), i % kSteps + 1};
        const StepId b{static_cast<CoreSlot>(j / kSteps), j % kSteps + 1};
        if (a.index > program[a.core].size() || b.index > program[b.core].size() || !reference.races(a, b)) continue;
        ASSERT_TRUE(is_covered(reported, reference, a, b))
            << a.core << ":" << a.index << " and " << b.core << ":" << b.index;
      }
    }
  }
  EXPECT_GT(racing, 100);
  EXPECT_GT(clean, 20);
}

}  // namespace
}  // namespace ascemu::test
