#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <string>

#include "emu/analysis/debug/debugger.h"

namespace ascemu::gui {

// Opens a trace on a thread of its own. Destroying it cancels that.
class Loader {
 public:
  Loader(std::string path, const PlayOptions& options)
      : path_(std::move(path)), result_(std::async(std::launch::async, [this, options] {
          return std::make_unique<debug::Debugger>(path_, options, [this](double done) {
            progress_.store(done, std::memory_order_relaxed);
            return !cancelled_;
          });
        })) {}
  ~Loader() { cancelled_ = true; }

  const std::string& path() const { return path_; }
  double progress() const { return progress_; }
  bool ready() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  // Throws what loading threw.
  std::unique_ptr<debug::Debugger> take() { return result_.get(); }

 private:
  std::string path_;
  std::atomic<double> progress_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::future<std::unique_ptr<debug::Debugger>> result_;
};

}  // namespace ascemu::gui
