#pragma once

#include <string>
#include <vector>

#include "emu/analysis/debug/catalog.h"

namespace ascemu::debug {

struct SkippedSet {
  SourceLine line;
  std::string label;
  // The last time that it did run, if it ever did.
  std::optional<Ordinal> last;
};

// For a deadlock at a wait that no set is on its way to: the lines that would have raised its flag.
std::vector<SkippedSet> skipped_sets(const Catalog& catalog, const Finding& finding);

}  // namespace ascemu::debug
