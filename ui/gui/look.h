#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include <set>
#include <string_view>

#include "emu/analysis/debug/catalog.h"
#include "ui/gui/model/syntax.h"

namespace ascemu::gui {

struct Palette {
  // Between panels; their ground; their headers and controls; and those under the mouse.
  ImU32 gap, panel, raised, hovered;
  ImU32 line;
  ImU32 text, dim, faint;
  // On the accent, and on the colours of work.
  ImU32 ink;
  ImU32 accent, cursor, critical, good;
  EnumArray<Severity, ImU32> severity;
  ImU32 undefined, not_finite;
  EnumArray<debug::Kind, ImU32> kinds;
  EnumArray<Syntax, ImU32> syntax;
};

// The colours, fonts and scale of everything that is drawn. Like Dear ImGui's context, there is one at a time.
class Look {
 public:
  // Between frames. Returns true if the font atlas is new. Throws std::system_error if a font is missing.
  bool update(bool dark, float scale);
  // From the next frame on, the fonts have the glyphs of this text.
  void need_glyphs(std::string_view text);
  bool lacks_glyphs() const { return glyphs_.size() != loaded_glyphs_; }

  Palette colours{};
  float scale = 0;
  ImFont* bold = nullptr;
  ImFont* small = nullptr;
  ImFont* mono = nullptr;
  ImFont* title = nullptr;

 private:
  void load_fonts();
  void set_style() const;

  std::set<ImWchar> glyphs_;
  size_t loaded_glyphs_ = 0;
};

Look& look();
inline const Palette& colours() { return look().colours; }
// A length that is given for a display of 96 dots an inch.
inline float px(float length) { return ImFloor(length * look().scale + 0.5F); }

// `share` of the way from one colour to the other.
ImU32 mix(ImU32 from, ImU32 to, float share);
// A colour washed over a panel.
inline ImU32 tint(ImU32 colour, float share) { return mix(colours().panel, colour, share); }
inline ImU32 with_alpha(ImU32 colour, float alpha) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(alpha * 255) << IM_COL32_A_SHIFT;
}
ImU32 colour_of(Pipe pipe);
// Where values have both signs, 0 is neutral.
ImU32 heat_colour(double value, double least, double most);

}  // namespace ascemu::gui
