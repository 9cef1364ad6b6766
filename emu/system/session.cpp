#include "emu/system/session.h"

#include <execinfo.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "emu/base/exit_status.h"
#include "emu/check/checker.h"
#include "emu/issue/crash_handler.h"
#include "emu/issue/scheduler.h"
#include "emu/machine/core.h"
#include "emu/system/host_faults.h"
#include "emu/system/progress.h"
#include "emu/system/recording.h"
#include "emu/system/reporter.h"
#include "emu/timing/profile.h"
#include "isa/model/insn/issue.h"

namespace ascemu::session {
namespace {

struct Session {
  RunOptions options = run_options_from_environment();
  SiteTable sites;
  Findings findings;
  Machine machine{*options.chip, findings};
  Scheduler scheduler{machine, sites, options.threads, options.schedule};
  Recording recording{options, machine, sites};
  Reporter reporter{options, findings, sites};
  std::unique_ptr<Observer> checker = make_checker(findings, {.redundant_sync = options.profile});
  std::unique_ptr<Profiler> profiler = options.profile ? std::make_unique<Profiler>(machine, sites) : nullptr;
  ProgressLine progress;
  std::recursive_mutex mutex;
  // A child of fork inherits the exit handler, but the run is not its to report.
  pid_t owner = getpid();
  std::atomic<bool> launching = false;
  std::atomic<bool> finished = false;
  std::atomic<int> stop_signal = 0;
};

Session& current();

// Says all that is left to say, once, and returns the exit status.
int finish(int program_status) {
  Session& session = current();
  if (session.owner != getpid() || session.finished.exchange(true)) return program_status;
  Reporter& reporter = session.reporter;
  const bool recorded = session.recording.close(reporter.findings_that_are(false), reporter.findings_that_are(true));
  const int status = reporter.finish(program_status);
  return recorded || status == kExitFinding ? status : kExitBadInput;
}

[[noreturn]] void die_of(int signal) {
  const int status = finish(kExitFailed);
  std::fflush(stdout);
  if (status == kExitFinding) _exit(status);
  std::signal(signal, SIG_DFL);
  sigset_t blocked;
  sigfillset(&blocked);
  sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
  std::raise(signal);
  _exit(status);
}

// A launch stops at the end of its round. A second signal does not wait for that, and a kernel that spins without
// issuing anything gets one from the alarm.
void handle_stop_signal(int signal) {
  Session& session = current();
  if (!session.launching || session.stop_signal.exchange(signal) != 0) die_of(signal);
  session.scheduler.interrupt();
  constexpr unsigned kPatienceSeconds = 3;
  std::signal(SIGALRM, [](int /*signal*/) { die_of(current().stop_signal); });
  alarm(kPatienceSeconds);
}

void watch_for_the_end() {
  // glibc lets an exit handler call exit again to change the status, and still runs the other handlers.
  on_exit(
      [](int program_status, void* /*unused*/) {
        if (const int status = finish(program_status); status != program_status) std::exit(status);
      },
      nullptr);
  on_host_crash([](int /*signal*/) {
    if (finish(kExitFailed) == kExitFinding) _exit(kExitFinding);
  });
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A program that ignores or handles the signal keeps doing so.
    if (const auto own = std::signal(signal, handle_stop_signal); own != SIG_DFL) std::signal(signal, own);
  }
}

Session* open_session() {
  try {
    auto* session = new Session;
    ascemu_gm_base = reinterpret_cast<uintptr_t>(session->machine.gm().base());
    session->machine.print_to([session](std::string_view text) {
      session->progress.erase();
      std::fwrite(text.data(), 1, text.size(), stdout);
    });
    session->scheduler.after_each_round([session] { session->progress.update(session->machine); });
    if (session->options.check) session->machine.observe(*session->checker);
    watch_for_the_end();
    return session;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ascemu: error: %s\n", error.what());
    std::fflush(stdout);
    _exit(kExitBadInput);
  }
}

// Never destroyed, since the program's own destructors may still free device memory.
Session& current() {
  static Session* const session = open_session();
  return *session;
}

void print_where_cores_were(const Session& session) {
  std::map<std::string, std::string> cores_at;
  for (const Core* core : session.machine.cores()) {
    const Frame& place = session.sites.stack(core->last_site()).place();
    if (core->in_block())
      cores_at[display_path(place.file) + ":" + std::to_string(place.line)] += " " + core->id().name();
  }
  std::fprintf(stderr, "ascemu: interrupted in %s\n", session.machine.launch().kernel.c_str());
  for (const auto& [place, cores] : cores_at)
    std::fprintf(stderr, "%s: note: running on%s\n", place.c_str(), cores.c_str());
}

[[noreturn]] void stop_with_finding() {
  Session& session = current();
  session.reporter.note_stopped(std::max(session.machine.launches_begun(), 1U) - 1);
  finish(kExitFinding);
  std::exit(kExitFinding);
}

}  // namespace

