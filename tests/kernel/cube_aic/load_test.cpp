#include "tests/kernel/cube_aic/model.h"

namespace ascemu::test {
namespace {

using namespace AscendC;

constexpr int kLoadCases = 8;

TEST(LoadData, MovesStridedFractalsFromL1OrGmAndMayTransposeThem) {
  Model model;
  for (int i = 0; i < 3 * kLoadCases; ++i) {
    model.reset();
    const bool from_gm = i % 3 == 0;
    const bool descending = from_gm && i % 2 == 0;
    const LoadData2DParams params(model.pick(12, 15), model.pick(0, 5), model.pick(0, 3), 0, model.pick(0, 2),
                                  i % 3 == 1, descending);
    const auto src = local<half>(TPosition::A1, 32 * model.pick(0, 3));
    const auto dst = local<half>(descending ? TPosition::A1 : i % 2 == 0 ? TPosition::A2 : TPosition::B2, 512);
    for (int step = 0; step < params.repeatTimes; ++step) {
      const int first = (params.startIndex + step * (descending ? -1 : 1) * params.srcStride) * 256;
      // Copies carry undefinedness byte by byte.
      for (int byte = 0; byte < 512; ++byte) {
        const int element = params.ifTranspose ? byte / 2 % 16 * 16 + byte / 32 : byte / 2;
        model.put(dst.ref(), step * (params.dstGap + 1) * 512 + byte, 8,
                  model.get(from_gm ? kGm : src.ref(), (first + element) * 2 + byte % 2, 8));
      }
    }
    model.expect_same([&] { from_gm ? LoadData(dst, model.gm<half>(), params) : LoadData(dst, src, params); });
  }
}

// Moves one element, a byte at a time.
void move_element(Model& model, uint32_t bits, const Ref& to, int64_t to_index, const Ref& from, int64_t from_index) {
  const uint32_t parts = ceil_div(bits, 8);
  for (uint32_t i = 0; i < parts; ++i) {
    model.put(to, to_index * parts + i, bits / parts, model.get(from, from_index * parts + i, bits / parts));
  }
}

template <class T>
void expect_transposed_squares(uint32_t bits, uint32_t side) {
  Model model;
  const uint32_t fractals = side * side * bits / 4096;
  for (int i = 0; i < kLoadCases; ++i) {
    model.reset();
    const uint32_t repeats = model.pick(1, 3);
    const bool interleaved = i % 2 == 0;
    const LoadData2dTransposeParams params(model.pick(0, 1) + (i == 3 ? 4 : 0), repeats, model.pick(0, 2),
                                           interleaved ? 0 : fractals, interleaved ? repeats - 1 : 0, i == 3);
    const auto src = local<T>(TPosition::B1, 32);
    const auto dst = local<T>(TPosition::B2);
    for (int64_t step = 0; step < repeats; ++step) {
      const Ref from = src.ref() + (params.startIndex + step * (i == 3 ? -1 : 1) * params.srcStride) * fractals * 512;
      const Ref to = dst.ref() + step * (params.dstGap + 1) * 512;
      for (uint32_t at = 0; at < side * side; ++at) {
        move_element(model, bits, to,
                     in_fractals(bits, at / side, at % side, params.dstFracGap + 1, params.dstFracGap + 1), from,
                     in_fractals(bits, at % side, at / side, 1, 1));
      }
    }
    model.expect_same([&] { LoadDataWithTranspose(dst, src, params); });
  }
}

TEST(LoadDataWithTranspose, TransposesSquaresOfEveryElementSize) {
  expect_transposed_squares<int4b_t>(4, 64);
  expect_transposed_squares<int8_t>(8, 32);
  expect_transposed_squares<bfloat16_t>(16, 16);
  expect_transposed_squares<float>(32, 16);
}

TEST(LoadDataWithSparse, PutsTheIndexBesideItsWeights) {
  Model model;
  model.reset();
  for (int i = 0; i < 3 * 512; ++i) move_element(model, 8, raw_ref(Space::L0B, 1024), i, raw_ref(Space::L1, 512), i);
  for (int i = 0; i < 3 * 128; ++i)
    move_element(model, 8, raw_ref(Space::IDX, 256), i, raw_ref(Space::L1, 4096 + 128), i);
  model.expect_same([] {
    LoadDataWithSparse(local<int8_t>(TPosition::B2, 1024), local<int8_t>(TPosition::B1),
                       local<uint8_t>(TPosition::B1, 4096), {1, 3, 0, 0, 0, false, 0});
  });
}

TEST(Fill, CountsBlocksInL1AndFractalsInL0) {
  Model model;
  model.reset();
  for (int i = 0; i < 3 * 32; ++i) model.put(raw_ref(Space::L1, 64), i / 32 * 112 + i % 32, 16, 0x3e00);
  for (int i = 0; i < 2 * 128; ++i) model.put(raw_ref(Space::L0B, 0), i / 128 * 256 + i % 128, 32, 0x12345678);
  for (int i = 0; i < 256; ++i) model.put(raw_ref(Space::L0A, 512), i, 16, 0x3c00);
  model.expect_same([] {
    Fill(local<half>(TPosition::A1, 64), {3, 2, 5, 1.5});
    InitConstValue(local<uint32_t>(TPosition::B2), {2, 1, 1, 0x12345678});
    create_ca_matrix(reinterpret_cast<half*>(512), 0x10001, half{1});
  });
}

struct Unfolding {
  LoadData3DParamsV2<uint32_t> params;
  LoadDataRepeatParam repeat;
  uint32_t bits = 16;
  uint32_t boundary = 0;

