#pragma once

#include "isa/kernel/copy/data_copy.h"

// Copies that the library makes out of many bursts: slices, and NZ to ND.

namespace ascemu::shim {

// One side of a slice copy: rows of equally spaced bursts.
class Slice {
 public:
  // The first dimension is the innermost. Without shapeValue, the extents are those of the tensor.
  template <class Tensor>
  Slice(const Tensor& tensor, const AscendC::SliceInfo* dims, uint32_t rank, uint32_t element_bytes)
      : first_(tensor.ref()), rank_(rank), burst_bytes_(int64_t{dims[0].burstLen} * kBlockBytes) {
    if (rank < 1 || rank > kMaxShapeRank) {
      fail(FindingKind::BadOperand, "", "dimValue is %u, outside its range of 1 to %u", rank, kMaxShapeRank);
    }
    int64_t step = element_bytes;
    for (uint32_t i = 0; i < rank; ++i) {
      const AscendC::SliceInfo& dim = dims[i];
      const int64_t length = i == 0 ? burst_bytes_ / element_bytes : dim.burstLen;
      const int64_t period = length + dim.stride;
      const int64_t covered = int64_t{dim.endIndex} - dim.startIndex + 1 + dim.stride;
      if (length == 0 || (i > 0 && length != 1) || covered < period || (i == 0 && covered % period != 0)) {
        fail(FindingKind::BadOperand,
             "make the range a whole number of bursts; beyond the first dimension burstLen is 1",
             "dimension %u of a slice runs from %u to %u, which does not fit burstLen %u and stride %u", i,
             dim.startIndex, dim.endIndex, dim.burstLen, dim.stride);
      }
      counts_[i] = covered / period;
      pitches_[i] = period * step;
      first_ = first_ + dim.startIndex * step;
      step *= dims[0].shapeValue != 0 ? dim.shapeValue : tensor.GetShapeInfo().shape[i];
    }
  }

  int64_t burst_bytes() const { return burst_bytes_; }
  int64_t bursts_per_row() const { return counts_[0]; }
  uint64_t pitch() const { return pitches_[0]; }
  int64_t bursts() const {
    int64_t total = 1;
    for (uint32_t i = 0; i < rank_; ++i) total *= counts_[i];
    return total;
  }
  Ref burst(int64_t index) const {
    Ref at = first_;
    for (uint32_t i = 0; i < rank_; index /= counts_[i++]) at = at + index % counts_[i] * pitches_[i];
    return at;
  }

 private:
  Ref first_;
  uint32_t rank_;
  int64_t burst_bytes_;
  int64_t counts_[kMaxShapeRank]{};
  int64_t pitches_[kMaxShapeRank]{};
};

inline void copy_slice(const Slice& dst, const Slice& src) {
  if (dst.burst_bytes() != src.burst_bytes() || dst.bursts() < src.bursts()) {
    fail(FindingKind::BadOperand, "give both slices the same burstLen and the same number of bursts",
         "the source slice has %lld bursts of %lld bytes, but the destination has %lld of %lld",
         static_cast<long long>(src.bursts()), static_cast<long long>(src.burst_bytes()),
         static_cast<long long>(dst.bursts()), static_cast<long long>(dst.burst_bytes()));
  }
  const bool whole_rows = dst.bursts_per_row() == src.bursts_per_row() && src.bursts_per_row() <= kMaxBursts;
  const auto count = static_cast<uint32_t>(whole_rows ? src.bursts_per_row() : 1);
  const auto bytes = static_cast<uint32_t>(src.burst_bytes());
  for (int64_t i = 0; i < src.bursts(); i += count) {
    copy_bursts({dst.burst(i), src.burst(i), count, bytes, dst.pitch(), src.pitch()});
  }
}

inline void copy_nz2nd(const Ref& dst, const Ref& src, const AscendC::Nz2NdParamsFull& params, uint32_t element_bytes) {
  if (!kOnVector) return leave_to_other_core();
  if (params.dValue % kFractalRows != 0) {
    fail(FindingKind::BadOperand, "round dValue up", "dValue is %u, but an NZ matrix is a multiple of %u wide",
         params.dValue, kFractalRows);
  }
  // Here a column of fractals is 16 elements wide whatever their type.
  const uint32_t bytes = kFractalRows * element_bytes;
  const int64_t dst_row = int64_t{params.dstDStride} * element_bytes;
  for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (int64_t column = 0; column < params.dValue / kFractalRows; ++column) {
      const Ref to = dst + (matrix * params.dstNdMatrixStride * element_bytes + column * bytes);
      const Ref from = src + (matrix * params.srcNdMatrixStride * kFractalRows + column * params.srcNStride) * bytes;
      for (int64_t row = 0; row < params.nValue; row += kMaxBursts) {
        const auto rows = static_cast<uint32_t>(params.nValue - row < kMaxBursts ? params.nValue - row : kMaxBursts);
        copy_bursts({to + row * dst_row, from + row * bytes, rows, bytes, static_cast<uint64_t>(dst_row), bytes});
      }
    }
  }
}

template <class T, class Dst, class Src>
inline void copy_slice(const Dst& dst, const Src& src, const AscendC::SliceInfo* dst_dims,
                       const AscendC::SliceInfo* src_dims, uint32_t rank) {
  if (kOnVector)
    copy_slice({dst, dst_dims, rank, sizeof(AscendC::PrimT<T>)}, {src, src_dims, rank, sizeof(AscendC::PrimT<T>)});
}

}  // namespace ascemu::shim

namespace AscendC {

inline constexpr int32_t K_MAX_DIM = ascemu::shim::kMaxShapeRank;

template <class T>
inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dst_slice[],
                     const SliceInfo src_slice[], uint32_t rank = 1) {
  ascemu::shim::copy_slice<T>(dst, src, dst_slice, src_slice, rank);
}

template <class T>
inline void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dst_slice[],
                     const SliceInfo src_slice[], uint32_t rank = 1) {
  ascemu::shim::copy_slice<T>(dst, src, dst_slice, src_slice, rank);
}

template <class T>
inline void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
  ascemu::shim::copy_nz2nd(dst.ref(), src.ref(), params, sizeof(AscendC::PrimT<T>));
}

}  // namespace AscendC
