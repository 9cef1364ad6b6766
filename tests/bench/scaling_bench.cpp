#include <fmt/format.h>

#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

void compare_memory(const std::string& title, const std::vector<std::string>& command, double gm_bytes) {
  const auto peak_bytes = [&command](const char* options) {
    const std::string output = output_of_success(command, {std::string("ASCEMU_OPTIONS=") + options});
    return std::stod(output.substr(output.find(' ')));
  };
  const double shadow = peak_bytes("") - peak_bytes("--no-check");
  fmt::print("  {:<44}{:8.1f} MiB{:6.1f}% of GM in use  target 10%: {}\n", title, shadow / (1 << 20),
             100 * shadow / gm_bytes, shadow < gm_bytes / 10 ? "met" : "MISSED");
}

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

  fmt::print("\nscaling: peak memory with checks, less that without\n");
  compare_memory("add of 64M halves", {add, halves(64), "32"}, 3.0 * 2 * (64 << 20));
  compare_memory("matmul of 2048, input staged in the launch", {matmul, "2048", "staged"}, (3.0 * 2 + 4) * 2048 * 2048);
  compare_memory("the same of 4096", {matmul, "4096", "staged"}, (3.0 * 2 + 4) * 4096 * 4096);
});

}  // namespace
}  // namespace ascemu::bench
