#pragma once

#include <array>
#include <bit>
#include <unordered_map>
#include <utility>
#include <vector>

#include "emu/check/series.h"

namespace ascemu::check {

// The accesses of one use that a launch has made to one GM allocation. An access is dropped only for a newer one of
// the same core and site to the same bytes, which is unordered with whatever the older one is.
class GmShadow {
 public:
  explicit GmShadow(Span allocation) : allocation_(allocation), compact_at_(least_compaction()) {}

  // Most accesses are never searched, so they only join a backlog until then.
  void add(const Series& accesses);
  // The same for many single accesses that are alike: `form` is what `form_of` gave for one of them in this round.
  uint32_t form_of(const Series& one);
  void add(uint32_t form, int64_t offset, uint64_t index) {
    hull_ = hull_.hull_with({offset, offset + forms_[form].first.span});
    backlog_.push_back({offset, index, form});
  }
  // Between rounds.
  void thin_out();

  bool may_meet(Span span) const { return hull_.meets(span); }
  // Calls visit(series) for all that it holds.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const Series& series : series_) visit(series);
    for (const Waiting& waiting : backlog_) visit(series_of(waiting));
  }
  // False only if no series shares a byte with this one.
  bool may_meet(const Series& accesses);

  // Calls visit(series) once for each series that may share a byte with `span`.
  template <class Visit>
  void for_each_near(Span span, Visit&& visit) {
    if (!hull_.meets(span)) return;
    if (!backlog_.empty()) work_off_backlog();
    if (!indexed_) build_index();
    ++searches_;
    const auto visit_list = [&](const List& list) {
      visits_ += list.size();
      for (const Part& part : list) {
        Series& series = series_[part.id];
        if (std::exchange(series.last_search, searches_) != searches_ && series.hull().meets(span)) visit(series);
      }
    };
    for (size_t level = 0; level < kLevels; ++level) {
      if (cells_[level].empty()) continue;
      const Span cells = cells_of(span, level);
      for (int64_t cell = cells.begin; cell < cells.end; ++cell) visit_list(cells_[level][cell]);
    }
    if (lines_.empty()) return;
    const Span lines = steps_of(span, kLineShift);
    for (int64_t line = lines.begin; line < lines.end; ++line) {
      const uint64_t rest = lines_in_use_[line / 64] >> line % 64;
      line += rest == 0 ? 63 - line % 64 : std::countr_zero(rest);
      if (rest != 0 && line < lines.end) visit_list(lines_.at(line));
    }
  }

 private:
  // Cells of 4 KiB, 64 KiB, 1 MiB and so on. An access is listed in the smallest that are as long as it is.
  static constexpr size_t kLevels = 8;
  static constexpr int cell_shift(size_t level) { return 12 + 4 * static_cast<int>(level); }

  static constexpr int kLineShift = 6;
  // This many members in a row fix a series' steps. A shorter one may be chance, so each member counts by itself.
  static constexpr uint32_t kFixingMembers = 3;

  // One member of a series, or all of it.
  struct Part {
    static constexpr uint32_t kWhole = UINT32_MAX;

    uint32_t id = 0;
    uint32_t member = kWhole;
  };
  using List = std::vector<Part>;
  // A series that is its form, moved to this address and index.
  struct Waiting {
    int64_t offset = 0;
    uint64_t index = 0;
    uint32_t form = 0;
  };
  static constexpr size_t kLeastBacklog = size_t{1} << 14;

  Series series_of(const Waiting& waiting) const;
  void work_off_backlog();
  void insert(const Series& accesses);

  Span steps_of(Span span, int shift) const;
  Span cells_of(Span span, size_t level) const { return steps_of(span, cell_shift(level)); }
  Series series_of(Part part) const;
  // Calls visit(part) for the parts that a newer access may stand in for.
  template <class Visit>
  void for_each_part(uint32_t id, Visit&& visit) const;
  void index_member(Part part, size_t level);
  // Takes out of the list what the member stands in for.
  void add_to(List& list, Part part);
  // Returns the series that took it in.
  uint32_t add_member(const Series& member);
  // From that member on.
  void index_members(uint32_t id, uint32_t first);
  void build_index();
  size_t least_compaction() const;
  void compact();

  Span allocation_;
  Span hull_{INT64_MAX, INT64_MIN};
  std::vector<Waiting> backlog_;
  std::vector<Series> forms_;
  // The latest form of single accesses, for each core and site.
  std::unordered_map<uint64_t, uint32_t> latest_forms_;
  size_t thin_out_at_ = kLeastBacklog;
  std::vector<Series> series_;
  // The series that each core and site last added to.
  std::unordered_map<uint64_t, uint32_t> open_;
  std::array<std::vector<List>, kLevels> cells_;
  // Short accesses that are in no long series go by 64-byte line. Each of the smallest cells has a bit for each line.
  std::unordered_map<int64_t, List> lines_;
  std::vector<uint64_t> lines_in_use_;
  size_t compact_at_;
  uint64_t searches_ = 0;
  // Since the last compaction.
  uint64_t visits_ = 0;
  bool indexed_ = false;
};

}  // namespace ascemu::check
