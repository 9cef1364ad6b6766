#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "emu/base/finding.h"
#include "emu/base/sites.h"
#include "emu/report/sources.h"

namespace ascemu {

// Findings as a person gets them: one per kind and pair of source lines, with "@0" and its kin replaced by lines.
std::vector<Finding> resolve_findings(const std::vector<Finding>& findings, const SiteTable& sites);
// What makes two resolved findings the same: "race error add.asc:31 add.asc:28".
std::string identity_of(const Finding& finding, const SiteTable& sites);

// A path as it is shown: relative to the working folder if it lies below it.
std::string display_path(const std::string& file);
// Text from a source file or a trace, without the control characters that a terminal would act on.
std::string printable(std::string_view text);

// A resolved finding in compiler form, with source excerpts, stacks and the fix.
std::string finding_text(const Finding& finding, const SiteTable& sites, const Sources& sources, bool colour);
// Whether standard error is a terminal that wants colour.
bool errors_in_colour();

struct LaunchSummary {
  std::string kernel;
  uint32_t blocks = 0;
  uint64_t instructions = 0;
  std::optional<double> estimated_us;
};

// A resolved finding, and what it means for the run.
struct JudgedFinding {
  Finding finding;
  bool in_baseline = false;
  bool fails = false;
};

// A resolved finding as a JSON object.
std::string finding_json(const Finding& finding, const SiteTable& sites, const Sources& sources);
// The text of a --report file.
std::string report_json(std::span<const LaunchSummary> launches, std::span<const JudgedFinding> findings,
                        const SiteTable& sites, const Sources& sources);

}  // namespace ascemu
