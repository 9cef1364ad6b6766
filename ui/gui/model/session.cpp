#include "ui/gui/model/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "emu/analysis/debug/breakpoints.h"
#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/names.h"
#include "ui/gui/model/rerun.h"

namespace ascemu::gui {

Session::Session(std::unique_ptr<debug::Debugger> debugger) : buffer(*debugger), debugger_(std::move(debugger)) {
  show_output();
  line = catalog().line_of(debugger_->current());
  const std::vector<Finding>& findings = catalog().findings;
  const Severity gravest = findings.empty() ? Severity::Note : findings.front().severity;
  wrong_outputs_ = debug::wrong_outputs(*debugger_);
  if (!wrong_outputs_.empty()) show_wrong_output(0);
  // An error is likely to be why an output is wrong.
  if (gravest == Severity::Error || (gravest == Severity::Warning && wrong_outputs_.empty())) {
    deselect();
    show(Tab::Instruction);
    show_finding(0);
  } else if (!catalog().variables.empty()) {
    show(Tab::Variables);
  }
}

void Session::show_wrong_output(size_t index) {
  const debug::WrongOutput& output = wrong_outputs_[index];
  const debug::Write* last =
      catalog().writes.last(output.region.place(), debug::When::after(catalog().entries.size() - 1));
  go_to(last != nullptr && last->instruction() ? *last->instruction() : catalog().entries.size() - 1);
  buffer.open(output.region);
  buffer.compare_with(output.expected);
  show(Tab::Buffers);
  select({output.worst, output.region.matrix.type});
  buffer.to_reveal = output.worst.bytes.begin;
  notice = {output.text + ". The cursor is where the output is complete; History leads back from the element"};
}

const debug::Variables& Session::variables() {
  if (!variables_) variables_.emplace(debugger_->variables());
  return *variables_;
}

const std::string& Session::call_text() {
  if (call_text_.empty()) call_text_ = debug::call_text(catalog(), debugger_->cursor());
  return call_text_;
}

void Session::open_tensor(const debug::Region& tensor) {
  if (!debugger_->holds(tensor.place())) return;
  follow = false;
  buffer.open(tensor);
  show(Tab::Buffers);
}

void Session::go_to(Ordinal ordinal, std::optional<Cycles> time) {
  if (&catalog().launch_of(ordinal) != &debugger_->launch()) range.reset();
  debugger_->move_to(ordinal, time);
  cursor_moved();
}

void Session::go_to_named(const debug::Launch& launch, const std::string& text) {
  debug::move_to_named(*debugger_, launch, text);
  cursor_moved();
}

void Session::enter(size_t index) {
  debugger_->enter(index);
  cursor_moved();
}

bool Session::enter_line_of(const debug::Breakpoint& breakpoint, Direction direction) {
  const auto* on_line = std::get_if<debug::LineBreak>(&breakpoint);
  if (on_line == nullptr || !debugger_->enter_line(on_line->line, direction)) return false;
  cursor_moved();
  return true;
}

void Session::cursor_moved() {
  // The registers come to the front as the cursor enters a vector function, and go back as it leaves.
  const bool inside = debugger_->inside() != nullptr;
  if (std::exchange(was_inside_, inside) != inside) show(inside ? Tab::Registers : Tab::Buffers);
  ++moves_;
  notice = {};
  history_.reset();
  variables_.reset();
  call_text_.clear();
  if (const debug::SourceLine here = debugger_->line(); here.number != 0) line = here;
  buffer.cursor_moved();
  if (follow) follow_instruction();
  if (!selected_) return;
  // An element on the chip stands for the same one of every core.
  if (selected_->place.memory.space == buffer.memory().space) selected_->place.memory = buffer.memory();
  if (!debugger_->holds(selected_->place)) selected_.reset();
}

void Session::follow_instruction() {
  const std::vector<debug::Effect::Run>& written = debugger_->effect().written;
  if (!written.empty() && debug::is_programmable(written.front().place.memory.space))
    buffer.reveal(written.front().place);
}

void Session::go_to_core(CoreSlot core) {
  const Cycles time = debugger_->time();
  if (const std::optional<Ordinal> ordinal = debugger_->timeline().latest(core, std::nullopt, time))
    go_to(*ordinal, time);
}

void Session::go_to_line() {
  const uint64_t before = moves_;
  run(RunTarget::Line, Direction::Forward);
  if (moves_ == before) run(RunTarget::Line, Direction::Back);
}

void Session::go_or_say(std::optional<Ordinal> ordinal, const char* missing, Direction direction) {
  if (ordinal) return go_to(*ordinal);
  notice = {fmt::format("There is no {} {}", direction == Direction::Forward ? "later" : "earlier", missing)};
}

void Session::step(debug::Stride by, Direction direction) {
  constexpr EnumArray<debug::Stride, const char*> kMissing{
      {"line on this core", "instruction", "instruction on this pipe", "instruction on this core"}};
  if (debugger_->step_inside(by, direction)) return cursor_moved();
  const std::optional<Ordinal> next = debug::step(catalog(), debugger_->cursor(), by, direction);
  go_or_say(next, kMissing[by], direction);
  if (next && debugger_->step_inside(by, direction)) cursor_moved();
}

void Session::step_out(Direction direction) {
  const size_t depth = catalog().sources.site(debugger_->current().time.site).calls.size();
  go_or_say(debug::step_over(catalog(), debugger_->cursor(), std::max<size_t>(depth, 2) - 1, direction),
            "line on this core", direction);
}

void Session::run(RunTarget target, Direction direction) {
  const Ordinal from = debugger_->cursor();
  if (target == RunTarget::Flag) {
    return go_or_say(debug::next_flag_event(catalog(), from, direction), "set or wait on this core", direction);
  }
  if (target == RunTarget::Finding) {
    const std::optional<debug::PartyStop> stop = debug::next_finding(catalog(), from, direction);
    return stop ? show_finding(stop->finding, stop->party) : go_or_say(std::nullopt, "finding", direction);
  }
  const std::vector<debug::Breakpoint> stops =
      target == RunTarget::Line ? std::vector<debug::Breakpoint>{debug::LineBreak{line}} : breakpoints;
  if (debugger_->run_inside(stops, direction)) return cursor_moved();
  if (const std::optional<debug::Stop> hit = debug::next_stop(*debugger_, stops, from, direction)) {
    go_to(hit->at);
    enter_line_of(stops[hit->breakpoint], direction);
    notice = {"Stopped: " + debug::describe(catalog(), stops[hit->breakpoint])};
    if (!hit->problem.empty()) notice = {"The condition fails: " + hit->problem, true};
  } else if (target == RunTarget::Line) {
    go_or_say(std::nullopt, "instruction from the selected line", direction);
  } else {
    const bool forward = direction == Direction::Forward;
    go_to(forward ? catalog().entries.size() - 1 : 0);
    notice = {fmt::format("{} the {} of the trace",
                          stops.empty() ? "With no breakpoints set, this is" : "No breakpoint was met before",
                          forward ? "end" : "start")};
  }
}

void Session::find(Direction direction) {
  if (search() == nullptr) return;
  const std::optional<Ordinal> found = search_->next(debugger_->cursor(), direction);
  found ? go_to(*found) : static_cast<void>(notice = {"Nothing in this launch matches"});
}

void Session::show_finding(size_t index, size_t party) {
  finding_ = index;
  ++findings_shown_;
  finding_is_new = true;
  show(Tab::Findings);
  const Finding& shown = *finding();
  skipped_sets_ = debug::skipped_sets(catalog(), shown);
  if (party >= shown.parties.size()) return;
  // A party on the host has no instruction, and then any other party's will do.
  std::optional<Ordinal> at = catalog().ordinal_of(shown, shown.parties[party]);
  for (size_t other = 0; !at && party == 0 && other < shown.parties.size(); ++other)
    at = catalog().ordinal_of(shown, shown.parties[other]);
  const debug::SourceLine source = catalog().sources.site(shown.parties[party].site).line();
  if (at) go_to(*at);
  if (at) enter_line_of(debug::LineBreak{source}, Direction::Forward);
  if (source.number != 0) line = source;
  if (shown.parties[party].core && catalog().launch_numbered(shown.launch) == nullptr) {
    notice = {fmt::format("Launch {} is not in this trace", shown.launch)};
  }
  if (shown.kind == FindingKind::Deadlock) show(Tab::Pipes);
  if (const std::optional<debug::Place> place = finding_place()) reveal(*place);
}

std::optional<debug::Place> Session::finding_place() const {
  const Finding* shown = finding();
  if (shown == nullptr || !shown->bytes) return std::nullopt;
  const auto [space, begin, end] = *shown->bytes;
  if (space == Space::GM) return debug::Place{{}, {begin, end}};
  // The memory may be that of either party, or the L1 of their group.
  const Generation& generation = debugger_->trace().chip().generation;
  std::optional<debug::Place> place;
  for (const Party& party : shown->parties) {
    if (!party.core) continue;
    if (is_peer(space) || generation.cores[party.core->kind].spaces.contains(space)) {
      return debug::Place{debug::memory_of(space, *party.core, generation), {begin, end}};
    }
    if (space == Space::L1) place = {debug::memory_of(Space::AIC_L1, *party.core, generation), {begin, end}};
  }
  return place;
}

void Session::reveal(const debug::Place& place) {
  buffer.reveal(place);
  show(Tab::Buffers);
}

void Session::show_output() {
  const debug::Launch& launch = debugger_->launch();
  const auto writes =
      catalog().writes.between({}, debug::When::before(launch.first), debug::When::after(launch.end - 1));
  writes.empty() ? buffer.open(debug::Memory{}) : reveal({{}, writes.back().hull()});
  buffer.to_reveal.reset();
}

void Session::select(const Element& element) {
  if (!debugger_->holds(element.place)) return;
  selected_ = element;
  history_.reset();
  follow = false;
  show(Tab::History);
}

void Session::deselect() {
  selected_.reset();
  history_.reset();
}

History* Session::history() {
  constexpr size_t kFirstSources = 8;
  constexpr size_t kWritesEachWay = 4;
  if (!history_ && selected_) {
    history_ = {{debug::origin_of(*debugger_, selected_->place, selected_->type)},
                debug::history_of(*debugger_, selected_->place, selected_->type, kWritesEachWay)};
    debug::grow(*debugger_, history_->origins, kFirstSources);
  }
  return history_ ? &*history_ : nullptr;
}

void Session::go_keeping_history(Ordinal ordinal) {
  std::optional<History> kept = std::exchange(history_, std::nullopt);
  go_to(ordinal);
  history_ = std::move(kept);
}

void Session::go_to_origin(const debug::Origin& origin) {
  const Element element{origin.place, origin.value.type};
  const debug::Write* writer = origin.writer;
  const bool by_instruction = writer != nullptr && writer->instruction();
  const Ordinal at = by_instruction ? *writer->instruction() : origin.when.instruction();
  std::optional<History> kept = std::exchange(history_, std::nullopt);
  go_to(at);
  if (by_instruction && debugger_->at_function()) {
    debugger_->enter_store(writer->pattern->site, origin.place);
    cursor_moved();
  }
  history_ = std::move(kept);
  if (writer != nullptr && catalog().sources.site(writer->pattern->site).line().number != 0) {
    line = catalog().sources.site(writer->pattern->site).line();
  }
  if (!debugger_->holds(element.place)) return;
  buffer.reveal(element.place);
  selected_ = element;
}

bool Session::attempt(const std::function<void()>& action) {
  try {
    notice = {};
    action();
    return true;
  } catch (const std::exception& error) {
    notice = {error.what(), true};
    return false;
  }
}

bool Session::open_address(const std::string& text) {
  return attempt([&] {
    const Ordinal before = debugger_->cursor();
    debug::move_to_scope_of(*debugger_, debugger_->current().core(), text);
    if (debugger_->cursor() != before) {
      cursor_moved();
      notice = {"The cursor has gone to where that tensor is in scope"};
    }
    const debug::Address address = debug::parse_address(*debugger_, debugger_->current().core(), text);
    follow = false;
    buffer.open(address.region);
    if (!address.offset) return;
    const debug::Matrix matrix = buffer.matrix();
    buffer.to_reveal = address.offset;
    select({matrix.place_of(matrix.index_of_byte(*address.offset)), matrix.type});
  });
}

bool Session::compare_with(const std::string& file) {
  return attempt([&] {
    if (!buffer.region()) throw std::invalid_argument("there is no buffer to compare");
    buffer.compare_with(compared_file = file);
    follow = false;
    deselect();
    show(Tab::Buffers);
    select_next_difference();
  });
}

bool Session::save_to(const std::string& file) {
  return attempt([&] {
    buffer.save_to(file);
    const debug::Place& place = buffer.region()->place();
    const bool lacks_some = debugger_->marks(place).states.unrecorded.any(place.bytes);
    notice = {
        fmt::format("Saved {} to {}. {}", buffer.region()->name, file, lacks_some ? debug::kUnrecordedCaveat : "")};
  });
}

void Session::select_next_difference() {
  const debug::Matrix matrix = buffer.matrix();
  debug::Matrix::Cell after{0, -1};
  if (selected_ && selected_->place.meets(matrix.place)) {
    after = matrix.cell_of(matrix.index_of_byte(selected_->place.bytes.begin)).value_or(after);
  }
  const std::optional<debug::Matrix::Cell> cell = buffer.expectation()->next_difference(matrix, buffer.bytes(), after);
  if (!cell) return;
  const debug::Place place = matrix.place_of(*matrix.index_at(cell->row, cell->column));
  select({place, matrix.type});
  buffer.to_reveal = place.bytes.begin;
}

bool Session::has(const debug::Breakpoint& breakpoint) const {
  return std::find(breakpoints.begin(), breakpoints.end(), breakpoint) != breakpoints.end();
}

void Session::toggle(const debug::Breakpoint& breakpoint) {
  if (std::erase(breakpoints, breakpoint) != 0) return;
  breakpoints.push_back(breakpoint);
  run_target = RunTarget::Breakpoint;
  notice = {debug::describe(catalog(), breakpoint) + ": F5 runs to the next, and Shift+F5 back to the last"};
}

std::optional<debug::Watch> Session::watch() const {
  if (!buffer.region()) return std::nullopt;
  if (!selected_ || !selected_->place.meets(buffer.region()->place()))
    return debug::Watch{buffer.region()->place(), buffer.region()->name};
  return debug::Watch{selected_->place,
                      debugger_->regions().element_name(selected_->place, selected_->type, debugger_->cursor())};
}

void Session::edit_line() {
  if (line.number != 0) attempt([&] { open_in_editor(catalog().sources.files()[line.file].name, line.number); });
}

std::string Session::short_name(debug::SourceLine place) const {
  return place.number != 0 && place.file == line.file ? fmt::format("line {}", place.number)
                                                      : catalog().sources.name(place);
}

void Session::set_search(const std::string& text) {
  search_text_ = text;
  search_.reset();
}

const debug::Search* Session::search() {
  if (search_text_.empty()) return nullptr;
  if (!search_ || &search_->launch() != &debugger_->launch())
    search_.emplace(catalog(), debugger_->launch(), search_text_);
  return &*search_;
}

}  // namespace ascemu::gui
