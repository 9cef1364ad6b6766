// Vector functions as kernels write them: the spellings, the checks, timing and the debugger's view.

#include <cmath>
#include <numeric>
#include <random>

#include "emu/execute/regs/function_view.h"
#include "emu/machine/core.h"
#include "emu/timing/timer.h"
#include "isa/include/kernel_operator.h"
#include "tests/support/findings.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

namespace R = AscendC::Reg;
using AscendC::HardEvent;
using R::MemType;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using FloatRegister = R::RegTensor<float>;
constexpr auto kPost = R::PostLiteral::POST_MODE_UPDATE;

template <class T = float>
T* in_ub(uintptr_t offset) {
  return reinterpret_cast<T*>(offset);
}

template <HardEvent kEvent>
void wait_for() {
  AscendC::SetFlag<kEvent>(0);
  AscendC::WaitFlag<kEvent>(0);
}

// The first kGiven floats of UB are 0, 1, 2, ..., and the rest is uninitialised.
class VectorFunctions : public testing::Test {
 protected:
  static constexpr uint32_t kGiven = 256;
  static constexpr uintptr_t kResult = 4096;

  explicit VectorFunctions(const char* schedule = "program")
      : rig({.chip = "950PR", .schedule = schedule, .check = true}) {
    std::vector<float> values(kGiven);
    std::iota(values.begin(), values.end(), 0);
    source.SetGlobalBuffer(rig.gm(values));
  }

  void copy_in(uintptr_t offset, uint32_t count) {
    AscendC::DataCopy(AscendC::LocalTensor<float>(AscendC::TPosition::VECCALC, offset, count), source, count);
  }
  LaunchEnd kernel(const std::function<void()>& body) {
    return rig.run(CoreKind::AIV, [&] {
      copy_in(0, kGiven);
      wait_for<HardEvent::MTE2_V>();
      body();
    });
  }
  // The scalar unit then reads `used` floats of the result.
  LaunchEnd function(const std::function<void(R::MaskReg& all)>& body, uint32_t used = 0) {
    return kernel([&] {
      __VEC_SCOPE__ {
        R::MaskReg all = R::CreateMask<float>();
        body(all);
      }
      wait_for<HardEvent::V_S>();
      for (uint32_t i = 0; i < used; ++i) shim::load<float>(raw_ref(Space::UB, kResult + 4 * i));
    });
  }
  template <class T = float>
  std::vector<T> result(size_t count, uintptr_t skipped = 0) {
    return rig.read<T>(raw_ref(Space::UB, kResult + skipped * sizeof(T)), count);
  }

  Rig rig;
  AscendC::GlobalTensor<float> source;
  float* const x = in_ub(0);
  float* const y = in_ub(kResult);
};

TEST_F(VectorFunctions, ThePointerTheAddressRegisterAndTheCountAllStepThroughALoop) {
  function(
      [&](R::MaskReg&) {
        FloatRegister a, b;
        R::MaskReg active;
        float *from = x, *to = y;
        uint32_t left = 130;
        for (uint16_t i = 0; i < 3; ++i) {
          active = R::UpdateMask<float>(left);
          R::LoadAlign<float, kPost>(a, from, 64);
          AscendC::MicroAPI::DataCopy(b, x, R::CreateAddrReg<float>(i, 64, 1, 8));
          R::Add(a, a, b, active);
          AscendC::MicroAPI::DataCopy<float, kPost>(to, a, 64, active);
        }
        EXPECT_EQ(left, 0);
      },
      130);
  EXPECT_THAT(result(2, 128), ElementsAre(264, 266));
  EXPECT_THAT(result<uint32_t>(1, 130), ElementsAre(0xcdcdcdcd));
  EXPECT_THAT(rig.findings(), IsEmpty());
}

TEST_F(VectorFunctions, ARepeatedFunctionComputesAfreshAndRacesEachTime) {
  kernel([&] {
    for (int iteration = 0; iteration < 3; ++iteration) {
      __VEC_SCOPE__ {
        FloatRegister a, b, c;
        R::MaskReg all = R::CreateMask<float>();
        R::LoadAlign(a, x);
        R::Muls(b, a, 3, all);
        R::StoreAlign(x, b, all);
        R::LoadAlign(c, x);
        R::StoreAlign(y, c, R::CreateMask<float, R::MaskPattern::VL3>());
      }
    }
  });
  EXPECT_THAT(result(3), ElementsAre(0, 27, 54));
  ASSERT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Race, "UB bytes 0..12")));
  EXPECT_EQ(rig.findings()[0].count, 3);
}

