#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/chip_fixture.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;
using Dav3510Vector = ChipTest;

// More than two repeats of any type, and no whole number of vectors.
constexpr int kCount = 277;

template <class T>
class Dav3510Integers : public ChipTest {};
using IntegerTypes = testing::Types<int8_t, uint16_t, int64_t>;
TYPED_TEST_SUITE(Dav3510Integers, IntegerTypes);

TYPED_TEST(Dav3510Integers, AreAddedShiftedComparedAndSelected) {
  using T = TypeParam;
  const auto a = this->template numbers<T>(kCount, INT64_MIN / 4, INT64_MAX / 4),
             b = this->template numbers<T>(kCount, INT64_MIN / 4, INT64_MAX / 4);
  const auto x = this->holding(a), y = this->holding(b);
  const auto fresh = [&] { return this->template space_for<T>(kCount); };
  const auto sum = fresh(), shifted = fresh(), least = fresh(), filled = fresh();
  const auto bits = this->template space_for<uint8_t>(ceil_div(kCount, 8));
  this->run([&] {
    Add(sum, x, y, kCount);
    ShiftRight(shifted, x, 3, kCount);
    Compare(bits, x, y, CMPMODE::LT, kCount);
    Select(least, bits, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, kCount);
    Duplicate(filled, a[0], kCount);
  });
  const auto expect = [&](const LocalTensor<T>& result, auto element) {
    EXPECT_EQ(this->template contents<T>(result), this->template tabulate<T>(kCount, element));
  };
  expect(sum, [&](size_t i) { return a[i] + b[i]; });
  expect(shifted, [&](size_t i) { return a[i] >> 3; });
  expect(least, [&](size_t i) { return std::min(a[i], b[i]); });
  expect(filled, [&](size_t) { return a[0]; });
  EXPECT_LT(this->template contents<int>(bits).back(), 1 << kCount % 8);
}

TYPED_TEST(Dav3510Integers, AreScatteredGatheredAndInterleaved) {
  using T = TypeParam;
  constexpr int kEven = kCount + 1;
  const auto a = this->template numbers<T>(kEven, 0, INT64_MAX / 2);
  const auto x = this->holding(a);
  const auto offsets =
      this->holding(this->template tabulate<uint32_t>(kEven, [](size_t i) { return i * 5 % kEven * sizeof(T); }));
  const auto fresh = [&] { return this->template space_for<T>(kEven); };
  const auto spread = fresh(), back = fresh(), low = fresh(), high = fresh(), even = fresh(), odd = fresh();
  this->run([&] {
    Scatter(spread, x, offsets, 0, kEven);
    Gather(back, spread, offsets, 0, kEven);
    Interleave(low, high, x, spread, kEven);
    DeInterleave(even, odd, low, high, kEven);
  });
  std::vector<T> moved(kEven);
  for (size_t i = 0; i < kEven; ++i) moved[i * 5 % kEven] = a[i];
  EXPECT_EQ(this->template contents<T>(spread), moved);
  EXPECT_EQ(this->template contents<T>(back), a);
  EXPECT_EQ(this->template contents<T>(high),
            this->template tabulate<T>(kEven, [&](size_t i) { return (i % 2 == 0 ? a : moved)[(kEven + i) / 2]; }));
  EXPECT_EQ(this->template contents<T>(even), a);
  EXPECT_EQ(this->template contents<T>(odd), moved);
}

TEST_F(Dav3510Vector, TheScalarMayComeFirstOrFromATensor) {
  const auto a = numbers<int64_t>(kCount, 1, int64_t{1} << 40);
  const auto x = holding(a);
  const auto from = space_for<int64_t>(kCount), by = space_for<int64_t>(kCount), into = space_for<int64_t>(kCount);
  static constexpr BinaryConfig kFirst{0};
  run([&] {
    Subs(from, int64_t{1} << 35, x, kCount);
    Divs(by, x, 1000, kCount);
    Divs<BinaryDefaultType, true, kFirst>(into, x[3], x, kCount);
  });
  EXPECT_EQ(contents<int64_t>(from), tabulate<int64_t>(kCount, [&](size_t i) { return (int64_t{1} << 35) - a[i]; }));
  EXPECT_EQ(contents<int64_t>(by), tabulate<int64_t>(kCount, [&](size_t i) { return a[i] / 1000; }));
  EXPECT_EQ(contents<int64_t>(into), tabulate<int64_t>(kCount, [&](size_t i) { return a[3] / a[i]; }));
}

