#include "ui/gui/workbench.h"

#include "ui/gui/app.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {

void Workbench::draw_area(App& app, Area area, const ImRect& box) {
  if (area == Area::Timeline) return timeline.draw(box);
  if (area == Area::Source) return source.draw(box);
  if (area == Area::Buffers) {
    Pane pane(session, area, {Tab::Buffers, Tab::Registers, Tab::Statistics}, box);
    const Tab tab = session.front_of(Tab::Buffers);
    if (tab == Tab::Buffers) return buffers.draw(pane, app.files);
    pane.begin_body();
    tab == Tab::Statistics                   ? statistics.draw()
    : session.debugger().inside() != nullptr ? function.draw()
                                             : draw_registers(session);
  } else if (area == Area::Findings) {
    Pane pane(session, area, {Tab::Findings, Tab::Variables, Tab::Breakpoints}, box);
    const Tab tab = session.front_of(Tab::Findings);
    pane.begin_body();
    tab == Tab::Findings      ? draw_findings(session)
    : tab == Tab::Breakpoints ? breakpoints.draw()
                              : draw_variables(session);
  } else {
    Pane pane(session, area, {Tab::Instruction, Tab::Pipes, Tab::History}, box);
    const Tab tab = session.front_of(Tab::Instruction);
    pane.begin_body();
    tab == Tab::Instruction ? draw_instruction(session)
    : tab == Tab::Pipes     ? draw_pipes(session)
                            : draw_history(session);
  }
}

void Workbench::draw(App& app, const ImRect& screen) {
  const float gap = px(6);
  const ImRect toolbar(gap, gap, screen.Max.x - gap, gap + ImGui::GetFrameHeight() + px(12));
  const ImRect status(gap, screen.Max.y - px(25), screen.Max.x - gap, screen.Max.y);
  const ImRect all(gap, toolbar.Max.y + gap, toolbar.Max.x, status.Min.y);
  draw_toolbar(app, session, toolbar);
  if (session.filling) {
    draw_area(app, *session.filling, all);
  } else {
    Splits& splits = app.settings.splits;
    const auto [main, side] = split("side", all, ImGuiAxis_X, splits.side, 290);
    const auto [top, bottom] = split("timeline", main, ImGuiAxis_Y, splits.timeline, 150);
    const auto [left, middle] = split("source", bottom, ImGuiAxis_X, splits.source, 240);
    const auto [upper, lower] = split("findings", side, ImGuiAxis_Y, splits.findings, 120);
    const EnumArray<Area, ImRect> boxes{{top, left, middle, upper, lower}};
    for (const Area area : kAll<Area>) draw_area(app, area, boxes[area]);
  }
  draw_status_bar(session, status);
}

}  // namespace ascemu::gui
