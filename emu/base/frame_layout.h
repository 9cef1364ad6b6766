#pragma once

#include <cstdint>

#include "isa/model/enum.h"

// How device code that was built with --variables shows its variables to the recorder. The compiler plugin writes these
// records, so all of this is C++17 and every member of a layout has 8 bytes.

namespace ascemu {

// A Function is the frame of one of the user's functions, and a Call holds the arguments of an API function.
ASCEMU_ENUM(TypeForm, Opaque, Signed, Unsigned, Bool, Float, Pointer, Reference, Array, Struct, LocalTensor,
            GlobalTensor, Function, Call)

struct TypeLayout;

template <class Item>
struct LayoutTable {
  const Item* first;
  uint64_t count;

  const Item* begin() const { return first; }
  const Item* end() const { return first + count; }
};

struct MemberLayout {
  const char* name;
  const TypeLayout* type;
  uint64_t bit_offset;
  uint64_t bits;
};

struct ConstantLayout {
  const char* name;
  const TypeLayout* type;
  uint64_t value;
};

struct TypeLayout {
  // Unlike its address, this stays unique when libraries are unloaded.
  uint64_t key;
  uint64_t form;
  const char* name;
  uint64_t bits;
  // Of an array: its elements, and how many of them are recorded.
  uint64_t length;
  uint64_t recorded;
  // What a pointer, an array or a tensor holds; for a Function, a struct with the constants of its file. May be null.
  const TypeLayout* element;
  LayoutTable<MemberLayout> members;
  // Enumerators, or a function's template arguments.
  LayoutTable<ConstantLayout> constants;
  // Of a Function.
  uint64_t first_line;
  uint64_t last_line;
};

// The head of a Function or a Call. A bit for each member follows, in 64-bit words, to say whether it is in scope.
struct VariableFrame {
  VariableFrame* outer;
  const TypeLayout* layout;
  uint32_t line;
  // Set before each call that may issue instructions, and cleared by the recorder.
  uint32_t fresh;
};

constexpr uint64_t scope_words(uint64_t members) { return (members + 63) / 64; }

class ScalarFlow;

// Each block has one.
struct LiveFrames {
  VariableFrame* innermost;
  // The kernel's own variables and temporaries lie below this.
  const void* stack_top;
  // Null unless a trace is being recorded.
  ScalarFlow* flow;
};

// Null unless this thread is in a kernel.
LiveFrames* running_frames();

// Scalars are followed by key: the address of a variable, a number for each temporary, or one of these.
inline constexpr uint64_t kFlowTemporaries = uint64_t{1} << 63;
inline constexpr uint64_t kFlowLastLoad = uint64_t{1} << 62;
inline constexpr uint64_t kFlowResult = kFlowLastLoad + 1;
// As `to`: `to_bits` bytes at the address `from` have been overwritten whole.
inline constexpr uint64_t kFlowForget = kFlowLastLoad + 2;
// Plus the number of the parameter, or of the member of the Call.
inline constexpr uint64_t kFlowParameters = kFlowLastLoad + (1 << 16);
inline constexpr uint64_t kFlowArguments = kFlowLastLoad + (2 << 16);

}  // namespace ascemu

extern "C" {
// What each block's LiveFrames starts as; ascemu_block_local gives the block's own.
extern const ascemu::LiveFrames ascemu_no_frames;
// The scalar `to` was computed from `from` and `other`. A key in memory comes with the bits that it holds.
void ascemu_scalar_flow(const ascemu::LiveFrames* live, uint64_t to, uint64_t to_bits, uint64_t from,
                        uint64_t from_bits, uint64_t other);
}
