// Holds the checker of threads against one that compares every pair of accesses to every byte.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>
#include <map>
#include <random>
#include <set>

#include "tests/simt/programs/deeds.h"
#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using namespace deeds;

constexpr uint32_t kDeedBytes[] = {0, 0, 1, 2, 4, 8, 2, 4, 8, 4};
constexpr const char* kDeedNames[] = {"", "", "Load1", "Load2", "Load4", "Load8", "Store2", "Store4", "Store8", "Add4"};

bool is_load(Kind kind) { return kind >= Load1 && kind <= Load8; }
bool is_store(Kind kind) { return kind >= Store2 && kind <= Store8; }

struct DeedProgram {
  explicit DeedProgram(uint32_t seed) {
    std::mt19937 random(seed);
    const auto below = [&random](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
    header = {1 + below(3), 2 + below(7), 1 + below(100)};
    all.resize(header.blocks * header.steps * header.threads);
    // Blocks may keep to their own part of GM, or most programs would race.
    const bool shares = below(3) == 0;
    const uint32_t room = shares ? kBytes : kBytes / 4;
    uint16_t values = 0;
    for (uint32_t step = 0; step < header.steps; ++step) {
      const Kind kind = below(4) == 0 ? Barrier : static_cast<Kind>(Load1 + below(Add4 - Load1 + 1));
      const uint32_t size = std::max(kDeedBytes[kind], 1U);
      const bool in_gm = below(2) == 0;
      const uint32_t first = below(4) == 0 ? below(8) : below(room);
      const uint32_t stride = std::array{1U, 1U, 1U, 0U, 3U}[below(5)];
      const bool is_sparse = kind != Barrier && below(3) == 0;
      for (uint32_t block = 0; block < header.blocks; ++block) {
        for (uint32_t thread = 0; thread < header.threads; ++thread) {
          if (is_sparse && below(16) != 0) continue;
          const uint32_t element =
              is_sparse ? below(40) : first + stride * (thread + (shares ? block * header.threads : 0));
          const uint32_t offset = element * size % room + (in_gm && !shares ? block * room : 0);
          at(block, step, thread) = {kind, in_gm, static_cast<uint16_t>(offset), ++values};
        }
      }
    }
  }

  Deed& at(uint32_t block, uint32_t step, uint32_t thread) {
    return all[(block * header.steps + step) * header.threads + thread];
  }
  std::string file() const {
    return std::string(reinterpret_cast<const char*>(&header), sizeof header) +
           std::string(reinterpret_cast<const char*>(all.data()), all.size() * sizeof(Deed));
  }

  Header header{};
  std::vector<Deed> all;
};

// Two kinds of deed, the lower first, and a severity.
using DeedRace = std::tuple<Kind, Kind, std::string>;

struct SlowCheck {
  struct Touch {
    uint32_t block, barriers, thread;
    Kind kind;
  };

  explicit SlowCheck(DeedProgram& program) : sums(program.header.blocks * program.header.threads) {
    for (uint32_t block = 0; block < program.header.blocks; ++block) {
      for (uint32_t step = 0, barriers = 0; step < program.header.steps; ++step) {
        barriers += program.at(block, step, 0).kind == Barrier ? 1 : 0;
        for (uint32_t thread = 0; thread < program.header.threads; ++thread) {
          const Deed& deed = program.at(block, step, thread);
          sums[block * program.header.threads + thread] += perform(deed, {block, barriers, thread, deed.kind});
        }
      }
    }
  }

  uint64_t perform(const Deed& deed, const Touch& touch) {
    const uint32_t start = (deed.in_gm ? 0 : 1 + touch.block) * kBytes + deed.offset;
    for (uint32_t byte = start; byte < start + kDeedBytes[deed.kind]; ++byte) {
      for (const Touch& other : touches[byte]) compare(other, touch);
      touches[byte].push_back(touch);
    }
    uint64_t held = 0;
    std::memcpy(&held, &memory[start], kDeedBytes[deed.kind]);
    const uint64_t value = deed.value * uint64_t{0x0001000100010001} + (deed.kind == Add4 ? held : 0);
    if (!is_load(deed.kind)) std::memcpy(&memory[start], &value, kDeedBytes[deed.kind]);
    return is_load(deed.kind) ? held : 0;
  }

