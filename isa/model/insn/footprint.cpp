#include "isa/model/insn/footprint.h"

#include <algorithm>
#include <cassert>

namespace ascemu {

void Footprint::add_runs(Use use, const char* operand, const Ref& at, int64_t bytes, std::initializer_list<Dim> dims) {
  const auto extent = [](const Dim& dim) {
    int64_t product = 0;
    const bool overflow = __builtin_mul_overflow(int64_t{dim.count} - 1, dim.stride, &product);
    return overflow || product < 0 || product > kHuge ? kHuge : product;
  };
  assert(dims.size() <= Access::kMaxDims);
  if (bytes <= 0) return;
  add(use, operand, at, std::min(bytes, kHuge));
  Access& access = accesses_.back();
  for (const Dim& dim : dims) {
    if (dim.count == 0) return accesses_.pop_back();
    if (dim.count == 1 || (dim.stride == 0 && use != Use::Atomic)) continue;
    access.span += extent(dim);
    access.dims[access.rank++] = dim;
  }
  for (uint8_t i = 0; i < access.rank;) {
    if (access.dims[i].stride != access.bytes) {
      ++i;
      continue;
    }
    access.bytes += extent(access.dims[i]);
    std::copy(access.dims + i + 1, access.dims + access.rank, access.dims + i);
    access.dims[--access.rank] = {};
    i = 0;
  }
}

void Footprint::erase(Space space) {
  const auto is_there = [space](const Access& access) { return access.at.space == space; };
  accesses_.erase(std::remove_if(accesses_.begin(), accesses_.end(), is_there), accesses_.end());
}

}  // namespace ascemu
