#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "emu/machine/flags.h"

namespace ascemu {

class Core;

// The cores that must all set a cross-core flag, and those whose counters then rise.
struct Meeting {
  std::vector<CoreSlot> senders;
  std::vector<CoreSlot> receivers;
  // Which of the receivers' counters.
  uint32_t counter = 0;
};

Meeting meeting_of(const CrossSet& set, const Core& sender);

// Cross-core sets on their way. The n-th sets of all the senders make the n-th increment.
class CrossSignals {
 public:
  struct Key {
    CrossMode mode;
    uint32_t id;
    CoreSlot first_sender;

    auto operator<=>(const Key&) const = default;
  };
  struct Gathering {
    Meeting meeting;
    // For each sender, its sets that still lack the others'.
    std::vector<std::deque<RaisedSet>> arrived;
    size_t present = 0;
  };

  // Takes what the cores have sent, in canonical order.
  void deliver(std::span<Core* const> cores);
  const std::map<Key, Gathering>& gatherings() const { return gatherings_; }

 private:
  std::map<Key, Gathering> gatherings_;
};

}  // namespace ascemu
