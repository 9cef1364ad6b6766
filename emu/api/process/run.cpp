#include "emu/api/process/run.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>

#include "emu/check/floats/float_check.h"
#include "emu/machine/core.h"
#include "emu/timing/profile.h"

namespace ascemu {
namespace {

// Process ids are used again, and exec keeps them.
std::string new_author() {
  return fmt::format("{} {}", getpid(), std::chrono::steady_clock::now().time_since_epoch().count());
}

bool is_under_debugger() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") {
  }
  return status >> word && word != "0";
}

// Whoever stops a kernel in gdb wants to print what its pointers point at.
SystemOptions system_options_of(const RunOptions& options, bool owns_process) {
  const bool watches_host = options.check && !is_under_debugger();
  return {.chip = options.chip != nullptr ? options.chip : &default_chip(),
          .threads = options.threads,
          .check = options.check,
          .notes_redundant_sync = options.profile,
          .schedule = options.schedule,
          .hides_gm = watches_host,
          .guards_pinned_memory = watches_host && owns_process};
}

}  // namespace

Run::Run(RunOptions options, Journal& journal, bool owns_process)
    : options_(std::move(options)),
      journal_(journal),
      owns_process_(owns_process),
      author_(new_author()),
      system_(system_options_of(options_, owns_process), this),
      recording_(options_, system_.machine(), system_.sites()),
      reporter_(options_, system_.findings(), system_.sites()),
      news_(system_.sites(), reporter_),
      profiler_(options_.profile ? std::make_unique<Profiler>(system_.machine(), system_.sites()) : nullptr) {
  if (options_.check_floats) system_.machine().observe(*(float_check_ = make_float_check()));
  if (!options_.record.empty()) journal_.claim_trace(author_) ? recording_.begin() : recording_.leave_to_another();
  enter_in_journal({});
}

Run::~Run() = default;

void Run::enter_in_journal(std::span<const JudgedFinding> findings) {
  in_journal_ = true;
  summed_up_ = false;
  if (std::ranges::any_of(findings, &JudgedFinding::fails)) fails_ = true;
  journal_.add({author_, reporter_.json_of(findings, false), false, fails_, inherited_launches_});
}

void Run::kernel_printed(std::string_view text) {
  progress_.erase();
  std::fwrite(text.data(), 1, text.size(), stdout);
}

void Run::launch_begins(const LaunchInfo& launch) {
  if (!in_journal_) enter_in_journal({});
  recording_.warn_if_left_out();
  reporter_.launches().push_back({launch.kernel, launch.blocks});
  progress_.begin_launch();
  launching_ = true;
}

void Run::round_ended() {
  progress_.update(system_.machine());
  // Linux ends the program with the command that started it, but not the program's own children.
  constexpr uint32_t kRoundsBetweenLooks = 1024;
  if (++rounds_ % kRoundsBetweenLooks == 0 && !options_.journal.empty() && !journal_.exists()) raise(SIGKILL);
}

void Run::launch_ended(LaunchEnd end) {
  launching_ = false;
  ended_launch_ = system_.machine().launch().site;
  progress_.erase();
  reporter_.launches().back().instructions = system_.machine().executed();
  if (profiler_) reporter_.launches().back().estimated_us = profiler_->describe_launch();
  if (end == LaunchEnd::Fault || end == LaunchEnd::Deadlock) note_failed_launch();
  after_launch_();
}

void Run::launch_refused() {
  launching_ = false;
  note_failed_launch();
}

void Run::note_failed_launch() {
  reporter_.note_stopped(std::max(system_.machine().launches_begun(), 1U) - 1);
  if (!fails_.exchange(true)) enter_in_journal({});
}

// A host that has loaded us gets no exit status, so it would otherwise never learn of a race.
bool Run::findings_changed() {
  if (const std::vector<JudgedFinding> fresh = reporter_.print_new(); !fresh.empty()) enter_in_journal(fresh);
  if (owns_process_) return false;
  if (part_) part_->note_findings();
  return news_.update(reporter_.judged(), std::exchange(ended_launch_, 0));
}

uint64_t Run::failure_count() {
  uint64_t count = 0;
  system_.between_calls([&] {
    for (const JudgedFinding& judged : reporter_.judged()) count += judged.fails ? judged.finding.count : 0;
  });
  return count;
}

std::string Run::report_so_far() {
  std::string text;
  system_.between_calls([&] { text = reporter_.json_of(reporter_.judged(), true); });
  return text;
}

std::string Run::take_findings() {
  std::string text;
  system_.between_calls([&] { text = news_.take(); });
  return text;
}

std::optional<LaunchSummary> Run::launch_since(size_t& after) {
  std::optional<LaunchSummary> last;
  system_.between_calls([&] {
    const std::vector<LaunchSummary>& launches = reporter_.launches();
    if (std::exchange(after, launches.size()) < launches.size()) last = launches.back();
  });
  return last;
}

void Run::record_to(const std::string& file) {
  if (!options_.record.empty()) throw std::invalid_argument("--record already makes a trace of the whole run");
  system_.between_calls([&] {
    if (const std::unique_ptr<PartRecording> ended = std::move(part_)) ended->close();
    if (!file.empty()) part_ = std::make_unique<PartRecording>(file, options_, system_, reporter_);
  });
}

void Run::print_where_cores_were() {
  const Machine& machine = system_.machine();
  std::map<std::string, std::string> cores_at;
  for (const Core* core : machine.cores()) {
    const Frame& place = system_.sites().stack(core->last_site()).place();
    if (core->in_block())
      cores_at[fmt::format("{}:{}", display_path(place.file), place.line)] += " " + core->id().name();
  }
  fmt::print(stderr, "ascemu: interrupted in {}\n", machine.launch().kernel);
  for (const auto& [place, cores] : cores_at) fmt::print(stderr, "{}: note: running on{}\n", place, cores);
}

void Run::forked() {
  author_ = new_author();
  inherited_launches_ = reporter_.launches().size();
  in_journal_ = fails_ = false;
  summed_up_ = true;
  recording_.leave_to_another();
  if (PartRecording* inherited = part_.release()) inherited->stop();
}

bool Run::finish() {
  if (!in_journal_ || finished_.exchange(true)) return true;
  const bool recorded = recording_.close(reporter_.findings_that_are(false), reporter_.findings_that_are(true));
  findings_changed();
  sum_up();
  return recorded;
}

bool Run::finish_again() {
  if (summed_up_ || launching_) return false;
  sum_up();
  return true;
}

void Run::sum_up() {
  summed_up_ = true;
  const std::vector<JudgedFinding> findings = reporter_.judged();
  reporter_.print_summary(findings);
  journal_.add({author_, reporter_.json_of(findings, !options_.report.empty()), true, fails_, inherited_launches_});
}

}  // namespace ascemu
