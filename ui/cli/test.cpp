#include <unistd.h>

#include <charconv>
#include <utility>

#include "emu/api/process/process.h"
#include "emu/base/coverage.h"
#include "emu/base/exit_status.h"
#include "emu/base/file_kind.h"
#include "emu/base/worker_pool.h"
#include "emu/op/explore/explorer.h"
#include "ui/cli/kernel_options.h"
#include "ui/cli/test_summary.h"
#include "ui/cli/trace_options.h"

namespace ascemu::cli {
namespace {

constexpr const char* kTestExamples = R"(
--soc may be repeated, and by default each operator runs on every generation that it names.

Examples:
  ascemu test ops-math/math/add
  ascemu test ops-math/math/add --explore 40
  ascemu test ops-nn --cases 2 --max-size 1M --shard 1/4 --junit results.xml
  ascemu test ops-nn --soc 950PR --filter 'gelu*' --compile-only
)";

void declare_test_options(cxxopts::Options& options) {
  const auto text = [] { return cxxopts::value<std::string>(); };
  cxxopts::OptionAdder add = options.add_options();
  add("filter", "Only these operators and cases, by globs; may be repeated", text(), "OPERATOR[/CASE]");
  add("sample", "Only so many pairs of operator and chip, drawn by --seed", cxxopts::value<size_t>(), "N");
  add("shard", "Only the I-th of N parts of the pairs, from 1", text(), "I/N");
  add("cases", "At most so many cases for each pair, drawn by --seed", cxxopts::value<size_t>(), "N");
  add("explore", "Then try so many further cases for each pair, and shrink those that fail", cxxopts::value<size_t>(),
      "N");
  add("seed", "For the draws and the data", cxxopts::value<uint64_t>()->default_value("0"), "N");
  add("compile-only", "Compile each kernel for every type and tiling key, and run nothing");
  add("list", "Only name the pairs");
  add("jobs", "Cases at a time (default: one per processor)", cxxopts::value<unsigned>(), "N");
  add("timeout", "Stop a case after so long", cxxopts::value<double>()->default_value("120"), "SECONDS");
  add("max-size", "Skip a case with more bytes of tensors; K, M or G may follow", text()->default_value("64M"),
      "BYTES");
  add("python", "The Python that runs golden.py", text()->default_value("python3"), "PROGRAM");
  add("junit", "Write the results as JUnit XML", text(), "FILE");
}

uint64_t parse_size(const std::string& text) {
  uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  const size_t unit = *end == '\0' ? 0 : std::string_view(" KMG").find(static_cast<char>(std::toupper(*end)));
  if (error != std::errc{} || unit == std::string_view::npos || (*end != '\0' && end[1] != '\0') ||
      count > UINT64_MAX >> (10 * unit)) {
    op::refuse("--max-size takes a size such as 500K or 64M, not '{}'", text);
  }
  return count << (10 * unit);
}

template <class Count>
Count positive_option(const cxxopts::ParseResult& parsed, const std::string& option, Count usual) {
  const Count count = parsed.count(option) != 0 ? parsed[option].as<Count>() : usual;
  if (!(count > 0)) op::refuse("--{} must be more than 0", option);
  return count;
}

op::SuiteOptions read_suite_options(ProgramCall& call) {
  const cxxopts::ParseResult& parsed = call.parsed();
  op::SuiteOptions options;
  options.common.flags = call.invocation();
  options.common.scratch = call.scratch().path();
  options.common.seed = parsed["seed"].as<uint64_t>();
  const char* inherited = std::getenv("ASCEMU_OPTIONS");
  options.run_options = fmt::format("{} {}", inherited != nullptr ? inherited : "", run_options_variable(parsed));
  options.open_system = []() -> System& { return process::run().system(); };
  options.threads_were_chosen = parsed.count("threads") != 0;
  options.python = parsed["python"].as<std::string>();
  options.jobs = positive_option(parsed, "jobs", usable_processors());
  options.limit_seconds = positive_option(parsed, "timeout", parsed["timeout"].as<double>());
  options.limit_bytes = parse_size(parsed["max-size"].as<std::string>());
  options.cases_each = positive_option<size_t>(parsed, "cases", SIZE_MAX);
  options.compile_only = parsed.count("compile-only") != 0;
  options.only_one_case = parsed.count("record") != 0;
  options.counts_lines = !call.coverage_file().empty();
  if (parsed.count("explore") != 0) {
    if (options.compile_only || options.only_one_case)
      op::refuse("--explore does not go with --compile-only or a trace");
    options.make_sequel = [count = positive_option<size_t>(parsed, "explore", 1)](auto& subject, auto& all) {
      return op::make_explorer(subject, all, count);
    };
    if (!std::exchange(options.counts_lines, true)) compile::count_lines(options.common.flags);
  }
  for (const cxxopts::KeyValue& argument : parsed.arguments()) {
    if (argument.key() == "filter") options.filters.emplace_back(argument.value());
  }
  return options;
}

void draw_sample(std::vector<op::Subject>& subjects, size_t count, uint64_t seed) {
  std::vector<std::pair<uint64_t, op::Subject>> drawn;
  for (op::Subject& subject : subjects) {
    if (subject.chip == nullptr) continue;
    const uint64_t order = op::draw_order(fmt::format("{} {}", subject.name(), subject.chip->name), seed);
    drawn.emplace_back(order, std::move(subject));
  }
  std::ranges::stable_sort(drawn, {}, [](const auto& entry) { return entry.first; });
  subjects.clear();
  for (size_t i = 0; i < std::min(count, drawn.size()); ++i) subjects.push_back(std::move(drawn[i].second));
}

void keep_shard(std::vector<op::Subject>& subjects, const std::string& text) {
  size_t part = 0;
  size_t parts = 0;
  const char* const last = text.data() + text.size();
  const char* const slash = std::from_chars(text.data(), last, part).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, last, parts).ptr != last || part == 0 || part > parts) {
    op::refuse("--shard takes I/N with I from 1 to N, not '{}'", text);
  }
  std::vector<op::Subject> kept;
  for (size_t i = 0; i < subjects.size(); ++i) {
    if (i % parts == part - 1) kept.push_back(std::move(subjects[i]));
  }
  subjects = std::move(kept);
}

