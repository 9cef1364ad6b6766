#include "ui/gui/panels/thread_panel.h"

#include "emu/analysis/debug/thread_table.h"

namespace ascemu::gui {
namespace {

using ThreadColumns = std::array<std::string, 5>;

void draw_thread_columns(const ImRect& box, const ThreadColumns& cells, ImU32 ink, ImU32 last_ink) {
  constexpr std::array kEdges{0.0F, 0.22F, 0.33F, 0.6F, 0.8F, 1.0F};
  for (size_t i = 0; i < cells.size(); ++i) {
    const float left = box.Min.x + box.GetWidth() * kEdges[i];
    const float right = box.Min.x + box.GetWidth() * kEdges[i + 1] - px(4);
    draw_text({left, box.Min.y, right, box.Max.y}, cells[i], i + 1 == cells.size() ? last_ink : ink, look().mono);
  }
}

}  // namespace

void draw_threads(Session& session) {
  const debug::FunctionCursor& function = *session.debugger().inside();
  text(function.current().text, colours().text, look().mono);
  draw_thread_columns(row(px(17)).box, {"threadIdx", "Warp", "Element", "Found", "Left"}, colours().dim, colours().dim);
  std::optional<debug::Place> clicked;
  ImGui::BeginChild("threads");
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(function.threads().size())); clipper.Step();) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const debug::ThreadRow thread = debug::thread_row(session.debugger(), i);
      const Row line = row(px(17));
      const std::string found = debug::values_text(thread.found);
      const std::string left = debug::values_text(thread.left);
      draw_thread_columns(
          line.box,
          {thread.name.substr(thread.name.find(' ') + 1), std::to_string(thread.warp), thread.element, found, left},
          colours().text, left == found ? colours().text : colours().cursor);
      if (line.clicked && !found.empty()) clicked = thread.place;
    }
  }
  ImGui::EndChild();
  if (clicked) session.reveal(*clicked);
}

}  // namespace ascemu::gui
