#include "emu/system/reporter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "emu/base/exit_status.h"

namespace ascemu {

bool Reporter::is_suppressed(const Finding& finding) const {
  if (finding.launch == stopped_launch_ && finding.severity == Severity::Error) return false;
  return std::any_of(options_.suppressions.begin(), options_.suppressions.end(),
                     [&](const Suppression& rule) { return rule.matches(finding, sites_); });
}

std::vector<Finding> Reporter::findings_that_are(bool suppressed) const {
  std::vector<Finding> findings = findings_.list();
  std::erase_if(findings, [&](const Finding& finding) { return is_suppressed(finding) != suppressed; });
  return findings;
}

void Reporter::print_new() {
  for (const Finding& finding : unsuppressed()) {
    if (!printed_.insert(identity_of(finding, sites_)).second) continue;
    std::fflush(stdout);
    std::fputs(finding_text(finding, sites_, sources_, errors_in_colour()).c_str(), stderr);
  }
}

int Reporter::finish(int program_status) {
  print_new();
  const std::vector<Finding> findings = unsuppressed();
  EnumArray<Severity, size_t> counts;
  for (const Finding& finding : findings) ++counts[finding.severity];
  std::string summary;
  for (const Severity severity : kAll<Severity>) {
    if (counts[severity] == 0) continue;
    summary += fmt::format("{}{} {}{}", summary.empty() ? "" : ", ", counts[severity], public_name(severity),
                           counts[severity] == 1 ? "" : "s");
  }
  if (!summary.empty()) std::fprintf(stderr, "ascemu: %s\n", summary.c_str());

  int status = program_status == 0 ? kExitClean : kExitFailed;
  if (!options_.report.empty() &&
      !(std::ofstream(options_.report) << report_json(launches_, findings, sites_) << std::flush)) {
    std::fprintf(stderr, "ascemu: error: cannot write %s: %s\n", options_.report.c_str(), std::strerror(errno));
    status = kExitBadInput;
  }
  return counts[Severity::Error] != 0 ? kExitFinding : status;
}

}  // namespace ascemu
