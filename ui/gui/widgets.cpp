#include "ui/gui/widgets.h"

#include <imgui_stdlib.h>

#include <cfloat>

namespace ascemu::gui {
namespace {

ImFont* or_current(ImFont* font) { return font != nullptr ? font : ImGui::GetFont(); }

// Items that have no label of their own are told apart by where they are.
ImGuiID id_of_place() {
  const ImVec2 place = ImGui::GetCursorPos();
  return ImGui::GetCurrentWindow()->GetID(static_cast<int>(place.y) * 4099 + static_cast<int>(place.x));
}

bool add_button_item(const ImRect& box, ImGuiID id, bool& hovered) {
  ImGui::ItemSize(box, box.GetHeight() == ImGui::GetFrameHeight() ? ImGui::GetStyle().FramePadding.y : 0);
  return ImGui::ItemAdd(box, id) && ImGui::ButtonBehavior(box, id, &hovered, nullptr);
}

}  // namespace

float text_width(std::string_view text, ImFont* font) {
  font = or_current(font);
  return text.empty() ? 0 : font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

float draw_text(const ImRect& box, std::string_view text, ImU32 colour, ImFont* font, float align) {
  font = or_current(font);
  std::string shortened;
  float width = text_width(text, font);
  if (width > box.GetWidth() + 1) {
    const char* end = nullptr;
    font->CalcTextSizeA(font->FontSize, box.GetWidth() - text_width("…", font), 0, text.data(),
                        text.data() + text.size(), &end);
    if (end == text.data()) return box.Min.x;
    text = shortened = std::string(text.substr(0, end - text.data())) + "…";
    width = text_width(text, font);
  }
  const ImVec2 start =
      ImFloor(box.Min + ImVec2((box.GetWidth() - width) * align, (box.GetHeight() - font->FontSize) / 2));
  if (!text.empty())
    ImGui::GetWindowDrawList()->AddText(font, font->FontSize, start, colour, text.data(), text.data() + text.size());
  return start.x + width;
}

void draw_badge(ImVec2 centre, size_t number, ImU32 colour) {
  const ImVec2 half(px(number > 9 ? 9 : 7), px(7));
  const ImRect box(ImFloor(centre) - half, ImFloor(centre) + half);
  fill(box, colour, px(7));
  draw_text(box, std::to_string(number), colours().ink, look().small, 0.5F);
}

void fill(const ImRect& box, ImU32 colour, float rounding) {
  ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, colour, rounding);
}

void outline(const ImRect& box, ImU32 colour, float thickness) {
  fill({box.Min.x, box.Min.y, box.Max.x, box.Min.y + thickness}, colour);
  fill({box.Min.x, box.Max.y - thickness, box.Max.x, box.Max.y}, colour);
  fill({box.Min.x, box.Min.y, box.Min.x + thickness, box.Max.y}, colour);
  fill({box.Max.x - thickness, box.Min.y, box.Max.x, box.Max.y}, colour);
}

void draw_sides(const ImRect& box, std::string_view left, ImU32 left_colour, std::string_view right, ImU32 right_colour,
                ImFont* font) {
  const float gap = right.empty() ? 0 : px(8);
  const float room = box.GetWidth() - gap;
  const float width = std::min(text_width(right, font), std::max(room - text_width(left, font), room / 2));
  draw_text({box.Min, box.Max - ImVec2(width + gap, 0)}, left, left_colour, font);
  // The end of a place, its line, matters most.
  std::string end(right);
  while (right.size() > 1 && text_width(end, font) > width + 1) {
    right.remove_prefix(ImTextCountUtf8BytesFromChar(right.data(), right.data() + right.size()));
    end = "…" + std::string(right);
  }
  draw_text(box, end, right_colour, font, 1);
}

void draw_meter(const ImRect& box, double share, ImU32 colour) {
  fill(box, colours().raised, px(3));
  fill({box.Min, {ImLerp(box.Min.x, box.Max.x, ImSaturate(static_cast<float>(share))), box.Max.y}}, colour, px(3));
}

void text(std::string_view text, ImU32 colour, ImFont* font) {
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset);
  const float room =
      ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_AlwaysAutoResize ? FLT_MAX : ImGui::GetContentRegionAvail().x;
  const ImVec2 size(std::min(text_width(text, font), room), ImGui::GetFontSize());
  ImGui::ItemSize(size, 0);
  if (ImGui::ItemAdd({start, start + size}, 0)) draw_text({start, start + size}, text, colour, font);
}

