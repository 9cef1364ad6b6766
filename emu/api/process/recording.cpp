#include "emu/api/process/recording.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "emu/trace/error.h"
#include "emu/trace/recorder.h"

namespace ascemu {

Recording::Recording(const RunOptions& options, Machine& machine, const SiteTable& sites)
    : options_(options), machine_(machine), sites_(sites) {}

void Recording::begin() {
  try {
    recorder_ = std::make_unique<Recorder>(RecordOptions{options_.record,
                                                         {machine_.chip().name, options_.check, options_.profile},
                                                         options_.record_filter,
                                                         std::filesystem::current_path() / ""},
                                           sites_, sources_);
  } catch (const TraceError& error) {
    throw TraceError(fmt::format("cannot write {}: {}", options_.record, error.what()));
  }
  machine_.observe(*recorder_);
}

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

}  // namespace ascemu
