#pragma once

#include <algorithm>
#include <optional>

#include "isa/insn/footprint.h"

namespace ascemu::check {

struct Span {
  int64_t begin = 0;
  int64_t end = 0;

  bool meets(const Span& other) const { return begin < other.end && other.begin < end; }
  Span hull_with(const Span& other) const { return {std::min(begin, other.begin), std::max(end, other.end)}; }
};

inline Span hull_of(const Access& access) { return {access.begin(), access.end()}; }

// Some run of bytes that both accesses touch, if there is any. They are in the same memory.
std::optional<Span> shared_bytes(const Access& a, const Access& b);

// Whether the two differ in nothing but where they start.
inline bool same_pattern(const Access& a, const Access& b) {
  return a.bytes == b.bytes && a.use == b.use && a.rank == b.rank &&
         std::equal(a.dims, a.dims + a.rank, b.dims,
                    [](const Dim& x, const Dim& y) { return x.count == y.count && x.stride == y.stride; });
}
uint64_t hash_pattern(const Access& access);

}  // namespace ascemu::check
