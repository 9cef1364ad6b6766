#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "emu/execute/lanes/kernel.h"
#include "emu/execute/regs/effects.h"
#include "emu/execute/regs/staged_memory.h"
#include "isa/model/chip/reg_table.h"
#include "isa/model/insn/rules.h"

namespace ascemu::regs {

struct Engine;

// A step that has been held against the chip's rules, with all worked out that does not depend on data. An absent
// result is kDiscarded, and an absent mask kAllLanes.
struct ReadyStep : RegStep {
  void (*run)(Engine&, ReadyStep&) = nullptr;
  // What `run` was, for a step whose steering is watched.
  void (*run_unwatched)(Engine&, ReadyStep&) = nullptr;
  uint32_t low = 0;
  LaneShape shape;
  // Where in its group the source lane lies, and so the bit of the mask that governs it.
  uint32_t source_at = 0;
  // Those bits, in one word of the mask.
  uint64_t governing = 0;
  LaneKernel kernel = nullptr;
  KernelArgs args;
  // It is one call of a kernel that could also take many registers side by side.
  bool any_count = false;
  // Its mask has depended on the data.
  bool steered = false;
  // A hash of those masks, and of its indices.
  uint64_t steering = 0;
  // Its scalar as a kernel takes it, and the `low` that this was made from.
  uint32_t filled_low = 0;
  uint64_t scalar_lanes[kKernelLanes] = {};

  RegId id(RegRole role) const { return operands[role].id; }
  uint64_t scalar() const { return uint64_t{high} << 32 | low; }
  int32_t address() const { return static_cast<int32_t>(low); }
  bool has_indices() const {
    return code.op == RegOp::Permute || code.op == RegOp::Gather || code.op == RegOp::GatherB ||
           code.op == RegOp::Scatter;
  }
  // The bytes that each lane has in one register of an operand.
  uint32_t stride(DType type, RegRole role) const { return bytes_of(type) / (is_pair(role) ? 2 : 1); }
  bool is_pair(RegRole role) const {
    return code.has(role == RegRole::Dst ? RegCode::kDstPair : role == RegRole::A ? RegCode::kAPair : RegCode::kBPair);
  }
};

// Room for the lanes of a pair.
struct alignas(64) LaneBuffer {
  std::byte bytes[2 * kVectorBytes];
};

// It serves as whichever kind of register an instruction takes it for.
struct Register {
  // In UB, after a plain load; otherwise `own`.
  const std::byte* value = nullptr;
  std::byte* own = nullptr;
  Bits mask;
  // The mask does not depend on memory.
  bool constant = false;
  // An unaligned register: where its walk of loads or stores goes on. Stores hold back the bytes just before that.
  std::optional<int64_t> next_address;
  uint32_t held_bytes = 0;
  uint32_t held_by_step = 0;
};

struct Note {
  Violation violation;
  uint32_t step = 0;
};

// The state of a running function, and the log of its effects.
struct Engine {
  explicit Engine(StagedMemory& staged) : memory(staged) {}

  const Rules* rules = nullptr;
  const RegTable* table = nullptr;
  VectorFunction function;
  StagedMemory& memory;
  std::vector<ReadyStep> steps;
  std::vector<Register> registers;
  // AR, and the bytes that the last Squeeze has still to add to it.
  int64_t address_register = 0;
  uint32_t squeezed_bytes = 0;
  bool reads_address_register = false;
  bool writes_address_register = false;

  // False while a run is repeated: its log and notes then stay as they are.
  bool logs = true;
  // The instruction that is executing, and its step.
  uint32_t instruction = 0;
  uint32_t step = 0;
  std::vector<Effect> effects;
  std::vector<Link> links;
  std::vector<Bits> actives;
  std::vector<Note> notes;
  LaneBuffer scratch[4];

  void reset_registers(size_t count);
  void make_register(RegId id);
  // Before the step executes: adds to its `steering`.
  void note_steering(ReadyStep& ready) const;
  // Once for each step.
  void warn(FindingKind kind, uint32_t at_step, std::string message, std::string fix);

