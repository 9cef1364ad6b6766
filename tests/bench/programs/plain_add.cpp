// plain_add COUNT THREADS: times a SIMD loop that adds arrays of halves. COUNT is a multiple of 64.

#include <hwy/highway.h>

#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include "tests/bench/programs/timing.h"

namespace hn = hwy::HWY_NAMESPACE;

int main(int /*argc*/, char** argv) {
  constexpr uint16_t kOne = 0x3c00;
  constexpr uint16_t kTwo = 0x4000;
  const size_t count = std::stoul(argv[1]);
  const size_t threads = std::stoul(argv[2]);
  std::vector<uint16_t> x(count, kOne);
  std::vector<uint16_t> y(count, kOne);
  std::vector<uint16_t> z(count);

  const auto add_share = [&](size_t share) {
    const hn::ScalableTag<float> floats;
    const hn::Rebind<hwy::float16_t, decltype(floats)> halves;
    const auto halves_of = [](std::vector<uint16_t>& bits) { return reinterpret_cast<hwy::float16_t*>(bits.data()); };
    const hwy::float16_t* left = halves_of(x);
    const hwy::float16_t* right = halves_of(y);
    hwy::float16_t* out = halves_of(z);
    const size_t lanes = hn::Lanes(floats);
    const size_t end = count / lanes * (share + 1) / threads * lanes;
    for (size_t i = count / lanes * share / threads * lanes; i < end; i += lanes) {
      const auto sum = hn::Add(hn::PromoteTo(floats, hn::LoadU(halves, left + i)),
                               hn::PromoteTo(floats, hn::LoadU(halves, right + i)));
      hn::StoreU(hn::DemoteTo(halves, sum), halves, out + i);
    }
  };
  ascemu::bench::report_seconds([&] {
    std::vector<std::jthread> workers;
    for (size_t share = 1; share < threads; ++share) workers.emplace_back(add_share, share);
    add_share(0);
  });
  return std::ranges::count(z, kTwo) == std::ssize(z) ? 0 : 1;
}
