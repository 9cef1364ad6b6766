#pragma once

#include <bit>
#include <functional>
#include <memory>
#include <vector>

#include "emu/check/overlap.h"
#include "emu/check/simt/stamp.h"

namespace ascemu::check {

// Two accesses of each kind are kept for some bytes: the last, and the one that is least ordered with it.
ASCEMU_ENUM(Plane, Store, OtherStore, Load, OtherLoad, Atomic, OtherAtomic)
inline Plane other_than(Plane last) { return static_cast<Plane>(index_of(last) + 1); }

// What threads have done to each byte of one memory. Where they only stream through it, that takes a few words a page.
class ThreadShadow {
  struct Page;

 public:
  // Bytes that have always been accessed together.
  class Cell {
   public:
    Cell(Page& page, size_t index) : page_(page), index_(index) {}

    Stamp operator[](Plane plane) const { return page_.planes[plane] ? page_.planes[plane][index_] : Stamp{}; }
    void set(Plane plane, Stamp stamp) const { page_.plane(plane)[index_] = stamp; }

   private:
    Page& page_;
    size_t index_;
  };

  // Accesses of `size` bytes each, side by side, by consecutive threads from that of `first`.
  struct Strip {
    Span bytes;
    int64_t size = 0;
    Plane plane = Plane::Load;
    Stamp first;

    Stamp at(int64_t offset) const {
      Stamp stamp = first;
      stamp.thread += (offset - bytes.begin) / size;
      return stamp;
    }
  };

  // It begins on a page.
  explicit ThreadShadow(Span memory) : memory_(memory), pages_(ceil_div(memory.end - memory.begin, kPageBytes)) {}

  bool covers(int64_t offset) const { return offset >= memory_.begin && offset < memory_.end; }
  // Returns false, having done nothing, unless it is sure that no thread has touched any of its bytes.
  bool add_to_untouched(const Strip& strip);

  template <class Visit>
  [[gnu::always_inline]] void for_each_cell(Span bytes, Visit&& visit) {
    for (int64_t at = bytes.begin; at < bytes.end;) {
      Page* page = pages_[number_of(at)].get();
      const int64_t bits = at | bytes.end;
      if (page == nullptr || !page->has_cells || (bits & ((int64_t{1} << page->shift) - 1)) != 0)
        page = &make_cells(at, bits);
      visit(Cell(*page, at % kPageBytes >> page->shift));
      at += int64_t{1} << page->shift;
    }
  }
  void prefetch(int64_t offset, Plane plane) const {
    const Page* page = covers(offset) ? pages_[number_of(offset)].get() : nullptr;
    if (page != nullptr && page->planes[plane])
      __builtin_prefetch(&page->planes[plane][offset % kPageBytes >> page->shift]);
  }

  // Calls visit(stamp, some of its bytes) for at least one access of each epoch and site. It changes nothing.
  void for_each_stamp(Span bytes, bool with_loads, const std::function<void(Stamp, Span)>& visit) const;

 private:
  static constexpr int64_t kPageBytes = 16_KiB;
  static constexpr int kWidestShift = 4;

  struct Page {
    Stamp* plane(Plane which) {
      if (!planes[which]) planes[which] = std::make_unique<Stamp[]>(kPageBytes >> shift);
      return planes[which].get();
    }

    // It has cells of 1 << shift bytes, or strips that do not meet.
    bool has_cells = false;
    int shift = kWidestShift;
    EnumArray<Plane, std::unique_ptr<Stamp[]>> planes;
    std::vector<Strip> strips;
  };

  size_t number_of(int64_t offset) const { return static_cast<uint64_t>(offset - memory_.begin) / kPageBytes; }
  Span page_at(int64_t offset) const {
    const int64_t begin = offset / kPageBytes * kPageBytes;
    return {begin, begin + kPageBytes};
  }
  // Small enough that a cell begins at each offset that has only these bits set.
  Page& make_cells(int64_t offset, int64_t bits);

  Span memory_;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace ascemu::check
