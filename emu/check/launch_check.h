#pragma once

#include <optional>
#include <span>

#include "emu/check/tally.h"
#include "isa/model/insn/marker.h"

namespace ascemu::check {

// What one core has shown of a launch that does not run the code that was meant.
struct LaunchNotes {
  void issued(const Step& step, const Core& core) {
    if (const auto* note = step.insn.as<KernelNote>()) add(*note, step, core);
  }
  void add(const KernelNote& note, const Step& step, const Core& core);

  // Where each fact first came up.
  EnumArray<KernelFact, std::optional<Party>> first;
  uint64_t tiling_key = 0;
};

// Reports a tiling key that no branch handles, and work for a kind of core that the launch lacks.
// `in_vain`: the launch ran to its end and changed nothing in GM.
void check_launch_notes(std::span<const LaunchNotes* const> cores, const Machine& machine, bool in_vain);

}  // namespace ascemu::check
