#pragma once

#include <deque>
#include <random>

#include "emu/op/explore/relations.h"
#include "isa/model/chip/chip.h"

namespace ascemu::op {

// How a case differs from the operator's own case that it began as.
struct Variation {
  size_t seed = 0;
  // Of its free axes.
  std::vector<int64_t> sizes;
  // Each is 0 for no change, or else a number that chooses one.
  uint32_t types = 0;
  uint32_t left_out = 0;
  uint32_t attribute = 0;
  bool special_values = false;
};

// The case at other ranks, and along each of their axes, if all its tensors but those of one element have one shape.
std::vector<Case> at_other_ranks(const ops::OpDef& definition, const Case& seed);

class Variations {
 public:
  Variations(const ops::OpDef& definition, const Chip& chip, std::span<const Case> seeds, Number most_bytes);

  Variation of_seed(size_t seed) const;
  // One step further from the parent. It may be too large, or no case at all.
  Variation vary(Variation parent, std::mt19937_64& random) const;
  // Nothing if it is too large, or cannot be made. Its outputs have the shapes that the relations give.
  std::optional<Case> make(const Variation& variation) const;
  const Relations& relations(size_t seed) const { return relations_[seed]; }

 private:
  int64_t draw_size(const Relations::FreeAxis& axis, std::mt19937_64& random) const;
  void vary_sizes(Variation& variation, std::mt19937_64& random) const;
  void change_types(uint32_t choice, Case& call) const;
  void leave_out_input(uint32_t choice, Case& call) const;
  void change_attribute(uint32_t choice, Case& call) const;

  const ops::OpDef& definition_;
  const Chip& chip_;
  std::span<const Case> seeds_;
  Number most_bytes_;
  std::deque<Relations> relations_;
  std::vector<Case> typed_;
};

}  // namespace ascemu::op
