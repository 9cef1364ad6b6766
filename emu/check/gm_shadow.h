#pragma once

#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "emu/check/gm_access.h"
#include "emu/check/overlap.h"

namespace ascemu::check {

// The accesses of a loop: one pattern at evenly spaced addresses. A kernel that streams through GM needs a few of these
// per core, however large its data.
struct Series {
  Access first;
  Mention where;
  CoreSlot core = 0;
  bool cached = false;
  bool zeros = false;
  uint32_t block = 0;
  uint32_t count = 1;
  int64_t step = 0;
  // In issue indices, from an even member to the next one and to the one after: double buffering makes laps alternate.
  uint64_t index_step = 0;
  uint64_t pair_step = 0;
  uint32_t last_search = 0;

  Span hull() const { return {first.begin(), first.end() + (count - 1) * step}; }
  uint64_t index_of(uint32_t member) const { return where.index + member / 2 * pair_step + member % 2 * index_step; }
  // How many members were issued at or before this index.
  uint32_t members_up_to(uint64_t index) const;

  struct Hit {
    Mention where;
    Span bytes;
  };
  // The last of the members [begin, end) that shares a byte with the access.
  std::optional<Hit> last_hit(const Access& access, uint32_t begin, uint32_t end) const;
};

// The reads, or the writes, that a launch has made to one GM allocation.
class GmShadow {
 public:
  explicit GmShadow(Span allocation) : allocation_(allocation) {}

  bool empty() const { return series_.empty(); }
  // It has had to forget accesses, to stay within its share of memory.
  bool overflowed() const { return overflowed_; }
  void add(const Access& access, const GmAccess& made, CoreSlot core);

  // Calls visit(series) once for each series that may share a byte with `span`.
  template <class Visit>
  void for_each_near(Span span, Visit&& visit) {
    if (!hull_.meets(span)) return;
    // Most buffers are only read, and nobody ever searches their reads.
    if (!indexed_) build_index();
    ++searches_;
    for (size_t level = 0; level < kLevels; ++level) {
      if (cells_[level].empty()) continue;
      const Span cells = cells_of(span, level);
      for (int64_t cell = cells.begin; cell < cells.end; ++cell) {
        for (const uint32_t id : cells_[level][cell]) {
          Series& series = series_[id];
          if (std::exchange(series.last_search, searches_) != searches_ && series.hull().meets(span)) visit(series);
        }
      }
    }
  }

 private:
  // Cells of 4 KiB, 64 KiB, 1 MiB and so on. An access is listed in the smallest that are as long as it is.
  static constexpr size_t kLevels = 8;
  static constexpr int cell_shift(size_t level) { return 12 + 4 * static_cast<int>(level); }
  static constexpr size_t kLeastCompaction = 512;

  Span cells_of(Span span, size_t level) const;
  static bool extend(Series& series, const Access& access, const GmAccess& made);
  void index_member(uint32_t id, uint32_t member);
  void build_index();
  void compact();

  Span allocation_;
  Span hull_;
  std::vector<Series> series_;
  // The series that each core and site last added to.
  std::unordered_map<uint64_t, uint32_t> open_;
  std::array<std::vector<std::vector<uint32_t>>, kLevels> cells_;
  size_t compact_at_ = kLeastCompaction;
  uint32_t searches_ = 0;
  bool indexed_ = false;
  bool overflowed_ = false;
};

}  // namespace ascemu::check
