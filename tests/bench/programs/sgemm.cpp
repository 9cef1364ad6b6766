// sgemm SIDE: times OpenBLAS on square matrices.

#include <cblas.h>

#include <string>
#include <vector>

#include "tests/bench/programs/timing.h"

int main(int /*argc*/, char** argv) {
  const int side = std::stoi(argv[1]);
  const std::vector<float> a(size_t{1} * side * side, 1.5F);
  const std::vector<float> b(a.size(), 0.5F);
  std::vector<float> c(a.size());
  ascemu::bench::report_seconds([&] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, a.data(), side, b.data(), side, 0, c.data(), side);
  });
  return c.back() == 0.75F * side ? 0 : 1;
}
