#pragma once

#include <algorithm>
#include <array>
#include <list>
#include <vector>

#include "emu/base/ids.h"
#include "emu/execute/insn.h"
#include "isa/model/insn/sync.h"

namespace ascemu {

// A value for each event flag of a core, the private ones included.
template <class Value>
class FlagArray {
 public:
  // A kernel uses few pairs of pipes, so each gets its values at its first use, which moves those of the others.
  Value& operator[](const Flag& flag) {
    uint16_t& first = firsts_[flag.from][flag.to];
    if (first == 0) [[unlikely]]
      first = add_pair();
    return values_[first + slot(flag)];
  }
  const Value& operator[](const Flag& flag) const { return values_[firsts_[flag.from][flag.to] + slot(flag)]; }

  void clear() {
    firsts_ = {};
    values_.resize(kIds);
  }

  // Calls visit(flag, value) for each flag that a kernel can name.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const Pipe from : kAll<Pipe>) {
      for (const Pipe to : kAll<Pipe>) {
        for (int32_t id = 0; id < static_cast<int32_t>(kEventIds); ++id) {
          const Flag flag{from, to, id};
          visit(flag, (*this)[flag]);
        }
      }
    }
  }

 private:
  static constexpr size_t kIds = kEventIds + kPrivateEventIds;
  static size_t slot(const Flag& flag) { return flag.id < 0 ? kEventIds + (flag.id - kPrivateEventId) : flag.id; }
  [[gnu::noinline]] uint16_t add_pair() {
    values_.resize(values_.size() + kIds);
    return values_.size() - kIds;
  }

  // The first few stand for every pair that has none.
  std::vector<Value> values_ = std::vector<Value>(kIds);
  EnumArray<Pipe, EnumArray<Pipe, uint16_t>> firsts_;
};

// A flag that is used rightly has only one set to take.
template <class Set>
void take_oldest(std::vector<Set>& raised) {
  if (raised.size() > 1) [[unlikely]]
    std::rotate(raised.begin(), raised.begin() + 1, raised.end());
  raised.pop_back();
}

// An executed set that no wait has consumed yet.
struct RaisedSet {
  StepId step;
  SiteId site = 0;
  Pipe pipe = Pipe::S;
};

// Sets and waits pair up in order. A flag counts its sets, so that a double set, which the checker reports, does not
// also hang the run.
struct EventFlag {
  std::vector<RaisedSet> raised;
  uint64_t waits = 0;

  void raise(StepId step, SiteId site, Pipe pipe) {
    // Filled in place: copying a temporary would stall on its narrow stores.
    RaisedSet& set = raised.emplace_back();
    set.step.core = step.core;
    set.step.index = step.index;
    set.site = site;
    set.pipe = pipe;
  }
  StepId consume() {
    const StepId set = raised.front().step;
    take_oldest(raised);
    ++waits;
    return set;
  }
};

struct CrossCounter {
  // One entry per increment: the sets that together caused it.
  std::list<std::vector<RaisedSet>> raised;
  uint64_t waits = 0;
};

// Releases take effect in the order of issue.
struct MutexState {
  // The indices of those that are still queued.
  std::vector<uint64_t> pending;
  uint64_t last_release = 0;
};

// The call, if it has to wait for the releases that were issued before it.
inline const MutexCall* awaited_mutex(const Insn& insn) {
  if (const auto* get = insn.as<GetMutex>()) return get->blocking ? get : nullptr;
  return insn.as<ReleaseMutex>();
}

// "3", or "19 of mode 4".
inline std::string cross_flag_name(uint32_t counter) {
  return counter < kCrossCoreIds ? std::to_string(counter) : std::to_string(counter - kCrossCoreIds) + " of mode 4";
}

// "MTE2_V id 0".
inline std::string flag_name(const Flag& flag) {
  return std::string(name_of(flag.from)) + "_" + name_of(flag.to) + " id " + std::to_string(flag.id);
}

}  // namespace ascemu
