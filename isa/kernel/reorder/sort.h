#pragma once

#include "isa/kernel/reorder/gather.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/reorder/sort.h"

namespace AscendC {

inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = ascemu::VMerge::kLists;

struct MrgSort4Info {
  constexpr MrgSort4Info() = default;
  constexpr MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool suspend, uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspend),
        validBit(valid),
        repeatTimes(static_cast<uint8_t>(repeats)) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

}  // namespace AscendC

namespace ascemu::shim {

inline void copy_records(const Ref& dst, const Ref& src, int64_t records) {
  issue(BurstCopy{{dst, src, 1, static_cast<uint32_t>(records * kRecordBytes)}});
}

// Merges adjacent lists of `length`, the last of them perhaps shorter, that hold `records` in all.
inline void merge_adjacent(DType type, const Ref& dst, const Ref& src, int64_t records, int64_t length,
                           int64_t repeat) {
  if (records == 0 || repeat == 0) return;
  if (records <= length) return copy_records(dst, src, records);
  VMerge merge{type, dst, {}, {}, 0, false, static_cast<uint8_t>(repeat)};
  for (int64_t list = 0; list * length < records; ++list) {
    const int64_t left = records - list * length;
    merge.lists[list] = src + list * length * kRecordBytes;
    merge.lengths[list] = static_cast<uint16_t>(left < length ? left : length);
    merge.valid |= 1U << list;
  }
  issue(merge);
}

// Makes one list of the groups that VSort left in `dst`.
inline void merge_sorted_groups(DType type, const Ref& dst, const Ref& work, int64_t records) {
  if (kNoVector) return;
  const Ref* sides[] = {&dst, &work};
  int from = 0;
  for (int64_t length = VSort::kRecords; length < records; length *= VMerge::kLists, from ^= 1) {
    const int64_t group = length * VMerge::kLists, rest = records % group, skip = (records - rest) * kRecordBytes;
    vector_barrier();
    merge_adjacent(type, *sides[from ^ 1], *sides[from], group, length, records / group);
    merge_adjacent(type, *sides[from ^ 1] + skip, *sides[from] + skip, rest, length, 1);
  }
  if (from == 0) return;
  vector_barrier();
  copy_records(dst, work, records);
}

template <class T>
inline void merge_lists(const AscendC::LocalTensor<T>& dst, const AscendC::MrgSortSrcList<T>& src,
                        const AscendC::MrgSort4Info& params, bool proposals) {
  const uint16_t* lengths = params.elementLengths;
  issue_vector(VMerge{kLaneType<T>,
                      dst.ref(),
                      {src.src1.ref(), src.src2.ref(), src.src3.ref(), src.src4.ref()},
                      {lengths[0], lengths[1], lengths[2], lengths[3]},
                      params.validBit,
                      params.ifExhaustedSuspension,
                      params.repeatTimes,
                      proposals});
}

template <class Count>
inline void read_merge_counts(Count& first, Count& second, Count& third, Count& fourth) {
  uint64_t all = read_vector_result(spr::kMergeSortCounts);
  Count* counts[] = {&first, &second, &third, &fourth};
  for (Count* count : counts) *count = static_cast<uint16_t>(all), all >>= 16;
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
inline void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                   int32_t repeat) {
  using namespace ascemu::shim;
  issue_vector(ascemu::VSort{kLaneType<T>, dst.ref(), scores.ref(), indices.ref(), repeat});
}

template <class T>
inline void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  ascemu::shim::merge_lists(dst, src, params, /*proposals=*/false);
}

template <class T, bool isExhaustedSuspension = false>
inline void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t lengths[4],
                    uint32_t taken[4], uint16_t validBit, int32_t repeat) {
  MrgSort(dst, src, {lengths, isExhaustedSuspension, validBit, static_cast<uint16_t>(repeat)});
  if (isExhaustedSuspension) ascemu::shim::read_merge_counts(taken[0], taken[1], taken[2], taken[3]);
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
  ascemu::shim::read_merge_counts(first, second, third, fourth);
}

// This chip sorts plain scores, so there is nothing to prepare.
template <class T>
inline void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*work*/,
                   int32_t /*repeat*/) {
  concat = src;
}

template <class T, bool isFullSort>
inline void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                 const LocalTensor<T>& work, int32_t repeat) {
  using namespace ascemu::shim;
  Sort32(dst, scores, indices, repeat);
  if (isFullSort) merge_sorted_groups(kLaneType<T>, dst.ref(), work.ref(), repeat * ascemu::VSort::kRecords);
}

// Each repeat splits 32 records.
template <class T>
inline void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
                    int32_t repeat) {
  using namespace ascemu::shim;
  using ascemu::CompressPattern;
  const GatherMaskParams params{1, static_cast<uint16_t>(repeat), ascemu::kBlocksPerRepeat, 0};
  const auto first = bits_of(kLaneType<T>) == 16 ? CompressPattern::First : CompressPattern::Even;
  gather_mask(kLaneType<T>, scores.ref(), sorted.ref(), first, {}, params, false, 0);
  vector_barrier();
  gather_mask(ascemu::DType::U32, indices.ref(), sorted.ref(), CompressPattern::Odd, {}, params, false, 0);
}

// The number of elements of T that so many records take.
template <class T>
constexpr uint32_t GetSortLen(uint32_t records) {
  return records * (ascemu::kRecordBytes / sizeof(PrimT<T>));
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t records) {
  return GetSortLen<T>(records);
}

}  // namespace AscendC

template <class T>
inline void vbitsort(T* dst, const T* scores, const uint32_t* indices, uint8_t repeat) {
  using namespace ascemu::shim;
  issue_vector(ascemu::VSort{kDType<T>, ub_pointer(dst), ub_pointer(scores), ub_pointer(indices), repeat});
}

// `lengths` holds 16 bits for each list. `config` holds the repeat count, four valid bits, and the suspension bit.
template <class T>
inline void vmrgsort4(T* dst, T* const lists[4], uint64_t lengths, uint64_t config) {
  using namespace ascemu::shim;
  ascemu::VMerge merge{kDType<T>, ub_pointer(dst), {}};
  for (uint32_t list = 0; list < ascemu::VMerge::kLists; ++list) {
    merge.lists[list] = ub_pointer(lists[list]);
    merge.lengths[list] = static_cast<uint16_t>(lengths >> 16 * list);
  }
  merge.repeat = static_cast<uint8_t>(config);
  merge.valid = config >> 8 & 0xf;
  merge.stop_when_exhausted = (config >> 12 & 1) != 0;
  issue_vector(merge);
}

inline int64_t get_vms4_sr() { return ascemu::shim::read_vector_result(ascemu::spr::kMergeSortCounts); }
