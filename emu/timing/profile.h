#pragma once

#include <map>
#include <string>

#include "emu/base/sites.h"
#include "emu/report/sources.h"
#include "emu/timing/timer.h"

namespace ascemu {

// The estimate for one launch as a person reads it. Launches are numbered from 0.
std::string profile_text(const LaunchTiming& timing, uint32_t number, const SiteTable& sites, const Sources& sources);

// --profile: times each launch of a run, and describes it on standard error.
class Profiler {
 public:
  Profiler(Machine& machine, const SiteTable& sites);

  // Call once after each launch. Returns its estimated time in microseconds.
  double describe_launch();

 private:
  const SiteTable& sites_;
  Sources sources_{Sources::Origin::Disk};
  Timer timer_;
  uint32_t launches_ = 0;
  // The first launch of each kernel that took so many cycles. A repeat gets one line.
  std::map<std::pair<std::string, double>, uint32_t> described_;
};

}  // namespace ascemu
