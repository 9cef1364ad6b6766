#pragma once

#include <chrono>
#include <csignal>
#include <list>
#include <optional>

#include "emu/base/files.h"
#include "emu/base/process.h"
#include "emu/op/run.h"

namespace ascemu::op {

// Work in a process of its own, which leaves what it has to say in a folder.
class Job {
 public:
  using Clock = std::chrono::steady_clock;
  using Work = std::function<void(const Job&)>;

  Job(const std::filesystem::path& parent, const sigset_t& usual_signals, const Work& work);
  ~Job();

  // For the work.
  const std::filesystem::path& folder() const { return folder_.path(); }
  void enter(Stage stage) const;
  void leave_note(const char* name, std::string_view text) const { write_file(folder_ / name, text); }

  // For whoever waits. `log` is all that the work printed.
  Stage stage() const;
  std::optional<std::string> note(const char* name) const;
  std::string log() const { return note("log").value_or(""); }
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  // Ends the work if it has been in one stage for too long, or has printed without end.
  bool has_ended(double limit_seconds);

  Exit exit;
  // The limit that it ran into, if any.
  std::string stopped_for;
  std::function<void(const Job&)> when_done;

 private:
  TemporaryFolder folder_;
  Clock::time_point start_ = Clock::now();
  Stage last_stage_ = Stage::HostBuild;
  double stage_start_ = 0;
  std::optional<Child> child_;
};

// Runs jobs side by side. While it exists, the signals that stop a process only interrupt it.
class JobPool {
 public:
  JobPool(std::filesystem::path scratch, double limit_seconds);
  ~JobPool();

  size_t running() const { return jobs_.size(); }
  bool was_interrupted() const { return was_interrupted_; }
  void start(const Job::Work& work, std::function<void(const Job&)> when_done);
  // Waits for a moment at most, and calls `when_done` of each job that has ended.
  void collect();

 private:
  std::filesystem::path scratch_;
  double limit_seconds_;
  sigset_t awaited_signals_{};
  sigset_t usual_signals_{};
  bool was_interrupted_ = false;
  std::list<Job> jobs_;
};

}  // namespace ascemu::op
