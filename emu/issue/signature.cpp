#include "emu/issue/signature.h"

#include "emu/base/hash.h"
#include "isa/model/gm_origin.h"

namespace ascemu {
namespace {

uint64_t mix_on_chip(uint64_t hash, const Access& access) {
  const Ref& at = access.at;
  // On-chip offsets and lengths have passed the bounds check, so they take 32 bits.
  hash = mix(hash, static_cast<uint64_t>(at.offset) << 32 ^ access.bytes);
  hash = mix(hash, uint64_t{at.buffer_begin} << 32 | at.buffer_end);
  hash = mix(hash, index_of(at.space) << 24 | index_of(access.use) << 16 | at.auto_sync << 8 | access.poison);
  for (const Dim& dim : std::span(access.dims, access.rank)) hash = mix(mix(hash, dim.count), dim.stride);
  return hash;
}

}  // namespace

uint64_t signature_of(const Decoded& decoded) {
  const Insn& insn = decoded.insn;
  const InsnKind& kind = *insn.kind;
  if (kind.refine != nullptr || !insn.payload.empty() || !decoded.findings.empty()) return kNeverRepeats;
  if (insn.as<CrossWait>() != nullptr) return kNeverRepeats;
  uint64_t hash = mix(reinterpret_cast<uintptr_t>(&kind), uint64_t{decoded.site} << 8 | index_of(decoded.pipe));
  if (decoded.touched.empty()) return mix(hash, kind.hash(insn.data));
  if (decoded.pipe == Pipe::M || decoded.pipe == Pipe::FIX) {
    if (UnitFlags::used_by(insn)) return kNeverRepeats;
    // The size of an Mmad says whether the next has to wait for it.
    if (decoded.pipe == Pipe::M) hash = mix(hash, kind.hash(insn.data));
  }
  for (const Access& access : decoded.touched) {
    if (access.at.space != Space::GM) {
      hash = mix_on_chip(hash, access);
    } else if (access.poison || !access.happens() || access.end() > stated_end(access.at)) {
      return kNeverRepeats;
    }
  }
  return hash;
}

}  // namespace ascemu
