#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "emu/timing/records.h"
#include "emu/timing/timing.h"

namespace ascemu {

// A time, and the stretch of work that it could not come before.
struct Moment {
  double time = 0;
  // When that stretch began, and where the ledger keeps it. Stretch 0 is the launch itself.
  double since = 0;
  uint64_t stretch = 0;
  CoreSlot core = 0;

  Moment operator+(double cycles) const { return {time + cycles, since, stretch, core}; }
};

inline const Moment& later(const Moment& one, const Moment& other) { return other.time > one.time ? other : one; }

// An issued step, on its way through a pipe.
struct Ticket {
  StepId id;
  IssueRecord record;
  Moment issued;
  EnumArray<Pipe, SiteTiming>* site = nullptr;
};

// Takes down what the simulation decides, and makes a LaunchTiming of it.
class Ledger {
 public:
  Ledger(std::span<const CoreRecords> cores, SpoolStore& store, bool keep_steps);

  CoreTiming& core(CoreSlot slot) { return result_.cores[slot]; }

  Ticket admit(StepId id, const IssueRecord& record);
  // Begins a stretch of work on `pipe`, for which `from` was the last thing to wait for. The result is the same time,
  // as part of the new stretch.
  Moment begin(const Ticket& ticket, Pipe pipe, const Moment& from);
  void charge_work(const Ticket& ticket, Pipe pipe, double cycles);
  void charge_waiting(const Ticket& ticket, double cycles) const {
    (*ticket.site)[ticket.record.pipe].waiting += cycles;
  }
  void place(const Ticket& ticket, double start, double end, StepId cause, StepTime::Fate fate);

  // `end` is when the last core finished.
  LaunchTiming close(const Moment& end);

 private:
  // Fields are differences where they can be, so that loops compress.
  struct Stretch {
    // The stretch before it, counted back from this one, and how long that had run when this one began.
    int64_t back = 0;
    float after = 0;
    SiteId site = 0;
    // Only if steps are kept.
    uint32_t index = 0;
    CoreSlot previous_core = 0;
    Pipe pipe = Pipe::S;
    bool launching = false;
  };

  void trace_critical_path(const Moment& end);

  SpoolStore& store_;
  bool keep_steps_;
  LaunchTiming result_;
  std::vector<Spool<Stretch>> stretches_;
  EnumArray<CoreKind, std::unordered_map<SiteId, EnumArray<Pipe, SiteTiming>>> sites_;
  std::unordered_map<const char*, uint16_t> mnemonics_;
};

}  // namespace ascemu
