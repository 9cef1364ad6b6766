#include <numeric>

#include "tests/kernel/move_aiv/fixture.h"
#include "tests/support/simd_targets.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

class ReorderTest : public MoveTest {
 protected:
  void SetUp() override { rig.observe(flow_audit); }

  template <class T>
  void check_broadcasts() {
    const uint32_t repeats = pick(0, 9), block = pick(1, 3), stride = 8 * block + pick(0, 2);
    run([&] { Brcb(local<T>(kDst), local<T>(kSrc), repeats, {block, stride}); });
    for (uint32_t i = 0; i < repeats * 8; ++i) {
      std::fill_n(at<T>(kDst + (i / 8 * stride + i % 8 * block) * 32), 32 / sizeof(T), at<T>(kSrc)[i]);
    }
    ASSERT_TRUE(matches_model());
  }

  template <class T>
  void check_gathers(bool counted) {
    constexpr uint32_t kLanes = 256 / sizeof(T);
    const uint32_t count = counted ? pick(1, 900) : pick(1, 7) * kLanes, stride = counted ? 8 : pick(8, 11);
    const uint32_t base = pick(50, 99) * sizeof(T);
    const Mask mask = counted ? kAllLanes : random_mask(kLanes);
    // The offsets of inactive lanes stay wild.
    for (uint32_t i = 0; i < count; ++i) {
      at<uint32_t>(kAux)[i] = mask.has(i % kLanes) ? (pick(0, 3000) - 50) * sizeof(T) : random();
    }
    run([&] {
      if (counted) return Gather(local<T>(kDst), local<T>(kSrc), local<uint32_t>(kAux), base, count);
      Gather(local<T>(kDst), local<T>(kSrc), local<uint32_t>(kAux), base, mask.words, count / kLanes, stride);
    });
    for (uint32_t i = 0; i < count; ++i) {
      if (!mask.has(i % kLanes)) continue;
      at<T>(kDst + i / kLanes * stride * 32)[i % kLanes] = *at<T>(kSrc + base + at<uint32_t>(kAux)[i]);
    }
    ASSERT_TRUE(matches_model());
  }

  template <class T>
  void check_gather_mask(uint32_t pattern) {
    constexpr uint32_t kPerBlock = 32 / sizeof(T);
    const bool counted = pick(0, 1) == 0;
    const uint32_t elements = counted ? pick(1, 300) : 8 * kPerBlock;
    const GatherMaskParams p{pick(1, 2), pick(0, 6), pick(0, 20), pick(0, 2)};
    uint64_t kept = 1, expected = 0;
    run([&] {
      const uint32_t mask = counted ? elements : 0;
      if (pattern != 0) return GatherMask(local<T>(kDst), local<T>(kSrc), pattern, counted, mask, p, kept);
      GatherMask(local<T>(kDst), local<T>(kSrc), local<T>(kAux), counted, mask, p, kept);
    });
    for (uint32_t repeat = 0; repeat < p.repeatTimes; ++repeat) {
      for (uint32_t i = 0; i < elements; ++i) {
        const bool selected = (model[kAux + repeat * p.src1RepeatStride * 32 + i / 8] >> i % 8 & 1) != 0;
        const bool built_in = pattern == 7 || (pattern < 3 ? i % 2 + 1 : i % 4 + 3) == pattern;
        const uint32_t block = repeat * p.src0RepeatStride + i / kPerBlock * p.src0BlockStride;
        if (pattern == 0 ? selected : built_in) at<T>(kDst)[expected++] = at<T>(kSrc + block * 32)[i % kPerBlock];
      }
    }
    ASSERT_TRUE(matches_model()) << "pattern " << pattern;
    EXPECT_EQ(kept, expected);
  }

