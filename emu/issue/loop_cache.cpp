#include "emu/issue/loop_cache.h"

#include <algorithm>

#include "emu/base/hash.h"
#include "emu/issue/signature.h"
#include "emu/machine/machine.h"

namespace ascemu {

void LoopCache::begin_block(Core& core) {
  core_ = &core;
  iteration_.clear();
  period_ = 0;
  window_ = kLeastWindow;
  rest_ = last_rest_ = 0;
  restart();
}

void LoopCache::search(const Decoded& decoded, bool inserted) {
  const uint64_t signature = signature_of(decoded);
  if (signature == kNeverRepeats) return restart();
  if (finder_.size() == 0) incidents_at_start_ = incidents();
  const uint32_t period = finder_.add(signature);
  if (period == period_) {
    iteration_.add(decoded, signature, inserted);
    if (iteration_.size() == period) try_to_enter();
    return;
  }
  if (period_ != 0) give_up_iteration();
  if (finder_.size() >= window_) return search_wider();
  constexpr uint32_t kConvincingSteps = 16;
  const bool comes_round = finder_.size() - period >= std::min(period, kConvincingSteps);
  if (inserted || !comes_round || period > kLongestIteration || finder_.size() + period < patience_) return;
  period_ = period;
  iteration_.clear();
  state_at_iteration_ = state();
}

void LoopCache::try_to_enter() {
  period_ = 0;
  if (incidents() != incidents_at_start_) return search_wider();
  if (state() != state_at_iteration_) {
    // It may yet settle.
    give_up_iteration();
  } else if (!iteration_.start(*core_)) {
    search_wider();
  }
}

// Code in which the widest search finds no loop is searched less and less often.
void LoopCache::search_wider() {
  if (window_ == 2 * kLongestIteration) rest_ = last_rest_ = std::min(2 * last_rest_ + window_, 16 * window_);
  widen();
  restart();
}

void LoopCache::give_up_iteration() {
  period_ = 0;
  patience_ = finder_.size() + finder_.size() / 2;
}

Decoded* LoopCache::match(const Insn& insn, SiteId site, Decoded& spare) {
  Decoded* decoded = iteration_.recognise(insn, site);
  if (decoded == nullptr) {
    decoded = &spare;
    spare.insn = insn;
    spare.site = site;
    core_->decode(spare);
    spare.repeated = true;
    const Iteration::Entry& expected = *iteration_.next().own;
    if (signature_of(spare) != expected.signature || !insn.kind->alike(insn.data, expected.decoded.insn.data))
      return nullptr;
  }
  return meets_incident(*decoded) ? nullptr : decoded;
}

inline bool LoopCache::meets_incident(const Decoded& decoded) const {
  for (const Access& access : decoded.touched) {
    if (access.at.space != Space::GM || !access.reads()) continue;
    for (const Observer* observer : core_->machine().observers()) {
      if (observer->is_incident(access)) return true;
    }
  }
  return false;
}

void LoopCache::leave() {
  const bool paid_off = iteration_.steps_run() >= window_;
  iteration_.stop([this](const Decoded& decoded) {
    if (auto_sync_ != nullptr && !decoded.insn.kind->marker) auto_sync_->note(decoded);
  });
  if (!paid_off) search_wider();
}

uint64_t LoopCache::state() const {
  uint64_t hash = auto_sync_ != nullptr ? auto_sync_->digest() : 0;
  for (const Observer* observer : core_->machine().observers()) hash = mix(hash, observer->iteration_state(*core_));
  return hash;
}

uint64_t LoopCache::incidents() const {
  uint64_t total = 0;
  for (const Observer* observer : core_->machine().observers()) total += observer->incidents(*core_);
  return total;
}

}  // namespace ascemu
