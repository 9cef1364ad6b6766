#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "emu/base/byte_set.h"
#include "emu/check/overlap.h"
#include "emu/check/poison_origin.h"
#include "emu/machine/machine.h"

namespace ascemu::check {

// Which bytes of GM are uninitialised. Only pages that are partly so have a bitmap. Used by all cores at once.
class GmPoison {
 public:
  struct Run {
    Span bytes;
    PoisonOrigin origin;
    // The instruction that stored them; 0 if none did.
    SiteId store = 0;
    CoreId core;
    Pipe pipe = Pipe::S;
  };

  // Also reports the uninitialised bytes that the host reads.
  void host(const HostEvent& event, const Machine& machine);

  // False if there is certainly none in the span, which may cover several allocations.
  bool may_have_any(Span bytes) const;
  bool has_any(const Access& access) const;
  void for_each_run(Span bytes, const std::function<void(const Run&)>& visit) const;
  void define(const Access& access);
  void insert(const Run& run);

 private:
  static constexpr int64_t kPageBytes = int64_t{1} << 16;

  struct Page {
    // With no bitmap, this goes for every byte.
    std::atomic<bool> any = true;
    std::unique_ptr<ByteSet> bitmap;
    // The hull of what each origin has put here, oldest first.
    std::vector<Run> origins;
  };
  struct Pages {
    explicit Pages(Span allocation)
        : bytes(allocation), pages(ceil_div(allocation.end - allocation.begin, kPageBytes)) {}

    Span bytes;
    mutable std::mutex mutex;
    std::vector<Page> pages;
    // How many of them have any.
    mutable std::atomic<size_t> with_poison = pages.size();
  };

  // Calls visit(pages, page, start of the page, the span's part of the page relative to that).
  template <class Self, class Visit>
  static void for_each_page(Self& self, Span bytes, Visit&& visit);
  static ByteSet& bitmap_of(const Pages& pages, Page& page, int64_t start);
  void define(Span bytes);
  void report_host_read(const HostEvent& event, const Machine& machine) const;

  // By their end.
  std::map<int64_t, Pages> allocations_;
};

}  // namespace ascemu::check
