#include "emu/check/clock.h"

namespace ascemu::check {
namespace {

constexpr LocalClock kZeroClock;

}  // namespace

Remote::Ptr Remote::of(CoreSlot core, const LocalClock& progress) {
  auto remote = std::make_shared<Remote>();
  remote->entries_.push_back({core, progress});
  return remote;
}

const LocalClock& Remote::of(CoreSlot core) const {
  // After a meeting of all cores, each is at its own position.
  if (core < entries_.size() && entries_[core].core == core) return entries_[core].progress;
  const auto found = std::lower_bound(entries_.begin(), entries_.end(), core,
                                      [](const Entry& entry, CoreSlot wanted) { return entry.core < wanted; });
  return found != entries_.end() && found->core == core ? found->progress : kZeroClock;
}

bool Remote::covers(const Remote& other) const {
  return std::all_of(other.entries_.begin(), other.entries_.end(),
                     [this](const Entry& entry) { return of(entry.core).covers(entry.progress); });
}

Remote::Ptr Remote::join(const Ptr& a, const Ptr& b) {
  if (!a || !b) return a ? a : b;
  if (b->covers(*a)) return b;
  if (a->covers(*b)) return a;
  auto joined = std::make_shared<Remote>();
  joined->entries_.reserve(a->entries_.size() + b->entries_.size());
  auto next = b->entries_.begin();
  for (const Entry& entry : a->entries_) {
    for (; next != b->entries_.end() && next->core < entry.core; ++next) joined->entries_.push_back(*next);
    joined->entries_.push_back(entry);
    if (next != b->entries_.end() && next->core == entry.core) joined->entries_.back().progress.join(next++->progress);
  }
  joined->entries_.insert(joined->entries_.end(), next, b->entries_.end());
  return joined;
}

[[gnu::noinline]] void Clock::join_remote(const Remote::Ptr& other) { remote = Remote::join(remote, other); }

const LocalClock& Clock::of_other(CoreSlot core) const { return remote ? remote->of(core) : kZeroClock; }

}  // namespace ascemu::check
