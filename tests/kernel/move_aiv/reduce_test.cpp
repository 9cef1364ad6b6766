#include <cmath>

#include "tests/kernel/move_aiv/fixture.h"
#include "tests/support/simd_targets.h"
#include "tests/support/sync_log.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;

// A lane's value and position, or nothing for an inactive lane.
template <class T>
struct Candidate {
  bool active = false;
  T value = 0;
  uint32_t index = 0;
};

template <class T>
Candidate<T> fold(ReduceOp op, const Candidate<T>* lanes, size_t count) {
  if (count == 1) return *lanes;
  const Candidate<T> a = fold(op, lanes, count / 2), b = fold(op, lanes + count / 2, count / 2);
  if (!a.active || !b.active) return a.active ? a : b;
  if (op == ReduceOp::Sum) return {true, static_cast<T>(a.value + b.value)};
  return (op == ReduceOp::Max ? b.value > a.value : b.value < a.value) ? b : a;
}

class ReduceTest : public MoveTest {
 protected:
  void SetUp() override { rig.observe(flow_audit); }

  template <class T>
  void fill_source(uint32_t distinct) {
    for (size_t i = 0; i < 32_KiB / sizeof(T); ++i)
      at<T>(kSrc)[i] = static_cast<T>(pick(1, distinct) * 7.3F / distinct - 3);
  }

  // `limit` is the number of elements in counter mode.
  template <class T>
  std::vector<Candidate<T>> lanes_of(const Mask& mask, uint32_t repeats, uint32_t block_stride, uint32_t repeat_stride,
                                     uint32_t limit = UINT32_MAX) {
    constexpr uint32_t kLanes = 256 / sizeof(T), kPerBlock = 32 / sizeof(T);
    std::vector<Candidate<T>> lanes(repeats * kLanes);
    for (uint32_t i = 0; i < lanes.size(); ++i) {
      const uint32_t lane = i % kLanes, block = i / kLanes * repeat_stride + lane / kPerBlock * block_stride;
      const uint32_t index = block * kPerBlock + lane % kPerBlock;
      lanes[i] = {mask.has(lane) && i < limit, at<T>(kSrc)[index], index};
    }
    return lanes;
  }

  template <class T>
  void check_one_instruction(ReduceOp op, ReduceGroup group) {
    constexpr uint32_t kLanes = 256 / sizeof(T);
    const bool counted = pick(0, 3) == 0, dense = pick(0, 1) == 0;
    const uint32_t repeats = pick(1, 40), block = dense ? 1 : pick(0, 2), stride = dense ? 8 : pick(0, 17);
    const uint32_t dst_stride = pick(1, 2), count = counted ? repeats * kLanes - pick(0, kLanes - 1) : UINT32_MAX;
    const Mask mask = counted ? kAllLanes : random_mask(kLanes);
    const bool has_index = op != ReduceOp::Sum && group == ReduceGroup::Repeat;
    const Order_t order = has_index ? static_cast<Order_t>(pick(0, 3)) : ONLY_VALUE;
    run([&] {
      counted ? set_mask_count() : set_mask_norm();
      set_vector_mask(counted ? 0 : mask.words[1], counted ? count : mask.words[0]);
      shim::reduce_raw(op, group, raw<T>(kDst), raw<T>(kSrc), repeats, {dst_stride, block, stride},
                       static_cast<ReduceOutput>(order));
    });

    auto lanes = lanes_of<T>(mask, repeats, block, stride, count);
    for (uint32_t i = 0; i < lanes.size(); ++i) lanes[i].index = i % kLanes;
    const uint32_t size = group == ReduceGroup::Pair ? 2 : group == ReduceGroup::Block ? kLanes / 8 : kLanes;
    const uint32_t bytes = order == ONLY_VALUE ? sizeof(T) : order == ONLY_INDEX ? 4 : 2 * sizeof(T);
    for (uint32_t first = 0; first < lanes.size(); first += size) {
      const Candidate<T> result = fold(op, &lanes[first], size);
      uint8_t* to = &model[kDst + (first / kLanes * dst_stride * kLanes + first % kLanes) / size * bytes];
      if (!result.active) continue;
      if (order != ONLY_INDEX) std::memcpy(to + (order == INDEX_VALUE ? sizeof(T) : 0), &result.value, sizeof(T));
      if (order != ONLY_VALUE) {
        std::memcpy(to + (order == VALUE_INDEX ? sizeof(T) : 0), &result.index, order == ONLY_INDEX ? 4 : sizeof(T));
      }
    }
    ASSERT_TRUE(matches_model()) << name_of(op) << " over a " << name_of(group) << " of " << sizeof(T) << "-byte lanes";
  }

  template <class T>
  void check_instructions() {
    fill_source<T>(50);
    for (int round = 0; round < 6; ++round) {
      check_one_instruction<T>(ReduceOp::Sum, ReduceGroup::Pair);
      for (const ReduceOp op : kAll<ReduceOp>) {
        check_one_instruction<T>(op, ReduceGroup::Block);
        check_one_instruction<T>(op, ReduceGroup::Repeat);
      }
    }
  }

