#pragma once

#include <memory>
#include <string>

#include "emu/analysis/debug/function_cursor.h"
#include "emu/analysis/debug/regions.h"
#include "emu/analysis/debug/replayer.h"
#include "emu/analysis/debug/timeline.h"
#include "emu/analysis/debug/variables.h"

namespace ascemu::debug {

// What is known about some bytes at the cursor, beside their values.
struct Marks {
  ByteStates states;
  // By the instruction at the cursor.
  ByteMarks written;
  ByteMarks changed;
};

// A trace with a cursor. The cursor is on an instruction, and the machine is as the recorded run left it after that
// instruction. What the pipes are doing comes from the timing pass, at `time()`.
class Debugger {
 public:
  // Opens at the first error or warning, or else at the last write to GM. Throws TraceError and Cancelled.
  explicit Debugger(const std::string& path, const PlayOptions& options = {}, const Progress& progress = {});

  const Trace& trace() const { return trace_; }
  const Catalog& catalog() const { return catalog_; }
  const RegionFinder& regions() const { return regions_; }

  Ordinal cursor() const { return cursor_; }
  Instruction current() const { return catalog_.at(cursor_, launch()); }
  const Launch& launch() const { return timeline_->launch(); }
  const Timeline& timeline() const { return *timeline_; }
  Cycles time() const { return time_; }
  // Where the instruction at the cursor comes from.
  SiteId site() const { return inside_ ? inside_->current().site : current().time.site; }
  SourceLine line() const { return catalog_.sources.site(site()).line(); }
  // The time is that at which the instruction begins, unless another is given.
  void move_to(Ordinal ordinal, std::optional<Cycles> time = std::nullopt);

  // Whether the cursor is on a vector function, or a phase of a SIMT function, that can be stepped into.
  bool at_function() const;
  // Null unless the cursor is inside it. `bytes` and `marks` then give UB as it is there. `move_to` leaves it.
  const FunctionCursor* inside() const { return inside_ ? &*inside_ : nullptr; }
  // To one of its instructions, counted from 0.
  void enter(size_t index) { open_function().move_to(index); }
  // To the first or last of its instructions that a line makes. False if there is none.
  bool enter_line(SourceLine line, Direction direction);
  // From inside it, to the nearest instruction on the line of any breakpoint. False if there is none.
  bool run_inside(std::span<const Breakpoint> breakpoints, Direction direction);
  // To the store that leaves a place as the function does.
  void enter_store(SiteId site, const Place& place);
  // A step by line or by instruction, if it stays inside the function. One by instruction also enters it.
  bool step_inside(Stride stride, Direction direction);

  const Effect& effect() const { return effect_; }
  const Machine& machine() const { return replayer_.machine(); }
  const Core& core(CoreId id) { return replayer_.core(id); }
  // Whether all of a place exists at the cursor.
  bool holds(const Place& place);
  // For a place that `holds`.
  const std::byte* bytes(const Place& place);
  // The same, but inside a vector function they are as it will leave them.
  const std::byte* final_bytes(const Place& place) { return replayer_.base(place.memory) + place.bytes.begin; }
  Marks marks(const Place& place);

  // What they point to in GM and UB is as it is after that instruction.
  Variables variables();
  Variables variables_at(Ordinal ordinal, std::optional<SiteId> site = std::nullopt);

  // Lends out the machine to look at other instructions, and then puts it back at the cursor.
  void look_around(const std::function<void(Replayer&)>& look);

 private:
  FunctionCursor& open_function();
  bool is_function_ub(Memory memory) const { return inside_ && memory == Memory{Space::UB, current().core()}; }
  Marks marks_inside(const Place& place);

  Trace trace_;
  Catalog catalog_;
  Replayer replayer_;
  RegionFinder regions_{catalog_};
  std::optional<Timeline> timeline_;
  Ordinal cursor_ = 0;
  Cycles time_ = 0;
  Effect effect_;
  std::optional<FunctionCursor> inside_;
};

}  // namespace ascemu::debug
