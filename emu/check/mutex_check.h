#pragma once

#include <array>
#include <optional>

#include "emu/check/tally.h"

namespace ascemu::check {

// Gets and releases of one core's mutexes that do not pair up.
class MutexCheck {
 public:
  explicit MutexCheck(Tally& tally) : tally_(tally) {}

  void begin_block() { held_ = {}; }
  void issued(const Step& step, const Core& core);
  void end_block(const Core& core);

 private:
  struct Section {
    MutexCall call;
    Mention where;
  };

  void get(const MutexCall& call, const Step& step, const Core& core);
  void release(const MutexCall& call, const Step& step, const Core& core);

  Tally& tally_;
  std::array<std::optional<Section>, kMutexIds> held_;
};

}  // namespace ascemu::check
