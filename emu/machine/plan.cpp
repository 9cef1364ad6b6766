#include "emu/machine/plan.h"

#include <algorithm>
#include <cstring>

#include "emu/machine/bounds.h"
#include "emu/machine/machine.h"
#include "emu/machine/scalar_access.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/cube/img2col.h"
#include "isa/model/insn/vector/lanewise.h"

namespace ascemu {
namespace {

const Ref& operand_at(const void* insn, uint16_t position) {
  return *reinterpret_cast<const Ref*>(static_cast<const std::byte*>(insn) + position);
}

const void* table_of(const Core& core) { return &core.memory().generation().cores[core.id().kind]; }

// The alignment that is all that the rules of the commonest kinds ask of an operand, beside bounds and overlap. 0 for
// any other instruction.
int64_t alignment_of(const Insn& insn, Space space, const Generation& generation) {
  const int64_t usual = std::max<int64_t>(generation.alignment[space], space == Space::GM ? 1 : kBlockBytes);
  if (scalar_access_of(insn) != nullptr) return 1;
  if (insn.as<PaddedCopy>() != nullptr) return usual;
  if (const auto* copy = insn.as<BurstCopy>())
    return std::max<int64_t>(usual, copy->atomic.on() ? bytes_of(copy->atomic.type) : 1);
  const auto* lanes = insn.as<LaneWise>();
  constexpr EnumSet<LaneOp> kWithLimitedScalar{LaneOp::ShiftLeft, LaneOp::ShiftRight, LaneOp::ShiftRightRound};
  return lanes != nullptr && !kWithLimitedScalar.contains(lanes->op) ? usual : 0;
}

// Which of them wrap depends on where the source lies.
bool has_wrapping_reads(const Insn& insn) {
  const auto* load = insn.as<Img2Col>();
  return load != nullptr && load->boundary != 0;
}

}  // namespace

bool Plan::learn(const Decoded& decoded, const Core& core) {
  const Insn& insn = decoded.insn;
  const InsnKind& kind = *insn.kind;
  insn_ = {};
  form_.assign(ceil_div(kind.bytes, sizeof(uint64_t)), 0);
  std::memcpy(form_.data(), insn.data, kind.bytes);
  if (!tie_accesses(decoded)) return false;

  checks_rules_ = operands_.empty() && kind.check != nullptr;
  for (Operand& operand : operands_) {
    const int64_t alignment =
        alignment_of(insn, operand_at(insn.data, operand.position).space, core.memory().generation());
    checks_rules_ = checks_rules_ || (alignment == 0 && kind.check != nullptr);
    if (operand.extent != 0) operand.fixed_bits = std::max<int64_t>(alignment, 1) - 1;
  }
  pairs_.clear();
  if (!checks_rules_ && kind.check != nullptr) pair_operands();
  const Access* access = decoded.touched.begin();
  for (Tie& tie : ties_) {
    if (const auto operand = std::ranges::find(operands_, tie.position, &Operand::position);
        operand != operands_.end()) {
      tie.fixed_bits = operand->fixed_bits;
      tie.offset = operand->offset;
      tie.last_begin = core.memory().size(access->at.space) - access->span;
    }
    ++access;
  }
  // What is left are those that must not move at all.
  std::erase_if(operands_, [](const Operand& operand) { return operand.extent != 0; });

  insn_ = insn;
  core_table_ = table_of(core);
  pipe_ = decoded.pipe;
  touched_ = decoded.touched;
  touches_gm_ = touches_work_ = synced_on_chip_ = synced_in_gm_ = false;
  for (const Access& each : touched_) {
    const bool in_gm = each.at.space == Space::GM;
    touches_gm_ = touches_gm_ || in_gm;
    touches_work_ = touches_work_ || each.at.space == Space::WORK;
    if (each.at.auto_sync) (in_gm ? synced_in_gm_ : synced_on_chip_) = true;
  }
  execution_ = kind.prepare != nullptr && !checks_rules_ ? kind.prepare(insn.data, core.memory()) : Execution();
  return true;
}

// An access copies the Ref of its operand, so a tag in there shows which that is.
bool Plan::tie_accesses(const Decoded& decoded) {
  const InsnKind& kind = *decoded.insn.kind;
  if (kind.operands.size() > kMostOperands || has_wrapping_reads(decoded.insn)) return false;
  std::vector<uint64_t> tagged = form_;
  operands_.clear();
  for (const uint16_t position : kind.operands) {
    operands_.push_back({.position = position, .offset = operand_at(form_.data(), position).offset});
    reinterpret_cast<Ref*>(reinterpret_cast<std::byte*>(tagged.data()) + position)->buffer_begin = operands_.size();
  }
  touched_.clear();
  kind.touch(tagged.data(), touched_);
  if (touched_.size() != decoded.touched.size()) return false;
  ties_.clear();
  std::array<bool, kMostOperands> starts_access{};
  const Access* real = decoded.touched.begin();
  for (const Access& access : touched_) {
    const uint32_t tag = access.at.buffer_begin;
    if (!access.happens() || is_peer(access.at.space) || access.begin() != real->begin() || access.span != real->span)
      return false;
    ++real;
    if (tag == 0) {
      // Only a register has a fixed place. Any other access is derived from an operand in a way that is not known here.
      if (access.at.space != Space::SPR) return false;
      ties_.push_back({kNoOperand});
      continue;
    }
    Operand& operand = operands_[tag - 1];
    const Ref& ref = operand_at(form_.data(), operand.position);
    const Ref& made = (real - 1)->at;
    if (access.begin() < operand.offset || made.space != ref.space || made.auto_sync != ref.auto_sync ||
        made.buffer_end != ref.buffer_end) {
      return false;
    }
    ties_.push_back({operand.position, ref.space == Space::GM, access.begin() - operand.offset});
    operand.written = operand.written || access.writes();
    operand.extent = std::max(operand.extent, round_up(access.end() - operand.offset, kBlockBytes));
    starts_access[tag - 1] = starts_access[tag - 1] || access.begin() == operand.offset;
  }
  // Else the bounds of its accesses say nothing of where it starts.
  for (size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i].extent != 0 && !starts_access[i]) return false;
  }
  return true;
}

