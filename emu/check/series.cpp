#include "emu/check/series.h"

namespace ascemu::check {

Series Series::member(uint32_t number) const {
  Series one{*this, first};
  one.where.index = index_of(number);
  one.first.at.offset += number * step;
  return one;
}

bool Series::extend(const Access& access, const Maker& next) {
  if (!is_same_loop(next) || count == UINT32_MAX || !same_pattern(first, access)) return false;
  if (next.where.index < index_of(count - 1)) return false;
  const int64_t distance = access.begin() - first.begin();
  if (count == 1 && distance >= 0) {
    step = distance;
    index_step = next.where.index - where.index;
    pair_step = 2 * index_step;
  } else if (count == 2 && distance == 2 * step) {
    pair_step = next.where.index - where.index;
  }
  if (distance != count * step || next.where.index != index_of(count)) return false;
  ++count;
  return true;
}

uint32_t Series::members_up_to(uint64_t index) const {
  if (index < where.index) return 0;
  if (index >= index_of(count - 1)) return count;
  const uint64_t distance = index - where.index;
  return static_cast<uint32_t>(distance / pair_step * 2 + (distance % pair_step >= index_step ? 2 : 1));
}

std::optional<Series::Hit> Series::last_hit(const Access& access, uint32_t begin, uint32_t end) const {
  int64_t member = int64_t{end} - 1;
  if (step != 0) member = std::min(member, (access.end() - 1 - first.begin()) / step);
  for (Access moved = first; member >= begin; --member) {
    moved.at.offset = first.begin() + member * step;
    if (const std::optional<Span> bytes = shared_bytes(moved, access)) {
      return Hit{{where.site, where.pipe, index_of(member)}, *bytes, static_cast<uint32_t>(member)};
    }
    if (step == 0 || moved.end() <= access.begin()) break;
  }
  return std::nullopt;
}

}  // namespace ascemu::check
