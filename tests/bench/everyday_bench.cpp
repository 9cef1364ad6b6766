#include <fmt/core.h>

#include <sstream>

#include "tests/bench/bench.h"

namespace ascemu::bench {
namespace {

// The other kernels are held against earlier releases.
std::optional<double> target_of(const std::string& name) {
  return name.starts_with("register") ? std::optional(10.0) : std::nullopt;
}

void time_everyday_kernels(const std::string& source, const std::string& arch) {
  const std::string program = compile_kernel_program(source, arch);
  std::istringstream names(output_of_success({program}));
  for (std::string name; names >> name;) {
    compare(fmt::format("everyday: {} on {}", name, arch),
            {{"plain C++", [&] { return reported_seconds({program, name, "10", "plain"}); }},
             {"checked", emulated({program, name, "10"}, true, 1), target_of(name)},
             {"checked, a tenth of the work", emulated({program, name, "1"}, true, 1)}});
  }
}

const Registration kEveryday("everyday", [] { time_everyday_kernels("everyday", "dav-2201"); });
const Registration kEveryday950("everyday950", [] { time_everyday_kernels("everyday_dav-3510", "dav-3510"); });

}  // namespace
}  // namespace ascemu::bench
