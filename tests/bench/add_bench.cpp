#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

const Registration kAdd("add", [] {
  const std::string count = std::to_string(64 << 20);
  const std::string program = compile_kernel_program("add");
  compare("add: 64M halves",
          {{"plain SIMD loop",
            [&] { return reported_seconds({built_program("bench_plain_add"), count, std::to_string(threads())}); }},
           {"32 KiB tiles, --no-check", emulated({program, count, "32"}, false)},
           {"32 KiB tiles, checked", emulated({program, count, "32"}, true), 1.3, "32 KiB tiles, --no-check"},
           {"8 KiB tiles, checked", emulated({program, count, "8"}, true), 2.2}});
});

}  // namespace
}  // namespace ascemu::bench
