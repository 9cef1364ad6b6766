#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "isa/model/insn/footprint.h"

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

inline uint64_t hash_pattern(const Access& access) {
  uint64_t hash = access.bytes * 8 + index_of(access.use);
  for (const Dim& dim : std::span(access.dims, access.rank))
    hash = (hash * 0x9e3779b97f4a7c15 + dim.count) * 0xc2b2ae3d27d4eb4f + dim.stride;
  return hash;
}

}  // namespace ascemu::check
