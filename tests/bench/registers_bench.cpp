#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

const Registration kRegisters("registers", [] {
  const std::string program = compile_kernel_program("registers", "dav-3510");
  const auto measure = [&](const std::string& floats, const std::string& title, std::optional<double> target) {
    compare("registers: load, load, add and store on one core, over " + title,
            {{"plain SIMD loop", [&] { return reported_seconds({built_program("bench_plain_registers"), floats}); }},
             {"checked", emulated({program, floats}, true)},
             {"checked, never on the same addresses", emulated({program, floats, "moving"}, true), target}});
  };
  measure("16384", "tiles of 64 KiB", 6);
  measure("4096", "tiles of 16 KiB", {});
});

}  // namespace
}  // namespace ascemu::bench
