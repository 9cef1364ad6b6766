#include "ui/dap/session.h"

#include <fmt/core.h>

#include <sstream>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/expressions.h"
#include "emu/analysis/debug/skipped_sets.h"
#include "emu/analysis/debug/wrong_outputs.h"
#include "emu/report/present.h"
#include "ui/inspect/inspect.h"

namespace ascemu::dap {
namespace {

using debug::Direction;
using debug::Ordinal;

// The same in every launch.
int64_t thread_of(CoreId core) { return (core.kind == CoreKind::AIC ? 1000 : 0) + core.number + 1; }

bool issues_instructions(const debug::SourceMap& sources, debug::SourceLine line) {
  for (SiteId site = 0; site < sources.sites(); ++site) {
    if (sources.site(site).passes(line)) return true;
  }
  return false;
}

// "3" and ">= 3" both stop from the third hit on.
std::string filter_of(const Json& breakpoint) {
  std::string count = breakpoint.value("hitCondition", "");
  if (count.starts_with(">=")) count.erase(0, 2);
  return count.empty() ? "" : "from " + count;
}

}  // namespace

Session::Session(std::unique_ptr<debug::Debugger> debugger, const std::filesystem::path& folder, int first_line,
                 bool stops_at_entry, Emit emit)
    : debugger_(std::move(debugger)),
      files_(*debugger_, folder),
      first_line_(first_line),
      stops_at_entry_(stops_at_entry),
      emit_(std::move(emit)),
      values_(std::in_place, *debugger_) {}

Json Session::set_breakpoints(const Json& arguments) {
  const std::optional<uint32_t> file = files_.file_of(arguments.at("source"));
  std::vector<debug::Breakpoint> kept;
  Json results = Json::array();
  for (const Json& wanted : arguments.value("breakpoints", Json::array())) {
    Json& result = results.emplace_back(Json{{"verified", false}, {"line", wanted.at("line")}});
    try {
      if (!file) throw std::invalid_argument("This file issues no instruction in the trace.");
      if (files_.has_changed(*file) && arguments["source"].value("sourceReference", 0) == 0) {
        throw std::invalid_argument("This file has changed since the trace was recorded.");
      }
      debug::LineBreak breakpoint{{*file, wanted["line"].get<uint32_t>() + 1 - first_line_}};
      if (!issues_instructions(catalog().sources, breakpoint.line))
        throw std::invalid_argument("This line issues no instruction in the trace.");
      debug::LineBreak counted = breakpoint;
      debug::parse_filter(debugger_->launch(), filter_of(wanted), counted);
      debug::parse_filter(debugger_->launch(), wanted.value("condition", ""), breakpoint);
      if (!breakpoint.condition.empty()) debug::check_syntax(debugger_->variables(), breakpoint.condition);
      breakpoint.from_hit = std::max(breakpoint.from_hit, counted.from_hit);
      kept.emplace_back(breakpoint);
      result["verified"] = true;
    } catch (const std::invalid_argument& error) {
      result["message"] = error.what();
    }
  }
  if (file) on_lines_[*file] = std::move(kept);
  return {{"breakpoints", results}};
}

Json Session::set_function_breakpoints(const Json& arguments) {
  on_functions_.clear();
  Json results = Json::array();
  for (const Json& wanted : arguments.at("breakpoints")) {
    if (!wanted.value("condition", "").empty() || !filter_of(wanted).empty()) {
      results.push_back(
          {{"verified", false}, {"message", "Only a breakpoint on a line takes a condition or a count."}});
      continue;
    }
    const debug::Breakpoint& breakpoint = on_functions_.emplace_back(debug::KindBreak{wanted.at("name")});
    results.push_back(
        {{"verified",
          debug::next_hit(catalog(), debug::kBeforeFirst, {&breakpoint, 1}, Direction::Forward).has_value()}});
  }
  return {{"breakpoints", results}};
}

Json Session::set_exception_breakpoints(const Json& arguments) {
  const std::vector<std::string> filters = arguments.at("filters");
  stops_at_findings_ = std::ranges::count(filters, "findings") != 0;
  stops_at_nan_ = std::ranges::count(filters, "nan") != 0;
  return {};
}

std::vector<debug::Breakpoint> Session::all_breakpoints() const {
  std::vector<debug::Breakpoint> all = on_functions_;
  for (const auto& [file, breakpoints] : on_lines_) all.insert(all.end(), breakpoints.begin(), breakpoints.end());
  if (stops_at_nan_) all.emplace_back(debug::NanBreak{});
  return all;
}

Json Session::located(debug::SourceLine line) const {
  if (line.number == 0) return {{"line", 0}, {"column", 0}};
  return {{"source", files_.source(line.file)}, {"line", line.number - 1 + first_line_}, {"column", 1}};
}

void Session::print(const char* category, const std::string& text, debug::SourceLine line) const {
  Json body = line.number != 0 ? located(line) : Json::object();
  body["category"] = category;
  body["output"] = text;
  emit_("output", body);
}

void Session::print_findings() const {
  const Trace& trace = debugger_->trace();
  for (const std::string& caveat : catalog().caveats) print("console", caveat + "\n");
  if (catalog().variables.empty()) print("console", debugger_->variables().absence(0) + "\n");
  for (const Finding& finding : catalog().findings) {
    print("stderr", finding_text(finding, trace.sites(), trace.sources(), false),
          finding.parties.empty() ? debug::SourceLine{} : catalog().sources.site(finding.parties.front().site).line());
    for (const debug::SkippedSet& set : debug::skipped_sets(catalog(), finding))
      print("stderr", set.label + "\n", set.line);
  }
}

Json Session::start(const Json& /*arguments*/) {
  print_findings();
  const std::vector<debug::WrongOutput> wrong = debug::wrong_outputs(*debugger_);
  for (const debug::WrongOutput& output : wrong) print("stderr", output.text + "\n");
  if (stops_at_entry_) return stop(0, "entry");
  const std::vector<debug::Breakpoint> breakpoints = all_breakpoints();
  if (const std::optional<debug::Stop> hit =
          debug::next_stop(*debugger_, breakpoints, debug::kBeforeFirst, Direction::Forward)) {
    return stop_at_breakpoint(*hit, breakpoints[hit->breakpoint]);
  }
  // The debugger opens at the gravest finding.
  for (size_t i = 0; i < catalog().findings.size() && stops_at_findings_; ++i) {
    const Finding& finding = catalog().findings[i];
    const auto is_here = [&](const Party& party) {
      return catalog().ordinal_of(finding, party) == debugger_->cursor();
    };
    if (finding.severity != Severity::Note && std::ranges::any_of(finding.parties, is_here))
      return stop_at_finding({debugger_->cursor(), i});
  }
  const debug::Write* writer =
      wrong.empty() ? nullptr
                    : catalog().writes.last(wrong.front().worst, debug::When::after(catalog().entries.size() - 1));
  if (writer != nullptr && writer->instruction()) return stop(*writer->instruction(), "pause", wrong.front().text);
  return stop(debugger_->cursor(), "pause", "After the last write to GM");
}

Json Session::stop(Ordinal at, const char* reason, const std::string& description, size_t depth) {
  debugger_->move_to(at);
  values_.emplace(*debugger_);
  frames_.clear();
  finding_ = nullptr;
  depth_ = depth;
  emit_("stopped", {{"reason", reason},
                    {"description", description.empty() ? "After " + debug::call_text(catalog(), at) : description},
                    {"threadId", thread_of(debugger_->current().core())},
                    {"allThreadsStopped", true}});
  return Json::object();
}

Json Session::stop_at_finding(const debug::PartyStop& party) {
  const Finding& finding = catalog().findings[party.finding];
  Json body = stop(party.at, "exception", public_name(finding.kind));
  finding_ = &finding;
  return body;
}

Json Session::stop_at_breakpoint(const debug::Stop& hit, const debug::Breakpoint& breakpoint) {
  const auto* line = std::get_if<debug::LineBreak>(&breakpoint);
  if (line == nullptr) return stop(hit.at, "function breakpoint", debug::describe(catalog(), breakpoint));
  if (!hit.problem.empty()) print("important", "The breakpoint's condition fails: " + hit.problem + "\n", line->line);
  const std::vector<debug::SourceLine>& calls = site_at(hit.at).calls;
  const size_t depth = calls.end() - std::ranges::find(calls, line->line);
  return stop(hit.at, "breakpoint", "", depth != 0 ? depth : SIZE_MAX);
}

Json Session::run(Direction direction) {
  const bool forward = direction == Direction::Forward;
  const std::vector<debug::Breakpoint> breakpoints = all_breakpoints();
  const std::optional<debug::Stop> hit = debug::next_stop(*debugger_, breakpoints, debugger_->cursor(), direction);
  std::optional<debug::PartyStop> party =
      stops_at_findings_ ? debug::next_finding(catalog(), debugger_->cursor(), direction) : std::nullopt;
  while (party && catalog().findings[party->finding].severity == Severity::Note)
    party = debug::next_finding(catalog(), party->at, direction);
  if (party && (!hit || (forward ? party->at < hit->at : party->at > hit->at))) return stop_at_finding(*party);
  if (hit) return stop_at_breakpoint(*hit, breakpoints[hit->breakpoint]);
  return stop(forward ? catalog().entries.size() - 1 : 0, "pause",
              forward ? "At the end of the trace" : "At the start of the trace");
}

Json Session::step(const Json& arguments, Step kind, Direction direction) {
  const Ordinal from = place_of_thread(arguments);
  size_t depth = std::clamp<size_t>(from == debugger_->cursor() ? depth_ : SIZE_MAX, 1,
                                    std::max<size_t>(site_at(from).calls.size(), 1));
  depth = kind == Step::In ? SIZE_MAX : kind == Step::Out && depth > 1 ? depth - 1 : depth;
  std::optional<Ordinal> next;
  if (arguments.value("granularity", "") == "instruction") {
    depth = SIZE_MAX;
    next = debug::step(catalog(), from, debug::Stride::Core, direction);
  } else {
    const bool is_there = kind == Step::Out && debug::ends_outer_line(catalog(), from, depth);
    next = is_there ? from : debug::step_over(catalog(), from, depth, direction);
  }
  return stop(next.value_or(from), "step", next ? "" : "This core goes no further", depth);
}

Json Session::pause(const Json& /*arguments*/) { return stop(debugger_->cursor(), "pause", "", depth_); }

Json Session::threads(const Json& /*arguments*/) {
  Json list = Json::array();
  for (const debug::CoreCatalog& core : debugger_->launch().cores) {
    if (!core.ordinals.empty()) list.push_back({{"id", thread_of(core.id)}, {"name", core.id.name()}});
  }
  return {{"threads", list}};
}

Ordinal Session::place_of_thread(const Json& arguments) const {
  const debug::Launch& launch = debugger_->launch();
  for (size_t slot = 0; slot < launch.cores.size(); ++slot) {
    if (thread_of(launch.cores[slot].id) != arguments.at("threadId")) continue;
    if (const std::optional<Ordinal> latest = debug::latest_of_core(launch, slot, debugger_->cursor())) return *latest;
  }
  throw std::invalid_argument("this launch has no such core");
}

Json Session::stack_trace(const Json& arguments) {
  const Ordinal at = place_of_thread(arguments);
  const debug::SiteFacts& site = site_at(at);
  Json list = Json::array();
  // An instruction of no line still has a frame, for the buffers.
  const size_t calls = std::max<size_t>(site.calls.size(), 1);
  const size_t hidden = at == debugger_->cursor() ? calls - std::min(depth_, calls) : 0;
  const size_t levels = arguments.value("levels", 0U);
  for (size_t call = hidden + arguments.value("startFrame", 0U); call < calls && (levels == 0 || list.size() < levels);
       ++call) {
    frames_.push_back({at, call});
    Json& frame = list.emplace_back(located(site.calls.empty() ? debug::SourceLine{} : site.calls[call]));
    frame["id"] = frames_.size();
    frame["name"] = site.calls.empty() ? catalog().at(at).mnemonic() : site.short_function(call);
  }
  return {{"stackFrames", list}, {"totalFrames", calls - hidden}};
}

Session::Frame Session::frame_of(const Json& arguments) const {
  if (!arguments.contains("frameId")) return {debugger_->cursor()};
  const int64_t id = arguments["frameId"];
  if (id < 1 || id > std::ssize(frames_)) throw std::invalid_argument("there is no such frame at this stop");
  return frames_[id - 1];
}

Json Session::scopes(const Json& arguments) {
  const Frame frame = frame_of(arguments);
  return {{"scopes", values_->scopes(frame.at, frame.call)}};
}

Json Session::variables(const Json& arguments) {
  // Only tensors are indexed, and they have nothing else.
  if (arguments.value("filter", "") == "named" && values_->is_indexed(arguments.at("variablesReference")))
    return {{"variables", Json::array()}};
  return {{"variables", values_->children(arguments.at("variablesReference"), arguments.value("start", int64_t{0}),
                                          arguments.value("count", int64_t{0}))}};
}

Json Session::evaluate(const Json& arguments) {
  const std::string text = arguments.at("expression");
  const Frame frame = frame_of(arguments);
  const size_t space = text.find(' ');
  const std::string verb = text.substr(0, space);
  if (arguments.value("context", "") == "repl" &&
      (space != text.npos ? verb == "who" || verb == "dump" : verb == "state")) {
    const Ordinal cursor = debugger_->cursor();
    const debug::Instruction step = catalog().at(frame.at);
    std::ostringstream answer;
    // At the cursor, with the names of the frame's core.
    inspect::answer(*debugger_,
                    {.verb = verb,
                     .subject = space != text.npos ? text.substr(space + 1) : "",
                     .launch = step.launch.number,
                     .at = catalog().at(cursor).name(),
                     .core = step.core().name()},
                    answer);
    return {{"result", answer.str()}, {"variablesReference", 0}};
  }
  Json result = values_->evaluate(frame.at, frame.call, text);
  result["result"] = result["value"];
  result.erase("value");
  result.erase("name");
  return result;
}

Json Session::source(const Json& arguments) { return {{"content", files_.text(arguments.at("sourceReference"))}}; }

Json Session::exception_info(const Json& /*arguments*/) {
  if (finding_ == nullptr) throw std::invalid_argument("the cursor is at no finding");
  return {{"exceptionId", public_name(finding_->kind)},
          {"description",
           printable(finding_->message) + (finding_->fix.empty() ? "" : "\nFix: " + printable(finding_->fix))},
          {"breakMode", "always"}};
}

}  // namespace ascemu::dap
