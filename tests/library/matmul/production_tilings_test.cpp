#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

TEST(ProductionTilings, EachRunsCleanAndRightOnASmallShapeWithRaggedEdges) {
  std::istringstream table(read_file(source_folder() / "tests/library/matmul/production_tilings.tsv"));
  std::vector<std::string> command{"run", source_folder() / "kernels/fused_matmul.asc", "--report", "report.json",
                                   "--"};
  size_t launches = 0;
  int64_t elements = 0;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with('#')) continue;
    int matrices = 0, cores_m = 0, cores_n = 0, tile_m = 0, l1_k = 0, tile_n = 0, l0_k = 0;
    std::string type;
    ASSERT_TRUE(std::istringstream(line) >> matrices >> type >> cores_m >> cores_n >> tile_m >> l1_k >> tile_n >> l0_k)
        << line;
    // Every core has work, the first has more than one tile, and both buffers of L1 are used.
    const int m = cores_m * tile_m + 3;
    const int widths[] = {cores_n * tile_n - 5, matrices > 1 ? tile_n + 7 : 0, matrices > 2 ? 9 : 0};
    std::istringstream words(fmt::format("{} {} {} {} {} {} {} {} {} {}", m, l1_k + 21, fmt::join(widths, " "), type,
                                         cores_m, cores_n, tile_m, l1_k, tile_n, l0_k));
    for (std::string word; words >> word;) command.push_back(word);
    elements += int64_t{m} * (widths[0] + widths[1] + widths[2]);
    ++launches;
  }
  ASSERT_GT(launches, 100);

  const Workspace workspace;
  const Outcome outcome = workspace.ascemu(command);
  EXPECT_EQ(outcome.output, fmt::format("fused_matmul: {} elements verified\n", elements)) << outcome;
  const Report report = workspace.report("report.json");
  EXPECT_EQ(report.kernels.size(), launches);
  EXPECT_TRUE(report.findings.empty()) << outcome;
}

}  // namespace
}  // namespace ascemu::test
