#pragma once

#include <functional>
#include <memory>
#include <string>

#include "ui/gui/file_dialog.h"
#include "ui/gui/keys.h"
#include "ui/gui/model/loader.h"
#include "ui/gui/model/rerun.h"
#include "ui/gui/model/settings.h"
#include "ui/gui/workbench.h"

namespace ascemu::gui {

// The whole program but its window: the start screen, a load in progress, or an open trace.
class App {
 public:
  App(Settings initial, const PlayOptions& options) : settings(std::move(initial)), options_(options) {}

  // The trace that is open stays so until the new one is ready.
  void open(const std::string& path, std::function<void(Workbench&)> when_ready = {});
  void cancel_load() { loader_.reset(); }
  void ask_for_trace();
  // The command records that trace anew. It comes from our own command line, never from a trace.
  void set_rerun(std::string trace, std::vector<std::string> command);
  bool can_rerun() const { return !rerun_command_.empty() && path_ == rerun_trace_; }
  // Runs that command, if there is one, and opens the trace again at the same place.
  void reopen();
  // It waits for something other than the user.
  bool busy() const { return loader_ || rerun_; }
  // Null if there is none.
  const Loader* loading() const { return loader_.get(); }
  Workbench* workbench() { return workbench_.get(); }
  // Why the last trace did not open.
  const std::string& failure() const { return failure_; }
  std::string title() const;

  void press(Key key) { keys_.push_back(key); }
  // A trace to open, or an array to compare with.
  void drop(const std::string& path);
  // Before each frame, so that the fonts can get the glyphs of a new trace.
  void collect_loaded();
  void draw();

  Settings settings;
  FileDialog files;
  bool showing_keys = false;
  bool quit = false;

 private:
  void draw_frame();
  void reload();
  void collect_rerun();
  void note_changed_files();

  PlayOptions options_;
  std::unique_ptr<Loader> loader_;
  std::function<void(Workbench&)> when_ready_;
  std::unique_ptr<Workbench> workbench_;
  // The one that is being replaced, while `when_ready_` runs.
  std::unique_ptr<Workbench> previous_;
  std::string rerun_trace_;
  std::vector<std::string> rerun_command_;
  std::unique_ptr<Rerun> rerun_;
  // When each source file had last been written, as it was compared with the trace.
  std::vector<std::filesystem::file_time_type> compared_;
  std::string path_;
  std::string failure_;
  std::vector<Key> keys_;
};

}  // namespace ascemu::gui
