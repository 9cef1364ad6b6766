// plain_operations NUMBER: times the work of operations.asc in plain C++, compiled for this processor.

#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <string>

#include "tests/bench/programs/operations.h"
#include "tests/bench/programs/timing.h"

namespace ascemu::bench {
namespace {

struct alignas(64) Tiles {
  std::array<float, kTile> a, b, c;
  std::array<uint32_t, kTile> offsets;
  std::array<_Float16, kTile> halves;
  std::array<std::pair<float, uint32_t>, kTile> sorted;
};

[[gnu::noinline]] void add_256_bytes(float* __restrict sum, const float* a, const float* b) {
  for (size_t i = 0; i < 64; ++i) sum[i] = a[i] + b[i];
}

void softmax(Tiles& tiles) {
  const float most = *std::max_element(tiles.a.begin(), tiles.a.end());
  for (size_t i = 0; i < kTile; ++i) tiles.c[i] = std::exp(tiles.a[i] - most);
  const float scale = 1 / std::accumulate(tiles.c.begin(), tiles.c.end(), 0.0F);
  for (float& value : tiles.c) value *= scale;
}

[[gnu::noinline]] void iteration(Operation operation, uint32_t number, Tiles& tiles) {
  switch (operation) {
    case Operation::WanderingAdds:
      for (size_t i = 0; i < kTile; i += 64)
        add_256_bytes(&tiles.c[i], &tiles.a[i], &tiles.b[(i + shift_in(number)) % kTile]);
      break;
    case Operation::ScalarLoop:
      for (size_t i = 0; i < kTile; ++i) static_cast<volatile float&>(tiles.c[i]) = tiles.a[i] + 1;
      break;
    case Operation::Softmax: softmax(tiles); break;
    case Operation::Cast: std::copy(tiles.a.begin(), tiles.a.end(), tiles.halves.begin()); break;
    case Operation::Gather:
      for (size_t i = 0; i < kTile; ++i) tiles.c[i] = tiles.a[tiles.offsets[i]];
      break;
    case Operation::Sort:
      for (size_t i = 0; i < kTile; ++i) tiles.sorted[i] = {tiles.a[i], tiles.offsets[i]};
      for (size_t i = 0; i < kTile; i += 32) std::sort(&tiles.sorted[i], &tiles.sorted[i] + 32, std::greater());
      break;
  }
  asm volatile("" : : "r"(&tiles) : "memory");
}

}  // namespace
}  // namespace ascemu::bench

int main(int /*argc*/, char** argv) {
  using namespace ascemu::bench;
  static Tiles tiles;
  for (uint32_t i = 0; i < kTile; ++i) {
    tiles.a[i] = tiles.b[i] = static_cast<float>(i * 2654435761U >> 28) - 8;
    tiles.offsets[i] = kTile - 1 - i;
  }
  const auto operation = static_cast<Operation>(std::stoi(argv[1]));
  report_seconds([&] {
    for (uint32_t i = 0; i < kIterations; ++i) iteration(operation, i, tiles);
  });
}
