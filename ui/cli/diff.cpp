#include "emu/analysis/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "emu/analysis/replay.h"
#include "emu/base/exit_status.h"
#include "emu/report/present.h"
#include "ui/cli/trace_options.h"

namespace ascemu::cli {
namespace {

constexpr const char* kDiffEpilogue = R"(
The exit status is 1 if the outputs differ, if B has a new error or warning, or if it exceeds --max-slowdown.

Examples:
  ascemu diff before.atrace after.atrace
  ascemu diff before.atrace after.atrace --rtol 1e-3 --atol 1e-5 --max-slowdown 5
)";

constexpr const char* kSideNames[] = {"A", "B"};
using TracePair = std::array<const Trace*, 2>;

std::optional<double> read_amount(const cxxopts::ParseResult& parsed, const std::string& option) {
  if (parsed.count(option) == 0) return std::nullopt;
  std::string text = parsed[option].as<std::string>();
  if (option == "max-slowdown" && text.ends_with('%')) text.pop_back();
  double amount = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
  if (error != std::errc{} || *end != '\0' || !std::isfinite(amount) || amount < 0) {
    throw std::invalid_argument(fmt::format("--{} takes a number that is not negative, not '{}'", option, text));
  }
  return amount;
}

// As a kernel spells it, or NumPy.
DType element_type_named(const std::string& name) {
  const std::string spelling = name == "float16" ? "half" : name == "float32" ? "float" : name;
  for (const DType type : kAll<DType>) {
    if (spelling == spelling_of(type) || spelling + "_t" == spelling_of(type)) return type;
  }
  throw std::invalid_argument(fmt::format("--dtype takes a type such as half, float or int32_t, not '{}'", name));
}

DiffOptions read_diff_options(const cxxopts::ParseResult& parsed) {
  DiffOptions options{.play = read_play_options(parsed)};
  const std::optional<double> relative = read_amount(parsed, "rtol");
  const std::optional<double> absolute = read_amount(parsed, "atol");
  if (relative || absolute) options.tolerance = {relative.value_or(0), absolute.value_or(0)};
  if (parsed.count("dtype") != 0) options.type = element_type_named(parsed["dtype"].as<std::string>());
  return options;
}

void print_output_diff(size_t index, const OutputDiff& output) {
  const std::string name = output.name.empty() ? fmt::format("output {}", index) : printable(output.name);
  const std::string unit = output.type ? fmt::format("{} elements", spelling_of(*output.type)) : "bytes";
  if (output.elements[0] != output.elements[1]) {
    fmt::print("  {}: {} {} in A, {} in B\n", name, output.elements[0], unit, output.elements[1]);
  }
  if (output.differing == 0) return;
  fmt::print("  {}: {} of {} {} differ{}\n", name, output.differing, std::ranges::min(output.elements), unit,
             output.type ? fmt::format(", by up to {:g}", output.largest_error)
                         : "; their type is unknown, so a tolerance needs --dtype");
  fmt::print("    first at {}[{}]: {} in A, {} in B\n", name, output.first, output.values[0], output.values[1]);
}

void print_writers(const Diff& diff, const TracePair& traces) {
  for (const size_t side : {0, 1}) {
    const std::optional<Writer>& writer = diff.writers[side];
    if (!writer) continue;
    const std::string note = fmt::format("note: in {}, {} wrote the first element that differs", kSideNames[side],
                                         writer->party.core ? "this instruction" : "the host or an unrecorded launch");
    fmt::print("{}", instruction_text(writer->party, writer->instruction, *traces[side], note));
  }
}

void print_outputs(const Diff& diff, const TracePair& traces) {
  constexpr size_t kMostShown = 10;
  if (diff.outputs_agree()) {
    double error = 0;
    for (const OutputDiff& output : diff.outputs) error = std::max(error, output.largest_error);
    fmt::print("Outputs: {}\n", diff.outputs.empty() ? "neither trace writes to GM"
                                : error == 0         ? fmt::format("agree ({} compared)", diff.outputs.size())
                                                     : fmt::format("agree within the tolerance, by up to {:g}", error));
    return;
  }
  fmt::print("Outputs: differ\n");
  if (diff.output_counts[0] != diff.output_counts[1]) {
    fmt::print("  A has {} and B has {}\n", diff.output_counts[0], diff.output_counts[1]);
  }
  size_t differing = 0;
  for (size_t i = 0; i < diff.outputs.size(); ++i) {
    if (!diff.outputs[i].agrees() && ++differing <= kMostShown) print_output_diff(i, diff.outputs[i]);
  }
  if (differing > kMostShown) fmt::print("  and {} more\n", differing - kMostShown);
  print_writers(diff, traces);
}

void print_finding_changes(const Diff& diff, const TracePair& traces) {
  fmt::print("\nFindings: {} new, {} vanished\n", diff.appeared.size(), diff.vanished.size());
  const auto list = [](const char* heading, const std::vector<Finding>& findings, const Trace& trace) {
    for (const Finding& finding : findings) {
      fmt::print("{}\n{}", heading, finding_text(finding, trace.sites(), trace.sources(), false));
    }
  };
  list("New in B:", diff.appeared, *traces[1]);
  list("Vanished from A:", diff.vanished, *traces[0]);
}

void print_time_changes(const Diff& diff) {
  const auto row = [](const std::string& name, double first, double second) {
    const std::string change = first == 0 ? "" : fmt::format("{:+.1f}%", 100 * (second / first - 1));
    fmt::print("  {:<18}{:>12.3f}{:>12.3f}{:>10}\n", name, first, second, change);
  };
  fmt::print("\n{:<20}{:>12}{:>12}{:>10}\n", "Estimated time (us):", "A", "B", "change");
  const auto& [first, second] = diff.times;
  row("total", first.total, second.total);
  for (const CoreKind kind : kAll<CoreKind>) {
    for (const Pipe pipe : kAll<Pipe>) {
      if (first.busy[kind][pipe] == 0 && second.busy[kind][pipe] == 0) continue;
      row(fmt::format("{} {}", name_of(kind), name_of(pipe)), first.busy[kind][pipe], second.busy[kind][pipe]);
    }
  }
}

}  // namespace

