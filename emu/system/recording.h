#pragma once

#include <memory>

#include "emu/machine/machine.h"
#include "emu/report/sources.h"
#include "emu/system/options.h"

namespace ascemu {

class Recorder;

// The --record file of a run, if it has one.
class Recording {
 public:
  // Throws if the file cannot be begun.
  Recording(const RunOptions& options, Machine& machine, const SiteTable& sites);
  ~Recording();

  // Returns false, having told the user, if the trace could not be written.
  bool close(std::vector<Finding> findings, std::vector<Finding> suppressed);

 private:
  const RunOptions& options_;
  Sources sources_{Sources::Origin::Disk};
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace ascemu
