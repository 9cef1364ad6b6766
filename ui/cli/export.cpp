#include "emu/timing/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "emu/analysis/launch_times.h"
#include "emu/base/exit_status.h"
#include "emu/base/files.h"
#include "emu/timing/profile.h"
#include "ui/cli/trace_options.h"

namespace ascemu::cli {
namespace {

constexpr const char* kExportEpilogue = R"(
Formats:
  chrome   a timeline with arrows from set to wait, for ui.perfetto.dev and MindStudio Insight
  csv      a row for each core, under the column names of msprof's PipeUtilization.csv
  profile  the text of --profile

Examples:
  ascemu export add.atrace --format chrome -o trace.json --core aiv0
  ascemu export add.atrace --format csv -o PipeUtilization.csv
)";

struct ExportCall {
  std::string format;
  LaunchFilter launches;
  std::vector<std::string> cores;
  PlayOptions play;
};

void check_selection(const ExportCall& call, const Trace& trace) {
  const auto passes = [&](const LaunchRecord& it) { return call.launches.passes(it.info.kernel, it.number); };
  if (!call.launches.empty() && std::ranges::none_of(trace.launches(), passes)) {
    throw std::invalid_argument("no launch in the trace passes --kernel and --launch");
  }
  for (const std::string& name : call.cores) {
    bool known = false;
    for (const CoreKind kind : kAll<CoreKind>) {
      for (uint32_t i = 0; i < trace.chip().cores(kind); ++i) {
        known = known || CoreId{kind, static_cast<uint16_t>(i)}.name() == name;
      }
    }
    if (!known) throw std::invalid_argument(fmt::format("the {} has no core '{}'", trace.chip().name, name));
  }
}

void write_export(const ExportCall& call, const Trace& trace, std::ostream& to) {
  const auto each_launch = [&](Timer::Keep keep, const auto& take) {
    time_launches(trace, call.play, call.launches, keep, take);
  };
  if (call.format == "chrome") {
    ChromeTraceWriter writer(to, trace.sites(), call.cores);
    each_launch(Timer::Keep::Steps, std::bind_front(&ChromeTraceWriter::add, &writer));
    writer.finish();
  } else if (call.format == "csv") {
    PipeTableWriter writer(to, call.cores);
    each_launch(Timer::Keep::Totals, std::bind_front(&PipeTableWriter::add, &writer));
  } else {
    each_launch(Timer::Keep::Totals, [&](const LaunchTiming& timing, uint32_t number) {
      to << profile_text(timing, number, trace.sites(), trace.sources());
    });
  }
}

}  // namespace

int export_command(Arguments arguments) {
  cxxopts::Options options("ascemu export", "Write the estimated times of a trace for other tools.\n");
  options.custom_help("TRACE [--format chrome|csv|profile] [-o FILE] [OPTIONS]");
  const auto text = [] { return cxxopts::value<std::string>(); };
  cxxopts::OptionAdder add = options.add_options();
  add("format", "What to write (default: csv for a file of that name, else chrome)", text(), "FORMAT");
  add("o,output", "Where to write it (default: standard output)", text(), "FILE");
  add("kernel", "Only kernels of this name or glob; may be repeated", text(), "NAME");
  add("launch", "Only these launches, counted from 0: 3, 0,2 or 10-19", text(), "LIST");
  add("core", "Only these cores, such as aic0,aiv1", cxxopts::value<std::vector<std::string>>(), "LIST");
  const cxxopts::ParseResult parsed = parse_trace_call(options, arguments);
  if (parsed.count("help") != 0) {
    fmt::print("{}{}", options.help(), kExportEpilogue);
    return kExitClean;
  }
  if (parsed.unmatched().size() != 1) {
    throw std::invalid_argument("export takes one trace; try `ascemu export FILE.atrace -o trace.json`");
  }
  const std::string output = read_output_path(parsed, "output", FileKind::Export);
  ExportCall call{.format = output.ends_with(".csv") ? "csv" : "chrome", .play = read_play_options(parsed)};
  for (const cxxopts::KeyValue& argument : parsed.arguments()) {
    if (argument.key() == "format") call.format = argument.value();
    if (argument.key() == "kernel") call.launches.kernels.push_back(argument.value());
    if (argument.key() == "launch") call.launches.add_numbers(argument.value());
  }
  if (parsed.count("core") != 0) call.cores = parsed["core"].as<std::vector<std::string>>();
  if (call.format != "chrome" && call.format != "csv" && call.format != "profile") {
    throw std::invalid_argument("--format must be chrome, csv or profile, not " + call.format);
  }

  const std::string& path = parsed.unmatched().front();
  const Trace trace = open_trace(path);
  check_selection(call, trace);
  try {
    if (output.empty() || output == "-") {
      write_export(call, trace, std::cout);
      if (!std::cout.flush()) throw std::system_error(errno, std::generic_category(), "cannot write the output");
    } else {
      replace_file(output, [&](std::ostream& to) { write_export(call, trace, to); });
    }
  } catch (const TraceError& error) {
    throw TraceError(path + ": " + error.what());
  }
  return kExitClean;
}

}  // namespace ascemu::cli
