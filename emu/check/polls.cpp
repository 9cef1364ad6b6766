#include "emu/check/polls.h"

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

const SmallWrites::Write* Polls::take_unawaited(SiteId read, const Writes& seen) {
  const auto place = unawaited_.extract(read);
  if (place.empty()) return nullptr;
  const SmallWrites::Write* newest = nullptr;
  for (const SmallWrites::Write& write : seen) {
    if (write.bytes.begin == place.mapped() && (newest == nullptr || write.number > newest->number)) newest = &write;
  }
  return newest == nullptr || newest->repeats ? nullptr : newest;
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
  const SmallWrites::Write* unawaited = take_unawaited(read, seen);
  Remote::Ptr learnt;
  for (const SmallWrites::Write& write : seen) {
    seen_.insert({read, write.core});
    signals_.insert(write.where.site);
    if (&write == unawaited) continue;
    // The write itself stays out: that it has landed says nothing of earlier writes on its pipe.
    Clock published = write.clock;
    published.local.issued = write.where.index;
    learnt = Remote::join(learnt, published.exported(write.core));
  }
  return learnt;
}

}  // namespace ascemu::check
