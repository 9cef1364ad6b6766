#include "emu/analysis/replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <set>

#include "emu/base/exit_status.h"
#include "emu/base/files.h"
#include "emu/base/worker_pool.h"
#include "emu/report/present.h"
#include "ui/cli/junit.h"
#include "ui/cli/trace_options.h"

namespace ascemu::cli {
namespace {

using Verdict = TestCase::Verdict;

constexpr const char* kReplayEpilogue = R"(
The exit status is 0 if every trace matches, findings and all, 1 if one differs, and 2 if one cannot be read.

Examples:
  ascemu run add.asc --record add.atrace && ascemu replay add.atrace
  ascemu replay traces --junit results.xml
)";

// Each once, however often it is named.
std::vector<std::string> traces_among(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  if (paths.empty()) throw std::invalid_argument("nothing to replay; try `ascemu replay FILE.atrace`");
  std::vector<std::string> traces;
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) {
      traces.push_back(path);
      continue;
    }
    std::set<std::string> inside;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.path().extension() == ".atrace" && !entry.is_directory()) inside.insert(entry.path());
    }
    if (inside.empty()) throw std::invalid_argument(fmt::format("{} holds no .atrace file", path));
    traces.insert(traces.end(), inside.begin(), inside.end());
  }
  std::set<fs::path> seen;
  std::erase_if(traces, [&seen](const std::string& path) {
    std::error_code unreadable;
    const fs::path real = fs::canonical(path, unreadable);
    return !unreadable && !seen.insert(real).second;
  });
  return traces;
}

std::string counted(size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

TestCase replay_file(const std::string& path, const PlayOptions& options, bool update) {
  const Trace trace(path);
  const Replay played = replay(trace, options);
  if (played.matches()) {
    const size_t findings = resolve_findings(played.findings, trace.sites()).size();
    const bool whole = trace.end() && trace.end()->between_launches;
    return {path, Verdict::Passed,
            fmt::format("matches ({}, {}, {})", counted(trace.launches().size(), "launch", "launches"),
                        counted(played.instructions, "instruction", "instructions"),
                        whole ? counted(findings, "finding", "findings") : "up to where the run was killed")};
  }
  TestCase result{path, Verdict::Failed, played.mismatch ? "differs in a result" : "differs in its findings",
                  differences_text(played, trace, false)};
  if (update && played.diverged) {
    result.summary = "cannot be updated, as the kernel would now take another course; record it again";
  } else if (update) {
    update_trace(trace, path, options);
    result.verdict = Verdict::Passed;
    result.summary = "updated";
  }
  return result;
}

TestCase replay_case(const std::string& path, const PlayOptions& options, bool update) {
  const auto start = std::chrono::steady_clock::now();
  TestCase result;
  try {
    result = replay_file(path, options, update);
  } catch (const std::exception& error) {
    result = {path, Verdict::Broken, error.what()};
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

void print_case(const TestCase& result) {
  if (result.verdict == Verdict::Broken) {
    fmt::print(stderr, "ascemu: error: {}: {}\n", printable(result.name), result.summary);
  } else {
    fmt::print("{}: {}\n", printable(result.name), result.summary);
    std::fflush(stdout);
    fmt::print(stderr, "{}", result.details);
  }
}

}  // namespace

int replay_command(Arguments arguments) {
  cxxopts::Options options("ascemu replay", "Execute traces again, and compare results and findings with theirs.\n");
  options.custom_help("TRACE|FOLDER... [OPTIONS]");
  cxxopts::OptionAdder add = options.add_options();
  add("threads", "Traces to play at once (default: one per processor)", cxxopts::value<unsigned>(), "N");
  add("junit", "Write the results as JUnit XML", cxxopts::value<std::string>(), "FILE");
  add("update", "Store today's results and findings in the traces that differ");
  const cxxopts::ParseResult parsed = parse_trace_call(options, arguments);
  if (parsed.count("help") != 0) {
    fmt::print("{}{}", options.help(), kReplayEpilogue);
    return kExitClean;
  }
  const unsigned threads = parsed.count("threads") != 0 ? parsed["threads"].as<unsigned>() : usable_processors();
  if (threads == 0) throw std::invalid_argument("--threads must be at least 1");
  const PlayOptions play = read_play_options(parsed);
  const bool update = parsed["update"].as<bool>();
  const std::string junit = read_output_path(parsed, "junit", FileKind::Junit);
  const std::vector<std::string> paths = traces_among(parsed.unmatched());

  std::vector<TestCase> results(paths.size());
  std::mutex mutex;
  size_t printed = 0;
  WorkerPool(std::min<size_t>(threads, paths.size())).run(paths.size(), [&](uint32_t i) {
    TestCase result = replay_case(paths[i], play, update);
    const std::lock_guard lock(mutex);
    results[i] = std::move(result);
    while (printed < results.size() && !results[printed].summary.empty()) print_case(results[printed++]);
  });

  const auto count = [&](Verdict verdict) { return std::ranges::count(results, verdict, &TestCase::verdict); };
  if (results.size() > 1) {
    fmt::print("{} traces: {} passed, {} failed, {} unreadable\n", results.size(), count(Verdict::Passed),
               count(Verdict::Failed), count(Verdict::Broken));
  }
  if (!junit.empty()) replace_file(junit, junit_xml("ascemu replay", results));
  return count(Verdict::Broken) != 0 ? kExitBadInput : count(Verdict::Failed) != 0 ? kExitFailed : kExitClean;
}

}  // namespace ascemu::cli
