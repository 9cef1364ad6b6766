#include "emu/op/cases/verdict.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "emu/base/exit_status.h"
#include "emu/report/present.h"

namespace ascemu::op {
namespace {

constexpr size_t kLongestCause = 200;
constexpr size_t kKeptLogBytes = 64 << 10;
constexpr std::string_view kErrorMark = "error: ";

constexpr EnumArray<Stage, const char*> kStageWords{
    {"building the host code", "shape inference", "the reference", "tiling", "building the kernel", "the launch"}};

std::string first_error_line(const std::string& output) {
  const std::vector<std::string> lines = split(output, "\n");
  const auto found = std::ranges::find_if(lines, [](auto& line) { return line.find(kErrorMark) != line.npos; });
  return found != lines.end() ? *found : lines.empty() ? "" : lines.back();
}

// Sizes differ from case to case, and the cause does not.
std::string without_numbers(const std::string& text) {
  std::string plain;
  for (size_t at = 0; at < text.size();) {
    const bool in_name = at > 0 && (std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0 || text[at - 1] == '_');
    if (std::isdigit(static_cast<unsigned char>(text[at])) == 0 || in_name) {
      plain += text[at++];
      continue;
    }
    if (plain.ends_with("N,") || plain.ends_with("N, ")) plain.resize(plain.rfind('N'));
    plain += 'N';
    at = std::min(text.find_first_not_of("0123456789", at), text.size());
  }
  return plain;
}

std::string refusal_cause(const std::string& log) {
  const std::string line = first_error_line(log);
  const size_t mark = std::min(line.find(kErrorMark), line.size());
  const std::string place = line.starts_with("ascemu:") ? "" : line.substr(0, mark);
  return place + without_numbers(line.substr(std::min(mark + kErrorMark.size(), line.size())));
}

bool is_overrun(const nlohmann::json& finding) {
  return finding["kind"] == public_name(FindingKind::OutOfBounds) &&
         finding["severity"] == public_name(Severity::Error);
}

// One that ascemu cannot run says nothing about the kernel, so a true fault comes first. Returns whether that is a race
// between pipes on the chip, which a missing flag causes and no value can.
bool take_finding(CaseResult& result) {
  const nlohmann::json report = nlohmann::json::parse(result.report, nullptr, /*allow_exceptions=*/false);
  if (!report.contains("findings")) return false;
  bool is_race_on_chip = false;
  for (const nlohmann::json& finding : report["findings"]) {
    if (!finding.value("fails", true) || result.outcome == Outcome::Fault) continue;
    const std::string kind = finding["kind"];
    // How the job ended says more.
    if (kind == "unfinished") continue;
    if (kind == public_name(FindingKind::Unsupported)) {
      result.outcome = Outcome::Unsupported;
      result.cause = without_numbers(finding["message"]);
    } else {
      // The host's reading of a result has no line.
      const nlohmann::json& sites = finding["sites"];
      const auto has_line = [](const nlohmann::json& site) { return site.value("line", 0) != 0; };
      const auto found = std::find_if(sites.begin(), sites.end(), has_line);
      const nlohmann::json site = found != sites.end() ? *found : nlohmann::json::object();
      result.outcome = Outcome::Fault;
      is_race_on_chip = kind == public_name(FindingKind::Race) && sites.size() > 1 &&
                        sites[0].value("pipe", "") != sites[1].value("pipe", "") && finding.contains("bytes") &&
                        finding["bytes"].value("memory", "GM") != "GM" &&
                        std::ranges::none_of(report["findings"], is_overrun);
      result.cause = fmt::format("{} at {}:{}", kind, display_path(site.value("file", "")), site.value("line", 0));
    }
    result.status = kExitFinding;
  }
  return is_race_on_chip;
}

void take_ending(const Job& job, const Case& call, CaseResult& result) {
  const auto settle = [&](Outcome outcome, int status, std::string cause) {
    result.outcome = outcome;
    result.status = status;
    result.cause = std::move(cause);
  };
  const Stage stage = job.stage();
  const char* during = kStageWords[stage];
  const std::optional<std::string> end = job.note(kEndNote);
  const std::optional<std::string> failure = job.note("failure");
  if (!job.stopped_for.empty()) {
    settle(Outcome::TimedOut, kExitFailed, fmt::format("{} ran past {}", during, job.stopped_for));
  } else if (end && call.compiled_key) {
    settle(Outcome::Compiled, kExitClean, "");
  } else if (end && !result.launched) {
    settle(Outcome::Skipped, kExitClean, "every output is empty, so nothing is launched");
  } else if (end && !end->empty()) {
    settle(Outcome::Differs, kExitFailed, fmt::format("{} differs from its golden.py", result.subject->name()));
  } else if (end) {
    const std::string gap = job.note(kGapNote).value_or("");
    settle(gap.empty() ? Outcome::Matched : Outcome::Ran, kExitClean, gap);
  } else if (failure && (stage == Stage::HostBuild || stage == Stage::KernelBuild)) {
    settle(Outcome::NotCompiled, kExitBadInput,
           fmt::format("{}: {}", stage == Stage::HostBuild ? "host" : "kernel", first_build_error(*failure)));
  } else if (failure || job.exit.status == kExitBadInput) {
    settle(Outcome::Refused, kExitBadInput, refusal_cause(result.log));
  } else if (stage == Stage::Launch && job.exit.signal == 0) {
    // A finding of the baseline may still stop a launch.
    const bool is_known = job.exit.status == kExitClean;
    settle(is_known ? Outcome::Skipped : Outcome::Crashed, is_known ? kExitClean : kExitFailed,
           "the launch stopped before its end");
  } else {
    settle(Outcome::Crashed, kExitFailed,
           fmt::format("{} ended by {}", during,
                       job.exit.signal != 0 ? strsignal(job.exit.signal) : fmt::format("status {}", job.exit.status)));
  }
  if (result.status == kExitBadInput && result.cause.find("ascemu does not model") != std::string::npos) {
    result.outcome = Outcome::Unsupported;
  }
}

}  // namespace

std::string first_build_error(const std::string& output) {
  const std::string line = first_error_line(output);
  const size_t mark = line.find(kErrorMark);
  return line.substr(mark == line.npos ? 0 : mark + kErrorMark.size(), kLongestCause);
}

CaseResult judge(const Job& job, const Subject& subject, const Case& call) {
  CaseResult result{&subject, call.name, call.source};
  result.launched = job.stage() == Stage::Launch;
  result.seconds = job.seconds();
  result.log = job.log();
  result.report = job.note(kReportNote).value_or("");
  result.coverage = job.note(kCoverageNote).value_or("");
  take_ending(job, call, result);
  result.ending = result.outcome;
  const bool holds_for_any_data = take_finding(result) && job.note(kGuessNote).value_or("").starts_with("the values");

  std::string guess = job.note(kGuessNote).value_or("");
  const auto is_made_up = [](const auto& operand) { return std::ranges::any_of(operand, &CaseTensor::is_made_up); };
  if (guess.empty() && result.log.find("[ASSERT]") != std::string::npos &&
      std::ranges::any_of(call.inputs, is_made_up)) {
    guess = "the values, which the kernel's own assertion refuses";
  }
  constexpr EnumSet<Outcome> kDependOnData{Outcome::Differs, Outcome::Fault, Outcome::TimedOut};
  if (!guess.empty() && result.launched && !holds_for_any_data && kDependOnData.contains(result.outcome)) {
    result.outcome = Outcome::Inconclusive;
    // A machine that lacks a Python package must not pass for that.
    result.status = guess == kUnmadeInputs ? kExitBadInput : kExitClean;
    result.cause += fmt::format(", but ascemu made up {}", guess);
  }
  if (result.log.size() > kKeptLogBytes) {
    result.log.replace(kKeptLogBytes / 2, result.log.size() - kKeptLogBytes, "\n[...]\n");
  }
  return result;
}

}  // namespace ascemu::op
