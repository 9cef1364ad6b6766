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

  // Notes an access through the cache, and fills in its `fetched`, valid until the next call, and `dirties_line`.
  // Returns whether the kernel has dropped that line since it last used it, as a loop that polls does.
  bool access(GmAccess& access);
  void flush(const CacheFlush& flush, uint64_t index);

  // Whether the line with this byte is written back after index `after`, and no later than `by`.
  bool flushed(int64_t offset, uint64_t after, uint64_t by) const;

 private:
  struct Line {
    // Its place in `fetches_`, counted from 1; 0 once it has been dropped.
    uint32_t fetch : 30 = 0;
    uint32_t known : 1 = 0;
    uint32_t dirty : 1 = 0;
  };
  // Lines that are fetched with no synchronisation between them share one.
  struct Fetch {
    Clock clock;
    uint32_t lines = 0;
  };
  static constexpr int64_t kPageLines = 64;
  using Page = std::array<Line, kPageLines>;
  struct RecentPage {
    int64_t number = 0;
    Page* page = nullptr;
  };

  Line& line_of(int64_t number);
  uint32_t fetch_at(const Clock& clock);
  void drop(Line& line);
  void drop_all();

  std::unordered_map<int64_t, Page> pages_;
  std::array<RecentPage, 16> recent_;
  std::vector<Fetch> fetches_;
  std::vector<uint32_t> unused_fetches_;
  uint32_t last_fetch_ = 0;
  bool flushed_whole_ = false;
  uint64_t last_store_ = 0;
  std::vector<uint64_t> whole_flushes_;
  std::unordered_map<int64_t, std::vector<uint64_t>> line_flushes_;
};

}  // namespace ascemu::check
