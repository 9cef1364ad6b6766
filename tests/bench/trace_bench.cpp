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
  // Recording and replaying use one thread.
  const std::string all_threads = fmt::format("--threads {}", threads());
  compare("trace: a million small instructions in 8 blocks, checked, whole processes",
          {{"run on 1 thread", whole_process(program, "--threads 1")},
           {"run on all threads", whole_process(program, all_threads)},
           {"--record", whole_process(program, "--record small.atrace"), 1.5, "run on all threads"},
           {"replay", whole_process({built_program("ascemu"), "replay", "small.atrace"}, ""), 1, "--record"}});
  const double each = static_cast<double>(std::filesystem::file_size(workspace() / "small.atrace")) / kInstructions;
  fmt::print("  {:.2f} bytes an instruction, data and source included  target 2: {}\n", each,
             each < 2 ? "met" : "MISSED");
});

}  // namespace
}  // namespace ascemu::bench
