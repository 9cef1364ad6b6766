#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>

#include "emu/analysis/debug/catalog.h"

// Where the cursor goes next. Each of these gives nothing if there is no such instruction in that direction.

namespace ascemu::debug {

enum class Direction : int8_t { Back = -1, Forward = 1 };

// Line: the next source line on this core. Instruction: the next of any core. Pipe and Core: the next of this one.
ASCEMU_ENUM(Stride, Line, Instruction, Pipe, Core)

std::optional<Ordinal> step(const Catalog& catalog, Ordinal from, Stride stride, Direction direction);
// These two see only the outermost `depth` calls of each stack, so that all that a line calls is part of it.
bool ends_outer_line(const Catalog& catalog, Ordinal at, size_t depth);
std::optional<Ordinal> step_over(const Catalog& catalog, Ordinal from, size_t depth, Direction direction);
// The last that a core has run by then, or else its first.
std::optional<Ordinal> latest_of_core(const Launch& launch, CoreSlot core, Ordinal at);
// A set or a wait on this core.
std::optional<Ordinal> next_flag_event(const Catalog& catalog, Ordinal from, Direction direction);
// Any party to any finding.
struct PartyStop {
  Ordinal at = 0;
  size_t finding = 0;
  size_t party = 0;
};
std::optional<PartyStop> next_finding(const Catalog& catalog, Ordinal from, Direction direction);

// Stops each time that a core comes to a line, or to a call that the line makes.
struct LineBreak {
  SourceLine line;
  // Only `next_stop` heeds these.
  std::optional<CoreId> core;
  uint32_t from_hit = 1;
  std::string condition;

  // "on aiv1 from 3 if tile == 2", with the parts that it has.
  std::string filter_text() const;
  bool operator==(const LineBreak& other) const { return line == other.line; }
};
// Stops at each instruction with this mnemonic, or from the API function of this name.
struct KindBreak {
  std::string name;
  bool operator==(const KindBreak&) const = default;
};
// Stops at the first NaN that each line writes in a launch.
struct NanBreak {
  bool operator==(const NanBreak&) const = default;
};
// Stops at each instruction that writes any of the bytes.
struct Watch {
  Place place;
  std::string name;
  bool operator==(const Watch& other) const { return place == other.place; }
};
using Breakpoint = std::variant<LineBreak, KindBreak, NanBreak, Watch>;

std::string describe(const Catalog& catalog, const Breakpoint& breakpoint);

struct Hit {
  Ordinal at = 0;
  // An index into the breakpoints.
  size_t breakpoint = 0;
};
std::optional<Hit> next_hit(const Catalog& catalog, Ordinal from, std::span<const Breakpoint> breakpoints,
                            Direction direction);

// The instructions of one launch whose mnemonic, API function, place or source text contains some text, in any letter
// case.
class Search {
 public:
  Search(const Catalog& catalog, const Launch& launch, std::string_view text);

  bool matches(const StepTime& step) const {
    return mnemonics_[step.mnemonic] || (step.site < sites_.size() && sites_[step.site]);
  }
  const Launch& launch() const { return launch_; }
  // Without markers.
  uint64_t count() const { return count_; }
  // Goes round from one end of the launch to the other.
  std::optional<Ordinal> next(Ordinal from, Direction direction) const;

 private:
  const Catalog& catalog_;
  const Launch& launch_;
  std::vector<bool> mnemonics_;
  std::vector<bool> sites_;
  uint64_t count_ = 0;
};

}  // namespace ascemu::debug
