#include <fmt/format.h>

#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

constexpr double kMebibyte = 1 << 20;

void print_beyond_gm(const std::string& program, int array_mib, int tile_bytes) {
  const double gm_mib = 3.0 * array_mib;
  const double peak = std::stod(output_of_success({program, std::to_string(array_mib), std::to_string(tile_bytes)}));
  const double beyond = peak / kMebibyte - gm_mib;
  fmt::print("  {:<44}{:8.1f} MiB{:6.1f}% of GM in use\n",
             fmt::format("{} MiB of GM, in tiles of {} bytes", gm_mib, tile_bytes), beyond, 100 * beyond / gm_mib);
}

void print_cost_of_checks(const std::string& title, const std::vector<std::string>& command, double gm_bytes) {
  const auto peak_bytes = [&command](const char* options) {
    const std::string output = output_of_success(command, {std::string("ASCEMU_OPTIONS=") + options});
    return std::stod(output.substr(output.find(' ')));
  };
  const double shadow = peak_bytes("") - peak_bytes("--no-check");
  fmt::print("  {:<44}{:8.1f} MiB{:6.1f}% of GM in use  target 10%: {}\n", title, shadow / kMebibyte,
             100 * shadow / gm_bytes, shadow < gm_bytes / 10 ? "met" : "MISSED");
}

const Registration kMemory("memory", [] {
  const std::string footprint = compile_kernel_program("footprint");
  fmt::print("\nmemory: the whole process of a checked add at its peak, less GM  target: a fixed amount and 15%\n");
  for (const int array_mib : {32, 320}) {
    for (const int tile_bytes : {32768, 512}) print_beyond_gm(footprint, array_mib, tile_bytes);
  }

  const std::string add = compile_kernel_program("add");
  const std::string matmul = compile_kernel_program("matmul");
  fmt::print("\nmemory: the peak with checks, less that without\n");
  print_cost_of_checks("add of 64M halves", {add, std::to_string(64 << 20), "32"}, 3.0 * 2 * (64 << 20));
  print_cost_of_checks("matmul of 2048, input staged in the launch", {matmul, "2048", "staged"},
                       (3.0 * 2 + 4) * 2048 * 2048);
  print_cost_of_checks("the same of 4096", {matmul, "4096", "staged"}, (3.0 * 2 + 4) * 4096 * 4096);
});

}  // namespace
}  // namespace ascemu::bench