TEST_F(Dav3510Vector, IntegersAreReducedAndMultipliedInFull) {
  const auto a = numbers<int64_t>(kCount, -(int64_t{1} << 50), int64_t{1} << 50);
  const auto b = numbers<int32_t>(kCount, INT32_MIN, INT32_MAX);
  const auto longs = holding(a), sum = space_for<int64_t>(1), work = space_for<int64_t>(64);
  const auto ints = holding(b), most = space_for<int32_t>(2), low = space_for<int32_t>(kCount),
             high = space_for<int32_t>(kCount);
  run([&] {
    ReduceSum(sum, longs, work, kCount);
    ReduceMax(most, ints, work.ReinterpretCast<int32_t>(), kCount, true);
    Mull(low, high, ints, ints, kCount);
  });
  EXPECT_THAT(contents<int64_t>(sum), ElementsAre(std::accumulate(a.begin(), a.end(), int64_t{0})));
  EXPECT_THAT(contents<int>(most), ElementsAre(std::ranges::max(b), std::ranges::max_element(b) - b.begin()));
  EXPECT_EQ(contents<int>(high), tabulate<int>(kCount, [&](size_t i) { return int64_t{b[i]} * b[i] >> 32; }));
}

TEST_F(Dav3510Vector, FloatsAreFusedAndFlushedAndReciprocalsAreExact) {
  const float near_one = 1 + 0x1p-12F;
  const auto x = holding<float>({near_one, 3, 0x1p-140F});
  const auto fused = holding<float>({-1}), inverse = space_for<float>(2), flushed = space_for<float>(3),
             kept = space_for<float>(3);
  static constexpr SqrtConfig kKeep{SqrtAlgo::PRECISION_1ULP_FTZ_FALSE};
  run([&] {
    MulAddDst(fused, x, x, 1);
    Reciprocal(inverse, x, 2);
    Sqrt(flushed, x, 3);
    Sqrt<float, kKeep>(kept, x, 3);
  });
  EXPECT_THAT(contents<float>(fused), ElementsAre(0x1p-11F + 0x1p-24F));
  EXPECT_THAT(contents<float>(inverse), ElementsAre(1 / near_one, 1 / 3.0F));
  EXPECT_EQ(contents<float>(flushed)[2], 0);
  EXPECT_EQ(contents<float>(kept)[2], 0x1p-70F);
}

TEST_F(Dav3510Vector, CtrlChoosesWhetherIntegersAndCastsSaturate) {
  const auto x = holding<int16_t>({30000, -30000}), wrapped = space_for<int16_t>(2), clamped = space_for<int16_t>(2);
  const auto narrow = space_for<uint8_t>(2), cut = space_for<uint8_t>(2);
  run([&] {
    Add(wrapped, x, x, 2);
    Cast(narrow, x, RoundMode::CAST_NONE, 2);
    SetCtrlSpr<53, 53>(1);
    SetCtrlSpr<59, 59>(1);
    Add(clamped, x, x, 2);
    Cast(cut, x, RoundMode::CAST_NONE, 2);
  });
  EXPECT_THAT(contents<int>(wrapped), ElementsAre(-5536, 5536));
  EXPECT_THAT(contents<int>(clamped), ElementsAre(32767, -32768));
  EXPECT_THAT(contents<int>(narrow), ElementsAre(255, 0));
  EXPECT_THAT(contents<int>(cut), ElementsAre(0x30, 0xd0));
}

TEST_F(Dav3510Vector, CastsReachFp8AndDouble) {
  const auto floats = holding<float>({1, -0.3F, 448});
  const auto longs = holding<int64_t>({(int64_t{1} << 53) + 1, -(int64_t{1} << 53) - 1});
  const auto codes = space_for<uint8_t>(3);
  const auto doubles = space_for<double>(2);
  run([&] {
    Cast(codes.ReinterpretCast<fp8_e4m3fn_t>(), floats, RoundMode::CAST_RINT, 3);
    Cast(doubles, longs, RoundMode::CAST_CEIL, 2);
  });
  EXPECT_THAT(contents<int>(codes), ElementsAre(0x38, 0xaa, 0x7e));
  EXPECT_THAT(contents<double>(doubles), ElementsAre(0x1p53 + 2, -0x1p53));
}

