#pragma once

#include <array>
#include <memory>
#include <vector>

#include "emu/machine/core.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/rules.h"
#include "isa/model/insn/scalar.h"

// The short path. Nearly every instruction repeats an earlier one from its site, in all but its addresses and scalars.

namespace ascemu {

// Returns visit(instruction) for the frequent kinds that touch no memory, and false for any other.
template <class Visit>
[[gnu::always_inline]] inline bool visit_frequent(const Insn& insn, Visit&& visit) {
  if (const auto* call = insn.as<QueueCall>()) return visit(*call);
  if (const auto* set = insn.as<SetFlag>()) return visit(*set);
  if (const auto* wait = insn.as<WaitFlag>()) return visit(*wait);
  if (const auto* barrier = insn.as<Barrier>()) return visit(*barrier);
  if (const auto* write = insn.as<SetRegister>()) return visit(*write);
  if (const auto* get = insn.as<GetMutex>()) return visit(*get);
  if (const auto* release = insn.as<ReleaseMutex>()) return visit(*release);
  return false;
}

// Whether its kind's `check` has nothing at all to say.
[[gnu::always_inline]] inline bool passes_rules(const Insn& insn, const Core& core) {
  Rules rules(core.memory().generation(), core.id().kind);
  try {
    insn.kind->check(insn.data, rules);
  } catch (const Violation&) {
    return false;
  }
  return rules.warnings().empty();
}

// What decoding an instruction has shown, for all that are `alike`: each access moves with one operand.
class Plan {
 public:
  // `decoded` has no finding. Returns false if it is of a kind that no plan can stand for.
  bool learn(const Decoded& decoded, const Core& core);
  // Moves the plan to this instruction. Returns false unless decoding it would give just that, and no finding.
  [[gnu::always_inline]] bool fit(const Insn& insn, const Core& core) {
    return insn.kind == insn_.kind && insn.kind->alike(insn.data, form_.data()) && move_to(insn, core);
  }

  const Insn& insn() const { return insn_; }
  Pipe pipe() const { return pipe_; }
  const Footprint& touched() const { return touched_; }
  bool touches_gm() const { return touches_gm_; }
  bool touches_work() const { return touches_work_; }
  // Whether auto sync covers any of its accesses, on the chip and in GM.
  bool is_synced_on_chip() const { return synced_on_chip_; }
  bool is_synced_in_gm() const { return synced_in_gm_; }
  void execute(ExecContext& context) const {
    execution_ ? execution_(insn_.data, context) : insn_.kind->execute(insn_.data, context);
  }

 private:
  // A kind with more may choose its accesses by the distances between them.
  static constexpr size_t kMostOperands = 4;
  static constexpr uint16_t kNoOperand = UINT16_MAX;

  struct Operand {
    // In the instruction.
    uint16_t position = 0;
    bool written = false;
    int64_t offset = 0;
    // The bits of that which must stay.
    int64_t fixed_bits = -1;
    // To the end of its last block.
    int64_t extent = 0;
  };
  // Where an access lies from its operand, and what that must keep to.
  struct Tie {
    uint16_t position = 0;
    bool in_gm = false;
    int64_t distance = 0;
    uint64_t fixed_bits = 0;
    uint64_t offset = 0;
    // On the chip: the last place at which the access may begin.
    uint64_t last_begin = 0;
  };
  // Two operands in one memory, one of them written. They must keep their distance, or else stay apart.
  struct Pair {
    uint16_t first = 0;
    uint16_t second = 0;
    bool apart = false;
    int64_t distance = 0;
    int64_t first_extent = 0;
    int64_t second_extent = 0;

    bool are_apart(int64_t now) const { return now >= first_extent || -now >= second_extent; }
  };

  bool tie_accesses(const Decoded& decoded);
  void pair_operands();
  bool move_to(const Insn& insn, const Core& core);

  Insn insn_;
  // The rules that it has passed are those of this kind of core, in this generation.
  const void* core_table_ = nullptr;
  Pipe pipe_ = Pipe::S;
  bool touches_gm_ = false;
  bool touches_work_ = false;
  bool synced_on_chip_ = false;
  bool synced_in_gm_ = false;
  // Alignment, bounds and overlap are not known to be all that its rules ask of addresses and scalars.
  bool checks_rules_ = false;
  std::vector<uint64_t> form_;
  std::vector<Operand> operands_;
  std::vector<Tie> ties_;
  std::vector<Pair> pairs_;
  Footprint touched_;
  Execution execution_;
};

// A few plans for each site. They hold nothing of any one core, so all cores that a thread runs share them.
class SitePlans {
 public:
  // Valid until the next call.
  [[gnu::always_inline]] const Plan* find(const Insn& insn, SiteId site, const Core& core) {
    OfSite* known = sites_[site % sites_.size()].get();
    if (known == nullptr) return nullptr;
    for (Plan& plan : known->plans) {
      if (plan.fit(insn, core)) return &plan;
    }
    return nullptr;
  }
  // From an instruction that takes the long path.
  void learn(const Decoded& decoded, const Core& core);

 private:
  struct OfSite {
    std::vector<Plan> plans;
    uint32_t misses = 0;
    uint32_t oldest = 0;
  };

  std::array<std::unique_ptr<OfSite>, 4096> sites_;
};

}  // namespace ascemu
