#pragma once

#include "emu/check/buffer_check.h"
#include "emu/check/flag_check.h"
#include "emu/check/local_history.h"

namespace ascemu::check {

// Races between and within the pipes of one core, on its own memories.
class LocalRaces {
 public:
  LocalRaces(Tally& tally, const FlagCheck& flags, const BufferCheck& buffers)
      : tally_(tally), flags_(flags), buffers_(buffers) {}

  void begin_block() { history_.clear(); }
  void note_sync(const Step& step) { history_.note_sync(step); }
  void check(const Step& step, const Core& core, Progress known);

 private:
  void report(const Access& access, const Step& step, const Core& core, Pipe pipe,
              const AccessHistory::Conflict& conflict);

  Tally& tally_;
  const FlagCheck& flags_;
  const BufferCheck& buffers_;
  LocalHistory history_;
};

// Result registers are ordered by the hardware, and GM is checked between rounds.
inline bool is_on_chip(const Access& access) {
  return access.happens() && access.at.space != Space::GM && access.at.space != Space::SPR;
}

}  // namespace ascemu::check
