#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "emu/base/sites.h"

namespace ascemu {

// Finds the site of the running kernel code by walking frame pointers, without touching the shared table twice.
class SiteCache {
 public:
  // The same on x86-64 and AArch64.
  struct FrameRecord {
    const FrameRecord* caller;
    uintptr_t return_address;
  };

  explicit SiteCache(SiteTable& table) : table_(table) {}

  // The walk ends below this frame.
  void set_outermost(const void* frame) { outermost_ = constant_from_ = static_cast<const FrameRecord*>(frame); }
  const void* outermost() const { return outermost_; }
  // The frames from this one upwards are the same for all that the block issues.
  void set_constant_from(const void* frame) { constant_from_ = static_cast<const FrameRecord*>(frame); }

  uint64_t hash_of(const void* frame) const {
    uint64_t hash = 0;
    walk(frame, constant_from_, [&hash](uintptr_t address) { hash = (hash + address) * 0x9e3779b97f4a7c15; });
    return hash;
  }

  SiteId site_of(const void* frame) {
    const uint64_t hash = hash_of(frame);
    const Entry& entry = entry_for(hash);
    return entry.hash == hash ? entry.site : add(hash, frame);
  }

  // With `innermost`, if not 0, as a further return address.
  SiteId intern(const void* frame, uintptr_t innermost) {
    return intern_after(innermost != 0 ? std::vector{innermost} : std::vector<uintptr_t>(), frame);
  }
  // For code on another stack, whose frames end below `top`, and which runs as if called from `frame`.
  SiteId intern_nested(const void* inner, const void* top, const void* frame) {
    std::vector<uintptr_t> addresses;
    collect(inner, static_cast<const FrameRecord*>(top), addresses);
    return intern_after(std::move(addresses), frame);
  }

 private:
  struct Entry {
    uint64_t hash = 0;
    SiteId site = 0;
  };

  static void collect(const void* frame, const FrameRecord* end, std::vector<uintptr_t>& addresses) {
    constexpr size_t kDeepest = 128;
    walk(frame, end, [&addresses](uintptr_t address) {
      if (addresses.size() < kDeepest) addresses.push_back(address);
    });
  }
  SiteId intern_after(std::vector<uintptr_t> addresses, const void* frame) {
    collect(frame, outermost_, addresses);
    return table_.intern(std::move(addresses));
  }

  // Open addressing, in a table that is at most a quarter full.
  Entry& entry_for(uint64_t hash) {
    size_t slot = hash >> 32;
    while (entries_[slot &= last_slot_].hash != hash && entries_[slot].hash != 0) ++slot;
    return entries_[slot];
  }

  [[gnu::noinline]] SiteId add(uint64_t hash, const void* frame) {
    if (++count_ * 4 > entries_.size()) {
      last_slot_ = 2 * last_slot_ + 1;
      for (const Entry& old : std::exchange(entries_, std::vector<Entry>(last_slot_ + 1))) {
        if (old.hash != 0) entry_for(old.hash) = old;
      }
    }
    return (entry_for(hash) = {hash, intern(frame, 0)}).site;
  }

  template <class Visit>
  static void walk(const void* start, const FrameRecord* end, Visit&& visit) {
    const auto* frame = static_cast<const FrameRecord*>(start);
    // Code without frame pointers breaks the chain, which then stops ascending.
    for (const FrameRecord* callee = nullptr; callee < frame && frame < end; frame = frame->caller) {
      visit(frame->return_address);
      callee = frame;
    }
  }

  SiteTable& table_;
  const FrameRecord* outermost_ = nullptr;
  const FrameRecord* constant_from_ = nullptr;
  size_t last_slot_ = 63;
  std::vector<Entry> entries_ = std::vector<Entry>(last_slot_ + 1);
  size_t count_ = 0;
};

}  // namespace ascemu
