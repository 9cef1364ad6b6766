#pragma once

#include <array>
#include <cstdint>

#include "emu/report/sites.h"

namespace ascemu {

// Finds the site of the running kernel code by walking frame pointers, without touching the shared table twice.
class SiteCache {
 public:
  explicit SiteCache(SiteTable& table) : table_(table) {}

  // The walk ends below this frame.
  void set_outermost(const void* frame) { outermost_ = static_cast<const FrameRecord*>(frame); }
  const void* outermost() const { return outermost_; }

  SiteId site_of(const void* frame) {
    uint64_t hash = 0;
    walk(frame, [&hash](uintptr_t address) { hash = (hash << 21 | hash >> 43) + address * 0x9e3779b97f4a7c15; });
    Entry& entry = entries_[(hash ^ hash >> 32) % entries_.size()];
    if (entry.hash != hash) entry = {hash, intern(frame, 0)};
    return entry.site;
  }

  // With `innermost`, if not 0, as a further return address.
  SiteId intern(const void* frame, uintptr_t innermost) {
    std::vector<uintptr_t> addresses;
    if (innermost != 0) addresses.push_back(innermost);
    walk(frame, [&addresses](uintptr_t address) { addresses.push_back(address); });
    return table_.intern(std::move(addresses));
  }

 private:
  // The same on x86-64 and AArch64.
  struct FrameRecord {
    const FrameRecord* caller;
    uintptr_t return_address;
  };
  struct Entry {
    uint64_t hash = 0;
    SiteId site = 0;
  };

  template <class Visit>
  void walk(const void* start, Visit&& visit) const {
    constexpr int kDeepest = 128;
    const auto* frame = static_cast<const FrameRecord*>(start);
    for (int depth = 0; depth < kDeepest && frame < outermost_; ++depth) {
      visit(frame->return_address);
      if (frame->caller <= frame) break;
      frame = frame->caller;
    }
  }

  SiteTable& table_;
  const FrameRecord* outermost_ = nullptr;
  std::array<Entry, 1024> entries_{};
};

}  // namespace ascemu
