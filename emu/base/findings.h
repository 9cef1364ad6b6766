#pragma once

#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "emu/base/finding.h"

namespace ascemu {

// Collects findings from any thread. Those of one kind at the same sites become one with a count, and the one that is
// kept, like the order of the list, does not depend on which thread came first.
class Findings {
 public:
  void set_launch(uint32_t launch) { launch_ = launch; }
  void add(Finding finding);
  // Adds parties to the finding whose first party is this instruction.
  void add_history(StepId step, const std::vector<Party>& parties);
  std::vector<Finding> list() const;

 private:
  using Key = std::tuple<FindingKind, Severity, SiteId, SiteId>;

  mutable std::mutex mutex_;
  uint32_t launch_ = 0;
  std::map<Key, Finding> findings_;
};

}  // namespace ascemu
