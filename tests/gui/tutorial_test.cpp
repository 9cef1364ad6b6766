// The steps of docs/tutorial.md.

#include <gmock/gmock.h>

#include <thread>

#include "tests/analysis/cases.h"
#include "tests/gui/user.h"

namespace ascemu::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Tutorial : public testing::Test {
 protected:
  // As --gui does.
  void open(const std::string& kernel, std::vector<std::string> words) {
    file_ = workspace_ / kernel;
    workspace_.copy("docs/tutorial");
    const std::string trace = workspace_ / "run.atrace";
    words.insert(
        words.begin(),
        {"env", "XDG_CACHE_HOME=" + (cases() / "tutorial-cache").string(), build_folder() / "bin/ascemu", "launch",
         file_, "--arg", "x=" + (workspace_ / "x.npy").string(), "--arg", "y=zeros:float32:4x64", "--record", trace});
    const Outcome outcome = cases().run(words);
    ASSERT_NE(outcome.status, 2) << outcome;
    user.app.set_rerun(trace, words);
    user.drop(trace);
  }
  void open_shares() {
    open("shares.cpp",
         {"--arg", "rows=4", "--arg", "columns=64", "--expect", "y=" + (workspace_ / "shares.npy").string()});
  }

  void edit(const std::string& from, const std::string& to) {
    std::string text = read_file(file_);
    write_file(file_, text.replace(text.find(from), from.size(), to));
    user.point_at({1, 1});
  }
  void rerun() {
    user.press(SDLK_r, KMOD_LCTRL);
    user.wait_for_load();
  }
  std::string line_of(std::string_view code) const { return std::to_string(workspace_.line_of(file_, code)); }

  Workspace workspace_;
  std::string file_;
  User user;
};

TEST_F(Tutorial, FromAWrongElementToTheCountAndItsFix) {
  open_shares();
  EXPECT_THAT(user.read("Buffers"), HasSubstr("224 of 256 differ"));
  EXPECT_THAT(user.read("History"),
              ContainsRegex("y\\[191\\].*Muls\\(out, row, 0.00613[0-9]*, 64\\).*sum\\[0\\]  163"));
  user.click("ReduceSum(sum, row, work, 63)", "History");
  EXPECT_THAT(user.read(), HasSubstr("After ReduceSum at shares.cpp:" + line_of("ReduceSum")));
  EXPECT_THAT(user.read("Variables"), AllOf(HasSubstr("count  63"), HasSubstr("index  2"), HasSubstr("columns_  64")));
  user.point_at(user.find("count);", "Source"));
  EXPECT_THAT(user.read("Tooltip"), HasSubstr("count = 63"));

  user.click("Breakpoints");
  user.click("This line if");
  user.type("index == 1");
  edit("    const uint32_t count = columns_ - 1;", "    // All of it.\n    const uint32_t count = columns_ oops;");
  EXPECT_THAT(user.read("Source"), HasSubstr("changed"));
  rerun();
  EXPECT_THAT(user.read("Findings"), AllOf(HasSubstr("It did not run again"), HasSubstr("error")));
  edit(" oops", "");
  rerun();
  EXPECT_THAT(user.read(), HasSubstr("It ran again: no findings, and no output is wrong"));
  EXPECT_THAT(user.read("Source"), AllOf(HasSubstr("All of it."), Not(HasSubstr("changed"))));
  user.click("Variables");
  EXPECT_THAT(user.read("Variables"),
              AllOf(HasSubstr("Row  line " + line_of("ReduceSum")), HasSubstr("count  64"), HasSubstr("index  2")));
  user.press(SDLK_F5, KMOD_LSHIFT);
  EXPECT_THAT(user.read(), HasSubstr("Stopped: Line shares.cpp:" + line_of("ReduceSum") + " if index == 1"));
  EXPECT_THAT(user.read("Variables"), HasSubstr("index  1"));
}

TEST_F(Tutorial, FindsATensorByItsName) {
  open_shares();
  user.click("Go to");
  user.type("sum");
  EXPECT_THAT(user.read("Buffers"), AllOf(HasSubstr("▾  sum  ▾  float"), HasSubstr("157")));
  user.click("128 float at UB+0x200", "Variables");
  EXPECT_THAT(user.read("Buffers"), Not(HasSubstr("▾  sum  ▾")));

  user.point_at(user.find("Row", "Variables"));
  user.press(SDLK_m);
  EXPECT_EQ(user.read("Timeline"), "");
  EXPECT_THAT(user.read("Variables"), HasSubstr("x_gm_"));
  user.press(SDLK_ESCAPE);
  EXPECT_NE(user.read("Timeline"), "");
}

TEST_F(Tutorial, FromARaceToItsFix) {
  open("twice.cpp", {});
  user.point_at(user.find("race", "Findings"));
  user.press(SDLK_m);
  user.click("Copy the fix");
  EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("V_MTE2"));
  user.press(SDLK_ESCAPE);

  workspace_.write("editor", "#!/bin/sh\necho \"$@\" >\"$0.part\" && mv \"$0.part\" \"$0.words\"\n");
  std::filesystem::permissions(workspace_ / "editor", std::filesystem::perms::owner_all);
  setenv("VISUAL", ('"' + (workspace_ / "editor").string() + '"').c_str(), 1);
  user.press(SDLK_e, KMOD_LCTRL);
  for (int i = 0; i < 3000 && !std::filesystem::exists(workspace_ / "editor.words"); ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(workspace_.read("editor.words"), "+" + line_of("DataCopy(in") + " " + file_ + "\n");

  edit("    DataCopy(in", "    HandOver<HardEvent::V_MTE2>();\n    DataCopy(in");
  rerun();
  EXPECT_THAT(user.read(), HasSubstr("It ran again: no findings"));
}

TEST(Window, HoldsACubeCoreWithItsVectorCoresAtTheSmallerSize) {
  User user(1280, 720);
  user.drop(shipped_trace("matmul_relu"));
  user.press(SDLK_HOME);
  EXPECT_THAT(user.read("Timeline"), ContainsRegex("aic0.*FIX.*aiv0.*MTE3.*aiv1.*MTE3"));
  user.drop(shipped_trace("formats/1/matmul"));
  user.click("Variables");
  EXPECT_THAT(user.read("Variables"), HasSubstr("This trace has no variables"));
}

}  // namespace
}  // namespace ascemu::test
