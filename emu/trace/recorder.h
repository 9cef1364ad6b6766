#pragma once

#include <map>
#include <optional>

#include "emu/machine/observer.h"
#include "emu/trace/launch_filter.h"
#include "emu/trace/trace_writer.h"
#include "emu/trace/unknown_lines.h"

namespace ascemu {

struct RecordOptions {
  std::string path;
  RunRecord run;
  LaunchFilter filter;
  // With a closing slash. Source files below it are named without it.
  std::string folder;
};

// Writes what a machine does to a trace. It must observe the machine from the start. Bytes that came from the host or
// from a launch that is left out are stored only when a recorded launch first needs them.
class Recorder final : public Observer {
 public:
  // Throws TraceError if the file cannot be begun.
  Recorder(RecordOptions options, const SiteTable& sites, const Sources& sources);

  // Numbers the next launch, as if those before it had been left out.
  void skip_to_launch(uint32_t number) { launches_run_ = std::max(launches_run_, number); }
  uint32_t launches_recorded() const { return launches_recorded_; }
  void add_expected(ExpectedRecord record, std::string_view bytes);
  // The variables and the expected values of another trace of the same run.
  void copy_annotations(const ChunkReader& file);
  // A failure to write does not stop the run. It ends the recording, and is thrown from here as a TraceError.
  void close(std::vector<Finding> findings, std::vector<Finding> suppressed = {});

  bool serial() const override { return true; }
  void host(const HostEvent& event, const Machine& machine) override;
  void launch_begin(const Machine& machine) override;
  void block_begin(const Core& core) override;
  void issued(const Step& step, const Core& core) override;
  void rejected(const Step& step, const Core& core) override;
  void before(const Step& step, const Core& core) override;
  void after(const Step& step, const Core& core) override;
  void block_end(const Core& core) override;
  void round_end(const Machine& machine) override;
  void launch_end(const Machine& machine, LaunchEnd end) override;

 private:
  enum class Phase : uint8_t { Host, Recording, Skipping };

  template <class Action>
  void write(Action&& action);
  void record_host(const HostEvent& event);
  void store_needed(const Step& step, const Core& core, bool executing);
  void store_unknown(const Core& core, Space space, int64_t begin, int64_t end);
  void note_skipped_writes(const Step& step, const Machine& machine);

  LaunchFilter filter_;
  std::optional<TraceWriter> writer_;
  std::string failure_;
  Phase phase_ = Phase::Host;
  uint32_t launches_run_ = 0;
  uint32_t launches_recorded_ = 0;
  // The number of the launch that would follow the last recorded one.
  uint32_t next_in_line_ = 0;
  uint64_t digest_ = 0;
  UnknownLines unknown_;
  bool on_chip_unknown_ = false;
  // By allocation, what the launch that is being left out has written, from first byte to last.
  std::map<int64_t, std::pair<int64_t, int64_t>> skipped_writes_;
};

}  // namespace ascemu
