#include "emu/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace ascemu {

std::string output_of(const std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  char buffer[4096];
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(ends[0], buffer, sizeof buffer))) > 0;) {
    output.append(buffer, count);
  }
  close(ends[0]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  return output;
}

}  // namespace ascemu
