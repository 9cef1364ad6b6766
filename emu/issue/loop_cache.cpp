#include "emu/issue/loop_cache.h"

#include <algorithm>

#include "emu/core/machine.h"
#include "emu/issue/signature.h"

namespace ascemu {

void LoopCache::begin_block(Core& core) {
  core_ = &core;
  lap_.clear();
  window_ = kLeastWindow;
  restart();
}

void LoopCache::note(const Decoded& decoded, bool inserted) {
  const uint64_t signature = signature_of(decoded);
  if (signature == kNeverRepeats) return restart();
  if (finder_.size() == 0) incidents_at_start_ = incidents();
  const uint32_t period = finder_.add(signature);
  if (period == period_) {
    lap_.add(decoded, signature, inserted);
    if (lap_.size() == period) try_to_enter();
    return;
  }
  period_ = 0;
  if (finder_.size() >= window_) return search_wider();
  constexpr uint32_t kConvincingSteps = 16;
  const bool comes_round = finder_.size() - period >= std::min(period, kConvincingSteps);
  // A wide window passes over short inner loops, in favour of the loop around them.
  if (inserted || !comes_round || period > kLongestLap || finder_.size() + period < window_ / 4) return;
  period_ = period;
  lap_.clear();
  auto_sync_at_lap_ = auto_sync_digest();
}

void LoopCache::try_to_enter() {
  period_ = 0;
  if (incidents() != incidents_at_start_) return search_wider();
  // It may yet settle in another lap.
  if (auto_sync_digest() != auto_sync_at_lap_) return;
  if (!lap_.start(*core_)) search_wider();
}

void LoopCache::search_wider() {
  window_ = std::min(4 * window_, 2 * kLongestLap);
  restart();
}

Decoded* LoopCache::match(const Insn& insn, SiteId site, Decoded& spare) {
  Decoded* decoded = lap_.recognise(insn, site);
  if (decoded == nullptr) {
    decoded = &spare;
    spare.insn = insn;
    spare.site = site;
    core_->decode(spare);
    spare.repeated = true;
    if (signature_of(spare) != lap_.next().own->signature) return nullptr;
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
  const bool paid_off = lap_.steps_run() >= window_;
  lap_.stop([this](const Step& step, uint64_t missed) {
    if (auto_sync_ != nullptr && !step.insn.shape->marker) auto_sync_->note(step.insn, step.pipe, step.touched);
    core_->catch_up(step, missed);
  });
  if (!paid_off) search_wider();
}

uint64_t LoopCache::incidents() const {
  uint64_t total = 0;
  for (const Observer* observer : core_->machine().observers()) total += observer->incidents(*core_);
  return total;
}

}  // namespace ascemu
