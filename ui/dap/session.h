#pragma once

#include <map>
#include <memory>

#include "emu/analysis/debug/breakpoints.h"
#include "ui/dap/source_files.h"
#include "ui/dap/values.h"

namespace ascemu::dap {

// An open trace, as the protocol sees it: each core of the launch at the cursor is a thread. Each request takes its
// arguments and returns the body of its response, or throws std::exception.
class Session {
 public:
  using Emit = std::function<void(const char* event, Json body)>;

  // `first_line` is the client's number for the first line of a file.
  Session(std::unique_ptr<debug::Debugger> debugger, const std::filesystem::path& folder, int first_line,
          bool stops_at_entry, Emit emit);

  Json set_breakpoints(const Json& arguments);
  Json set_function_breakpoints(const Json& arguments);
  Json set_exception_breakpoints(const Json& arguments);
  Json start(const Json& arguments);

  Json run_forward(const Json& /*arguments*/) { return run(debug::Direction::Forward); }
  Json run_back(const Json& /*arguments*/) { return run(debug::Direction::Back); }
  Json next(const Json& arguments) { return step(arguments, Step::Over, debug::Direction::Forward); }
  Json step_back(const Json& arguments) { return step(arguments, Step::Over, debug::Direction::Back); }
  Json step_in(const Json& arguments) { return step(arguments, Step::In, debug::Direction::Forward); }
  Json step_out(const Json& arguments) { return step(arguments, Step::Out, debug::Direction::Forward); }
  Json pause(const Json& arguments);

  Json threads(const Json& arguments);
  Json stack_trace(const Json& arguments);
  Json scopes(const Json& arguments);
  Json variables(const Json& arguments);
  Json evaluate(const Json& arguments);
  Json source(const Json& arguments);
  Json exception_info(const Json& arguments);

 private:
  enum class Step : uint8_t { In, Over, Out };
  struct Frame {
    debug::Ordinal at = 0;
    size_t call = 0;
  };

  const debug::Catalog& catalog() const { return debugger_->catalog(); }
  const debug::SiteFacts& site_at(debug::Ordinal at) const {
    return catalog().sources.site(catalog().at(at).time.site);
  }
  // The thread's last instruction.
  debug::Ordinal place_of_thread(const Json& arguments) const;
  Frame frame_of(const Json& arguments) const;
  Json located(debug::SourceLine line) const;
  void print(const char* category, const std::string& text, debug::SourceLine line = {}) const;
  void print_findings() const;
  std::vector<debug::Breakpoint> all_breakpoints() const;

  // `depth` is how many calls of the stack are shown, from the outermost.
  Json stop(debug::Ordinal at, const char* reason, const std::string& description = "", size_t depth = SIZE_MAX);
  Json stop_at_finding(const debug::PartyStop& party);
  Json stop_at_breakpoint(const debug::Stop& hit, const debug::Breakpoint& breakpoint);
  Json run(debug::Direction direction);
  Json step(const Json& arguments, Step kind, debug::Direction direction);

  std::unique_ptr<debug::Debugger> debugger_;
  SourceFiles files_;
  int first_line_;
  bool stops_at_entry_;
  Emit emit_;
  std::map<uint32_t, std::vector<debug::Breakpoint>> on_lines_;
  std::vector<debug::Breakpoint> on_functions_;
  bool stops_at_findings_ = true;
  bool stops_at_nan_ = false;

  // Of this stop.
  std::optional<Values> values_;
  std::vector<Frame> frames_;
  size_t depth_ = SIZE_MAX;
  const Finding* finding_ = nullptr;
};

}  // namespace ascemu::dap
