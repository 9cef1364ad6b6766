// plain_registers FLOATS: times the work of registers.asc as a SIMD loop, compiled for this processor.

#include <hwy/highway.h>

#include <string>

#include "tests/bench/programs/operations.h"
#include "tests/bench/programs/timing.h"

namespace hn = hwy::HWY_NAMESPACE;

int main(int /*argc*/, char** argv) {
  constexpr size_t kMostFloats = 16384;
  alignas(64) static float tiles[3 * kMostFloats];
  const size_t count = std::min<size_t>(std::stoul(argv[1]), kMostFloats);
  std::fill_n(tiles, 2 * count, 1.0F);
  ascemu::bench::report_seconds([&] {
    const hn::ScalableTag<float> floats;
    for (uint32_t iteration = 0; iteration < ascemu::bench::kIterations; ++iteration) {
      for (size_t i = 0; i < count; i += hn::Lanes(floats)) {
        hn::Store(hn::Add(hn::Load(floats, tiles + i), hn::Load(floats, tiles + count + i)), floats,
                  tiles + 2 * count + i);
      }
      asm volatile("" : : "r"(tiles) : "memory");
    }
  });
  return tiles[3 * count - 1] == 2 ? 0 : 1;
}
