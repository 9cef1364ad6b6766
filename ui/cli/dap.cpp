#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <ext/stdio_filebuf.h>
#include <iostream>

#include "emu/base/exit_status.h"
#include "ui/cli/trace_options.h"
#include "ui/dap/server.h"

namespace ascemu::cli {
namespace {

constexpr const char* kDapEpilogue = R"(
An editor starts this command. Its launch request takes:
  "trace": "add.atrace"             a trace to open, or
  "command": ["run", "add.asc"]     the words of an ascemu command to record
  "cwd": FOLDER                     where those are, and the source files
  "stopOnEntry": true               to start at the first instruction

The extension for VS Code is the folder share/ascemu/vscode of the installation.
)";

}  // namespace

int dap_command(Arguments arguments) {
  cxxopts::Options options("ascemu dap",
                           "Be an editor's debugger: speak the Debug Adapter Protocol on standard input and output.\n");
  const cxxopts::ParseResult parsed = parse_trace_call(options, arguments);
  if (parsed.count("help") != 0) {
    fmt::print("{}{}", options.help(), kDapEpilogue);
    return kExitClean;
  }
  if (!parsed.unmatched().empty())
    throw std::invalid_argument("dap takes no file; the editor's launch request names the trace");
  // A program that is recorded must not read the editor's messages.
  __gnu_cxx::stdio_filebuf<char> messages(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), std::ios::in);
  const FileDescriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  dup2(nothing.number(), STDIN_FILENO);
  std::istream input(&messages);
  dap::serve(input, std::cout, read_play_options(parsed));
  return kExitClean;
}

}  // namespace ascemu::cli
