#pragma once

#include <chrono>

#include "emu/machine/machine.h"

namespace ascemu {

// One line on a terminal that shows how far a long launch has come.
class ProgressLine {
 public:
  ProgressLine();

  void begin_launch();
  void update(const Machine& machine);
  // Before anything else is printed.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool shown_ = false;
  Clock::time_point started_;
  Clock::time_point due_;
};

}  // namespace ascemu
