#pragma once

#include <string>
#include <vector>

#include "emu/analysis/debug/debugger.h"

// Where a value came from.

namespace ascemu::debug {

// An element as it was at some point, and what had put it there.
struct Origin {
  Place place;
  When when;
  Value value;
  bool undefined = false;
  // The trace lacks the value.
  bool unrecorded = false;
  // Null if nothing in the trace did.
  const Write* writer = nullptr;
  // "sum[0]", and "Muls(out, in, 0.5, 128)" or what else wrote it.
  std::string name;
  std::string author;
  // As a source: the operand that it was read through, and how many elements of that went into the result. Of several,
  // this is the first that is uninitialised or not finite, or else the first.
  std::string operand;
  // 0 stands for several, which came through the inner steps of one call.
  int64_t elements = 1;
  // If the scalar unit loaded it and an argument was computed from it: that load, and the argument's value.
  std::optional<Ordinal> load;
  std::string argument;

  // "1.5", "-23.2 (uninitialised)".
  std::string value_text() const;
};

// At the cursor. The place is one element.
Origin origin_of(Debugger& debugger, const Place& place, DType type);

struct OriginTree {
  Origin origin;
  // Whether `sources` has been looked for.
  bool followed = false;
  // What the writer read to make it, one for each operand.
  std::vector<OriginTree> sources;
};

// Follows sources, the nearest first, until the tree has gained `most` nodes or ends.
void grow(Debugger& debugger, OriginTree& tree, size_t most);

// The element as each write left it, oldest first: up to `each_way` writes on either side of the cursor.
std::vector<Origin> history_of(Debugger& debugger, const Place& place, DType type, size_t each_way);

}  // namespace ascemu::debug
