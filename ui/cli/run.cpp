#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "emu/base/exit_status.h"
#include "ui/cli/commands.h"
#include "ui/cli/program.h"

namespace ascemu::cli {
namespace {

constexpr const char* kRunEpilogue = R"(
 Compiler flags:
      -D, -I, -O, --npu-arch, --cce-auto-sync=off and the others of `ascemu cc --help`

Examples:
  ascemu run add.asc
  ascemu run kernel.asc main.cpp -DTILE=256 --soc 910B4 -- input.bin
  ascemu run ./demo --schedule late --report findings.json
)";

// It would load the library that it was linked with, which has other options and other checks.
void refuse_other_version(const std::string& executable) {
  using namespace std::string_view_literals;
  const std::string bytes = read_file(executable);
  if (bytes.find("\0ascemu_built_for\0"sv) != bytes.npos ||
      (bytes.find("\0ascemu_start\0"sv) != bytes.npos && bytes.find("\0ASCEMU_" ASCEMU_VERSION "\0"sv) == bytes.npos)) {
    throw std::invalid_argument(fmt::format("{} was built by another version of ascemu; build it again", executable));
  }
}

// The one file of a call that has nothing to compile.
std::filesystem::path executable_of(const compile::Invocation& invocation) {
  if (invocation.inputs.empty()) throw std::invalid_argument("nothing to run; try `ascemu run FILE.asc`");
  const std::string& file = invocation.inputs.front().word;
  if (!std::filesystem::exists(file)) throw std::invalid_argument(fmt::format("{} does not exist", file));
  if (!std::filesystem::is_regular_file(file) || access(file.c_str(), X_OK) != 0) {
    throw std::invalid_argument(fmt::format("{} is neither a source file nor an executable", file));
  }
  if (invocation.inputs.size() > 1) {
    throw std::invalid_argument(
        fmt::format("put the program's arguments, such as {}, after --", invocation.inputs[1].word));
  }
  if (!invocation.flags.empty() || !invocation.auto_sync) {
    throw std::invalid_argument(fmt::format("{} is not an option, and {} is already compiled",
                                            invocation.auto_sync ? invocation.flags[0] : "--cce-auto-sync", file));
  }
  refuse_other_version(file);
  return file;
}

}  // namespace

int run_command(Arguments arguments) {
  cxxopts::Options options("ascemu run", "Compile a program that has its own main, run it, and check its kernels.\n");
  options.custom_help("FILE.asc... | EXECUTABLE [OPTIONS] [-- ARGUMENTS]");
  ProgramCall call(options, arguments);
  if (call.wants_help()) {
    fmt::print("{}{}", options.help(), kRunEpilogue);
    return kExitClean;
  }
  const bool has_source = std::ranges::any_of(call.invocation().inputs, &compile::Input::is_source);
  return call.run(has_source ? call.build() : executable_of(call.invocation()));
}

}  // namespace ascemu::cli
