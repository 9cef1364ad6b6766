#include "emu/op/repository.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

namespace ascemu::op {
namespace {

std::vector<std::filesystem::path> folders_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> folders;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    if (entry.is_directory(unreadable)) folders.push_back(entry.path());
  }
  std::ranges::sort(folders);
  return folders;
}

}  // namespace

std::optional<Repository> Repository::around(const std::filesystem::path& project) {
  const std::filesystem::path whole = std::filesystem::canonical(project);
  for (std::filesystem::path root = whole; root.has_relative_path(); root = root.parent_path()) {
    if (std::filesystem::is_directory(root / "common/inc")) return Repository(root, whole);
  }
  return std::nullopt;
}

compile::Words Repository::include_flags() const {
  return {"-I",         root_ / "common/inc",         "-idirafter", root_,
          "-idirafter", root_ / "common/inc/op_host", "-idirafter", project_.parent_path()};
}

void Repository::add_neighbours(KernelBuild& build) const {
  // Of two operators of one name, the one in the project's own group counts.
  std::vector<std::filesystem::path> groups = folders_in(root_);
  groups.insert(groups.begin(), project_.parent_path());
  std::map<std::string, std::filesystem::path> kernels = {{"inc", root_ / "common/inc/op_kernel"}};
  for (const std::filesystem::path& group : groups) {
    for (const std::filesystem::path& folder : folders_in(group)) {
      std::error_code unreadable;
      if (std::filesystem::is_directory(folder / "op_kernel", unreadable))
        kernels.emplace(folder.filename(), folder / "op_kernel");
    }
  }
  const std::filesystem::path place = "/ascemu-kernels";
  nlohmann::json roots;
  for (const auto& [name, folder] : kernels) {
    roots.push_back({{"type", "directory-remap"}, {"name", place / name}, {"external-contents", folder}});
  }
  // Two empty folders to climb out of, with "../" or "../../".
  for (const char* start : {"-", "-/-"}) {
    roots.push_back({{"type", "directory"}, {"name", place / start}, {"contents", nlohmann::json::array()}});
    compile::append(build.flags, {"-iquote", place / start});
  }
  build.overlay =
      nlohmann::json{{"version", 0}, {"roots", roots}}.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace ascemu::op
