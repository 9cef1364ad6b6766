#pragma once

#include <vector>

#include "isa/model/insn/reg/function.h"

namespace ascemu {

// The UB buffers that a block has taken pointers to. A pointer is a bare offset, so only these can say what bounds it.
class PointerSources {
 public:
  void clear();
  void add(const Ref& tensor, uint32_t bytes);
  // Where buffers overlap, as those of two pools can, the pointer may go wherever any of them allows.
  StepBuffer buffer_of(uint32_t address) const;

 private:
  std::vector<StepBuffer> buffers_;
  // Around all the tensors that have no buffer.
  StepBuffer unbounded_;
};

}  // namespace ascemu
