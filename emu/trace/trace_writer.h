#pragma once

#include <atomic>
#include <set>

#include "emu/report/sources.h"
#include "emu/trace/chunk_file.h"
#include "emu/trace/data_chunk.h"
#include "emu/trace/event_encoder.h"
#include "emu/trace/records.h"
#include "emu/trace/variable_encoder.h"

namespace ascemu {

// Streams a trace to its file, in an order in which any run of whole chunks from the start is a trace that plays.
// Throws TraceError.
class TraceWriter {
 public:
  // `folder` is left out of the names of the source files below it.
  TraceWriter(const std::string& path, RunRecord run, const SiteTable& sites, const Sources& sources,
              std::string folder);

  // For one event.
  EventEncoder& events() {
    if (events_.full()) flush();
    return events_;
  }
  // Sets `first_event`, and writes that event.
  void begin_launch(LaunchRecord launch);
  // For the launch that has begun last.
  void add_data(DataRange range);
  // As the kernel issues an instruction.
  void add_variables(const Step& step) {
    variables_.note(step, running_frames());
    if (variables_.full()) flush_variables();
  }
  void flush();
  void flush_variables();
  void write(ChunkKind kind, std::string_view bytes, uint32_t events = 0);
  // From a signal handler too: if that has cut a chunk short, the trace stays as if the run had been killed.
  void close(EndRecord end);

 private:
  void flush_events();
  void write_new_sites();
  std::string stored_name(const Frame& frame) const;
  static std::string without_folders(std::string function);

  ChunkWriter file_;
  std::atomic<int> writing_ = 0;
  EventEncoder events_;
  DataEncoder data_;
  VariableEncoder variables_;
  uint32_t launch_ = 0;
  uint64_t events_written_ = 0;

  const SiteTable& sites_;
  const Sources& sources_;
  std::string folder_;
  SiteId sites_written_ = 1;
  std::set<std::string> files_written_;
  // Looking up sites is slow, so it is first done after about a second's work, and then ever more rarely. Only a killed
  // run misses the last ones. Work is counted in bytes rather than timed, so that a run always gives the same file.
  uint64_t sites_due_at_ = uint64_t{1} << 29;
};

}  // namespace ascemu