void paragraph(std::string_view text, ImU32 colour, ImFont* font) {
  ImGui::PushFont(or_current(font));
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextWrapped("%s", std::string(text).c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void heading(std::string_view title) {
  if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY()) ImGui::Dummy({0, px(2)});
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  text(title, colours().dim, look().small);
  const ImVec2 end(ImGui::GetItemRectMax().x + px(8), ImGui::GetItemRectMax().y - px(7));
  fill({end.x, end.y, std::max(right, end.x), end.y + px(1)}, colours().line);
}

void fact(std::string_view name, float width) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  ImGui::Dummy({px(width), ImGui::GetFontSize()});
  draw_text({start, ImGui::GetItemRectMax()}, name, colours().dim);
  ImGui::SameLine();
}

void empty_note(std::string_view title, std::string_view advice) {
  ImGui::Dummy({0, px(6)});
  paragraph(title, colours().text, look().bold);
  paragraph(advice, colours().dim);
}

void chip(std::string_view label, ImU32 colour) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  ImGui::Dummy({text_width(label, look().small) + px(10), ImGui::GetFontSize()});
  const ImRect box(start, ImGui::GetItemRectMax());
  fill(box, tint(colour, 0.25F), px(3));
  draw_text(box, label, mix(colour, colours().text, 0.5F), look().small, 0.5F);
}

void tip(std::string_view help) {
  if (!help.empty() && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) show_tip(help);
}

void show_tip(std::string_view help) {
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(420));
  ImGui::TextUnformatted(help.data(), help.data() + help.size());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool link(std::string_view label, ImFont* font) {
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset);
  const ImRect box(
      start, start + ImVec2(std::min(text_width(label, font), ImGui::GetContentRegionAvail().x), ImGui::GetFontSize()));
  bool hovered = false;
  const bool clicked = add_button_item(box, id_of_place(), hovered);
  draw_text(box, label, colours().accent, font);
  if (hovered) {
    fill({box.Min.x, box.Max.y - px(1), box.Max.x, box.Max.y}, colours().accent);
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  }
  return clicked;
}

bool button(const char* label, std::string_view help, bool lit) {
  if (lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, tint(colours().accent, 0.25F));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, tint(colours().accent, 0.35F));
  }
  const bool clicked = ImGui::Button(label);
  if (lit) ImGui::PopStyleColor(2);
  tip(help);
  return clicked;
}

Row row(float height, bool selected) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  Row line{{start, start + ImVec2(ImGui::GetContentRegionAvail().x, height)}};
  line.clicked = add_button_item(line.box, id_of_place(), line.hovered);
  ImGui::SetCursorScreenPos({ImGui::GetCursorScreenPos().x, line.box.Max.y + px(1)});
  const ImRect ground(line.box.Min - ImVec2(px(4), 0), line.box.Max + ImVec2(px(4), 0));
  if (selected || line.hovered) fill(ground, selected ? tint(colours().accent, 0.16F) : colours().raised, px(4));
  return line;
}

bool segments(std::span<const char* const> labels, size_t& chosen) {
  const size_t before = chosen;
  ImGui::BeginGroup();
  for (size_t i = 0; i < labels.size(); ++i) {
    if (i != 0) ImGui::SameLine(0, px(1));
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const ImRect box(start, start + ImVec2(button_width(labels[i]), ImGui::GetFrameHeight()));
    bool hovered = false;
    if (add_button_item(box, id_of_place(), hovered)) chosen = i;
    const ImDrawFlags corners = ImDrawFlags_RoundCornersNone | (i == 0 ? ImDrawFlags_RoundCornersLeft : 0) |
                                (i + 1 == labels.size() ? ImDrawFlags_RoundCornersRight : 0);
    const ImU32 ground = i == before ? tint(colours().accent, 0.25F) : hovered ? colours().hovered : colours().raised;
    ImGui::GetWindowDrawList()->AddRectFilled(
        box.Min, box.Max, ground, px(4),
        corners == ImDrawFlags_RoundCornersNone ? corners : corners & ~ImDrawFlags_RoundCornersNone);
    draw_text(box, labels[i], i == before ? colours().text : colours().dim, nullptr, 0.5F);
  }
  ImGui::EndGroup();
  return chosen != before;
}