// A repeated function does many iterations of a loop at once, if that makes no difference.
TEST_F(VectorFunctions, ARepeatedLoopGivesWhatItGaveTheFirstTime) {
  constexpr uint32_t kCount = 23 * 64 + 5;
  enum Kind { Apart, InPlace, Overlapping, Accumulating };
  for (const Kind kind : {Apart, InPlace, Overlapping, Accumulating}) {
    const uint32_t to = kind == InPlace ? 0 : kind == Overlapping ? 128 : 2048;
    std::vector<float> given(4096);
    for (int call = 0; call < 3; ++call) {
      for (uint32_t i = 0; i < given.size(); ++i) given[i] = static_cast<float>((i * 7 + call) % 19);
      rig.write(raw_ref(Space::UB, kResult), given);
      rig.run(CoreKind::AIV, [&] {
        __VEC_SCOPE__ {
          FloatRegister a, sum, two;
          R::MaskReg active;
          R::Duplicate(two, 2);
          R::Duplicate(sum, 0);
          uint32_t left = kCount;
          for (uint32_t i = 0; i < kCount; i += 64) {
            active = R::UpdateMask<float>(left);
            R::LoadAlign(a, y + i);
            if (kind != Accumulating) R::Adds(sum, a, -3, active);
            R::MulAddDst(sum, a, two, active);
            R::Neg(a, sum, active);
            R::StoreAlign(y + to + i, a, active);
          }
        }
      });
      std::vector<float> wanted = given, sums(64);
      for (uint32_t i = 0; i < kCount; ++i) {
        sums[i % 64] = std::fma(wanted[i], 2.0F, kind == Accumulating ? sums[i % 64] : wanted[i] - 3);
        wanted[to + i] = -sums[i % 64];
      }
      EXPECT_EQ(result(given.size()), wanted) << kind << ", call " << call;
    }
  }
}

TEST_F(VectorFunctions, CopiesOfRegistersKeepTheirOwnValues) {
  function([&](R::MaskReg& all) {
    FloatRegister a;
    R::LoadAlign(a, x);
    FloatRegister b = a;
    R::MaskReg some = R::CreateMask<float, R::MaskPattern::VL2>();
    R::MaskReg kept = some;
    some = all;
    R::Adds(a, a, 100, some);
    R::Select(a, a, b, kept);
    R::And((R::RegTensor<uint32_t>&)b, (R::RegTensor<uint32_t>&)a, (R::RegTensor<uint32_t>&)a, all);
    vsts(b, y, 0, NORM_B32, all);
  });
  EXPECT_THAT(result(4), ElementsAre(100, 101, 2, 3));
}

TEST_F(VectorFunctions, ATwoRegisterTensorHoldsTheHalvesOfItsLanes) {
  function([&](R::MaskReg& all) {
    R::RegTensor<int64_t, R::RegTraitNumTwo> wide;
    R::Arange(wide, int64_t{0xfffffffe});
    uint32_t left = 63;
    R::MaskReg active = R::UpdateMask<int64_t, R::RegTraitNumTwo>(left);
    R::Muls(wide, wide, 1, active);
    R::StoreAlign(in_ub<int64_t>(kResult), wide, all);
    R::StoreAlign(in_ub<uint32_t>(kResult + 512), (R::RegTensor<uint32_t>&)wide.reg[1], all);
  });
  EXPECT_THAT(result<int64_t>(2, 62), ElementsAre(int64_t{0xfffffffe} + 62, 0));
  EXPECT_THAT(result<uint32_t>(4, 128), ElementsAre(0, 0, 1, 1));
}

TEST_F(VectorFunctions, MoveMaskImportsTheMaskOfTheTensorApi) {
  kernel([&] {
    AscendC::SetVectorMask<float>(0, 0b101);
    __VEC_SCOPE__ { R::StoreAlign(y, R::MoveMask<float>()); }
  });
  EXPECT_THAT(result<uint64_t>(4), ElementsAre(0xf0f, 0, 0, 0));
}

