#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "isa/model/insn/footprint.h"

namespace ascemu {

// An exact set of bytes that is cheap to add to. Strided accesses are kept as they are, and walked only when two sets
// are compared.
class RangeSet {
 public:
  struct Range {
    int64_t begin = 0;
    int64_t end = 0;

    bool meets(const Range& other) const { return begin < other.end && other.begin < end; }
    auto operator<=>(const Range&) const = default;
  };

  // Counts and strides, innermost first, and the first run.
  struct Strided {
    std::array<std::pair<int64_t, int64_t>, Access::kMaxDims> dims{{{1, 0}, {1, 0}, {1, 0}}};
    Range first;

    Range hull() const;
    std::vector<Range> runs() const;
    auto operator<=>(const Strided&) const = default;
  };

  void add(Range range);
  void add(const Strided& strided);
  void add(const Access& access);
  // Sorts and merges. Equal accesses then give equal sets, in whatever order they came.
  void compact();

  bool empty() const { return ranges_.empty() && strided_.empty(); }
  const std::vector<Range>& ranges() const { return ranges_; }
  const std::vector<Strided>& strided() const { return strided_; }
  Range hull() const;
  // The lowest run of bytes that both have.
  std::optional<Range> first_shared_with(const RangeSet& other) const;

  bool operator==(const RangeSet& other) const { return ranges_ == other.ranges_ && strided_ == other.strided_; }

 private:
  static constexpr size_t kLeastToCompact = 1024;

  void compact_if_due();
  std::vector<Range> runs_near(Range hull) const;

  std::vector<Range> ranges_;
  std::vector<Strided> strided_;
  size_t compact_at_ = kLeastToCompact;
};

}  // namespace ascemu
