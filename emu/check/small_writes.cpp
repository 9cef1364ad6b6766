#include "emu/check/small_writes.h"

#include <cstring>
#include <utility>

namespace ascemu::check {

uint64_t SmallWrites::add(const GmAccess& write, const Core& core) {
  constexpr size_t kGenerationBlocks = size_t{1} << 15;
  hull_ = generations_[0].empty() ? hull_of(write.access) : hull_.hull_with(hull_of(write.access));
  if (generations_[0].size() >= kGenerationBlocks) generations_[1] = std::exchange(generations_[0], {});
  ++count_;
  write.access.for_each_run([&](int64_t begin, int64_t end) {
    for (int64_t block = begin / kBlockBytes; block * kBlockBytes < end; ++block) {
      const Span bytes{std::max(begin, block * kBlockBytes), std::min(end, (block + 1) * kBlockBytes)};
      std::vector<Write>& writes = generations_[0][block];
      // A counter's value stands for the atomic updates of all cores.
      std::erase_if(writes, [&](const Write& old) {
        return old.bytes.begin >= bytes.begin && old.bytes.end <= bytes.end &&
               (write.access.use != Use::Atomic || old.core == core.slot());
      });
      writes.push_back({bytes, core.slot(), write.where, write.clock, count_});
      std::memcpy(writes.back().replaced.data(), core.memory().at(raw_ref(Space::GM, bytes.begin)),
                  bytes.end - bytes.begin);
    }
  });
  return count_;
}

std::vector<SmallWrites::Write> SmallWrites::unordered_with(const Access& read, const Viewpoint& reader) const {
  std::vector<Write> found;
  if (!may_meet(read)) return found;
  read.for_each_run([&](int64_t begin, int64_t end) {
    for (const auto& generation : generations_) {
      for (int64_t block = begin / kBlockBytes; !generation.empty() && block * kBlockBytes < end; ++block) {
        const auto writes = generation.find(block);
        if (writes == generation.end()) continue;
        for (const Write& write : writes->second) {
          const uint64_t index = write.where.index;
          if (write.bytes.meets({begin, end}) && !reader.is_own(write.core, index) &&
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