TEST_F(VectorFunctions, SqueezedStoresAppendAndCountTheirBytesInAr) {
  int64_t bytes = 0;
  kernel([&] {
    AscendC::ClearSpr<AscendC::SpecialPurposeReg::AR>();
    __VEC_SCOPE__ {
      FloatRegister a;
      R::UnalignRegForStore stream;
      R::MaskReg thirds = R::CreateMask<float, R::MaskPattern::M3>();
      for (uint16_t i = 0; i < 2; ++i) {
        R::LoadAlign(a, x + 64 * i);
        R::Squeeze<float, R::GatherMaskMode::STORE_REG>(a, a, thirds);
        R::StoreUnAlign<float, kPost>(y, a, stream);
      }
      R::StoreUnAlignPost(y, stream);
    }
    bytes = AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>();
  });
  EXPECT_EQ(bytes, 44 * sizeof(float));
  EXPECT_THAT(result(3, 21), ElementsAre(63, 64, 67));
  EXPECT_THAT(result(1, 43), ElementsAre(127));
  EXPECT_THAT(rig.findings(), IsEmpty());
}

TEST_F(VectorFunctions, SprstsStoresTheBytesThatEachRowKept) {
  constexpr int kLimits[] = {10, 70, 300};
  std::vector<uint32_t> counts;
  kernel([&] {
    uint32_t* const table = in_ub<uint32_t>(2 * kResult);
    __VEC_SCOPE__ {
      vector_f32 row, kept;
      vector_bool all = pset_b32(PAT_ALL), below;
      vector_align stream;
      for (uint16_t i = 0; i < 3; ++i) {
        sprclr(SPR_AR);
        for (uint16_t j = 0; j < 2; ++j) {
          vlds(row, x, 64 * j, NORM);
          vcmps_lt(below, row, kLimits[i], all);
          vsqz(kept, row, below, MODE_STORED);
          vstur(stream, kept, y + 128 * i, POST_UPDATE);
        }
        vstar(stream, y + 128 * i);
        sprsts(SPR_AR, table, i * sizeof(uint32_t));
      }
    }
    // AR outlasts a function.
    __VEC_SCOPE__ { sprsts(SPR_AR, table, 3 * sizeof(uint32_t)); }
    wait_for<HardEvent::V_S>();
    const AscendC::LocalTensor<uint32_t> stored(AscendC::TPosition::VECCALC, 2 * kResult, 8);
    for (uint32_t i = 0; i < 4; ++i) counts.push_back(stored.GetValue(i));
  });
  EXPECT_THAT(counts, ElementsAre(10 * 4, 70 * 4, 128 * 4, 128 * 4));
  EXPECT_THAT(rig.findings(), IsEmpty());
}

TEST_F(VectorFunctions, UnalignedStreamsNeedTheirFirstAndLastCalls) {
  function([&](R::MaskReg&) {
    FloatRegister a;
    R::UnalignReg loads, stores;
    float *from = x + 1, *to = y;
    R::LoadUnAlign(a, loads, from, 10);
    R::StoreUnAlign(to, a, stores, 10);
  });
  EXPECT_THAT(rig.findings(),
              testing::UnorderedElementsAre(IsWarning(FindingKind::BadOperand, "the first 28 bytes are wrong"),
                                            IsWarning(FindingKind::BadOperand, "the last 8 bytes of this store stay")));
  EXPECT_THAT(result<uint32_t>(2, 7), ElementsAre(std::bit_cast<uint32_t>(8.0F), 0xcdcdcdcd));
}

class LateVectorFunctions : public VectorFunctions {
 protected:
  LateVectorFunctions() : VectorFunctions("late") {}
};

TEST_F(LateVectorFunctions, AScalarLoadSeesEarlierWorkOfVAndTheStoresOfItsOwnFunction) {
  function(
      [&](R::MaskReg& all) {
        FloatRegister a;
        R::Duplicate(a, shim::load<float>(raw_ref(Space::UB, 20)));
        R::StoreAlign(y, a, all);
        R::LocalMemBar<MemType::VEC_ALL, MemType::SCALAR_ALL>();
        shim::store(raw_ref(Space::UB, kResult + 4), shim::load<float>(raw_ref(Space::UB, kResult)) + 1);
        asc_dump_reg<float>(a, 7, 2);
      },
      3);
  EXPECT_THAT(result(3), ElementsAre(5, 6, 5));
  EXPECT_THAT(rig.output(), HasSubstr("[5.000000, 5.000000]"));
  EXPECT_THAT(rig.findings(), IsEmpty());
}

// Stores a register, lets `between` happen, and loads the same bytes.
template <class Between>
void round_trip(float* x, float* y, R::MaskReg& all, bool same_register, Between between) {
  FloatRegister a, b;
  R::LoadAlign(a, x);
  R::StoreAlign(y, a, all);
  between();
  R::LoadAlign(same_register ? a : b, y);
  R::StoreAlign(y + 64, same_register ? a : b, all);
}