TEST_F(Dav3510Vector, AMultiDimensionalCopyTransposesAndRepeatsItsEdges) {
  const auto a = numbers<int32_t>(12, 0, 999);
  const auto src = in_gm(a);
  const auto dst = space_for<int32_t>(5 * 5);
  static constexpr NdDmaConfig kNearest{true};
  run([&] { DataCopy<int32_t, 2, kNearest>(dst, src, {{{4, 1}, {1, 5}, {3, 4}, {2, 0}, {0, 1}}, 0}); });
  EXPECT_EQ(contents<int>(dst),
            tabulate<int>(25, [&](int i) { return a[std::max(i % 5 - 2, 0) * 4 + std::min(i / 5, 3)]; }));
}

TEST_F(Dav3510Vector, LoopModeRepeatsACompactCopy) {
  const auto a = numbers<int32_t>(400, 1, 999);
  const auto src = in_gm(a);
  const auto dst = space_for<int32_t>(6 * 8);
  run([&] {
    SetLoopModePara({2, 3, 80, 32, 400, 64}, DataCopyMVType::OUT_TO_UB);
    DataCopyPad<int32_t, PaddingMode::Compact>(dst, src, DataCopyExtParams(2, 12, 8, 0, 0), {true, 0, 0, -1});
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
  });
  EXPECT_EQ(contents<int>(dst), tabulate<int>(48, [&](size_t i) {
              return i % 8 >= 6 ? -1 : a[i / 16 * 100 + i / 8 % 2 * 20 + i % 8 / 3 * 5 + i % 8 % 3];
            }));
}

TEST_F(Dav3510Vector, RowsAreFilledUpWithThePaddingValueOnlyIfItIsGiven) {
  const auto src = in_gm<int32_t>({5, 6, 7, 8, 9, 10});
  const auto given = space_for<int32_t>(8), first = space_for<int32_t>(8);
  run([&] {
    DataCopyPad(given, src, DataCopyExtParams(1, 24, 0, 0, 0), {true, 0, 0, -1});
    DataCopyPad(first, src, DataCopyExtParams(1, 24, 0, 0, 0), {false, 0, 0, -1});
  });
  EXPECT_THAT(contents<int>(given), ElementsAre(5, 6, 7, 8, 9, 10, -1, -1));
  EXPECT_THAT(contents<int>(first), ElementsAre(5, 6, 7, 8, 9, 10, 5, 5));
}

TEST_F(Dav3510Vector, SelectTakesAScalarFromATensorAndASumStaysInItsRegister) {
  const auto x = holding<float>({1, 2, 3, 4}), chosen = space_for<float>(4), work = space_for<float>(8),
             sum = space_for<float>(1);
  const auto bits = holding<uint8_t>({0b0011});
  run([&] {
    Select<BinaryDefaultType, uint8_t, DEFAULT_BINARY_CONFIG>(chosen, bits, x, x[2], SELMODE::VSEL_TENSOR_SCALAR_MODE,
                                                              4);
    ReduceSum(sum, chosen, work, 4);
    EXPECT_EQ(GetReduceRepeatSumSpr<float>(), 9);
  });
  EXPECT_THAT(contents<float>(chosen), ElementsAre(1, 2, 3, 3));
}

TEST_F(Dav3510Vector, SelectTakesTheScalarWhereABitIsSetIfItComesFirst) {
  static constexpr BinaryConfig kFirst{0};
  const auto x = holding<float>({1, 2, 3, 4}), counted = space_for<float>(4), masked = space_for<float>(4),
             stored = space_for<float>(4);
  const auto bits = holding<uint8_t>({0b0110});
  constexpr SELMODE kMode = SELMODE::VSEL_TENSOR_SCALAR_MODE;
  run([&] {
    Select(counted, bits, 9.0F, x, kMode, 4);
    Select(masked, bits, 8.0F, x, kMode, 4, 1, {1, 1, 1, 8, 8, 8});
    Select<BinaryDefaultType, uint8_t, kFirst>(stored, bits, x[3], x, kMode, 4);
  });
  EXPECT_THAT(contents<float>(counted), ElementsAre(1, 9, 9, 4));
  EXPECT_THAT(contents<float>(masked), ElementsAre(1, 8, 8, 4));
  EXPECT_THAT(contents<float>(stored), ElementsAre(1, 4, 4, 4));
}

