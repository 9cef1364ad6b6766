#include "ui/gui/window.h"

#include <stb_image_write.h>

#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

#include "emu/base/files.h"

namespace ascemu::gui {
namespace {

// Dear ImGui needs a few frames to size and place what an event has brought up.
constexpr int kFramesPerEvent = 3;
constexpr int kMillisecondsPerBusyFrame = 40;

template <class Object>
Object* made(Object* object, const char* what) {
  if (object == nullptr) throw std::runtime_error(std::string("cannot make ") + what + ": " + SDL_GetError());
  return object;
}

void map_editing_keys(ImGuiIO& io) {
  constexpr std::pair<ImGuiKey, SDL_Scancode> kKeys[] = {{ImGuiKey_Tab, SDL_SCANCODE_TAB},
                                                         {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
                                                         {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
                                                         {ImGuiKey_Home, SDL_SCANCODE_HOME},
                                                         {ImGuiKey_End, SDL_SCANCODE_END},
                                                         {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
                                                         {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
                                                         {ImGuiKey_Space, SDL_SCANCODE_SPACE},
                                                         {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
                                                         {ImGuiKey_KeyPadEnter, SDL_SCANCODE_KP_ENTER},
                                                         {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE},
                                                         {ImGuiKey_A, SDL_SCANCODE_A},
                                                         {ImGuiKey_C, SDL_SCANCODE_C},
                                                         {ImGuiKey_V, SDL_SCANCODE_V},
                                                         {ImGuiKey_X, SDL_SCANCODE_X},
                                                         {ImGuiKey_Z, SDL_SCANCODE_Z}};
  for (const auto& [key, code] : kKeys) io.KeyMap[key] = code;
}

SDL_SystemCursor system_cursor(ImGuiMouseCursor shape) {
  switch (shape) {
    case ImGuiMouseCursor_TextInput: return SDL_SYSTEM_CURSOR_IBEAM;
    case ImGuiMouseCursor_ResizeEW: return SDL_SYSTEM_CURSOR_SIZEWE;
    case ImGuiMouseCursor_ResizeNS: return SDL_SYSTEM_CURSOR_SIZENS;
    case ImGuiMouseCursor_Hand: return SDL_SYSTEM_CURSOR_HAND;
    default: return SDL_SYSTEM_CURSOR_ARROW;
  }
}

}  // namespace

Window::Video::Video(bool headless) {
  if (headless) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  // With no display, SDL falls back on a driver that shows nothing.
  const std::string driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "";
  if (!driver.empty() && (headless || (driver != "offscreen" && driver != "dummy"))) return;
  SDL_Quit();
  throw std::runtime_error(
      "there is no display to open a window on. `ascemu gui TRACE --screenshot FILE.png` draws the debugger without "
      "one, and `ascemu inspect TRACE` answers its questions in a terminal. `--record TRACE` keeps the trace of a run");
}

Window::Video::~Video() { SDL_Quit(); }

Window::Window(App& app, const WindowOptions& options) : app_(app), options_(options), video_(options.headless) {
  SDL_Rect room{0, 0, kMostPixels, kMostPixels};
  if (!options.headless) SDL_GetDisplayUsableBounds(0, &room);
  window_.reset(made(
      SDL_CreateWindow("ascemu", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, std::min(app.settings.width, room.w),
                       std::min(app.settings.height, room.h), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
      "a window"));
  SDL_SetWindowMinimumSize(window_.get(), kLeastWidth, kLeastHeight);
  renderer_.reset(
      made(SDL_CreateRenderer(window_.get(), -1, options.headless ? SDL_RENDERER_SOFTWARE : SDL_RENDERER_PRESENTVSYNC),
           "a renderer"));

  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  io.ConfigInputTextCursorBlink = false;
  io.SetClipboardTextFn = [](void*, const char* copied) { SDL_SetClipboardText(copied); };
  io.GetClipboardTextFn = [](void*) -> const char* {
    static std::string pasted;
    pasted = std::unique_ptr<char, void (*)(void*)>(SDL_GetClipboardText(), SDL_free).get();
    return pasted.c_str();
  };
  map_editing_keys(io);
  frames_due_ = kFramesPerEvent;
}

Window::~Window() = default;

// Wayland scales the window itself. X11 gives only a density, which is too rough to follow below one and a half.
float Window::display_scale() const {
  constexpr float kUsualDpi = 96;
  float dpi = kUsualDpi;
  if (options_.scale != 0 || density_ != 1) return options_.scale != 0 ? options_.scale : density_;
  if (!options_.headless) SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(window_.get()), nullptr, &dpi, nullptr);
  const float fitting =
      std::min(ImGui::GetIO().DisplaySize.x / kLeastWidth, ImGui::GetIO().DisplaySize.y / kLeastHeight);
  const float scale = std::floor(std::min(dpi / kUsualDpi + 0.1F, fitting) * 4) / 4;
  return scale < 1.5F ? 1 : scale;
}

bool Window::take(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  frames_due_ = kFramesPerEvent;
  switch (event.type) {
    case SDL_QUIT: app_.quit = true; return false;
    case SDL_MOUSEMOTION: io.MousePos = ImVec2(event.motion.x, event.motion.y) * density_; return false;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      if (event.button.button > SDL_BUTTON_RIGHT) return false;
      io.MousePos = ImVec2(event.button.x, event.button.y) * density_;
      io.MouseDown[event.button.button == SDL_BUTTON_LEFT    ? 0
                   : event.button.button == SDL_BUTTON_RIGHT ? 1
                                                             : 2] = event.type == SDL_MOUSEBUTTONDOWN;
      return true;
    case SDL_MOUSEWHEEL:
      io.MouseWheel += event.wheel.preciseY;
      io.MouseWheelH -= event.wheel.preciseX;
      return false;
    case SDL_KEYDOWN:
    case SDL_KEYUP: {
      const SDL_Keysym& key = event.key.keysym;
      io.KeysDown[key.scancode] = event.type == SDL_KEYDOWN;
      io.KeyCtrl = (key.mod & KMOD_CTRL) != 0;
      io.KeyShift = (key.mod & KMOD_SHIFT) != 0;
      // Held keys would pile up behind slow steps.
      const bool stale = event.key.repeat != 0 && SDL_GetTicks() - event.key.timestamp > kMillisecondsPerBusyFrame;
      if (event.type == SDL_KEYDOWN && !stale) app_.press({key.sym, io.KeyCtrl, io.KeyShift});
      return true;
    }
    case SDL_TEXTINPUT:
      look().need_glyphs(event.text.text);
      io.AddInputCharactersUTF8(event.text.text);
      return true;
    case SDL_DROPFILE:
      app_.drop(event.drop.file);
      SDL_free(event.drop.file);
      return true;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && !io.MouseDown[0]) io.MousePos = {-FLT_MAX, -FLT_MAX};
      return false;
    default: return false;
  }
}

void Window::build_frame() {
  ImGuiIO& io = ImGui::GetIO();
  int width = 0;
  int height = 0;
  SDL_GetWindowSize(window_.get(), &app_.settings.width, &app_.settings.height);
  SDL_GetRendererOutputSize(renderer_.get(), &width, &height);
  io.DisplaySize = ImVec2(width, height);
  density_ = static_cast<float>(width) / static_cast<float>(std::max(app_.settings.width, 1));
  const uint64_t now = SDL_GetTicks64();
  io.DeltaTime = std::max<float>(now - std::exchange(last_frame_ms_, now), 1) / 1000;

  app_.collect_loaded();
  if (look().update(app_.settings.dark, display_scale() * app_.settings.zoom)) {
    unsigned char* pixels = nullptr;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    glyphs_.reset(
        made(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height),
             "the font texture"));
    SDL_UpdateTexture(glyphs_.get(), nullptr, pixels, width * 4);
    SDL_SetTextureBlendMode(glyphs_.get(), SDL_BLENDMODE_BLEND);
  }
  ImGui::NewFrame();
  // No frames come to finish a fade.
  context_->DimBgRatio = ImGui::GetTopMostPopupModal() != nullptr ? 1 : 0;
  app_.draw();
  ImGui::Render();

  if (title_ != app_.title()) SDL_SetWindowTitle(window_.get(), (title_ = app_.title()).c_str());
  if (std::exchange(pointer_shape_, ImGui::GetMouseCursor()) != ImGui::GetMouseCursor()) {
    pointer_.reset(SDL_CreateSystemCursor(system_cursor(pointer_shape_)));
    SDL_SetCursor(pointer_.get());
  }
}

void Window::paint(const ImDrawData& data, float scale) {
  SDL_Renderer* renderer = renderer_.get();
  SDL_RenderSetScale(renderer, scale, scale);
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  SDL_RenderSetClipRect(renderer, nullptr);
  SDL_RenderClear(renderer);
  for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const ImVec4& clip = command.ClipRect;
      const SDL_Rect box{static_cast<int>(clip.x), static_cast<int>(clip.y), static_cast<int>(clip.z - clip.x),
                         static_cast<int>(clip.w - clip.y)};
      if (box.w <= 0 || box.h <= 0 || command.ElemCount == 0) continue;
      SDL_RenderSetClipRect(renderer, &box);
      const ImDrawVert* first = list->VtxBuffer.Data + command.VtxOffset;
      SDL_RenderGeometryRaw(
          renderer, glyphs_.get(), &first->pos.x, sizeof *first, reinterpret_cast<const SDL_Color*>(&first->col),
          sizeof *first, &first->uv.x, sizeof *first, list->VtxBuffer.Size - static_cast<int>(command.VtxOffset),
          list->IdxBuffer.Data + command.IdxOffset, static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    }
  }
  SDL_RenderSetClipRect(renderer, nullptr);
}

void Window::present() {
  paint(*ImGui::GetDrawData(), 1);
  SDL_RenderPresent(renderer_.get());
}

int Window::settle() {
  int frames = 0;
  SDL_Event event;
  for (;; ++frames, --frames_due_) {
    while (SDL_PollEvent(&event) != 0 && !take(event)) {
    }
    if (look().lacks_glyphs()) frames_due_ = kFramesPerEvent;
    if (frames_due_ == 0 || app_.quit) return frames;
    build_frame();
    // A drag never settles, so its frames are shown as they come.
    if (!options_.headless && (frames_due_ == 1 || frames % kFramesPerEvent == kFramesPerEvent - 1)) present();
  }
}

void Window::run() {
  for (settle(); !app_.quit; settle()) {
    SDL_WaitEventTimeout(nullptr, app_.busy() ? kMillisecondsPerBusyFrame : -1);
    if (app_.busy()) frames_due_ = kFramesPerEvent;
  }
}

// SDL's software renderer does not smooth edges, so the picture is drawn larger and then shrunk.
void Window::save_png(const std::filesystem::path& file) {
  const auto width = static_cast<int>(ImGui::GetIO().DisplaySize.x);
  const auto height = static_cast<int>(ImGui::GetIO().DisplaySize.y);
  const int times = width * height <= 2560 * 1440 ? 2 : 1;
  const Owned<SDL_Texture> target(made(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_ARGB8888,
                                                         SDL_TEXTUREACCESS_TARGET, width * times, height * times),
                                       "the picture"),
                                  SDL_DestroyTexture);
  SDL_SetRenderTarget(renderer_.get(), target.get());
  paint(*ImGui::GetDrawData(), static_cast<float>(times));
  SDL_RenderSetScale(renderer_.get(), 1, 1);
  const size_t pitch = static_cast<size_t>(width) * times * 3;
  std::vector<uint8_t> large(pitch * height * times);
  SDL_RenderReadPixels(renderer_.get(), nullptr, SDL_PIXELFORMAT_RGB24, large.data(), static_cast<int>(pitch));
  SDL_SetRenderTarget(renderer_.get(), nullptr);

  std::vector<uint8_t> pixels(static_cast<size_t>(width) * height * 3);
  for (size_t i = 0; i < pixels.size(); ++i) {
    const uint8_t* corner = &large[i / 3 / width * times * pitch + i / 3 % width * times * 3 + i % 3];
    pixels[i] = times == 1 ? corner[0] : (corner[0] + corner[3] + corner[pitch] + corner[pitch + 3] + 2) / 4;
  }
  std::string png;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(bytes), size);
  };
  stbi_write_png_to_func(append, &png, width, height, 3, pixels.data(), width * 3);
  replace_file(file, png);
}

}  // namespace ascemu::gui
