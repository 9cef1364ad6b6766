#include "tests/op/arrays.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

class WeightedSum : public testing::Test {
 protected:
  static void SetUpTestSuite() { op_workspace().copy("tests/op/repository"); }

  const Words project_ = {"op", "math/weighted_sum"};
  const Words terms_ = project_ + Words{"--input", "terms=1,2,3,4,5,6,7,8", "--input", "terms=10:8"};
};

TEST_F(WeightedSum, DescribesItself) {
  EXPECT_EQ(
      clean_output(project_ + Words{"--describe"}),
      "WeightedSum\n  --input terms (a list): float32\n  --input bias (optional): float32\n"
      "  --output sum: float32\n  --attr weights: a list of numbers\n  --attr unit: an integer; by default 1024\n");
}

TEST_F(WeightedSum, TakesAListAnOptionalInputAndAttributesAndPrintsItsTiling) {
  const Words call = terms_ + Words{"--attr", "weights=2,0.5"};
  const std::string plain = clean_output(call);
  EXPECT_THAT(plain, HasSubstr("tiling: 1 blocks, key 0, 16777248 bytes of workspace\n"
                               "  l0a_kib = 64\n  terms.count = 2\n  terms.weights = [2, 0.5, 0, 0]\n"
                               "sum: float32[8] = [7, 9, 11, 13, 15, 17, 19, 21]"));
  EXPECT_THAT(clean_output(call + Words{"--input", "bias=100:8"}), HasSubstr("= [107, 109, 111,"));
}

TEST_F(WeightedSum, AFailureOfItsHostCodeIsNamedWithItsLine) {
  [[maybe_unused]] const auto place = [](const char* code) {
    return "weighted_sum.cpp:" +
           std::to_string(op_workspace().line_of("math/weighted_sum/op_host/weighted_sum.cpp", code));
  };
  expect_refusal(terms_, "needs --attr weights=VALUE, which is a list of numbers");
  expect_refusal(terms_ + Words{"--attr", "weights=heavy"}, "--attr weights must be a list of numbers, not 'heavy'");
  expect_refusal(terms_ + Words{"--attr", "weights=1"},
                 "error: 2 terms need as many weights\nascemu: error: the tiling function of WeightedSum(terms[0] "
                 "float32[8], terms[1] float32[8]) failed");
#ifdef __x86_64__
  expect_refusal(terms_ + Words{"--attr", "weights=1,2", "--attr", "unit=0"},
                 place("set_l0a_kib") + ": error: the tiling");
#endif
}

TEST_F(WeightedSum, ItsBuildFilesTurnAutoSyncOffAndTheRaceIsFound) {
  const std::pair<const char*, const char*> settings[] = {
      {"math/weighted_sum/op_kernel/CMakeLists.txt", "add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)\r\n"},
      {"scripts/kernel/binary_config/ascendc_config.json",
       R"([{"name": "WeightedSum", "compute_units": ["ascend910b"], "auto_sync": false, "compile_options": ["-DFROM_TABLE=1"]}])"}};
  for (const auto& [file, text] : settings) {
    const std::filesystem::path path = op_workspace() / file;
    const std::string before = std::filesystem::exists(path) ? read_file(path) : "";
    write_file(path, text);
    const Outcome outcome = op_workspace().ascemu(terms_ + Words{"--attr", "weights=1,2"});
    write_file(path, before);
    EXPECT_EQ(outcome.status, 3) << outcome;
    EXPECT_THAT(outcome.output, HasSubstr(std::string("auto sync: off, as ") + file));
    EXPECT_THAT(outcome.errors, HasSubstr("[race]"));
  }
}

}  // namespace
}  // namespace ascemu::test
