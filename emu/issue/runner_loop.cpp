// The part of a Runner that issues the repeated steps of a loop.

#include "emu/issue/runner.h"

namespace ascemu {

[[gnu::noinline]] bool Runner::learn_stack(Iteration::Entry& entry, const void* frame) {
  if (sites_.site_of(frame) != entry.decoded.site) return false;
  entry.stack = sites_.hash_of(frame);
  return true;
}

[[gnu::always_inline]] inline void Runner::repeat_step(Decoded& decoded) {
  if (!decoded.insn.kind->marker) gm_sync_.note(decoded);
  if (!decoded.touched.empty()) take_turn_for(decoded.touched);
  loops_.iteration().run(decoded);
}

bool Runner::repeat(const Insn& insn, SiteId site) {
  Decoded* decoded = loops_.match(insn, site, decoded_);
  if (decoded == nullptr || (!decoded->touched.empty() && !conflicts_in_gm(*decoded).empty())) return false;
  while (loops_.iteration().next().inserted) repeat_step(loops_.iteration().next().decoded);
  repeat_step(*decoded);
  latest_ = decoded;
  return true;
}

}  // namespace ascemu
