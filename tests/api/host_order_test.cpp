#include <gmock/gmock.h>

#include "tests/api/programs.h"

namespace ascemu::test {
namespace {

struct Mistake {
  const char* name;
  const char* finding;
  const char* message;
  // The comments on the lines of its first two sites.
  std::vector<const char*> lines;
};

const Mistake kMistakes[] = {
    {"copy_back",
     "race error",
     "the copy reads bytes 0..4 of argument 'y', which kernel add_one writes",
     {"the copy back", "the producer"}},
    {"default_stream", "race error", "nothing has waited", {"the copy back", "on the default stream"}},
    {"overwrite_input",
     "race error",
     "the memset writes bytes 0..256 of argument 'x'",
     {"the overwrite", "the producer"}},
    {"early_free",
     "race error",
     "the host frees argument 'x', which kernel add_one reads",
     {"the free", "the producer"}},
    {"two_streams", "race error", "on another stream", {"the consumer", "the producer"}},
    {"interleaved", "race error", "writes bytes 0..32 of argument 'y'", {"the other halves", "the first halves"}},
    {"atomics", "race error", "which kernel accumulate updates", {"the second sum", "the first sum"}},
    {"early_read", "race error", "the host uses pinned memory", {"the read", "the fetch"}},
    {"early_refill", "race error", "the host writes pinned memory", {"the refill", "the upload"}},
    {"early_write", "race error", "the host uses pinned memory", {"the write", "the fetch"}},
    {"early_fwrite", "race error", "the host uses pinned memory", {"the fwrite", "the fetch"}},
    {"early_ostream", "race error", "the host uses pinned memory", {"the ostream", "the fetch"}},
    {"early_file_read", "race error", "the host uses pinned memory", {"the file's read", "the fetch"}},
    {"early_fread", "race error", "the host uses pinned memory", {"the fread", "the fetch"}},
    {"early_istream", "race error", "the host uses pinned memory", {"the istream", "the fetch"}},
    {"saved_device_pointer", "out-of-bounds error", "the host dereferences", {"the saving", "the allocation"}},
    {"after_a_fill", "race error", "which the memset writes", {"the last row", "the fill"}},
    {"early_host_free", "race error", "the host frees pinned host memory", {"the host's free", "the fetch"}},
    {"double_buffer", "race error", "the host uses pinned memory", {"the other half\n", "the fetch"}},
    {"callback", "race error", "the host uses pinned memory", {"the callback", "the fetch"}},
    {"dereference", "out-of-bounds error", "the host dereferences", {"the dereference", "the allocation"}},
    {"destroyed_stream",
     "bad-operand error",
     "the stream has been destroyed",
     {"the producer", "the end of the stream"}},
    {"waited_after_destroy", "bad-operand error", "the stream has been destroyed", {"the late wait", "the early end"}},
    {"no_device", "bad-operand error", "has set no device", {"with no device"}},
    {"missing_device", "bad-operand warning", "there is no device 7", {"device 7"}},
    {"barrier", "deadlock warning", "without batch mode", {"the barrier", "the meeting"}},
    {"ended_thread", "race error", "nothing has waited", {"the copy back", "the producer"}},
    {"running_thread", "race note", "only another host thread has waited", {"the copy back", "the producer"}},
};

class HostOrder : public testing::TestWithParam<Mistake> {
 protected:
  const Workspace& workspace = workspace_with("host_order.asc", "host_order");
};

TEST_P(HostOrder, AMistakeIsReportedAtBothLines) {
  const Mistake& mistake = GetParam();
  const Outcome outcome = workspace.run({"./host_order", mistake.name}, {"ASCEMU_OPTIONS=--report order.json"});
  EXPECT_EQ(outcome.status, std::string(mistake.finding).ends_with("error") ? 3 : 0) << outcome;
  // Only a dereference ends the program, as it does beside a card.
  const bool crashes = std::string(mistake.name) == "dereference";
  EXPECT_EQ(outcome.output, crashes ? "" : "right\n");
  const std::vector<Report::Finding> findings = workspace.report("order.json").findings;
  ASSERT_EQ(findings.size(), crashes ? 2 : 1) << outcome;
  EXPECT_EQ(findings[0].kind + " " + findings[0].severity, mistake.finding);
  EXPECT_THAT(findings[0].message, testing::HasSubstr(mistake.message));
  for (size_t i = 0; i < mistake.lines.size(); ++i) {
    const Report::Site& site = findings[0].sites.at(i);
    const std::string file = std::filesystem::path(site.file).filename();
    EXPECT_EQ(site.line, workspace.line_of(file, std::string("// ") + mistake.lines[i])) << outcome;
  }
}

TEST_P(HostOrder, ItsRepairIsSilent) {
  const Outcome outcome = workspace.run({"./host_order", GetParam().name, "repaired"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output + outcome.errors, "right\n");
}

INSTANTIATE_TEST_SUITE_P(Each, HostOrder, testing::ValuesIn(kMistakes), [](const auto& it) { return it.param.name; });

TEST(HostOrderInATrace, KeepsItsFindingsInAReplay) {
  const Workspace& workspace = workspace_with("host_order.asc", "host_order");
  EXPECT_EQ(workspace.ascemu({"run", "host_order", "--record", "order.atrace", "--", "two_streams"}).status, 3);
  const Outcome replayed = workspace.ascemu({"replay", "order.atrace"});
  EXPECT_EQ(replayed.status, 0) << replayed;
  EXPECT_THAT(workspace.ascemu({"inspect", "order.atrace", "summary"}).output, testing::HasSubstr("on another stream"));
}

}  // namespace
}  // namespace ascemu::test