  // The element of the feature map at a place in the unfolded matrix; negative for padding.
  int64_t source_of(int row, int column) const {
    const auto& p = params;
    const int c0 = 256 / bits;
    const int taps = p.filterH * p.filterW;
    const int across = (p.l1W + p.padList[0] + p.padList[1] - (p.filterW - 1) * p.dilationFilterW - 1) / p.strideW + 1;
    const int down = (p.l1H + p.padList[2] + p.padList[3] - (p.filterH - 1) * p.dilationFilterH - 1) / p.strideH + 1;
    if (row >= across * down || column >= taps * p.channelSize) return -1;
    const int plane = column / (taps * c0);
    const int depth = std::min(c0, p.channelSize - plane * c0);
    const int tap = column % (taps * c0) / depth;
    const int y = row / across * p.strideH + tap / p.filterW * p.dilationFilterH - p.padList[2];
    const int x = row % across * p.strideW + tap % p.filterW * p.dilationFilterW - p.padList[0];
    if (y < 0 || y >= p.l1H || x < 0 || x >= p.l1W) return -1;
    const int64_t element = plane * p.l1H * p.l1W * c0 + (y * p.l1W + x) * depth + column % depth;
    return boundary == 0 ? element : element % (boundary * 8 / bits);
  }
};

Unfolding random_unfolding(Model& model, uint32_t bits, int variant) {
  const uint32_t c0 = 256 / bits;
  Unfolding load{.bits = bits, .boundary = variant == 5 ? 1024U : 0U};
  auto& p = load.params;
  p.l1H = model.pick(5, 8);
  p.l1W = model.pick(5, 8);
  p.channelSize = c0 * model.pick(1, 2) + (variant % 3 == 1 ? c0 / 2 : 0);
  p.kExtension = c0 * model.pick(1, 3) - (variant == 4 ? 2 : 0);
  p.mExtension = model.pick(1, 40);
  p.kStartPt = c0 * model.pick(0, 1);
  p.mStartPt = model.pick(0, 9);
  p.padValue = 0x01020305;
  if (variant > 1) {
    for (uint8_t& pad : p.padList) pad = model.pick(0, 2);
    for (uint8_t* step : {&p.strideW, &p.strideH, &p.dilationFilterW, &p.dilationFilterH}) *step = model.pick(1, 2);
    p.filterW = model.pick(1, 3);
    p.filterH = model.pick(1, 3);
  }
  if (variant > 5) load.repeat = LoadDataRepeatParam(model.pick(1, 2), 2, variant % 2);
  return load;
}

void unfold(Model& model, const Unfolding& load, const Ref& dst) {
  const auto& p = load.params;
  const uint32_t c0 = 256 / load.bits;
  const uint32_t band = round_up(p.mExtension, 16);
  const uint32_t strip = round_up(p.kExtension, c0);
  const uint32_t rows = band * (load.repeat.repeatMode == 0 ? load.repeat.repeatTime : 1);
  const uint32_t columns = strip * (load.repeat.repeatMode == 1 ? load.repeat.repeatTime : 1);
  const uint32_t lines = p.enTranspose ? round_up(columns, 16) : rows;
  const uint32_t depths = p.enTranspose ? round_up(rows - band + p.mExtension, c0) : columns;
  for (uint32_t at = 0; at < lines * depths; ++at) {
    const uint32_t line = at / depths;
    const uint32_t depth = at % depths;
    const uint32_t row = p.enTranspose ? depth : line;
    const uint32_t column = p.enTranspose ? line : depth;
    const int64_t to = dst.space == Space::L0B
                           ? in_fractals(load.bits, line, depth, 1, lines / 16)
                           : in_fractals(load.bits, line, depth, (p.enTranspose ? rows : columns) / c0, 1);
    const bool inside = row % band < p.mExtension && column % strip < p.kExtension && column < columns;
    const int64_t from = load.source_of(p.mStartPt + row % band + row / band * load.repeat.repeatStride * 16,
                                        p.kStartPt + column % strip + column / strip * load.repeat.repeatStride * c0);
    if (inside && from >= 0) {
      move_element(model, load.bits, dst, to, raw_ref(Space::L1, 0), from);
    } else {
      model.put(dst, to, load.bits, p.padValue);
    }
  }
}

template <class T>
void expect_unfolded(TPosition to, bool transpose) {
  Model model;
  for (int variant = 0; variant < kLoadCases; ++variant) {
    SCOPED_TRACE(variant);
    model.reset();
    Unfolding load = random_unfolding(model, bits_of(shim::kDType<T>), variant);
    load.params.enTranspose = transpose;
    unfold(model, load, local<T>(to, 512).ref());
    model.expect_same([&] {
      SetLoadDataRepeat(load.repeat);
      SetLoadDataBoundary(load.boundary);
      LoadData(local<T>(to, 512), local<T>(TPosition::A1), load.params);
    });
  }
}

TEST(LoadData3D, UnfoldsAWindowOfAPaddedFeatureMap) {
  expect_unfolded<int4b_t>(TPosition::A2, false);
  expect_unfolded<int8_t>(TPosition::A2, false);
  expect_unfolded<half>(TPosition::A2, false);
  expect_unfolded<float>(TPosition::A2, false);
}

TEST(LoadData3D, TransposesIntoEitherOperand) {
  for (const TPosition to : {TPosition::A2, TPosition::B2}) {
    expect_unfolded<half>(to, true);
    expect_unfolded<float>(to, true);
  }
}

TEST(LoadData3D, PackedFormAndIntrinsicTakeTheMapFromRegisters) {
  Model model;
  model.reset();
  constexpr uint8_t kPads[] = {1, 0, 2, 1};
  const Unfolding load{{kPads, 6, 7, 32, 48, 16, 16, 3, 1, 2, 3, 2, 2, 1, false, false, 0x4200}};
  unfold(model, load, raw_ref(Space::L0A, 0));
  model.expect_same([&] {
    SetFmatrix(6, 7, kPads, FmatrixMode::FMATRIX_RIGHT);
    SetLoadDataPaddingValue(half{3});
    LoadData(local<half>(TPosition::A2), local<half>(TPosition::A1),
             LoadData3DParamsV2Pro(32, false, false, false, false, true, 0x0003'0010'0010'0030, 0x01'02'02'03'02'01));
  });
  model.expect_same([&] {
    set_fmatrix(0x01'02'00'01'0006'0007ULL);
    half* start = nullptr;
    img2colv2_cbuf_to_ca(start, start, 48, 16, 16, 3, 1, 2, 3, 2, 2, 1, false, false, false, false, 32);
  });
}

}  // namespace
}  // namespace ascemu::test
