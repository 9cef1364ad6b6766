// The allocations, copies and fills of a System.

#include <fmt/core.h>

#include <cstring>
#include <system_error>

#include "emu/system/host_faults.h"
#include "emu/system/system.h"

namespace ascemu {
namespace {

Status no_room_for(size_t bytes) {
  return {Failure::OutOfMemory, fmt::format("there is no room for {} more bytes{}", bytes, address_space_hint(bytes))};
}

RangeSet rows_at(int64_t begin, const Copy& copy, int64_t pitch) {
  RangeSet rows;
  if (copy.rows == 1 || pitch == copy.bytes) {
    rows.add(RangeSet::Range{begin, begin + copy.rows * copy.bytes});
  } else {
    RangeSet::Strided strided{.first = {begin, begin + copy.bytes}};
    strided.dims[0] = {copy.rows, pitch};
    rows.add(strided);
  }
  return rows;
}

int64_t address_number(const void* pointer) { return reinterpret_cast<intptr_t>(pointer); }

}  // namespace

int64_t System::place_allocation(size_t bytes, bool tight) {
  const auto size = static_cast<int64_t>(bytes);
  const std::optional<int64_t> offset = machine_.gm().place(size);
  if (!offset || !machine_.apply({HostEvent::Kind::Allocate, *offset, size, tight ? HostEvent::kTight : 0,
                                  host_findings_.caller()})) {
    throw no_room_for(bytes);
  }
  return *offset;
}

Status System::allocate(size_t bytes, void*& pointer, bool tight) {
  return serve([&] {
    require_context();
    pointer = addresses_.base() + place_allocation(bytes, tight);
  });
}

Status System::allocate_shared(size_t bytes, void*& pointer) {
  return serve([&] {
    const int64_t offset = place_allocation(bytes, false);
    if (!addresses_.share(offset, static_cast<int64_t>(bytes))) {
      machine_.apply({HostEvent::Kind::Free, offset});
      throw no_room_for(bytes);
    }
    pointer = addresses_.base() + offset;
  });
}

// The host needs no device to free.
HostWork System::begin_free(std::optional<StreamId> stream) {
  if (stream) return begin_work(stream, "the allocator", host_findings_.caller());
  return {clocks_.begin(clocks_.this_thread().timeline), host_findings_.caller(), "the host"};
}

void System::note_free(int64_t allocation, int64_t bytes, bool in_gm, const HostWork& work) {
  if (!options_.check) return;
  std::vector<HostAccess> all(1, {.allocation = allocation, .in_gm = in_gm, .use = Use::Write, .frees = true});
  all[0].bytes.add(RangeSet::Range{allocation, allocation + bytes});
  races_.check(work, std::move(all));
}

Status System::free(void* pointer, std::optional<StreamId> stream) {
  return serve([&] {
    const std::optional<int64_t> offset = gm_offset(pointer);
    if (!offset) throw Status{Failure::BadArgument, "the pointer is not one to device memory"};
    const HostWork work = begin_free(stream);
    const GlobalMemory::Allocation* allocation = machine_.gm().live_at(*offset);
    const int64_t bytes = allocation != nullptr ? allocation->bytes : 0;
    apply({.kind = HostEvent::Kind::Free, .offset = *offset, .site = work.site});
    addresses_.unshare(*offset);
    note_free(*offset, bytes, true, work);
  });
}

Status System::allocate_pinned(size_t bytes, void*& pointer) {
  return serve([&] {
    try {
      pointer = pinned_.allocate(bytes);
    } catch (const std::exception&) {
      throw no_room_for(bytes);
    }
  });
}

Status System::free_pinned(void* pointer) {
  return serve([&] {
    const std::span<std::byte> allocation = pinned_.allocation_at(pointer);
    if (allocation.empty() || allocation.data() != pointer) {
      throw Status{Failure::BadArgument, "the pointer did not come from aclrtMallocHost"};
    }
    note_free(address_number(pointer), std::ssize(allocation), false, begin_free({}));
    pinned_.free(allocation.data());
  });
}

System::Place System::place_of(const void* pointer) const {
  const auto* byte = static_cast<const std::byte*>(pointer);
  const std::optional<int64_t> offset = gm_offset(pointer);
  if (offset && !addresses_.is_shared(*offset)) return {byte, offset};
  return {byte, std::nullopt, pinned_.allocation_at(pointer)};
}

void System::apply(const HostEvent& event) {
  if (machine_.apply(event)) return;
  host_findings_.add(explain_refused(event, machine_.gm()));
  throw Status{Failure::BadAddress, "the address range is not inside a live device allocation"};
}

void System::move_row(const Place& to, const Place& from, const Copy& copy, int64_t row, SiteId site) {
  using Kind = HostEvent::Kind;
  const int64_t target = to.gm_offset.value_or(0) + row * copy.to_pitch;
  const int64_t source = from.gm_offset.value_or(0) + row * copy.from_pitch;
  if (to.gm_offset && from.gm_offset) return apply({Kind::Move, target, copy.bytes, source, site});
  if (to.gm_offset) {
    return apply({Kind::Write, target, copy.bytes, 0, site, {from.pointer + source, static_cast<size_t>(copy.bytes)}});
  }
  if (from.gm_offset) {
    apply({Kind::Read, source, copy.bytes, 0, site});
    host_findings_.expect_some();
  }
  std::memmove(static_cast<std::byte*>(copy.to) + target,
               (from.gm_offset ? machine_.gm().base() : from.pointer) + source, copy.bytes);
}

// `from` is nowhere for a fill.
void System::note_transfer(const HostWork& work, const Copy& copy, const Place& to, const Place& from) {
  std::vector<HostAccess> accesses;
  bool is_pageable = false;
  for (const auto& [place, pitch, use] :
       {std::tuple(to, copy.to_pitch, Use::Write), {from, copy.from_pitch, Use::Read}}) {
    if (place.gm_offset) {
      const int64_t allocation = machine_.gm().live_at(*place.gm_offset)->offset;
      accesses.push_back({allocation, true, "", use, rows_at(*place.gm_offset, copy, pitch)});
    } else if (!place.pinned.empty()) {
      const RangeSet rows = rows_at(address_number(place.pointer), copy, pitch);
      accesses.push_back({address_number(place.pinned.data()), false, "", use, rows});
      if (options_.guards_pinned_memory && work.on_stream && rows.strided().empty()) {
        pinned_.guard({work, use == Use::Write, {place.pointer, static_cast<size_t>(copy.rows * copy.bytes)}});
      }
    } else {
      is_pageable = is_pageable || place.pointer != nullptr;
    }
  }
  if (options_.check) races_.check(work, std::move(accesses));
  // A stream cannot reach ordinary host memory by itself, so the call returns only when the work is done.
  if (work.on_stream && is_pageable) finish_waiting(clocks_.of(work.epoch.timeline));
}

Status System::copy(const Copy& copy, std::optional<StreamId> stream) {
  return serve([&] {
    const HostWork work = begin_work(stream, "the copy", host_findings_.caller());
    const Place to = place_of(copy.to);
    const Place from = place_of(copy.from);
    const auto hull = [&copy](const Place& place, int64_t pitch) {
      return std::span(place.pointer, (copy.rows - 1) * pitch + copy.bytes);
    };
    const PinnedMemory::Unguarded target(pinned_, hull(to, copy.to_pitch));
    const PinnedMemory::Unguarded source(pinned_, hull(from, copy.from_pitch));
    for (int64_t row = 0; row < copy.rows; ++row) move_row(to, from, copy, row, work.site);
    note_transfer(work, copy, to, from);
  });
}

Status System::fill(void* to, uint8_t value, int64_t bytes, std::optional<StreamId> stream) {
  return serve([&] {
    const HostWork work = begin_work(stream, "the memset", host_findings_.caller());
    const Place place = place_of(to);
    if (place.gm_offset) {
      apply({HostEvent::Kind::Fill, *place.gm_offset, bytes, value, work.site});
    } else {
      const PinnedMemory::Unguarded target(pinned_, {place.pointer, static_cast<size_t>(bytes)});
      std::memset(to, value, bytes);
    }
    note_transfer(work, {.bytes = bytes}, place, {});
  });
}

}  // namespace ascemu
