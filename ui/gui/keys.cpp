#include "ui/gui/keys.h"

#include <utility>
#include "ui/gui/app.h"

namespace ascemu::gui {
namespace {

using debug::Stride;

struct Binding {
  const char* keys;
  const char* meaning;
  // The second of a pair, and Shift with a single key, go backwards.
  SDL_Keycode forward = SDLK_UNKNOWN;
  SDL_Keycode back = SDLK_UNKNOWN;
  bool ctrl = false;
  void (*on_trace)(Workbench&, Direction) = nullptr;
  void (*anywhere)(App&, Direction) = nullptr;
};

struct KeyGroup {
  const char* title;
  std::vector<Binding> bindings;
};

template <Stride kStride>
void step_by(Workbench& bench, Direction direction) {
  bench.session.stride = kStride;
  bench.session.step(kStride, direction);
}

template <RunTarget kTarget>
void run_to(Workbench& bench, Direction direction) {
  bench.session.run(kTarget, direction);
}

void go_to_edge(Workbench& bench, Direction direction) {
  const debug::Launch& launch = bench.session.debugger().launch();
  bench.session.go_to(direction == Direction::Forward ? launch.end - 1 : launch.first);
}

void go_to_neighbour(Workbench& bench, Direction direction) {
  const size_t cores = bench.session.debugger().launch().cores.size();
  bench.session.go_to_core((bench.session.debugger().current().entry.core + cores + static_cast<int>(direction)) %
                           cores);
}

void toggle_line(Workbench& bench, Direction /*direction*/) {
  if (bench.session.line.number != 0) bench.session.toggle(debug::LineBreak{bench.session.line});
}

void toggle_filling(Workbench& bench, Direction /*direction*/) {
  bench.session.filling = bench.session.filling ? std::nullopt : std::optional(bench.session.pointed_at);
}

void clear_selections(Workbench& bench, Direction /*direction*/) {
  if (std::exchange(bench.session.filling, std::nullopt)) return;
  bench.session.deselect();
  bench.session.hide_finding();
  bench.session.range.reset();
  bench.session.notice = {};
}

void zoom_text(App& app, Direction direction) {
  app.settings.zoom = std::clamp(app.settings.zoom + 0.1F * static_cast<float>(direction), kLeastZoom, kMostZoom);
}

const std::vector<KeyGroup>& key_groups() {
  constexpr SDL_Keycode kNone = SDLK_UNKNOWN;
  static const std::vector<KeyGroup> groups = {
      {"Step; with Shift, backwards",
       {{"F10", "Next source line", SDLK_F10, kNone, false, step_by<Stride::Line>},
        {"F11", "Next instruction; into a call", SDLK_F11, kNone, false, step_by<Stride::Instruction>},
        {"Ctrl+F11", "Out of this function", SDLK_F11, kNone, true,
         [](Workbench& bench, Direction direction) { bench.session.step_out(direction); }},
        {"F7", "Next instruction of this pipe", SDLK_F7, kNone, false, step_by<Stride::Pipe>},
        {"F6", "Next instruction of this core", SDLK_F6, kNone, false, step_by<Stride::Core>},
        {"←  →", "Step as the toolbar says", SDLK_RIGHT, SDLK_LEFT, false,
         [](Workbench& bench, Direction direction) { bench.session.step(bench.session.stride, direction); }},
        {"↑  ↓", "Previous or next core", SDLK_DOWN, SDLK_UP, false, go_to_neighbour},
        {"Home  End", "Start or end of the launch", SDLK_END, SDLK_HOME, false, go_to_edge}}},
      {"Run; with Shift, backwards",
       {{"F5", "To a breakpoint or watchpoint", SDLK_F5, kNone, false, run_to<RunTarget::Breakpoint>},
        {"F4", "To a set or a wait", SDLK_F4, kNone, false, run_to<RunTarget::Flag>},
        {"F8", "To a finding", SDLK_F8, kNone, false, run_to<RunTarget::Finding>},
        {"Ctrl+F10", "To the selected line", SDLK_F10, kNone, true, run_to<RunTarget::Line>},
        {"F9", "Breakpoint on the selected line", SDLK_F9, kNone, false, toggle_line}}},
      {"Timeline",
       {{"Wheel, W  S", "Zoom", SDLK_w, SDLK_s, false,
         [](Workbench& bench, Direction direction) { bench.timeline.zoom(direction); }},
        {"Drag, A  D", "Pan", SDLK_d, SDLK_a, false,
         [](Workbench& bench, Direction direction) { bench.timeline.pan(direction); }},
        {"F", "Fit the launch", SDLK_f, kNone, false, [](Workbench& bench, Direction) { bench.timeline.fit(); }},
        {"Shift+drag", "Statistics of a range"},
        {"Ctrl+F", "Search", SDLK_f, kNone, true, [](Workbench& bench, Direction) { bench.timeline.focus_search(); }},
        {"F3", "Next match", SDLK_F3, kNone, false,
         [](Workbench& bench, Direction direction) { bench.session.find(direction); }}}},
      {"Window",
       {{"Esc", "Clear the selections", SDLK_ESCAPE, kNone, false, clear_selections},
        {"M", "Fill it with the panel pointed at", SDLK_m, kNone, false, toggle_filling},
        {"Ctrl+E", "Edit the selected line", SDLK_e, kNone, true,
         [](Workbench& bench, Direction) { bench.session.edit_line(); }},
        {"Ctrl+O", "Open a trace", SDLK_o, kNone, true, nullptr, [](App& app, Direction) { app.ask_for_trace(); }},
        {"Ctrl+R", "Build and run again, or reopen", SDLK_r, kNone, true, nullptr,
         [](App& app, Direction) { app.reopen(); }},
        {"Ctrl+T", "Light or dark", SDLK_t, kNone, true, nullptr,
         [](App& app, Direction) { app.settings.dark = !app.settings.dark; }},
        {"Ctrl +  −", "Larger or smaller text", SDLK_EQUALS, SDLK_MINUS, true, nullptr, zoom_text},
        {"F1", "This list", SDLK_F1, kNone, false, nullptr, [](App& app, Direction) { app.showing_keys = true; }},
        {"Ctrl+Q", "Quit", SDLK_q, kNone, true, nullptr, [](App& app, Direction) { app.quit = true; }}}},
  };
  return groups;
}

}  // namespace

void act_on(App& app, Key key) {
  for (const KeyGroup& group : key_groups()) {
    for (const Binding& binding : group.bindings) {
      if (key.code == SDLK_UNKNOWN || key.ctrl != binding.ctrl ||
          (key.code != binding.forward && key.code != binding.back))
        continue;
      const bool back = binding.back != SDLK_UNKNOWN ? key.code == binding.back : key.shift;
      const Direction direction = back ? Direction::Back : Direction::Forward;
      if (binding.anywhere != nullptr) binding.anywhere(app, direction);
      if (binding.on_trace != nullptr && app.workbench() != nullptr) binding.on_trace(*app.workbench(), direction);
    }
  }
}

void draw_key_help(bool& open) {
  if (!begin_dialog("Keys", open, 740)) return;
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {px(12), 0});
  ImGui::BeginTable("groups", 2);
  for (size_t i = 0; i < key_groups().size(); ++i) {
    if (i % 2 == 0) ImGui::TableNextColumn();
    if (i % 2 != 0) ImGui::Dummy({0, px(4)});
    heading(key_groups()[i].title);
    for (const Binding& binding : key_groups()[i].bindings) {
      text(binding.keys, colours().accent);
      ImGui::SameLine(px(116));
      text(binding.meaning);
    }
  }
  ImGui::EndTable();
  ImGui::PopStyleVar();
  ImGui::Dummy({0, px(6)});
  align_right(button_width("Close"));
  if (ImGui::Button("Close")) open = false;
  end_dialog(open);
}

}  // namespace ascemu::gui
