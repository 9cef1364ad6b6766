#pragma once

#include <vector>

#include "emu/check/overlap.h"
#include "emu/check/poison_origin.h"
#include "emu/check/polls.h"

namespace ascemu::check {

// Judges the uninitialised bytes that a core's scalar unit reads. They go out of sight there, into branches and
// addresses, so that is an error. It is a warning in scalar code that stores to UB alone, which is how a loop over the
// elements of a padded tile looks, unless the bytes come from GM, whose zeros would hide the fault.
class PoisonReads {
 public:
  PoisonReads(Tally& tally, const Polls& polls) : tally_(tally), polls_(polls) {}

  void add(const Mention& read, Space space, Span bytes, const PoisonOrigin& origin);
  // Where a thread takes what it loads cannot be seen, so only an atomic on such bytes is an error.
  void add_by_thread(const std::string& thread, const Mention& read, Use use, Space space, Span bytes,
                     const PoisonOrigin& origin, const Core& core);
  void issued(const Step& step, const Core& core) {
    if (step.touched.empty()) return;
    if (step.pipe != Pipe::S) return end_scalar_code(core);
    const Access& access = *step.touched.begin();
    if (access.writes()) (access.at.space == Space::UB ? stores_to_ub_ : stores_to_gm_) = true;
  }
  void end_scalar_code(const Core& core) {
    if (!reads_.empty()) report(core);
    stores_to_ub_ = stores_to_gm_ = false;
  }

 private:
  struct Read {
    Mention where;
    Space space = Space::UB;
    Span bytes;
    PoisonOrigin origin;
    uint64_t count = 1;
  };

  void report(const Core& core);

  Tally& tally_;
  const Polls& polls_;
  std::vector<Read> reads_;
  bool stores_to_ub_ = false;
  bool stores_to_gm_ = false;
};

}  // namespace ascemu::check
