#include "ui/gui/pane.h"

namespace ascemu::gui {
namespace {

float header_height() { return ImGui::GetFrameHeight() + px(8); }

void draw_fill_button(Session& session, Area area, const ImRect& box) {
  const bool fills = session.filling == area;
  const bool hovered = canvas((std::string(name_of(area)) + " fill").c_str(), box);
  if (ImGui::IsItemClicked()) session.filling = fills ? std::nullopt : std::optional(area);
  tip(fills ? "Show all panels  (M or Esc)" : "Fill the window  (M)");
  const ImVec2 half(px(5), px(4));
  const ImRect frame(ImFloor(box.GetCenter()) - half, ImFloor(box.GetCenter()) + half);
  const ImU32 colour = hovered ? colours().text : fills ? colours().accent : colours().faint;
  outline(frame, colour, px(1));
  fill({frame.Min, {frame.Max.x, frame.Min.y + px(2)}}, colour);
}

}  // namespace

void Pane::begin(Session& session, Area area) {
  const char* name = name_ = name_of(area);
  const float button = px(16);
  if (box_.Contains(ImGui::GetMousePos())) session.pointed_at = area;
  fill(box_, colours().panel, px(6));
  fill({box_.Min.x, box_.Min.y + header_height() - px(1), box_.Max.x, box_.Min.y + header_height()}, colours().line);
  draw_fill_button(session, area, {box_.Max.x - button, box_.Min.y, box_.Max.x - px(4), box_.Min.y + header_height()});
  ImGui::SetCursorScreenPos(box_.Min);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(4)});
  ImGui::BeginChild((std::string(name) + " header").c_str(), {box_.GetWidth() - button, header_height()}, false,
                    kFixedPane | ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  ImGui::AlignTextToFramePadding();
}

Pane::Pane(Session& session, Area area, const ImRect& box) : box_(box) {
  begin(session, area);
  text(name_, colours().text, look().bold);
}

Pane::Pane(Session& session, Area area, std::initializer_list<Tab> tabs, const ImRect& box) : box_(box) {
  begin(session, area);
  for (const Tab tab : tabs) {
    if (tab != *tabs.begin()) ImGui::SameLine(0, px(12));
    if (ImGui::InvisibleButton(name_of(tab), {text_width(name_of(tab), look().bold), ImGui::GetFrameHeight()}))
      session.show(tab);
    const ImRect label(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    const bool in_front = session.front_of(tab) == tab;
    draw_text(label, name_of(tab), in_front || ImGui::IsItemHovered() ? colours().text : colours().dim,
              in_front ? look().bold : nullptr, 0.5F);
    if (in_front) fill({label.Min.x, label.Max.y + px(2), label.Max.x, label.Max.y + px(4)}, colours().accent);
  }
  name_ = name_of(session.front_of(*tabs.begin()));
}

Pane::~Pane() { ImGui::EndChild(); }

ImRect Pane::begin_body(bool padded, ImGuiWindowFlags flags) {
  ImGui::EndChild();
  const ImRect body(box_.Min + ImVec2(0, header_height()), box_.Max);
  ImGui::SetCursorScreenPos(body.Min);
  ImGui::BeginChild(name_, body.GetSize(), false,
                    padded ? flags | ImGuiWindowFlags_AlwaysUseWindowPadding : kFixedPane);
  return body;
}

std::pair<ImRect, ImRect> split(const char* id, const ImRect& box, ImGuiAxis axis, float& share, float least) {
  const float gap = px(6);
  const float length = box.GetSize()[axis] - gap;
  least = std::min(px(least), length / 2);
  ImRect first = box;
  ImRect second = box;
  ImRect bar = box;
  bar.Min[axis] = first.Max[axis] = box.Min[axis] + ImFloor(ImClamp(length * share, least, length - least));
  bar.Max[axis] = second.Min[axis] = bar.Min[axis] + gap;

  ImGui::SetCursorScreenPos(bar.Min);
  ImGui::InvisibleButton(id, ImMax(bar.GetSize(), {1, 1}));
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(axis == ImGuiAxis_X ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    bar.Expand(-px(2));
    fill(bar, colours().accent);
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0, 1)) {
    share = ImClamp(ImGui::GetMousePos()[axis] - box.Min[axis] - gap / 2, least, length - least) / length;
  }
  return {first, second};
}

}  // namespace ascemu::gui
