#pragma once

#include <functional>
#include <memory>
#include <string>

#include "ui/gui/file_dialog.h"
#include "ui/gui/keys.h"
#include "ui/gui/model/loader.h"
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
  void reopen() {
    if (!path_.empty()) open(path_);
  }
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
  PlayOptions options_;
  std::unique_ptr<Loader> loader_;
  std::function<void(Workbench&)> when_ready_;
  std::unique_ptr<Workbench> workbench_;
  std::string path_;
  std::string failure_;
  std::vector<Key> keys_;
};

}  // namespace ascemu::gui