int diff_command(Arguments arguments) {
  cxxopts::Options options("ascemu diff", "Compare the outputs, findings and estimated time of two traces.\n");
  options.custom_help("A.atrace B.atrace [OPTIONS]");
  const auto text = [] { return cxxopts::value<std::string>(); };
  cxxopts::OptionAdder add = options.add_options();
  add("rtol", "Accept an element if |A - B| <= atol + rtol * |A| (default: equal bits)", text(), "X");
  add("atol", "See --rtol", text(), "X");
  add("dtype", "The type of the outputs (default: that of the data stored to them)", text(), "TYPE");
  add("max-slowdown", "Fail if the estimated time of B exceeds that of A by more", text(), "PERCENT");
  const cxxopts::ParseResult parsed = parse_trace_call(options, arguments);
  if (parsed.count("help") != 0) {
    fmt::print("{}{}", options.help(), kDiffEpilogue);
    return kExitClean;
  }
  const std::vector<std::string>& paths = parsed.unmatched();
  if (paths.size() != 2) throw std::invalid_argument("diff takes two traces; try `ascemu diff A.atrace B.atrace`");
  const DiffOptions diff_options = read_diff_options(parsed);
  const std::optional<double> max_slowdown = read_amount(parsed, "max-slowdown");

  const Trace first = open_trace(paths[0]);
  const Trace second = open_trace(paths[1]);
  Diff diff;
  try {
    diff = diff_traces(first, second, diff_options);
  } catch (const DiffError& error) {
    throw TraceError(paths[error.side] + ": " + error.what());
  }
  print_outputs(diff, {&first, &second});
  print_finding_changes(diff, {&first, &second});
  print_time_changes(diff);

  const bool slower = max_slowdown && diff.times[1].total > diff.times[0].total * (1 + *max_slowdown / 100);
  if (slower) fmt::print("B is slower than --max-slowdown {:g} allows\n", *max_slowdown);
  const bool worse =
      std::ranges::any_of(diff.appeared, [](const Finding& it) { return it.severity != Severity::Note; });
  return diff.outputs_agree() && !worse && !slower ? kExitClean : kExitFailed;
}

}  // namespace ascemu::cli