  template <class T>
  void check_layouts() {
    const uint32_t n = pick(1, 2), c = pick(1, 31), plane = pick(1, 3) * 32;
    for (const bool to_nhwc : {true, false}) {
      const auto type = to_nhwc ? TransposeType::TRANSPOSE_NCHW2NHWC : TransposeType::TRANSPOSE_NHWC2NCHW;
      run([&] { Transpose(local<T>(kDst), local<T>(kSrc), local<uint8_t>(kAux), {n, c, plane / 8, 8, type}); });
      for (uint32_t nchw = 0; nchw < n * c * plane; ++nchw) {
        const uint32_t nhwc = (nchw / (c * plane) * plane + nchw % plane) * c + nchw / plane % c;
        at<T>(kDst)[to_nhwc ? nhwc : nchw] = at<T>(kSrc)[to_nhwc ? nchw : nhwc];
      }
      ASSERT_TRUE(matches_model());
    }
  }

  template <class T>
  void check_block_lists(int form) {
    const TransDataTo5HDParams p{pick(0, 1) == 0, pick(0, 1) == 0, pick(0, 3), pick(48, 50), pick(0, 5)};
    uint64_t *dst = at<uint64_t>(kAux), *src = dst + 16;
    LocalTensor<T> dst_tensors[16], src_tensors[16];
    for (uint32_t i = 0; i < 16; ++i) {
      dst[i] = kDst + (i * 7 % 16 * 3 + pick(0, 2)) * 32;
      src[i] = kSrc + (form == 0 ? i * 5 : pick(0, 99)) * 32;
      dst_tensors[i] = local<T>(kDst)[(dst[i] - kDst) / sizeof(T)];
      src_tensors[i] = local<T>(kSrc)[(src[i] - kSrc) / sizeof(T)];
    }
    run([&] {
      if (form == 0) return TransDataTo5HD(dst_tensors, src_tensors, p);
      if (form == 1) return TransDataTo5HD<T>(dst, src, p);
      if (form == 2) return TransDataTo5HD<T>(local<uint64_t>(kAux), local<uint64_t>(kAux)[16], p);
      for (const ub_addr8_t which : {VA0, VA1, VA2, VA3}) set_va_reg_sb(which, dst + 8 * which);
      if (sizeof(T) == 2) return scatter_vnchwconv_b16(VA0, VA2, p.repeatTimes, p.dstRepStride, p.srcRepStride);
      if (sizeof(T) == 4) return scatter_vnchwconv_b32(VA0, VA2, p.repeatTimes, p.dstRepStride, p.srcRepStride);
      scatter_vnchwconv_b8(VA0, VA2, p.repeatTimes, p.dstRepStride, p.srcRepStride, p.dstHighHalf, p.srcHighHalf);
    });
    const uint32_t first = p.repeatTimes == 1 ? 1 : 0;
    for (uint32_t repeat = first; repeat < first + p.repeatTimes; ++repeat) {
      const auto to = [&](int block) { return at<T>(dst[block] + repeat * p.dstRepStride * 32); };
      const auto from = [&](int block) { return at<T>(src[block] + repeat * p.srcRepStride * 32); };
      for (int i = 0; i < 16; ++i) {
        for (int j = 0; j < (sizeof(T) == 4 ? 8 : 16); ++j) {
          if (sizeof(T) == 1) to(j)[p.dstHighHalf * 16 + i] = from(i)[p.srcHighHalf * 16 + j];
          if (sizeof(T) == 2) to(j)[i] = from(i)[j];
          if (sizeof(T) == 4) to(2 * j + i / 8)[i % 8] = from(i)[j];
        }
      }
    }
    ASSERT_TRUE(matches_model()) << "form " << form << " with " << sizeof(T) << "-byte elements";
  }

