#pragma once

#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "emu/check/series.h"

namespace ascemu::check {

// The reads, or the writes, that a launch has made to one GM allocation.
class GmShadow {
 public:
  explicit GmShadow(Span allocation) : allocation_(allocation), compact_at_(least_compaction()) {}

  // It has had to forget accesses, to stay within its share of memory.
  bool overflowed() const { return overflowed_; }
  void add(const Series& accesses);
  // False only if no series shares a byte with this one.
  bool may_meet(const Series& accesses);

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

  Span cells_of(Span span, size_t level) const;
  // Returns the series that took it in.
  uint32_t add_member(const Series& member);
  // From that member on.
  void index_members(uint32_t id, uint32_t first);
  void build_index();
  size_t least_compaction() const;
  void compact();

  Span allocation_;
  Span hull_;
  std::vector<Series> series_;
  // The series that each core and site last added to.
  std::unordered_map<uint64_t, uint32_t> open_;
  std::array<std::vector<std::vector<uint32_t>>, kLevels> cells_;
  size_t compact_at_;
  uint32_t searches_ = 0;
  bool indexed_ = false;
  bool overflowed_ = false;
};

}  // namespace ascemu::check
