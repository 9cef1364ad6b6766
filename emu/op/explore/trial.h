#pragma once

#include "emu/op/cases/case.h"
#include "emu/op/loaded_operator.h"

namespace ascemu::op {

// A case that the tiling accepts, with the types and shapes of its outputs settled.
struct Tiled {
  Case call;
  // Hashes of what is worth trying once. `kernel` stands for the tiling key and the types, which choose the code.
  uint64_t kernel = 0;
  std::vector<uint64_t> traits;
};

// Shape inference gives the outputs if it can. If it cannot, the case's own stand, and are a guess unless they are
// `trusted`.
std::optional<Tiled> tile_apart(const LoadedOperator& loaded, const OperatorRequest& request, Case call, bool trusted);

}  // namespace ascemu::op
