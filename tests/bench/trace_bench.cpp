#include <fmt/core.h>

#include "tests/bench/bench.h"
#include "tests/bench/programs/timing.h"

namespace ascemu::bench {
namespace {

std::function<double()> whole_process(const std::vector<std::string>& command, const std::string& options) {
  return [=] { return seconds_of([&] { output_of_success(command, {"ASCEMU_OPTIONS=" + options}); }); };
}

const Registration kTrace("trace", [] {
  constexpr double kInstructions = 1e6;
  const std::vector<std::string> program{compile_kernel_program("small"), "8"};
  for (const std::string checks : {"", " --no-check"}) {
    const std::string options = fmt::format("--threads {}{}", threads(), checks);
    compare("trace: a million small instructions in 8 blocks, whole processes" + checks,
            {{"run", whole_process(program, options)},
             {"--record", whole_process(program, options + " --record small.atrace"), 2},
             {"replay", whole_process({built_program("ascemu"), "replay", "small.atrace"}, ""),
              checks.empty() ? std::optional(1.0) : std::nullopt, "--record"}});
  }
  const double each = static_cast<double>(std::filesystem::file_size(workspace() / "small.atrace")) / kInstructions;
  fmt::print("  {:.2f} bytes an instruction, data and source included  target 2: {}\n", each,
             each < 2 ? "met" : "MISSED");
});

}  // namespace
}  // namespace ascemu::bench