  const std::byte* value(RegId id) const { return registers[id].value; }
  const Bits& mask_of(const ReadyStep& ready) const { return registers[ready.id(RegRole::Mask)].mask; }
  // The lanes of an operand side by side, in `buffer` if it is a pair.
  const std::byte* lanes(const ReadyStep& ready, RegRole role, DType type, LaneBuffer& buffer) const;

  // A result is made in a spare register, which then takes the place of its destination.
  std::byte* spare(uint32_t which = 0) const { return spares_[which]; }
  void assign(RegId id, uint32_t which = 0) {
    Register& changed = registers[id];
    std::swap(changed.own, spares_[which]);
    changed.value = changed.own;
  }
  void assign_mask(RegId id, const Bits& mask, bool constant = false) {
    registers[id].mask = mask;
    registers[id].constant = constant;
  }
  // Puts lanes that lie side by side into the `active` bytes of dst, and merges or zeroes the rest.
  void assign_lanes(const ReadyStep& ready, const std::byte* result, const Bits& active);

  [[gnu::always_inline]] void log(Effect::Kind kind, const Bits& active, RegId first = kDiscarded,
                                  RegId second = kDiscarded, bool keeps = false) {
    if (!logs) return;
    const bool all = active.all();
    if (!all) actives.push_back(active);
    // Filled in place: copying a temporary would stall on its narrow stores.
    Effect& effect = effects.emplace_back();
    effect.instruction = instruction;
    effect.step = step;
    effect.active = all ? 0 : actives.size() - 1;
    effect.first_link = links.size();
    effect.results[0] = first;
    effect.results[1] = second;
    effect.kind = kind;
    effect.keeps = keeps;
  }
  // These begin an effect, to which links are then added.
  [[gnu::always_inline]] void log_results(RegId first = kDiscarded, RegId second = kDiscarded) {
    log(Effect::Kind::Links, Bits::every(), first, second);
  }
  [[gnu::always_inline]] void log_lanes(const ReadyStep& ready, const Bits& active) {
    log(Effect::Kind::Lanes, active, ready.id(RegRole::Dst), ready.id(RegRole::Dst1), ready.code.has(RegCode::kMerge));
  }
  [[gnu::always_inline]] void link(Target target, Elements to, RegId source, Elements from, uint32_t count) {
    if (!logs || count == 0) return;
    Link& added = links.emplace_back();
    added.target = target;
    added.to = to;
    added.source = source;
    added.from = from;
    added.count = count;
  }
  [[gnu::always_inline]] void link_bytes(Target target, int32_t to, RegId source, int32_t from, uint32_t bytes) {
    link(target, dense(1, to), source, dense(1, from), bytes);
  }

 private:
  struct alignas(64) Storage {
    std::byte bytes[kVectorBytes];
  };

  std::byte* take_storage();

  std::deque<Storage> storage_;
  size_t storage_used_ = 0;
  std::byte* spares_[2] = {};
};

extern const LaneBuffer kZeroLanes;

// Each checks a step of its family and fills in the rest of it. They throw a Violation.
void prepare_lanes(ReadyStep& ready, const Engine& engine);
void prepare_reduction(ReadyStep& ready, const Engine& engine);
void prepare_shuffle(ReadyStep& ready);
void prepare_mask(ReadyStep& ready);
void prepare_load(ReadyStep& ready);
void prepare_store(ReadyStep& ready);

// For what the API cannot express, and only a damaged trace holds.
void require_well_formed(bool condition);

// `address` is that of the running step.
[[noreturn]] void reject_address(const Engine& engine, int64_t address, uint32_t alignment);
inline int32_t checked_address(const Engine& engine, int64_t address, uint32_t alignment) {
  // An access near UB is judged by the bytes that it needs.
  constexpr int64_t kFar = kLocalPointerLimit;
  if ((address & (alignment - 1)) != 0 || address <= -kFar || address >= kFar)
    reject_address(engine, address, alignment);
  return static_cast<int32_t>(address);
}

// Warns of unaligned stores that are left unfinished.
void finish_stores(Engine& engine);

}  // namespace ascemu::regs
