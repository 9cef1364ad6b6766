#include "emu/machine/unit_flags.h"

#include <algorithm>

#include "isa/model/insn/cube/fixpipe.h"
#include "isa/model/insn/cube/mmad.h"

namespace ascemu {
namespace {

UnitFlag unit_flag_of(const Insn& insn) {
  if (const auto* mmad = insn.as<MatMul>()) return mmad->unit_flag;
  if (const auto* fixpipe = insn.as<FixpipeCopy>()) return fixpipe->unit_flag;
  return UnitFlag::Off;
}

// Strips of a Fixpipe can share a block, which is listed once.
std::vector<size_t> unit_blocks_of(const Insn& insn) {
  Footprint footprint;
  const auto* mmad = insn.as<MatMul>();
  mmad != nullptr ? mmad->unit_blocks(footprint) : insn.as<FixpipeCopy>()->unit_blocks(footprint);
  std::vector<size_t> numbers;
  for (const Access& access : footprint) {
    access.for_each_run([&numbers](size_t begin, size_t end) {
      for (size_t number = begin / kUnitBlockBytes; number * kUnitBlockBytes < end; ++number) numbers.push_back(number);
    });
  }
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

}  // namespace

bool UnitFlags::used_by(const Insn& insn) { return unit_flag_of(insn) != UnitFlag::Off; }

bool UnitFlags::flips(const Insn& insn) { return unit_flag_of(insn) == UnitFlag::Flip; }

bool UnitFlags::allow(const Insn& insn) const {
  if (!used_by(insn)) return true;
  const bool wants_full = insn.as<FixpipeCopy>() != nullptr;
  const std::vector<size_t> numbers = unit_blocks_of(insn);
  return std::all_of(numbers.begin(), numbers.end(),
                     [&](size_t number) { return (number < blocks_.size() && blocks_[number].full) == wants_full; });
}

uint64_t UnitFlags::pass(const Insn& insn, uint64_t index) {
  if (insn.as<UnitFlagReset>() != nullptr) reset();
  if (!used_by(insn)) return 0;
  uint64_t cause = 0;
  for (const size_t number : unit_blocks_of(insn)) {
    if (number >= blocks_.size()) blocks_.resize(number + 1);
    Block& block = blocks_[number];
    cause = std::max(cause, block.flipped_by);
    if (flips(insn)) block = {!block.full, index};
  }
  return cause;
}

}  // namespace ascemu
