#include "emu/check/overlap.h"

namespace ascemu::check {
namespace {

int64_t widest_stride(const Access& access) {
  return std::max({access.dims[0].stride, access.dims[1].stride, access.dims[2].stride});
}

// How many bytes from its start an access can reach, modulo `period`.
int64_t reach_modulo(const Access& access, int64_t period) {
  int64_t reach = access.bytes;
  for (const Dim& dim : access.dims) reach += (dim.count - 1) * (dim.stride % period);
  return reach;
}

// Tiles of one matrix have interleaved rows, and this tells them apart without walking the rows.
bool in_different_columns(const Access& a, const Access& b, int64_t period) {
  if (period <= a.bytes || period <= b.bytes) return false;
  const int64_t distance = ((b.begin() - a.begin()) % period + period) % period;
  return reach_modulo(a, period) <= distance && distance + reach_modulo(b, period) <= period;
}

// Finds a run of an access inside a span, trying only the repeats that can reach it.
class RunSearch {
 public:
  explicit RunSearch(const Access& access) : start_(access.begin()), rank_(access.rank) {
    std::copy_n(access.dims, rank_, dims_);
    std::sort(dims_, dims_ + rank_, [](const Dim& a, const Dim& b) { return a.stride < b.stride; });
    spans_[0] = access.bytes;
    for (size_t i = 0; i < rank_; ++i) spans_[i + 1] = spans_[i] + (dims_[i].count - 1) * dims_[i].stride;
  }

  std::optional<Span> find(const Span& wanted) const { return find(wanted, start_, rank_); }

 private:
  std::optional<Span> find(const Span& wanted, int64_t start, size_t rank) const {
    if (!wanted.meets({start, start + spans_[rank]})) return std::nullopt;
    if (rank == 0) return Span{std::max(start, wanted.begin), std::min(start + spans_[0], wanted.end)};
    const Dim& dim = dims_[rank - 1];
    if (dim.stride == 0) return find(wanted, start, rank - 1);
    const int64_t behind = wanted.begin - (start + spans_[rank - 1]);
    for (int64_t i = behind < 0 ? 0 : behind / dim.stride + 1; i < dim.count && start + i * dim.stride < wanted.end;
         ++i) {
      if (const std::optional<Span> run = find(wanted, start + i * dim.stride, rank - 1)) return run;
    }
    return std::nullopt;
  }

  int64_t start_;
  size_t rank_;
  Dim dims_[Access::kMaxDims];
  int64_t spans_[Access::kMaxDims + 1]{};
};

}  // namespace

std::optional<Span> shared_bytes(const Access& a, const Access& b) {
  if (!hull_of(a).meets(hull_of(b))) return std::nullopt;
  if (a.rank == 0 && b.rank == 0) return Span{std::max(a.begin(), b.begin()), std::min(a.end(), b.end())};
  if (in_different_columns(a, b, widest_stride(a)) || in_different_columns(a, b, widest_stride(b))) return std::nullopt;
  const bool a_is_simpler = a.runs() < b.runs();
  const RunSearch search(a_is_simpler ? b : a);
  std::optional<Span> shared;
  (a_is_simpler ? a : b).for_each_run([&](int64_t begin, int64_t end) {
    if (!shared) shared = search.find({begin, end});
  });
  return shared;
}

}  // namespace ascemu::check
