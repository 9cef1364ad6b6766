#include "emu/api/process/reporter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace ascemu {

bool Reporter::stopped_its_launch(const Finding& finding) const {
  return stopped_launches_.contains(finding.launch) && finding.severity == Severity::Error;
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

JudgedFinding Reporter::judge(Finding finding, bool in_baseline) const {
  const bool fails = !in_baseline && finding.severity <= (options_.strict ? Severity::Warning : Severity::Error);
  return {std::move(finding), in_baseline, fails};
}

std::vector<JudgedFinding> Reporter::print_new() {
  std::vector<JudgedFinding> fresh;
  for (Finding& finding : unsuppressed()) {
    const auto [known, added] = in_baseline_.try_emplace(identity_of(finding, sites_), false);
    if (!added) continue;
    known->second = !stopped_its_launch(finding) && baseline_.take(finding, sites_, sources_);
    if (!known->second) print(finding);
    fresh.push_back(judge(std::move(finding), known->second));
  }
  return fresh;
}

std::vector<JudgedFinding> Reporter::judged() {
  std::vector<JudgedFinding> findings;
  for (Finding& finding : unsuppressed()) {
    const bool known = in_baseline_[identity_of(finding, sites_)];
    findings.push_back(judge(std::move(finding), known));
  }
  return findings;
}

void Reporter::print_summary(const std::vector<JudgedFinding>& findings) const {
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
  if (!parts.empty()) std::fputs(fmt::format("ascemu: {}\n", fmt::join(parts, ", ")).c_str(), stderr);
}

std::string Reporter::json_of(std::span<const JudgedFinding> findings, bool with_launches) const {
  return report_json(std::span(launches_).first(with_launches ? launches_.size() : 0), findings, sites_, sources_);
}

}  // namespace ascemu
