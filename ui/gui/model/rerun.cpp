#include "ui/gui/model/rerun.h"

#include <fmt/core.h>

#include <csignal>
#include <iomanip>
#include <sstream>
#include <thread>

#include "emu/analysis/debug/names.h"
#include "emu/base/exit_status.h"

namespace ascemu::gui {
namespace {

std::filesystem::file_time_type time_written(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::last_write_time(file, ignored);
}

// Where a line has gone in an edit, counted from 0. One that was itself changed stays among its neighbours.
size_t line_after_edit(const std::vector<std::string>& old, const std::vector<std::string>& fresh, size_t line) {
  const size_t head = std::mismatch(old.begin(), old.end(), fresh.begin(), fresh.end()).first - old.begin();
  const size_t tail =
      std::mismatch(old.rbegin(), old.rend() - head, fresh.rbegin(), fresh.rend() - head).first - old.rbegin();
  if (line < head || line >= old.size()) return line;
  if (line >= old.size() - tail) return line + fresh.size() - old.size();
  // The nearest line at or above it that both versions have just once.
  for (size_t above = line + 1; above-- > head;) {
    if (std::count(old.begin(), old.end(), old[above]) != 1 || std::count(fresh.begin(), fresh.end(), old[above]) != 1)
      continue;
    return std::find(fresh.begin(), fresh.end(), old[above]) - fresh.begin() + (line - above);
  }
  return line;
}

std::optional<debug::SourceLine> carried(const Session& old, const Session& fresh, debug::SourceLine line) {
  if (line.number == 0) return std::nullopt;
  const debug::SourceFile& before = old.catalog().sources.files()[line.file];
  const std::optional<uint32_t> file = fresh.catalog().sources.file_named(before.name);
  if (!file) return std::nullopt;
  const size_t number =
      line_after_edit(before.lines, fresh.catalog().sources.files()[*file].lines, line.number - 1) + 1;
  return debug::SourceLine{*file, static_cast<uint32_t>(number)};
}

// Where a core stops on a line in a launch, pass by pass.
std::vector<Ordinal> passes_of(const debug::Catalog& catalog, const debug::Launch& launch, CoreId core,
                               debug::SourceLine line) {
  const debug::Breakpoint breakpoint = debug::LineBreak{line};
  std::vector<Ordinal> passes;
  std::optional<debug::Hit> hit = debug::Hit{launch.first == 0 ? debug::kBeforeFirst : launch.first - 1};
  while ((hit = debug::next_hit(catalog, hit->at, {&breakpoint, 1}, Direction::Forward)) && hit->at < launch.end) {
    if (catalog.at(hit->at, launch).core() == core) passes.push_back(hit->at);
  }
  return passes;
}

void carry_cursor(const Session& old, Session& fresh) {
  const debug::Instruction step = old.debugger().current();
  const debug::SourceLine before = old.catalog().line_of(step);
  const std::optional<debug::SourceLine> line = carried(old, fresh, before);
  const debug::Launch* launch = fresh.catalog().launch_numbered(step.launch.number);
  if (!line || launch == nullptr) return;
  const std::vector<Ordinal> earlier = passes_of(old.catalog(), step.launch, step.core(), before);
  const std::vector<Ordinal> passes = passes_of(fresh.catalog(), *launch, step.core(), *line);
  const size_t pass = std::lower_bound(earlier.begin(), earlier.end(), step.ordinal) - earlier.begin();
  if (!passes.empty()) fresh.go_to(passes[std::min(pass, passes.size() - 1)]);
}

void carry_breakpoints(const Session& old, Session& fresh) {
  for (debug::Breakpoint breakpoint : old.breakpoints) {
    if (auto* on_line = std::get_if<debug::LineBreak>(&breakpoint)) {
      const std::optional<debug::SourceLine> line = carried(old, fresh, on_line->line);
      if (!line) continue;
      on_line->line = *line;
    } else if (auto* watch = std::get_if<debug::Watch>(&breakpoint)) {
      // If its name means nothing here, it stays on its bytes.
      fresh.attempt([&] {
        watch->place = debug::parse_range(
            fresh.debugger(),
            watch->place.memory.space == Space::GM ? fresh.debugger().current().core() : watch->place.memory.core,
            watch->name);
      });
    }
    if (!fresh.has(breakpoint)) fresh.breakpoints.push_back(breakpoint);
  }
}

}  // namespace

Rerun::Rerun(const std::vector<std::string>& command, const std::filesystem::path& trace)
    : trace_(trace),
      written_(time_written(trace)),
      child_(Command{.words = command, .errors = scratch_ / "errors"}),
      id_(child_.id()),
      exit_(std::async(std::launch::async, [this] { return child_.wait(); })) {}

Rerun::~Rerun() {
  if (!done()) kill(id_, SIGTERM);
}

bool Rerun::recorded() const { return exit_.get().status != kExitBadInput && time_written(trace_) != written_; }

void carry_over(Session& old, Session& fresh) {
  carry_cursor(old, fresh);
  carry_breakpoints(old, fresh);
  fresh.follow = old.follow;
  if (old.buffer.region() && !old.follow) {
    const debug::Region& region = *old.buffer.region();
    fresh.attempt([&] {
      fresh.buffer.open(debug::parse_address(fresh.debugger(), fresh.debugger().current().core(), region.name).region);
      if (old.buffer.expectation() != nullptr && !old.compared_file.empty())
        fresh.buffer.compare_with(fresh.compared_file = old.compared_file);
    });
  }
  fresh.deselect();
  if (const std::optional<debug::SourceLine> line = carried(old, fresh, old.line)) fresh.line = *line;
  for (const Tab tab : kAll<Tab>) fresh.show(old.front_of(tab));
  fresh.filling = old.filling;
  fresh.turned_rows = old.turned_rows;
  fresh.shows_operands = old.shows_operands;
  fresh.stride = old.stride;
  fresh.run_target = old.run_target;
  fresh.notice = {};
}

void open_in_editor(const std::string& file, uint32_t line) {
  const char* chosen = std::getenv("VISUAL");
  if (chosen == nullptr || *chosen == '\0') chosen = std::getenv("EDITOR");
  std::istringstream setting(chosen != nullptr ? chosen : "");
  std::vector<std::string> words;
  for (std::string word; setting >> std::quoted(word);) words.push_back(word);
  if (words.empty()) throw std::invalid_argument("set VISUAL or EDITOR to your editor, such as VISUAL=code");
  // In full, so that no name in a trace can pass for an option.
  const std::string path = std::filesystem::absolute(file);
  if (!std::filesystem::is_regular_file(path)) throw std::invalid_argument(path + " does not exist");
  const std::string editor = fmt::format(" {} ", std::filesystem::path(words.front()).filename().string());
  const auto is_among = [&editor](std::string_view names) { return names.find(editor) != names.npos; };
  if (is_among(" code code-insiders codium cursor ")) {
    words.insert(words.end(), {"--goto", fmt::format("{}:{}", path, line)});
  } else if (is_among(" subl zed hx ")) {
    words.push_back(fmt::format("{}:{}", path, line));
  } else if (is_among(" clion kate ")) {
    words.insert(words.end(), {"--line", std::to_string(line), path});
  } else {
    words.insert(words.end(), {fmt::format("+{}", line), path});
  }
  std::thread([editing = std::make_shared<Child>(Command{.words = words})] { editing->wait(); }).detach();
}

}  // namespace ascemu::gui
