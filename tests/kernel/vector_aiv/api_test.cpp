#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "kernel_operator.h"
#include "tests/kernel/vector_aiv/reference.h"
#include "tests/support/findings.h"
#include "tests/support/flow_audit.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

using AscendC::CMPMODE;
using AscendC::LocalTensor;
using AscendC::RoundMode;
using AscendC::SELMODE;
using testing::ElementsAre;
using testing::IsEmpty;
using Values = std::vector<double>;

template <class T>
LocalTensor<T> tensor_at(uint32_t offset) {
  return {AscendC::TPosition::VECCALC, offset, 256};
}

// Keeps what was issued.
struct IssueLog final : Observer {
  void issued(const Step& step, const Core& /*core*/) override {
    mnemonics.emplace_back(step.insn.mnemonic());
    for (const Access& access : step.touched) uses.push_back(access.use);
  }

  std::vector<std::string> mnemonics;
  std::vector<Use> uses;
};

class VectorApi : public testing::Test {
 protected:
  VectorApi() { rig_.observe(log_); }

  void put(const Ref& at, DType type, const Values& values) {
    Bytes bytes(values.size() * bytes_of(type));
    for (size_t i = 0; i < values.size(); ++i)
      set_element(bytes, i * bits_of(type), bits_of(type), encode(type, values[i]));
    rig_.write(at, bytes);
  }
  template <class T>
  void put(const LocalTensor<T>& tensor, const Values& values) {
    put(tensor.ref(), shim::kDType<T>, values);
  }
  Values get(const Ref& at, DType type, size_t count) {
    const Bytes bytes = rig_.read<uint8_t>(at, count * bytes_of(type));
    Values values;
    for (size_t i = 0; i < count; ++i) values.push_back(decode(type, element(bytes, i * bits_of(type), bits_of(type))));
    return values;
  }
  template <class T>
  Values get(const LocalTensor<T>& tensor, size_t count) {
    return get(tensor.ref(), shim::kDType<T>, count);
  }
  void run(const std::function<void()>& body) { rig_.run(CoreKind::AIV, body); }
  static Values ramp(size_t count) {
    Values values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
  }
  // What `body` finds that earlier runs did not.
  std::vector<Finding> findings_of(const std::function<void()>& body) {
    const size_t before = rig_.findings().size();
    run(body);
    const std::vector<Finding> all = rig_.findings();
    return {all.begin() + before, all.end()};
  }

  IssueLog log_;
  Rig rig_;
  LocalTensor<float> z = tensor_at<float>(0), x = tensor_at<float>(4096), y = tensor_at<float>(8192);
  LocalTensor<half> hz = tensor_at<half>(0), hx = tensor_at<half>(4096);
  LocalTensor<int32_t> iz = tensor_at<int32_t>(0), ix = tensor_at<int32_t>(4096), iy = tensor_at<int32_t>(8192);
  LocalTensor<uint8_t> bits = tensor_at<uint8_t>(12288);
  // The same places as z, x and y.
  float *pz = nullptr, *px = reinterpret_cast<float*>(4096), *py = reinterpret_cast<float*>(8192);
};

