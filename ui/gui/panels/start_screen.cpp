#include <fmt/core.h>

#include "emu/report/present.h"
#include "ui/gui/app.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

// Three pipes that hand tiles on.
void draw_emblem(ImVec2 corner) {
  constexpr Pipe kPipes[] = {Pipe::MTE2, Pipe::V, Pipe::MTE3};
  for (int lane = 0; lane < 3; ++lane) {
    for (int tile = 0; tile < 2; ++tile) {
      const ImVec2 start = corner + ImVec2(px(12) * lane + px(24) * tile, px(14) * lane);
      fill({start, start + ImVec2(px(21), px(11))}, colour_of(kPipes[lane]), px(3));
    }
  }
}

void draw_progress(App& app) {
  const Loader& loader = *app.loading();
  paragraph("Playing " + printable(loader.path()));
  const ImVec2 start = ImGui::GetCursorScreenPos();
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(8)});
  draw_meter({start, ImGui::GetItemRectMax()}, loader.progress(), colours().accent);
  ImGui::AlignTextToFramePadding();
  text(fmt::format("{:.0f}%", loader.progress() * 100), colours().dim);
  align_right(button_width("Cancel"));
  if (button("Cancel", "Esc")) app.cancel_load();
}

void draw_recent_traces(App& app) {
  if (app.settings.recent.empty()) return;
  heading("Recent");
  for (const std::filesystem::path path : std::vector(app.settings.recent)) {
    look().need_glyphs(path.string());
    const Row line = row(px(24));
    const float end = draw_text(line.box, printable(path.filename().string()), colours().accent);
    draw_text(right_of(line.box, end + px(10)), printable(path.parent_path().string()), colours().faint);
    if (line.clicked) app.open(path);
  }
}

void draw_choices(App& app) {
  if (!app.failure().empty()) {
    text("That trace cannot be opened", colours().severity[Severity::Error], look().bold);
    paragraph(app.failure());
    ImGui::Dummy({0, px(8)});
  }
  if (button("Open a trace…", "Ctrl+O", true)) app.ask_for_trace();
  ImGui::SameLine(0, px(10));
  text("or drop an .atrace file on this window", colours().dim);
  ImGui::Dummy({0, px(8)});
  heading("To make one");
  text("ascemu run kernel.asc --gui", colours().text, look().mono);
  text("ascemu run kernel.asc --record kernel.atrace", colours().text, look().mono);
  ImGui::Dummy({0, px(8)});
  draw_recent_traces(app);
}

}  // namespace

void draw_start_screen(App& app, const ImRect& screen) {
  const ImVec2 size = ImMin({px(560), px(500)}, screen.GetSize());
  const ImVec2 corner = ImFloor(screen.GetCenter() - size / 2);
  draw_emblem(corner + ImVec2(px(10), px(12)));
  const ImRect name(corner + ImVec2(px(96), 0), corner + ImVec2(size.x, px(40)));
  draw_text(name, "ascemu", colours().text, look().title);
  draw_text({name.GetBL(), name.Max + ImVec2(0, px(18))}, "Every pipe of an AI Core, forwards and backwards",
            colours().dim);
  ImGui::SetCursorScreenPos(corner + ImVec2(0, px(84)));
  ImGui::BeginChild("start", size - ImVec2(0, px(84)), false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  app.loading() != nullptr ? draw_progress(app) : draw_choices(app);
  ImGui::EndChild();
}

}  // namespace ascemu::gui
