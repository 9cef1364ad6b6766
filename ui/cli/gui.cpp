#include <unistd.h>

#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "ui/cli/commands.h"

namespace ascemu::cli {

std::string gui_program() {
  std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("ascemu-gui");
  if (std::filesystem::exists(program)) return program;
  throw std::invalid_argument(
      "this ascemu was built without the debugger's window (ASCEMU_GUI=OFF); `ascemu inspect` answers the same "
      "questions in a terminal");
}

// The window is a program of its own, so that the other commands need no graphics libraries.
int gui_command(Arguments arguments) {
  const std::string program = gui_program();
  std::vector<const char*> words = {program.c_str()};
  for (const std::string& word : arguments) words.push_back(word.c_str());
  words.push_back(nullptr);
  execv(program.c_str(), const_cast<char* const*>(words.data()));
  throw std::system_error(errno, std::generic_category(), "cannot start " + program);
}

}  // namespace ascemu::cli
