#include "ui/gui/pane.h"

namespace ascemu::gui {
namespace {

float header_height() { return ImGui::GetFrameHeight() + px(8); }

}  // namespace

void Pane::begin(const char* name) {
  name_ = name;
  fill(box_, colours().panel, px(6));
  fill({box_.Min.x, box_.Min.y + header_height() - px(1), box_.Max.x, box_.Min.y + header_height()}, colours().line);
  ImGui::SetCursorScreenPos(box_.Min);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(4)});
  ImGui::BeginChild((std::string(name) + " header").c_str(), {box_.GetWidth(), header_height()}, false,
                    kFixedPane | ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  ImGui::AlignTextToFramePadding();
}

Pane::Pane(const char* title, const ImRect& box) : box_(box) {
  begin(title);
  text(title, colours().text, look().bold);
}

Pane::Pane(Session& session, std::initializer_list<Tab> tabs, const ImRect& box) : box_(box) {
  begin(name_of(*tabs.begin()));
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
