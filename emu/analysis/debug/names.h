#pragma once

#include <strings.h>

#include <optional>
#include <stdexcept>
#include <string_view>

#include "emu/analysis/debug/debugger.h"

// What users type to name things. These throw std::invalid_argument, with a message that says what there is.

namespace ascemu::debug {

// The launch with that number in the run.
const Launch& parse_launch(const Catalog& catalog, uint32_t number);
CoreSlot parse_core(const Launch& launch, std::string_view text);
// "add.asc:31", or "31" for the file that the launch starts in.
SourceLine parse_line(const Catalog& catalog, const Launch& launch, std::string_view text);
// "start", "end", "aiv0:12" for an instruction, or "add.asc:31" for the first time that a line runs.
Ordinal parse_instruction(const Catalog& catalog, const Launch& launch, std::string_view text);
// Moves the cursor there, into a vector function if the line is in one. "aiv0:12/3" is the third instruction of one.
void move_to_named(Debugger& debugger, const Launch& launch, std::string_view text);

struct Address {
  // If the text names a bare address, the region around it, or else the rest of the memory.
  Region region;
  // From the start of the memory; nothing if the text names a whole region.
  std::optional<int64_t> offset;
};

// At the cursor: "z", "z[17]", "z[3,5]", "x_queue#1[8]" or "UB+0x400". On-chip names are looked up on `core`. An index
// counts elements of `type`, or of the region's own.
Address parse_address(Debugger& debugger, CoreId core, std::string_view text, std::optional<DType> type = std::nullopt);

// If an address names a tensor that is not in scope, moves the cursor to where it last was, on `core` if it ever is.
void move_to_scope_of(Debugger& debugger, CoreId core, std::string_view text);

// An address, or two with ".." between them, of which both belong to the range.
Place parse_range(Debugger& debugger, CoreId core, std::string_view text);
// "64x128", or "128" for as many rows as there are.
void parse_shape(std::string_view text, Matrix& matrix);

// By its name in any letter case.
template <class Enum>
Enum parse_enumerator(const std::string& option, const std::string& text) {
  std::string known;
  for (const Enum value : kAll<Enum>) {
    if (strcasecmp(name_of(value), text.c_str()) == 0) return value;
    known += (known.empty() ? "" : ", ") + std::string(name_of(value));
  }
  throw std::invalid_argument(option + " must be one of " + known + ", not " + text);
}

// Whether kernels can have tensors in it.
inline bool is_programmable(Space space) { return space != Space::SPR && space != Space::WORK && !is_peer(space); }
// All of an on-chip memory.
Region whole_memory(const Generation& generation, Memory memory);

}  // namespace ascemu::debug
