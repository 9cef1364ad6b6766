#include <fmt/core.h>

#include "emu/report/present.h"
#include "ui/gui/app.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

void next_tool_group(const char* label) {
  ImGui::SameLine(0, px(16));
  text(label, colours().dim);
  ImGui::SameLine();
}

void draw_place_choosers(Session& session, float launch_width) {
  const std::vector<debug::Launch>& launches = session.catalog().launches;
  size_t launch = &session.debugger().launch() - launches.data();
  if (choice("launch", launch_width, launches.size(), launch, [&](size_t i) {
        return fmt::format("{}  {}", launches[i].number, printable(launches[i].info().kernel));
      })) {
    session.go_to(launches[launch].end - 1);
  }
  tip("The launch");
  ImGui::SameLine();
  const std::vector<debug::CoreCatalog>& cores = session.debugger().launch().cores;
  size_t core = session.debugger().current().entry.core;
  if (choice("core", px(70), cores.size(), core, [&](size_t i) { return cores[i].id.name(); }))
    session.go_to_core(core);
  tip("The core  (↑ ↓)");
}

void draw_step_tools(Session& session) {
  next_tool_group("Step");
  if (button("◀", "Step back  (←)")) session.step(session.stride, Direction::Back);
  ImGui::SameLine(0, px(2));
  if (button("▶", "Step forward  (→)")) session.step(session.stride, Direction::Forward);
  ImGui::SameLine();
  enum_segments(session.stride);
  tip("How far a step goes: one source line (F10), or one instruction of any core (F11), of this pipe (F7) or of this "
      "core (F6)");
}

void draw_run_tools(Session& session) {
  constexpr const char* kTargets[] = {"to a breakpoint", "to a set or wait", "to a finding", "to this line"};
  next_tool_group("Run");
  if (button("◀◀", "Run back  (Shift+F5)")) session.run(session.run_target, Direction::Back);
  ImGui::SameLine(0, px(2));
  if (button("▶▶", "Run forward  (F5)")) session.run(session.run_target, Direction::Forward);
  ImGui::SameLine();
  size_t target = index_of(session.run_target);
  choice("target", px(132), std::size(kTargets), target, [&](size_t i) { return kTargets[i]; });
  session.run_target = static_cast<RunTarget>(target);
}

}  // namespace

void draw_toolbar(App& app, Session& session, const ImRect& box) {
  fill(box, colours().panel, px(6));
  ImGui::SetCursorScreenPos(box.Min + ImVec2(px(6), px(6)));
  ImGui::BeginChild("toolbar", box.GetSize() - ImVec2(px(12), px(12)), false, kFixedPane);
  if (button("Open…", "Open another trace  (Ctrl+O)")) app.ask_for_trace();
  ImGui::SameLine();
  if (app.can_rerun()) {
    if (button("Rerun", "Build and run it again, and come back here  (Ctrl+R)", !session.changed_files.empty()))
      app.reopen();
    ImGui::SameLine();
  }
  draw_place_choosers(session, ImClamp(box.GetWidth() - px(app.can_rerun() ? 960 : 900), px(90), px(240)));
  draw_step_tools(session);
  draw_run_tools(session);
  const char* theme = app.settings.dark ? "Light" : "Dark";
  align_right(button_width(theme) + button_width("Keys") + px(6));
  if (button(theme, "Change the theme  (Ctrl+T)")) app.settings.dark = !app.settings.dark;
  ImGui::SameLine();
  if (button("Keys", "F1")) app.showing_keys = true;
  ImGui::EndChild();
}

void draw_status_bar(Session& session, const ImRect& box) {
  const debug::Debugger& debugger = session.debugger();
  const debug::Launch& launch = debugger.launch();
  const std::string place =
      fmt::format("{}  ·  instruction {} of {}  ·  {} of an estimated {}", debugger.trace().chip().name,
                  count_text(debugger.cursor() - launch.first + 1), count_text(launch.end - launch.first),
                  time_text(debugger.time(), launch.timing.mhz), time_text(launch.timing.cycles, launch.timing.mhz));
  ImRect line = box;
  line.Expand({-px(6), 0});
  const Session::Notice& notice = session.notice;
  if (!notice.is_error) {
    draw_text(line, place, colours().dim, look().small, 1);
    line.Max.x -= text_width(place, look().small) + px(16);
  }
  if (notice.text.empty()) {
    const debug::Instruction step = debugger.current();
    const std::string call(debugger.inside() != nullptr || session.variables().arguments()
                               ? session.catalog().sources.site(debugger.site()).api
                               : session.catalog().label_of(step));
    // A thread's load or store is no call.
    draw_text(line,
              fmt::format("{} {} at {}", step.entry.fate == debug::Fate::Executed ? "After" : "Stopped at",
                          call.empty() ? "the access" : call, session.catalog().sources.name(debugger.line())),
              colours().dim, look().small);
    return;
  }
  look().need_glyphs(notice.text);
  draw_text(line, notice.text, notice.is_error ? colours().severity[Severity::Error] : colours().cursor);
  if (line.Contains(ImGui::GetMousePos())) show_tip(notice.text);
}

}  // namespace ascemu::gui
