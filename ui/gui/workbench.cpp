#include "ui/gui/workbench.h"

#include "ui/gui/app.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {

void Workbench::draw(App& app, const ImRect& screen) {
  const float gap = px(6);
  const ImRect toolbar(gap, gap, screen.Max.x - gap, gap + ImGui::GetFrameHeight() + px(12));
  const ImRect status(gap, screen.Max.y - px(25), screen.Max.x - gap, screen.Max.y);
  Splits& splits = app.settings.splits;
  const auto [main, side] =
      split("side", {gap, toolbar.Max.y + gap, toolbar.Max.x, status.Min.y}, ImGuiAxis_X, splits.side, 290);
  const auto [top, bottom] = split("timeline", main, ImGuiAxis_Y, splits.timeline, 150);
  const auto [left, middle] = split("source", bottom, ImGuiAxis_X, splits.source, 240);
  const auto [upper, lower] = split("findings", side, ImGuiAxis_Y, splits.findings, 120);

  draw_toolbar(app, session, toolbar);
  timeline.draw(top);
  source.draw(left);
  {
    Pane pane(session, {Tab::Buffers, Tab::Registers}, middle);
    if (session.front_of(Tab::Buffers) == Tab::Buffers) {
      buffers.draw(pane, app.files);
    } else {
      pane.begin_body();
      session.debugger().inside() != nullptr ? function.draw() : draw_registers(session);
    }
  }
  {
    Pane pane(session, {Tab::Findings, Tab::Breakpoints, Tab::Statistics}, upper);
    const Tab tab = session.front_of(Tab::Findings);
    pane.begin_body();
    tab == Tab::Findings ? draw_findings(session) : tab == Tab::Breakpoints ? breakpoints.draw() : statistics.draw();
  }
  {
    Pane pane(session, {Tab::Instruction, Tab::Pipes, Tab::History}, lower);
    const Tab tab = session.front_of(Tab::Instruction);
    pane.begin_body();
    tab == Tab::Instruction ? draw_instruction(session)
    : tab == Tab::Pipes     ? draw_pipes(session)
                            : draw_history(session);
  }
  draw_status_bar(session, status);
}

}  // namespace ascemu::gui