  template <class T>
  void check_sort(uint32_t groups, bool full) {
    const uint32_t count = groups * 32, sorted = full ? count : 32, indices = kSrc + 16_KiB;
    T* values = at<T>(kSrc);
    for (uint32_t i = 0; i < count; ++i) values[i] = static_cast<T>((pick(0, 1) == 0 ? 0.25F : -0.25F) * pick(0, 40));
    std::vector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (auto first = order.begin(); first != order.end(); first += sorted) {
      std::stable_sort(first, first + sorted, [&](uint32_t a, uint32_t b) { return values[a] > values[b]; });
    }
    run([&] {
      LocalTensor<T> scores;
      Concat(scores, local<T>(kSrc), local<T>(kAux), count / 16);
      if (full) Sort<T, true>(local<T>(kDst), scores, local<uint32_t>(indices), local<T>(kAux), groups);
      if (!full) Sort<T, false>(local<T>(kDst), scores, local<uint32_t>(indices), local<T>(kAux), groups);
      Extract(local<T>(kDst + 16_KiB), local<uint32_t>(kDst + 24_KiB), local<T>(kDst), groups);
    });
    for (uint32_t i = 0; i < count; ++i) {
      at<uint64_t>(kDst)[i] = 0;
      at<T>(kDst)[GetSortOffset<T>(i)] = at<T>(kDst + 16_KiB)[i] = values[order[i]];
      at<uint32_t>(kDst)[2 * i + 1] = at<uint32_t>(kDst + 24_KiB)[i] = at<uint32_t>(indices)[order[i]];
    }
    if (full) adopt(kAux, count * 8);
    ASSERT_TRUE(matches_model()) << groups << " groups";
  }
};

TEST_F(ReorderTest, BrcbFillsABlockWithEachElement) {
  for (int round = 0; round < 10; ++round) check_broadcasts<uint16_t>(), check_broadcasts<uint32_t>();
}

TEST_F(ReorderTest, GatherReadsAtByteOffsetsFromItsBase) {
  for (int round = 0; round < 12; ++round) check_gathers<uint16_t>(round < 4), check_gathers<uint32_t>(round < 4);
}

TEST_F(ReorderTest, GatherReadsNoByteBetweenItsElements) {
  struct Reads : Observer {
    void before(const Step& step, const Core& /*core*/) override {
      for (const Access& access : step.touched) {
        if (!access.reads() || access.begin() >= kDst) continue;
        access.for_each_run([&](int64_t begin, int64_t end) {
          for (; begin < end; begin += 4) seen.push_back(begin);
        });
      }
    }
    std::vector<int64_t> seen;
  } reads;
  rig.observe(reads);
  const uint32_t offsets[] = {400, 8, 16, 24, 44, 40, 8, 64, 60, 100};
  std::copy_n(offsets, 10, at<uint32_t>(kAux));
  run([&] { Gather(local<float>(kDst), local<float>(kSrc), local<uint32_t>(kAux), 0, 10); });
  EXPECT_THAT(reads.seen, ElementsAre(8, 16, 24, 40, 44, 60, 64, 100, 400));
}

TEST_F(ReorderTest, GatherbMovesWholeBlocks) {
  for (uint32_t i = 0; i < 24; ++i) at<uint32_t>(kAux)[i] = pick(0, 99) * 32;
  run([&] { Gatherb(local<uint16_t>(kDst), local<uint16_t>(kSrc + 64), local<uint32_t>(kAux), 3, {2, 17}); });
  for (uint32_t i = 0; i < 24; ++i) {
    std::memcpy(&model[kDst + (i / 8 * 17 + i % 8 * 2) * 32], &model[kSrc + 64 + at<uint32_t>(kAux)[i]], 32);
  }
  EXPECT_TRUE(matches_model());
}

TEST_F(ReorderTest, GatherMaskPacksAndCountsOnEverySimdTarget) {
  for_each_simd_target([&] {
    for (const uint32_t pattern : {0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7}) {
      check_gather_mask<uint16_t>(pattern);
      check_gather_mask<uint32_t>(pattern);
    }
  });
}