  void compare(const Touch& a, const Touch& b) {
    if (a.block == b.block && (a.barriers != b.barriers || a.thread == b.thread)) return;
    if ((is_load(a.kind) && is_load(b.kind)) || (a.kind == Add4 && b.kind == Add4)) return;
    const bool is_mild =
        (is_store(a.kind) && is_store(b.kind)) || (a.block == b.block && a.thread / 32 == b.thread / 32);
    races.emplace(std::min(a.kind, b.kind), std::max(a.kind, b.kind), is_mild ? "warning" : "error");
  }

  std::vector<uint8_t> memory = std::vector<uint8_t>(4 * kBytes);
  std::map<uint32_t, std::vector<Touch>> touches;
  std::set<DeedRace> races;
  std::vector<uint64_t> sums;
};

std::string worst_of(const std::set<DeedRace>& races) {
  const bool has_error = std::ranges::any_of(races, [](const DeedRace& it) { return std::get<2>(it) == "error"; });
  return has_error ? "error" : races.empty() ? "clean" : "warning";
}

TEST(RandomThreads, GetTheVerdictOfAPerByteCheckInAnyOrder) {
  const Workspace workspace;
  const std::filesystem::path source = source_folder() / "tests/simt/programs/deeds.asc";
  const Outcome built =
      workspace.ascemu({"cc", source, "--enable-simt", "--npu-arch=dav-3510", "-I", source_folder(), "-o", "deeds"});
  ASSERT_EQ(built.status, 0) << built;
  std::map<int, Kind> kinds;
  for (uint8_t kind = Load1; kind <= Add4; ++kind)
    kinds[workspace.line_of(source, std::string("case ") + kDeedNames[kind])] = static_cast<Kind>(kind);

  std::map<std::string, int> verdicts;
  for (uint32_t seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    DeedProgram program(seed);
    const SlowCheck slow(program);
    workspace.write("program", program.file());
    const std::string schedule = std::array{"program", "program", "late", "random:5"}[seed % 4];
    const auto run_on = [&](uint32_t threads) {
      return workspace.run(
          {workspace / "deeds", "program", "sums"},
          {fmt::format("ASCEMU_OPTIONS=--report report.json --threads {} --schedule {}", threads, schedule)});
    };
    const Outcome outcome = run_on(1 + seed % 3);
    if (seed % 5 == 0) {
      const std::string sums = workspace.read("sums");
      EXPECT_EQ(run_on(4).errors, outcome.errors) << "on another number of host threads";
      EXPECT_EQ(workspace.read("sums"), sums);
    }
    std::set<DeedRace> found;
    for (const Report::Finding& finding : workspace.report("report.json").findings) {
      ASSERT_EQ(finding.kind, "race") << outcome;
      const auto [one, other] = std::minmax(kinds.at(finding.sites.at(0).line), kinds.at(finding.sites.at(1).line));
      found.emplace(one, other, finding.severity);
    }
    ASSERT_THAT(found, testing::IsSubsetOf(slow.races)) << outcome;
    ASSERT_EQ(worst_of(found), worst_of(slow.races)) << outcome;
    ++verdicts[worst_of(found)];
    if (!found.empty()) continue;
    EXPECT_EQ(workspace.read("sums"),
              std::string(reinterpret_cast<const char*>(slow.sums.data()), slow.sums.size() * sizeof(uint64_t)));
  }
  for (const char* verdict : {"clean", "warning", "error"}) EXPECT_GE(verdicts[verdict], 20) << verdict;
}

}  // namespace
}  // namespace ascemu::test
