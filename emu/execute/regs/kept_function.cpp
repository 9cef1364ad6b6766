#include "emu/execute/regs/kept_function.h"

#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "emu/base/hash.h"
#include "emu/execute/local_memory.h"

namespace ascemu {
namespace {

bool loads_or_stores(const RegStep& step) {
  return family_of(step.code.op) == RegFamily::Load || family_of(step.code.op) == RegFamily::Store;
}

// The count of a mask decides which lanes matter, and an unaligned register ties the addresses of its steps together.
bool may_begin_anywhere(const RegStep& step) {
  return loads_or_stores(step) ? step.operands[RegRole::C].id == kNoRegister
                               : family_of(step.code.op) == RegFamily::Lanes;
}

template <class T>
bool same_bytes(const std::vector<T>& kept, std::span<const T> other) {
  return std::memcmp(kept.data(), other.data(), other.size_bytes()) == 0;
}

}  // namespace

uint64_t KeptFunction::hash_of_form(const RegProgram& program) {
  constexpr size_t kHashedRecords = 32;
  uint64_t hash = XXH3_64bits_withSeed(program.steps.data(), program.steps.size_bytes(), program.records.size());
  // Steps are numbered in the order of their first records.
  uint32_t unseen = 0;
  for (const RegRecord& record : program.records.first(std::min(program.records.size(), kHashedRecords))) {
    if (record.step < unseen || record.step >= program.steps.size()) continue;
    unseen = record.step + 1;
    if (!may_begin_anywhere(program.steps[record.step])) hash = mix(hash, record.change);
  }
  return hash;
}

void KeptFunction::keep(const RegProgram& program, const Footprint& touched, const Generation& generation) {
  generation_ = &generation;
  records_.assign(program.records.begin(), program.records.end());
  steps_.assign(program.steps.begin(), program.steps.end());
  touched_ = touched;
  distances_.resize(steps_.size());

  std::vector<std::optional<Mover>> by_step(steps_.size());
  std::vector<uint32_t> lows(steps_.size());
  for (uint32_t index = 0; index < records_.size(); ++index) {
    const uint32_t step = records_[index].step;
    const auto address = static_cast<int32_t>(lows[step] += records_[index].change);
    std::optional<Mover>& mover = by_step[step];
    if (!mover) {
      mover = {step, index, address, family_of(steps_[step].code.op) == RegFamily::Store};
      if (may_begin_anywhere(steps_[step])) free_records_.push_back(index);
    }
    mover->reach.widen({address, int64_t{address} + 1});
  }
  const Access* access = touched.begin();
  for (const uint32_t step : run_.needs().steps_of_accesses()) {
    by_step[step]->touched.widen({access->begin(), access->end()});
    by_step[step]->reach.widen(by_step[step]->touched);
    ++access;
  }
  for (const std::optional<Mover>& mover : by_step) {
    if (mover && loads_or_stores(steps_[mover->step])) movers_.push_back(*mover);
  }
  run_.prepare_to_repeat();
}

KeptFunction::Match KeptFunction::match(const VectorFunction& function, const RegProgram& program,
                                        const LocalMemory& memory) {
  const VectorFunction& kept = run_.engine().function;
  if (generation_ != &memory.generation() || kept.mask_low != function.mask_low ||
      kept.mask_high != function.mask_high || kept.ctrl != function.ctrl || records_.size() != program.records.size() ||
      steps_.size() != program.steps.size() || !same_bytes(steps_, program.steps)) {
    return Match::None;
  }
  for (const uint32_t index : free_records_) records_[index].change = program.records[index].change;
  if (!same_bytes(records_, program.records)) return Match::None;
  bool moved = false;
  for (const Mover& mover : movers_) {
    distances_[mover.step] = int64_t{static_cast<int32_t>(records_[mover.record].change)} - mover.address;
    moved = moved || distances_[mover.step] != 0;
  }
  if (!moved) return Match::Exact;
  return moves_harmlessly(memory.size(Space::UB)) ? Match::Moved : Match::None;
}

// Each step stays in UB, and those that meet a store, in either function, keep their distance from it.
bool KeptFunction::moves_harmlessly(int64_t memory_bytes) const {
  for (const Mover& mover : movers_) {
    const int64_t distance = distances_[mover.step];
    if (distance != 0 && (mover.reach.begin + distance < 0 || mover.reach.end + distance > memory_bytes)) return false;
    if (!mover.stores) continue;
    for (const Mover& other : movers_) {
      const int64_t apart = distances_[other.step] - distance;
      if (apart != 0 && (mover.touched.meets(other.touched) || mover.touched.meets(other.touched + apart)))
        return false;
    }
  }
  return true;
}

void KeptFunction::add_accesses(const RegProgram& program, Footprint& touched) const {
  const Access* access = touched_.begin();
  for (const uint32_t step : run_.needs().steps_of_accesses()) {
    const StepBuffer buffer = step < program.buffers.size() ? program.buffers[step] : StepBuffer{};
    const Ref at{Space::UB, false, false, buffer.begin, buffer.end, access->begin() + distances_[step]};
    touched.add(access->use, access->operand, at, access->bytes, {access->dims[0]});
    touched.set_site(access->site);
    ++access;
  }
}

}  // namespace ascemu
