#include "emu/op/cases/jobs.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <utility>

#include "emu/base/exit_status.h"
#include "emu/compile/passes.h"

namespace ascemu::op {
namespace {

// On top of the limit, for the stages whose time does not depend on the case.
constexpr double kBuildSeconds = 900;
constexpr uintmax_t kLongestLogMib = 16;

// A group of its own lets the compilers that it starts be ended with it.
void set_process_apart(const std::filesystem::path& log, const sigset_t& usual_signals) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &usual_signals, nullptr);
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  dup2(file, STDOUT_FILENO);
  dup2(file, STDERR_FILENO);
}

}  // namespace

Job::Job(const std::filesystem::path& parent, const sigset_t& usual_signals, const Work& work) : folder_(parent) {
  child_.emplace([&] {
    set_process_apart(folder_ / "log", usual_signals);
    std::string failure;
    try {
      work(*this);
      return kExitClean;
    } catch (const compile::BuildError& error) {
      failure = error.what();
    } catch (const std::exception& error) {
      failure = fmt::format("ascemu: error: {}\n", error.what());
    }
    std::fflush(stdout);
    std::fputs(failure.c_str(), stderr);
    leave_note("failure", failure);
    return kExitBadInput;
  });
  setpgid(child_->id(), 0);
}

Job::~Job() {
  if (child_->id() != 0) kill(-child_->id(), SIGKILL);
}

// One more byte for each, so that a reader never meets half a change.
void Job::enter(Stage stage) const { std::ofstream(folder_ / "stages", std::ios::app).put(static_cast<char>(stage)); }

Stage Job::stage() const {
  const std::string entered = note("stages").value_or("");
  return entered.empty() ? Stage::HostBuild : static_cast<Stage>(entered.back());
}

std::optional<std::string> Job::note(const char* name) const {
  return std::filesystem::exists(folder_ / name) ? std::optional(read_file(folder_ / name)) : std::nullopt;
}

bool Job::has_ended(double limit_seconds) {
  siginfo_t ended{};
  waitid(P_PID, child_->id(), &ended, WEXITED | WNOHANG | WNOWAIT);
  if (ended.si_pid == 0) {
    if (const Stage now = stage(); std::exchange(last_stage_, now) != now) stage_start_ = seconds();
    const bool builds =
        last_stage_ == Stage::HostBuild || last_stage_ == Stage::KernelBuild || last_stage_ == Stage::Reference;
    const double limit = limit_seconds + (builds ? kBuildSeconds : 0);
    std::error_code missing;
    if (seconds() - stage_start_ > limit) {
      stopped_for = fmt::format("{} s", limit);
    } else if (const uintmax_t bytes = file_size(folder_ / "log", missing); !missing && bytes > kLongestLogMib << 20) {
      stopped_for = fmt::format("{} MiB of output", kLongestLogMib);
    } else {
      return false;
    }
  }
  kill(-child_->id(), SIGKILL);
  exit = child_->wait();
  return true;
}

JobPool::JobPool(std::filesystem::path scratch, double limit_seconds)
    : scratch_(std::move(scratch)), limit_seconds_(limit_seconds) {
  sigemptyset(&awaited_signals_);
  sigaddset(&awaited_signals_, SIGCHLD);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction present{};
    sigaction(signal, nullptr, &present);
    if (present.sa_handler != SIG_IGN) sigaddset(&awaited_signals_, signal);
  }
  sigprocmask(SIG_BLOCK, &awaited_signals_, &usual_signals_);
}

JobPool::~JobPool() {
  jobs_.clear();
  sigprocmask(SIG_SETMASK, &usual_signals_, nullptr);
}

void JobPool::start(const Job::Work& work, std::function<void(const Job&)> when_done) {
  jobs_.emplace_back(scratch_, usual_signals_, work).when_done = std::move(when_done);
}

void JobPool::collect() {
  constexpr timespec kMoment{.tv_nsec = 200'000'000};
  const int signal = sigtimedwait(&awaited_signals_, nullptr, &kMoment);
  was_interrupted_ |= signal > 0 && signal != SIGCHLD;
  jobs_.remove_if([this](Job& job) {
    if (!job.has_ended(limit_seconds_)) return false;
    job.when_done(job);
    return true;
  });
}

}  // namespace ascemu::op
