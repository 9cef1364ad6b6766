#include "ui/gui/app.h"

#include "emu/report/present.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

void need_glyphs_of(const debug::Debugger& debugger) {
  const debug::Catalog& catalog = debugger.catalog();
  for (const debug::SourceFile& file : catalog.sources.files()) {
    look().need_glyphs(file.name);
    for (const std::string& line : file.lines) look().need_glyphs(line);
  }
  for (const Finding& finding : catalog.findings) look().need_glyphs(finding.message + finding.fix);
}

}  // namespace

void App::open(const std::string& path, std::function<void(Workbench&)> when_ready) {
  look().need_glyphs(path);
  failure_.clear();
  files.close();
  when_ready_ = std::move(when_ready);
  loader_ = std::make_unique<Loader>(path, options_);
}

void App::ask_for_trace() {
  files.ask({"Open a trace", ".atrace", "", [this](const std::string& path) { open(path); }});
}

void App::drop(const std::string& path) {
  if (workbench_ && path.ends_with(".npy")) {
    workbench_->session.compare_with(path);
  } else {
    open(path);
  }
}

std::string App::title() const {
  return workbench_ ? printable(std::filesystem::path(path_).filename().string()) + " - ascemu" : "ascemu";
}

void App::collect_loaded() {
  if (!loader_ || !loader_->ready()) return;
  const std::unique_ptr<Loader> loader = std::move(loader_);
  try {
    workbench_ = std::make_unique<Workbench>(loader->take());
  } catch (const std::exception& error) {
    failure_ = printable(loader->path() + ": " + error.what());
    if (workbench_) workbench_->session.notice = {failure_, true};
    return;
  }
  path_ = loader->path();
  settings.remember(path_);
  need_glyphs_of(workbench_->session.debugger());
  if (when_ready_) when_ready_(*workbench_);
}

// A seek reads the trace again, and by then another run may have overwritten it.
void App::draw() {
  try {
    draw_frame();
  } catch (const TraceError& error) {
    ImGui::ErrorCheckEndFrameRecover(nullptr);
    files.close();
    workbench_.reset();
    failure_ = printable(path_ + ": " + error.what() + ". If it has been recorded anew, Ctrl+R opens it again.");
  }
}

void App::draw_frame() {
  const bool in_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  for (const Key& key : std::exchange(keys_, {})) {
    const bool is_function_key = key.code >= SDLK_F1 && key.code <= SDLK_F12;
    if (loader_ && key.code == SDLK_ESCAPE) cancel_load();
    if (in_popup && key.code == SDLK_ESCAPE && ImGui::GetTopMostPopupModal() == nullptr)
      ImGui::ClosePopupToLevel(0, true);
    if (!in_popup && (is_function_key || !ImGui::GetIO().WantTextInput)) act_on(*this, key);
  }

  const ImRect screen({0, 0}, ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(screen.Min);
  ImGui::SetNextWindowSize(screen.Max);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("ascemu", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar(2);
  if (workbench_ && !loader_) {
    workbench_->draw(*this, screen);
  } else {
    draw_start_screen(*this, screen);
  }
  files.draw();
  draw_key_help(showing_keys);
  ImGui::End();
}

}  // namespace ascemu::gui
