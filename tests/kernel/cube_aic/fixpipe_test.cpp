#include <bit>
#include <cmath>

#include "emu/execute/local_memory.h"
#include "tests/kernel/cube_aic/model.h"

namespace ascemu::test {
namespace {

using namespace AscendC;

constexpr Ref kFixpipeSums = raw_ref(Space::L0C, 64);
constexpr Ref kQuantTensor = raw_ref(Space::L1, 2048);
constexpr uint32_t kL1Result = 8192;

// Scale, shift, offset and sign.
uint64_t random_quant_parameter(Model& model) {
  const float scale = static_cast<float>(model.pick(1, 1 << 20)) / (1 << 22);
  return uint64_t{model.pick(0, 0x7fff)} << 32 | std::bit_cast<uint32_t>(scale);
}

template <class T, class Sum>
uint32_t converted(uint32_t bits, bool relu, const uint64_t* parameter) {
  Sum sum = std::bit_cast<Sum>(bits);
  if (relu && sum < 0) sum = 0;
  if (parameter == nullptr) return shim::to_bits(static_cast<T>(sum));
  constexpr bool kOnlyShifts = std::is_same_v<T, int16_t>;
  if (kOnlyShifts || (std::is_integral_v<Sum> && (*parameter >> 36 & 1) != 0)) {
    sum = std::clamp(std::floor(sum / std::exp2((*parameter >> 32 & 15) + 1)), -32768.0, 32767.0);
  }
  if (kOnlyShifts) return shim::to_bits(static_cast<int16_t>(sum));
  const float scaled = static_cast<float>(sum) * std::bit_cast<float>(static_cast<uint32_t>(*parameter) >> 13 << 13);
  if (sizeof(T) == 2) return shim::to_bits(static_cast<half>(scaled));
  const int offset = static_cast<int>(*parameter >> 37 & 255) - static_cast<int>(*parameter >> 37 & 256);
  const int whole = std::clamp(static_cast<int>(std::nearbyint(scaled)), -256, 255) + offset;
  return (*parameter >> 46 & 1) != 0 ? std::clamp(whole, -128, 127) : std::clamp(whole, 0, 255);
}

struct FixpipeCase {
  FixpipeParamsV220 params;
  bool rows;
  uint32_t size;

