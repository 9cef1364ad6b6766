#include "tests/op/arrays.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

class Launch : public testing::Test {
 protected:
  static void SetUpTestSuite() { op_workspace().copy("tests/op/lone"); }

  static Words with_tiling(const std::string& tiling, const char* blocks = "2") {
    return {"launch", "scale.cpp",        "--blocks",        blocks,       "--arg", "x=1:16", "--arg", "offset=0.5",
            "--arg",  "tiling=" + tiling, "--tiling-struct", "ScaleTiling"};
  }

  const std::string json_ = R"({"count": 8, "by_block": {"factors": [2, -3]}})";
  const Words expected_ = {"--expect",
                           "y=2.5,2.5,2.5,2.5,2.5,2.5,2.5,2.5,-2.5,-2.5,-2.5,-2.5,-2.5,-2.5,-2.5,-2.5:float32:2x8"};
};

TEST_F(Launch, TakesItsTilingAsJsonOrAsBytes) {
  op_workspace().write("切分 1.JSON", "\xef\xbb\xbf// 切分\r\n" + json_ + "\r\n");
  op_workspace().write("tiling.bin", std::string("\x08\0\0\0\0\0\0\x40\0\0\x40\xc0", 12));
  for (const std::string& tiling : Words{json_, "切分 1.JSON", "tiling.bin"}) {
    EXPECT_THAT(clean_output(with_tiling(tiling) + expected_), HasSubstr("y: float32[2,8] matches"));
  }
}

TEST_F(Launch, AConstantTableThatIsDeclaredInGmCanBeCopiedFrom) {
  EXPECT_THAT(clean_output({"launch", "table.cpp", "--blocks", "1", "--output", "y=:int32:8"}),
              HasSubstr("[64, 81, 100, 121, 144, 169, 196, 225]"));
}

TEST_F(Launch, AMismatchShowsTheWorstElementsAndTheLineThatWroteThem) {
  const Words call = with_tiling(R"({"count": 8, "by_block": {"factors": [2, -3.25]}})") + expected_;
  const Outcome outcome = op_workspace().ascemu(call);
  EXPECT_EQ(outcome.status, 1) << outcome;
  const std::string line = std::to_string(op_workspace().line_of("scale.cpp", "DataCopy(to"));
  EXPECT_THAT(outcome.output, HasSubstr("differs in 8 of 16 elements"));
  EXPECT_THAT(outcome.output, HasSubstr("y[1,0] = -2.75, expected -2.5, written at scale.cpp:" + line + " by aiv1"));
  EXPECT_THAT(clean_output(call + Words{"--atol", "0.25"}), HasSubstr("matches"));
  EXPECT_THAT(op_workspace().ascemu(with_tiling(json_, "1") + expected_).output, HasSubstr("-2.5, never written"));
}

TEST_F(Launch, AMismatchNamesTheLastWriterOfAPartOfABlock) {
  op_workspace().write("patch.cpp", R"(#include "kernel_operator.h"
    extern "C" __global__ __vector__ void patch(__gm__ int32_t* y) {
      using namespace AscendC;
      GlobalTensor<int32_t> to;
      to.SetGlobalBuffer(y);
      const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 8);
      InitSocState();
      Duplicate(tile, 7, 8);
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(to[1], tile, DataCopyExtParams(1, 4, 0, 0, 0));
      PipeBarrier<PIPE_ALL>();
      DataCopy(to, tile, 8);
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(to[2], tile, DataCopyExtParams(1, 4, 0, 0, 0));
    })");
  const Outcome outcome = op_workspace().ascemu({"launch", "patch.cpp", "--expect", "y=7,0,0,0,7,7,7,7:int32:8"});
  for (const auto& [element, call] :
       {std::pair("1", "DataCopy(to"), {"2", "DataCopyPad(to[2]"}, {"3", "DataCopy(to"}}) {
    EXPECT_THAT(outcome.output, HasSubstr(std::string("y[") + element + "] = 7, expected 0, written at patch.cpp:" +
                                          std::to_string(op_workspace().line_of("patch.cpp", call))));
  }
}

TEST_F(Launch, WarnsIfTheKernelReadsAnNpyAsAnotherType) {
  op_workspace().write("twice.cpp", R"(#include "kernel_operator.h"
    extern "C" __global__ __vector__ void twice(GM_ADDR x) {
      using namespace AscendC;
      GlobalTensor<float> from;
      from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
      const LocalTensor<float> tile(TPosition::VECCALC, 0, 8);
      InitSocState();
      DataCopy(tile, from, 8);
      PipeBarrier<PIPE_ALL>();
      Add(tile, tile, tile, 8);
    })");
  op_workspace().write("doubles.npy", npy_file("<f8", "(8,)", elements_by<double>(8, std::identity())));
  op_workspace().write("floats.npy", npy_file("<f4", "(8,)", elements_by<float>(8, std::identity())));
  EXPECT_THAT(op_workspace().ascemu({"launch", "twice.cpp", "--arg", "doubles.npy"}).errors,
              HasSubstr("--arg x is float64, and the kernel reads it as float32; add :float32"));
  for (const char* fitting : {"floats.npy", "doubles.npy:float32", "doubles.npy:float64"}) {
    clean_output({"launch", "twice.cpp", "--arg", fitting});
  }
}

TEST_F(Launch, BadJsonIsRefusedByField) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"count": 8})", "--arg tiling: by_block is missing"},
      {R"({"cuont": 8})", "has no field 'cuont'; it has count, by_block"},
      {R"({"count": -1, "by_block": {"factors": []}})", "count is -1, which its type uint32_t cannot hold"},
      {R"({"count": 8, "by_block": {"factors": [1, 2, 3]}})", "by_block.factors must be a list of at most 2"},
      {R"({"count": 8,)", "--arg tiling: parse error at line 1"},
      {"absent.json", "absent.json"},
  };
  for (const auto& [json, message] : cases) expect_refusal(with_tiling(json) + expected_, message);
}

TEST_F(Launch, BadArgumentsAreRefusedByName) {
  const Words kernel = {"launch", "scale.cpp", "--tiling-struct", "ScaleTiling"};
  expect_refusal(kernel, "--arg x=VALUE is missing; the kernel takes (x, y, offset, tiling)");
  expect_refusal(kernel + Words{"--arg", "1:int16"}, "--arg x is int16, and the kernel takes float32 there");
  expect_refusal(kernel + Words{"--arg", "1", "--arg", "null", "--arg", "much"}, "--arg offset must be a number");
  expect_refusal(with_tiling(json_) + Words{"--output", "y=y.npy"}, "y needs a type and a shape");
  expect_refusal(with_tiling(json_) + Words{"--output", "y=absent/y.npy:float32:16"}, "a folder that exists");
  expect_refusal(with_tiling(json_, "0"), "--blocks must be from 1");
}

}  // namespace
}  // namespace ascemu::test
