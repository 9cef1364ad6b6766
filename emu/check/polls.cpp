#include "emu/check/polls.h"

#include <utility>

namespace ascemu::check {

void SmallWrites::add(const GmAccess& write, CoreSlot core) {
  constexpr size_t kGenerationBlocks = size_t{1} << 15;
  if (generations_[0].size() >= kGenerationBlocks) generations_[1] = std::exchange(generations_[0], {});
  hull_ = generations_[0].empty() && generations_[1].empty() ? hull_of(write.access)
                                                             : hull_.hull_with(hull_of(write.access));
  write.access.for_each_run([&](int64_t begin, int64_t end) {
    for (int64_t block = begin / kBlockBytes; block * kBlockBytes < end; ++block) {
      const Span bytes{std::max(begin, block * kBlockBytes), std::min(end, (block + 1) * kBlockBytes)};
      std::vector<Write>& writes = generations_[0][block];
      // A counter's value stands for the atomic updates of all cores.
      std::erase_if(writes, [&](const Write& old) {
        return old.bytes.begin >= bytes.begin && old.bytes.end <= bytes.end &&
               (write.access.use != Use::Atomic || old.core == core);
      });
      writes.push_back({bytes, core, write.where, write.clock});
    }
  });
}

void SmallWrites::find_unordered(Span bytes, const Viewpoint& reader, std::vector<Write>& found) const {
  if (!hull_.meets(bytes)) return;
  for (const auto& generation : generations_) {
    for (int64_t block = bytes.begin / kBlockBytes; !generation.empty() && block * kBlockBytes < bytes.end; ++block) {
      const auto writes = generation.find(block);
      if (writes == generation.end()) continue;
      for (const Write& write : writes->second) {
        const uint64_t index = write.where.index;
        if (write.bytes.meets(bytes) && !reader.is_own(write.core, index) &&
            reader.clock.of_other(write.core).done[write.where.pipe] < index) {
          found.push_back(write);
        }
      }
    }
  }
}

void Polls::begin_launch() {
  last_cached_read_ = last_fresh_read_ = {};
  iteration_start_ = 0;
  spinning_.clear();
  seen_.clear();
  signals_.clear();
}

void Polls::note_write() {
  recent_.clear();
  last_copy_.reset();
}

std::optional<Mention> Polls::note_spinning(const Step& polling) {
  const bool only_cached = last_cached_read_.site == polling.site && last_fresh_read_.index < iteration_start_;
  if (!only_cached && recent_.empty()) return std::nullopt;
  spinning_.insert(only_cached ? polling.site : recent_.back().site);
  return only_cached ? std::optional(last_cached_read_) : std::nullopt;
}

Remote::Ptr Polls::scalar_read(const GmAccess& read, const Viewpoint& reader, bool fresh) {
  if (!fresh && last_cached_read_.site == read.where.site) iteration_start_ = last_cached_read_.index;
  (fresh ? last_fresh_read_ : last_cached_read_) = read.where;
  if (!fresh && !spins_at(read.where.site)) return nullptr;
  last_copy_.reset();
  unordered_.clear();
  writes_.find_unordered(hull_of(read.access), reader, unordered_);
  return accept({read.where.site, read.access.begin()});
}

void Polls::copy_read(const GmAccess& read, const Viewpoint& reader) {
  last_fresh_read_ = read.where;
  if (read.access.total_bytes() > kLargestPolledRead) return;
  last_copy_ = {{read.where.site, read.access.begin()}, read.where};
  unordered_.clear();
  read.access.for_each_run(
      [&](int64_t begin, int64_t end) { writes_.find_unordered({begin, end}, reader, unordered_); });
}

Remote::Ptr Polls::local_read(const Step& step, const Clock& clock) {
  // Room for flags, and for a vector sum over the slots of all cores.
  constexpr uint64_t kMostStepsToRead = 256;
  if (!last_copy_) return nullptr;
  const auto [read, copy] = *last_copy_;
  if (clock.local.done[copy.pipe] < copy.index) return nullptr;
  last_copy_.reset();
  return step.id.index - copy.index <= kMostStepsToRead ? accept(read) : nullptr;
}

Remote::Ptr Polls::accept(const Read& read) {
  constexpr size_t kMostRecent = 128;
  if (std::find(recent_.rbegin(), recent_.rend(), read) != recent_.rend()) {
    spinning_.insert(read.site);
  } else {
    if (recent_.size() == kMostRecent) recent_.clear();
    recent_.push_back(read);
  }
  Remote::Ptr learnt;
  for (const SmallWrites::Write& write : unordered_) {
    seen_.insert({read.site, write.core});
    signals_.insert(write.where.site);
    // The write itself stays out: that it has landed says nothing of earlier writes on its pipe.
    Clock published = write.clock;
    published.local.issued = write.where.index;
    learnt = Remote::join(learnt, published.exported(write.core));
  }
  return learnt;
}

}  // namespace ascemu::check
