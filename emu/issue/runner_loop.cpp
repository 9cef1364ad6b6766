// The part of a Runner that issues the repeated steps of a loop.

#include "emu/issue/runner.h"
#include "emu/issue/signature.h"

namespace ascemu {

[[gnu::noinline]] bool Runner::learn_stack(Lap::Entry& entry, const void* frame) {
  if (sites_.site_of(frame) != entry.decoded.site) return false;
  entry.stack = sites_.hash_of(frame);
  return true;
}

[[gnu::always_inline]] inline void Runner::repeat_step(Decoded& decoded) {
  const Lap::Entry& entry = loops_.lap().next();
  latest_ = &decoded;
  if (!decoded.touched.empty()) take_turn_for(decoded.touched);
  if (entry.bound && &decoded == &entry.decoded) return repeat_bound(entry);
  if (!decoded.insn.shape->marker) gm_sync_.note(decoded);
  core_->execute(decoded);
  loops_.lap().advance();
}

bool Runner::repeat(const Insn& insn, SiteId site) {
  Lap& lap = loops_.lap();
  Decoded* decoded = lap.recognise(insn, site);
  if (decoded == nullptr) {
    decoded = &decoded_;
    decoded_.insn = insn;
    decoded_.site = site;
    core_->decode(decoded_);
    decoded_.repeated = true;
    if (signature_of(decoded_) != lap.next().own->signature) return false;
  }
  if (!decoded->touched.empty() && (loops_.meets_incident(*decoded) || !conflicts_in_gm(*decoded).empty()))
    return false;
  while (lap.next().inserted) repeat_step(lap.next().decoded);
  repeat_step(*decoded);
  return true;
}

}  // namespace ascemu
