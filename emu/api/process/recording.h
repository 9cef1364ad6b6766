#pragma once

#include <memory>

#include "emu/api/process/options.h"
#include "emu/api/process/reporter.h"
#include "emu/report/sources.h"
#include "emu/system/system.h"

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

// A trace of a part of a run, such as one test. It is made and used between the calls of its System.
class PartRecording {
 public:
  // Throws if the file cannot be begun.
  PartRecording(const std::string& file, const RunOptions& options, System& system, const Reporter& reporter);
  ~PartRecording();

  // After each call that may have had some.
  void note_findings();
  void stop();
  // Throws if the file could not be written.
  void close();

 private:
  using Key = std::tuple<FindingKind, Severity, SiteId, SiteId>;
  static Key key_of(const Finding& finding);

  Machine& machine_;
  const Reporter& reporter_;
  Sources sources_{Sources::Origin::Disk};
  std::unique_ptr<Recorder> recorder_;
  std::map<Key, uint64_t> earlier_counts_;
  // The first launch of this part that had each finding.
  std::map<Key, uint32_t> launches_;
};

}  // namespace ascemu
