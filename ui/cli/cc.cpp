#include <fmt/core.h>

#include <iostream>

#include "emu/base/exit_status.h"
#include "emu/compile/driver.h"
#include "ui/cli/commands.h"

namespace ascemu::cli {
namespace {

constexpr const char* kCcHelp = R"(Compile and link Ascend C, with the flags of the vendor's compiler.

Usage: ascemu cc [FLAGS] FILE...

  -o FILE              Where to put the result
  -c, -dc              Make an object file
  -shared, -lib        Make a shared or a static library
  --launch-stubs       Make the source and the aclrtlaunch_NAME.h headers for ACLRT_LAUNCH_KERNEL
  -x asc               Take the files that follow as Ascend C
  --npu-arch=dav-NNNN  The generation to compile for (default: dav-2201)
  --npu-soc=NAME       The same, by the name of a chip
  --cce-auto-sync=off  Insert no flags or barriers between the accesses to a tensor
  -O0 ... -O3          Optimisation (default: -O2)
  -g                   Full debug information; source lines are always kept
  --variables          Let a trace of the program have its variables; `ascemu run --record` implies it
  --count-lines        Let the program say which lines of its kernels ran; `ascemu run --coverage` implies it
  --compile-commands=FILE
                       Add the sources to this compile_commands.json, for clangd and clang-tidy

-D, -I, -L, -l and other flags go to Clang. The executable runs by itself, and reads the options of
`ascemu run` from the variable ASCEMU_OPTIONS.

Examples:
  ascemu cc add.asc main.cpp -o add
  ASCEMU_OPTIONS="--soc 910B4 --report findings.json" ./add
)";

}  // namespace

int cc_command(Arguments arguments) {
  for (const std::string& word : arguments) {
    if (word == "--help" || word == "-help" || word == "-h") {
      fmt::print("{}", kCcHelp);
      return kExitClean;
    }
    if (word == "--version") {
      fmt::print("ascemu {}\n", ASCEMU_VERSION);
      return kExitClean;
    }
  }
  compile::build(compile::parse_invocation(arguments), std::cerr);
  return kExitClean;
}

}  // namespace ascemu::cli
