#include <gmock/gmock.h>

#include <random>

#include "tests/analysis/cases.h"
#include "tests/gui/user.h"

namespace ascemu::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string short_name(const std::string& line) { return "line " + line.substr(line.find(':') + 1); }

TEST(Job, FollowARaceToItsTwoLines) {
  const std::string load = case_line("DataCopy(in, floats_at(x)[i");
  const std::string sum = case_line("Add(out, in");
  User user;
  user.drop(trace_of("race"));
  user.press(SDLK_ESCAPE);
  user.press(SDLK_HOME);
  EXPECT_THAT(user.read("Findings"), Not(HasSubstr("V reads")));

  user.click("race", "Findings");
  EXPECT_THAT(user.read("Findings"), AllOf(ContainsRegex("1  DataCopy on MTE2  " + short_name(load)),
                                           ContainsRegex("2  V reads them here  " + short_name(sum))));
  EXPECT_THAT(user.read("Source"), AllOf(ContainsRegex("DataCopy\\(in, floats_at.* 1[ \n]"),
                                         ContainsRegex("Add\\(out, in, in, kTile\\); +2 "), HasSubstr("缺少反向同步")));
  EXPECT_THAT(user.read("Buffers"),
              AllOf(HasSubstr("▾  in  ▾"), HasSubstr("64  65  66"), HasSubstr("the finding's bytes")));
  EXPECT_THAT(user.read(), HasSubstr("After DataCopy at " + load));

  user.click("V reads", "Findings");
  EXPECT_THAT(user.read(), HasSubstr("After Add at " + sum));
  EXPECT_THAT(user.read("Buffers"), AllOf(HasSubstr("▾  in  ▾"), HasSubstr("0  1  2  3")));
  EXPECT_THAT(user.read("Instruction"), AllOf(HasSubstr("Reads  in[0]"), HasSubstr("Writes  out[0]")));
}

TEST(Job, StepUntilABufferChangesAndStepBack) {
  User user;
  user.drop(trace_of("wrong"));
  user.press(SDLK_HOME);
  user.click("Go to z[17]");
  user.type("z");
  const std::string untouched = user.read("Buffers");
  EXPECT_THAT(untouched, HasSubstr("uninitialised"));

  int steps = 0;
  for (; user.read("Buffers") == untouched && steps < 30; ++steps) user.press(SDLK_F10);
  EXPECT_GT(steps, 5);
  EXPECT_THAT(user.read("Buffers"), AllOf(HasSubstr("1  4  7  10"), HasSubstr("changed")));
  EXPECT_THAT(user.read(), HasSubstr("After DataCopy at " + case_line("DataCopy(floats_at(z)[tile")));
  user.press(SDLK_F10, KMOD_LSHIFT);
  EXPECT_EQ(user.read("Buffers"), untouched);

  user.click("Watch", "Buffers");
  user.press(SDLK_F5);
  user.press(SDLK_F5);
  EXPECT_THAT(user.read("Buffers"), HasSubstr("193  196  199"));
  user.press(SDLK_F5, KMOD_LSHIFT);
  EXPECT_THAT(user.read("Buffers"), AllOf(HasSubstr("1  4  7  10"), Not(HasSubstr("193"))));
}

TEST(Job, TraceAWrongOutputElementToItsWriter) {
  const std::string guilty = case_line("Adds(out, out, 2.0F");
  User user;
  user.drop(trace_of("wrong"));
  user.drop(golden_file());
  EXPECT_THAT(user.read("Buffers"), HasSubstr("64 of 256 differ from golden.npy"));
  user.point_at(user.find("392", "Buffers"));
  EXPECT_THAT(user.read("Tooltip"), AllOf(HasSubstr("z[130] = 392"), HasSubstr("Should be 391")));

  user.click("392", "Buffers");
  EXPECT_THAT(user.read("History"), ContainsRegex("z\\[130\\]  392.*stores\\[2\\]  392\nAdds +" + short_name(guilty) +
                                                  ".*390\nMuls.*x\\[130\\]  130"));
  user.click(short_name(guilty), "History");
  EXPECT_THAT(user.read("Source"), HasSubstr("Adds(out, out, 2.0F, kTile);"));
  EXPECT_THAT(user.read(), HasSubstr("After Adds at " + guilty));
  EXPECT_THAT(user.read("Buffers"), AllOf(HasSubstr("stores"), HasSubstr("386  389  392")));
}

