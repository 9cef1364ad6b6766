#include "emu/base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <system_error>

#include "emu/base/files.h"

namespace ascemu {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::vector<std::string> all = settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    const auto overrides = [name](const std::string& setting) { return setting.starts_with(name); };
    if (std::none_of(settings.begin(), settings.end(), overrides)) all.emplace_back(inherited);
  }
  return all;
}

}  // namespace

Child::Child(const Command& command) {
  const std::vector<std::string> environment = environment_with(command.environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&actions](int descriptor, const std::filesystem::path& file) {
    if (file.empty()) return;
    posix_spawn_file_actions_addopen(&actions, descriptor, file.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  };
  redirect(STDOUT_FILENO, command.output);
  redirect(STDERR_FILENO, command.errors);
  if (!command.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
  const int error = posix_spawnp(&id_, command.words.at(0).c_str(), &actions, nullptr,
                                 pointers_to(command.words).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command.words[0]);
}

Child::Child(const std::function<int()>& work) {
  std::fflush(nullptr);
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (id_ == 0) std::exit(work());
}

Child::~Child() {
  if (id_ == 0) return;
  kill(id_, SIGTERM);
  wait();
}

Exit Child::wait() {
  constexpr int kSignalled = 128;
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  if (WIFSIGNALED(status)) return {kSignalled + WTERMSIG(status), WTERMSIG(status)};
  return {WEXITSTATUS(status), 0};
}

void become(const std::vector<std::string>& words) {
  execv(words.at(0).c_str(), pointers_to(words).data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + words[0]);
}

std::string output_of(const std::vector<std::string>& command) {
  const std::unique_ptr<FILE, int (*)(FILE*)> memory(fdopen(memfd_create("output", MFD_CLOEXEC), "r"), std::fclose);
  if (memory == nullptr) throw std::system_error(errno, std::generic_category(), "cannot run " + command.at(0));
  const std::string file = "/proc/self/fd/" + std::to_string(fileno(memory.get()));
  Child({.words = command, .output = file}).wait();
  return read_file(file);
}

}  // namespace ascemu
