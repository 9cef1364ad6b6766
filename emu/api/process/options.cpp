#include "emu/api/process/options.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdlib>
#include <cxxopts.hpp>
#include <filesystem>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "emu/base/file_kind.h"

namespace ascemu {
namespace {

constexpr const char* kRunGroup = "Run";
constexpr unsigned kMostThreads = 1024;

std::atomic<const Chip*> chip_built_for = &kChips[0];

const Chip* chip_named(const std::string& name) {
  if (const Chip* chip = find_chip(name.c_str())) return chip;
  std::string known;
  for (const Chip& chip : kChips) known += fmt::format("{}{}", known.empty() ? "" : ", ", chip.name);
  throw std::invalid_argument(fmt::format("--soc {} is not a chip that ascemu models; use one of {}", name, known));
}

// Absolute, since the program may change its working folder before the file is written.
std::string output_path(std::string_view option, const std::string& path, FileKind kind) {
  const std::filesystem::path absolute = std::filesystem::absolute(path.empty() ? "." : path);
  if (std::filesystem::is_directory(absolute) || !std::filesystem::is_directory(absolute.parent_path())) {
    throw std::invalid_argument(fmt::format("--{} needs a file in a folder that exists, not '{}'", option, path));
  }
  check_replaceable(fmt::format("--{}", option), path, kind);
  return absolute;
}

}  // namespace

const Chip& default_chip() { return *chip_built_for; }

void set_default_chip(const Chip& chip) { chip_built_for = &chip; }

void declare_run_options(cxxopts::Options& options) {
  const auto text = [] { return cxxopts::value<std::string>(); };
  cxxopts::OptionAdder add = options.add_options(kRunGroup);
  add("soc", "The chip to emulate (default: 910B2)", text(), "NAME");
  add("threads", "Host threads (default: one per processor)", cxxopts::value<unsigned>(), "N");
  add("no-check", "Do not look for races, misuse or uninitialised data");
  add("check-floats", "Find the instruction that made an infinity or a NaN in a result");
  add("schedule", "Order of pipes and cores: program, late or random:SEED", text(), "ORDER");
  add("report", "Write launches and findings as JSON", text(), "FILE");
  add("coverage", "Write the kernel lines and tiling keys that ran, as lcov does", text(), "FILE");
  add("record", "Write a trace, which holds your source and data", text(), "FILE.atrace");
  add("record-kernel", "Record only kernels of this name or glob; may be repeated", text(), "NAME");
  add("record-launch", "Record only these launches, counted from 0: 3, 0,2 or 10-19", text(), "LIST");
  add("suppress", "Hide findings; may be repeated", text(), "KIND[:FILE[:LINE]]");
  add("suppressions", "Read such rules from a file, one a line", text(), "FILE");
  add("strict", "Let warnings fail the run, as errors do");
  add("baseline", "Pass the findings that an earlier report holds", text(), "REPORT.json");
  add("max-findings", "Print so many of each severity (default: 20; 0 for all)", cxxopts::value<unsigned>(), "N");
  add("profile", "Estimate the time of each launch, and note needless synchronisation");
}

RunOptions read_run_options(const cxxopts::ParseResult& parsed) {
  RunOptions options;
  std::string baseline;
  for (const cxxopts::KeyValue& argument : parsed.arguments()) {
    const std::string& name = argument.key();
    const std::string& value = argument.value();
    if (name == "soc") {
      options.chip = chip_named(value);
    } else if (name == "threads") {
      options.threads = argument.as<unsigned>();
      if (options.threads == 0 || options.threads > kMostThreads) {
        throw std::invalid_argument(fmt::format("--threads must be from 1 to {}", kMostThreads));
      }
    } else if (name == "no-check") {
      options.check = !argument.as<bool>();
    } else if (name == "check-floats") {
      options.check_floats = argument.as<bool>();
    } else if (name == "coverage") {
      options.coverage = output_path(name, value, FileKind::Coverage);
    } else if (name == "schedule") {
      const std::optional<Schedule> schedule = Schedule::parse(value);
      if (!schedule) throw std::invalid_argument("--schedule must be program, late or random:SEED, not " + value);
      options.schedule = *schedule;
    } else if (name == "report") {
      options.report = output_path(name, value, FileKind::Report);
    } else if (name == "record") {
      options.record = output_path(name, value, FileKind::Trace);
    } else if (name == "record-kernel") {
      options.record_filter.kernels.push_back(value);
    } else if (name == "record-launch") {
      options.record_filter.add_numbers(value);
    } else if (name == "suppress") {
      options.suppressions.push_back(Suppression::parse(value));
    } else if (name == "suppressions") {
      for (Suppression& rule : Suppression::read_file(value)) options.suppressions.push_back(std::move(rule));
    } else if (name == "strict") {
      options.strict = argument.as<bool>();
    } else if (name == "baseline") {
      options.baseline = Baseline::read_file(value);
      baseline = value;
    } else if (name == "max-findings") {
      options.max_findings = argument.as<unsigned>();
    } else if (name == "journal") {
      options.journal = value;
    } else if (name == "profile") {
      options.profile = argument.as<bool>();
    }
  }
  if (std::error_code missing; std::filesystem::equivalent(baseline, options.report, missing)) {
    throw std::invalid_argument("--report would replace the baseline, and so pass its new findings next time");
  }
  if (!options.coverage.empty() && (options.coverage == options.report || options.coverage == options.record)) {
    throw std::invalid_argument("--coverage needs a file of its own");
  }
  if (options.record.empty() && !options.record_filter.empty()) {
    throw std::invalid_argument("--record-kernel and --record-launch need --record FILE.atrace");
  }
  return options;
}

std::string run_options_variable(const cxxopts::ParseResult& parsed) {
  cxxopts::Options options("");
  declare_run_options(options);
  std::ostringstream words;
  for (const cxxopts::KeyValue& argument : parsed.arguments()) {
    for (const cxxopts::HelpOptionDetails& option : options.group_help(kRunGroup).options) {
      if (option.l.front() == argument.key())
        words << std::quoted("--" + argument.key() + "=" + argument.value()) << ' ';
    }
  }
  return words.str();
}

RunOptions run_options_from(const std::string& words) {
  std::vector<std::string> split{"ascemu"};
  std::istringstream text(words);
  for (std::string word; text >> std::quoted(word);) split.push_back(word);
  std::vector<const char*> arguments;
  arguments.reserve(split.size());
  for (const std::string& word : split) arguments.push_back(word.c_str());

  cxxopts::Options options("");
  declare_run_options(options);
  options.add_options()("journal", "", cxxopts::value<std::string>());
  const cxxopts::ParseResult parsed = options.parse(static_cast<int>(arguments.size()), arguments.data());
  if (!parsed.unmatched().empty()) throw std::invalid_argument(parsed.unmatched().front() + " is not an option");
  return read_run_options(parsed);
}

RunOptions run_options_from_environment() {
  const char* variable = std::getenv("ASCEMU_OPTIONS");
  try {
    return variable != nullptr ? run_options_from(variable) : RunOptions();
  } catch (const std::exception& error) {
    throw std::invalid_argument(std::string("ASCEMU_OPTIONS: ") + error.what());
  }
}

}  // namespace ascemu
