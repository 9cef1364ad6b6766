#include <fmt/format.h>

#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

std::string launch_from_python(int64_t floats, int calls) {
  return output_of_success({"/usr/bin/python3", "-B", test::source_folder() / "tests/bench/programs/launch.py",
                            std::to_string(floats), std::to_string(calls)},
                           {"PYTHONPATH=" + (test::build_folder() / "lib/ascemu/python").string()});
}

const Registration kPython("python", [] {
  const std::string program = compile_kernel_program("launch");
  const auto compare_calls = [&program](const char* title, int64_t floats, int calls, std::optional<double> target) {
    compare(title, {{"from C++", emulated({program, std::to_string(floats), std::to_string(calls)}, true)},
                    {"from Python", [=] { return std::stod(launch_from_python(floats, calls)); }, target}});
  };
  constexpr int64_t kLarge = 32 << 20;
  compare_calls("python: 2000 launches, each with 64 floats copied in and out", 64, 2000, 2);
  compare_calls("python: a launch with 128 MiB copied once each way", kLarge, 1, {});

  const auto peak_bytes = [](int64_t floats) {
    const std::string output = launch_from_python(floats, 1);
    return std::stod(output.substr(output.find(' ')));
  };
  const double copies = (peak_bytes(kLarge) - peak_bytes(64)) / (kLarge * sizeof(float));
  fmt::print("  {:<44}{:8.2f}     target 2, the array and GM: {}\n", "peak memory, in arrays of that size", copies,
             copies < 2.2 ? "met" : "MISSED");
});

}  // namespace
}  // namespace ascemu::bench