std::vector<op::Subject> choose_subjects(const std::vector<std::filesystem::path>& paths,
                                         const cxxopts::ParseResult& parsed, const op::SuiteOptions& options) {
  std::vector<const Chip*> chips;
  for (const cxxopts::KeyValue& argument : parsed.arguments()) {
    const Chip* chip = argument.key() == "soc" ? find_chip(argument.value().c_str()) : nullptr;
    if (chip != nullptr && std::ranges::count(chips, chip) == 0) chips.push_back(chip);
  }
  const Generation* flagged = options.common.flags.generation;
  if (chips.empty() && flagged != nullptr) chips.push_back(default_chip_of(flagged->name));
  std::vector<op::Subject> subjects = op::find_subjects(paths, chips);
  if (subjects.empty()) {
    op::refuse("no folder there has an op_kernel and, in its op_host, an OP_ADD{}",
               chips.empty() ? "" : " for that chip");
  }
  std::erase_if(subjects, [&](const op::Subject& subject) {
    return !options.filters.empty() &&
           std::ranges::none_of(options.filters, [&](auto& it) { return it.admits(subject); });
  });
  if (subjects.empty()) op::refuse("--filter fits no operator; --list names them");
  if (parsed.count("sample") != 0)
    draw_sample(subjects, positive_option<size_t>(parsed, "sample", 1), options.common.seed);
  if (parsed.count("shard") != 0) keep_shard(subjects, parsed["shard"].as<std::string>());
  return subjects;
}

