#pragma once

#include "isa/model/insn/issue.h"
#include "isa/model/reg_op.h"

// A vector function is one instruction of the V pipe, whose payload lists the register instructions inside it.

namespace ascemu {

inline constexpr uint32_t kVectorBytes = kRepeatBytes;

// What a register instruction does, apart from its operands.
struct RegCode {
  enum Flag : uint8_t {
    // Inactive lanes keep their value.
    kMerge = 1,
    // The second source is the instruction's scalar.
    kScalar = 2,
    kKeepSubnormals = 4,

    // The SatMode of a Cast, which counts only if CTRL allows.
    kSaturate = 8,
    // dst, a or b is a two-register tensor: the lower and the upper halves of its lanes.
    kDstPair = 16,
    kAPair = 32,
    kBPair = 64,
  };

  RegOp op = RegOp::Move;
  // Of the result and of the sources. For a load or store: of the register, and of the units that it moves.
  DType type = DType::U8;
  DType from = DType::U8;
  // Of the indices of a gather or scatter.
  DType index = DType::U8;
  // By operation: a LoadMode, StoreMode, LanePattern, Relation, CastMode or ReduceGroup; the AccessKind that a barrier
  // waits for; 1 for a falling Arange, a cumulative histogram, or a Squeeze or store that updates AR.
  uint8_t mode = 0;
  // The RegLayout, HighLowPart, histogram bin or piece of a register; the AccessKind that a barrier holds back.
  uint8_t part = 0;
  uint16_t flags = 0;

  constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
};

// Registers of every kind share one numbering, in the order in which a function first names them.
using RegId = uint16_t;
inline constexpr RegId kNoRegister = 0;
// Those between are the emulator's own.
inline constexpr RegId kFirstRegister = 4;
inline constexpr RegId kMostRegisters = 4096;

struct RegOperand {
  RegId id = kNoRegister;
  // The second register of a pair.
  RegId upper = kNoRegister;
};

// A store's data is `a` and its indices `b`. `c` is a carry, or the unaligned register of a load or store.
ASCEMU_ENUM(RegRole, Dst, Dst1, A, B, C, Mask)

// An instruction has one 64-bit scalar. For a load or store its low half is the address, and its high half a block
// stride or a length in bytes. A step is all that stays the same each time a loop comes round: all but that low half.
struct RegStep {
  RegCode code;
  uint32_t high = 0;
  uint32_t site = 0;
  EnumArray<RegRole, RegOperand> operands;
};

// One register instruction. A loop makes the very same records over and over, which leaves nothing for a trace to keep.
struct RegRecord {
  uint32_t step = 0;
  // Added to the low half of the scalar that the step last had, which starts at 0.
  uint32_t change = 0;
};

inline constexpr uint32_t kMostRegRecords = uint32_t{1} << 22;

// The buffer that the pointer of a load or store came from. Empty if that is not known.
struct StepBuffer {
  uint32_t begin = 0;
  uint32_t end = 0;
};

// The payload is the records, then the steps, then the StepBuffer of each of the first `buffers` steps.
struct VectorFunction {
  static constexpr const char* kName = "vector_function";
  uint32_t records = 0;
  // For MoveMask.
  uint64_t mask_low = 0;
  uint64_t mask_high = 0;
  uint64_t ctrl = 0;
  uint32_t buffers = 0;

  static Pipe pipe() { return Pipe::V; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("records", self.records);
    visit("mask_low", self.mask_low);
    visit("mask_high", self.mask_high);
    visit("ctrl", self.ctrl);
    visit("buffers", self.buffers);
  }
};

// The body of a function runs at issue and only records. A register is known by the address of its variable, and the
// second of a pair by the next address.
ASCEMU_ENTRY void record_register_op(RegCode code, uint64_t scalar, const void* dst, const void* a, const void* b,
                                     const void* mask, const void* dst1 = nullptr, const void* c = nullptr);
// Assignment of one variable to another. Outside a function, where registers have no value, it does nothing.
ASCEMU_ENTRY void record_register_copy(const void* to, const void* from, bool is_mask, bool from_is_spent);
// For dumps: the kVectorBytes that a register holds at this point.
ASCEMU_ENTRY void peek_register(const void* variable, void* to);

}  // namespace ascemu

// Functions may nest; the outermost is issued when it ends. `kind` is that of VectorFunction: naming it marks the
// kernel as one for vector cores. The compiler plugin puts these around the body of each __simd_vf__ function.
extern "C" {
ASCEMU_ENTRY void ascemu_function_begin(const ascemu::InsnKind* kind);
ASCEMU_ENTRY void ascemu_function_end();
}