TEST_F(VectorApi, EachCallAndIntrinsicComputesWhatItsNameSays) {
  using namespace AscendC;
  // With z = 2, x = -4 and y = 16. The value is that of the second lane.
  const std::pair<std::function<void()>, double> calls[] = {
      {[&] { Add(z, x, y, 2); }, 12},
      {[&] { Sub(z, x, y, 2, 1, {}); }, -20},
      {[&] { Mul(z, x, y, 2); }, -64},
      {[&] { Div(z, x, y, 2); }, -0.25},
      {[&] { Max(z, x, y, 2); }, 16},
      {[&] { Min(z, x, y, 2); }, -4},
      {[&] { AddRelu(z, x, x, 2); }, 0},
      {[&] { SubRelu(z, y, x, 2); }, 20},
      {[&] { MulAddDst(z, x, y, 2); }, -62},
      {[&] { FusedMulAdd(z, x, y, 2); }, 8},
      {[&] { FusedMulAddRelu(z, y, x, 2); }, 28},
      {[&] { Adds(z, x, 1, 2); }, -3},
      {[&] { Muls<float, float>(z, x, 3, 2, 1, {}); }, -12},
      {[&] { Maxs(z, x, 1, 2); }, 1},
      {[&] { Mins(z, y, 1, 2); }, 1},
      {[&] { LeakyRelu(z, x, 0.5, 2); }, -2},
      {[&] { Axpy(z, x, 3.0F, 2); }, -10},
      {[&] { Abs(z, x, 2, 1, {}); }, 4},
      {[&] { Sqrt(z, y, 2); }, 4},
      {[&] { Relu(z, x, 2); }, 0},
      {[&] { Duplicate(z, 7, 2, 1, 1, 8); }, 7},
      {[&] { CreateVecIndex(z, 5, 2); }, 6},
      {[&] { Copy(z, y, 2, 1, {1, 1, 8, 8}); }, 16},
      {[&] { z = x + y; }, 12},
      {[&] { z = x / y; }, -0.25},
      {[&] { vsub(pz, px, py, 1, 1, 1, 1, 8, 8, 8); }, -20},
      {[&] { vmla(pz, px, py, 1, 1, 1, 1, 8, 8, 8); }, -62},
      {[&] { vmadd(pz, px, py, 1, 1, 1, 1, 8, 8, 8); }, 8},
      {[&] { vmuls(pz, px, 3, 1, 1, 1, 8, 8); }, -12},
      {[&] { vsqrt(pz, py, 1, 1, 1, 8, 8); }, 4},
      {[&] { vector_dup(pz, 9, 1, 1, 1, 8, 8); }, 9},
      {[&] { vcopy(pz, px, 1, 1, 1, 8, 8); }, -4},
  };
  for (size_t i = 0; i < std::size(calls); ++i) {
    put(z, {2, 2});
    put(x, {-4, -4});
    put(y, {16, 16});
    run(AscendC::ResetMask);
    run(calls[i].first);
    EXPECT_EQ(get(z, 2)[1], calls[i].second) << "call " << i;
  }
  EXPECT_THAT(rig_.findings(), IsEmpty());
}

TEST_F(VectorApi, IntegerCallsShiftAndCombineBits) {
  put(ix, {17, -17});
  put(iy, {3, 0x10000});
  run([&] { AscendC::ShiftRight(iz, ix, 5, 2, 1, {}, true); });
  EXPECT_THAT(get(iz, 2), ElementsAre(1, -1));
  run([&] { AscendC::ShiftLeft(iz, ix, 2, 2); });
  EXPECT_THAT(get(iz, 2), ElementsAre(68, -68));
  // The count is in 16-bit elements.
  run([&] { AscendC::And(iz, ix, iy, 2); });
  EXPECT_THAT(get(iz, 2), ElementsAre(1, -68));
  run([&] { iz = ix & iy; });
  EXPECT_THAT(get(iz, 2), ElementsAre(1, 0x10000));
}

TEST_F(VectorApi, CastsRoundAsTheirModeOrSuffixSays) {
  const std::tuple<RoundMode, shim::CastIntrinsic, Values> modes[] = {
      {RoundMode::CAST_RINT, vconv_f322s32r, {2, -2, 2}},  {RoundMode::CAST_FLOOR, vconv_f322s32f, {2, -3, 1}},
      {RoundMode::CAST_CEIL, vconv_f322s32c, {3, -2, 2}},  {RoundMode::CAST_ROUND, vconv_f322s32a, {3, -3, 2}},
      {RoundMode::CAST_TRUNC, vconv_f322s32z, {2, -2, 1}},
  };
  put(x, {2.5, -2.5, 1.75});
  for (const auto& [mode, intrinsic, expected] : modes) {
    run([&] { AscendC::Cast(iz, x, mode, 3); });
    run([&] { intrinsic(py, px, 1, 1, 1, 8, 8); });
    EXPECT_EQ(get(iz, 3), expected);
    EXPECT_EQ(get(iy, 3), expected);
  }
}

