#include "emu/system/recording.h"

#include <fmt/core.h>

#include <csignal>
#include <filesystem>

#include "emu/trace/error.h"
#include "emu/trace/recorder.h"

namespace ascemu {

Recording::Recording(const RunOptions& options, Machine& machine, const SiteTable& sites) : options_(options) {
  if (options.record.empty()) return;
  // A limit on file sizes then shows as a failed write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    recorder_ = std::make_unique<Recorder>(RecordOptions{options.record,
                                                         {machine.chip().name, options.check, options.profile},
                                                         options.record_filter,
                                                         std::filesystem::current_path() / ""},
                                           sites, sources_);
  } catch (const TraceError& error) {
    throw TraceError(fmt::format("cannot write {}: {}", options.record, error.what()));
  }
  machine.observe(*recorder_);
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