  template <class T>
  void check_whole_tensors() {
    constexpr uint32_t kLanes = 256 / sizeof(T);
    const auto dst = local<T>(kDst), src = local<T>(kSrc), work = local<T>(kAux);
    const auto gives = [&](Candidate<T> result, bool with_index) {
      *at<T>(kDst) = result.value;
      if (with_index) std::memcpy(at<T>(kDst) + 1, &result.index, sizeof(T));
      adopt(kAux, 4_KiB);
      return matches_model();
    };
    fill_source<T>(3000);
    for (const uint32_t count : {1U, kLanes - 1, kLanes, 3 * kLanes + 5, 8000U}) {
      const auto lanes = lanes_of<T>(kAllLanes, 128, 1, 8, count);
      T sum = 0, from_register = 0;
      for (uint32_t i = 0; i < count; i += kLanes) sum += fold(ReduceOp::Sum, &lanes[i], kLanes).value;
      run([&] { ReduceSum(dst, src, work, count), from_register = GetAccVal<T>(); });
      EXPECT_TRUE(gives({true, sum}, false) && from_register == sum) << count;
      run([&] { ReduceSum(dst, src, work, count), from_register = shim::from_bits<T>(GetAccVal()); });
      EXPECT_TRUE(from_register == sum) << count;
      run([&] { ReduceMax(dst, src, work, count, true); });
      EXPECT_TRUE(gives(fold(ReduceOp::Max, lanes.data(), lanes.size()), true)) << count;
      run([&] { ReduceMin(dst, src, work, count); });
      EXPECT_TRUE(gives(fold(ReduceOp::Min, lanes.data(), lanes.size()), false)) << count;
    }
    for (const uint32_t repeats : {1, 7, 65, 300}) {
      const Mask mask = random_mask(kLanes);
      auto lanes = lanes_of<T>(mask, repeats, 1, 3);
      lanes.resize(512 * kLanes);
      run([&] { ReduceSum(dst, src, work, mask.words, repeats, 3); });
      EXPECT_TRUE(gives(fold(ReduceOp::Sum, lanes.data(), lanes.size()), false)) << repeats;
      run([&] { ReduceMin(dst, src, work, mask.words, repeats, 3, true); });
      EXPECT_TRUE(gives(fold(ReduceOp::Min, lanes.data(), lanes.size()), true)) << repeats;
    }
  }
};

TEST_F(ReduceTest, GroupsFoldAsATreeOnEverySimdTarget) {
  for_each_simd_target([&] {
    check_instructions<half>();
    check_instructions<float>();
  });
}

TEST_F(ReduceTest, ACountAddsRepeatsInSequenceAndAMaskAddsThemAsATree) {
  check_whole_tensors<half>();
  check_whole_tensors<float>();
}

TEST_F(ReduceTest, EverySpellingTakesItsArgumentsInItsOwnOrder) {
  for (int i = 0; i < 512; ++i) at<float>(kSrc)[i] = i;
  const auto src = local<float>(kSrc);
  float most = 0, position = 0;
  run([&] {
    BlockReduceSum(local<float>(kDst), src, 2, 3, 1, 1, 16);
    PairReduceSum(local<float>(kDst + 256), src, 2, 2, 1, 1, 16);
    RepeatReduceSum(local<float>(kDst + 512), src, 2, 9, 0, 2, 3, 16);
    vcgmin(raw<float>(kDst + 768), raw<float>(kSrc), 1, 1, 4, 8);
    WholeReduceMax(local<float>(kDst + 1024), src, 5, 3, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    GetReduceMaxMinCount(most, position);
  });
  const std::pair<int, float> results[] = {{0, 3},   {8, 387},  {64, 1},  {96, 257}, {128, 44}, {131, 1196},
                                           {192, 0}, {193, 32}, {256, 4}, {257, 68}, {258, 132}};
  for (const auto& [index, value] : results) at<float>(kDst)[index] = value;
  EXPECT_TRUE(matches_model());
  EXPECT_EQ(most, 132);
  EXPECT_EQ(shim::to_bits(position), 132);
}

TEST_F(ReduceTest, HalfSumsSaturateAtEveryLevelOfTheTree) {
  const half values[] = {60000, 60000, -30000, 96};
  std::copy_n(values, 4, at<half>(kSrc));
  run([&] {
    WholeReduceSum(local<half>(kDst), local<half>(kSrc), 4, 1, 1, 1, 8);
    shim::set_register(Register::Ctrl, 0);
    WholeReduceSum(local<half>(kDst)[1], local<half>(kSrc), 4, 1, 1, 1, 8);
  });
  at<half>(kDst)[0] = INFINITY;
  at<half>(kDst)[1] = static_cast<half>(65504.0F - 29904);
  EXPECT_TRUE(matches_model());
}

TEST_F(ReduceTest, TheFirstNanWinsAndInactiveLanesNeverDo) {
  std::fill_n(at<float>(kSrc), 192, -INFINITY);
  at<float>(kSrc)[70] = at<float>(kSrc)[100] = -NAN;
  const uint64_t mask[] = {~uint64_t{7}, 0};
  for_each_simd_target([&] {
    run([&] { WholeReduceMax(local<float>(kDst), local<float>(kSrc), mask, 2, 1, 1, 8); });
    EXPECT_THAT(rig.read<uint32_t>(raw_ref(Space::UB, kDst), 4), ElementsAre(0xff800000, 3, 0x7fffffff, 6));
  });
}

TEST_F(ReduceTest, AnEmptyReductionWritesNothing) {
  run([&] {
    ReduceSum(local<float>(kDst), local<float>(kSrc), local<float>(kAux), 0);
    ReduceMax(local<float>(kDst), local<float>(kSrc), local<float>(kAux), 64, 0, 8, true);
  });
  EXPECT_TRUE(matches_model());
}

TEST_F(ReduceTest, ReduceSumOrdersItsResultBeforeLaterVectorWorkAndStores) {
  SyncLog log;
  rig.observe(log);
  run([&] { ReduceSum(local<float>(kDst), local<float>(kSrc), local<float>(kAux), 100); });
  std::erase_if(log.lines, [](const std::string& line) { return !line.starts_with("wait"); });
  EXPECT_THAT(log.lines, ElementsAre(HasSubstr("V_S"), HasSubstr("S_V"), HasSubstr("S_MTE3")));
}

}  // namespace
}  // namespace ascemu::test