TEST_F(VectorApi, Bit59OfCtrlMakesCastsToIntegersWrap) {
  const LocalTensor<int16_t> shorts = tensor_at<int16_t>(0);
  const LocalTensor<uint8_t> bytes = tensor_at<uint8_t>(8192);
  for (const bool wraps : {true, false}) {
    run([&] { set_ctrl(wraps ? sbitset1(get_ctrl(), 59) : sbitset0(get_ctrl(), 59)); });
    put(ix, {70000, -40000, 5});
    run([&] { AscendC::Cast(shorts, ix, RoundMode::CAST_NONE, 3); });
    put(hx, {-11, 300, 7});
    run([&] { AscendC::Cast(bytes, hx, RoundMode::CAST_TRUNC, 3); });
    EXPECT_EQ(get(shorts, 3), (wraps ? Values{70000 - 65536, 65536 - 40000, 5} : Values{32767, -32768, 5}));
    EXPECT_EQ(get(bytes, 3), (wraps ? Values{256 - 11, 300 - 256, 7} : Values{0, 255, 7}));
  }
}

TEST_F(VectorApi, IntrinsicsTakeAModeAsTheCallersOwnEnum) {
  enum class Mode : uint8_t { ByCompareMask, EvenLanes };
  put(x, ramp(64));
  put(y, Values(64, 1.5));
  run([&] {
    vcmp_lt(px, py, 1, 1, 1, 1, 8, 8, 8);
    vsel(py, px, py, 1, 1, 1, 1, 8, 8, 8, Mode::ByCompareMask);
    vreducev2(pz, px, px, 1, 1, Mode::EvenLanes, 8, 0);
  });
  EXPECT_THAT(get(y, 3), ElementsAre(0, 1, 1.5));
  EXPECT_THAT(get(z, 3), ElementsAre(0, 2, 4));
}

TEST_F(VectorApi, BrcbReadsARepeatBeforeItOverwritesIt) {
  put(x, ramp(64));
  run([&] { vbrcb(px, px, 1, 8, 1); });
  Values expected;
  for (int element = 0; element < 8; ++element) expected.insert(expected.end(), 8, element);
  EXPECT_EQ(get(x, 64), expected);
}

TEST_F(VectorApi, SortingPutsANanBeyondTheInfinityOfItsSign) {
  std::vector<float> scores(32, 1);
  scores[3] = -NAN, scores[4] = -INFINITY, scores[5] = INFINITY, scores[6] = NAN;
  rig_.write(x.ref(), scores);
  put(iy, ramp(32));
  run([&] { AscendC::Sort32(z, x, iy.ReinterpretCast<uint32_t>(), 1); });
  const Values records = get(iz, 64);
  EXPECT_THAT((Values{records[1], records[3], records[61], records[63]}), ElementsAre(6, 5, 4, 3));
}

TEST_F(VectorApi, DequantizingCallsUseTheScaleSetBefore) {
  put(ix, {100000, -6});
  put(iy, {4, 2});
  run([&] {
    AscendC::SetDeqScale(half{0.25});
    AscendC::Cast(hz, ix, RoundMode::CAST_NONE, 2);
    AscendC::AddDeqRelu(hz[16], ix, iy, 2);
  });
  EXPECT_THAT(get(hz, 2), ElementsAre(24992, -1.5));
  EXPECT_THAT(get(hz[16], 2), ElementsAre(25008, 0));

  const auto shorts = tensor_at<int16_t>(4096);
  const auto bytes = tensor_at<int8_t>(0);
  put(shorts, {10, 1000});
  run([&] {
    AscendC::SetDeqScale(0.5F, -8, true);
    AscendC::CastDeq<int8_t, int16_t, false, false>(bytes, shorts, 2);
    AscendC::VdeqInfo info;
    info.vdeqScale[0] = 3;
    info.vdeqOffset[1] = 7;
    AscendC::SetDeqScale(tensor_at<uint64_t>(8192), info);
    AscendC::CastDequant(bytes, shorts, 2);
  });
  EXPECT_THAT(get(bytes, 2), ElementsAre(-3, 127));
  EXPECT_THAT(get(bytes[16], 2), ElementsAre(30, 7));
}

