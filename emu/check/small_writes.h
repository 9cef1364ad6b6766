#pragma once

#include <array>
#include <vector>

#include "emu/check/gm_access.h"
#include "emu/check/overlap.h"

namespace ascemu::check {

// The recent small writes to GM, any of which may be a signal to a poll. They change only while one core runs alone,
// and are read at any time.
class SmallWrites {
 public:
  // One write's part of a 32-byte block.
  struct Write {
    Span bytes;
    CoreSlot core = 0;
    Mention where;
    Clock clock;
    // Its place among the small writes of all cores.
    uint64_t number = 0;
    std::array<std::byte, kBlockBytes> replaced{};
    // It took the place of an earlier write of its core, and so stands for that one too.
    bool repeats = false;
  };

  void clear();
  // Before the write executes. Returns its number.
  uint64_t add(const GmAccess& write, const Core& core);
  uint64_t count() const { return count_; }
  void end_round() { before_round_ = count_; }
  bool is_of_this_round(const Write& write) const { return write.number > before_round_; }

  bool may_meet(const Access& read) const { return generations_[0].used != 0 && hull_.meets(hull_of(read)); }
  // Those that the read sees, and that do not happen before it.
  std::vector<Write> unordered_with(const Access& read, const Viewpoint& reader) const;

 private:
  // A hash table by block, whose chains link entries by their place, counted from 1.
  struct Generation {
    struct Entry {
      Write write;
      uint32_t next = 0;
    };

    uint32_t& head_of(int64_t block) { return heads[place_of(block)]; }
    size_t place_of(int64_t block) const { return (block + (block >> 16) * 40503) & (heads.size() - 1); }
    void clear();
    // An entry in the block's chain, in place of those that `is_replaced`.
    template <class IsReplaced>
    Write& add(int64_t block, IsReplaced&& is_replaced);

    std::vector<uint32_t> heads;
    // Those past `used` are kept for their memory.
    std::vector<Entry> entries;
    uint32_t used = 0;
  };

  // Newest first. The older is dropped when the newer is full: a poll that misses its signal orders nothing, which can
  // add a finding but never hide one.
  std::array<Generation, 2> generations_;
  Span hull_;
  uint64_t count_ = 0;
  uint64_t before_round_ = 0;
};

}  // namespace ascemu::check
