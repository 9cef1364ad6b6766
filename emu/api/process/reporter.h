#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "emu/api/process/options.h"
#include "emu/base/findings.h"
#include "emu/report/present.h"

namespace ascemu {

// Tells the user what a run finds: on standard error as it goes, and in the form of a report.
class Reporter {
 public:
  Reporter(const RunOptions& options, const Findings& findings, const SiteTable& sites)
      : options_(options), findings_(findings), sites_(sites), baseline_(options.baseline) {}

  std::vector<LaunchSummary>& launches() { return launches_; }
  // The errors of a launch that they stopped are neither suppressed nor passed by a baseline.
  void note_stopped(uint32_t launch) { stopped_launches_.insert(launch); }

  // Unresolved.
  std::vector<Finding> findings_that_are(bool suppressed) const;
  // Returns those that are new.
  std::vector<JudgedFinding> print_new();
  std::vector<JudgedFinding> judged();
  void print_summary(const std::vector<JudgedFinding>& findings) const;
  std::string json_of(std::span<const JudgedFinding> findings, bool with_launches) const;

 private:
  bool stopped_its_launch(const Finding& finding) const;
  bool is_suppressed(const Finding& finding) const;
  void print(const Finding& finding);
  JudgedFinding judge(Finding finding, bool in_baseline) const;
  std::vector<Finding> unsuppressed() const { return resolve_findings(findings_that_are(false), sites_); }

  const RunOptions& options_;
  const Findings& findings_;
  const SiteTable& sites_;
  Sources sources_{Sources::Origin::Disk};
  std::vector<LaunchSummary> launches_;
  std::set<uint32_t> stopped_launches_;
  Baseline baseline_;
  // By identity, for each finding that has been dealt with.
  std::map<std::string, bool> in_baseline_;
  EnumArray<Severity, size_t> printed_;
  size_t not_printed_ = 0;
};

}  // namespace ascemu
