#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "emu/base/sites.h"
#include "emu/timing/timing.h"

// Estimates in the formats of other tools. Both writers take one launch at a time, with its number in the run.

namespace ascemu {

// Chrome trace JSON, for Perfetto and MindStudio Insight: a process for each core, a thread for each pipe, and arrows
// from sets to waits. Launches follow one another with no gap.
class ChromeTraceWriter {
 public:
  // `cores` are names such as "aiv0"; none means all.
  ChromeTraceWriter(std::ostream& to, const SiteTable& sites, std::span<const std::string> cores = {});

  // The timing must have kept its steps.
  void add(const LaunchTiming& timing, uint32_t number);
  void finish();

 private:
  class Launch;

  std::ostream& to_;
  const SiteTable& sites_;
  std::span<const std::string> cores_;
  int64_t origin_ns_ = 0;
  uint64_t arrows_ = 0;
};

// A row for each core, under the column names of msprof's PipeUtilization.csv.
class PipeTableWriter {
 public:
  explicit PipeTableWriter(std::ostream& to, std::span<const std::string> cores = {});

  void add(const LaunchTiming& timing, uint32_t number);

 private:
  std::ostream& to_;
  std::span<const std::string> cores_;
};

}  // namespace ascemu
