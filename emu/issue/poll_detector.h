#pragma once

#include <cstddef>
#include <cstdint>

#include "emu/base/hash.h"

namespace ascemu {

// Proves that a core is spinning: it is back at the same scalar load, having loaded the same values on the way, with
// the same stack and registers. Until GM changes it will do so for ever.
class PollDetector {
 public:
  void reset() { *this = {}; }

  // `load` identifies a load by site, address and value. `hash_state` is slow, so it is called only now and then.
  template <class HashState>
  bool spinning(uint64_t load, HashState&& hash_state) {
    constexpr uint64_t kProbeEvery = 64;
    note(load);
    if (load != anchor_) {
      // Doubling the patience finds a loop of any length.
      if (++since_anchor_ >= patience_) *this = PollDetector(load, patience_ * 2);
      return false;
    }
    const uint64_t iteration = history_;
    history_ = since_anchor_ = 0;
    const bool probing = iterations_++ % kProbeEvery < 4 && iteration == last_iteration_;
    last_iteration_ = iteration;
    const uint64_t state = probing ? hash_state() : 0;
    const bool same = probing && state == last_state_;
    last_state_ = state;
    return same;
  }

  // Any other value that the kernel may act on.
  void note(uint64_t input) { history_ = mix(history_, input); }
  // How often the same load has come round; a loop that counts its tries shows only in this.
  uint64_t iterations() const { return iterations_; }

  PollDetector() = default;

 private:
  PollDetector(uint64_t anchor, uint64_t patience) : anchor_(anchor), patience_(patience) {}

  uint64_t anchor_ = 0;
  uint64_t patience_ = 1;
  uint64_t since_anchor_ = 0;
  uint64_t iterations_ = 0;
  uint64_t history_ = 0;
  uint64_t last_iteration_ = 0;
  uint64_t last_state_ = 0;
};

}  // namespace ascemu