  uint32_t group() const { return params.isChannelSplit ? 8 : size == 1 ? 32 : 16; }
  int64_t source(uint32_t matrix, uint32_t row, uint32_t column) const {
    return matrix * params.srcNdStride * 256 + (column / 16 * params.srcStride + row) * 16 + column % 16;
  }
  int64_t target(uint32_t matrix, uint32_t row, uint32_t column) const {
    if (rows) return matrix * params.dstNdStride + row * params.dstStride + column;
    const uint32_t width = column < params.nSize / group() * group() ? group() : 16;
    return column / group() * params.dstStride * 32 / size + row * width + column % group();
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (uint32_t at = 0; at < params.ndNum * params.mSize * params.nSize; ++at) {
      const uint32_t matrix = at / params.nSize / params.mSize;
      const uint32_t row = at / params.nSize % params.mSize;
      visit(source(matrix, row, at % params.nSize), target(matrix, row, at % params.nSize), at % params.nSize);
    }
  }
};

template <class T, class Sum>
FixpipeCase prepare_fixpipe(Model& model, QuantMode_t mode, bool rows, bool split = false) {
  model.reset();
  FixpipeCase copy{{}, rows, sizeof(T)};
  auto& p = copy.params;
  p.quantPre = mode;
  p.isChannelSplit = split;
  p.mSize = model.pick(1, 24);
  p.nSize = rows ? model.pick(1, 56) : model.pick(1, 5) * (split ? 8 : 16);
  p.srcStride = 16 * model.pick(2, 3);
  p.dstStride = (rows ? p.nSize : p.mSize * copy.group() * sizeof(T) / 32) + model.pick(0, 3);
  p.ndNum = rows ? model.pick(1, 2) : 1;
  p.srcNdStride = 13;
  p.dstNdStride = p.mSize * p.dstStride + 5;
  p.reluEn = model.pick(0, 1) == 0;
  p.deqScalar = random_quant_parameter(model);
  copy.for_each([&](int64_t from, int64_t /*to*/, uint32_t /*column*/) {
    const int64_t magnitude = int64_t{1} << model.pick(4, 22);
    const auto sum = static_cast<Sum>(static_cast<double>(model.pick(0, 2 * magnitude) - magnitude) / 3);
    model.prepare(kFixpipeSums, from, 32, shim::to_bits(sum));
  });
  for (uint32_t column = 0; column < p.nSize; ++column) {
    const uint64_t parameter = random_quant_parameter(model);
    model.prepare(kQuantTensor, 2 * column, 32, parameter);
    model.prepare(kQuantTensor, 2 * column + 1, 32, parameter >> 32);
  }
  return copy;
}

template <class T, class Sum>
void expect_copy(Model& model, const FixpipeCase& copy, const Ref& dst, Scaling scaling,
                 const Ref& tensor = kQuantTensor) {
  copy.for_each([&](int64_t from, int64_t to, uint32_t column) {
    uint64_t parameter = copy.params.deqScalar;
    if (scaling == Scaling::PerColumn)
      parameter = model.get(tensor, 2 * column, 32) | uint64_t{model.get(tensor, 2 * column + 1, 32)} << 32;
    const uint32_t sum = model.get(kFixpipeSums, from, 32);
    model.put(dst, to, 8 * sizeof(T),
              converted<T, Sum>(sum, copy.params.reluEn, scaling == Scaling::None ? nullptr : &parameter));
  });
}

template <class T, class Sum>
void expect_fixpipes(QuantMode_t mode, Scaling scaling) {
  Model model;
  for (int i = 0; i < 6; ++i) {
    SCOPED_TRACE(testing::Message() << "mode " << mode << ", case " << i);
    const bool to_l1 = i % 3 == 2 && sizeof(T) < 4;
    const FixpipeCase copy = prepare_fixpipe<T, Sum>(model, mode, i % 3 == 0, i % 3 == 2 && std::is_same_v<T, float>);
    const auto l1 = local<T>(TPosition::C1, kL1Result);
    expect_copy<T, Sum>(model, copy, to_l1 ? l1.ref() : kGm, scaling);
    // The parameters pass through the fixpipe buffer, in units of 16.
    const uint32_t staged = scaling == Scaling::PerColumn ? round_up(uint32_t{copy.params.nSize}, 16U) * 8 : 0;
    for (uint32_t byte = 0; byte < staged; ++byte)
      model.put(raw_ref(Space::FB, 0), byte, 8, static_cast<uint8_t>(kPoisonByte));
    model.expect_same([&] {
      const auto src = local<Sum>(TPosition::CO1, kFixpipeSums.offset);
      const auto tensor = local<uint64_t>(TPosition::C1, kQuantTensor.offset);
      if (to_l1) return Fixpipe(l1, src, tensor, copy.params);
      if (copy.rows) return Fixpipe(model.gm<T>(), src, tensor, copy.params);
      Fixpipe<T, Sum, CFG_NZ>(model.gm<T>(), src, tensor, copy.params);
    });
  }
}

TEST(Fixpipe, CopiesAndCastsInEveryLayout) {
  expect_fixpipes<float, float>(NoQuant, Scaling::None);
  expect_fixpipes<int32_t, int32_t>(NoQuant, Scaling::None);
  expect_fixpipes<half, float>(F322F16, Scaling::None);
  expect_fixpipes<bfloat16_t, float>(F322BF16, Scaling::None);
}

TEST(Fixpipe, QuantisesInEveryLayout) {
  expect_fixpipes<half, int32_t>(DEQF16, Scaling::Scalar);
  expect_fixpipes<half, int32_t>(VDEQF16, Scaling::PerColumn);
  expect_fixpipes<int8_t, float>(QF322B8_PRE, Scaling::Scalar);
  expect_fixpipes<int8_t, float>(VQF322B8_PRE, Scaling::PerColumn);
  expect_fixpipes<int8_t, int32_t>(REQ8, Scaling::Scalar);
  expect_fixpipes<int8_t, int32_t>(VREQ8, Scaling::PerColumn);
  expect_fixpipes<int16_t, int32_t>(SHIFTS322S16, Scaling::Scalar);
  expect_fixpipes<int16_t, int32_t>(VSHIFTS322S16, Scaling::PerColumn);
}

TEST(Fixpipe, AddsToGmInAtomicMode) {
  Model model;
  const FixpipeCase copy = prepare_fixpipe<int32_t, int32_t>(model, NoQuant, true);
  copy.for_each([&](int64_t from, int64_t to, uint32_t column) {
    model.prepare(kGm, to, 32, column);
    const uint32_t result = converted<int32_t, int32_t>(model.get(kFixpipeSums, from, 32), copy.params.reluEn, nullptr);
    model.put(kGm, to, 32, model.get(kGm, to, 32) + result);
  });
  model.expect_same([&] {
    SetAtomicAdd<int32_t>();
    Fixpipe(model.gm<int32_t>(), local<int32_t>(TPosition::CO1, kFixpipeSums.offset), copy.params);
  });
}

TEST(Fixpipe, OldParametersCountBurstsAndGaps) {
  Model model;
  const FixpipeCase copy = prepare_fixpipe<half, float>(model, F322F16, false);
  const auto& p = copy.params;
  expect_copy<half, float>(model, copy, kGm, Scaling::None);
  FixpipeParams<float> old(p.nSize / 16, p.mSize * 2, p.srcStride / 16 - ceil_div(p.mSize, 16), p.dstStride - p.mSize);
  old.quantParams = {F322F16};
  old.reluEn = p.reluEn;
  model.expect_same([&] { Fixpipe(model.gm<half>(), local<float>(TPosition::CO1, kFixpipeSums.offset), old); });
}

TEST(DataCopyFromL0c, TakesItsSettingsFromRegisters) {
  Model model;
  const FixpipeCase copy = prepare_fixpipe<int8_t, int32_t>(model, VREQ8, true);
  const auto& p = copy.params;
  const auto tensor = local<uint64_t>(TPosition::C2PIPE2GM, 128);
  for (uint32_t column = 0; column < p.nSize; ++column)
    model.prepare(tensor.ref(), 2 * column, 32, random_quant_parameter(model));
  expect_copy<int8_t, int32_t>(model, copy, kGm, Scaling::PerColumn, tensor.ref());
  model.expect_same([&] {
    SetFixPipeConfig(tensor);
    SetFixpipeNz2ndFlag(p.ndNum, p.srcNdStride, p.dstNdStride);
    DataCopy(model.gm<int8_t>(), local<int32_t>(TPosition::CO1, kFixpipeSums.offset),
             DataCopyCO12DstParams(p.nSize, p.mSize, p.dstStride, p.srcStride, VREQ8, p.reluEn, false, true));
  });
}

TEST(CopyMatrixIntrinsic, AppliesLeakyRelu) {
  Model model;
  model.reset();
  for (int i = 0; i < 9; ++i) {
    model.prepare(kFixpipeSums, i, 32, shim::to_bits(i - 4.0F));
    const auto sum = std::bit_cast<float>(model.get(kFixpipeSums, i, 32));
    model.put(kGm, i, 32, shim::to_bits(sum < 0 ? sum / 4 : sum));
  }
  model.expect_same([&] {
    set_nd_para(1ULL);
    set_lrelu_alpha(0.25F);
    copy_matrix_cc_to_gm(reinterpret_cast<float*>(ascemu_gm_base + model.gm<float>().ref().offset),
                         reinterpret_cast<float*>(kFixpipeSums.offset), 0, 9, 1, 9, 16, 0, NoQuant, 2, false, true);
  });
}

}  // namespace
}  // namespace ascemu::test
