#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emu/base/findings.h"
#include "emu/report/present.h"
#include "emu/system/options.h"

namespace ascemu {

// Tells the user what a run finds: on standard error as it goes, and in the --report file at the end.
class Reporter {
 public:
  Reporter(const RunOptions& options, const Findings& findings, const SiteTable& sites)
      : options_(options), findings_(findings), sites_(sites), baseline_(options.baseline) {}

  std::vector<LaunchSummary>& launches() { return launches_; }
  // The errors of a launch that they stopped are neither suppressed nor passed by a baseline.
  void note_stopped(uint32_t launch) { stopped_launch_ = launch; }

  // Unresolved.
  std::vector<Finding> findings_that_are(bool suppressed) const;
  void print_new();
  // Returns the exit status of a run whose program ended with `program_status`.
  int finish(int program_status);

 private:
  bool stopped_its_launch(const Finding& finding) const;
  bool is_suppressed(const Finding& finding) const;
  void print(const Finding& finding);
  std::string summary_of(const std::vector<JudgedFinding>& findings) const;
  std::vector<Finding> unsuppressed() const { return resolve_findings(findings_that_are(false), sites_); }

  const RunOptions& options_;
  const Findings& findings_;
  const SiteTable& sites_;
  Sources sources_{Sources::Origin::Disk};
  std::vector<LaunchSummary> launches_;
  std::optional<uint32_t> stopped_launch_;
  Baseline baseline_;
  // By identity, for each finding that has been dealt with.
  std::map<std::string, bool> in_baseline_;
  EnumArray<Severity, size_t> printed_;
  size_t not_printed_ = 0;
};

}  // namespace ascemu
