#pragma once

#include "emu/check/buffer_check.h"
#include "emu/check/flag_check.h"
#include "emu/check/local_history.h"
#include "emu/check/pipe_clocks.h"

namespace ascemu::check {

// Races between and within the pipes of one core, on its own memories.
class LocalRaces {
 public:
  LocalRaces(Tally& tally, const FlagCheck& flags, const BufferCheck& buffers)
      : tally_(tally), flags_(flags), buffers_(buffers) {}

  void begin_block() { history_.clear(); }
  const LocalHistory& history() const { return history_; }
  void note_sync(const Step& step) { history_.note_sync(step); }
  void check(const Step& step, const Core& core, const PipeClocks& clocks);

 private:
  struct Unordered {
    const Access* access;
    Pipe pipe;
    AccessHistory::Conflict conflict;
  };

  void remember(const Step& step);
  void remember_on_cube(const Step& step);
  void search(const Step& step, const Core& core, const PipeClocks& clocks, const LocalClock& known);
  bool follows_from_another(const Unordered& found, const Step& step, const PipeClocks& clocks) const;
  bool report_queued_instead(const Unordered& found, const Step& step, const Core& core, const PipeClocks& clocks);
  void report(const Unordered& found, const Step& step, const Core& core);

  Tally& tally_;
  const FlagCheck& flags_;
  const BufferCheck& buffers_;
  LocalHistory history_;
  std::vector<Unordered> unordered_;
};

// Result registers are ordered by the hardware, and GM is checked between rounds.
inline bool is_on_chip(const Access& access) {
  return access.happens() && access.at.space != Space::GM && access.at.space != Space::SPR;
}

}  // namespace ascemu::check
