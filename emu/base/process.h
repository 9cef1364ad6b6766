#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace ascemu {

struct Command {
  // A program found on PATH, and its arguments. No shell reads them.
  std::vector<std::string> words;
  // "NAME=value", on top of our own environment.
  std::vector<std::string> environment;
  // Each of these is inherited if empty.
  std::filesystem::path directory;
  std::filesystem::path output;
  std::filesystem::path errors;
};

struct Exit {
  // As a shell gives it: 128 + the signal, if one ended the process.
  int status = 0;
  int signal = 0;
};

// A running process. One that nobody waited for is killed.
class Child {
 public:
  // Throws std::system_error if it cannot be started.
  explicit Child(const Command& command);
  // A copy of this process, which must have one thread. It exits with what `work` returns.
  explicit Child(const std::function<int()>& work);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  pid_t id() const { return id_; }
  Exit wait();

 private:
  pid_t id_ = 0;
};

// Replaces this process by a program. Throws std::system_error if it cannot be started.
[[noreturn]] void become(const std::vector<std::string>& words);

// Runs a program found on PATH, with no shell, and returns its standard output. Throws std::system_error if it cannot
// be started.
std::string output_of(const std::vector<std::string>& command);

}  // namespace ascemu
