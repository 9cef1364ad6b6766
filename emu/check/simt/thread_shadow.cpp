#include "emu/check/simt/thread_shadow.h"
#include <utility>

namespace ascemu::check {
namespace {

Span common_part(Span a, Span b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }

}  // namespace

bool ThreadShadow::add_to_untouched(const Strip& strip) {
  constexpr size_t kMostStrips = 256;
  if (strip.bytes.end > memory_.end) return false;
  const std::span pages(&pages_[number_of(strip.bytes.begin)], &pages_[number_of(strip.bytes.end - 1)] + 1);
  for (const std::unique_ptr<Page>& page : pages) {
    if (page == nullptr) continue;
    const auto meets = [&strip](const Strip& other) { return other.bytes.meets(strip.bytes); };
    if (page->has_cells || page->strips.size() == kMostStrips || std::ranges::any_of(page->strips, meets)) return false;
  }
  for (std::unique_ptr<Page>& page : pages) {
    if (page == nullptr) page = std::make_unique<Page>();
    page->strips.push_back(strip);
  }
  return true;
}

ThreadShadow::Page& ThreadShadow::make_cells(int64_t offset, int64_t bits) {
  std::unique_ptr<Page>& owner = pages_[number_of(offset)];
  if (owner == nullptr) owner = std::make_unique<Page>();
  Page& page = *owner;
  for (const Strip& strip : page.strips) bits |= strip.bytes.begin | strip.size;
  const int finer = page.shift - std::min(page.shift, std::countr_zero(static_cast<uint64_t>(bits)));
  page.shift -= finer;
  for (const Plane plane : kAll<Plane>) {
    if (finer == 0 || !page.planes[plane]) continue;
    const std::unique_ptr<Stamp[]> coarse = std::move(page.planes[plane]);
    Stamp* cells = page.plane(plane);
    for (int64_t cell = 0; cell < kPageBytes >> page.shift; ++cell) cells[cell] = coarse[cell >> finer];
  }
  for (const Strip& strip : std::exchange(page.strips, {})) {
    const Span part = common_part(strip.bytes, page_at(offset));
    Stamp* cells = page.plane(strip.plane);
    for (int64_t at = part.begin; at < part.end; at += int64_t{1} << page.shift)
      cells[at % kPageBytes >> page.shift] = strip.at(at);
  }
  page.has_cells = true;
  return page;
}

void ThreadShadow::for_each_stamp(Span bytes, bool with_loads, const std::function<void(Stamp, Span)>& visit) const {
  const auto is_wanted = [with_loads](Plane plane) {
    return with_loads || (plane != Plane::Load && plane != Plane::OtherLoad);
  };
  bytes = common_part(bytes, memory_);
  for (int64_t start = bytes.begin; start < bytes.end; start = page_at(start).end) {
    const Page* page = pages_[number_of(start)].get();
    if (page == nullptr) continue;
    const Span part = common_part(bytes, page_at(start));
    for (const Strip& strip : page->strips) {
      const Span both = common_part(strip.bytes, part);
      if (both.begin < both.end && is_wanted(strip.plane)) visit(strip.at(both.begin), both);
    }
    const int64_t size = int64_t{1} << page->shift;
    for (const Plane plane : kAll<Plane>) {
      if (!page->planes[plane] || !is_wanted(plane)) continue;
      Stamp last;
      for (int64_t at = part.begin / size * size; at < part.end; at += size) {
        const Stamp stamp = page->planes[plane][at % kPageBytes >> page->shift];
        if (!stamp || (stamp.epoch == last.epoch && stamp.site == last.site)) continue;
        visit(last = stamp, common_part({at, at + size}, part));
      }
    }
  }
}

}  // namespace ascemu::check