TEST_F(VectorApi, SelectTakesItsBitsAndItsOtherValueFromWhereTheModeSays) {
  using namespace AscendC;
  put(x, ramp(128));
  put(y, Values(128, 64.5));
  const auto picks = [&](const std::function<void()>& body) {
    put(z, Values(128, 0));
    run(body);
    const Values all = get(z, 128);
    return Values{all[1], all[64], all[65]};
  };
  run([&] { CompareScalar(bits, x, 64.5F, CMPMODE::LT, 128); });
  EXPECT_THAT(picks([&] { Select(z, bits, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 128); }), ElementsAre(1, 64, 64.5));
  EXPECT_THAT(picks([&] { Select(z, bits, x, y, SELMODE::VSEL_CMPMASK_SPR, 64, 2, {}); }), ElementsAre(1, 64, 65));
  EXPECT_THAT(picks([&] { Select(z, bits, x, 9.F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 128); }), ElementsAre(1, 64, 9));
  EXPECT_THAT(picks([&] {
                Compare(x[64], y, CMPMODE::GT, 64, {});
                Select<float, SELMODE::VSEL_CMPMASK_SPR>(z, x, y, 2, {});
              }),
              ElementsAre(1, 64.5, 65));
  EXPECT_THAT(picks([&] {
                SetCmpMask(x[8]);
                Select(z, bits, x, 2, {});
              }),
              ElementsAre(1, 64, 8));
  EXPECT_THAT(picks([&] {
                Duplicate(iz[512], 12288, 8);
                SetCmpMask(iz[512]);
                vsel(pz, px, py, 2, 1, 1, 1, 8, 8, 8, 2);
              }),
              ElementsAre(1, 64, 64.5));
}

TEST_F(VectorApi, EveryFormOfAComparisonGivesTheSameBits) {
  put(x, ramp(256));
  put(y, Values(256, 2));
  const std::function<void()> forms[] = {
      [&] { AscendC::Compare(bits, x, y, CMPMODE::LE, 64); },
      [&] { AscendC::Compare(bits, x, y, CMPMODE::LE, 1, 1, {}); },
      [&] { AscendC::Compares(bits, x, 2.F, CMPMODE::LE, 1, 1, {}); },
      [&] { bits = x <= y; },
      [&] { vcmpv_le(reinterpret_cast<uint8_t*>(12288), px, py, 1, 1, 1, 1, 8, 8, 8); },
      [&] { vcmpvs_le(reinterpret_cast<uint8_t*>(12288), px, 2, 1, 1, 1, 8, 8); },
      [&] {
        vcmp_le(px, py, 1, 1, 1, 1, 8, 8, 8);
        AscendC::GetCmpMask(bits);
      },
  };
  for (const auto& form : forms) {
    put(bits, {255, 255});
    run(form);
    EXPECT_THAT(get(bits, 2), ElementsAre(0b111, 0));
  }
}

TEST_F(VectorApi, ACountFormIsOneInstructionAndLeavesNormalModeWithAllOnes) {
  run([&] { AscendC::Add(z, x, y, 5); });
  EXPECT_THAT(log_.mnemonics, ElementsAre("vadd"));
  run([&] {
    AscendC::SetMaskCount();
    AscendC::SetVectorMask<float, AscendC::MaskMode::COUNTER>(3);
    AscendC::Add(z, x, y, 5);
    const LaneMask left = shim::current_mask(1);
    EXPECT_EQ(left.mode, MaskMode::Bits);
    EXPECT_EQ(left.low & left.high, UINT64_MAX);
  });
}

