#include "emu/analysis/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "emu/analysis/replay.h"
#include "emu/report/present.h"
#include "emu/timing/timer.h"
#include "isa/model/elements.h"

namespace ascemu {
namespace {

struct Version {
  std::vector<Output> outputs;
  std::vector<Finding> findings;
  TimeEstimate time;
};

TimeEstimate sum_of(const std::vector<LaunchTiming>& launches) {
  TimeEstimate sum;
  for (const LaunchTiming& launch : launches) {
    sum.total += launch.estimated_us();
    for (const CoreKind kind : kAll<CoreKind>) {
      for (const Pipe pipe : kAll<Pipe>) sum.busy[kind][pipe] += launch.us(launch.mean_busy(kind, pipe));
    }
  }
  return sum;
}

Version play_version(const Trace& trace, const PlayOptions& options, OutputCollector::When when) {
  OutputCollector collector(when, options.memory_limit);
  Timer timer;
  const Replay played = replay(trace, options, {&collector, &timer}, Checks::Default);
  if (played.mismatch) throw TraceError("this ascemu does not give the recorded results; see `ascemu replay`");
  return {std::move(collector.outputs()), resolve_findings(played.findings, trace.sites()), sum_of(timer.launches())};
}

// Complex numbers are compared part by part, and 4-bit elements as bytes.
std::optional<DType> compared_as(std::optional<DType> type) {
  if (!type || bits_of(*type) < 8) return std::nullopt;
  return kComplexTypes.contains(*type) ? part_type_of(*type) : *type;
}

OutputDiff compare_outputs(const Output& a, const Output& b, const DiffOptions& options) {
  OutputDiff diff{a.name.empty() ? b.name : a.name, compared_as(options.type ? options.type
                                                                : a.type     ? a.type
                                                                             : b.type)};
  const size_t common = std::min(a.bytes.size(), b.bytes.size());
  if (diff.type && (a.bytes.size() % bytes_of(*diff.type) != 0 || b.bytes.size() % bytes_of(*diff.type) != 0)) {
    diff.type.reset();
  }
  const DType type = diff.type.value_or(DType::U8);
  const int64_t width = bytes_of(type);
  diff.elements = {std::ssize(a.bytes) / width, std::ssize(b.bytes) / width};
  for (size_t at = 0; at < common; at += width) {
    if (std::memcmp(&a.bytes[at], &b.bytes[at], width) == 0) continue;
    const auto wrote = [&](const Output& it) {
      return std::any_of(it.written.begin() + at, it.written.begin() + at + width, std::identity{});
    };
    if (!wrote(a) && !wrote(b)) continue;
    const Value first = Value::read(&a.bytes[at], type);
    const Value second = Value::read(&b.bytes[at], type);
    diff.largest_error = std::fmax(diff.largest_error, static_cast<double>(std::abs(first.exact() - second.exact())));
    if (options.tolerance && diff.type && excess_of(second, first, *options.tolerance) <= 0) continue;
    if (diff.differing++ != 0) continue;
    diff.first = static_cast<int64_t>(at) / width;
    diff.values = {wrote(a) ? first.text() : "unwritten", wrote(b) ? second.text() : "unwritten"};
  }
  return diff;
}

// By the text of its lines, since an edit moves them.
std::string identity_across_edits(const Finding& finding, const Trace& trace) {
  std::string identity = public_name(finding.kind) + public_name(finding.severity);
  for (size_t i = 0; i < std::min<size_t>(finding.parties.size(), 2); ++i) {
    const Frame& place = trace.sites().stack(finding.parties[i].site).place();
    const std::string_view line = trace.sources().line(place.file, place.line);
    identity += '\n' + (line.empty() ? std::to_string(place.line) : std::string(line));
  }
  std::erase_if(identity, [](char letter) { return letter == ' ' || letter == '\t'; });
  return identity;
}

std::vector<Finding> findings_only_in(const Version& version, const Trace& trace, const Version& other,
                                      const Trace& other_trace) {
  std::multiset<std::string> others;
  for (const Finding& finding : other.findings) others.insert(identity_across_edits(finding, other_trace));
  std::vector<Finding> only;
  for (const Finding& finding : version.findings) {
    if (others.extract(identity_across_edits(finding, trace)).empty()) only.push_back(finding);
  }
  return only;
}

void for_each_side(const std::function<void(size_t side)>& action) {
  for (const size_t side : {0, 1}) {
    try {
      action(side);
    } catch (const TraceError& error) {
      throw DiffError(error, side);
    }
  }
}

}  // namespace

bool Diff::outputs_agree() const {
  return output_counts[0] == output_counts[1] && std::ranges::all_of(outputs, &OutputDiff::agrees);
}

Diff diff_traces(const Trace& first, const Trace& second, const DiffOptions& options) {
  const std::array traces{&first, &second};
  std::array<Version, 2> versions;
  for (const auto when : {OutputCollector::When::HostReads, OutputCollector::When::LaunchEnds}) {
    for_each_side([&](size_t side) { versions[side] = play_version(*traces[side], options.play, when); });
    if (!versions[0].outputs.empty() && !versions[1].outputs.empty()) break;
  }

  Diff diff{.output_counts = {versions[0].outputs.size(), versions[1].outputs.size()},
            .vanished = findings_only_in(versions[0], first, versions[1], second),
            .appeared = findings_only_in(versions[1], second, versions[0], first),
            .times = {versions[0].time, versions[1].time}};
  for (size_t i = 0; i < std::ranges::min(diff.output_counts); ++i) {
    diff.outputs.push_back(compare_outputs(versions[0].outputs[i], versions[1].outputs[i], options));
  }
  const auto differs = std::ranges::find_if(diff.outputs, [](const OutputDiff& it) { return it.differing != 0; });
  if (differs == diff.outputs.end()) return diff;
  const int64_t width = bytes_of(differs->type.value_or(DType::U8));
  for_each_side([&](size_t side) {
    WriterWatch watch(versions[side].outputs[differs - diff.outputs.begin()], differs->first * width, width);
    Player player(*traces[side], options.play);
    player.machine().observe(watch);
    player.play();
    diff.writers[side] = watch.writer();
  });
  return diff;
}

}  // namespace ascemu
