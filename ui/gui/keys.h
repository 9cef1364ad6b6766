#pragma once

#include <SDL_keycode.h>

namespace ascemu::gui {

class App;

struct Key {
  SDL_Keycode code = SDLK_UNKNOWN;
  bool ctrl = false;
  bool shift = false;
};

// Does what the key stands for, if anything.
void act_on(App& app, Key key);
// The list of keys, in a dialog that is open for as long as `open` holds.
void draw_key_help(bool& open);

}  // namespace ascemu::gui
