#include "isa/model/insn/reorder/proposals.h"

#include <cstring>

#include "emu/execute/define_kind.h"

namespace ascemu {

void execute(const VSortProposals& insn, ExecContext& context) {
  const int64_t bytes = insn.record_bytes();
  for (int64_t group = 0; group < insn.repeat; ++group) {
    uint8_t records[kProposalsPerRepeat];
    insn.order(context, group, records);
    std::byte sorted[kProposalsPerRepeat * kProposalFields * sizeof(float)];
    const std::byte* from = context.at(insn.src + group * insn.group_bytes());
    for (int64_t place = 0; place < kProposalsPerRepeat; ++place) {
      std::memcpy(sorted + place * bytes, from + records[place] * bytes, bytes);
    }
    std::memcpy(context.at(insn.dst + group * insn.group_bytes()), sorted, insn.group_bytes());
  }
}
ASCEMU_DEFINE_KIND(VSortProposals);

void execute(const VRespace& insn, ExecContext& context) {
  std::byte* to = context.at(insn.target(0));
  const std::byte* from = context.at(insn.source(0));
  const int64_t dst_pitch = insn.pitch(insn.spreads());
  const int64_t src_pitch = insn.pitch(!insn.spreads());
  const size_t bytes = bytes_of(insn.type);
  for (int64_t i = 0; i < insn.count; ++i) std::memmove(to + i * dst_pitch, from + i * src_pitch, bytes);
}
ASCEMU_DEFINE_KIND(VRespace);

}  // namespace ascemu
