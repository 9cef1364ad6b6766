#include "emu/system/reporter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "emu/base/exit_status.h"

namespace ascemu {

bool Reporter::stopped_its_launch(const Finding& finding) const {
  return finding.launch == stopped_launch_ && finding.severity == Severity::Error;
}

bool Reporter::is_suppressed(const Finding& finding) const {
  if (stopped_its_launch(finding)) return false;
  return std::any_of(options_.suppressions.begin(), options_.suppressions.end(),
                     [&](const Suppression& rule) { return rule.matches(finding, sites_); });
}

std::vector<Finding> Reporter::findings_that_are(bool suppressed) const {
  std::vector<Finding> findings = findings_.list();
  std::erase_if(findings, [&](const Finding& finding) { return is_suppressed(finding) != suppressed; });
  return findings;
}

// Each severity has its own share, so that warnings never crowd out an error.
void Reporter::print(const Finding& finding) {
  const bool room = options_.max_findings == 0 || printed_[finding.severity] < options_.max_findings;
  if (!room && !stopped_its_launch(finding)) {
    ++not_printed_;
    return;
  }
  ++printed_[finding.severity];
  std::fflush(stdout);
  std::fputs(finding_text(finding, sites_, sources_, errors_in_colour()).c_str(), stderr);
}

void Reporter::print_new() {
  for (const Finding& finding : unsuppressed()) {
    const auto [known, added] = in_baseline_.try_emplace(identity_of(finding, sites_), false);
    if (!added) continue;
    known->second = !stopped_its_launch(finding) && baseline_.take(finding, sites_, sources_);
    if (!known->second) print(finding);
  }
}

std::string Reporter::summary_of(const std::vector<JudgedFinding>& findings) const {
  std::vector<std::string> parts;
  for (const Severity severity : kAll<Severity>) {
    const auto count = std::ranges::count_if(
        findings, [severity](const JudgedFinding& it) { return !it.in_baseline && it.finding.severity == severity; });
    if (count != 0) parts.push_back(fmt::format("{} {}{}", count, public_name(severity), count == 1 ? "" : "s"));
  }
  if (const auto known = std::ranges::count(findings, true, &JudgedFinding::in_baseline); known != 0) {
    parts.push_back(fmt::format("{} in the baseline", known));
  }
  if (not_printed_ != 0) parts.push_back(fmt::format("{} not shown (see --max-findings)", not_printed_));
  return fmt::format("{}", fmt::join(parts, ", "));
}

int Reporter::finish(int program_status) {
  print_new();
  const Severity least_failing = options_.strict ? Severity::Warning : Severity::Error;
  std::vector<JudgedFinding> findings;
  for (Finding& finding : unsuppressed()) {
    const bool known = in_baseline_[identity_of(finding, sites_)];
    const bool fails = !known && finding.severity <= least_failing;
    findings.push_back({std::move(finding), known, fails});
  }
  if (!findings.empty()) std::fprintf(stderr, "ascemu: %s\n", summary_of(findings).c_str());

  int status = program_status == 0 ? kExitClean : kExitFailed;
  if (!options_.report.empty() &&
      !(std::ofstream(options_.report) << report_json(launches_, findings, sites_, sources_) << std::flush)) {
    std::fprintf(stderr, "ascemu: error: cannot write %s: %s\n", options_.report.c_str(), std::strerror(errno));
    status = kExitBadInput;
  }
  return stopped_launch_ || std::ranges::any_of(findings, &JudgedFinding::fails) ? kExitFinding : status;
}

}  // namespace ascemu
