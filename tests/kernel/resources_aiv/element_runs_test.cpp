#include <random>

#include "emu/machine/machine.h"
#include "kernel_operator.h"
#include "tests/support/findings.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

using namespace AscendC;

constexpr uint32_t kWalked = 6000;

// The same loops run on a tensor and on a plain array.
struct PlainTensor {
  int32_t GetValue(uint32_t index) const { return values[index]; }
  void SetValue(uint32_t index, int32_t value) const { values[index] = value; }

  int32_t* values;
};

template <class Tensor>
void walk_in_many_ways(const Tensor& a, const Tensor& b) {
  for (uint32_t i = 0; i < kWalked; ++i) a.SetValue(i, static_cast<int32_t>(i * 7919 % 101));
  for (uint32_t i = 0; i < kWalked; ++i) a.SetValue(i, a.GetValue(i) + 1);
  b.SetValue(0, 0);
  for (uint32_t i = 1; i < kWalked; ++i) b.SetValue(i, b.GetValue(i - 1) + a.GetValue(i));
  for (uint32_t i = 0, kept = 0; i < kWalked; ++i) {
    if (const int32_t value = b.GetValue(i); value % 3 == 0) b.SetValue(kept++, value);
  }
  for (uint32_t row = 0; row < 60; ++row) {
    for (uint32_t i = 0; i < 100; ++i)
      a.SetValue(row * 100 + i, a.GetValue(b.GetValue(i) % kWalked) ^ static_cast<int32_t>(row));
  }
}

class InstructionLog final : public Observer {
 public:
  struct Entry {
    const InsnKind* kind;
    std::vector<std::byte> data, payload;
  };
  std::vector<Entry> entries;

  void issued(const Step& step, const Core& /*core*/) override {
    const auto* data = static_cast<const std::byte*>(step.insn.data);
    entries.push_back(
        {step.insn.kind, {data, data + step.insn.kind->bytes}, {step.insn.payload.begin(), step.insn.payload.end()}});
  }
};

LocalTensor<int32_t> walked_tensor(uint32_t number) { return {TPosition::VECCALC, number * kWalked * 4, kWalked}; }

TEST(ElementRuns, GiveWhatAPlainArrayGivesAndSoDoTheirInstructions) {
  std::vector<int32_t> expected(2 * kWalked);
  walk_in_many_ways(PlainTensor{expected.data()}, PlainTensor{expected.data() + kWalked});
  InstructionLog log;
  {
    Rig rig({.check = true});
    rig.observe(log);
    rig.run(CoreKind::AIV, [] { walk_in_many_ways(walked_tensor(0), walked_tensor(1)); });
    EXPECT_EQ(rig.read<int32_t>(raw_ref(Space::UB, 0), expected.size()), expected);
    EXPECT_THAT(rig.findings(), testing::IsEmpty());
  }
  Rig again;
  again.run(CoreKind::AIV, [&log] {
    for (const auto& [kind, data, payload] : log.entries)
      issue_kind(*kind, data.data(), payload.data(), payload.size());
  });
  EXPECT_EQ(again.read<int32_t>(raw_ref(Space::UB, 0), expected.size()), expected);
}

TEST(ElementRuns, MakeAFewInstructionsOfALoopAndStillFindOneUninitialisedElement) {
  Rig rig({.check = true});
  rig.run(CoreKind::AIV, [] {
    const LocalTensor<int32_t> a = walked_tensor(0);
    for (uint32_t i = 0; i < kWalked; ++i) {
      if (i != 1234) a.SetValue(i, 1);
    }
    for (uint32_t i = 0; i < kWalked; ++i) a.SetValue(i, a.GetValue(i));
  });
  EXPECT_THAT(rig.findings(), testing::ElementsAre(IsWarning(FindingKind::Uninitialized, "bytes 4936..4940")));
  EXPECT_LT(rig.machine().executed(), 50);
}

// A reader and a writer walk one tensor at their own, changing speeds. An array of bools is the reference.
TEST(ElementRuns, ThatOvertakeOneAnotherReadUninitialisedElementsExactlyWhenSingleStepsWould) {
  size_t faulty = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    std::minstd_rand random(seed + 1);
    std::vector<bool> written(1024);
    std::optional<uint32_t> first_unwritten;
    Rig rig({.check = true});
    rig.run(CoreKind::AIV, [&] {
      const LocalTensor<int32_t> a = walked_tensor(0);
      const uint32_t filled = 8 + random() % 100;
      for (uint32_t i = 0; i < filled; ++i) a.SetValue(i, 1), written[i] = true;
      PipeBarrier<PIPE_ALL>();
      uint32_t reader = random() % filled, writer = random() % (filled + 1);
      for (uint32_t i = 0, reads_in_ten = 0; i < 400; ++i) {
        if (i % 100 == 0) reads_in_ten = 2 + random() % 6;
        if (random() % 10 >= reads_in_ten) {
          a.SetValue(writer, 1);
          written[writer++] = true;
          continue;
        }
        if (!written[reader] && !first_unwritten) first_unwritten = reader;
        a.GetValue(reader++);
      }
    });
    const std::vector<Finding> findings = rig.findings();
    ASSERT_EQ(findings.size(), first_unwritten ? 1 : 0) << "seed " << seed;
    if (!first_unwritten) continue;
    EXPECT_EQ(findings[0].bytes->begin, *first_unwritten * sizeof(int32_t)) << "seed " << seed;
    ++faulty;
  }
  EXPECT_GT(faulty, 30);
  EXPECT_LT(faulty, 170);
}

TEST(ElementRuns, StopAtBytesThatAnotherPipeIsUsingAndAtTheEndOfTheBuffer) {
  for (const bool through_tensor : {true, false}) {
    Rig rig({.schedule = "late", .check = true});
    int32_t* ones = rig.gm(std::vector<int32_t>(8, 1));
    rig.run(CoreKind::AIV, [&] {
      TPipe pipe;
      TBuf<TPosition::VECCALC> buffer;
      pipe.InitBuffer(buffer, 1024);
      const LocalTensor<int32_t> a = buffer.Get<int32_t>();
      GlobalTensor<int32_t> gm;
      gm.SetGlobalBuffer(ones);
      for (uint32_t i = 0; i < 248; ++i) a.SetValue(i, 0);
      through_tensor ? DataCopy(a[248], gm, 8)
                     : copy_gm_to_ubuf(reinterpret_cast<int32_t*>(a.GetPhyAddr(248)), ones, 0, 1, 1, 0, 0);
      int32_t sum = 0;
      for (uint32_t i = 0; i < 256; ++i) sum += a.GetValue(i) == 1 ? 1 : 0;
      EXPECT_EQ(sum, through_tensor ? 8 : 0);
      for (uint32_t i = 0; through_tensor && i < 257; ++i) a.SetValue(i, 0);
    });
    EXPECT_THAT(rig.findings(), testing::Contains(through_tensor ? IsWarning(FindingKind::OutOfBounds, "4 bytes past")
                                                                 : IsError(FindingKind::Race)));
  }
}

}  // namespace
}  // namespace ascemu::test
