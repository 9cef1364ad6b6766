#include "isa/insn/reorder/proposals.h"

#include <cstring>

#include "emu/core/define_shape.h"

namespace ascemu {

void execute(const VSortProposals& insn, Unit& unit) {
  const int64_t bytes = insn.record_bytes();
  for (int64_t group = 0; group < insn.repeat; ++group) {
    uint8_t records[kProposalsPerRepeat];
    insn.order(unit, group, records);
    std::byte sorted[kProposalsPerRepeat * kProposalFields * sizeof(float)];
    const std::byte* from = unit.at(insn.src + group * insn.group_bytes());
    for (int64_t place = 0; place < kProposalsPerRepeat; ++place) {
      std::memcpy(sorted + place * bytes, from + records[place] * bytes, bytes);
    }
    std::memcpy(unit.at(insn.dst + group * insn.group_bytes()), sorted, insn.group_bytes());
  }
}
ASCEMU_DEFINE_SHAPE(VSortProposals);

void execute(const VRespace& insn, Unit& unit) {
  std::byte* to = unit.at(insn.target(0));
  const std::byte* from = unit.at(insn.source(0));
  const int64_t dst_pitch = insn.pitch(insn.spreads());
  const int64_t src_pitch = insn.pitch(!insn.spreads());
  const size_t bytes = bytes_of(insn.type);
  for (int64_t i = 0; i < insn.count; ++i) std::memmove(to + i * dst_pitch, from + i * src_pitch, bytes);
}
ASCEMU_DEFINE_SHAPE(VRespace);

}  // namespace ascemu