TEST_F(VectorFunctions, ALoadAfterAStoreNeedsABarrierOrTheSameRegister) {
  function([&](R::MaskReg& all) { round_trip(x, y, all, true, [] {}); });
  function([&](R::MaskReg& all) { round_trip(x, y, all, false, [] { mem_bar(VST_VLD); }); });
  function(
      [&](R::MaskReg& all) { round_trip(x, y, all, false, R::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>); });
  function([&](R::MaskReg& all) { round_trip(x, y, all, false, R::LocalMemBar<MemType::VEC_ALL, MemType::VEC_ALL>); });
  EXPECT_THAT(rig.findings(), IsEmpty());
  function([&](R::MaskReg& all) { round_trip(x, y, all, false, [] {}); });
  ASSERT_THAT(rig.findings(),
              ElementsAre(IsError(FindingKind::Race, "this load of UB bytes 4096..4352 may overtake the store")));
  EXPECT_THAT(rig.findings()[0].fix, HasSubstr("LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>"));
  EXPECT_NE(rig.findings()[0].parties[0].site, rig.findings()[0].parties[1].site);
}

TEST_F(VectorFunctions, ABarrierOfTheWrongKindIsAnErrorAtAnyDistance) {
  for (const int others : {0, 500}) {
    function([&](R::MaskReg& all) {
      round_trip(x, y, all, false, [&] {
        R::LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
        FloatRegister idle;
        for (int i = 0; i < others; ++i) R::Duplicate(idle, 0);
      });
    });
  }
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Race, "orders other kinds")));
  EXPECT_EQ(rig.findings().at(0).count, 2);
}

TEST_F(VectorFunctions, ADistantLoadIsAnErrorWhetherItReadsAStoreBackOrOverhangsOne) {
  for (const int before : {0, 32}) {
    function([&](R::MaskReg& all) {
      FloatRegister a, b;
      for (int i = 0; i < 500; ++i) i == 1 ? R::StoreAlign(x + 64, a, all) : R::Duplicate(a, 0);
      R::LoadAlign(b, x + 64 - before);
      R::StoreAlign(y, b, all);
    });
  }
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Race)));
  EXPECT_EQ(rig.findings().at(0).count, 2);
}

TEST_F(VectorFunctions, AStoreComesAfterTheLoadsThatItDependsOnAndNoOthers) {
  for (const bool depends : {true, false}) {
    EXPECT_THAT(rig.findings(), IsEmpty());
    function([&](R::MaskReg& all) {
      FloatRegister a, b;
      R::LoadAlign(a, x);
      depends ? R::Neg(b, a, all) : R::Duplicate(b, 1);
      R::StoreAlign(x, b, all);
      R::StoreAlign(y, a, all);
    });
  }
  EXPECT_THAT(rig.findings(),
              ElementsAre(IsError(FindingKind::Race, "this store of UB bytes 0..256 may overtake the load")));
}

TEST_F(VectorFunctions, StoresOfDifferentRegistersRaceOnlyWhereTheirActiveLanesMeet) {
  for (const bool meet : {false, true}) {
    EXPECT_THAT(rig.findings(), IsEmpty());
    function([&](R::MaskReg& all) {
      FloatRegister a, b;
      R::MaskReg thirds = R::CreateMask<float, R::MaskPattern::M3>(), rest;
      R::Not(rest, thirds, all);
      R::Duplicate(a, 1);
      R::Duplicate(b, 2);
      R::StoreAlign(y, a, thirds);
      R::StoreAlign(y, b, meet ? all : rest);
    });
  }
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Race, "may overtake the store")));
}

TEST_F(VectorFunctions, ALoadRacesWithACopyOnlyInTheLanesThatReachAResult) {
  for (uint32_t lanes : {8, 9}) {
    EXPECT_THAT(rig.findings(), IsEmpty());
    kernel([&] {
      copy_in(4 * kGiven, 64);
      __VEC_SCOPE__ {
        FloatRegister a;
        R::MaskReg all = R::CreateMask<float>(), tail = R::UpdateMask<float>(lanes);
        R::LoadAlign(a, x + kGiven - 8);
        R::Exp(a, a, all);
        R::StoreAlign(y, a, tail);
      }
    });
  }
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Race, "1024..1028")));
}

