#include "isa/model/insn/issue.h"

#include <algorithm>

namespace ascemu {

void TensorElements::note(const void* address) { addresses_[noted_++ % kRemembered] = address; }

bool TensorElements::contains(const void* address) const {
  return std::count(addresses_, addresses_ + std::min<uint64_t>(noted_, kRemembered), address) > 0;
}

}  // namespace ascemu
