#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "emu/base/findings.h"
#include "emu/machine/cross_signals.h"
#include "emu/machine/global_memory.h"
#include "emu/machine/observer.h"
#include "isa/model/chip/chip.h"

namespace ascemu {

// One chip: GM, the cores, and the signals between them. It is driven from outside, by the Scheduler or by a trace:
// begin_launch, then rounds of steps on the cores with end_round after each, then end_launch.
class Machine {
 public:
  Machine(const Chip& chip, Findings& findings);
  ~Machine();

  const Chip& chip() const { return chip_; }
  const GlobalMemory& gm() const { return gm_; }
  Findings& findings() const { return findings_; }

  void observe(Observer& observer);
  void stop_observing(const Observer& observer);
  void observe_only(Observer& observer);
  std::span<Observer* const> observers() const { return observers_; }
  // For tests, which hold the two paths against each other: no step then takes the short one.
  void forbid_short_path() { has_short_path_ = false; }
  bool has_short_path() const { return has_short_path_; }
  // Those of the first observer that has any.
  std::vector<OldBytes> doubts(const PendingRead& read, const Core& core) const {
    for (const Observer* observer : observers_) {
      if (std::vector<OldBytes> old = observer->doubts(read, core); !old.empty()) return old;
    }
    return {};
  }
  // Where the text that kernels print goes. By default it is dropped.
  void print_to(std::function<void(std::string_view)> output) { output_ = std::move(output); }

  // Returns false, and does nothing, if the event's range is not allocated, or not free to allocate.
  bool apply(const HostEvent& event);

  // Why the chip cannot run such a launch; empty if it can.
  std::string refusal_of(const LaunchInfo& launch) const;
  void begin_launch(LaunchInfo launch);
  // Delivers the signals of this round.
  void end_round();
  void end_launch(LaunchEnd end);

  // The current or last launch.
  const LaunchInfo& launch() const { return launch_; }
  uint32_t launches_begun() const { return launches_begun_; }
  // Its cores, by slot. Group g runs blocks g, g + groups(), and so on.
  std::span<Core* const> cores() const { return cores_; }
  uint32_t groups() const { return groups_; }
  uint32_t group_of(CoreSlot slot) const { return slot / (launch_.cube_ratio + launch_.vector_ratio); }
  // The core of this launch whose memory `visitor` calls `peer`, if there is one.
  const Core* owner_of(Space peer, const Core& visitor) const;
  // The cores of a group can write one another's memories, so they never run at the same time.
  bool groups_share_memory() const { return chip_.generation.linked_cores && launch_.cube_ratio != 0; }
  uint64_t executed() const;
  const CrossSignals& signals() const { return signals_; }
  CrossSignals& signals() { return signals_; }
  // Rises at the end of each round in which a core changed GM.
  uint64_t gm_epoch() const { return gm_epoch_; }

  // Cores come into being on first use, and keep their memories and registers between launches.
  Core& core(CoreId id);

  // All of the machine but its cores and the bytes in GM. It can be given back to the machine that it came from.
  struct Outline {
    std::map<int64_t, GlobalMemory::Allocation> allocations;
    LaunchInfo launch;
    uint32_t launches_begun = 0;
    uint32_t groups = 0;
    std::vector<Core*> cores;
    CrossSignals signals;
    uint64_t gm_epoch = 0;
  };
  Outline outline() const;
  void restore(const Outline& outline);

 private:
  friend class Core;

  void sort_observers();
  void link_memories();
  void flush_output(size_t least_bytes);

  const Chip& chip_;
  Findings& findings_;
  GlobalMemory gm_;
  std::vector<Observer*> observers_;
  // The one that takes steps at once, the others, and those of them that need every step.
  Observer* checker_ = nullptr;
  std::vector<Observer*> watchers_;
  std::vector<Observer*> close_watchers_;
  bool has_short_path_ = true;
  std::function<void(std::string_view)> output_;
  EnumArray<CoreKind, std::vector<std::unique_ptr<Core>>> physical_;
  LaunchInfo launch_;
  uint32_t launches_begun_ = 0;
  uint32_t groups_ = 0;
  std::vector<Core*> cores_;
  CrossSignals signals_;
  uint64_t gm_epoch_ = 0;
};

}  // namespace ascemu
