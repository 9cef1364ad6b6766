#pragma once

#include "isa/model/insn/vector/operands.h"
#include "isa/model/lane_op.h"

namespace ascemu {

struct LaneLayout;

// One bit for each lane. In UB the repeats' bits follow one another; the compare mask register keeps the last
// repeat's, with 0 for inactive lanes.
struct LaneCompare {
  static constexpr const char* kName = "vcmp";
  Relation relation = Relation::EQ;
  DType type = DType::F16;
  LaneMask mask;
  Ref dst;
  Strided src0;
  Strided src1;
  // Compare with `scalar`, and not with src1.
  bool with_scalar = false;
  uint64_t scalar = 0;
  // That scalar is the element at the start of src1.
  bool stored_scalar = false;

  static Pipe pipe() { return Pipe::V; }
  const char* mnemonic() const { return to_register() ? "vcmp" : with_scalar ? "vcmpvs" : "vcmpv"; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;
  LaneLayout layout() const;
  // The lanes whose bits are written in UB: inactive ones get 0, to the end of their repeat or, with a count, byte.
  LaneMask written() const { return mask.mode == MaskMode::Count ? mask : LaneMask::all(mask.repeat); }
  bool to_register() const { return dst.space == Space::SPR; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("relation", self.relation);
    visit("type", self.type);
    visit("mask", self.mask);
    visit("dst", self.dst);
    visit("src0", self.src0);
    visit("src1", self.src1);
    visit("with_scalar", self.with_scalar);
    visit("stored_scalar", self.stored_scalar);
    visit("scalar", self.scalar);
  }
};

// Repeated: every repeat uses the same bits. Consecutive: each uses the next ones.
// Indirect: as Consecutive, but `bits` holds their UB offset.
ASCEMU_ENUM(SelectBits, Repeated, Consecutive, Indirect)
// What a clear bit selects: a lane of src1, `scalar`, or the one value at the start of src1.
ASCEMU_ENUM(SelectOther, Tensor, Scalar, Stored)

// A lane takes src0 where its bit is set, and the other value where it is clear.
struct LaneSelect {
  static constexpr const char* kName = "vsel";
  DType type = DType::F16;
  SelectBits selection = SelectBits::Consecutive;
  SelectOther other = SelectOther::Tensor;
  LaneMask mask;
  Ref bits;
  Strided dst;
  Strided src0;
  Strided src1;
  uint64_t scalar = 0;
  // The other way round.
  bool scalar_first = false;

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void refine(Footprint& footprint, const MemoryView& memory) const;
  void flow(Flow& flow) const;
  LaneLayout layout(const MemoryView& memory) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("selection", self.selection);
    visit("other", self.other);
    visit("mask", self.mask);
    visit("bits", self.bits);
    visit("dst", self.dst);
    visit("src0", self.src0);
    visit("src1", self.src1);
    visit("scalar", self.scalar);
    visit("scalar_first", self.scalar_first);
  }
};

// Copies the compare mask register to or from UB.
struct MoveCompareMask {
  static constexpr const char* kName = "move_cmpmask";
  Ref dst;
  Ref src;

  static Pipe pipe() { return Pipe::V; }
  const char* mnemonic() const { return dst.space == Space::SPR ? "set_cmpmask" : "get_cmpmask"; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
  }
};

}  // namespace ascemu
