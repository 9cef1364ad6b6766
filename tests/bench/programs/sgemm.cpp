// sgemm SIDE [COLUMNS]: times OpenBLAS on a square left matrix, and a right one that is square unless told otherwise.

#include <cblas.h>

#include <string>
#include <vector>

#include "tests/bench/programs/timing.h"

int main(int argc, char** argv) {
  const int side = std::stoi(argv[1]);
  const int columns = argc > 2 ? std::stoi(argv[2]) : side;
  const std::vector<float> a(size_t{1} * side * side, 1.5F);
  const std::vector<float> b(size_t{1} * side * columns, 0.5F);
  std::vector<float> c(b.size());
  ascemu::bench::report_seconds([&] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, columns, side, 1, a.data(), side, b.data(), columns, 0,
                c.data(), columns);
  });
  return c.back() == 0.75F * side ? 0 : 1;
}
