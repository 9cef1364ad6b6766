#pragma once

#include <SDL.h>
#include <imgui.h>

#include <filesystem>
#include <memory>

#include "ui/gui/app.h"

namespace ascemu::gui {

struct WindowOptions {
  // Draw in memory, with no display.
  bool headless = false;
  // Pixels for each pixel of a display of 96 dots an inch; 0 asks the display.
  float scale = 0;
};

// An SDL window that feeds its events to an App, and draws it only when something has happened.
class Window {
 public:
  // Throws std::runtime_error, which tells what to do if there is no display.
  Window(App& app, const WindowOptions& options);
  ~Window();

  // Until the user quits.
  void run();
  // Handles the events that have come, and returns once no more frames are due. Returns how many it made.
  int settle();
  // Makes a frame whether or not it is due. Its triangles are then in ImGui::GetDrawData().
  void build_frame();
  void present();
  void save_png(const std::filesystem::path& file);

 private:
  template <class Object>
  using Owned = std::unique_ptr<Object, void (*)(Object*)>;
  struct Video {
    explicit Video(bool headless);
    ~Video();
  };

  // Returns true if Dear ImGui must see it before the next.
  bool take(const SDL_Event& event);
  void paint(const ImDrawData& data, float scale);
  float display_scale() const;

  App& app_;
  WindowOptions options_;
  Video video_;
  Owned<SDL_Window> window_{nullptr, SDL_DestroyWindow};
  Owned<SDL_Renderer> renderer_{nullptr, SDL_DestroyRenderer};
  Owned<SDL_Texture> glyphs_{nullptr, SDL_DestroyTexture};
  Owned<SDL_Cursor> pointer_{nullptr, SDL_FreeCursor};
  Owned<ImGuiContext> context_{ImGui::CreateContext(), ImGui::DestroyContext};
  ImGuiMouseCursor pointer_shape_ = ImGuiMouseCursor_Arrow;
  // Pixels for each unit of the mouse's position.
  float density_ = 1;
  uint64_t last_frame_ms_ = 0;
  int frames_due_ = 0;
  std::string title_;
};

}  // namespace ascemu::gui
