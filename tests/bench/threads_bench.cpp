#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

const Registration kThreads("threads", [] {
  const std::string program = compile_kernel_program("threads", "dav-3510");
  const auto measure = [&](const std::string& work, const std::string& title, double target) {
    compare("threads: " + title + " on 16M floats, by 64 blocks of 1,024 threads",
            {{"plain scalar loop", [&] { return reported_seconds({program, work, "16777216", "plain"}); }},
             {"checked", emulated({program, work, "16777216"}, true), target},
             {"unchecked", emulated({program, work, "16777216"}, false)},
             {"checked, a tenth of the work", emulated({program, work, "1677722"}, true)}});
  };
  measure("scale", "z[i] = 2 * x[i]", 10);
  measure("gather", "z[i] = x[indices[i]]", 15);
});

}  // namespace
}  // namespace ascemu::bench
