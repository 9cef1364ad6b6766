#pragma once

#include <optional>
#include <span>

#include "emu/report/sources.h"
#include "emu/trace/chunk_file.h"
#include "emu/trace/error.h"
#include "emu/trace/kind_map.h"
#include "emu/trace/records.h"
#include "emu/trace/variable_types.h"
#include "isa/model/chip/chip.h"

namespace ascemu {

// An open .atrace file. Opening reads only the small records; a Player reads events and data as it needs them, and
// several Players may share one Trace.
class Trace {
 public:
  struct EventChunk {
    Chunk chunk;
    uint64_t first_event = 0;
  };

  // Throws TraceError.
  explicit Trace(const std::string& path);

  const Chip& chip() const { return *chip_; }
  const RunRecord& run() const { return run_; }
  // The recorded launches, in order.
  std::span<const LaunchRecord> launches() const { return launches_; }
  // By its number in the run; null if it was not recorded.
  const LaunchRecord* launch_numbered(uint32_t number) const;
  // Whether the run had launches that the trace leaves out.
  bool filtered() const;
  uint64_t events() const { return events_; }
  const SiteTable& sites() const { return sites_; }
  const Sources& sources() const { return sources_; }
  // The findings of the run; nothing if it was killed.
  const std::optional<EndRecord>& end() const { return end_; }

  // By TypeId. A trace without variables has only void.
  const std::vector<VariableType>& variable_types() const { return variable_types_; }

  // For the Player.
  const ChunkReader& file() const { return file_; }
  const EventChunk& chunk_of(uint64_t event) const;
  std::span<const Chunk> data_of(size_t launch) const { return data_[launch]; }
  const Vocabulary& vocabulary() const { return vocabulary_; }

 private:
  void take_in(const Chunk& chunk);
  template <class Record>
  Record read_record(const Chunk& chunk);
  void add_sites(SitesRecord record);

  ChunkReader file_;
  RecordBudget budget_;
  RunRecord run_;
  const Chip* chip_ = nullptr;
  Vocabulary vocabulary_;
  std::vector<LaunchRecord> launches_;
  std::vector<std::vector<Chunk>> data_;
  std::vector<EventChunk> event_chunks_;
  uint64_t events_ = 0;
  SiteTable sites_;
  Sources sources_{Sources::Origin::Added};
  std::vector<VariableType> variable_types_{1};
  std::optional<EndRecord> end_;
};

}  // namespace ascemu
