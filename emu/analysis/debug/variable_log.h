#pragma once

#include <map>
#include <memory>
#include <vector>

#include "emu/trace/bytes.h"
#include "emu/trace/trace.h"

namespace ascemu::debug {

// The variables of one core as the kernel began one call.
struct VariableState {
  struct Object {
    const VariableType* type = nullptr;
    size_t first_cell = 0;
  };
  // A scalar load that an argument of the call was computed from.
  struct Source {
    uint64_t argument = 0;
    uint64_t load = 0;
  };

  // The first instruction of the call.
  uint64_t first = 0;
  // The cell of a pointer to the innermost frame.
  uint64_t root = 0;
  std::vector<Source> sources;
  std::vector<Object> objects;
  std::vector<uint64_t> cells;

  // Null unless a pointer with this cell leads to one.
  const Object* object_at(uint64_t cell) const {
    return target_of(cell) == Target::Object && cell >> 2 < objects.size() ? &objects[cell >> 2] : nullptr;
  }
};

// Reads the variables of a trace as they are asked for. Going to a nearby instruction is quick in both directions.
// Throws TraceError.
class VariableLog {
 public:
  explicit VariableLog(const Trace& trace) : trace_(trace) {}

  const Trace& trace() const { return trace_; }
  bool empty() const { return trace_.variable_types().size() == 1; }
  const VariableType& type(TypeId id) const { return trace_.variable_types()[id]; }
  // Null if the trace has none for that instruction.
  std::shared_ptr<const VariableState> at(uint32_t launch, StepId step) const;

 private:
  // What one chunk holds of one core.
  struct Part {
    Chunk chunk;
    size_t offset = 0;
    size_t bytes = 0;
    uint64_t first = 0;
    uint64_t last = 0;
  };
  struct Snapshot {
    uint64_t index = 0;
    // The first instruction of its call, which is an earlier one if a chunk has ended during the call.
    uint64_t call = 0;
    uint32_t offset = 0;
    // How many objects there were before it.
    uint32_t objects = 0;
  };
  struct Reader {
    const Part* part = nullptr;
    std::string bytes;
    std::vector<Snapshot> snapshots;
    // How many of them `state` has taken in.
    size_t applied = 0;
    std::shared_ptr<VariableState> state;
  };

  const std::map<CoreSlot, std::vector<Part>>& parts_of(uint32_t launch) const;
  void open(Reader& reader, const Part& part) const;
  static void read_head(ByteReader& bytes, const Snapshot& snapshot, VariableState& state);
  void apply(ByteReader& bytes, size_t objects, bool forward, VariableState& state) const;

  const Trace& trace_;
  mutable std::map<uint32_t, std::map<CoreSlot, std::vector<Part>>> parts_;
  mutable std::map<CoreSlot, Reader> readers_;
};

}  // namespace ascemu::debug
