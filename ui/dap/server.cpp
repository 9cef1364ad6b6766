#include "ui/dap/server.h"

#include <algorithm>

#include "emu/base/exit_status.h"
#include "emu/base/files.h"
#include "emu/base/process.h"
#include "ui/dap/session.h"

namespace ascemu::dap {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<std::string_view, Json (Session::*)(const Json&)> kRequests[] = {
    {"setBreakpoints", &Session::set_breakpoints},
    {"setFunctionBreakpoints", &Session::set_function_breakpoints},
    {"setExceptionBreakpoints", &Session::set_exception_breakpoints},
    {"configurationDone", &Session::start},
    {"continue", &Session::run_forward},
    {"reverseContinue", &Session::run_back},
    {"next", &Session::next},
    {"stepBack", &Session::step_back},
    {"stepIn", &Session::step_in},
    {"stepOut", &Session::step_out},
    {"pause", &Session::pause},
    {"threads", &Session::threads},
    {"stackTrace", &Session::stack_trace},
    {"scopes", &Session::scopes},
    {"variables", &Session::variables},
    {"evaluate", &Session::evaluate},
    {"source", &Session::source},
    {"exceptionInfo", &Session::exception_info},
};

Json capabilities() {
  Json all;
  for (const char* name :
       {"supportsConfigurationDoneRequest", "supportsStepBack", "supportsConditionalBreakpoints",
        "supportsHitConditionalBreakpoints", "supportsFunctionBreakpoints", "supportsEvaluateForHovers",
        "supportsExceptionInfoRequest", "supportsSteppingGranularity"}) {
    all[name] = true;
  }
  all["exceptionBreakpointFilters"] = {{{"filter", "findings"}, {"label", "Findings"}, {"default", true}},
                                       {{"filter", "nan"}, {"label", "The first NaN of each line"}}};
  return all;
}

class Server {
 public:
  Server(std::istream& from, std::ostream& to, const PlayOptions& options) : wire_(from, to), options_(options) {}

  void run() {
    while (const std::optional<Json> request = wire_.next_request()) {
      const std::string command = request->at("command");
      try {
        wire_.respond(*request, answer(command, request->value("arguments", Json::object())));
      } catch (const std::exception& error) {
        wire_.refuse(*request, error.what());
      }
      // What a request sets off comes after its response.
      for (auto& [name, body] : std::exchange(events_, {})) wire_.send_event(name, std::move(body));
      if (command == "disconnect") return;
    }
  }

 private:
  Json answer(const std::string& command, const Json& arguments) {
    if (command == "initialize") {
      first_line_ = arguments.value("linesStartAt1", true) ? 1 : 0;
      return capabilities();
    }
    if (command == "launch") return launch(arguments);
    if (command == "disconnect") return {};
    const auto* known =
        std::find_if(std::begin(kRequests), std::end(kRequests), [&](const auto& it) { return it.first == command; });
    if (known == std::end(kRequests)) throw std::invalid_argument("ascemu does not know the request '" + command + "'");
    if (!session_) throw std::invalid_argument("no trace is open; launch comes first");
    return (*session_.*known->second)(arguments);
  }

  // `words` are those of a command such as `ascemu run` or `ascemu op`. Our own output is the protocol's.
  fs::path record(std::vector<std::string> words, const fs::path& folder) {
    fs::path trace = scratch_ / "run.atrace";
    fs::remove(trace);
    words.insert(std::ranges::find(words, "--"), {"--record", trace});
    words.insert(words.begin(), fs::read_symlink("/proc/self/exe"));
    const Exit exit =
        Child({.words = words, .directory = folder, .output = scratch_ / "output", .errors = scratch_ / "errors"})
            .wait();
    wire_.send_event("output", {{"category", "stdout"}, {"output", read_file(scratch_ / "output")}});
    if (exit.status != kExitBadInput && fs::exists(trace)) return trace;
    wire_.send_event("output", {{"category", "stderr"}, {"output", read_file(scratch_ / "errors")}});
    throw std::invalid_argument("the command recorded no trace; the debug console has its messages");
  }

  Json launch(const Json& arguments) {
    if (arguments.contains("trace") == arguments.contains("command")) {
      throw std::invalid_argument(R"(launch takes either "trace": FILE, or a "command" such as ["run", "add.asc"])");
    }
    session_.reset();
    const fs::path folder = fs::absolute(arguments.value("cwd", "."));
    const fs::path trace = arguments.contains("trace") ? folder / arguments["trace"].get<std::string>()
                                                       : record(arguments["command"], folder);
    try {
      session_.emplace(std::make_unique<debug::Debugger>(trace, options_), folder, first_line_,
                       arguments.value("stopOnEntry", false),
                       [this](const char* name, Json body) { events_.emplace_back(name, std::move(body)); });
    } catch (const TraceError& error) {
      throw TraceError(trace.string() + ": " + error.what());
    }
    // Only now can breakpoints be held against the trace.
    events_.emplace_back("initialized", Json::object());
    return {};
  }

  Wire wire_;
  PlayOptions options_;
  TemporaryFolder scratch_;
  int first_line_ = 1;
  std::optional<Session> session_;
  std::vector<std::pair<const char*, Json>> events_;
};

}  // namespace

void serve(std::istream& from, std::ostream& to, const PlayOptions& options) { Server(from, to, options).run(); }

}  // namespace ascemu::dap
