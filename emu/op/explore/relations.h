#pragma once

#include <span>

#include "emu/op/cases/case.h"

namespace ascemu::op {

// How the axes of a case depend on one another, as far as it and the cases like it show. A relation that holds in all
// of them is kept, even if it holds by chance.
class Relations {
 public:
  Relations(const Case& seed, std::span<const Case> all_seeds);

  // An axis that no other decides.
  struct FreeAxis {
    int64_t size = 1;
    // Its size must stay a multiple of this.
    int64_t grain = 1;
    int64_t element_bytes = 1;
  };
  const std::vector<FreeAxis>& free_axes() const { return free_; }

  // The seed, with these sizes for its free axes. Nothing if that would change a tensor whose values are stated.
  std::optional<Case> with_sizes(const ops::OpDef& definition, std::span<const int64_t> sizes) const;
  // Otherwise an output has an axis that only shape inference can give.
  bool explains_outputs() const { return explains_outputs_; }

 private:
  struct Axis {
    size_t tensor = 0;
    size_t index = 0;
  };
  // The product of axes [first, end), times `times`, divided by `parts` and rounded up, plus `more`.
  struct Formula {
    size_t first = 0;
    size_t end = 0;
    int64_t times = 1;
    int64_t parts = 1;
    int64_t more = 0;

    int64_t of(std::span<const int64_t> sizes) const;
  };
  struct Rule {
    std::optional<size_t> free;
    std::optional<Formula> formula;
  };

  std::vector<int64_t> sizes_in(const Case& call) const;
  std::vector<Formula> formulas_for(size_t axis) const;
  void find_rule(size_t axis, const std::vector<std::vector<int64_t>>& peers);

  const Case& seed_;
  // Those of the largest input come first, and those of outputs last.
  std::vector<Axis> axes_;
  std::vector<int64_t> seed_sizes_;
  size_t input_tensors_ = 0;
  std::vector<Rule> rules_;
  std::vector<FreeAxis> free_;
  bool explains_outputs_ = true;
  // An input has an axis that nothing else has, and that may follow from the others in a way that we do not know.
  bool has_lone_axis_ = false;
};

inline bool is_rearranged(const CaseTensor* tensor) {
  return tensor->origin_shape && tensor->origin_shape != tensor->shape;
}

// Those of the inputs, and then of the outputs.
template <class AnyCase>
auto tensors_of(AnyCase& call) {
  std::vector<decltype(&call.inputs[0][0])> tensors;
  for (auto* side : {&call.inputs, &call.outputs}) {
    for (auto& operand : *side) {
      for (auto& tensor : operand) tensors.push_back(&tensor);
    }
  }
  return tensors;
}

}  // namespace ascemu::op
