#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "emu/analysis/debug/source_map.h"
#include "emu/analysis/debug/values.h"
#include "emu/analysis/debug/variable_log.h"
#include "emu/analysis/debug/write_log.h"
#include "emu/machine/global_memory.h"
#include "emu/timing/timing.h"
#include "isa/model/insn/marker.h"

namespace ascemu::debug {

ASCEMU_ENUM(Kind, Scalar, Vector, Cube, CopyIn, CopyOut, CubeLoad, Fixpipe, Set, Wait, Barrier, Marker)

constexpr Kind kind_of_work(Pipe pipe) {
  return EnumArray<Pipe, Kind>{
      {Kind::Scalar, Kind::Vector, Kind::Cube, Kind::CubeLoad, Kind::CopyIn, Kind::CopyOut, Kind::Fixpipe}}[pipe];
}

// Rejected: it breaks a rule, and stopped the launch. Pending: it was still in its queue when the launch ended.
enum class Fate : uint8_t { Executed, Rejected, Pending };

// What the debugger keeps of every instruction, beside its StepTime.
struct Entry {
  // How many of the trace's events have been played once it has had its turn.
  uint64_t position = 0;
  uint32_t index = 0;
  CoreSlot core = 0;
  Kind kind : 4 = Kind::Marker;
  Fate fate : 2 = Fate::Executed;
  // It is the first from its call stack, in its launch, to write a NaN.
  bool first_nan : 1 = false;
  // For a set or a wait: the event id or cross-core flag, as an index into Launch::flags.
  uint8_t flag = 0;

  StepId id() const { return {core, index}; }
};

// A buffer of a queue or a TBuf, during one block.
struct BufferLife {
  DefineBuffer buffer;
  SiteId site = 0;
  // It exists after the first of these, and no longer after the second.
  Ordinal defined = 0;
  Ordinal gone = kMostInstructions;
  std::optional<DType> type;
  std::vector<std::pair<Ordinal, QueueOp>> calls;
};

struct CoreCatalog {
  CoreId id;
  // By instruction index, less one.
  std::vector<Ordinal> ordinals;
  // In the order of their definition.
  std::vector<BufferLife> buffers;
};

// What the instructions of a launch tell about the data that starts at some address.
struct DataHint {
  std::optional<DType> type;
  Layout layout = Layout::ND;
  int64_t rows = 0;
  int64_t columns = 0;
};

struct Launch {
  // In the run.
  uint32_t number = 0;
  Ordinal first = 0;
  Ordinal end = 0;
  LaunchTiming timing;
  // By slot.
  std::vector<CoreCatalog> cores;
  // The live ones.
  std::vector<GlobalMemory::Allocation> allocations;
  // In GM by the start of the allocation. All cores of a kind share theirs.
  std::map<std::tuple<CoreKind, Space, int64_t>, DataHint> hints;
  // "MTE2_V id 0", "cross-core flag 3".
  std::vector<std::string> flags;

  const LaunchInfo& info() const { return timing.launch; }
  std::optional<CoreSlot> slot_of(CoreId core) const;
  std::optional<Ordinal> ordinal_of(StepId step) const;
  const DataHint* hint_at(Memory memory, int64_t offset) const;
};

// One instruction, as a view into the catalog.
struct Instruction {
  Ordinal ordinal;
  const Launch& launch;
  const Entry& entry;
  const StepTime& time;

  CoreId core() const { return launch.cores[entry.core].id; }
  const std::string& mnemonic() const { return launch.timing.mnemonics[time.mnemonic]; }
  // "aiv0:12", as `--at` takes it.
  std::string name() const { return core().name() + ":" + std::to_string(entry.index); }
  // The set that released it.
  std::optional<Ordinal> cause() const { return time.cause() ? launch.ordinal_of(*time.cause()) : std::nullopt; }
};

// Bytes that one launch writes, by where they begin.
struct Written {
  int64_t end = 0;
  const WritePattern* first = nullptr;
  Ordinal first_at = 0;
  // Empty until it is first needed.
  mutable std::string name;
};
using WrittenSpans = std::map<int64_t, Written>;

// All that one pass over a trace tells. It never changes afterwards.
struct Catalog {
  explicit Catalog(const Trace& trace) : sources(trace), variables(trace) {}

  SourceMap sources;
  VariableLog variables;
  // By ordinal.
  std::vector<Entry> entries;
  // Those that have instructions.
  std::vector<Launch> launches;
  WriteLog writes;
  // By the site of a vector function: those of the instructions in it.
  std::map<SiteId, std::set<SiteId>> function_sites;
  // Resolved, the gravest first.
  std::vector<Finding> findings;
  // Why the trace may show less than the run did.
  std::vector<std::string> caveats;
  // RegionFinder fills this in as it is asked.
  mutable std::map<std::pair<const Launch*, Memory>, WrittenSpans> written;

  const Launch& launch_of(Ordinal ordinal) const;
  const Launch* launch_numbered(uint32_t number) const;
  Instruction at(Ordinal ordinal) const { return at(ordinal, launch_of(ordinal)); }
  Instruction at(Ordinal ordinal, const Launch& launch) const {
    return {ordinal, launch, entries[ordinal], launch.timing.step(entries[ordinal].id())};
  }
  SourceLine line_of(const Instruction& instruction) const { return sources.site(instruction.time.site).line(); }
  // Whether it is a vector function that, in some call from its site, runs the line.
  bool function_has_line(const Instruction& instruction, SourceLine line) const;
  // The API function for work, such as "DataCopy", and the mnemonic otherwise.
  const std::string& label_of(const Instruction& instruction) const;
  // Nothing for the host, and for a launch that was not recorded.
  std::optional<Ordinal> ordinal_of(const Finding& finding, const Party& party) const;
  // "DataCopy", "copied from the host".
  std::string author_of(const Write& write) const;
};

}  // namespace ascemu::debug
