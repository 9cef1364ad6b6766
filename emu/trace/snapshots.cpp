#include "emu/trace/snapshots.h"

#include <algorithm>

namespace ascemu {
namespace {

constexpr int64_t kSnapshotPageBytes = 64_KiB;

// Adds the keys for which the two maps differ.
template <class Key, class Value>
void add_differences(std::set<Key>& keys, const std::map<Key, Value>& a, const std::map<Key, Value>& b) {
  std::vector<std::pair<Key, Value>> entries;
  std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(entries));
  for (const auto& entry : entries) keys.insert(entry.first);
}

}  // namespace

void SnapshotKeeper::note_core(const Core& core) {
  if (&core != last_changed_) changed_cores_.insert(machine_.cores()[core.slot()]);
  last_changed_ = &core;
}

void SnapshotKeeper::note_gm(int64_t begin, int64_t end) {
  for (int64_t page = begin - begin % kSnapshotPageBytes; page < end; page += kSnapshotPageBytes) {
    changed_pages_.insert(page);
  }
}

void SnapshotKeeper::host(const HostEvent& event, const Machine& machine) {
  using Kind = HostEvent::Kind;
  if (event.kind == Kind::Free) {
    const int64_t end = machine.gm().allocations().at(event.offset).padded_end();
    // Its pages hold its neighbours too.
    if (event.offset % GlobalMemory::kGranule != 0) return note_gm(event.offset, end);
    base_.pages.erase(base_.pages.lower_bound(event.offset), base_.pages.lower_bound(end));
    changed_pages_.erase(changed_pages_.lower_bound(event.offset), changed_pages_.lower_bound(end));
  } else if (event.kind == Kind::Fill || event.kind == Kind::Move) {
    note_gm(event.offset, event.offset + event.bytes);
  }
}

void SnapshotKeeper::after(const Step& step, const Core& core) {
  note_core(core);
  for (const Access& access : step.touched) {
    if (access.at.space != Space::GM || !access.writes()) continue;
    access.for_each_run([this](int64_t begin, int64_t end) { note_gm(begin, end); });
  }
}

std::span<std::byte> SnapshotKeeper::page_at(int64_t offset) const {
  if (machine_.gm().is_in_shared_granule(offset)) return {machine_.gm().base() + offset, kSnapshotPageBytes};
  const GlobalMemory::Allocation* allocation = machine_.gm().live_at(offset);
  const int64_t left = allocation == nullptr ? 0 : allocation->padded_end() - offset;
  return {machine_.gm().base() + offset, static_cast<size_t>(std::clamp<int64_t>(left, 0, kSnapshotPageBytes))};
}

MachineSnapshot SnapshotKeeper::save() {
  base_.outline = machine_.outline();
  for (Core* core : changed_cores_) base_.cores[core] = std::make_shared<Core>(*core);
  for (const int64_t offset : changed_pages_) {
    const std::span<std::byte> page = page_at(offset);
    base_.pages[offset] = std::make_shared<std::vector<std::byte>>(page.begin(), page.end());
  }
  changed_cores_.clear();
  changed_pages_.clear();
  last_changed_ = nullptr;
  return base_;
}

void SnapshotKeeper::restore(const MachineSnapshot& snapshot) {
  machine_.restore(snapshot.outline);
  add_differences(changed_cores_, base_.cores, snapshot.cores);
  add_differences(changed_pages_, base_.pages, snapshot.pages);
  for (Core* core : changed_cores_) {
    if (const auto saved = snapshot.cores.find(core); saved != snapshot.cores.end()) {
      *core = *saved->second;
    } else {
      *core = Core(machine_, core->id());
    }
  }
  for (const int64_t offset : changed_pages_) {
    const std::span<std::byte> page = page_at(offset);
    std::ranges::fill(page, std::byte{0});
    if (const auto saved = snapshot.pages.find(offset); saved != snapshot.pages.end()) {
      std::copy_n(saved->second->begin(), std::min(saved->second->size(), page.size()), page.begin());
    }
  }
  base_ = snapshot;
  changed_cores_.clear();
  changed_pages_.clear();
  last_changed_ = nullptr;
}

}  // namespace ascemu
