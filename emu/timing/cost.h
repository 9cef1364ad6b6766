#pragma once

#include <vector>

#include "emu/machine/observer.h"
#include "emu/timing/records.h"
#include "emu/timing/timing.h"
#include "isa/model/chip/timing.h"

namespace ascemu {

// Prices the steps of one core. A kind that it does not know is priced by its pipe and its footprint.
class CostModel {
 public:
  CostModel(const Chip& chip, CoreKind kind) : chip_(chip), table_(timing_of(chip)), kind_(kind) {}

  IssueRecord issue(const Step& step) const;
  // In the order of execution. Sets `traffic` to the accesses that reach L2.
  WorkRecord work(const Step& step, std::vector<Access>& traffic);
  SiteTraits traits(const Step& step, std::span<const Access> traffic) const;
  // The part of `work.cycles` that is not spread over the bytes of its traffic.
  float setup(Pipe pipe) const { return table_.pipes[pipe].setup; }

 private:
  double scalar_cycles(const Step& step, std::vector<Access>& traffic);
  double copy_cycles(const Step& step) const;
  bool in_data_cache(int64_t offset);

  const Chip& chip_;
  const TimingTable& table_;
  CoreKind kind_;
  // The GM line that each line of the scalar unit's cache holds.
  std::vector<int64_t> data_cache_;
};

}  // namespace ascemu
