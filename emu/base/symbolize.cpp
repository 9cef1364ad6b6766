#include "emu/base/symbolize.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "emu/base/process.h"
#include "emu/base/users_file.h"

namespace ascemu {
namespace {

const link_map* module_of(uintptr_t address) {
  Dl_info info;
  link_map* module = nullptr;
  dladdr1(reinterpret_cast<void*>(address), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  return module;
}

std::vector<Frame> frames_of(const nlohmann::json& answer) {
  std::vector<Frame> frames;
  for (const nlohmann::json& symbol : answer.value("Symbol", nlohmann::json::array())) {
    const std::string file = std::filesystem::path(symbol.value("FileName", "")).lexically_normal();
    if (file.empty()) continue;
    // Code that the optimiser merged has no line; its function's is the best there is.
    const uint32_t line = symbol.value("Line", 0U) != 0 ? symbol.value("Line", 0U) : symbol.value("StartLine", 0U);
    frames.push_back({symbol.value("FunctionName", ""), file, line, line != 0 && is_users_file(file)});
  }
  return frames;
}

// `ascemu op` and `ascemu launch` load the user's code into our own program.
bool is_our_command(const link_map& module) {
  return *module.l_name == '\0' && std::filesystem::read_symlink("/proc/self/exe").filename() == "ascemu";
}

bool is_system_library(std::string_view path) { return path.starts_with("/lib/") || path.starts_with("/usr/lib/"); }

}  // namespace

std::map<uintptr_t, std::vector<Frame>> symbolize(const std::set<uintptr_t>& return_addresses) {
  // Keeps the command line within the system's limit.
  constexpr size_t kBatch = 20000;
  const link_map* emulator = module_of(reinterpret_cast<uintptr_t>(&module_of));
  std::map<const link_map*, std::vector<uintptr_t>> by_module;
  for (const uintptr_t address : return_addresses) {
    const link_map* module = module_of(address - 1);
    if (module != nullptr && module != emulator && !is_our_command(*module) && !is_system_library(module->l_name)) {
      by_module[module].push_back(address);
    }
  }

  std::map<uintptr_t, std::vector<Frame>> frames;
  for (const auto& [module, addresses] : by_module) {
    const std::string path = *module->l_name != '\0' ? module->l_name : fmt::format("/proc/{}/exe", getpid());
    for (size_t first = 0; first < addresses.size(); first += kBatch) {
      const size_t count = std::min(kBatch, addresses.size() - first);
      std::vector<std::string> command{"llvm-symbolizer-19", "--output-style=JSON", "--functions=short",
                                       "--no-debuginfod", "--obj=" + path};
      for (size_t i = 0; i < count; ++i) {
        command.push_back(fmt::format("{:#x}", addresses[first + i] - 1 - module->l_addr));
      }
      const auto answers = nlohmann::json::parse(output_of(command), nullptr, false);
      for (size_t i = 0; answers.is_array() && i < std::min(count, answers.size()); ++i) {
        frames[addresses[first + i]] = frames_of(answers[i]);
      }
    }
  }
  return frames;
}

}  // namespace ascemu
