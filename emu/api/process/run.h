#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "emu/api/process/journal.h"
#include "emu/api/process/news.h"
#include "emu/api/process/progress.h"
#include "emu/api/process/recording.h"
#include "emu/api/process/reporter.h"
#include "emu/system/system.h"

namespace ascemu {

class Profiler;

// A System as a user meets it: set up by the options of a run, printing what it finds, and leaving a trace and its
// share of the report.
class Run final : System::Listener {
 public:
  // `owns_process`: the program is one of ours, not a host that has loaded us. Throws if it cannot be set up.
  Run(RunOptions options, Journal& journal, bool owns_process);
  ~Run() override;

  System& system() { return system_; }
  bool is_launching() const { return launching_; }
  // Whether a finding of this process fails the run.
  bool fails() const { return fails_; }
  // Of the findings so far, with their repeats.
  uint64_t failure_count();
  std::string report_so_far();
  // See News::take. Only for a host that has loaded us.
  std::string take_findings();
  // The last launch, if there have been more than `after`, which is then brought up to date.
  std::optional<LaunchSummary> launch_since(size_t& after);
  // Ends the trace that the last call began, and begins one unless `file` is empty. Throws if either fails.
  void record_to(const std::string& file);
  void print_where_cores_were();

  void call_after_each_launch(std::function<void()> action) { after_launch_ = std::move(action); }
  // In the child. What its parent has found is not its own to report, nor the trace to write.
  void forked();
  // Says all that is left to say, once. Returns false if the trace could not be written.
  bool finish();
  // After `finish`: brings the summary and the journal up to date, and returns whether there were further findings.
  bool finish_again();

 private:
  void kernel_printed(std::string_view text) override;
  void launch_begins(const LaunchInfo& launch) override;
  void round_ended() override;
  void launch_ended(LaunchEnd end) override;
  void launch_refused() override;
  bool findings_changed() override;

  void enter_in_journal(std::span<const JudgedFinding> findings);
  void sum_up();
  void note_failed_launch();

  RunOptions options_;
  Journal& journal_;
  bool owns_process_;
  std::string author_;
  System system_;
  Recording recording_;
  Reporter reporter_;
  News news_;
  std::unique_ptr<PartRecording> part_;
  std::unique_ptr<Profiler> profiler_;
  std::unique_ptr<Observer> float_check_;
  ProgressLine progress_;
  std::function<void()> after_launch_ = [] {};
  size_t inherited_launches_ = 0;
  // Until the findings of that launch are known.
  SiteId ended_launch_ = 0;
  uint32_t rounds_ = 0;
  bool in_journal_ = false;
  std::atomic<bool> launching_ = false;
  std::atomic<bool> fails_ = false;
  std::atomic<bool> finished_ = false;
  std::atomic<bool> summed_up_ = true;
};

}  // namespace ascemu
