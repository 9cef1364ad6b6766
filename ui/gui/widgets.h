#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "ui/gui/look.h"

// The few kinds of text and control that every panel is made of. Text from a trace is always drawn as it is, never
// taken for a format or a label.

namespace ascemu::gui {

// A null font is the current one, here and below.
float text_width(std::string_view text, ImFont* font = nullptr);
// In the middle of the height of `box`, with an ellipsis if it is too long. `align` is 0 for left and 1 for right.
// Returns where it ends.
float draw_text(const ImRect& box, std::string_view text, ImU32 colour, ImFont* font = nullptr, float align = 0);
// The number of a party to a finding.
void draw_badge(ImVec2 centre, size_t number, ImU32 colour);
void fill(const ImRect& box, ImU32 colour, float rounding = 0);
// Inside the box.
void outline(const ImRect& box, ImU32 colour, float thickness);

// One text at each end of a line. If both do not fit, the longer gives way.
void draw_sides(const ImRect& box, std::string_view left, ImU32 left_colour, std::string_view right, ImU32 right_colour,
                ImFont* font = nullptr);
// A bar that is filled to `share`.
void draw_meter(const ImRect& box, double share, ImU32 colour);
inline ImRect right_of(const ImRect& box, float x) { return {std::min(x, box.Max.x), box.Min.y, box.Max.x, box.Max.y}; }

void text(std::string_view text, ImU32 colour = colours().text, ImFont* font = nullptr);
void paragraph(std::string_view text, ImU32 colour = colours().text, ImFont* font = nullptr);
void heading(std::string_view text);
// Starts a line with a name, and leaves the cursor where its value goes.
void fact(std::string_view name, float width = 78);
// For a panel that has nothing to show.
void empty_note(std::string_view title, std::string_view advice);
// An entry of a legend.
void chip(std::string_view text, ImU32 colour);
void show_tip(std::string_view text);
// While the mouse is over the last item.
void tip(std::string_view text);

bool link(std::string_view text, ImFont* font = nullptr);
bool button(const char* label, std::string_view help, bool lit = false);
// A line of a list, as wide as the panel, to be drawn into.
struct Row {
  ImRect box;
  bool clicked = false;
  bool hovered = false;
};
Row row(float height, bool selected = false);
// These two return true if the choice changes.
bool segments(std::span<const char* const> labels, size_t& chosen);
bool choice(const char* id, float width, size_t count, size_t& chosen, const std::function<std::string(size_t)>& label);

template <class Enum>
void enum_segments(Enum& value) {
  EnumArray<Enum, const char*> names;
  for (const Enum each : kAll<Enum>) names[each] = name_of(each);
  size_t chosen = index_of(value);
  segments(names.values, chosen);
  value = static_cast<Enum>(chosen);
}
// Returns true on Enter.
bool text_field(const char* id, const char* hint, float width, std::string& text);
// An item that takes the mouse for something drawn by hand. Returns whether it is hovered.
bool canvas(const char* id, const ImRect& box);
// Keeps `first` in range, and shows a bar if not everything is in view. Dear ImGui's own scrolling counts in floats,
// which cannot tell the rows of a large buffer apart.
void scrollbar(const char* id, const ImRect& box, ImGuiAxis axis, int64_t& first, int64_t visible, int64_t all);

// A modal dialog, shown while `open` holds. Escape closes it.
bool begin_dialog(const char* title, bool open, float width);
void end_dialog(bool& open);

float button_width(const char* label);
// Puts the next item on this line if it fits.
void flow(float width);
// Puts the next items at the right end of this line, if there is room.
void align_right(float width);
// "1,234,567".
std::string count_text(uint64_t count);

}  // namespace ascemu::gui