TEST_F(Dav3510Vector, TensorsWithTraitsKeepTheirLayoutAndComputeAsTheirElements) {
  const auto layout = MakeLayout(MakeShape(2, 8), MakeStride(8, 1));
  using Trait = decltype(MakeTensorTrait<float, TPosition::VECIN>(layout));
  static_assert(is_tensorTrait_v<Trait> && !is_tensorTrait_v<float> && std::is_same_v<PrimT<Trait>, float>);
  std::vector<float> values(16);
  std::iota(values.begin(), values.end(), 0.0F);
  const auto x = holding<float>(values), copied = space_for<float>(8), sum = space_for<float>(4);
  run([&] {
    LocalTensor<Trait> matrix = x.ReinterpretCast<Trait>();
    matrix.SetTensorTrait(layout);
    const LocalTensor<Trait> row = matrix[matrix.GetLayout()(MakeCoord(1, 0))];
    EXPECT_EQ(Std::get<0>(row.GetStride()), 8);
    DataCopy(copied.ReinterpretCast<Trait>(), row, 8);
    Adds(sum.ReinterpretCast<TensorTrait<float>>(), x.ReinterpretCast<TensorTrait<float>>(), 0.5F, 4);
  });
  EXPECT_THAT(contents<float>(copied), ElementsAre(8, 9, 10, 11, 12, 13, 14, 15));
  EXPECT_THAT(contents<float>(sum), ElementsAre(0.5, 1.5, 2.5, 3.5));
}

TEST(Dav3510Queues, HaveAMutexForEachBufferAndLeaveEveryEventIdFree) {
  Rig rig({.chip = "950PR", .schedule = "late", .check = true});
  std::vector<int32_t> values(30 * 8);
  std::iota(values.begin(), values.end(), 0);
  GlobalTensor<int32_t> from, to;
  from.SetGlobalBuffer(rig.gm(values));
  to.SetGlobalBuffer(rig.gm(std::vector<int32_t>(values.size())));
  rig.run(CoreKind::AIV, [&] {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 12, 32);
    EXPECT_EQ(AllocMutexID(), 12);
    for (size_t first = 0; first < values.size(); first += 8) {
      const auto tile = queue.AllocTensor<int32_t>();
      DataCopy(tile, from[first], 8);
      queue.EnQue(tile);
      DataCopy(to[first], queue.DeQue<int32_t>(), 8);
      queue.FreeTensor(tile);
    }
    EXPECT_EQ(pipe.FetchEventID(HardEvent::MTE3_MTE2), 0);
  });
  EXPECT_EQ(rig.read<int32_t>(to.ref(), values.size()), values);
  EXPECT_THAT(rig.findings(), IsEmpty());
}

TEST(Dav3510Atomics, ReturnTheOldValueAndCanMakeALock) {
  Rig rig({.chip = "950PR", .check = true});
  uint32_t* words = rig.gm(std::vector<uint32_t>(64));
  uint32_t tickets = 0;
  rig.launch({.kernel = "test", .blocks = 5, .cube_ratio = 0, .vector_ratio = 1}, [&](CoreKind) {
    tickets |= 1U << AtomicAdd(words + 16, 1);
    AtomicMax(words + 17, 10 + GetBlockIdx());
    while (AtomicCas(words, 0, 1) != 0) {
    }
    WriteGmByPassDCache(words + 32, ReadGmByPassDCache(words + 32) + 3);
    DataSyncBarrier<MemDsbT::ALL>();
    AtomicExch(words, 0);
  });
  EXPECT_EQ(tickets, 0b11111);
  EXPECT_EQ(words[17], 14);

  EXPECT_EQ(words[32], 15);
  EXPECT_THAT(rig.findings(), IsEmpty());
}

}  // namespace
}  // namespace ascemu::test