TEST(Job, StepThroughAVectorFunction) {
  User user;
  user.drop(function_trace());
  user.press(SDLK_HOME);
  user.point_at(user.find("asc_vf_call", "Source"));
  user.turn_wheel(3);
  user.click("Reg::Muls", "Source");
  user.press(SDLK_F10, KMOD_LCTRL);
  EXPECT_THAT(user.read("Registers"),
              AllOf(HasSubstr("64 of 64 lanes on"), HasSubstr("0  0  2  4  6"), HasSubstr("doubled")));
  user.press(SDLK_F10, KMOD_LCTRL);
  EXPECT_THAT(user.read("Registers"),
              AllOf(HasSubstr("6 of 64 lanes on"), HasSubstr("128  130  132  134  136  138  0  0")));
  user.press(SDLK_F11, KMOD_LSHIFT);
  EXPECT_THAT(user.read("Registers"), AllOf(HasSubstr("Load.float"), HasSubstr("64  65  66")));

  user.click("Buffers");
  user.click("Go to z[17]");
  user.type("UB+0x400");
  EXPECT_THAT(user.read("Buffers"), AllOf(HasSubstr("124  126"), Not(HasSubstr("128  130"))));
  user.press(SDLK_F11);
  user.press(SDLK_F11);
  EXPECT_THAT(user.read("Buffers"), AllOf(HasSubstr("128  130"), HasSubstr("changed")));
  user.press(SDLK_F11);
  EXPECT_THAT(user.read("Instruction"), Not(HasSubstr("Register instruction")));
}

TEST(Window, OpensADeadlockAtTheWait) {
  User user;
  user.drop(trace_of("deadlock"));
  EXPECT_THAT(user.read("Pipes"), HasSubstr("for MTE2_MTE3 id 2, which never comes"));
  EXPECT_THAT(user.read(), HasSubstr("Stopped at wait_flag at " + case_line("(EVENT_ID2")));
}

TEST(Window, BreaksOnALineAndOnTheFirstNan) {
  User user(1920, 1080);
  user.drop(trace_of("nan"));
  user.press(SDLK_HOME);
  user.click("Breakpoints");
  user.click("First NaN");
  user.press(SDLK_F5);
  EXPECT_THAT(user.read("Buffers"), AllOf(HasSubstr("ratios"), HasSubstr("NaN  1  1")));
  user.click("Registers");
  EXPECT_THAT(user.read("Registers"), HasSubstr("40 elements"));
  user.click("DataCopy(values", "Source");
  user.press(SDLK_F9);
  user.press(SDLK_F5, KMOD_LSHIFT);
  EXPECT_THAT(user.read(), HasSubstr("Stopped: Line " + case_line("DataCopy(values")));
}

TEST(Window, TheTimelineZoomsSearchesAndMeasures) {
  User user(1920, 1080);
  user.drop(trace_of("wrong"));
  user.click("DataCopy", "Timeline");
  EXPECT_THAT(user.read(), HasSubstr("After DataCopy at " + case_line("DataCopy(in, floats_at(x)[tile")));
  user.press(SDLK_f, KMOD_LCTRL);
  user.type("2.0F");
  EXPECT_THAT(user.read(), AllOf(HasSubstr("found"), HasSubstr(case_line("Adds(out, out, 2.0F"))));

  const std::string whole = user.read("Timeline");
  const ImVec2 ruler = user.find("µs", "Timeline");
  user.point_at(ruler);
  user.turn_wheel(4);
  EXPECT_NE(user.read("Timeline"), whole);
  user.point_at({0, 0});
  user.press(SDLK_f);
  EXPECT_EQ(user.read("Timeline"), whole);
  user.drag(ruler, ruler + ImVec2(300, 0));
  EXPECT_THAT(user.read("Statistics"), AllOf(HasSubstr("Clear"), HasSubstr("AIV MTE2")));
}

TEST(Window, ShowsWhyATraceIsBadAndStaysOfUse) {
  cases().write("bad.atrace", "This is no trace, whatever its name says.");
  User user;
  user.drop(cases() / "bad.atrace");
  EXPECT_THAT(user.read(), AllOf(HasSubstr("That trace cannot be opened"), HasSubstr("算子")));
  user.drop(trace_of("race"));
  EXPECT_THAT(user.read("Findings"), HasSubstr("race"));
  user.press(SDLK_F1);
  EXPECT_THAT(user.read("Keys"), HasSubstr("F10  Next source line"));
  user.press(SDLK_ESCAPE);
  EXPECT_EQ(user.read("Keys"), "");
  EXPECT_EQ(user.window.settle(), 0);
}

