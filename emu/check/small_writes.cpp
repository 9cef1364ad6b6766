#include "emu/check/small_writes.h"

#include <cstring>
#include <utility>

namespace ascemu::check {

namespace {

constexpr size_t kGenerationEntries = size_t{1} << 15;

}  // namespace

void SmallWrites::Generation::clear() {
  if (std::exchange(used, 0) != 0) std::ranges::fill(heads, 0);
}

template <class IsReplaced>
SmallWrites::Write& SmallWrites::Generation::add(int64_t block, IsReplaced&& is_replaced) {
  if (heads.empty()) {
    heads.resize(kGenerationEntries);
    entries.reserve(kGenerationEntries + kLargestPolledWrite);
  }
  uint32_t place = 0;
  for (uint32_t* link = &head_of(block); *link != 0;) {
    Entry& entry = entries[*link - 1];
    is_replaced(entry.write) ? static_cast<void>(place = std::exchange(*link, entry.next))
                             : static_cast<void>(link = &entry.next);
  }
  if (place == 0) {
    if (used == entries.size()) entries.emplace_back();
    place = ++used;
  }
  entries[place - 1].next = std::exchange(head_of(block), place);
  return entries[place - 1].write;
}

void SmallWrites::clear() {
  for (Generation& generation : generations_) generation.clear();
}

uint64_t SmallWrites::add(const GmAccess& write, const Core& core) {
  hull_ = generations_[0].used == 0 ? hull_of(write.access) : hull_.hull_with(hull_of(write.access));
  if (generations_[0].used >= kGenerationEntries) {
    generations_[1].clear();
    std::swap(generations_[0], generations_[1]);
  }
  ++count_;
  write.access.for_each_run([&](int64_t begin, int64_t end) {
    for (int64_t block = begin / kBlockBytes; block * kBlockBytes < end; ++block) {
      const Span bytes{std::max(begin, block * kBlockBytes), std::min(end, (block + 1) * kBlockBytes)};
      bool repeats = false;
      // A counter's value stands for the atomic updates of all cores.
      Write& kept = generations_[0].add(block, [&](const Write& old) {
        if (old.bytes.begin < bytes.begin || old.bytes.end > bytes.end) return false;
        const bool own = old.core == core.slot();
        repeats = repeats || own;
        return own || write.access.use != Use::Atomic;
      });
      kept.bytes = bytes;
      kept.core = core.slot();
      kept.where = write.where;
      kept.clock = write.clock;
      kept.number = count_;
      kept.repeats = repeats;
      std::memcpy(kept.replaced.data(), core.memory().at(raw_ref(Space::GM, bytes.begin)), bytes.end - bytes.begin);
    }
  });
  return count_;
}

std::vector<SmallWrites::Write> SmallWrites::unordered_with(const Access& read, const Viewpoint& reader) const {
  std::vector<Write> found;
  if (!may_meet(read)) return found;
  read.for_each_run([&](int64_t begin, int64_t end) {
    for (const Generation& generation : generations_) {
      for (int64_t block = begin / kBlockBytes; generation.used != 0 && block * kBlockBytes < end; ++block) {
        const Span bytes{std::max(begin, block * kBlockBytes), std::min(end, (block + 1) * kBlockBytes)};
        for (uint32_t place = generation.heads[generation.place_of(block)]; place != 0;) {
          const auto& [write, next] = generation.entries[place - 1];
          place = next;
          const uint64_t index = write.where.index;
          if (write.bytes.meets(bytes) && !reader.is_own(write.core, index) &&
              reader.clock.of_other(write.core).done[write.where.pipe] < index) {
            found.push_back(write);
          }
        }
      }
    }
  });
  return found;
}

}  // namespace ascemu::check
