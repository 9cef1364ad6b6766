#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "emu/system/host_clocks.h"
#include "emu/system/host_findings.h"
#include "emu/system/range_set.h"

namespace ascemu {

// A launch, a copy, a fill or a free.
struct HostWork {
  Epoch epoch;
  SiteId site = 0;
  // "kernel add", "the copy".
  std::string name;
  // Otherwise the host thread does it at once.
  bool on_stream = false;
};

// What it does to one allocation.
struct HostAccess {
  // Where the allocation starts: an offset in GM, or the address of pinned memory. `bytes` count in the same way.
  int64_t allocation = 0;
  bool in_gm = true;
  // "argument 'x'", if a launch knows it by a name.
  std::string name;
  Use use = Use::Read;
  RangeSet bytes;
  // It frees the allocation, which counts as a write.
  bool frees = false;
};

// Finds work that touches the same bytes as other work that it does not come after, and barriers that another launch
// can keep from completing.
class HostRaces {
 public:
  HostRaces(const HostClocks& clocks, HostFindings& findings) : clocks_(clocks), findings_(findings) {}

  // For the newest work of its timeline.
  void check(const HostWork& work, std::vector<HostAccess> accesses);
  // `barrier` is where the kernel waits for all of its cores without batch mode, if it does.
  void check_launch(const HostWork& work, std::optional<SiteId> barrier);
  // After the host has waited.
  void forget_what_all_know();

 private:
  struct Past {
    std::shared_ptr<const HostWork> work;
    HostAccess access;
    RangeSet::Range hull;
  };
  // By where they begin. An access replaces an equal one.
  using OfOneWidth = std::multimap<int64_t, Past>;
  // Of one timeline and allocation, by the power of two that their hulls fit in. A search must look back by that much,
  // so one wide access does not slow the search among many narrow ones.
  using Accesses = std::map<int64_t, OfOneWidth>;
  // Pinned addresses are negated, to tell them from offsets.
  using AllocationKey = int64_t;
  struct History {
    uint64_t last_tick = 0;
    std::unordered_map<AllocationKey, Accesses> by_allocation;
    std::optional<HostWork> last_launch;
    std::optional<std::pair<HostWork, SiteId>> last_barrier;
  };
  struct Conflict {
    const Past* past = nullptr;
    const HostAccess* access = nullptr;
    RangeSet::Range bytes;
  };

  static AllocationKey key_of(const HostAccess& it) { return it.in_gm ? it.allocation : -it.allocation; }
  static void find_latest(const History& history, uint64_t after, const HostAccess& access, Conflict& latest);
  void remember(const HostWork& work, std::vector<HostAccess> accesses);
  void report_race(const HostWork& work, const Conflict& conflict);
  void report_barrier(const HostWork& launch, SiteId barrier, const HostWork& other);

  const HostClocks& clocks_;
  HostFindings& findings_;
  std::map<Timeline, History> histories_;
};

}  // namespace ascemu
