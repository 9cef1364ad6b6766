#pragma once

#include <map>
#include <optional>
#include <vector>

#include "emu/machine/observer.h"
#include "emu/system/host_races.h"
#include "emu/system/scattered_bytes.h"

namespace ascemu {

// What the last launch did that matters to the work around it.
class LaunchFootprint final : public Observer {
 public:
  std::vector<HostAccess> accesses(const Machine& machine) const;
  // Where it waited for cores of other groups, in hardware.
  std::optional<SiteId> barrier() const;

  void launch_begin(const Machine& machine) override;
  void after(const Step& step, const Core& core) override;
  bool needs_every_step() const override { return false; }

 private:
  static constexpr Use kUses[] = {Use::Read, Use::Write, Use::Atomic};

  struct alignas(64) OfCore {
    RangeSet by_use[std::size(kUses)];
    std::optional<SiteId> barrier;
  };

  void add_threads(const Footprint& touched, const Machine& machine);

  std::vector<OfCore> cores_;
  // By allocation. All cores share these, since none runs beside a SIMT function.
  std::map<int64_t, ScatteredBytes> of_threads_[std::size(kUses)];
};

}  // namespace ascemu
