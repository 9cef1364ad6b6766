#include <gmock/gmock.h>

#include <cmath>

#include "tests/api_names/page.h"
#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

const ApiNames& declared() {
  static const ApiNames names = read_api_names();
  return names;
}

std::string chips_of(const std::string& name) {
  std::string chips;
  for (const Generation* generation : kGenerations) {
    if (declared().at(name).chips.contains(generation->arch)) chips += std::to_string(generation->npu_arch) + " ";
  }
  return chips;
}

TEST(ApiNamesTest, ANameCountsOnlyWhereItCanBeUsed) {
  EXPECT_EQ(chips_of("Add"), "2201 3510 2002 ");
  EXPECT_EQ(chips_of("TQueBind::EnQue"), "2201 3510 2002 ");
  EXPECT_EQ(chips_of("Fixpipe"), "2201 3510 ");
  EXPECT_EQ(chips_of("PhiloxRandom"), "3510 ");
  EXPECT_EQ(chips_of("GetHcclContext"), "");
}

TEST(ApiNamesTest, ThePageSaysWhatTheHeadersDeclare) {
  const std::filesystem::path fresh = build_folder() / "api-names.md";
  write_file(fresh, api_names_page(declared()));
  EXPECT_TRUE(read_file(fresh) == read_file(source_folder() / "docs/api-names.md")) << "copy " << fresh << " to docs/";
}

TEST(PyascTest, NineInTenOfItsCallsAreSupported) {
  const std::vector<std::string> calls = pyasc_calls(), lacking = unsupported(calls, declared());
  ASSERT_FALSE(calls.empty());
  EXPECT_LE(lacking.size() * 10, calls.size()) << testing::PrintToString(lacking);
}

TEST(PyascTest, AKernelInItsStyleIsLaunched) {
  std::vector<float> x, gate, expected;
  for (int i = 0; i < 512; ++i) {
    x.push_back(static_cast<float>(i % 7) - 3);
    gate.push_back(static_cast<float>(i - 256) / 64);
    expected.push_back(static_cast<float>(x.back() / (1 + std::exp(-double{gate.back()})) + 0.25));
  }
  const Workspace workspace;
  const auto save = [&](const char* name, const std::vector<float>& values) {
    workspace.write(name, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  };
  save("x.bin", x);
  save("gate.bin", gate);
  save("y.bin", expected);
  workspace.copy("tests/api_names/generated");
  const Outcome outcome = workspace.ascemu(
      {"launch", "gate.cpp", "--blocks", "2", "--arg", "v1_x=x.bin:float32:512", "--arg",
       "v2_gate=gate.bin:float32:512", "--expect", "v3_y=y.bin:float32:512", "--arg",
       R"(v4_tiling={"tile_length": 64, "tiles": 4})", "--arg", "v5_bias=0.25", "--arg", "v6_ffts_addr=0:uint64:1"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.errors, "");
  EXPECT_THAT(outcome.output, testing::HasSubstr("float32[512] matches"));
}

}  // namespace
}  // namespace ascemu::test
