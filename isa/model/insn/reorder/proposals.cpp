#include "isa/model/insn/reorder/proposals.h"

#include <algorithm>
#include <numeric>

#include "isa/model/chip/reorder_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/reorder/sort_order.h"
#include "isa/model/insn/rules.h"
#include "isa/model/insn/vector/operands.h"

namespace ascemu {

void VSortProposals::order(const MemoryView& memory, int64_t group, uint8_t (&records)[kProposalsPerRepeat]) const {
  const auto key = [&](int64_t record) { return sort_key(type, memory.at(score(group, record))); };
  std::iota(std::begin(records), std::end(records), 0);
  std::stable_sort(std::begin(records), std::end(records), [&](uint8_t a, uint8_t b) { return key(a) > key(b); });
}

void VSortProposals::check(Rules& rules) const {
  rules.type("the proposals", type, kReorderTables[rules.generation().arch].proposals);
  rules.range("the repeat count", repeat, 0, kMaxRepeat);
  rules.operand("dst", dst, {Space::UB});
  rules.operand("src", src, {Space::UB});
}

void VSortProposals::touch(Footprint& footprint) const {
  if (repeat == 0) return footprint.add(Use::Skipped, "dst", dst, 1);
  footprint.add(Use::Read, "src", src, repeat * group_bytes());
  footprint.add(Use::Write, "dst", dst, repeat * group_bytes());
}

void VSortProposals::flow(Flow& flow) const {
  for (int64_t group = 0; group < repeat; ++group) {
    const int64_t skip = group * group_bytes();
    uint8_t records[kProposalsPerRepeat];
    order(flow.memory(), group, records);
    for (int64_t place = 0; place < kProposalsPerRepeat; ++place) {
      flow.mix(dst + skip, group_bytes(), score(group, place), bytes_of(type));
      flow.copy(dst + (skip + place * record_bytes()), src + (skip + records[place] * record_bytes()), record_bytes());
    }
  }
}

const char* VRespace::mnemonic() const {
  static constexpr EnumArray<SpacingUse, const char*> kNames{{"vintlv", "vdintlv", "vconcat", "vextract"}};
  return kNames[use];
}

void VRespace::check(Rules& rules) const {
  const ReorderTable& table = kReorderTables[rules.generation().arch];
  rules.type(of_proposals() ? "the proposals" : "the operands", type,
             of_proposals() ? table.proposals : table.interleave);
  rules.range("modeNumber", field, 0, of_proposals() ? kProposalScore + 1 : 1);
  rules.range("the number of elements", count, 0, of_proposals() ? kMaxRepeat * kProposalsPerRepeat : INT32_MAX);
  // An interleaving call is several of these, which start in the middle of a tensor.
  const uint32_t alignment = of_proposals() ? kBlockBytes : bytes_of(type);
  rules.operand("dst", dst, {Space::UB}, spreads() ? kBlockBytes : alignment);
  rules.operand("src", src, {Space::UB}, spreads() ? alignment : kBlockBytes);
}

void VRespace::touch(Footprint& footprint) const {
  if (count == 0) return footprint.add(Use::Skipped, "dst", dst, 1);
  footprint.add(Use::Read, "src", source(0), bytes_of(type), {{static_cast<uint32_t>(count), pitch(!spreads())}});
  footprint.add(Use::Write, "dst", target(0), bytes_of(type), {{static_cast<uint32_t>(count), pitch(spreads())}});
}

void VRespace::flow(Flow& flow) const {
  for (int64_t i = 0; i < count; ++i) flow.copy(target(i), source(i), bytes_of(type));
}

}  // namespace ascemu
