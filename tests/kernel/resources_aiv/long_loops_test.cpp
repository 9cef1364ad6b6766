// Loops that are long enough to be cleared, over enough GM for the host's caches to be bypassed.

#include "kernel_operator.h"
#include "tests/support/findings.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

using namespace AscendC;

class LongLoop : public testing::TestWithParam<uint32_t> {};

TEST_P(LongLoop, ComputesEachTileAsThePlainLoopDoes) {
  constexpr uint32_t kTiles = 100;
  const uint32_t tile = GetParam();
  Rig rig({.check = true, .audit_footprints = false});
  rig.allocate(64 << 20);
  std::vector<float> x(kTiles * tile);
  std::vector<float> expected(x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    x[i] = static_cast<float>(i * 7919 % 251);
    const size_t number = i / tile;
    expected[i] = (x[i] * 3 + x[i] + static_cast<float>(number)) + 2 * x[i];
  }
  GlobalTensor<float> x_gm;
  GlobalTensor<float> y_gm;
  x_gm.SetGlobalBuffer(rig.gm(x));
  y_gm.SetGlobalBuffer(rig.gm(std::vector<float>(x.size())));

  rig.run(CoreKind::AIV, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 2, tile * sizeof(float));
    pipe.InitBuffer(out, 2, tile * sizeof(float));
    for (uint32_t i = 0; i < kTiles; ++i) {
      LocalTensor<float> a = in.AllocTensor<float>();
      DataCopy(a, x_gm[i * tile], tile);
      in.EnQue(a);
      a = in.DeQue<float>();
      LocalTensor<float> b = out.AllocTensor<float>();
      Muls(b, a, 3.0F, tile);
      Add(b, b, a, tile);
      Adds(b, b, static_cast<float>(i), tile);
      Axpy(b, a, 2.0F, tile);
      in.FreeTensor(a);
      out.EnQue(b);
      b = out.DeQue<float>();
      DataCopy(y_gm[i * tile], b, tile);
      out.FreeTensor(b);
    }
  });
  EXPECT_THAT(rig.findings(), testing::IsEmpty());
  EXPECT_EQ(rig.read<float>(y_gm.ref(), x.size()), expected);
}

// One call of a kernel; that and a tail; and pieces with a tail, at addresses that are not those of cache lines.
INSTANTIATE_TEST_SUITE_P(Tiles, LongLoop, testing::Values(64, 72, 2056));

}  // namespace
}  // namespace ascemu::test
