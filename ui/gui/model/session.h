#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "emu/analysis/debug/origins.h"
#include "emu/analysis/debug/skipped_sets.h"
#include "emu/analysis/debug/stepping.h"
#include "emu/analysis/debug/wrong_outputs.h"
#include "ui/gui/model/buffer_view.h"

namespace ascemu::gui {

using debug::Direction;
using debug::Ordinal;

ASCEMU_ENUM(RunTarget, Breakpoint, Flag, Finding, Line)
// The panels that share their place with others, in three groups.
ASCEMU_ENUM(Tab, Buffers, Registers, Statistics, Findings, Variables, Breakpoints, Instruction, Pipes, History)
// The parts of the window. The last three are those groups.
ASCEMU_ENUM(Area, Timeline, Source, Buffers, Findings, Instruction)

struct Element {
  debug::Place place;
  DType type = DType::U8;
};

// Where the selected element's value came from.
struct History {
  debug::OriginTree origins;
  std::vector<debug::Origin> writes;
};

// An open trace, and all that the panels share. It knows nothing of drawing.
class Session {
 public:
  explicit Session(std::unique_ptr<debug::Debugger> debugger);

  debug::Debugger& debugger() const { return *debugger_; }
  const debug::Catalog& catalog() const { return debugger_->catalog(); }
  // Rises with each move of the cursor.
  uint64_t moves() const { return moves_; }

  void go_to(Ordinal ordinal, std::optional<Cycles> time = std::nullopt);
  void go_to_core(CoreSlot core);
  // Throws std::invalid_argument.
  void go_to_named(const debug::Launch& launch, const std::string& text);
  // To an instruction of the vector function at the cursor.
  void enter(size_t index);
  // To the next time that the selected line runs, or else to the last.
  void go_to_line();
  void step(debug::Stride stride, Direction direction);
  // To the end of the line that has called this function.
  void step_out(Direction direction);
  void run(RunTarget target, Direction direction);
  void find(Direction direction);

  // Goes to one party of a finding, and has every panel show all of them.
  void show_finding(size_t finding, size_t party = 0);
  void hide_finding() { finding_.reset(); }
  // Null if none is shown.
  const Finding* finding() const { return finding_ ? &catalog().findings[*finding_] : nullptr; }
  std::optional<debug::Place> finding_place() const;
  // Rises each time that one is shown.
  uint64_t findings_shown() const { return findings_shown_; }
  // Of the finding that is shown.
  std::span<const debug::SkippedSet> skipped_sets() const {
    return finding_ ? skipped_sets_ : std::span<const debug::SkippedSet>();
  }
  const std::vector<debug::WrongOutput>& wrong_outputs() const { return wrong_outputs_; }
  // Compares it, and selects its worst element.
  void show_wrong_output(size_t index);

  // At the cursor.
  const debug::Variables& variables();
  const std::string& call_text();
  void open_tensor(const debug::Region& tensor);

  // These bring the buffer panel to the front, with a place or with the launch's output.
  void reveal(const debug::Place& place);
  void show_output();
  // Selects an element in the buffer panel, and shows its history.
  void select(const Element& element);
  void deselect();
  const std::optional<Element>& selected() const { return selected_; }
  // Null if nothing is selected. Going to a part of it leaves it as it is.
  History* history();
  void go_keeping_history(Ordinal ordinal);
  void go_to_origin(const debug::Origin& origin);

  // These put what goes wrong in `notice`, and then return false.
  bool attempt(const std::function<void()>& action);
  bool open_address(const std::string& text);
  bool compare_with(const std::string& file);
  bool save_to(const std::string& file);
  void select_next_difference();

  bool has(const debug::Breakpoint& breakpoint) const;
  void toggle(const debug::Breakpoint& breakpoint);
  // On the selected element, or else on the whole buffer.
  std::optional<debug::Watch> watch() const;

  void set_search(const std::string& text);
  // Null if there is no text.
  const debug::Search* search();

  // Opens the selected line in the user's editor.
  void edit_line();

  // "line 31" in the file that the source panel shows, and "add.h:31" elsewhere.
  std::string short_name(debug::SourceLine place) const;

  void show(Tab tab) { tabs_[group_of(tab)] = tab; }
  // The one that is in front in the group of `member`.
  Tab front_of(Tab member) const { return tabs_[group_of(member)]; }

  BufferView buffer;
  // The buffer panel goes to whatever the instruction at the cursor writes.
  bool follow = true;
  debug::Stride stride = debug::Stride::Line;
  RunTarget run_target = RunTarget::Breakpoint;
  std::vector<debug::Breakpoint> breakpoints;
  // The line that was clicked last, or else the cursor's. The source panel keeps it in view.
  debug::SourceLine line;
  // Dragged out on the timeline.
  std::optional<debug::Extent> range;
  // The one that has the whole window, if any.
  std::optional<Area> filling;
  // The last that the mouse was over.
  Area pointed_at = Area::Timeline;
  // The rows of the variables panel that the user has opened or closed.
  std::set<std::string> turned_rows;
  // The instruction panel shows the instruction beneath a call.
  bool shows_operands = false;
  std::string compared_file;
  // Those that differ from the text in the trace, as indices into SourceMap::files.
  std::set<uint32_t> changed_files;
  // What the last attempt to run it again said, if that made no trace.
  std::string build_errors;
  // The findings panel has yet to scroll to the one that is shown.
  bool finding_is_new = false;
  struct Notice {
    std::string text;
    bool is_error = false;
  } notice;

 private:
  static size_t group_of(Tab tab) { return tab < Tab::Findings ? 0 : tab < Tab::Instruction ? 1 : 2; }
  void go_or_say(std::optional<Ordinal> ordinal, const char* missing, Direction direction);
  void follow_instruction();
  // Brings all else up to date with the cursor.
  void cursor_moved();
  bool enter_line_of(const debug::Breakpoint& breakpoint, Direction direction);

  std::unique_ptr<debug::Debugger> debugger_;
  uint64_t moves_ = 1;
  bool was_inside_ = false;
  std::optional<size_t> finding_;
  uint64_t findings_shown_ = 0;
  std::vector<debug::SkippedSet> skipped_sets_;
  std::vector<debug::WrongOutput> wrong_outputs_;
  std::optional<debug::Variables> variables_;
  std::string call_text_;
  std::optional<Element> selected_;
  std::optional<History> history_;
  std::string search_text_;
  std::optional<debug::Search> search_;
  Tab tabs_[3] = {Tab::Buffers, Tab::Findings, Tab::Instruction};
};

}  // namespace ascemu::gui
