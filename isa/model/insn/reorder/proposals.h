#pragma once

#include "isa/model/insn/kind.h"

namespace ascemu {

// A region proposal is eight halves or floats: four coordinates, a score, a label and two spare ones.
inline constexpr uint32_t kProposalFields = 8;
inline constexpr uint32_t kProposalScore = 4;
inline constexpr uint32_t kProposalsPerRepeat = 16;

// Each repeat sorts 16 proposals by descending score; equal scores keep their order.
struct VSortProposals {
  static constexpr const char* kName = "vrpsort16";
  DType type = DType::F16;
  Ref dst;
  Ref src;
  int32_t repeat = 1;

  int64_t record_bytes() const { return kProposalFields * bytes_of(type); }
  int64_t group_bytes() const { return kProposalsPerRepeat * record_bytes(); }
  Ref score(int64_t group, int64_t record) const {
    return src + (group * group_bytes() + record * record_bytes() + kProposalScore * bytes_of(type));
  }
  // Which proposal of the group comes at each place.
  void order(const MemoryView& memory, int64_t group, uint8_t (&records)[kProposalsPerRepeat]) const;

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("repeat", self.repeat);
  }
};

ASCEMU_ENUM(SpacingUse, Interleave, DeInterleave, ProposalConcat, ProposalExtract)

// Copies `count` elements between an array and every second place of another, or one field of as many proposals.
struct VRespace {
  static constexpr const char* kName = "vrespace";
  SpacingUse use = SpacingUse::Interleave;
  DType type = DType::F16;
  Ref dst;
  Ref src;
  // Which of the places, or which field.
  int32_t field = 0;
  int32_t count = 0;

  bool spreads() const { return use == SpacingUse::Interleave || use == SpacingUse::ProposalConcat; }
  bool of_proposals() const { return use >= SpacingUse::ProposalConcat; }
  int64_t pitch(bool spaced) const {
    return int64_t{bytes_of(type)} * (!spaced ? 1 : of_proposals() ? kProposalFields : 2);
  }
  Ref target(int64_t index) const { return dst + (index * pitch(spreads()) + (spreads() ? field * pitch(false) : 0)); }
  Ref source(int64_t index) const { return src + (index * pitch(!spreads()) + (spreads() ? 0 : field * pitch(false))); }

  static Pipe pipe() { return Pipe::V; }
  const char* mnemonic() const;
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("use", self.use);
    visit("type", self.type);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("field", self.field);
    visit("count", self.count);
  }
};

}  // namespace ascemu
