#include "ui/gui/look.h"

#include <imgui_freetype.h>

#include <cmath>
#include <vector>

#include "emu/base/files.h"

namespace ascemu::gui {
namespace {

constexpr ImU32 rgb(uint32_t hex) { return IM_COL32(hex >> 16, hex >> 8 & 0xff, hex & 0xff, 0xff); }

constexpr Palette kDark{
    .gap = rgb(0x101318),
    .panel = rgb(0x1a1e25),
    .raised = rgb(0x272d38),
    .hovered = rgb(0x353d4c),
    .line = rgb(0x303744),
    .text = rgb(0xdfe4ec),
    .dim = rgb(0x98a2b3),
    .faint = rgb(0x667084),
    .ink = rgb(0x0e1116),
    .accent = rgb(0x62a8ff),
    .cursor = rgb(0xffd452),
    .critical = rgb(0xf4f6fa),
    .good = rgb(0x55c993),
    .severity = {{rgb(0xff6b6b), rgb(0xffb454), rgb(0x7fb7ff)}},
    .undefined = rgb(0xa98be0),
    .not_finite = rgb(0xff7ad1),
    .kinds = {{rgb(0x9aa6ba), rgb(0x55c993), rgb(0xb195f7), rgb(0x5aa7f2), rgb(0xf2a766), rgb(0x4ac9d4), rgb(0xee8cbb),
               rgb(0xaab4c5), rgb(0x7c879b), rgb(0x7c879b), rgb(0x667084)}},
    .syntax = {{rgb(0xd3d9e3), rgb(0xc39df5), rgb(0x7fbcff), rgb(0xf0b27a), rgb(0x80917f)}}};

constexpr Palette kLight{
    .gap = rgb(0xdde1e8),
    .panel = rgb(0xffffff),
    .raised = rgb(0xeceff4),
    .hovered = rgb(0xdce2ec),
    .line = rgb(0xd9dee6),
    .text = rgb(0x1c222c),
    .dim = rgb(0x566072),
    .faint = rgb(0x8b94a4),
    .ink = rgb(0xffffff),
    .accent = rgb(0x1668d6),
    .cursor = rgb(0xdc9a00),
    .critical = rgb(0x1c222c),
    .good = rgb(0x168a56),
    .severity = {{rgb(0xd62f36), rgb(0xb86a00), rgb(0x1668d6)}},
    .undefined = rgb(0x7c4fc9),
    .not_finite = rgb(0xc9188c),
    .kinds = {{rgb(0x6c788d), rgb(0x1f9a63), rgb(0x7f5be0), rgb(0x2c7fd9), rgb(0xd3741f), rgb(0x1497a5), rgb(0xcc4c8e),
               rgb(0x566072), rgb(0x8b94a4), rgb(0x8b94a4), rgb(0x8b94a4)}},
    .syntax = {{rgb(0x252c38), rgb(0x8336c7), rgb(0x1459b8), rgb(0xa85400), rgb(0x5b7d58)}}};

}  // namespace

Look& look() {
  static Look the_look;
  return the_look;
}

ImU32 mix(ImU32 from, ImU32 to, float share) {
  const auto part = static_cast<uint32_t>(ImSaturate(share) * 256);
  const auto blend = [&](ImU32 mask) { return ((from & mask) * (256 - part) + (to & mask) * part) >> 8 & mask; };
  return blend(0xff00ff) | blend(0xff00) | IM_COL32_A_MASK;
}

ImU32 colour_of(Pipe pipe) { return colours().kinds[debug::kind_of_work(pipe)]; }

ImU32 heat_colour(double value, double least, double most) {
  if (least < 0 && most > 0) {
    return mix(colours().raised, colour_of(value < 0 ? Pipe::MTE2 : Pipe::MTE3),
               std::abs(value) / std::max(-least, most));
  }
  const auto share = static_cast<float>(most > least ? (value - least) / (most - least) : 0.2) * 2;
  return share < 1 ? mix(rgb(0x25306b), rgb(0x229a94), share) : mix(rgb(0x229a94), rgb(0xf4e463), share - 1);
}

void Look::need_glyphs(std::string_view text) {
  for (const char* next = text.data(); next < text.data() + text.size();) {
    unsigned int letter = 0;
    next += std::max(ImTextCharFromUtf8(&letter, next, text.data() + text.size()), 1);
    if (letter > 0xff && letter < IM_UNICODE_CODEPOINT_MAX) glyphs_.insert(letter);
  }
}

bool Look::update(bool dark, float new_scale) {
  const bool new_fonts = new_scale != scale || lacks_glyphs() || ImGui::GetIO().Fonts->Fonts.empty();
  colours = dark ? kDark : kLight;
  scale = new_scale;
  if (new_fonts) load_fonts();
  set_style();
  return new_fonts;
}

// A whole Chinese font would take seconds to draw, so only the glyphs in use are loaded.
void Look::load_fonts() {
  need_glyphs("…←→↑↓◀▶▾▸●○✓✕−–·•“”");
  loaded_glyphs_ = glyphs_.size();
  std::vector<ImWchar> ranges{0x20, 0xff};
  for (const ImWchar glyph : glyphs_) ranges.insert(ranges.end(), 2, glyph);
  ranges.push_back(0);

  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  atlas.Flags = ImFontAtlasFlags_NoBakedLines | ImFontAtlasFlags_NoMouseCursors;
  const std::string chinese = read_file(ASCEMU_FONT_WQYMICROHEI);
  const auto add = [&](const std::string& file, float size, bool merge) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.MergeMode = merge;
    config.EllipsisChar = 0x2026;
    return atlas.AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()), px(size), &config,
                                      ranges.data());
  };
  const auto add_with_chinese = [&](const char* path, float size) {
    add(read_file(path), size, false);
    return add(chinese, size, true);
  };
  add_with_chinese(ASCEMU_FONT_DEJAVUSANS, 15);
  bold = add_with_chinese(ASCEMU_FONT_DEJAVUSANSBOLD, 15);
  small = add_with_chinese(ASCEMU_FONT_DEJAVUSANS, 13);
  mono = add_with_chinese(ASCEMU_FONT_DEJAVUSANSMONO, 14);
  title = add(read_file(ASCEMU_FONT_DEJAVUSANSBOLD), 34, false);
  atlas.Build();
  atlas.ClearInputData();
}

void Look::set_style() const {
  ImGuiStyle& style = ImGui::GetStyle();
  style = {};
  style.WindowPadding = {10, 8};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.CellPadding = {4, 2};
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = style.ScrollbarRounding = 4;
  style.ScrollbarSize = 11;
  style.GrabMinSize = 24;
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.ScaleAllSizes(scale);

  const auto set = [&style](ImU32 colour, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(colours.text, {ImGuiCol_Text});
  set(colours.dim, {ImGuiCol_TextDisabled});
  set(0,
      {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_BorderShadow, ImGuiCol_TableHeaderBg, ImGuiCol_NavHighlight});
  set(colours.gap, {ImGuiCol_WindowBg});
  set(colours.panel, {ImGuiCol_PopupBg});
  set(colours.raised, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_HeaderHovered});
  set(colours.hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderActive,
                        ImGuiCol_ScrollbarGrab});
  set(colours.line, {ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(colours.faint, {ImGuiCol_Border, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(colours.accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
  set(tint(colours.accent, 0.25F), {ImGuiCol_Header, ImGuiCol_ButtonActive});
  set(with_alpha(colours.accent, 0.35F), {ImGuiCol_TextSelectedBg});
  set(IM_COL32(0, 0, 0, 120), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace ascemu::gui
