#pragma once

#include <string>
#include <vector>

#include "ui/gui/window.h"

namespace ascemu::test {

// Uses the real window as a person does: it sends SDL input events, and reads the glyphs that a frame draws.
class User {
 public:
  explicit User(int width = 1280, int height = 720);

  // Drops a file on the window, and waits until it is loaded.
  void drop(const std::string& file);
  void wait_for_load();
  void press(SDL_Keycode key, int modifiers = KMOD_NONE);
  void type(const std::string& text);
  void point_at(ImVec2 place);
  void click(ImVec2 place);
  void drag(ImVec2 from, ImVec2 to);
  void turn_wheel(int notches);

  // A panel is named by its title. With no panel, these take the whole window.
  // The lines of text in it, with two spaces for any wide gap.
  std::string read(std::string_view panel = "") const;
  // The middle of the first such text. Throws if it is not shown.
  ImVec2 find(std::string_view text, std::string_view panel = "") const;
  void click(std::string_view text, std::string_view panel = "") { click(find(text, panel)); }

  gui::App app;
  gui::Window window{app, {.headless = true}};

 private:
  void send(SDL_Event event);
  void set_button(uint32_t type, ImVec2 place);
};

}  // namespace ascemu::test
