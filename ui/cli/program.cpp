#include "ui/cli/program.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <system_error>

#include "emu/api/process/process.h"
#include "emu/base/exit_status.h"
#include "emu/compile/driver.h"
#include "emu/op/results.h"
#include "isa/kernel/launch.h"

namespace ascemu::cli {
namespace {

// How many words the option that starts with `word` takes up: none, if it is not one of ours.
size_t option_length(const cxxopts::Options& options, const std::string& word) {
  if (word == "-h") return 1;
  for (const std::string& group : options.groups()) {
    for (const cxxopts::HelpOptionDetails& option : options.group_help(group).options) {
      const std::string spelling = "--" + option.l.front();
      if (word.starts_with(spelling + "=")) return 1;
      if (word == spelling) return option.has_implicit ? 1 : 2;
    }
  }
  return 0;
}

constexpr const char* kOverflowMark = "overflow";

std::atomic<pid_t> running_program = 0;

// The program ends first, so that it can say where it was and write its report. A terminal signals it directly.
void relay_stop_signals() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int signal, siginfo_t* sender, void* /*context*/) {
    if (sender->si_code != SI_KERNEL && running_program != 0) kill(running_program, signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
}

}  // namespace

ProgramCall::ProgramCall(cxxopts::Options& options, Arguments arguments) {
  options.set_width(120).add_options()("h,help", "Show this text")("gui",
                                                                   "Record the run, and open it in the debugger");
  declare_run_options(options);
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  if (dashes != arguments.end()) program_arguments_.assign(dashes + 1, arguments.end());

  std::vector<const char*> own = {"ascemu"};
  compile::Words for_compiler;
  for (auto word = arguments.begin(); word != dashes;) {
    size_t length = option_length(options, *word);
    if (length == 0) for_compiler.push_back(*word++);
    for (; length != 0 && word != dashes; --length) own.push_back(word++->c_str());
  }
  parsed_ = options.parse(static_cast<int>(own.size()), own.data());
  if (wants_help()) return;
  if (parsed_["gui"].as<bool>()) {
    gui_ = gui_program();
    trace_ = parsed_.count("record") != 0 ? parsed_["record"].as<std::string>() : run_options_from_environment().record;
    if (trace_.empty()) trace_ = scratch_ / "run.atrace";
    own.insert(own.end(), {"--record", trace_.c_str()});
    parsed_ = options.parse(static_cast<int>(own.size()), own.data());
    rerun_ = {std::filesystem::read_symlink("/proc/self/exe"),
              options.program().substr(options.program().find(' ') + 1)};
    std::copy_if(arguments.begin(), dashes, std::back_inserter(rerun_),
                 [](const std::string& word) { return word != "--gui" && !word.starts_with("--gui="); });
    rerun_.insert(rerun_.end(), {"--record", trace_});
    rerun_.insert(rerun_.end(), dashes, arguments.end());
  }

  const RunOptions run_options = read_run_options(parsed_);
  report_ = run_options.report.empty() ? run_options_from_environment().report : run_options.report;
  start_report(report_, "nothing was run: the call was refused, or the build failed or was stopped", kExitBadInput);
  if (!run_options.record.empty() || !run_options_from_environment().record.empty())
    for_compiler.insert(for_compiler.begin(), "--variables");
  coverage_ = run_options.coverage.empty() ? run_options_from_environment().coverage : run_options.coverage;
  if (!coverage_.empty()) for_compiler.insert(for_compiler.begin(), "--count-lines");
  invocation_ = compile::parse_invocation(for_compiler);
  if (parsed_.count("soc") != 0) choose_generation(*run_options.chip);
}

void ProgramCall::choose_generation(const Chip& chip) {
  if (invocation_.generation != nullptr && invocation_.generation->arch != chip.generation.arch) {
    throw std::invalid_argument(
        fmt::format("{} is a chip of {}, not of {}", chip.name, chip.generation.name, invocation_.generation->name));
  }
  invocation_.generation = &chip.generation;
}

void ProgramCall::open_debugger() const {
  if (!std::filesystem::exists(trace_)) {
    fmt::print(stderr, "ascemu: the program never used the device, so there is nothing to debug\n");
    return;
  }
  std::vector<std::string> words = {gui_, std::filesystem::absolute(trace_), "--"};
  words.insert(words.end(), rerun_.begin(), rerun_.end());
  Child window({.words = words});
  running_program = window.id();
  window.wait();
  running_program = 0;
}

std::filesystem::path ProgramCall::build() const { return compile::build_to_run(invocation_, scratch_, std::cerr); }

std::string ProgramCall::options_variable() const {
  const char* inherited = std::getenv("ASCEMU_OPTIONS");
  std::ostringstream variable;
  variable << (inherited != nullptr ? inherited : "") << ' ' << run_options_variable(parsed_) << ' '
           << "--journal=" << journal_.path();
  return variable.str();
}

int ProgramCall::run(const std::filesystem::path& executable) {
  compile::Words words = program_arguments_;
  words.insert(words.begin(), std::filesystem::absolute(executable));
  // The program's own status 2 is only a failure.
  return supervise([&]() -> int { become(words); }, kExitFailed);
}

int ProgramCall::run_apart(const std::function<int(System&)>& work) {
  if (!program_arguments_.empty()) throw std::invalid_argument("there is no program to take the words after --");
  return supervise(
      [&] {
        ascemu_start(invocation_.target().npu_arch);
        const int status = work(process::run().system());
        if (op::has_met_overflow()) write_file(scratch_ / kOverflowMark, "");
        return status;
      },
      kExitBadInput);
}

void ProgramCall::find_overflow(const std::function<int()>& start) {
  const RunOptions options = run_options_from(options_variable());
  if (options.check_floats || !options.record.empty()) return;
  fmt::print(stderr, "ascemu: a result is not finite, so the kernel runs again with --check-floats\n");
  write_file(scratch_ / "known.json", journal_.report(kExitFailed));
  std::ostringstream variable;
  variable << options_variable() << " --check-floats "
           << std::quoted("--baseline=" + (scratch_ / "known.json").string());
  Child again([&] {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv("ASCEMU_OPTIONS", variable.str().c_str(), 1);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    return status_of(start);
  });
  running_program = again.id();
  again.wait();
  running_program = 0;
}

int ProgramCall::supervise(const std::function<int()>& start, int refusal) {
  start_report(report_, "the run has not ended, or was killed");
  const pid_t supervisor = getpid();
  Child program([&] {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor) return kExitFailed;
    setenv("ASCEMU_OPTIONS", options_variable().c_str(), 1);
    const int status = status_of(start);
    if (status == kExitBadInput) journal_.note_cut_short("the call was refused, or the build failed");
    return status;
  });
  running_program = program.id();
  relay_stop_signals();
  const Exit exit = program.wait();
  running_program = 0;
  if (exit.signal == 0 && std::filesystem::exists(scratch_ / kOverflowMark)) find_overflow(start);
  if (exit.signal != 0) {
    const std::string why = fmt::format("the program ended by a signal: {}", strsignal(exit.signal));
    fmt::print(stderr, "ascemu: {}\n", why);
    journal_.note_cut_short(why);
  }
  int status = exit.status == kExitClean ? kExitClean : exit.status == kExitBadInput ? refusal : kExitFailed;
  if (!coverage_.empty() && status != kExitBadInput && !journal_.coverage().deliver(coverage_)) status = kExitBadInput;
  if (journal_.fails()) status = kExitFinding;
  if (!report_.empty() && !write_report(report_, journal_.report(status)) && status != kExitFinding)
    status = kExitBadInput;
  if (!gui_.empty()) open_debugger();
  return status;
}

}  // namespace ascemu::cli