TEST_F(VectorApi, AMaskStaysForCallsThatDoNotSetTheirOwn) {
  put(z, {9, 9, 9, 9});
  run([&] {
    const uint64_t mask[2] = {0b0101, 0};
    AscendC::Duplicate(x, 1, mask, 1, 1, 8);
    AscendC::Adds<float, false>(z, z, 1, AscendC::MASK_PLACEHOLDER, 1, {});
  });
  EXPECT_THAT(get(z, 4), ElementsAre(10, 9, 10, 9));
}

TEST_F(VectorApi, CounterModeTakesAnArrayAsACountButANumberOfLanesIsUnexpected) {
  put(z, Values(132, 0));
  run([&] {
    const uint64_t count[2] = {130, 0};
    AscendC::SetMaskCount();
    AscendC::Duplicate(z, 1, count, 1, 1, 8);
  });
  EXPECT_THAT(get(z[128], 4), ElementsAre(1, 1, 0, 0));
  EXPECT_THAT(log_.mnemonics, testing::Not(testing::Contains("unexpected_state")));
  EXPECT_THAT(findings_of([&] { AscendC::Add(z, x, y, 64, 1, {}); }),
              testing::Contains(IsError(FindingKind::OutOfBounds, "element count")));
  EXPECT_THAT(log_.mnemonics, testing::Contains("unexpected_state"));
}

TEST_F(VectorApi, CopyInCounterModeCopiesTheCountInEachRepeat) {
  put(x, ramp(512));
  put(z, Values(160, -1));
  run([&] {
    AscendC::SetMaskCount();
    AscendC::SetVectorMask<float, AscendC::MaskMode::COUNTER>(65);
    AscendC::Copy<float, false>(z, x, AscendC::MASK_PLACEHOLDER, 2, {1, 2, 10, 32});
  });
  const Values copied = get(z, 160);
  EXPECT_THAT((Values{copied[8], copied[64], copied[65], copied[80], copied[144]}), ElementsAre(16, 128, -1, 256, 384));
}

TEST_F(VectorApi, ARepeatOfZeroSkipsItsDestinationButStillNeedsAValidAddress) {
  const volatile int repeats = 256;
  run([&] { AscendC::Add(z, x, y, 128, repeats, {}); });
  EXPECT_THAT(log_.uses, ElementsAre(Use::Skipped));
  EXPECT_THAT(findings_of([&] { AscendC::Add(tensor_at<float>(192_KiB), x, y, 0); }),
              ElementsAre(IsError(FindingKind::OutOfBounds, "dst")));
}

TEST_F(VectorApi, IllegalOperandsAreNamed) {
  using enum FindingKind;
  const auto wide = tensor_at<bfloat16_t>(0);
  EXPECT_THAT(findings_of([&] { AscendC::Abs(z, x[1], 8); }), ElementsAre(IsError(Misaligned, "src0")));
  EXPECT_THAT(findings_of([&] { AscendC::Abs(z, x, -1); }), ElementsAre(IsError(OutOfBounds, "count is -1")));
  EXPECT_THAT(findings_of([&] { AscendC::Add(wide, wide, wide, 8); }), ElementsAre(IsError(Unsupported, "bfloat16_t")));
  EXPECT_THAT(findings_of([&] { AscendC::Cast(wide, hx, RoundMode::CAST_RINT, 8); }),
              ElementsAre(IsError(Unsupported, "no cast from half")));
  EXPECT_THAT(findings_of([&] { AscendC::Cast(iz, x, RoundMode::CAST_NONE, 8); }),
              ElementsAre(IsError(BadOperand, "CAST_NONE")));
  EXPECT_THAT(findings_of([&] { AscendC::Cast(tensor_at<int4b_t>(0), hx, RoundMode::CAST_NONE, 7); }),
              ElementsAre(IsError(BadOperand, "int4b_t")));
  EXPECT_THAT(findings_of([&] { AscendC::ShiftLeft(iz, ix, 33, 8); }), ElementsAre(IsError(BadOperand, "shift")));
  EXPECT_THAT(findings_of([&] { AscendC::Compare(bits, ix, iy, CMPMODE::LT, 64); }),
              ElementsAre(IsError(Unsupported, "int32_t")));
  EXPECT_THAT(findings_of([&] { AscendC::Compare(bits, x, y, CMPMODE::LT, 70); }),
              ElementsAre(IsWarning(Misaligned, "last 6")));
}