TEST_F(ReorderTest, BilinearInterpolationAddsWeightedBlocksInOrder) {
  constexpr uint32_t kWeights = kSrc + 8_KiB, kOffsets = kSrc + 16_KiB, kRows = 3;
  for (uint32_t i = 0; i < 8_KiB; ++i) at<half>(kSrc)[i] = static_cast<half>(pick(0, 99) / 9.0F);
  for (uint32_t i = 0; i < 128; ++i) at<uint32_t>(kOffsets)[i] = pick(0, 99) * 32;
  for (uint32_t round = 0; round < 6; ++round) {
    const uint32_t terms = round / 2 + 1;
    const bool per_block = round % 2 == 0;
    const Mask mask = random_mask(128);
    run([&] {
      BilinearInterpolation(local<half>(kDst), local<half>(kSrc), local<uint32_t>(kOffsets), local<half>(kWeights),
                            mask.words, terms, per_block, 2, 272, kRows, local<uint8_t>(kAux));
    });
    for (uint32_t i = 0; i < kRows * 128; ++i) {
      const uint32_t row = i / 128, block = i / 16 % 8;
      half sum = 0;
      for (uint32_t term = row * terms; term < (row + 1) * terms; ++term) {
        const half product = at<half>(kSrc + at<uint32_t>(kOffsets)[term * 8 + block])[i % 16] *
                             at<half>(kWeights)[per_block ? term * 8 + block : term];
        sum += product;
      }
      if (mask.has(i % 128)) at<half>(kDst)[row * 272 + block * 32 + i % 16] = sum;
    }
    adopt(kAux, 4_KiB);
    ASSERT_TRUE(matches_model()) << round;
  }
}

TEST_F(ReorderTest, AFractalTransposesInPlace) {
  run([&] { Transpose(local<half>(kSrc), local<half>(kSrc)); });
  for (int i = 0; i < 16; ++i) {
    for (int j = 0; j < i; ++j) std::swap(at<uint16_t>(kSrc)[i * 16 + j], at<uint16_t>(kSrc)[j * 16 + i]);
  }
  EXPECT_TRUE(matches_model());
}

TEST_F(ReorderTest, TransposeSwapsChannelsAndPlanes) {
  for (int round = 0; round < 5; ++round)
    check_layouts<uint8_t>(), check_layouts<uint16_t>(), check_layouts<uint32_t>();
}

TEST_F(ReorderTest, TransDataTo5hdTransposesSixteenBlocksHoweverTheyAreListed) {
  for (int round = 0; round < 16; ++round) {
    check_block_lists<uint8_t>(round % 4);
    check_block_lists<uint16_t>(round % 4);
    check_block_lists<uint32_t>(round % 4);
  }
}

TEST_F(ReorderTest, SortsDescendAndKeepTiesInOrder) {
  for_each_simd_target([&] { check_sort<half>(3, false), check_sort<float>(3, false); });
  for (const uint32_t groups : {1, 2, 4, 5, 11, 16, 17, 39})
    check_sort<half>(groups, true), check_sort<float>(groups, true);
}

TEST_F(ReorderTest, ASuspendedMergeStopsWhenAListRunsOut) {
  struct Record {
    float score;
    uint32_t index;
  };
  for (int round = 0; round < 30; ++round) {
    const uint16_t lists = pick(2, 4), lengths[] = {pick(1, 30), pick(1, 30), pick(1, 30), pick(1, 30)};
    const auto list = [&](uint32_t i) { return at<Record>(kSrc + i * 1000); };
    for (uint32_t i = 0; i < 4; ++i) {
      float score = 9;
      for (uint32_t j = 0; j < lengths[i]; ++j) list(i)[j].score = score -= pick(0, 2);
    }
    uint32_t taken[4] = {}, expected[4] = {};
    run([&] {
      const auto src = local<float>(kSrc);
      const MrgSortSrcList<float> sources(src, src[250], src[500], lists == 4 ? src[750] : LocalTensor<float>());
      MrgSort<float, true>(local<float>(kDst), sources, lengths, taken, (1 << lists) - 1, 1);
    });
    const auto head = [&](uint32_t i) { return list(i)[expected[i]]; };
    for (auto* to = at<Record>(kDst);;) {
      uint32_t best = 0;
      for (uint32_t i = 1; i < lists; ++i) best = head(i).score > head(best).score ? i : best;
      *to++ = head(best);
      if (++expected[best] == lengths[best]) break;
    }
    ASSERT_TRUE(matches_model()) << round;
    EXPECT_THAT(taken, testing::ElementsAreArray(expected));
  }
}

}  // namespace
}  // namespace ascemu::test
