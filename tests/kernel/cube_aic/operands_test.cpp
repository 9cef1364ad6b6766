#include "tests/kernel/cube_aic/model.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using enum TPosition;
using enum FindingKind;

struct BadCall {
  FindingKind kind;
  const char* words;
  void (*call)(Model&);
};

void multiply_halves(const MmadParams& params, uint32_t result = 0, TPosition left = A2) {
  Mmad(local<float>(CO1, result), local<half>(left), local<half>(B2), params);
}

template <class T>
void unfold_channels(TPosition to, uint16_t channels, uint8_t filter = 1, uint16_t extent = 16) {
  constexpr uint8_t kNoPads[4] = {};
  LoadData(local<T>(to), local<T>(A1),
           LoadData3DParamsV2<T>(kNoPads, 4, 4, channels, extent, extent, 0, 0, 1, 1, filter, filter, 1, 1, false,
                                 false, 0));
}

template <class T>
void copy_out(Model& model, const FixpipeParamsV220& params) {
  Fixpipe(model.gm<T>(), local<float>(CO1), params);
}

constexpr BadCall kBadCalls[] = {
    {Misaligned, "dst", [](Model&) { LoadData(local<half>(A2, 256), local<half>(A1), {0, 1, 1, 0, 0, false, 0}); }},
    {BadOperand, "ifTranspose", [](Model&) { LoadData(local<float>(A2), local<float>(A1), {0, 1, 1, 0, 0, true, 0}); }},
    {OutOfBounds, "dst", [](Model&) { LoadData(local<half>(B2), local<half>(B1), {0, 129, 1, 0, 0, false, 0}); }},
    {OutOfBounds, "src", [](Model&) { LoadDataWithTranspose(local<half>(A2), local<half>(A1), {0, 2, 1, 0, 0, 1}); }},
    {Unsupported, "int4b_t",
     [](Model&) { LoadDataWithTranspose(local<int4b_t>(A2), local<int4b_t>(A1), {0, 1, 1, 0, 0}); }},
    {Unsupported, "int8_t", [](Model&) { unfold_channels<int8_t>(B2, 32); }},
    {BadOperand, "channelSize is 19", [](Model&) { unfold_channels<half>(A2, 19); }},
    {BadOperand, "filter", [](Model&) { unfold_channels<half>(A2, 16, 5); }},
    {OutOfBounds, "L0A", [](Model&) { unfold_channels<half>(A2, 16, 1, UINT16_MAX); }},
    {BadOperand, "L0C", [](Model&) { Fill(local<half>(CO1), {1, 1, 0, 0}); }},
    {Misaligned, "1024", [](Model&) { multiply_halves({16, 16, 16, 0, false, true}, 512); }},
    {BadOperand, "fm is in L1", [](Model&) { multiply_halves({16, 16, 16, 0, false, true}, 0, A1); }},
    {BadOperand, "k is 4096", [](Model&) { multiply_halves({16, 16, 4096, 0, false, true}); }},
    {OutOfBounds, "dst", [](Model&) { multiply_halves({256, 129, 16, 0, false, true}); }},
    {BadOperand, "NoQuant", [](Model& model) { copy_out<half>(model, {16, 16, 16, 16, false}); }},
    {Unsupported, "it exists on dav-3510",
     [](Model& model) { copy_out<half>(model, {16, 16, 16, 16, false, QF322F16_PRE}); }},
    {BadOperand, "dstStride", [](Model& model) { copy_out<float>(model, {16, 16, 16, 0, false}); }},
    {OutOfBounds, "dst", [](Model& model) { copy_out<float>(model, {16, 16, 16, UINT32_MAX, false}); }},
    {Unsupported, "float", [](Model&) { Fixpipe(local<float>(C1), local<float>(CO1), {16, 16, 16, 32, false}); }},
};

TEST(CubeOperands, BadOnesAreNamedInAnError) {
  for (const BadCall& bad : kBadCalls) {
    Model model;
    EXPECT_THAT(model.findings_of([&] { bad.call(model); }), testing::ElementsAre(IsError(bad.kind, bad.words)))
        << bad.words;
  }
}

TEST(CubeOperands, OverlappingResultRowsGetAWarning) {
  Model model;
  EXPECT_THAT(model.findings_of([&] { copy_out<float>(model, {32, 16, 16, 16, false}); }),
              testing::ElementsAre(IsWarning(BadOperand, "overlap")));
}

TEST(CubeOperands, ZeroSizesDoNothing) {
  Model model;
  model.reset();
  model.expect_same([&] {
    multiply_halves({16, 16, 0, 0, false, true});
    unfold_channels<half>(A2, 0);
    copy_out<float>(model, {16, 0, 16, 16, false});
    Fill(local<half>(A1), {4, 1});
  });
}

}  // namespace
}  // namespace ascemu::test
