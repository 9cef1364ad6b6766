#include "emu/compile/editor_database.h"

#include <fmt/core.h>
#include <sys/file.h>

#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "emu/base/files.h"

namespace ascemu::compile {

void record_for_editors(const std::filesystem::path& database, const std::filesystem::path& source,
                        const Words& command) {
  // The folder is locked, since the file is replaced.
  const std::filesystem::path folder = std::filesystem::absolute(database).parent_path();
  const std::unique_ptr<FILE, int (*)(FILE*)> lock(std::fopen(folder.c_str(), "re"), std::fclose);
  if (!lock) throw std::invalid_argument(fmt::format("--compile-commands: there is no folder {}", folder.string()));
  flock(fileno(lock.get()), LOCK_EX);

  auto entries = nlohmann::json::parse(std::filesystem::exists(database) ? read_file(database) : "[]", nullptr, false);
  if (!entries.is_array()) {
    throw std::invalid_argument(fmt::format("{} exists, and is not a list of compile commands", database.string()));
  }
  const std::string file = std::filesystem::absolute(source).lexically_normal();
  std::erase_if(entries.get_ref<nlohmann::json::array_t&>(),
                [&](const nlohmann::json& entry) { return entry.contains("file") && entry["file"] == file; });
  entries.push_back({{"directory", std::filesystem::current_path()}, {"file", file}, {"arguments", command}});
  replace_file(database, entries.dump(1) + "\n");
}

}  // namespace ascemu::compile
