// A function that a kept one stands for must give what running it with its own log gives.

#include <gtest/gtest.h>

#include <fmt/core.h>

#include <random>

#include "emu/machine/core.h"
#include "isa/include/kernel_operator.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

namespace Reg = AscendC::Reg;

constexpr uint32_t kKeptRoom = 16384;
// Beyond this, UB is uninitialised.
constexpr uint32_t kKeptGiven = 12288;

struct KeptCall {
  uint32_t shape = 0;
  uint32_t count = 0;
  float* x = nullptr;
  float* y = nullptr;
  float* z = nullptr;
  float scalar = 0;
  // Gives the call a form of its own, through a mask that nothing uses.
  uint32_t disguise = 0;
};

constexpr uint32_t kKeptShapes = 8;

void kept_body(KeptCall call) {
  Reg::RegTensor<float> a, b, c;
  Reg::RegTensor<int32_t> places;
  Reg::MaskReg lanes = Reg::UpdateMask<float>(call.disguise), chosen;
  for (uint32_t left = call.count, at = 0; left != 0; at += 64) {
    lanes = Reg::UpdateMask<float>(left);
    Reg::LoadAlign(a, call.x + at);
    Reg::LoadAlign(b, call.y + at);
    Reg::Muls(c, a, call.scalar, lanes);
    if (call.shape == 1) Reg::Add(c, c, b, lanes);
    if (call.shape >= 2 && call.shape <= 5) Reg::Compares<float, AscendC::CMPMODE::GT>(chosen, a, 4.0F, lanes);
    // The data decide which lanes of b are needed, but not which of a.
    if (call.shape == 2) Reg::Select(c, a, c, chosen);
    if (call.shape == 3) Reg::Select(c, b, c, chosen);
    if (call.shape == 4) Reg::Add(c, a, b, chosen);
    if (call.shape >= 6) {
      Reg::Arange(places, 0);
      Reg::Muls(places, places, 2 + (call.scalar > 2 ? 1 : 0), lanes);
      if (call.shape == 7) Reg::And(places, places, reinterpret_cast<Reg::RegTensor<int32_t>&>(a), lanes);
      Reg::Gather(c, call.y, reinterpret_cast<Reg::RegTensor<uint32_t>&>(places), lanes);
    }
    Reg::StoreAlign(call.z + at, c, call.shape == 5 ? chosen : lanes);
  }
}

struct KeptOutcome final : Observer {
  void after(const Step& step, const Core& /*core*/) override {
    for (const Access& access : step.touched) {
      accesses.push_back(fmt::format("step {}: {} {} x {} from {}, {} apart", step.id.index, name_of(access.use),
                                     access.runs(), access.bytes, access.begin(), access.dims[0].stride));
    }
  }

  std::vector<std::string> accesses;
  std::vector<std::string> findings;
  std::vector<uint8_t> bytes;
};

KeptOutcome run_kept_calls(uint32_t seed, bool disguised) {
  Rig rig({.chip = "950PR", .check = true, .audit_footprints = false});
  KeptOutcome outcome;
  rig.observe(outcome);
  std::mt19937 random(seed);
  std::vector<float> values(kKeptGiven / sizeof(float));
  for (float& value : values) value = static_cast<float>(random() % 90) / 10;
  AscendC::GlobalTensor<float> source;
  source.SetGlobalBuffer(rig.gm(values));
  rig.run(CoreKind::AIV, [&] {
    const AscendC::LocalTensor<float> all(AscendC::TPosition::VECCALC, 0, kKeptRoom / sizeof(float));
    AscendC::DataCopy(all, source, values.size());
    KeptCall call{seed % kKeptShapes, seed % 3 == 0 ? 40U : 500U};
    const auto place = [&] {
      const uint32_t luck = random() % 300;
      const uintptr_t top = this_block().chip->generation.bytes[Space::UB];
      return reinterpret_cast<float*>(luck == 0 ? 4 : luck == 1 ? top - 64 : luck % 7 * 2048 + luck / 280 * 256);
    };
    for (uint32_t i = 0; i < 40; ++i) {
      if (i == 0 || random() % 3 != 0) call.x = place(), call.y = place(), call.z = place();
      call.scalar = static_cast<float>(1 + random() % 3);
      call.disguise = disguised ? seed * 64 + i + 1 : 0;
      AscendC::PipeBarrier<PIPE_ALL>();
      asc_vf_call<kept_body>(call);
      AscendC::PipeBarrier<PIPE_ALL>();
      // Shows where uninitialised bytes have got to.
      if (i % 4 == 0) all.GetValue(reinterpret_cast<uintptr_t>(call.z) % kKeptRoom / sizeof(float) + 5);
    }
  });
  for (const Finding& finding : rig.findings())
    outcome.findings.push_back(fmt::format("{} times: {}", finding.count, finding.message));
  outcome.bytes = rig.read<uint8_t>(raw_ref(Space::UB, 0), kKeptRoom);
  return outcome;
}

TEST(KeptFunctions, GiveTheSameAccessesFindingsAndBytesWhereverTheyMoveAndWhateverSteersThem) {
  size_t with_findings = 0;
  for (uint32_t seed = 0; seed < 12 * kKeptShapes; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const KeptOutcome expected = run_kept_calls(seed, true);
    const KeptOutcome outcome = run_kept_calls(seed, false);
    ASSERT_EQ(outcome.accesses, expected.accesses);
    ASSERT_EQ(outcome.findings, expected.findings);
    ASSERT_TRUE(outcome.bytes == expected.bytes);
    with_findings += outcome.findings.empty() ? 0 : 1;
  }
  EXPECT_GT(with_findings, 30);
}

}  // namespace
}  // namespace ascemu::test
