#include <fmt/core.h>

#include <stdexcept>
#include <vector>

#include "emu/base/exit_status.h"
#include "emu/compile/passes.h"
#include "ui/cli/commands.h"

namespace ascemu::cli {
namespace {

struct Subcommand {
  const char* name;
  const char* summary;
  int (*run)(Arguments);
};

constexpr Subcommand kSubcommands[] = {
    {"run", "Compile a program that has its own main, run it, and check its kernels", run_command},
    {"launch", "Run one kernel that has no main, on files and scalars", launch_command},
    {"op", "Run an op_host / op_kernel operator project, host tiling included", op_command},
    {"test", "Run every operator of a repository on the cases that it ships", test_command},
    {"package", "Give operator projects their aclnn interface, for C++ and PyTorch callers", package_command},
    {"cc", "Compile and link, with the flags of the vendor's compiler", cc_command},
    {"gui", "Open a trace in the debugger, and step through it forwards and backwards", gui_command},
    {"dap", "Be an editor's debugger, through the Debug Adapter Protocol", dap_command},
    {"inspect", "List a trace's calls and variables, dump its buffers, or ask who wrote an address", inspect_command},
    {"replay", "Execute traces again, and compare results and findings with theirs", replay_command},
    {"diff", "Compare the outputs, findings and estimated time of two traces", diff_command},
    {"export", "Write the estimated timeline of a trace for Perfetto, or its pipe times as CSV", export_command},
};

void print_overview(FILE* to) {
  fmt::print(to, "ascemu runs Ascend C kernels on an ordinary CPU, and finds their races and memory faults.\n\n");
  fmt::print(to, "Usage: ascemu COMMAND [ARGUMENTS]\n\nCommands:\n");
  for (const Subcommand& command : kSubcommands) fmt::print(to, "  {:<9}{}\n", command.name, command.summary);
  fmt::print(to, "\nChips, for --soc:");
  for (const Generation* generation : kGenerations) fmt::print(to, " {},", default_chip_of(generation->name)->name);
  fmt::print(to, " and every other model of their generations, such as 910B4 or 910_9362\n");
  fmt::print(to, R"(
Examples:
  ascemu run add.asc
  ascemu run add.asc --soc 910B4 --report findings.json
  ascemu cc add.asc -g -O0 -o add && gdb ./add

`ascemu COMMAND --help` describes a command, and `ascemu --version` prints the version.

Exit status:
  0  clean, or warnings only
  1  the program failed, or a comparison differed
  2  a wrong call, unreadable input, or a compile error
  3  a finding of severity error
)");
}

int dispatch(Arguments arguments) {
  if (arguments.empty()) {
    print_overview(stderr);
    return kExitBadInput;
  }
  const std::string& name = arguments.front();
  if (name == "help" && arguments.size() > 1) return dispatch(std::vector<std::string>{arguments[1], "--help"});
  if (name == "--help" || name == "-h" || name == "help") {
    print_overview(stdout);
    return kExitClean;
  }
  if (name == "--version") {
    fmt::print("ascemu {}\n", ASCEMU_VERSION);
    return kExitClean;
  }
  for (const Subcommand& command : kSubcommands) {
    if (name == command.name) return command.run(arguments.subspan(1));
  }
  throw std::invalid_argument(fmt::format("'{}' is not a command; `ascemu --help` lists them", name));
}

}  // namespace

int status_of(const std::function<int()>& work) {
  try {
    return work();
  } catch (const compile::BuildError& error) {
    fmt::print(stderr, "{}", error.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "ascemu: error: {}\n", error.what());
  }
  return kExitBadInput;
}

}  // namespace ascemu::cli

int main(int count, char** words) {
  using namespace ascemu::cli;
  return status_of([=] { return dispatch(std::vector<std::string>(words + 1, words + count)); });
}
