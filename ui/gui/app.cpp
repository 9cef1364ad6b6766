#include "ui/gui/app.h"

#include <fmt/core.h>

#include <utility>
#include "emu/analysis/debug/edits.h"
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

std::string outcome_of(const Session& session) {
  const auto count = std::ranges::count_if(session.catalog().findings,
                                           [](const Finding& it) { return it.severity != Severity::Note; });
  const std::string findings = count == 0   ? "no findings"
                               : count == 1 ? "1 finding"
                                            : fmt::format("{} findings", count);
  return session.wrong_outputs().empty() ? findings
                                         : fmt::format("{}, and {}", findings, session.wrong_outputs().front().text);
}

}  // namespace

void App::set_rerun(std::string trace, std::vector<std::string> command) {
  rerun_trace_ = std::move(trace);
  rerun_command_ = std::move(command);
}

void App::reopen() {
  if (path_.empty() || busy()) return;
  if (!can_rerun() || !workbench_) return reload();
  Session& session = workbench_->session;
  if (session.attempt([&] { rerun_ = std::make_unique<Rerun>(rerun_command_, path_); }))
    session.notice = {"Building and running it again… Esc stops that"};
}

void App::reload() {
  open(path_, [this](Workbench& fresh) {
    if (!previous_) return;
    const bool was_wrong = !previous_->session.wrong_outputs().empty();
    carry_over(previous_->session, fresh.session);
    fresh.buffers.style = previous_->buffers.style;
    const bool is_mended = was_wrong && fresh.session.wrong_outputs().empty();
    fresh.session.notice = {fmt::format("{}: {}{}", can_rerun() ? "It ran again" : "Opened again",
                                        outcome_of(fresh.session), is_mended ? ", and no output is wrong" : "")};
  });
}

void App::collect_rerun() {
  if (!rerun_ || !rerun_->done()) return;
  const std::unique_ptr<Rerun> rerun = std::move(rerun_);
  if (rerun->recorded()) return reload();
  if (!workbench_) return;
  constexpr size_t kMostLines = 60;
  Session& session = workbench_->session;
  const std::vector<std::string> lines = split_lines(rerun->errors());
  session.build_errors = lines.empty() ? "The command recorded no trace." : "";
  for (size_t i = 0; i < std::min(lines.size(), kMostLines); ++i) session.build_errors += printable(lines[i]) + "\n";
  look().need_glyphs(session.build_errors);
  session.show(Tab::Findings);
  session.notice = {"It did not run again; the findings panel says why", true};
}

// Only the files of our own run are looked at, since a trace from elsewhere may name any path.
void App::note_changed_files() {
  if (!workbench_ || !can_rerun()) return;
  Session& session = workbench_->session;
  const std::vector<debug::SourceFile>& sources = session.catalog().sources.files();
  compared_.resize(sources.size());
  for (uint32_t i = 0; i < sources.size(); ++i) {
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(sources[i].name, missing);
    if (missing || std::exchange(compared_[i], written) == written) continue;
    session.changed_files.erase(i);
    if (!debug::is_as_recorded(session.debugger().trace(), sources[i].name, sources[i].name))
      session.changed_files.insert(i);
  }
}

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
  collect_rerun();
  note_changed_files();
  if (!loader_ || !loader_->ready()) return;
  const std::unique_ptr<Loader> loader = std::move(loader_);
  try {
    previous_ = std::exchange(workbench_, std::make_unique<Workbench>(loader->take()));
  } catch (const std::exception& error) {
    failure_ = printable(loader->path() + ": " + error.what());
    if (workbench_) workbench_->session.notice = {failure_, true};
    return;
  }
  path_ = loader->path();
  settings.remember(path_);
  need_glyphs_of(workbench_->session.debugger());
  compared_.clear();
  if (when_ready_) when_ready_(*workbench_);
  previous_.reset();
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
    if (rerun_ && key.code == SDLK_ESCAPE) rerun_.reset();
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
