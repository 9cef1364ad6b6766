#pragma once

#include <optional>
#include <random>

#include "emu/machine/core.h"
#include "emu/machine/schedule.h"

namespace ascemu {

// Chooses which queued instruction of a core runs next, among the orders that its synchronisation allows.
class PipeOrder {
 public:
  PipeOrder() = default;
  PipeOrder(Schedule schedule, CoreSlot slot) : kind_(schedule.kind), random_(schedule.seed * 7919 + slot + 1) {}

  // Whether instructions execute at issue.
  bool eager() const { return kind_ == Schedule::Kind::Program; }
  // A pipe to advance now although nothing waits for it.
  std::optional<Pipe> unforced(const Core& core);
  // A pipe to advance because S waits, or because the core must drain. Nothing if no pipe can advance.
  std::optional<Pipe> forced(const Core& core);

 private:
  Schedule::Kind kind_ = Schedule::Kind::Program;
  std::minstd_rand random_;
};

}  // namespace ascemu