TEST_F(VectorApi, OverlapsThatTheCardDoesNotSupportWarn) {
  const auto warns = [](const char* words) { return ElementsAre(IsWarning(FindingKind::BadOperand, words)); };
  EXPECT_THAT(findings_of([&] { AscendC::Add(z, x, y, 64, 4, {1, 1, 1, 0, 8, 8}); }), warns("overwrite each other"));
  EXPECT_THAT(findings_of([&] { AscendC::Abs(x[64], x, 128); }), warns("earlier repeat"));
  EXPECT_THAT(findings_of([&] { AscendC::Add(z, z, y, 64, 4, {1, 1, 1, 0, 0, 8}); }), warns("through src0"));
  EXPECT_THAT(findings_of([&] { AscendC::Div(z, x, z, 64, 4, {1, 1, 1, 0, 8, 0}); }), warns("overwrite each other"));
  EXPECT_THAT(findings_of([&] { AscendC::Abs(x, x[8], 64); }), warns("within one repeat"));
}

TEST_F(VectorApi, CommonWaysOfWorkingInPlaceAreRightAndSilent) {
  put(x, ramp(256));
  put(z, Values(64, 0));
  run([&] { AscendC::Add(z, x, z, 64, 4, {1, 1, 1, 0, 8, 0}); });
  EXPECT_EQ(get(z, 2)[1], 1 + 65 + 129 + 193);
  run([&] { AscendC::Add(x, x, x[64], 64, 2, {1, 1, 1, 8, 16, 16}); });
  EXPECT_EQ(get(x, 65)[64], 128 + 192);
  put(x, ramp(256));
  run([&] { AscendC::Cast(hx, x, RoundMode::CAST_NONE, 256); });
  EXPECT_EQ(get(hx, 256), ramp(256));
  put(hx[256], ramp(256));
  run([&] { AscendC::Cast(x, hx[256], RoundMode::CAST_NONE, 256); });
  EXPECT_EQ(get(x, 256), ramp(256));
  run([&] { AscendC::Mul(x, x, x[32], 32, 4, {}); });
  EXPECT_EQ(get(x, 66)[65], 65 * 97);
  EXPECT_THAT(rig_.findings(), IsEmpty());
}

TEST_F(VectorApi, SelectFollowsOnlyTheChosenSource) {
  put(bits, {0b01});
  const LaneSelect select{.type = DType::F32,
                          .mask = LaneMask::counted(2),
                          .bits = bits.ref(),
                          .dst = {z.ref()},
                          .src0 = {x.ref()},
                          .src1 = {y.ref()}};
  const MemoryView& memory = rig_.machine().core({CoreKind::AIV, 0}).memory();
  EXPECT_EQ(flows_from(Insn::of(select), memory, x.ref(), 4).size(), 4U);
  EXPECT_THAT(flows_from(Insn::of(select), memory, x.ref() + 4, 60), IsEmpty());
  EXPECT_THAT(flows_from(Insn::of(select), memory, y.ref(), 4), IsEmpty());
}

TEST_F(VectorApi, APoisonTailDoesNotSpoilTheValidBitsOfAComparison) {
  const LaneCompare compare{Relation::LT, DType::F32, LaneMask::all(1), bits.ref(), {x.ref()}, {y.ref()}};
  const MemoryView& memory = rig_.machine().core({CoreKind::AIV, 0}).memory();
  const auto byte = [&](int64_t index) { return Byte(Space::UB, bits.ref().offset + index); };
  EXPECT_THAT(flows_from(Insn::of(compare), memory, x[50].ref(), 56), ElementsAre(byte(7)));
  EXPECT_THAT(flows_from(Insn::of(compare), memory, y[10].ref(), 4), ElementsAre(byte(1)));
}

