#include "emu/check/launch_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/machine/machine.h"

namespace ascemu::check {

void LaunchNotes::add(const KernelNote& note, const Step& step, const Core& core) {
  if (!first[note.fact]) first[note.fact] = party_of(step, core);
  if (note.fact == KernelFact::KeyMissed) tiling_key = note.value;
}

void check_launch_notes(std::span<const LaunchNotes* const> cores, const Machine& machine, bool in_vain) {
  const auto noted = [](KernelFact fact) {
    return [fact](const LaunchNotes* core) { return core->first[fact].has_value(); };
  };
  // A kernel may also choose its code with an else or an #if, so one that did something has found its branch.
  if (in_vain && std::ranges::all_of(cores, noted(KernelFact::KeyMissed)) &&
      std::ranges::none_of(cores, noted(KernelFact::KeyMatched))) {
    const uint64_t key = cores.front()->tiling_key;
    machine.findings().add(
        {FindingKind::BadOperand,
         Severity::Error,
         fmt::format("no TILING_KEY_IS in the kernel handles tiling key {}, so the launch does nothing", key),
         "add a branch for this key, or give the launch a key that has one; check any #if around the branches",
         {cores.front()->first[KernelFact::KeyMissed].value_or(Party{})}});
  }
  const auto dropping = std::ranges::find_if(cores, noted(KernelFact::NeedsOtherCore));
  if (dropping == cores.end()) return;
  const bool has_cube = machine.launch().cube_ratio != 0;
  machine.findings().add(
      {FindingKind::BadOperand,
       in_vain ? Severity::Error : Severity::Warning,
       fmt::format("this call is for a {} core, and does nothing because the launch has only {} cores{}",
                   has_cube ? "vector" : "cube", has_cube ? "cube" : "vector",
                   in_vain ? "; the kernel changes nothing in GM" : ""),
       fmt::format("mark the kernel {}, or __mix__(1, 2) if it needs both", has_cube ? "__vector__" : "__cube__"),
       {(*dropping)->first[KernelFact::NeedsOtherCore].value_or(Party{})}});
}

}  // namespace ascemu::check
