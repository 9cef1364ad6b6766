#include "emu/op/host_call.h"

#include <csignal>
#include <cstring>

#include "emu/compile/passes.h"
#include "emu/issue/crash_handler.h"
#include "emu/op/words.h"
#include "emu/report/present.h"
#include "emu/system/system.h"

namespace ascemu::op {

bool call_host_code(const std::string& what, const std::function<ge::graphStatus()>& call) {
  bool succeeded = false;
  std::optional<CaughtCrash> crash;
  try {
    crash = catch_crash([&] { succeeded = call() == ge::GRAPH_SUCCESS; });
  } catch (const std::exception& error) {
    refuse("{} threw an exception: {}", what, error.what());
  }
  if (!crash) return succeeded;
  std::fflush(stdout);
  SiteTable& sites = System::current().sites();
  const Frame& place = sites.stack(sites.intern(std::move(crash->stack))).place();
  const std::string where = place.line != 0 ? fmt::format("{}:{}", display_path(place.file), place.line) : "ascemu";
  throw compile::BuildError(fmt::format("{}: error: {} crashed: {}\n", where, what,
                                        crash->signal == SIGFPE ? "division by zero" : strsignal(crash->signal)));
}

}  // namespace ascemu::op