// From the vendor's tables of special values, and its sample results.
TEST_F(VectorApi, SpecialValuesGiveThePublishedResults) {
  using enum LaneOp;
  constexpr double kMax = 65504, kInf = INFINITY, kNan = NAN;
  constexpr DType kHalf = DType::F16;
  const struct {
    LaneOp op;
    DType type;
    double a, b, plain, saturated;
  } rows[] = {
      {Add, kHalf, kMax, kMax, kInf, kMax},
      {Add, kHalf, kInf, -kInf, kNan, 0},
      {Add, kHalf, -0.0, -0.0, -0.0, -0.0},
      {Add, DType::I16, 32767, 32767, -2, 32767},
      {Sub, DType::I32, INT32_MIN, INT32_MAX, 1, INT32_MIN},
      {Mul, DType::I32, INT32_MAX, INT32_MAX, 1, INT32_MAX},
      {Mul, kHalf, 0, kInf, kNan, 0},
      {Div, kHalf, kMax, -0.0, -kInf, -kMax},
      {Max, kHalf, kMax, kNan, kNan, 0},
      {Max, kHalf, 0, -0.0, 0, 0},
      {Min, kHalf, 0, -0.0, -0.0, -0.0},
      {Relu, kHalf, -0.0, 0, 0, 0},
      {Relu, DType::F32, kNan, 0, kNan, kNan},
      {LeakyRelu, kHalf, -0.0, -kMax, 0, 0},
      {LeakyRelu, kHalf, 0, kNan, 0, 0},
      {Exp, kHalf, kMax, 0, kInf, kMax},
      {Exp, DType::F32, -kInf, 0, 0, 0},
      {Ln, kHalf, -0.0, 0, -kInf, -kMax},
      {Ln, kHalf, kMax, 0, 11.09, 11.09},
      {Sqrt, kHalf, -0.0, 0, -0.0, -0.0},
      {Rsqrt, kHalf, -0.0, 0, -kInf, -kMax},
      {Rsqrt, kHalf, 2.2, 0, 0.676, 0.676},
      {Rsqrt, kHalf, 0.8335, 0, 1.094, 1.094},
      {Rsqrt, DType::F32, 3.4028235e38, 0, 5.421011e-20, 5.421011e-20},
      {Reciprocal, kHalf, -7.152, 0, -0.1396, -0.1396},
      {Reciprocal, kHalf, 4.473, 0, 0.2231, 0.2231},
      {Reciprocal, DType::F32, 3.4028235e38, 0, 2.938736e-39, 2.938736e-39},
      // dst holds -kMax, and the product overflows before it is added.
      {MulAddDst, kHalf, kMax, kMax, kInf, 0},
  };
  for (const auto& row : rows) {
    for (const bool saturate : {false, true}) {
      put(z.ref(), row.type, {-kMax});
      put(x.ref(), row.type, {row.a});
      put(y.ref(), row.type, {row.b});
      run([&] {
        shim::set_register(Register::Ctrl, saturate ? 0 : kCtrlKeepInfNan);
        shim::LaneCall{row.op, row.type, row.type, static_cast<uint32_t>(encode(row.type, row.b))}.dense(
            LaneMask::counted(1), z.ref(), x.ref(), y.ref());
      });
      EXPECT_EQ(element(rig_.read<uint8_t>(z.ref(), 4), 0, bits_of(row.type)),
                encode(row.type, saturate ? row.saturated : row.plain))
          << name_of(row.op) << " of " << row.a << " and " << row.b << (saturate ? ", saturating" : "");
    }
  }
}

}  // namespace
}  // namespace ascemu::test
