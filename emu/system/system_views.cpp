// What a framework does to strided tensors in GM, where a card would run one of the vendor's kernels.

#include <cstring>

#include "emu/check/checker.h"
#include "emu/system/host_faults.h"
#include "emu/system/system.h"

namespace ascemu {

int64_t System::offset_of_view(const View& view, HostEvent::Kind use) {
  const int64_t offset = gm_offset(view.start).value_or(-1);
  // The machine refuses this one, with the usual finding.
  if (!machine_.gm().holds(offset, view.span())) apply({use, offset, view.span(), 0, host_findings_.caller()});
  return offset;
}

std::vector<ViewBytes> System::uninitialized_in(const View& view, int64_t offset) const {
  std::vector<ViewBytes> found;
  if (checker_ == nullptr || !may_be_uninitialized(*checker_, offset, offset + view.span())) return found;
  for_each_run(view, [&](ViewBytes run) {
    for_each_uninitialized(*checker_, offset + run.begin, offset + run.end,
                           [&](int64_t begin, int64_t end) { found.push_back({begin - offset, end - offset}); });
  });
  return found;
}

void System::note_uses(const HostWork& work, std::span<const ViewUse> uses, bool values_were_moved) {
  std::vector<HostAccess> accesses;
  for (const auto& [kind, view] : uses) {
    if (view.span() == 0) continue;
    const bool writes = kind == ViewUse::Kind::Write;
    const int64_t offset = offset_of_view(view, writes ? HostEvent::Kind::Write : HostEvent::Kind::Read);
    const bool reports = kind == ViewUse::Kind::Read && !uninitialized_in(view, offset).empty();
    if (reports) host_findings_.expect_some();
    RangeSet all;
    for_each_run(view, [&](ViewBytes run) {
      const int64_t begin = offset + run.begin, bytes = run.end - run.begin;
      const std::span<const std::byte> values(machine_.gm().base() + begin, bytes);
      if (writes && !values_were_moved) apply({HostEvent::Kind::Write, begin, bytes, 0, work.site, values});
      if (reports) apply({HostEvent::Kind::Read, begin, bytes, 0, work.site});
      if (options_.check) all.add(RangeSet::Range{begin, begin + bytes});
    });
    all.compact();
    accesses.push_back(
        {machine_.gm().live_at(offset)->offset, true, "", writes ? Use::Write : Use::Read, std::move(all)});
  }
  if (options_.check) races_.check(work, std::move(accesses));
}

Status System::find_view(const View& view, void*& bytes, std::vector<ViewBytes>& uninitialized) {
  return serve([&] {
    const int64_t offset = offset_of_view(view, HostEvent::Kind::Read);
    bytes = machine_.gm().base() + offset;
    uninitialized = uninitialized_in(view, offset);
  });
}

Status System::note_work(std::string name, std::span<const ViewUse> uses, StreamId stream) {
  return serve([&] { note_uses(begin_work(stream, std::move(name), host_findings_.caller()), uses, false); });
}

Status System::copy(const View& to, const View& from, StreamId stream) {
  return serve([&] {
    if (to.span() == 0) return;
    const HostWork work = begin_work(stream, "the copy", host_findings_.caller());
    const int64_t target = offset_of_view(to, HostEvent::Kind::Write);
    const int64_t source = offset_of_view(from, HostEvent::Kind::Read);
    // An event for each run is slow, and only needed to carry uninitialised bytes along.
    const bool moves = !uninitialized_in(from, source).empty();
    std::byte* gm = machine_.gm().base();
    for_each_run(to, from, [&](int64_t to_offset, int64_t from_offset, int64_t bytes) {
      if (moves) return apply({HostEvent::Kind::Move, target + to_offset, bytes, source + from_offset, work.site});
      std::memmove(gm + target + to_offset, gm + source + from_offset, bytes);
    });
    note_uses(work, std::array{ViewUse{ViewUse::Kind::Peek, from}, ViewUse{ViewUse::Kind::Write, to}}, moves);
  });
}

void System::describe_gm(Observer& observer) const {
  const GlobalMemory& gm = machine_.gm();
  for (const auto& [offset, allocation] : gm.allocations()) {
    if (allocation.freed_at) continue;
    const auto tell = [&](HostEvent::Kind kind, int64_t begin, int64_t end, int64_t source) {
      observer.host({kind, offset + begin, end - begin, source, allocation.site}, machine_);
    };
    tell(HostEvent::Kind::Allocate, 0, allocation.bytes, allocation.tight ? HostEvent::kTight : 0);
    int64_t written = 0;
    for (const ViewBytes& gap : uninitialized_in({nullptr, allocation.bytes}, offset)) {
      if (written < gap.begin) tell(HostEvent::Kind::Write, written, gap.begin, 0);
      written = gap.end;
    }
    if (written < allocation.bytes) tell(HostEvent::Kind::Write, written, allocation.bytes, 0);
  }
}

}  // namespace ascemu
