#include "emu/check/polls.h"

#include <algorithm>
#include <utility>

namespace ascemu::check {

std::optional<Reread> Polls::verdict_on(SiteId site) const {
  const auto found = verdicts_.find(site);
  return found != verdicts_.end() ? std::optional(found->second) : std::nullopt;
}

void Polls::note_verdict(SiteId site, const PollVerdict& verdict) {
  if (!is_poll(site)) verdicts_[site] = verdict.reread;
  if (verdict.unawaited >= 0) unawaited_[site] = verdict.unawaited;
}

void Polls::drop_unawaited(SiteId site, Writes& seen, uint64_t writes) {
  if (is_poll(site)) looked_at_[site] = writes;
  const auto place = unawaited_.extract(site);
  if (place.empty()) return;
  const auto is_there = [&place](const SmallWrites::Write& write) { return write.bytes.begin == place.mapped(); };
  const auto newest = std::ranges::max_element(
      seen, {}, [&is_there](const SmallWrites::Write& write) { return is_there(write) ? write.number : 0; });
  if (newest != seen.end() && is_there(*newest) && !newest->repeats) seen.erase(newest);
}

std::optional<Mention> Polls::note_spinning(const Step& polling) {
  if (last_cached_read_.site == polling.site && last_fresh_read_.index < iteration_start_) {
    verdicts_[polling.site] = Reread::FromCache;
    return last_cached_read_;
  }
  if (last_fresh_read_.index != 0) verdicts_[last_fresh_read_.site] = Reread::FromGm;
  return std::nullopt;
}

Remote::Ptr Polls::scalar_read(const Mention& read, const Writes& seen, bool fresh) {
  if (!fresh && last_cached_read_.site == read.site) iteration_start_ = last_cached_read_.index;
  (fresh ? last_fresh_read_ : last_cached_read_) = read;
  if (seen.empty() || !(verdict_on(read.site) ? is_poll(read.site) : fresh)) return nullptr;
  return accept(read.site, seen);
}

void Polls::copy_read(const Mention& read, Writes seen) {
  last_fresh_read_ = read;
  if (std::exchange(announced_, false)) verdicts_[read.site] = Reread::FromGm;
  if (seen.empty()) return;
  Copy& copy = copies_[read.site];
  copy.last = read;
  // One poll may take a copy for each core.
  if (is_poll(read.site)) {
    constexpr size_t kMostWrites = 1024;
    const size_t kept = std::min(copy.seen.size(), kMostWrites);
    seen.insert(seen.begin(), copy.seen.end() - kept, copy.seen.end());
  }
  copy.seen = std::move(seen);
}

Remote::Ptr Polls::local_read(const Step& step, const Clock& clock) {
  // Room for flags, and for a vector sum over the slots of all cores.
  constexpr uint64_t kMostStepsToRead = 256;
  Remote::Ptr learnt;
  std::erase_if(copies_, [&](const auto& entry) {
    const auto& [site, copy] = entry;
    if (clock.local.done[copy.last.pipe] < copy.last.index) return false;
    const bool polls = verdict_on(site) ? is_poll(site) : step.id.index - copy.last.index <= kMostStepsToRead;
    if (polls) learnt = Remote::join(learnt, accept(site, copy.seen));
    return true;
  });
  return learnt;
}

Remote::Ptr Polls::accept(SiteId read, const Writes& seen) {
  Remote::Ptr learnt;
  for (const SmallWrites::Write& write : seen) {
    seen_.insert({read, write.core});
    signals_.insert(write.where.site);
    // The write itself stays out: that it has landed says nothing of earlier writes on its pipe.
    Clock published = write.clock;
    published.local.issued = write.where.index;
    learnt = Remote::join(learnt, published.exported(write.core));
  }
  return learnt;
}

}  // namespace ascemu::check
