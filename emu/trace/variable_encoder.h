#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "emu/base/hash.h"
#include "emu/machine/observer.h"
#include "emu/trace/scalar_flow.h"
#include "emu/trace/variable_types.h"

namespace ascemu {

// Gathers what changes in a kernel's variables from one call to the next, into chunks that decode independently. No
// address of this process gets into them, so a run always gives the same ones.
class VariableEncoder {
 public:
  void begin_launch() { cores_.clear(); }
  // As an instruction is issued. `live` is null unless this is called on the kernel's stack.
  void note(const Step& step, LiveFrames* live);

  bool empty() const { return bytes_ == 0; }
  bool full() const { return bytes_ >= size_t{1} << 20; }
  // The types that are new must be stored before the chunk.
  TypesRecord take_types();
  std::string take_chunk();

 private:
  struct Cell {
    uint32_t offset = 0;
    uint8_t shift = 0;
    bool is_pointer = false;
    uint64_t mask = 0;
    // Null unless there is something to record where it points.
    const TypeLayout* target = nullptr;
  };
  struct Type {
    TypeId id = 0;
    uint64_t bytes = 0;
    std::vector<Cell> cells;
    // Of a frame: where the cells of each member start, and where the last one's end.
    std::vector<uint32_t> starts;
  };
  struct Object {
    const std::byte* address = nullptr;
    const Type* type = nullptr;
    std::vector<uint64_t> cells;
    // The instruction for which it was last looked at; 0 until it has been stored.
    uint64_t seen = 0;
    bool stored = false;
  };
  struct ObjectKey {
    const void* address;
    uint64_t type;
    bool operator==(const ObjectKey&) const = default;
  };
  struct ObjectHash {
    size_t operator()(const ObjectKey& key) const { return mix(reinterpret_cast<uintptr_t>(key.address), key.type); }
  };
  // What one chunk holds of one core.
  struct Part {
    std::string bytes;
    uint64_t first = 0;
    uint64_t last = 0;
    uint64_t last_snapshot = 0;
    std::deque<Object> objects;
    std::unordered_map<ObjectKey, uint32_t, ObjectHash> numbers;
  };
  struct CoreState {
    Part part;
    // The innermost of the user's frames at the last instruction.
    const VariableFrame* frame = nullptr;
    ScalarFlow flow;
  };

  const Type& type_of(const TypeLayout* layout);
  static void add_cells(const Type& inner, uint64_t bit_offset, uint64_t bits, Type& type);
  bool is_readable(const void* address, uint64_t bytes);
  uint64_t pointer_to(uint64_t address, const TypeLayout* target);
  void put_sources(CoreState& core, const VariableFrame& call);
  void put_cells(uint32_t number, Object& object, uint32_t first, uint32_t end);
  void put_objects();

  std::unordered_map<uint64_t, Type> types_;
  std::vector<std::pair<const TypeLayout*, VariableType>> new_types_;
  TypeId types_described_ = 0;
  std::unordered_map<const void*, bool> in_program_;
  std::deque<CoreState> cores_;
  size_t bytes_ = 0;

  // Of the snapshot that is being made.
  Part* part_ = nullptr;
  uint64_t index_ = 0;
  const void* stack_bottom_ = nullptr;
  const void* stack_top_ = nullptr;
  std::vector<uint32_t> reached_;
  std::string snapshot_;
  bool object_begun_ = false;
};

}  // namespace ascemu
