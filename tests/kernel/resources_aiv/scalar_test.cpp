#include <gmock/gmock.h>

#include <cfloat>
#include <random>

#include "kernel_operator.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;

static_assert(sizeof(LocalTensor<float>) <= 40 && std::is_trivially_copyable_v<LocalTensor<float>>);

TEST(Tensor, SlicesAndCastsNameTheSameBytes) {
  Rig rig;
  rig.run(CoreKind::AIV, [] {
    const LocalTensor<uint16_t> halves(TPosition::VECCALC, 64, 16);
    halves.SetValue(2, 0x21f3);
    halves[8][-5].SetValue(0, 0x8765);
    EXPECT_EQ(halves.ReinterpretCast<uint32_t>().GetValue(1), 0x876521f3);
    const auto nibbles = halves[2].ReinterpretCast<int4b_t>();
    EXPECT_EQ(nibbles.GetSize(), 56);
    EXPECT_EQ(nibbles.GetValue(1), -1);
    nibbles.SetValue(3, -8);
    EXPECT_EQ(halves.GetValue(2), 0x81f3);
  });
}

TEST(Tensor, ACopyKeepsTheShapeThatItHadWhenItWasMade) {
  const uint32_t dims[] = {3, 5, 7};
  LocalTensor<float> tensor;
  tensor.SetShapeInfo({2, dims});
  const LocalTensor<float> copy = tensor;
  tensor.SetShapeInfo({3, dims, DataFormat::NZ});
  EXPECT_EQ(GetShapeSize(copy.GetShapeInfo()), 15);
  EXPECT_EQ(GetShapeSize(tensor.GetShapeInfo()), 105);
  EXPECT_EQ(tensor.GetShapeInfo().dataFormat, DataFormat::NZ);
}

TEST(Tensor, AutoSyncCoversTheReferenceFromCallOperatorButNotARawPointer) {
  Rig({.schedule = "late"}).run(CoreKind::AIV, [] {
    const LocalTensor<int32_t> tensor(TPosition::VECCALC, 64, 8);
    Duplicate(tensor, 7, 8);
    EXPECT_NE(ascemu_raw_load(reinterpret_cast<void*>(tensor.GetPhyAddr(1)), 4), 7);
    EXPECT_EQ(ascemu_raw_load(&tensor(1), 4), 7);
  });
}

TEST(Tensor, OperatorsAreVectorCallsOverTheWholeDestination) {
  Rig rig;
  rig.write(raw_ref(Space::UB, 0), std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8});
  rig.run(CoreKind::AIV, [] {
    const LocalTensor<float> x(TPosition::VECCALC, 0, 8);
    LocalTensor<float> z(TPosition::VECCALC, 32, 3);
    z = x * x;
    z = z - x;
  });
  EXPECT_THAT(rig.read<float>(raw_ref(Space::UB, 32), 3), ElementsAre(0, 2, 6));
}

TEST(Tensor, AListInGmGivesItsPointersAndShapes) {
  Rig rig;
  uint64_t* list = rig.gm<uint64_t>({56, 2, 3, 4, 2 | uint64_t{1} << 32, 5, 6, 0x1000, 0x2000});
  rig.run(CoreKind::AIV, [&] {
    const ListTensorDesc tensors(list);
    uint64_t shape[2] = {};
    TensorDesc<float> second;
    second.SetShapeAddr(shape);
    tensors.GetDesc(second, 1);
    EXPECT_EQ(tensors.GetSize(), 2);
    EXPECT_THAT(shape, ElementsAre(5, 6));
    EXPECT_EQ(second.GetDataObj().GetSize(), 30);
    EXPECT_EQ(second.GetDataPtr(), reinterpret_cast<float*>(0x2000));
  });
}

template <class T>
void expect_exact_fill(uint32_t count, T value) {
  Rig rig({.schedule = "late"});
  std::vector<T> expected(count + 2, 1);
  GlobalTensor<T> output;
  output.SetGlobalBuffer(rig.gm(expected));
  rig.run(CoreKind::AIV, [&] {
    TPipe pipe;
    InitOutput<T>(output[1], count, value);
  });
  std::fill_n(expected.begin() + 1, count, value);
  EXPECT_EQ(rig.read<T>(output.ref(), count + 2), expected);
}

TEST(InitOutput, FillsExactlyTheElementsAskedFor) {
  expect_exact_fill<int8_t>(5, -3);
  expect_exact_fill<float>(40001, 2.5F);
  expect_exact_fill<int64_t>(99, 0x123456789);
}