const Chip& chip() { return current().machine.chip(); }

SiteId host_site() {
  std::array<void*, 24> frames{};
  const int count = backtrace(frames.data(), frames.size());
  std::vector<uintptr_t> addresses(count);
  for (int i = 0; i < count; ++i) addresses[i] = reinterpret_cast<uintptr_t>(frames[i]);
  return current().sites.intern(std::move(addresses));
}

const Frame& place_of(SiteId site) { return current().sites.stack(site).place(); }

void observe(Observer& observer) {
  Session& session = current();
  const std::lock_guard lock(session.mutex);
  session.machine.observe(observer);
}

void* allocate(size_t bytes, bool tight) {
  Session& session = current();
  const std::lock_guard lock(session.mutex);
  const auto size = static_cast<int64_t>(bytes);
  const std::optional<int64_t> offset = session.machine.gm().place(size);
  if (!offset ||
      !session.machine.apply({HostEvent::Kind::Allocate, *offset, size, tight ? HostEvent::kTight : 0, host_site()}))
    return nullptr;
  return session.machine.gm().base() + *offset;
}

std::optional<int64_t> gm_offset(const void* pointer) {
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(current().machine.gm().base());
  return offset < kGmWindowBytes ? std::optional(static_cast<int64_t>(offset)) : std::nullopt;
}

bool apply(HostEvent event, void* read_into) {
  Session& session = current();
  const std::lock_guard lock(session.mutex);
  if (event.site == 0) event.site = host_site();
  const bool applied = session.machine.apply(event);
  if (!applied) {
    session.findings.add(explain_refused(event, session.machine.gm()));
  } else if (event.kind == HostEvent::Kind::Read) {
    std::memcpy(read_into, session.machine.gm().base() + event.offset, event.bytes);
  }
  if (!applied || event.kind == HostEvent::Kind::Read) session.reporter.print_new();
  return applied;
}

void launch(LaunchInfo info, const std::function<void(CoreKind)>& body) {
  Session& session = current();
  const std::lock_guard lock(session.mutex);
  if (info.site == 0) info.site = host_site();
  if (const std::string refusal = session.machine.refusal_of(info); !refusal.empty()) {
    fail(FindingKind::BadOperand, refusal, "correct the configuration in <<<...>>>");
  }
  session.reporter.launches().push_back({info.kernel, info.blocks});
  session.progress.begin_launch();
  session.launching = true;
  const LaunchEnd end = session.scheduler.launch(std::move(info), body);
  session.launching = false;
  session.progress.erase();
  if (session.stop_signal != 0) alarm(0);
  session.reporter.launches().back().instructions = session.machine.executed();
  if (session.profiler) session.reporter.launches().back().estimated_us = session.profiler->describe_launch();

  if (end == LaunchEnd::Fault || end == LaunchEnd::Deadlock) stop_with_finding();
  if (session.stop_signal != 0) {
    print_where_cores_were(session);
    die_of(session.stop_signal);
  }
  session.reporter.print_new();
}

void fail(FindingKind kind, const std::string& message, const std::string& fix) {
  current().findings.add({kind, Severity::Error, literal(message), literal(fix), {{host_site()}}});
  stop_with_finding();
}

}  // namespace ascemu::session
