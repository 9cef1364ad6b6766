#include "tests/gui/user.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <thread>
#include <utility>

namespace ascemu::test {
namespace {

struct Letter {
  unsigned code = 0;
  // The box that the pen passes over.
  ImRect box;
  float space = 0;
};

struct TextLine {
  std::string text;
  // For each byte of the text.
  std::vector<ImVec2> places;
};

// A glyph is a quad whose first corner has the glyph's place in the atlas.
std::vector<Letter> letters_drawn(std::string_view panel) {
  std::map<std::pair<float, float>, std::pair<const ImFont*, const ImFontGlyph*>> glyphs;
  for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) {
    for (const ImFontGlyph& glyph : font->Glyphs) glyphs[{glyph.U0, glyph.V0}] = {font, &glyph};
  }
  std::vector<Letter> letters;
  const ImDrawData& data = *ImGui::GetDrawData();
  for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
    if (std::string_view(list->_OwnerName).find(panel) == std::string_view::npos) continue;
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const ImDrawVert* last = nullptr;
      for (uint32_t i = 0; i < command.ElemCount; i += 3) {
        const ImDrawVert& corner = list->VtxBuffer[static_cast<int>(
            command.VtxOffset + list->IdxBuffer[static_cast<int>(command.IdxOffset + i)])];
        const auto found = glyphs.find({corner.uv.x, corner.uv.y});
        if (std::exchange(last, &corner) == &corner || found == glyphs.end()) continue;
        const auto [font, glyph] = found->second;
        const ImVec2 pen = corner.pos - ImVec2(glyph->X0, glyph->Y0);
        const ImRect box(pen, pen + ImVec2(glyph->AdvanceX, font->FontSize));
        if (ImRect(command.ClipRect).Contains(box.GetCenter()))
          letters.push_back({glyph->Codepoint, box, font->GetCharAdvance(' ')});
      }
    }
  }
  return letters;
}

std::vector<TextLine> lines_drawn(std::string_view panel) {
  std::vector<TextLine> lines;
  ImRect last({0, -100}, {0, -100});
  for (const Letter& letter : letters_drawn(panel)) {
    if (std::abs(letter.box.GetCenter().y - last.GetCenter().y) > 3) lines.emplace_back();
    TextLine& line = lines.back();
    const float gap = std::abs(letter.box.Min.x - last.Max.x) / letter.space;
    if (!line.text.empty()) line.text.append(gap > 1.4F ? 2 : gap > 0.6F ? 1 : 0, ' ');
    const auto code = static_cast<ImWchar>(letter.code);
    char bytes[5];
    line.text.append(bytes, ImTextStrToUtf8(bytes, sizeof bytes, &code, &code + 1));
    line.places.resize(line.text.size(), letter.box.GetCenter());
    last = letter.box;
  }
  return lines;
}

}  // namespace

User::User(int width, int height) : app({.width = width, .height = height}, {}) { window.settle(); }

void User::send(SDL_Event event) {
  SDL_PushEvent(&event);
  window.settle();
}

void User::drop(const std::string& file) {
  send({.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(file.c_str())}});
  wait_for_load();
}

void User::wait_for_load() {
  while (app.busy()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    send({.type = SDL_USEREVENT});
  }
  send({.type = SDL_USEREVENT});
}

void User::press(SDL_Keycode key, int modifiers) {
  send({.key = {.type = SDL_KEYDOWN, .keysym = {SDL_GetScancodeFromKey(key), key, static_cast<uint16_t>(modifiers)}}});
  send({.key = {.type = SDL_KEYUP, .keysym = {SDL_GetScancodeFromKey(key), key}}});
}

void User::type(const std::string& text) {
  SDL_Event event{.text = {.type = SDL_TEXTINPUT}};
  text.copy(event.text.text, sizeof event.text.text - 1);
  send(event);
  press(SDLK_RETURN);
}

void User::point_at(ImVec2 place) {
  send({.motion = {.type = SDL_MOUSEMOTION, .x = static_cast<int>(place.x), .y = static_cast<int>(place.y)}});
}

void User::set_button(uint32_t type, ImVec2 place) {
  point_at(place);
  send({.button = {
            .type = type, .button = SDL_BUTTON_LEFT, .x = static_cast<int>(place.x), .y = static_cast<int>(place.y)}});
}

void User::drag(ImVec2 from, ImVec2 to) {
  set_button(SDL_MOUSEBUTTONDOWN, from);
  set_button(SDL_MOUSEBUTTONUP, to);
}

void User::click(ImVec2 place) {
  drag(place, place);
  // So that no tooltip is read as part of the window.
  point_at({0, 0});
}

void User::turn_wheel(int notches) {
  send({.wheel = {.type = SDL_MOUSEWHEEL, .y = notches, .preciseY = static_cast<float>(notches)}});
}

std::string User::read(std::string_view panel) const {
  std::string text;
  for (const TextLine& line : lines_drawn(panel)) text += line.text + "\n";
  return text;
}

ImVec2 User::find(std::string_view text, std::string_view panel) const {
  for (const TextLine& line : lines_drawn(panel)) {
    if (const size_t at = line.text.find(text); at != std::string::npos) return line.places[at + text.size() / 2];
  }
  throw std::runtime_error("'" + std::string(text) + "' is not among\n" + read(panel));
}

}  // namespace ascemu::test
