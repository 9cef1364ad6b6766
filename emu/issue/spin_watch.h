#pragma once

#include <cstdint>
#include <utility>

#include "emu/base/hash.h"
#include "emu/machine/core.h"
#include "isa/model/insn/scalar.h"

namespace ascemu {

// Watches a core's scalar loads for a loop that only another core can end.
class SpinWatch {
 public:
  // At the start of a block, and whenever GM has changed.
  void reset(const Core& core) {
    *this = {};
    core_ = &core;
  }

  // Returns true if the core is proved to spin: it is back at the same load, having loaded the same values on the way,
  // with the same stack, registers and UB. `load` identifies a load by site, address and value. `hash_state` is slow,
  // so it is called only now and then.
  template <class HashState>
  bool spinning(uint64_t load, HashState&& hash_state) {
    constexpr uint64_t kProbeEvery = 64;
    note_input(load);
    if (load != loop_.anchor) {
      // Doubling the patience finds a loop of any length.
      if (++loop_.since_anchor >= loop_.patience) loop_ = {load, loop_.patience * 2};
      return false;
    }
    const uint64_t inputs = std::exchange(loop_.inputs, 0);
    loop_.since_anchor = 0;
    const bool same_inputs = std::exchange(loop_.last_inputs, inputs) == inputs;
    loop_.same_in_a_row = same_inputs ? loop_.same_in_a_row + 1 : 0;
    if (!same_inputs) loop_.idle_slices = 0;
    const bool probing = loop_.iterations++ % kProbeEvery < 4 && same_inputs && !std::exchange(read_clock_, false);
    const uint64_t state = probing ? hash_state() : 0;
    // A loop that iterates on vectors until they converge makes its progress in UB alone.
    return std::exchange(loop_.last_state, state) == state && probing && ub_is_still(ub_at_probe_);
  }

  // Any other value that the kernel may act on.
  void note_input(uint64_t input) { loop_.inputs = mix(loop_.inputs, input); }
  void note_clock_read() { read_clock_ = true; }
  // Of a step that the kernel issues: a poll has to get past the scalar cache.
  [[gnu::always_inline]] void note_step(const Insn& insn, Pipe pipe) {
    if (pipe == Pipe::MTE2) looked_afresh_ = true;
    if (pipe != Pipe::S) return;
    const auto* load = insn.as<ScalarLoad>();
    if (insn.as<CacheFlush>() != nullptr || (load != nullptr && load->bypass_cache)) looked_afresh_ = true;
  }

  // A loop that counts its tries cannot be proved endless. This says for how many slices in a row the core has done
  // nothing but load the same values again. Those of a loop that looks less like a poll count for less.
  void end_slice();
  double idle_slices() const { return loop_.idle_slices; }

 private:
  struct Loop {
    uint64_t anchor = 0;
    uint64_t patience = 1;
    uint64_t since_anchor = 0;
    uint64_t iterations = 0;
    uint64_t inputs = 0;
    uint64_t last_inputs = 0;
    uint64_t last_state = 0;
    uint64_t same_in_a_row = 0;
    uint64_t iterations_at_slice = 0;
    double idle_slices = 0;
  };

  bool ub_is_still(uint64_t& last_hash) const;

  const Core* core_ = nullptr;
  Loop loop_;
  bool read_clock_ = false;
  bool looked_afresh_ = false;
  uint64_t ub_at_probe_ = 0;
  uint64_t ub_at_slice_ = 0;
};

}  // namespace ascemu