// The command line without its paths, and without the options that choose cases or say where results go.
std::vector<std::string> words_for_one_case(Arguments arguments, const std::vector<std::filesystem::path>& paths) {
  constexpr std::string_view kOfTheRun[] = {"--filter",   "--sample", "--shard",   "--cases",
                                            "--jobs",     "--junit",  "--soc",     "--report",
                                            "--baseline", "--record", "--explore", "--coverage"};
  std::vector<std::string> words;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (std::ranges::count(kOfTheRun, word.substr(0, word.find('='))) != 0) {
      i += word.find('=') == word.npos ? 1 : 0;
    } else if (std::ranges::count(paths, std::filesystem::path(word)) == 0 ||
               (i > 0 && arguments[i - 1].starts_with("-I"))) {
      words.push_back(word);
    }
  }
  return words;
}

// On a terminal the count stays on the last line, and only failures scroll.
void show_progress(const TestSummary& summary, const op::CaseResult& result, const op::SuiteProgress& progress,
                   size_t subjects) {
  const std::string count =
      fmt::format("[{}/{} operators, {} cases]", progress.subjects_done, subjects, progress.cases_done);
  if (isatty(STDERR_FILENO) == 0) return fmt::print(stderr, "{} {}\n", count, summary.line(result));
  fmt::print(stderr, "\r\033[K{}{}", summary.fails(result) ? summary.line(result) + "\n" : "", count);
}

}  // namespace

int test_command(Arguments arguments) {
  cxxopts::Options declared("ascemu test", "Run every operator under a path, checked, on the cases that it ships.\n");
  declared.custom_help("PATH... [OPTIONS]");
  declare_test_options(declared);
  ProgramCall call(declared, arguments);
  if (call.wants_help()) {
    fmt::print("{}{}", declared.help(), kTestExamples);
    return kExitClean;
  }
  const cxxopts::ParseResult& parsed = call.parsed();
  const auto file = [&](const char* option) {
    return parsed.count(option) != 0 ? parsed[option].as<std::string>() : "";
  };
  std::vector<std::filesystem::path> paths;
  for (std::string path; !(path = take_subject(call)).empty();) paths.emplace_back(path);
  if (paths.empty()) op::refuse("name a folder of operators; try `ascemu test --help`");
  const std::string junit = read_output_path(parsed, "junit", FileKind::Junit);

  const op::SuiteOptions options = read_suite_options(call);
  const std::vector<op::Subject> subjects = choose_subjects(paths, parsed, options);
  if (parsed.count("list") != 0) {
    for (const op::Subject& it : subjects) {
      fmt::print("{}\t{}\t{}\n", it.folder.string(), it.op_type, it.chip != nullptr ? it.chip->name : "no chip");
    }
    return kExitClean;
  }
  const TestSummary summary(words_for_one_case(arguments, paths), file("baseline"));
  std::vector<op::CaseResult> results = op::run_suite(subjects, options, [&](auto& result, auto& progress) {
    show_progress(summary, result, progress, subjects.size());
  });
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K");
  if (results.empty() && parsed.count("shard") == 0) op::refuse("--filter fits no case");
  if (results.empty()) fmt::print(stderr, "ascemu: warning: this shard has no case\n");
  for (op::CaseResult& result : results) {
    if (parsed.count("strict") != 0 && result.outcome == op::Outcome::Inconclusive)
      result.status = std::max(result.status, kExitFailed);
  }

  if (results.size() == 1) fmt::print("{}\n", results[0].log);
  fmt::print("{}", summary.text(results));
  std::fflush(stdout);
  if (parsed.count("report") != 0) replace_file(file("report"), summary.report(results));
  if (!junit.empty()) replace_file(junit, summary.junit(results));
  if (!call.coverage_file().empty() && !coverage_of(results).deliver(call.coverage_file()))
    return std::max(summary.status(results), kExitBadInput);
  if (parsed["gui"].as<bool>()) call.open_debugger();
  return summary.status(results);
}

}  // namespace ascemu::cli
