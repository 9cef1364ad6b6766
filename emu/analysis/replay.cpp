#include "emu/analysis/replay.h"

#include <fmt/core.h>

#include <set>

#include "emu/check/checker.h"
#include "emu/report/present.h"
#include "emu/trace/recorder.h"

namespace ascemu {
namespace {

// Has a second recording keep the launch numbers of the first.
class LaunchNumberer final : public Observer {
 public:
  LaunchNumberer(const Trace& trace, Recorder& recorder) : trace_(trace), recorder_(recorder) {}

  void launch_begin(const Machine& machine) override {
    recorder_.skip_to_launch(trace_.launches()[machine.launches_begun() - 1].number);
  }
  bool needs_every_step() const override { return false; }

 private:
  const Trace& trace_;
  Recorder& recorder_;
};

// A later release may grade the same fault differently, which is no difference in the kernel.
std::string fault_of(Finding finding, const SiteTable& sites) {
  finding.severity = Severity::Error;
  return identity_of(finding, sites);
}

std::set<std::string> identities_of(const std::vector<Finding>& findings, const SiteTable& sites) {
  std::set<std::string> identities;
  for (const Finding& finding : findings) identities.insert(fault_of(finding, sites));
  return identities;
}

bool is_of_host(const Finding& finding) { return finding.parties.empty() || !finding.parties.front().core; }

// It may rest on what a launch did that the trace leaves out.
bool lacks_history(const Finding& finding, const Trace& trace) {
  constexpr EnumSet<FindingKind> kAcrossLaunches{FindingKind::Uninitialized, FindingKind::StateLeak,
                                                 FindingKind::StaleCache};
  return trace.filtered() && kAcrossLaunches.contains(finding.kind);
}

void compare_findings(const Trace& trace, const std::vector<Finding>& today, Replay& replay) {
  const EndRecord& end = *trace.end();
  const std::set<std::string> recorded = identities_of(end.findings, trace.sites());
  const std::set<std::string> suppressed = identities_of(end.suppressed, trace.sites());
  for (const Finding& finding : today) {
    if (const std::string identity = fault_of(finding, trace.sites()); !recorded.contains(identity)) {
      if (suppressed.contains(identity) || lacks_history(finding, trace)) continue;
      replay.appeared.push_back(finding);
    }
    replay.findings.push_back(finding);
  }
  const std::set<std::string> found = identities_of(today, trace.sites());
  for (const Finding& finding : end.findings) {
    const bool elsewhere = !is_of_host(finding) && trace.launch_numbered(finding.launch) == nullptr;
    if (elsewhere || found.contains(fault_of(finding, trace.sites()))) continue;
    const bool out_of_reach = is_of_host(finding) || lacks_history(finding, trace) || replay.diverged;
    (out_of_reach ? replay.findings : replay.vanished).push_back(finding);
  }
}

std::string mismatch_text(const Mismatch& mismatch, const Trace& trace) {
  const char* what = mismatch.kind == Mismatch::Kind::Result      ? "gives another result than the recorded one"
                     : mismatch.kind == Mismatch::Kind::NowFaults ? "faults, and did not when it was recorded"
                                                                  : "no longer faults";
  return instruction_text(mismatch.party, mismatch.instruction, trace,
                          fmt::format("error: this instruction of {} (launch {}) {}",
                                      trace.launch_numbered(mismatch.launch)->info.kernel, mismatch.launch, what));
}

}  // namespace

Replay replay(const Trace& trace, const PlayOptions& options, std::initializer_list<Observer*> observers,
              Checks checks) {
  Player player(trace, options);
  Machine& machine = player.machine();
  const bool as_recorded = checks == Checks::AsRecorded;
  const auto checker =
      make_checker(machine.findings(), {.redundant_sync = as_recorded && trace.run().noted_redundant_sync});
  if (trace.run().checked || !as_recorded) machine.observe(*checker);
  for (Observer* observer : observers) machine.observe(*observer);
  player.play();
  player.end_open_launch();

  Replay replay{player.instructions(), player.mismatch(), player.diverged()};
  if (trace.end() && trace.end()->between_launches) {
    compare_findings(trace, player.findings().list(), replay);
  } else {
    replay.findings = player.findings().list();
  }
  return replay;
}

void update_trace(const Trace& trace, const std::string& path, const PlayOptions& options) {
  const EndRecord end = trace.end().value_or(EndRecord{});
  Recorder recorder({path, trace.run()}, trace.sites(), trace.sources());
  LaunchNumberer numberer(trace, recorder);
  const Replay played = replay(trace, options, {&numberer, &recorder});
  if (played.diverged) throw TraceError("the kernel would now take another course; record it again");
  recorder.skip_to_launch(end.launches_run);
  recorder.copy_annotations(trace.file());
  recorder.close(played.findings, end.suppressed);
}

std::string instruction_text(const Party& party, const std::string& instruction, const Trace& trace,
                             std::string_view message) {
  const Frame& place = trace.sites().stack(party.site).place();
  std::string text = place.line == 0 ? "ascemu" : fmt::format("{}:{}", printable(place.file), place.line);
  text += fmt::format(": {}\n", printable(message));
  if (const std::string_view line = trace.sources().line(place.file, place.line); !line.empty()) {
    text += fmt::format("{:5} | {}\n", place.line, printable(line));
  }
  if (party.core) {
    text += fmt::format("      | instruction {} of {}, on {}{}{}\n", party.step.index, party.core->name(),
                        name_of(party.pipe), instruction.empty() ? "" : ": ", printable(instruction));
  }
  return text;
}

std::string differences_text(const Replay& replay, const Trace& trace, bool colour) {
  std::string text = replay.mismatch ? mismatch_text(*replay.mismatch, trace) : "";
  const auto list = [&](const char* heading, const std::vector<Finding>& findings) {
    for (const Finding& finding : resolve_findings(findings, trace.sites())) {
      text += heading + finding_text(finding, trace.sites(), trace.sources(), colour);
    }
  };
  list("A finding that the recorded run did not have:\n", replay.appeared);
  list("A finding of the recorded run that is gone:\n", replay.vanished);
  return text;
}

}  // namespace ascemu