TEST(Window, SaysSoIfItsTraceIsOverwrittenAndOpensItAgain) {
  const std::string whole = read_file(trace_of("long"));
  cases().write("changing.atrace", whole);
  User user;
  user.drop(cases() / "changing.atrace");
  std::filesystem::resize_file(cases() / "changing.atrace", 100);
  user.press(SDLK_F5, KMOD_LSHIFT);
  EXPECT_THAT(user.read(), HasSubstr("Ctrl+R"));
  cases().write("changing.atrace", whole);
  user.press(SDLK_r, KMOD_LCTRL);
  user.wait_for_load();
  EXPECT_THAT(user.read(), HasSubstr("Timeline"));
}

TEST(Window, RemembersItsLayoutAndRecentTraces) {
  User user;
  user.drop(trace_of("race"));
  const ImVec2 tab = user.find("Findings");
  user.drag({ImGui::GetIO().DisplaySize.x * user.app.settings.splits.side - 3, 400}, {800, 400});
  EXPECT_LT(user.find("Findings").x, tab.x - 100);
  user.press(SDLK_t, KMOD_LCTRL);
  user.app.settings.write(cases() / "config/gui.conf");
  const gui::Settings again = gui::Settings::read(cases() / "config/gui.conf");
  EXPECT_NEAR(again.splits.side, 800.0 / 1280, 0.01);
  EXPECT_FALSE(again.dark);
  EXPECT_THAT(again.recent, testing::ElementsAre(trace_of("race")));
}

// Whatever is clicked or pressed, in any order, a frame is drawn and the cursor's place is in it.
TEST(Window, SurvivesRandomInput) {
  constexpr SDL_Keycode kKeys[] = {SDLK_F3,  SDLK_F4,  SDLK_F5,   SDLK_F6,   SDLK_F7,  SDLK_F8, SDLK_F9,
                                   SDLK_F10, SDLK_F11, SDLK_DOWN, SDLK_HOME, SDLK_END, SDLK_w,  SDLK_d};
  std::mt19937 random(1);
  for (const std::string& trace :
       {trace_of("long", "late"), trace_of("deadlock"), shipped_trace("matmul_relu"), function_trace()}) {
    User user(1000, 560);
    user.drop(trace);
    for (int i = 0; i < 250; ++i) {
      const ImVec2 place(random() % 1000, 48 + random() % 490);
      i % 3 == 0 ? user.press(kKeys[random() % std::size(kKeys)], random() % 2 * KMOD_LSHIFT)
                 : user.drag(place, place + ImVec2(random() % 8 == 0 ? 60 : 0, 0));
      if (i % 7 == 0) user.turn_wheel(static_cast<int>(random() % 9) - 4);
      // A file dialog would write outside the workspace.
      user.app.files.close();
    }
    user.press(SDLK_ESCAPE);
    user.press(SDLK_ESCAPE);
    user.press(SDLK_HOME);
    EXPECT_THAT(user.read(), HasSubstr("instruction 1 of"));
  }
}

TEST(Command, DrawsAScreenshotWithNoDisplayAndOtherwiseSaysWhatToDo) {
  const std::vector<std::string> no_display = {"DISPLAY=", "WAYLAND_DISPLAY=", "SDL_VIDEODRIVER=dummy",
                                               "XDG_CONFIG_HOME=" + (cases() / "config").string()};
  const Outcome drawn =
      cases().ascemu({"gui", trace_of("race"), "--size", "1280x720", "--screenshot", "race.png"}, no_display);
  ASSERT_EQ(drawn.status, 0) << drawn;
  EXPECT_EQ(cases().read("race.png").substr(12, 12), std::string("IHDR\0\0\x05\0\0\0\x02\xd0", 12));

  const Outcome refused = cases().ascemu({"gui", trace_of("race")}, no_display);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.errors, AllOf(HasSubstr("--screenshot"), HasSubstr("ascemu inspect")));
  const Outcome run = cases().ascemu({"run", "cases", "--gui", "--", "race"}, no_display);
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.errors, AllOf(HasSubstr("[race]"), HasSubstr("no display")));
  EXPECT_EQ(cases().ascemu({"gui", trace_of("race"), "--screenshot", trace_of("race")}, no_display).status, 2);
}

}  // namespace
}  // namespace ascemu::test
