#include "tests/op/arrays.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

Words example_project(const char* name) { return {"op", source_folder() / "kernels" / name}; }

TEST(Sub, BroadcastsEitherInputWithARaggedTailOverCoresAndTiles) {
  // Each core takes several tiles, and no row is a whole number of blocks.
  constexpr int64_t kRows = 41;
  constexpr int64_t kColumns = 10007;
  const Workspace& workspace = op_workspace();
  const auto write = [&](const char* name, const char* shape, int64_t count, auto value) {
    workspace.write(name, npy_file("<i4", shape, elements_by<int32_t>(count, value)));
  };
  write("whole.npy", "(41, 10007)", kRows * kColumns, [](int64_t i) { return 3 * i; });
  write("row.npy", "(10007,)", kColumns, [](int64_t i) { return i; });
  write("column.npy", "(41, 1)", kRows, [](int64_t i) { return 1000 * i; });
  const auto check = [&](const std::string& x1, const std::string& x2, const char* kernel, auto difference) {
    const Words files = {"--input", "x1=" + x1, "--input", "x2=" + x2, "--output", "y=y.bin"};
    EXPECT_THAT(clean_output(example_project("sub") + files), HasSubstr(kernel));
    EXPECT_TRUE(workspace.read("y.bin") == elements_by<int32_t>(kRows * kColumns, difference)) << x1 << " - " << x2;
  };
  check("whole.npy", "row.npy", "sub<0>", [](int64_t i) { return 3 * i - i % kColumns; });
  check("column.npy", "row.npy", "sub<1>", [](int64_t i) { return i / kColumns * 1000 - i % kColumns; });
  check("whole.npy", "column.npy", "sub<2>", [](int64_t i) { return 3 * i - i / kColumns * 1000; });
}

TEST(Sub, Bfloat16ComesInAsFloatOrAsBitsAndGoesOutAsBits) {
  const Workspace& workspace = op_workspace();
  workspace.write("floats.npy", npy_file("<f8", "(2,)", elements_by<double>(2, [](int64_t i) { return 3 + i; })));
  workspace.write("ones.npy", npy_file("<u2", "(2,)", "\x80\x3f\x80\x3f"));
  clean_output(example_project("sub") +
               Words{"--input", "x1=floats.npy:bfloat16", "--input", "x2=ones.npy:bfloat16", "--output", "y=y.npy"});
  EXPECT_THAT(workspace.read("y.npy"), HasSubstr("'<V2'"));
  EXPECT_TRUE(workspace.read("y.npy").ends_with(std::string("\x00\x40\x40\x40", 4)));
  EXPECT_THAT(clean_output(example_project("sub") + Words{"--input", "x1=y.npy", "--input", "x2=0.5,5:bfloat16"}),
              HasSubstr("y: bfloat16[2] = [1.5, -2]"));
}

TEST(Sub, RandomInputsDependOnlyOnTheSeedAndTheirName) {
  const Words call = example_project("sub") + Words{"--input", "x1=random:int32:8", "--input", "x2=random:int32:8"};
  const std::string first = clean_output(call);
  EXPECT_THAT(first, testing::Not(HasSubstr("= [0, 0")));
  EXPECT_EQ(clean_output(call), first);
  EXPECT_NE(clean_output(call + Words{"--seed", "1"}), first);
}

TEST(Sub, ScalarsRunAndEmptyTensorsLaunchNothing) {
  EXPECT_THAT(clean_output(example_project("sub") + Words{"--input", "x1=7:int32:scalar", "--input", "x2=2:scalar"}),
              HasSubstr("y: int32[] = [5]"));
  EXPECT_THAT(clean_output(example_project("sub") + Words{"--input", "x1=zeros:int32:0x3", "--input", "x2=1,2,3"}),
              HasSubstr("y: int32[0,3] = []"));
}

TEST(Sub, BadInputIsRefusedByNameAndLeavesAnOlderOutputAlone) {
  op_workspace().write("short.bin", "abcde");
  op_workspace().write("text.npy", "1,2,3\n");
  op_workspace().write("kept.npy", "older");
  const Words call = example_project("sub") + Words{"--output", "y=kept.npy", "--input", "x1=zeros:int32:4"};
  const std::pair<Words, const char*> cases[] = {
      {{}, "Sub needs --input x2=TENSOR, of type int32"},
      {{"--input", "x3=1"}, "--input x3: the name must be one of x1, x2, y"},
      {{"--input", "x2=1:float32"}, "--input x2 is float32, and Sub takes int32 there, given --input x1 as int32"},
      {{"--input", "x2=zeros:5"}, "the shape inference of Sub(x1 int32[4], x2 int32[5]) failed"},
      {{"--input", "x2=short.bin:4"}, "--input x2: short.bin has 5 bytes of data, and int32[4] takes 16"},
      {{"--input", "x2=text.npy"}, "--input x2: cannot load text.npy"},
      {{"--input", "x2=absent.npy"}, "--input x2: cannot read absent.npy"},
      {{"--input", "x2=1.5"}, "--input x2: int32 cannot hold 1.5"},
      {{"--input", "x2=random"}, "--input x2: random needs a shape"},
      {{"--input", "x2=zeros:int33:4"}, "--input x2: 'int33' is not a type"},
      {{"--input", "x2=zeros:100000x100000"}, "larger than the 8 GiB"},
      {{"--input", "x2=1", "--attr", "axis=1"}, "--attr axis: there is none to give"},
      {{"--input", "x2=1", "--rtol", "-1"}, "--rtol must be a number from 0 up"},
  };
  for (const auto& [more, message] : cases) expect_refusal(call + more, message);
  EXPECT_EQ(op_workspace().read("kept.npy"), "older");
  expect_refusal({"op", "."}, "is not an operator project");
}

TEST(Square, EachTypeHasItsKeyAndGivesExactSquares) {
  constexpr int64_t kCount = 9001;
  const Workspace& workspace = op_workspace();
  // Every type holds these and their squares exactly.
  const auto value = [](int64_t i) { return i % 31 - 15; };
  workspace.write("x.npy", npy_file("<f4", "(9001,)", elements_by<float>(kCount, value)));
  workspace.write("squares.npy", npy_file("<f4", "(9001,)",
                                          elements_by<float>(kCount, [&](int64_t i) { return value(i) * value(i); })));
  const Words call = example_project("square") + Words{"--soc", "950PR", "--rtol", "0", "--atol", "0"};
  int key = 0;
  for (const std::string type : {"float16", "bfloat16", "float32", "int32", "int64"}) {
    const std::string output = clean_output(call + Words{"--input", "x=x.npy:" + type, "--expect", "y=squares.npy"});
    EXPECT_THAT(output, HasSubstr("key " + std::to_string(++key)));
    EXPECT_THAT(output, HasSubstr("  elements = 9001\n"));
    EXPECT_THAT(output, HasSubstr("y: " + type + "[9001] matches"));
  }
  EXPECT_THAT(clean_output(call + Words{"--input", "x=-3000000001:int64"}), HasSubstr("[9000000006000000001]"));
  expect_refusal(example_project("square") + Words{"--input", "x=1"}, "run it with --soc 950PR");
}

}  // namespace
}  // namespace ascemu::test