void Plan::pair_operands() {
  for (auto first = operands_.begin(); first != operands_.end(); ++first) {
    for (auto second = first + 1; second != operands_.end(); ++second) {
      if (first->extent == 0 || second->extent == 0 || !(first->written || second->written)) continue;
      if (operand_at(form_.data(), first->position).space != operand_at(form_.data(), second->position).space) continue;
      Pair pair{first->position, second->position, false, second->offset - first->offset,
                first->extent,   second->extent};
      pair.apart = pair.are_apart(pair.distance);
      pairs_.push_back(pair);
    }
  }
}

bool Plan::move_to(const Insn& insn, const Core& core) {
  const void* data = insn.data;
  if (core_table_ != table_of(core)) return false;
  for (const Operand& operand : operands_) {
    if (operand_at(data, operand.position).offset != operand.offset) return false;
  }
  auto* next = const_cast<Access*>(touched_.begin());
  for (const Tie& tie : ties_) {
    Access& access = *next++;
    if (tie.position == kNoOperand) continue;
    const Ref& operand = operand_at(data, tie.position);
    const uint64_t begin = static_cast<uint64_t>(operand.offset) + tie.distance;
    if (((operand.offset ^ tie.offset) & tie.fixed_bits) != 0) return false;
    access.at.buffer_begin = operand.buffer_begin;
    access.at.buffer_end = operand.buffer_end;
    access.at.offset = static_cast<int64_t>(begin);
    if (tie.in_gm ? !stays_in_allocation(access, core.machine().gm()) : begin > tie.last_begin) return false;
  }
  for (const Pair& pair : pairs_) {
    const int64_t distance = operand_at(data, pair.second).offset - operand_at(data, pair.first).offset;
    if (pair.apart ? !pair.are_apart(distance) : distance != pair.distance) return false;
  }
  insn_.data = data;
  return !checks_rules_ || passes_rules(insn, core);
}

void SitePlans::learn(const Decoded& decoded, const Core& core) {
  constexpr size_t kMostPlans = 4;
  // A site whose form keeps changing must not pay for a plan each time.
  constexpr uint32_t kFirstMisses = 8;
  constexpr uint32_t kLaterOneIn = 32;
  const InsnKind& kind = *decoded.insn.kind;
  // The cube's instructions may wait for unit flags.
  if (kind.refine != nullptr || decoded.touched.empty() || !decoded.findings.empty() || !decoded.insn.payload.empty() ||
      decoded.pipe == Pipe::M || decoded.pipe == Pipe::FIX) {
    return;
  }
  std::unique_ptr<OfSite>& known = sites_[decoded.site % sites_.size()];
  if (known == nullptr) known = std::make_unique<OfSite>();
  // It may have taken the long path for another reason.
  if (find(decoded.insn, decoded.site, core) != nullptr) return;
  ++known->misses;
  if (known->misses > kFirstMisses && known->misses % kLaterOneIn != 0) return;
  Plan plan;
  if (!plan.learn(decoded, core)) return;
  std::vector<Plan>& plans = known->plans;
  if (plans.size() < kMostPlans) return plans.push_back(std::move(plan));
  plans[known->oldest++ % kMostPlans] = std::move(plan);
}

}  // namespace ascemu
