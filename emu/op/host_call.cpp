#include "emu/op/host_call.h"

#include <unistd.h>

#include <csignal>
#include <cstring>

#include "emu/base/exit_status.h"
#include "emu/op/numbers.h"
#include "emu/report/present.h"
#include "emu/system/session.h"

namespace ascemu::op {
namespace {

const std::string* running_host_code = nullptr;

// Little here is safe in a handler, but the process is lost anyway, and a second crash ends it.
void report_host_crash(int signal) {
  std::fflush(stdout);
  const Frame& place = session::place_of(session::host_site());
  const std::string where = place.line != 0 ? fmt::format("{}:{}", display_path(place.file), place.line) : "ascemu";
  fmt::print(stderr, "{}: error: {} crashed: {}\n", where, *running_host_code,
             signal == SIGFPE ? "division by zero" : strsignal(signal));
  _exit(kExitBadInput);
}

class CrashReporter {
 public:
  explicit CrashReporter(const std::string& what) {
    running_host_code = &what;
    // The session brings handlers of its own, which must not come in between.
    session::chip();
    struct sigaction action = {};
    action.sa_handler = report_host_crash;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (auto& [signal, previous] : handlers_) sigaction(signal, &action, &previous);
  }
  ~CrashReporter() {
    for (const auto& [signal, previous] : handlers_) sigaction(signal, &previous, nullptr);
  }

 private:
  struct Handler {
    int signal;
    struct sigaction previous = {};
  };
  Handler handlers_[6] = {{SIGSEGV}, {SIGBUS}, {SIGFPE}, {SIGILL}, {SIGTRAP}, {SIGABRT}};
};

}  // namespace

bool call_host_code(const std::string& what, const std::function<ge::graphStatus()>& call) {
  const CrashReporter reporter(what);
  try {
    return call() == ge::GRAPH_SUCCESS;
  } catch (const std::exception& error) {
    refuse("{} threw an exception: {}", what, error.what());
  }
}

}  // namespace ascemu::op
