#pragma once

#include <memory>

#include "emu/api/process/options.h"
#include "emu/machine/machine.h"
#include "emu/report/sources.h"

namespace ascemu {

class Recorder;

// The --record file of a run, if it has one.
class Recording {
 public:
  Recording(const RunOptions& options, Machine& machine, const SiteTable& sites);
  ~Recording();

  // Throws if the file cannot be begun.
  void begin();
  // A trace holds the launches of one process.
  void leave_to_another();
  void warn_if_left_out();
  // Returns false, having told the user, if the trace could not be written.
  bool close(std::vector<Finding> findings, std::vector<Finding> suppressed);

 private:
  const RunOptions& options_;
  Machine& machine_;
  const SiteTable& sites_;
  bool owes_warning_ = false;
  Sources sources_{Sources::Origin::Disk};
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace ascemu
