#include "emu/machine/core.h"
#include "isa/model/insn/reorder/running_sum.h"
#include "tests/kernel/move_aiv/fixture.h"

namespace ascemu::test {
namespace {

using namespace AscendC;

// Where the flow of the last instruction that has one leads from some uninitialised bytes.
struct FlowWatcher final : Observer {
  void before(const Step& step, const Core& core) override {
    if (step.insn.kind->flow != nullptr) reached = flows_from(step.insn, core.memory(), from, 4 - from.offset % 4);
  }
  Ref from;
  std::set<Byte> reached;
};

class RulesTest : public MoveTest {
 protected:
  const LocalTensor<float> src = local<float>(kSrc), dst = local<float>(kDst), work = local<float>(kAux);
  const LocalTensor<uint32_t> words = local<uint32_t>(kAux);
  const GlobalTensor<float> gm = global<float>(rig.allocate(1024_KiB));
  uint64_t kept = 0;
};

TEST_F(RulesTest, UninitialisedBytesReachOnlyWhatDependsOnThem) {
  struct Case {
    const char* what;
    // Uninitialised from here to the end of its 32-bit word.
    Ref element;
    // The bytes of dst that depend on it.
    int64_t begin, end;
    std::function<void()> call;
  };
  const Ref tenth = src.ref() + 40;
  uint64_t from[16], to[16];
  for (uint32_t i = 0; i < 16; ++i) from[i] = kSrc + 32 * i, to[i] = kDst + 32 * i;
  const uint16_t lengths[] = {4, 4, 0, 0};
  const MrgSortSrcList<float> lists{src, src[8], {}, {}};
  const Case cases[] = {
      {"copy", tenth, 72, 76, [&] { DataCopy(dst, src, {2, 1, 0, 1}); }},
      {"padded copy", gm.ref() + 8, 12, 16, [&] { DataCopyPad(dst, gm, {1, 20, 0, 0, 0}, {true, 1, 0, 0}); }},
      {"repeated first element", gm.ref(), 0, 32, [&] { DataCopyPad(dst, gm, {1, 4, 0, 0, 0}, {}); }},
      {"ND to NZ", gm.ref() + 84, 164, 168, [&] { DataCopy(dst, gm, {1, 2, 10, 0, 12, 4, 1, 0}); }},
      {"pair", tenth, 20, 24, [&] { PairReduceSum(dst, src, 1, 64, 1, 1, 8); }},
      {"block", tenth, 4, 8, [&] { BlockReduceMax(dst, src, 1, 64, 1, 1, 8); }},
      {"repeat", tenth, 0, 8, [&] { WholeReduceMax(dst, src, 16, 2, 1, 1, 2); }},
      {"inactive lane", tenth, 0, 0, [&] { WholeReduceSum(dst, src, 10, 1, 1, 1, 8); }},
      {"broadcast", tenth, 320, 352, [&] { Brcb(dst, src, 2, {1, 8}); }},
      {"gathered element", tenth, 20, 24, [&] { Gather(dst, src, words, 0, 9); }},
      {"gather offset", words.ref() + 4, 4, 8, [&] { Gather(dst, src, words, 0, 9); }},
      {"chosen element", tenth, 20, 24, [&] { GatherMask(dst, src, 1, false, 0, {1, 1, 8, 0}, kept); }},
      {"dropped element", tenth, 0, 0, [&] { GatherMask(dst, src, 2, false, 0, {1, 1, 8, 0}, kept); }},
      {"selector", words.ref() + 32, 0, 4, [&] { GatherMask(dst, src, words[8], true, 8, {1, 1, 8, 0}, kept); }},
      {"fractal", tenth + 2, 162, 164, [&] { Transpose(local<half>(kDst), local<half>(kSrc)); }},
      {"block list", tenth, 132, 136, [&] { TransDataTo5HD<float>(to, from, {}); }},
      {"score", tenth, 0, 256, [&] { Sort32(dst, src, words, 2); }},
      {"sorted index", words.ref() + 4, 244, 248, [&] { Sort32(dst, src, words, 2); }},
      {"merged score", tenth, 0, 64, [&] { MrgSort(dst, lists, {lengths, false, 3, 1}); }},
      {"merged index", src.ref() + 4, 36, 40, [&] { MrgSort(dst, lists, {lengths, false, 3, 1}); }},
  };
  for (uint32_t i = 0; i < 128; ++i) at<float>(kSrc)[i] = i, at<uint32_t>(kAux)[i] = 8 * i;
  FlowWatcher watcher;
  rig.observe(watcher);
  for (const Case& test : cases) {
    watcher.from = test.element;
    run(test.call);
    std::vector<int64_t> reached, expected;
    for (const auto& [space, offset] : watcher.reached) {
      if (space == Space::UB) reached.push_back(offset - kDst);
    }
    for (int64_t byte = test.begin; byte < test.end; ++byte) expected.push_back(byte);
    EXPECT_EQ(reached, expected) << test.what;
  }
}

TEST_F(RulesTest, BadOperandsStopTheLaunchAndSayWhy) {
  struct Case {
    FindingKind kind;
    const char* words;
    std::function<void()> call;
  };
  using enum FindingKind;
  const SliceInfo one[] = {{0, 7, 0, 1, 8}}, ragged[] = {{0, 10, 0, 1, 11}}, two[] = {{0, 15, 0, 1, 16}};
  const uint16_t lengths[] = {4096, 1, 1, 1};
  const MrgSortSrcList<float> lists{src, src, src, src};
  const auto nhwc = TransposeType::TRANSPOSE_NCHW2NHWC;
  const auto bytes = local<uint8_t>(kAux);
  const auto halves = global<half>(rig.allocate(8));
  const Case cases[] = {
      {OutOfBounds, "142848 bytes past the end of UB", [&] { DataCopy(dst, gm, {300, 16, 0, 16}); }},
      {BadOperand, "blockCount is 4096", [&] { DataCopy(dst, gm, {4096, 1, 0, 0}); }},
      {Misaligned, "dst is at UB offset 32772", [&] { DataCopy(dst[1], gm, 8); }},
      {BadOperand, "no such copy from UB to L0A", [&] { DataCopy(local<float>(0, TPosition::A2), src, 8); }},
      {BadOperand, "rightPadding in bytes is 36", [&] { DataCopyPad(dst, gm, {1, 4, 0, 0, 0}, {true, 0, 9, 0}); }},
      {Unsupported, "no path from UB to L1", [&] { DataCopy(local<float>(0, TPosition::TSCM), src, 8); }},
      {Misaligned, "dstNzMatrixStride", [&] { DataCopy(dst, gm, {2, 1, 8, 8, 8, 1, 1, 9}); }},
      {BadOperand, "dValue is 8", [&] { DataCopy(gm, src, Nz2NdParamsFull{1, 1, 8, 1, 1, 8, 1}); }},
      {BadOperand, "does not fit", [&] { DataCopy(dst, gm, one, ragged); }},
      {BadOperand, "has 2 bursts", [&] { DataCopy(dst, gm, one, two); }},
      {Unsupported, "int32_t", [&] { WholeReduceSum(local<int32_t>(kDst), local<int32_t>(kSrc), 8, 1, 1, 1, 8); }},
      {BadOperand, "repeat count is 256", [&] { WholeReduceSum(dst, src, 8, 256, 1, 1, 1); }},
      {Misaligned, "multiple of 8 bytes", [&] { WholeReduceMax(dst[1], src, 8, 1, 1, 1, 8); }},
      {OutOfBounds, "count is -1", [&] { ReduceSum(dst, src, work, -1); }},
      {Misaligned, "offset is not a multiple of 4", [&] { Gather(dst, src, words, 0, 2); }},
      {OutOfBounds, "ends 4 bytes past the end of UB", [&] { Gather(dst, src, words[8], 0, 2); }},
      {OutOfBounds, "src plus an offset", [&] { Gather(dst, src, words[16], 0, 1); }},
      {BadOperand, "src1Pattern is 8", [&] { GatherMask(dst, src, 8, false, 0, {}, kept); }},
      {Unsupported, "16-bit elements", [&] { Transpose(dst, src); }},
      {BadOperand, "overlaps", [&] { Transpose(src, src, bytes, {1, 8, 8, 8, nhwc}); }},
      {Misaligned, "hSize * wSize is 9", [&] { Transpose(dst, src, bytes, {1, 8, 3, 3, nhwc}); }},
      {BadOperand, "validBit is 5", [&] { MrgSort(dst, lists, {lengths, false, 5, 1}); }},
      {BadOperand, "elementLengths is 4096", [&] { MrgSort(dst, lists, {lengths, false, 3, 1}); }},
      {Misaligned, "whole number of float",
       [&] {
         SetAtomicAdd<float>();
         DataCopyPad(halves, local<half>(kSrc), {1, 6, 0, 0, 0});
       }},
  };
  rig.write(words.ref(), std::vector<uint32_t>{0, 1});
  rig.write(words[8].ref(), std::vector<uint32_t>{192_KiB - 4, 192_KiB});
  rig.write(words[16].ref(), std::vector<uint32_t>{1U << 31});
  for (const Case& test : cases) {
    EXPECT_EQ(rig.run(CoreKind::AIV, test.call), LaunchEnd::Fault) << test.words;
    EXPECT_THAT(rig.findings(), testing::Contains(IsError(test.kind, test.words)));
  }
}

// The rig fails the test if an instruction that was accepted writes outside its footprint.
TEST_F(RulesTest, AnyFieldValuesAreRefusedOrStayInsideTheFootprint) {
  struct Target {
    const char* name;
    Space from = Space::UB;
    Space to = Space::UB;
  };
  const Target targets[] = {{BurstCopy::kName},
                            {PaddedCopy::kName, Space::GM},
                            {Nd2NzCopy::kName, Space::GM},
                            {WideningCopy::kName, Space::L1, Space::BT},
                            {VReduce::kName},
                            {VBroadcast::kName},
                            {VGather::kName},
                            {VCompress::kName},
                            {VTranspose::kName},
                            {VSort::kName},
                            {RunningSum::kName},
                            {VMerge::kName},
                            {VTransposeBlocks::kName}};
  for (uint32_t i = 0; i < kModelBytes / 4; ++i) at<uint32_t>(0)[i] = 32 * pick(0, 999);
  for (const auto& [name, from, to] : targets) {
    const InsnKind& kind = *find_kind(name);
    int accepted = 0;
    for (int round = 0; round < 400; ++round) {
      alignas(8) std::byte insn[kMaxInsnBytes];
      std::memcpy(insn, kind.defaults, kind.bytes);
      for (const Field& field : kind.fields) {
        const Space space = field.name.starts_with("src") ? from : to;
        const uint64_t values[] = {pick(0, 3),      pick(0, 15),     32 * pick(0, 9),
                                   field.get(insn), field.get(insn), random()};
        uint64_t value = values[pick(0, round % 4 == 0 ? 5 : 4)];
        if (field.name.ends_with(".offset") && pick(0, 99) != 0) {
          value = 32 * pick(0, space == Space::BT ? 15 : 299) + (space == Space::GM ? gm.ref().offset : 0);
        }
        if (field.name.ends_with(".space")) value = index_of(space);
        if (field.admits(value)) field.set(insn, value);
      }
      rig.write(raw_ref(Space::UB, 0), model);
      const auto body = [&] { issue_kind(kind, insn, nullptr, 0); };
      accepted += rig.run(to == Space::UB ? CoreKind::AIV : CoreKind::AIC, body) == LaunchEnd::Completed ? 1 : 0;
    }
    EXPECT_GT(accepted, 20) << name;
  }
}

}  // namespace
}  // namespace ascemu::test
