#pragma once

#include <functional>
#include <span>
#include <string>

// One function per subcommand, each in a file of its own and in the table of main.cpp. It gets the words after its
// name and returns the exit status. An exception is shown to the user as a wrong call.

namespace ascemu::cli {

using Arguments = std::span<const std::string>;

// Does the work, and shows an exception as a wrong call.
int status_of(const std::function<int()>& work);

int cc_command(Arguments arguments);
int dap_command(Arguments arguments);
int diff_command(Arguments arguments);
int export_command(Arguments arguments);
int gui_command(Arguments arguments);
int inspect_command(Arguments arguments);
int launch_command(Arguments arguments);
int op_command(Arguments arguments);
int package_command(Arguments arguments);
int replay_command(Arguments arguments);
int run_command(Arguments arguments);
int test_command(Arguments arguments);

// The path of the debugger's window. Throws if it was not built.
std::string gui_program();

}  // namespace ascemu::cli
