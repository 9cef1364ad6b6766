#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

const Registration kScaling("scaling", [] {
  const std::string add = compile_kernel_program("add");
  const std::string matmul = compile_kernel_program("matmul");
  const auto halves = [](int mebi) { return std::to_string(mebi << 20); };
  compare("scaling: checked add in 1 KiB tiles", {{"16M halves", emulated({add, halves(16), "1"}, true)},
                                                  {"160M halves", emulated({add, halves(160), "1"}, true), 12}});
  compare("scaling: checked matmul, input staged in the launch",
          {{"1024 x 1024 x 1024", emulated({matmul, "1024", "staged"}, true)},
           {"2208 x 2208 x 2208, ten times the work", emulated({matmul, "2208", "staged"}, true), 12}});
  const auto on_threads = [&](const char* count) {
    return
        [=] { return reported_seconds({matmul, "2048", "half"}, {std::string("ASCEMU_OPTIONS=--threads ") + count}); };
  };
  compare("scaling: checked matmul of 2048 x 2048 x 2048",
          {{"1 thread", on_threads("1")}, {"2 threads", on_threads("2"), 1 / 1.7}});
});

}  // namespace
}  // namespace ascemu::bench
