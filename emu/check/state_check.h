#pragma once

#include "emu/check/tally.h"
#include "isa/model/registers.h"

namespace ascemu::check {

// Modes that outlive the code that wanted them. Like the registers, it lasts from launch to launch.
class StateCheck {
 public:
  explicit StateCheck(Tally& tally) : tally_(tally) {}

  void begin_block() { changed_ = {}; }
  void issued(const Step& step, const Core& core);
  void end_block(const Core& core);

 private:
  void report_left_on(Register which, const std::string& message, const char* fix, const Core& core);

  Tally& tally_;
  EnumArray<Register, Mention> set_at_;
  EnumSet<Register> changed_;
  // As the last block left it.
  uint64_t ctrl_ = power_on_registers()[Register::Ctrl];
};

}  // namespace ascemu::check
