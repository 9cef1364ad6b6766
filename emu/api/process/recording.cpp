#include "emu/api/process/recording.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "emu/base/file_kind.h"
#include "emu/trace/error.h"
#include "emu/trace/recorder.h"

namespace ascemu {
namespace {

std::unique_ptr<Recorder> begin_trace(const std::string& file, const RunOptions& options, Machine& machine,
                                      const SiteTable& sites, const Sources& sources) {
  try {
    auto recorder = std::make_unique<Recorder>(RecordOptions{file,
                                                             {machine.chip().name, options.check, options.profile},
                                                             options.record_filter,
                                                             std::filesystem::current_path() / ""},
                                               sites, sources);
    machine.observe(*recorder);
    return recorder;
  } catch (const TraceError& error) {
    throw TraceError(fmt::format("cannot write {}: {}", file, error.what()));
  }
}

}  // namespace

Recording::Recording(const RunOptions& options, Machine& machine, const SiteTable& sites)
    : options_(options), machine_(machine), sites_(sites) {}

void Recording::begin() { recorder_ = begin_trace(options_.record, options_, machine_, sites_, sources_); }

void Recording::leave_to_another() {
  owes_warning_ = !options_.record.empty();
  // Its destructor would touch the parent's file.
  if (const Recorder* inherited = recorder_.release()) machine_.stop_observing(*inherited);
}

void Recording::warn_if_left_out() {
  if (!std::exchange(owes_warning_, false)) return;
  fmt::print(stderr, "ascemu: warning: process {} is not recorded; a trace holds the first process to use a device\n",
             getpid());
}

Recording::~Recording() = default;

bool Recording::close(std::vector<Finding> findings, std::vector<Finding> suppressed) {
  if (!recorder_) return true;
  if (recorder_->launches_recorded() == 0 && !options_.record_filter.empty()) {
    fmt::print(stderr, "ascemu: warning: no launch passes --record-kernel and --record-launch\n");
  }
  try {
    recorder_->close(std::move(findings), std::move(suppressed));
    return true;
  } catch (const TraceError& error) {
    fmt::print(stderr, "ascemu: error: cannot write {}: {}\n", options_.record, error.what());
    return false;
  }
}

PartRecording::PartRecording(const std::string& file, const RunOptions& options, System& system,
                             const Reporter& reporter)
    : machine_(system.machine()), reporter_(reporter) {
  check_replaceable("ascemu_record", file, FileKind::Trace);
  recorder_ = begin_trace(std::filesystem::absolute(file), options, machine_, system.sites(), sources_);
  recorder_->skip_to_launch(machine_.launches_begun());
  system.describe_gm(*recorder_);
  for (const Finding& finding : system.findings().list()) earlier_counts_[key_of(finding)] = finding.count;
}

PartRecording::~PartRecording() { stop(); }

PartRecording::Key PartRecording::key_of(const Finding& finding) {
  const auto site = [&](size_t party) { return party < finding.parties.size() ? finding.parties[party].site : 0; };
  return {finding.kind, finding.severity, site(0), site(1)};
}

void PartRecording::note_findings() {
  for (const Finding& finding : machine_.findings().list()) {
    const Key key = key_of(finding);
    if (finding.count > earlier_counts_[key]) launches_.try_emplace(key, std::max(machine_.launches_begun(), 1U) - 1);
  }
}

void PartRecording::stop() { machine_.stop_observing(*recorder_); }

void PartRecording::close() {
  const auto of_this_part = [this](bool suppressed) {
    std::vector<Finding> findings = reporter_.findings_that_are(suppressed);
    std::erase_if(findings, [this](const Finding& finding) { return !launches_.contains(key_of(finding)); });
    for (Finding& finding : findings) {
      finding.count -= earlier_counts_[key_of(finding)];
      finding.launch = launches_[key_of(finding)];
    }
    return findings;
  };
  recorder_->close(of_this_part(false), of_this_part(true));
}

}  // namespace ascemu
