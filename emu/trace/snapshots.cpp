#include "emu/trace/snapshots.h"

#include <xxhash.h>

#include <algorithm>

namespace ascemu {

class SavedPage {
 public:
  SavedPage(std::shared_ptr<SpoolStore> store, std::span<const std::byte> bytes, XXH128_hash_t digest)
      : store_(std::move(store)), chunk_(store_->put(bytes)), bytes_(bytes.size()), digest_(digest) {}
  ~SavedPage() { store_->release(chunk_); }
  SavedPage(const SavedPage&) = delete;
  SavedPage& operator=(const SavedPage&) = delete;

  bool has_digest(XXH128_hash_t digest) const { return XXH128_isEqual(digest, digest_) != 0; }
  void copy_to(std::span<std::byte> page) const {
    if (page.size() >= bytes_) return store_->get(chunk_, page.first(bytes_));
    std::vector<std::byte> whole(bytes_);
    store_->get(chunk_, whole);
    std::copy_n(whole.begin(), page.size(), page.begin());
  }

 private:
  std::shared_ptr<SpoolStore> store_;
  SpoolStore::Chunk chunk_;
  size_t bytes_;
  XXH128_hash_t digest_;
};

namespace {

constexpr int64_t kSnapshotPageBytes = 64_KiB;

// Adds the keys for which the two maps differ.
template <class Key, class Map>
void add_differences(std::set<Key>& keys, const Map& a, const Map& b) {
  std::vector<std::pair<Key, typename Map::mapped_type>> entries;
  std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(entries));
  for (const auto& entry : entries) keys.insert(entry.first);
}

std::span<std::byte> page_of_core(Core& core, size_t index) {
  const std::span<std::byte> rest = core.memory().storage().subspan(index * kSnapshotPageBytes);
  return rest.first(std::min<size_t>(rest.size(), kSnapshotPageBytes));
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

SharedPage SnapshotKeeper::save_page(std::span<const std::byte> bytes, const SharedPage& before) const {
  const XXH128_hash_t digest = XXH3_128bits(bytes.data(), bytes.size());
  return before != nullptr && before->has_digest(digest) ? before : std::make_shared<SavedPage>(store_, bytes, digest);
}

std::shared_ptr<const SavedCore> SnapshotKeeper::save_core(Core& core, const SavedCore* before) const {
  auto saved = core.memory().without_storage([&core] { return std::make_shared<SavedCore>(SavedCore{core}); });
  saved->pages.resize(ceil_div(core.memory().storage().size(), kSnapshotPageBytes));
  for (size_t i = 0; i < saved->pages.size(); ++i) {
    saved->pages[i] = save_page(page_of_core(core, i), before != nullptr ? before->pages[i] : nullptr);
  }
  return saved;
}

MachineSnapshot SnapshotKeeper::save() {
  base_.outline = machine_.outline();
  for (Core* core : changed_cores_) base_.cores[core] = save_core(*core, base_.cores[core].get());
  // Inserting these one by one would move the rest each time.
  decltype(base_.pages) new_pages;
  for (const int64_t offset : changed_pages_) {
    const auto known = base_.pages.find(offset);
    SharedPage& page = known != base_.pages.end() ? known->second : new_pages[offset];
    page = save_page(page_at(offset), page);
  }
  base_.pages.merge(new_pages);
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
      *core = saved->second->core;
      for (size_t i = 0; const SharedPage& page : saved->second->pages) page->copy_to(page_of_core(*core, i++));
    } else {
      *core = Core(machine_, core->id());
    }
  }
  for (const int64_t offset : changed_pages_) {
    const std::span<std::byte> page = page_at(offset);
    std::ranges::fill(page, std::byte{0});
    if (const auto saved = snapshot.pages.find(offset); saved != snapshot.pages.end()) {
      saved->second->copy_to(page);
    }
  }
  base_ = snapshot;
  changed_cores_.clear();
  changed_pages_.clear();
  last_changed_ = nullptr;
}

}  // namespace ascemu
