#pragma once

#include <string>
#include <vector>

#include "emu/base/frame_layout.h"

// The types of a kernel's variables, as a trace holds them. A value is a row of cells, each one number of up to 64
// bits: one for a scalar or a pointer, and those of its members or recorded elements for anything else.

namespace ascemu {

// Counted from 1 in a trace; 0 is void.
using TypeId = uint32_t;

// See TypeLayout.
struct VariableType {
  struct Member {
    std::string name;
    TypeId type = 0;
    uint64_t bit_offset = 0;
    uint64_t bits = 0;
    // Not stored.
    uint32_t first_cell = 0;
  };
  struct Constant {
    std::string name;
    TypeId type = 0;
    uint64_t value = 0;
  };

  TypeForm form = TypeForm::Opaque;
  std::string name;
  uint64_t bits = 0;
  uint64_t length = 0;
  uint64_t recorded = 0;
  TypeId element = 0;
  std::vector<Member> members;
  std::vector<Constant> constants;
  uint64_t first_line = 0;
  uint64_t last_line = 0;
  // Not stored.
  uint32_t cells = 0;

  bool is_frame() const { return form == TypeForm::Function || form == TypeForm::Call; }
  bool is_address() const { return form == TypeForm::Pointer || form == TypeForm::Reference; }
  bool is_number() const { return form >= TypeForm::Signed && form <= TypeForm::Float; }
  bool is_tensor() const { return form == TypeForm::LocalTensor || form == TypeForm::GlobalTensor; }
};

// A frame's members come after these cells and the words that tell which are in scope.
inline constexpr uint32_t kOuterCell = 0;
inline constexpr uint32_t kLineCell = 1;
inline constexpr uint32_t kScopeCell = 2;

// The cell of a pointer is an offset or a number, times four, plus one of these. An object is a value that the trace
// records because a pointer leads to it.
enum class Target : uint8_t { OnChip, Gm, Object, Unrecorded };

constexpr uint64_t pointer_cell(Target target, uint64_t number) { return number << 2 | index_of(target); }
constexpr Target target_of(uint64_t cell) { return static_cast<Target>(cell & 3); }

// The next types in order. What a type holds by value comes before it.
struct TypesRecord {
  std::vector<VariableType> types;
};

// Appends them, with their cells counted. Throws TraceError.
void add_variable_types(TypesRecord record, std::vector<VariableType>& all);

}  // namespace ascemu