TEST_F(VectorFunctions, ALoadMayRunPastTheEndOfUbUntilALaneThereIsNeeded) {
  for (uint32_t lanes : {8, 9}) {
    EXPECT_THAT(rig.findings(), testing::Each(IsWarning(FindingKind::OutOfBounds, "a kernel has only 253952 bytes")));
    function([&](R::MaskReg&) {
      FloatRegister a;
      R::LoadAlign(a, in_ub(256_KiB - 32));
      R::StoreAlign(y, a, R::UpdateMask<float>(lanes));
    });
  }
  EXPECT_THAT(rig.findings(), testing::Contains(IsError(FindingKind::OutOfBounds, "read bytes 262112..262148")));
}

TEST_F(VectorFunctions, UninitialisedLanesAreFollowedThroughRegisters) {
  // The last 4 lanes of the load are poison, and interleaving takes the first of them to lane 56.
  const auto body = [&](R::MaskReg& all) {
    FloatRegister a, zero, low, high;
    R::Duplicate(zero, 0);
    R::Load(a, x + kGiven - 60);
    R::Muls(a, a, 2, all);
    R::Interleave(low, high, a, zero);
    R::StoreAlign(y, high, all);
  };
  function(body, 56);
  EXPECT_THAT(rig.findings(), IsEmpty());
  function(body, 57);
  EXPECT_THAT(rig.findings(),
              ElementsAre(IsError(FindingKind::Uninitialized, "come from UB bytes that nothing had written")));
}

TEST_F(VectorFunctions, AReductionIsDefinedIfItsMaskLeavesOutThePoison) {
  for (uint32_t lanes : {8, 9}) {
    EXPECT_THAT(rig.findings(), IsEmpty());
    function(
        [&](R::MaskReg& all) {
          FloatRegister a;
          R::LoadAlign(a, x + kGiven - 8);
          R::ReduceSum(a, a, R::UpdateMask<float>(lanes));
          R::StoreAlign(y, a, all);
        },
        64);
  }
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Uninitialized)));
}

TEST_F(VectorFunctions, AnAccumulatorThatWasNeverClearedIsUninitialised) {
  function(
      [&](R::MaskReg& all) {
        FloatRegister a, total;
        R::LoadAlign(a, x);
        R::Add(total, total, a, all);
        R::StoreAlign(y, total, all);
      },
      1);
  EXPECT_THAT(rig.findings(), ElementsAre(IsError(FindingKind::Uninitialized, "a register that nothing had written")));
}

TEST_F(VectorFunctions, BrokenRulesStopTheKernelAndSayWhy) {
  FloatRegister a;
  R::RegTensor<uint32_t> indices;
  R::RegTensor<uint8_t> bytes;
  float on_stack[64];
  EXPECT_EQ(function([&](R::MaskReg&) { R::LoadAlign(a, x + 1); }), LaunchEnd::Fault);
  function([&](R::MaskReg&) { R::LoadAlign(a, on_stack); });
  function([&](R::MaskReg& all) { R::Mul(bytes, bytes, bytes, all); });
  function([&](R::MaskReg& all) { R::Cast(bytes, a, all); });
  function([&](R::MaskReg&) { R::LocalMemBar<MemType::VEC_LOAD, MemType::VEC_LOAD>(); });
  function([&](R::MaskReg&) { R::Store(y, a, 65); });
  function([&](R::MaskReg& all) {
    R::Duplicate(indices, 1 << 20);
    R::Scatter(y, a, indices, all);
  });
  kernel([&] { R::Duplicate(a, 0); });
  function([&](R::MaskReg&) {
    for (;;) R::Duplicate(a, 0);
  });
  EXPECT_THAT(rig.findings(),
              ElementsAre(IsError(FindingKind::Misaligned, "UB offset 4, which is not a multiple of 32"),
                          IsError(FindingKind::OutOfBounds, "not in UB"),
                          IsError(FindingKind::Unsupported, "cannot be uint8_t"),
                          IsError(FindingKind::Unsupported, "the result for float cannot be uint8_t"),
                          IsError(FindingKind::BadOperand, "no barrier from VEC_LOAD to VEC_LOAD"),
                          IsError(FindingKind::BadOperand, "260 bytes"),
                          IsError(FindingKind::OutOfBounds, "active lanes write"),
                          IsError(FindingKind::BadOperand, "outside any vector function"),
                          IsError(FindingKind::Unsupported, "at most 4194304 register instructions")));
}

