#pragma once

#include <unordered_map>
#include <vector>

#include "emu/check/gm_access.h"
#include "isa/model/insn/scalar.h"

namespace ascemu::check {

// The lines that one core's scalar unit may hold, and when it wrote them back. Nothing says when the card evicts a
// line, so only a flush counts.
class ScalarCache {
 public:
  void begin_launch();
  // Nothing is known about the lines of a block that ran here earlier.
  void begin_block() { drop_all(); }

  // Notes an access through the cache, and fills in its `fetched` and `dirties_line`. Returns whether the kernel has
  // dropped that line since it last used it, as a loop that polls does.
  bool access(GmAccess& access);
  void flush(const CacheFlush& flush, uint64_t index);

  // Whether the line with this byte is written back after index `after`, and no later than `by`.
  bool flushed(int64_t offset, uint64_t after, uint64_t by) const;

 private:
  struct Line {
    // Null once it has been dropped.
    std::shared_ptr<const Clock> fetched;
    bool known = false;
    bool dirty = false;
  };
  static constexpr int64_t kPageLines = 8;

  Line& line_of(int64_t number) { return pages_[number / kPageLines][number & (kPageLines - 1)]; }
  void drop_all();

  std::unordered_map<int64_t, std::array<Line, kPageLines>> pages_;
  // Lines that are fetched with no synchronisation between them share their clock.
  std::shared_ptr<const Clock> last_fetch_;
  bool flushed_whole_ = false;
  uint64_t last_store_ = 0;
  std::vector<uint64_t> whole_flushes_;
  std::unordered_map<int64_t, std::vector<uint64_t>> line_flushes_;
};

}  // namespace ascemu::check
