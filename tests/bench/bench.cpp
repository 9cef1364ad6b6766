#include "tests/bench/bench.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <thread>

namespace ascemu::bench {
namespace {

constexpr int kRounds = 5;

std::map<std::string, void (*)()>& benchmarks() {
  static std::map<std::string, void (*)()> all;
  return all;
}

int run_benchmarks(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (benchmarks().contains(name)) continue;
    fmt::print(stderr, "There is no benchmark '{}'. Choose from:\n", name);
    for (const auto& [known, run] : benchmarks()) fmt::print(stderr, "  {}\n", known);
    return 2;
  }
  fmt::print("Medians of {} interleaved runs on {} threads\n", kRounds, threads());
  for (const auto& [name, run] : benchmarks()) {
    if (names.empty() || std::ranges::count(names, name) != 0) run();
  }
  return 0;
}

}  // namespace

Registration::Registration(const char* name, void (*run)()) { benchmarks()[name] = run; }

unsigned threads() { return std::max(1U, std::thread::hardware_concurrency()); }

const test::Workspace& workspace() {
  static const test::Workspace folder;
  return folder;
}

void compare(const std::string& title, const std::vector<Contender>& contenders) {
  std::map<std::string, std::vector<double>> seconds;
  for (int round = 0; round < kRounds; ++round) {
    for (const Contender& contender : contenders) seconds[contender.name].push_back(contender.run());
  }
  for (auto& [name, runs] : seconds) std::ranges::sort(runs);
  const auto median = [&](const std::string& name) { return seconds.at(name)[kRounds / 2]; };

  fmt::print("\n{}\n", title);
  for (const auto& [name, run, target, overhead_on] : contenders) {
    const double ratio = median(name) / median(contenders.front().name);
    fmt::print("  {:<44}{:8.1f} ms {:7.2f}x", name, median(name) * 1e3, ratio);
    if (target) fmt::print("  target {:.3g}x: {}", *target, ratio <= *target ? "met" : "MISSED");
    if (!overhead_on.empty()) fmt::print("  overhead {:+.0f}%", (median(name) / median(overhead_on) - 1) * 100);
    fmt::print("\n");
  }
  std::fflush(stdout);
}

std::string output_of_success(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  const test::Outcome outcome = workspace().run(command, environment);
  if (outcome.status == 0) return outcome.output;
  throw std::runtime_error(
      fmt::format("{} ended with status {}\n{}{}", command.front(), outcome.status, outcome.output, outcome.errors));
}

double reported_seconds(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  return std::stod(output_of_success(command, environment));
}

std::string built_program(const std::string& name) { return test::build_folder() / "bin" / name; }

std::string compile_kernel_program(const std::string& name, const std::string& arch) {
  const std::string source = test::source_folder() / "tests/bench/programs" / (name + ".asc");
  output_of_success({built_program("ascemu"), "cc", "--npu-arch=" + arch, "-O2", "-march=native", "-I",
                     test::source_folder(), source, "-o", name});
  return workspace() / name;
}

std::function<double()> emulated(const std::vector<std::string>& command, bool check, unsigned on_threads) {
  const std::string options = fmt::format("ASCEMU_OPTIONS=--threads {}{}", on_threads, check ? "" : " --no-check");
  return [=] { return reported_seconds(command, {options}); };
}

}  // namespace ascemu::bench

int main(int argc, char** argv) {
  try {
    return ascemu::bench::run_benchmarks({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
