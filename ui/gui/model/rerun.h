#pragma once

#include <future>
#include <string>
#include <vector>

#include "emu/base/files.h"
#include "emu/base/process.h"
#include "ui/gui/model/session.h"

// Editing the source, and running it again.

namespace ascemu::gui {

// The command that records the trace anew, while it runs. Destroying this ends it.
class Rerun {
 public:
  // Throws std::system_error.
  Rerun(const std::vector<std::string>& command, const std::filesystem::path& trace);
  ~Rerun();

  bool done() const { return exit_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  // Once it is done. A build that fails may leave a trace with nothing in it.
  bool recorded() const;
  std::string errors() const { return read_file(scratch_ / "errors"); }

 private:
  std::filesystem::path trace_;
  std::filesystem::file_time_type written_;
  TemporaryFolder scratch_;
  Child child_;
  pid_t id_;
  std::shared_future<Exit> exit_;
};

// Gives a session of the new trace the breakpoints, the panels and the place of one of the old.
void carry_over(Session& old, Session& fresh);

// Starts $VISUAL or $EDITOR at a line, and does not wait for it. Throws std::exception, with a message for the user.
void open_in_editor(const std::string& file, uint32_t line);

}  // namespace ascemu::gui