bool choice(const char* id, float width, size_t count, size_t& chosen,
            const std::function<std::string(size_t)>& label) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImRect box(start, start + ImVec2(width, ImGui::GetFrameHeight()));
  bool hovered = false;
  if (add_button_item(box, ImGui::GetID(id), hovered)) ImGui::OpenPopup(id);
  fill(box, hovered ? colours().hovered : colours().raised, px(4));
  draw_text({box.Min.x + px(8), box.Min.y, box.Max.x - px(18), box.Max.y}, label(chosen), colours().text);
  draw_text({box.Min, box.Max - ImVec2(px(7), 0)}, "▾", colours().dim, nullptr, 1);

  if (!ImGui::IsPopupOpen(id)) return false;
  constexpr size_t kMostVisible = 14;
  const float height = ImGui::GetFrameHeight() + px(1);
  float widest = width - px(20);
  for (size_t i = 0; i < std::min<size_t>(count, 256); ++i) widest = std::max(widest, text_width(label(i)) + px(14));
  const ImVec2 size =
      ImVec2(widest, height * static_cast<float>(std::min(count, kMostVisible))) + ImGui::GetStyle().WindowPadding * 2;
  ImGui::SetNextWindowPos(ImMin(box.GetBL() + ImVec2(0, px(2)), ImGui::GetIO().DisplaySize - size));
  ImGui::SetNextWindowSize(size);
  bool changed = false;
  if (!ImGui::BeginPopup(id)) return false;
  if (ImGui::IsWindowAppearing()) ImGui::SetScrollY((static_cast<float>(chosen) - kMostVisible / 2.0F) * height);
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(count), height); clipper.Step();) {
    for (auto i = static_cast<size_t>(clipper.DisplayStart); i < static_cast<size_t>(clipper.DisplayEnd); ++i) {
      const Row item = row(height - px(1), i == chosen);
      draw_text(item.box, label(i), colours().text);
      if (!item.clicked) continue;
      chosen = i;
      changed = true;
      ImGui::CloseCurrentPopup();
    }
  }
  ImGui::EndPopup();
  return changed;
}

bool text_field(const char* id, const char* hint, float width, std::string& text) {
  ImGui::SetNextItemWidth(width);
  return ImGui::InputTextWithHint(id, hint, &text,
                                  ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
}

bool canvas(const char* id, const ImRect& box) {
  ImGui::SetCursorScreenPos(box.Min);
  ImGui::InvisibleButton(id, ImMax(box.GetSize(), {1, 1}));
  return ImGui::IsItemHovered();
}

void scrollbar(const char* id, const ImRect& box, ImGuiAxis axis, int64_t& first, int64_t visible, int64_t all) {
  ImS64 place = std::clamp<int64_t>(first, 0, std::max<int64_t>(all - visible, 0));
  if (all > visible) {
    ImGui::KeepAliveID(ImGui::GetID(id));
    ImGui::ScrollbarEx(box, ImGui::GetID(id), axis, &place, visible, all, ImDrawFlags_None);
  }
  first = place;
}

bool begin_dialog(const char* title, bool open, float width) {
  if (open && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({px(width), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(18), px(16)});
  const bool shown = ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (shown) text(title, colours().text, look().bold);
  return shown;
}

void end_dialog(bool& open) {
  if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) open = false;
  if (!open) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

float button_width(const char* label) {
  return ImGui::CalcTextSize(label, nullptr, true).x + ImGui::GetStyle().FramePadding.x * 2;
}

void flow(float width) {
  ImGui::SameLine();
  if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

std::string count_text(uint64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

}  // namespace ascemu::gui