TEST_F(VectorFunctions, TwoUnitsShareIndependentWorkButNotAChain) {
  Timer timer{Timer::Keep::Steps};
  rig.observe(timer);
  const auto cycles = [&](uint32_t count, bool chained) {
    function([&](R::MaskReg& all) {
      FloatRegister a, b;
      R::LoadAlign(a, x);
      for (uint32_t i = 0; i < count; ++i) R::Exp(chained ? a : b, a, all);
    });
    return timer.launches().back().cycles;
  };
  // 16 floats a cycle on each of two units.
  EXPECT_NEAR(cycles(2000, false) - cycles(1000, false), 2000, 1);
  EXPECT_GT(cycles(1000, true), cycles(2000, false));
}

// Calls a function with each vector function and the memory before it.
struct FunctionSpy final : Observer {
  void before(const Step& step, const Core& core) override {
    if (step.body != nullptr) look(step.insn, core.memory());
  }
  std::function<void(const Insn&, const LocalMemory&)> look;
};

void tail_of_sums(float* x, float* y) {
  FloatRegister a, b;
  R::MaskReg active;
  uint32_t left = 66;
  for (uint16_t i = 0; i < 2; ++i) {
    active = R::UpdateMask<float>(left);
    R::LoadAlign(a, x + 64 * i);
    R::Adds(b, a, 0.5F, active);
    R::StoreAlign(y + 64 * i, b, active);
  }
}

TEST_F(VectorFunctions, AViewListsTheInstructionsAndStepsBothWays) {
  FunctionSpy spy;
  std::vector<std::string> texts;
  spy.look = [&](const Insn& insn, const LocalMemory& memory) {
    FunctionView view(insn, memory);
    for (size_t i = 0; i < view.size(); ++i) texts.push_back(view.instruction(i).text);
    EXPECT_EQ(view.instruction(1).site, view.instruction(5).site);
    EXPECT_EQ(view.instruction(2).mask, "p0");
    for (const auto& [count, first, mask] : {std::tuple{7, 64.5F, uint64_t{0x11}}, {3, 0.5F, 0x1111111111111111}}) {
      view.run_to(count);
      const std::vector<FunctionView::Register> registers = view.registers();
      ASSERT_EQ(registers.size(), 3);
      EXPECT_EQ(registers[1].type, DType::F32);
      EXPECT_EQ(*reinterpret_cast<const float*>(registers[1].bytes.data()), first);
      EXPECT_EQ(registers[2].bits.words[0], mask);
    }
  };
  rig.observe(spy);
  kernel([&] { asc_vf_call<tail_of_sums>(x, y); });
  EXPECT_THAT(texts, ElementsAre("UpdateMask.b32 p0, 64", "Load.float v0, [UB+0x0]", "Add.float v1, v0, 0.5, p0",
                                 "Store.float [UB+0x1000], v1, p0", "UpdateMask.b32 p0, 2", "Load.float v0, [UB+0x100]",
                                 "Add.float v1, v0, 0.5, p0", "Store.float [UB+0x1100], v1, p0"));
}

TEST_F(VectorFunctions, ADamagedFunctionFromATraceIsRefusedOrRunsInsideUb) {
  FunctionSpy spy;
  uint32_t refused = 0;
  spy.look = [&](const Insn& insn, const LocalMemory& memory) {
    std::mt19937 random(6);
    FunctionRun run;
    for (int round = 0; round < 20000; ++round) {
      std::vector<std::byte> payload(insn.payload.begin(), insn.payload.end());
      auto* steps = reinterpret_cast<RegStep*>(payload.data() + insn.as<VectorFunction>()->records * sizeof(RegRecord));
      const auto type = [&] { return static_cast<DType>(random() % kEnumSize<DType>); };
      const auto small = [&](uint32_t end) { return static_cast<uint8_t>(random() % 2 == 0 ? 0 : random() % end); };
      RegCode& code = steps[1 + random() % 4].code;
      code = {static_cast<RegOp>(random() % kEnumSize<RegOp>), type(), type(), type(), small(10), small(5), small(128)};
      if (random() % 2 == 0) code.type = code.from;
      if (random() % 2 == 0) payload[random() % payload.size()] = static_cast<std::byte>(random());
      const Insn damaged{insn.kind, insn.data, payload};
      Footprint touched;
      refused += run.run(damaged, memory, touched) ? 0 : 1;
      for (const Access& access : touched)
        ASSERT_TRUE(access.begin() >= 0 && access.end() <= memory.size(access.at.space));
    }
  };
  rig.observe(spy);
  kernel([&] { asc_vf_call<tail_of_sums>(x, y); });
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(1000), testing::Lt(19000)));
}

}  // namespace
}  // namespace ascemu::test
