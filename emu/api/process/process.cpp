#include "emu/api/process/process.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "emu/api/process/bad_buffer.h"
#include "emu/base/exit_status.h"
#include "emu/base/mapping.h"
#include "emu/issue/crash_handler.h"

namespace ascemu::process {
namespace {

// A library that dlopen loads joins the global scope only after its constructors have run, if at all.
const bool owns_process = dlsym(dlopen(nullptr, RTLD_LAZY), "ascemu_pack") != nullptr;

// Never destroyed, since the program's own destructors may still free device memory.
struct Process {
  RunOptions options = run_options_from_environment();
  Journal journal{options.journal};
  // It began the run, so the report and the exit status are its to give.
  bool is_first = options.journal.empty();
  // Another process with this memory is a child of vfork, or one of the emulator's own.
  pid_t id = getpid();
  std::atomic<Run*> run = nullptr;
  std::atomic<bool> has_ended = false;
  std::optional<int> final_status;
  std::atomic<int> stop_signal = 0;
};

std::atomic<Process*> this_process = nullptr;

[[noreturn]] void leave(int status) {
  while (true) syscall(SYS_exit_group, status);
}

Process* own_process() {
  Process* process = this_process;
  return process != nullptr && process->id == getpid() ? process : nullptr;
}

// Says all that is left to say, and returns the exit status.
int finish(int program_status) {
  Process* process = own_process();
  if (process == nullptr) return program_status;
  Run* run = process->run;
  const auto fails = [&] {
    return (run != nullptr && run->fails()) || (process->is_first && process->journal.fails());
  };
  const bool again = process->has_ended.exchange(true);
  // The destructors of objects that are older than the run come after the first call, and may have findings.
  if (again && !(process->final_status && run != nullptr && run->finish_again())) {
    return fails() ? kExitFinding : process->final_status.value_or(program_status);
  }

  bool written = run == nullptr || run->finish();
  if (const std::string& file = process->options.coverage; !file.empty()) {
    process->journal.add(coverage_of_process());
    if (process->is_first) written &= process->journal.coverage().deliver(file);
  }
  // The command that started a program tells its statuses from ours. A program that runs by itself has to do so here.
  const bool judges = process->is_first && run != nullptr;
  int status = process->final_status.value_or(judges && program_status != 0 ? kExitFailed : program_status);
  if (!written) status = kExitBadInput;
  if (fails()) status = kExitFinding;
  const std::string& report = process->options.report;
  if (process->is_first && !report.empty() && !(again && takes_one_report(report))) {
    written = write_report(report, process->journal.report(status));
  }
  return *(process->final_status = written || status == kExitFinding ? status : kExitBadInput);
}

// For _exit, which a signal handler may call in the middle of a launch.
int finish_abruptly(int program_status) {
  const Process* process = owns_process ? own_process() : nullptr;
  if (process == nullptr) return program_status;
  const Run* run = process->run;
  if (run != nullptr && run->is_launching()) return run->fails() ? kExitFinding : program_status;
  return finish(program_status);
}

// Ends the process if that is to be with our status.
void finish_for_signal(int signal) {
  Process* process = own_process();
  if (process == nullptr) return;
  process->journal.note_cut_short(fmt::format("the program ended by a signal: {}", strsignal(signal)));
  const int status = finish(kExitFailed);
  std::fflush(stdout);
  if (status == kExitFinding) leave(status);
}

[[noreturn]] void die_of(int signal) {
  finish_for_signal(signal);
  std::signal(signal, SIG_DFL);
  sigset_t blocked;
  sigfillset(&blocked);
  sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
  std::raise(signal);
  leave(kExitFailed);
}

// A launch stops at the end of its round. A second signal does not wait for that, and a kernel that spins without
// issuing anything gets one from the alarm.
void handle_stop_signal(int signal) {
  Process& process = *this_process;
  Run& run = *process.run;
  if (!run.is_launching() || process.stop_signal.exchange(signal) != 0) die_of(signal);
  run.system().interrupt();
  constexpr unsigned kPatienceSeconds = 3;
  std::signal(SIGALRM, [](int /*signal*/) { die_of(this_process.load()->stop_signal); });
  alarm(kPatienceSeconds);
}

bool handle_host_crash(const HostCrash& crash) {
  const Process* process = own_process();
  if (process == nullptr) return false;
  if (crash.signal == SIGSEGV && process->run.load()->system().explain_host_fault(crash.address, crash.pc)) return true;
  finish_for_signal(crash.signal);
  return false;
}

void take_signals(Process& process) {
  process.run.load()->call_after_each_launch([&process] {
    if (process.stop_signal == 0) return;
    alarm(0);
    process.run.load()->print_where_cores_were();
    die_of(process.stop_signal);
  });
  on_host_crash(handle_host_crash);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A program that ignores or handles the signal keeps doing so.
    if (const auto own = std::signal(signal, handle_stop_signal); own != SIG_DFL) std::signal(signal, own);
  }
  // A limit on file sizes then shows as a failed write, like a full disk.
  if (!process.options.record.empty()) std::signal(SIGXFSZ, SIG_IGN);
}

// glibc lets an exit handler call exit again to change the status, and still runs the other handlers.
void finish_at_exit() {
  on_exit(
      [](int program_status, void* /*unused*/) {
        if (const int status = finish(program_status); owns_process && status != program_status) std::exit(status);
      },
      nullptr);
}

void follow_forks() {
  thread_local Run* held = nullptr;
  thread_local bool is_the_programs = false;
  pthread_atfork(
      [] {
        held = this_process.load()->run;
        is_the_programs = held == nullptr || held->system().before_fork();
      },
      [] {
        if (held != nullptr && is_the_programs) held->system().after_fork(false);
      },
      [] {
        if (!is_the_programs) return;
        Process& process = *this_process;
        process.id = getpid();
        process.is_first = false;
        if (held == nullptr) return;
        held->system().after_fork(true);
        held->forked();
      });
}

template <class Make>
auto or_refuse(const Make& make) {
  try {
    return make();
  } catch (const std::exception& error) {
    if (!owns_process) throw;
    std::fprintf(stderr, "ascemu: error: %s\n", error.what());
    std::fflush(stdout);
    if (Process* process = own_process()) process->journal.note_cut_short(error.what());
    leave(kExitBadInput);
  }
}

Process& joined_process() {
  static Process* const process = or_refuse([] {
    auto made = std::make_unique<Process>();
    if (made->is_first) start_report(made->options.report, "the program has not ended, or was killed");
    this_process = made.get();
    finish_at_exit();
    follow_forks();
    at_quick_exit([] {
      if (finish_abruptly(kExitClean) == kExitFinding) leave(kExitFinding);
    });
    return made.release();
  });
  return *process;
}

}  // namespace

void begin() {
  if (owns_process) joined_process();
}

void explain_bad_buffer(std::span<const std::byte> buffer) {
  const Process* process = owns_process ? own_process() : nullptr;
  Run* run = process != nullptr ? process->run.load() : nullptr;
  // Guards cover whole pages.
  for (size_t at = 0; run != nullptr && at < buffer.size();) {
    const std::byte* address = buffer.data() + at;
    if (!run->system().explain_host_fault(address, 0)) return;
    at += page_bytes() - reinterpret_cast<uintptr_t>(address) % page_bytes();
  }
}

Run& run() {
  static Run* const run = or_refuse([] {
    Process& process = joined_process();
    process.run = new Run(process.options, process.journal, owns_process);
    // Again, since a handler that a library's constructor has added runs only after the libraries' destructors.
    finish_at_exit();
    Run* made = process.run;
    owns_process ? take_signals(process) : static_cast<void>(made->system().set_default_device(0));
    return made;
  });
  return *run;
}

}  // namespace ascemu::process

// A program that is linked with us finds these before the C library's.
extern "C" void _exit(int status) { ascemu::process::leave(ascemu::process::finish_abruptly(status)); }
extern "C" void _Exit(int status) noexcept { _exit(status); }
