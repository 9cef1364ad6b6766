#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

const Registration kAdd("add", [] {
  const std::string count = std::to_string(64 << 20);
  const std::string program = compile_kernel_program("add");
  compare("add: 64M halves in 32 KiB tiles",
          {{"plain SIMD loop",
            [&] { return reported_seconds({built_program("bench_plain_add"), count, std::to_string(threads())}); }},
           {"--no-check", emulated({program, count}, false), 1.5},
           {"checked", emulated({program, count}, true), 1.5, "--no-check"}});
});

}  // namespace
}  // namespace ascemu::bench
