#include <fmt/format.h>

#include <cstdlib>

#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

constexpr const char* kMatmulSide = "2048";
#ifdef __aarch64__
constexpr const char* kOpenBlasCores[] = {"NeoverseN1", "NeoverseV1"};
#else
constexpr const char* kOpenBlasCores[] = {"Haswell", "Zen", "SkylakeX", "Cooperlake"};
#endif

// OpenBLAS does not recognise every processor, so each of its kernels is tried. One that the processor lacks fails.
Contender fastest_sgemm(const std::string& side = kMatmulSide, const std::string& columns = kMatmulSide) {
  unsetenv("OPENBLAS_L2_SIZE");
  unsetenv("OPENBLAS_CORETYPE");
  const std::vector<std::string> command{built_program("bench_sgemm"), kMatmulSide};
  const std::string equal_threads = fmt::format("OPENBLAS_NUM_THREADS={}", threads());
  const auto sgemm = [&](const std::string& name, const std::vector<std::string>& environment) {
    return Contender{"OpenBLAS sgemm, " + name,
                     [=] { return reported_seconds({command.front(), side, columns}, environment); }};
  };
  Contender fastest = sgemm("detected core", {equal_threads});
  double least = reported_seconds(command, {equal_threads});
  for (const std::string core : kOpenBlasCores) {
    const std::vector<std::string> environment{equal_threads, "OPENBLAS_CORETYPE=" + core};
    const test::Outcome trial = workspace().run(command, environment);
    if (trial.status != 0 || std::stod(trial.output) >= least) continue;
    least = std::stod(trial.output);
    fastest = sgemm(core, environment);
  }
  return fastest;
}

const Registration kMatmul("matmul", [] {
  const std::string program = compile_kernel_program("matmul");
  const auto kernel = [&](const char* variant, bool check) { return emulated({program, kMatmulSide, variant}, check); };
  compare(fmt::format("matmul: {0} x {0} x {0}, all copies included", kMatmulSide),
          {fastest_sgemm(),
           {"half, --no-check", kernel("half", false)},
           {"half, checked", kernel("half", true), 1.2, "half, --no-check"},
           {"bfloat16, checked", kernel("bf16", true), 1.2},
           {"int8, checked", kernel("int8", true), {}, "half, checked"},
           {"half, input staged in the launch, --no-check", kernel("staged", false)},
           {"half, input staged in the launch, checked",
            kernel("staged", true),
            {},
            "half, input staged in the launch, --no-check"}});
});

const Registration kLayer("layer", [] {
  compare("layer: 4096 x 4096 x 11008 in half, with a production tiling",
          {fastest_sgemm("4096", "11008"), {"checked", emulated({compile_kernel_program("layer")}, true), 1.6}});
});

const Registration kAttention("attention", [] {
  const std::string program = compile_kernel_program("attention");
  const auto on_threads = [&program](const std::string& count) {
    return [=] { return reported_seconds({program}, {"ASCEMU_OPTIONS=--threads " + count}); };
  };
  compare("attention: checked flash attention, 12 heads of 2048 x 64",
          {{"1 thread", on_threads("1")}, {"2 threads", on_threads("2"), 1 / 1.7}});
});

}  // namespace
}  // namespace ascemu::bench