TEST(Ctrl, HoldsTheMaskModeAndTheAtomicMode) {
  Rig().run(CoreKind::AIV, [] {
    set_ctrl(sbitset1(get_ctrl(), 56));
    EXPECT_EQ(shim::get_register(Register::MaskMode), index_of(MaskMode::Count));
    SetAtomicMax<half>();
    EXPECT_EQ((GetCtrlSpr<6, 10>()), 0b01'010);
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    InitSocState();
    EXPECT_EQ(get_ctrl(), kCtrlGlobalSaturation);
    SetCtrlSpr<48, 48>(1);
    ResetCtrlSpr<48, 48>();
    EXPECT_EQ(get_ctrl(), kCtrlGlobalSaturation);
  });
}

TEST(ScalarUnit, CountsBits) {
  EXPECT_EQ(ScalarGetCountOfValue<0>(0xff), 56);
  EXPECT_EQ(GetSFFValue<0>(0b0111), 3);
  EXPECT_EQ(GetSFFValue<1>(0), -1);
  EXPECT_EQ(CountLeadingZero(0), 64);
  EXPECT_EQ(CountBitsCntSameAsSignBit(1), 62);
  EXPECT_EQ(CountBitsCntSameAsSignBit(-1), -1);
}

TEST(ScalarUnit, CastsRoundAsTheirModeSays) {
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_RINT>(2.5F)), 2);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_ROUND>(-2.5F)), -3);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_FLOOR>(-0.5F)), -1);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_CEIL>(1e20F)), INT32_MAX);
  const auto odd = [](float value) { return static_cast<float>(Cast<float, half, RoundMode::CAST_ODD>(value)); };
  EXPECT_THAT((std::vector{odd(2048), odd(2048.5F), odd(-2051.5F), odd(1e9F)}), ElementsAre(2048, 2050, -2050, 65504));
}

TEST(ScalarUnit, MagicNumbersDivide) {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    const uint32_t divisor = 1 + (static_cast<uint32_t>(random()) >> (1 + i % 31));
    const uint64_t dividend = random() >> 1;
    uint32_t magic = 0;
    uint32_t shift = 0;
    GetUintDivMagicAndShift(magic, shift, divisor);
    ASSERT_EQ(((dividend * magic >> 32) + dividend) >> shift, dividend / divisor) << divisor;
  }
}

TEST(ScalarUnit, LimitsAreThoseOfTheType) {
  using Float = NumericLimits<float>;
  EXPECT_THAT((std::vector{Float::Max(), Float::Lowest(), Float::Min(), Float::DeNormMin(), Float::NegativeInfinity()}),
              ElementsAre(FLT_MAX, -FLT_MAX, FLT_MIN, FLT_TRUE_MIN, -INFINITY));
  EXPECT_EQ(static_cast<float>(NumericLimits<half>::Max()), 65504);
  EXPECT_EQ(NumericLimits<int16_t>::Min(), INT16_MIN);
  EXPECT_EQ(NumericLimits<uint32_t>::Max(), UINT32_MAX);
}

TEST(Printf, FormatsEachArgumentByItsOwnTypeAndNamesTheCoreOncePerLine) {
  Rig rig;
  rig.run(CoreKind::AIV, [] {
    printf("%d %u %x %5.2f %f|", int64_t{-1} << 40, -1, uint8_t{255}, half{1.5}, 3);
    AscendC::printf("%s %-3c%*d 100%% %d %n\n", "text", 'x', 3, block_num);
    printf("plain\n");
  });
  EXPECT_EQ(rig.output(),
            "[AIV Block 0/1] -1099511627776 4294967295 ff  1.50 3.000000|text x    1 100% %d %n\n"
            "[AIV Block 0/1] plain\n");
}

TEST(DumpTensor, ShowsElementsInTheirShapeAndADashForThoseNotDumped) {
  Rig rig;
  rig.write(raw_ref(Space::UB, 32), std::vector<half>{1, -2.5, 0x1p-24});
  rig.run(CoreKind::AIV, [] {
    const uint32_t dims[] = {2, 2};
    DumpTensor(LocalTensor<half>(TPosition::VECIN, 32, 16), 9, 3, {2, dims});
  });
  EXPECT_EQ(rig.output(),
            "[AIV Block 0/1] DumpTensor: desc=9, addr=0x20, data_type=float16, position=UB, dump_size=3\n"
            "[[1.000000,-2.500000],\n[0.000000,-]]\n");
}

TEST(Assert, AFailureStopsTheLaunchAndShowsItsMessage) {
  Rig rig;
  const LaunchEnd end = rig.run(CoreKind::AIV, [] {
    assert(GetBlockNum() == 1);
    ascendc_assert(GetBlockIdx() > 0, "block %d is first\n", GetBlockIdx());
  });
  EXPECT_EQ(end, LaunchEnd::Fault);
  ASSERT_EQ(rig.findings().size(), 1);
  EXPECT_THAT(rig.findings()[0].message, HasSubstr("`GetBlockIdx() > 0' failed. block 0 is first"));
}

}  // namespace
}  // namespace ascemu::test
