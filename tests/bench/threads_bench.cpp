#include <fmt/core.h>

#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

const Registration kThreads("threads", [] {
  const std::string program = compile_kernel_program("threads", "dav-3510");
  const auto measure = [&](const std::string& work, const std::string& title, uint32_t mebi,
                           std::optional<double> target) {
    const std::string all = std::to_string(mebi << 20);
    // Whole warps.
    const std::string tenth = std::to_string((mebi << 20) / 320 * 32);
    compare(fmt::format("threads: {} on {}M floats, by 64 blocks of 1,024 threads", title, mebi),
            {{"plain scalar loop", [&] { return reported_seconds({program, work, all, "plain"}); }},
             {"plain, a tenth of the work", [&] { return reported_seconds({program, work, tenth, "plain"}); }},
             {"checked, a tenth of the work", emulated({program, work, tenth}, true)},
             {"checked", emulated({program, work, all}, true), target, "checked, a tenth of the work"},
             {"unchecked", emulated({program, work, all}, false)}});
  };
  measure("scale", "z[i] = 2 * x[i]", 16, 10);
  measure("gather", "z[i] = x[indices[i]]", 16, 15);
  measure("scatter_add", "atomic z[indices[i]] += x[i]", 2, std::nullopt);
  measure("histogram", "a histogram in UB", 2, std::nullopt);
  measure("warp_sums", "sums by shuffles", 2, std::nullopt);
});

}  // namespace
}  // namespace ascemu::bench
