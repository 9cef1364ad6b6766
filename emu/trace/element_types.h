#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "emu/machine/observer.h"

namespace ascemu {

// GM has no types, and neither has a copy. This follows the types of on-chip data, from the queue calls and the
// arithmetic that do name them.
class ElementTypes {
 public:
  // After each step.
  void note(const Step& step);
  // Of what the step writes; nothing if no instruction so far tells.
  std::optional<DType> written_by(const Step& step) const;

 private:
  using Place = std::tuple<CoreSlot, Space, int64_t>;

  // Each holds from its place up to the next.
  std::map<Place, DType> types_;
};

}  // namespace ascemu
