#include "emu/check/gm_poison.h"

#include <fmt/core.h>

#include "emu/check/race_text.h"

namespace ascemu::check {

template <class Self, class Visit>
void GmPoison::for_each_page(Self& self, Span bytes, Visit&& visit) {
  auto next = self.allocations_.upper_bound(bytes.begin);
  for (; next != self.allocations_.end() && next->second.bytes.begin < bytes.end; ++next) {
    auto& pages = next->second;
    const int64_t end = std::min(bytes.end, pages.bytes.end);
    for (int64_t at = std::max(bytes.begin, pages.bytes.begin); at < end;) {
      const int64_t number = (at - pages.bytes.begin) / kPageBytes;
      const int64_t start = pages.bytes.begin + number * kPageBytes;
      const int64_t stop = std::min(end, start + kPageBytes);
      visit(pages, pages.pages[number], start, Span{at - start, stop - start});
      at = stop;
    }
  }
}

ByteSet& GmPoison::bitmap_of(const Pages& pages, Page& page, int64_t start) {
  if (!page.bitmap) {
    page.bitmap = std::make_unique<ByteSet>();
    page.bitmap->reset(std::min(kPageBytes, pages.bytes.end - start), page.any);
  }
  return *page.bitmap;
}

bool GmPoison::may_have_any(Span bytes) const {
  const auto first = allocations_.upper_bound(bytes.begin);
  if (first != allocations_.end() && bytes.end <= first->first && first->second.with_poison == 0) return false;
  bool any = false;
  for_each_page(*this, bytes, [&any](const Pages&, const Page& page, int64_t, Span) { any = any || page.any; });
  return any;
}

bool GmPoison::has_any(const Access& access) const {
  if (!may_have_any(hull_of(access))) return false;
  bool any = false;
  // The rows of a tile often lie between rows that nothing has written.
  access.for_each_run([&](int64_t begin, int64_t end) {
    if (!any) for_each_run({begin, end}, [&any](const Run&) { any = true; });
  });
  return any;
}

void GmPoison::for_each_run(Span bytes, const std::function<void(const Run&)>& visit) const {
  for_each_page(*this, bytes, [&](const Pages& pages, const Page& page, int64_t start, Span part) {
    if (!page.any) return;
    const std::lock_guard lock(pages.mutex);
    const auto found = [&](int64_t begin, int64_t end) {
      Run run;
      const Span span{start + begin, start + end};
      for (const Run& origin : page.origins) run = origin.bytes.meets(span) ? origin : run;
      run.bytes = span;
      visit(run);
    };
    if (page.bitmap) {
      page.bitmap->for_each_run(part.begin, part.end, found);
    } else if (page.any) {
      found(part.begin, part.end);
    }
  });
}

void GmPoison::define(const Access& access) {
  if (access.rank == 0) return define(hull_of(access));
  if (may_have_any(hull_of(access))) access.for_each_run([this](int64_t begin, int64_t end) { define({begin, end}); });
}

void GmPoison::define(Span bytes) {
  for_each_page(*this, bytes, [](const Pages& pages, Page& page, int64_t start, Span part) {
    if (!page.any) return;
    const std::lock_guard lock(pages.mutex);
    if (part.end - part.begin < kPageBytes) {
      ByteSet& bitmap = bitmap_of(pages, page, start);
      bitmap.erase(part.begin, part.end);
      if (bitmap.any(0, bitmap.capacity())) return;
    }
    if (page.any.exchange(false)) --pages.with_poison;
    page.bitmap.reset();
    page.origins = {};
  });
}

void GmPoison::insert(const Run& run) {
  constexpr size_t kMostOrigins = 4;
  for_each_page(*this, run.bytes, [&run](const Pages& pages, Page& page, int64_t start, Span part) {
    const std::lock_guard lock(pages.mutex);
    if (page.bitmap || !page.any) bitmap_of(pages, page, start).insert(part.begin, part.end);
    if (!page.any.exchange(true)) ++pages.with_poison;
    for (Run& known : page.origins) {
      if (known.origin == run.origin && known.store == run.store) {
        // Cores write in any order, so the one that is named must not depend on it.
        const Span hull = known.bytes.hull_with(run.bytes);
        if (run.bytes.begin < known.bytes.begin) known = run;
        known.bytes = hull;
        return;
      }
    }
    if (page.origins.size() == kMostOrigins) page.origins.erase(page.origins.begin());
    page.origins.push_back(run);
  });
}

void GmPoison::host(const HostEvent& event, const Machine& machine) {
  using Kind = HostEvent::Kind;
  const Span bytes{event.offset, event.offset + event.bytes};
  if (event.kind == Kind::Allocate) {
    allocations_.try_emplace(bytes.end, bytes);
  } else if (event.kind == Kind::Free) {
    const auto freed = allocations_.upper_bound(event.offset);
    if (freed != allocations_.end() && freed->second.bytes.begin == event.offset) allocations_.erase(freed);
  } else if (event.kind == Kind::Read) {
    report_host_read(event, machine);
  } else {
    std::vector<Run> moved;
    if (event.kind == Kind::Move) {
      for_each_run({event.source, event.source + event.bytes}, [&moved](const Run& run) { moved.push_back(run); });
    }
    define(bytes);
    for (Run& run : moved) {
      run.bytes = {run.bytes.begin - event.source + event.offset, run.bytes.end - event.source + event.offset};
      insert(run);
    }
  }
}

void GmPoison::report_host_read(const HostEvent& event, const Machine& machine) const {
  struct Share {
    Run first;
    int64_t bytes = 0;
  };
  std::vector<Share> shares;
  for_each_run({event.offset, event.offset + event.bytes}, [&shares](const Run& run) {
    auto share =
        std::find_if(shares.begin(), shares.end(), [&](const Share& it) { return it.first.origin == run.origin; });
    if (share == shares.end()) share = shares.insert(share, Share{run});
    if (share->first.bytes.end == run.bytes.begin) share->first.bytes.end = run.bytes.end;
    share->bytes += run.bytes.end - run.bytes.begin;
  });
  for (const auto& [first, bytes] : shares) {
    Finding finding{.kind = FindingKind::Uninitialized,
                    .severity = first.origin.may_be_padding() ? Severity::Warning : Severity::Error,
                    .message = fmt::format("the host reads {} uninitialised bytes, first {}", bytes,
                                           describe_bytes(Space::GM, first.bytes, machine)),
                    .parties = {{event.site}},
                    .bytes = ByteRange{Space::GM, first.bytes.begin, first.bytes.end}};
    explain_origin(first.origin, finding);
    if (first.store != 0 && first.store != first.origin.site) {
      finding.parties.push_back({first.store, "they are stored to GM here", first.core, first.pipe});
    } else if (first.store == 0 && machine.launch().site != 0) {
      finding.parties.push_back({machine.launch().site, "the last launch before the read"});
    }
    machine.findings().add(std::move(finding));
  }
}

}  // namespace ascemu::check
