#include "emu/op/repository.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "emu/compile/toolchain.h"

namespace ascemu::op {
namespace {

bool is_folder(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::filesystem::is_directory(path, unreadable);
}

std::vector<std::filesystem::path> entries_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    if (!entry.path().filename().native().starts_with('.')) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

void add_folder(Repository::Folders& folders, const std::filesystem::path& folder) {
  if (!is_folder(folder)) return;
  const std::filesystem::path whole = std::filesystem::canonical(folder);
  if (std::ranges::count(folders, whole) == 0) folders.push_back(whole);
}

bool has_target(const CmakeCall& call, std::initializer_list<std::string_view> endings) {
  return !call.arguments.empty() &&
         std::ranges::any_of(endings, [&](std::string_view ending) { return call.arguments[0].ends_with(ending); });
}

compile::Words dependencies_in(const CmakeCall& call) {
  if (call.command == "add_dependent_ops") return call.arguments;
  if (call.command == "set" && has_target(call, {"_depends"})) return call.after(call.arguments[0]);
  return call.after("DEPENDENCIES");
}

}  // namespace

std::vector<std::pair<std::filesystem::path, CmakeCall>> read_operator_cmake(CmakeReader& cmake,
                                                                             const std::filesystem::path& folder) {
  std::vector<std::pair<std::filesystem::path, CmakeCall>> calls;
  for (const std::filesystem::path& part : {folder, folder / "op_host", folder / "op_kernel"}) {
    const std::filesystem::path file = part / "CMakeLists.txt";
    for (CmakeCall& call : cmake.read(file, part)) calls.emplace_back(file, std::move(call));
  }
  return calls;
}

std::vector<std::filesystem::path> host_header_folders(const CmakeCall& call) {
  std::vector<std::filesystem::path> folders;
  if (call.command != "target_include_directories") return folders;
  if (!has_target(call, {"tiling_obj", "tiling_headers", "optiling", "infer_obj"})) return folders;
  for (const std::string& word : call.arguments) {
    if (word.starts_with('/')) add_folder(folders, word);
  }
  return folders;
}

compile::Words host_definitions_in(const CmakeCall& call) {
  compile::Words flags;
  if (call.command != "target_compile_definitions" || !has_target(call, {"tiling_obj", "tiling_headers", "optiling"}))
    return flags;
  for (const std::string& word : std::span(call.arguments).subspan(1)) {
    // Names that begin with an underscore choose the standard library's ABI, which must be ours.
    const bool is_ours = word.starts_with('_') || word.starts_with("-D_");
    if (is_ours || word == "PRIVATE" || word == "PUBLIC" || word == "INTERFACE" || word.find('$') != word.npos)
      continue;
    flags.push_back(word.starts_with("-D") ? word : "-D" + word);
  }
  return flags;
}

std::optional<Repository> Repository::around(const std::filesystem::path& project, const Generation& generation) {
  // A group of operators may have a `common` of its own, but not the build's scripts.
  for (const char* also : {"cmake", "."}) {
    for (std::filesystem::path root = project; root.has_relative_path(); root = root.parent_path()) {
      const bool has_headers = is_folder(root / "common/inc") || is_folder(root / "common/include");
      if (has_headers && is_folder(root / also)) return Repository(root, project, generation);
    }
  }
  return std::nullopt;
}

Repository::Repository(std::filesystem::path root, std::filesystem::path project, const Generation& generation)
    : root_(std::move(root)), project_(std::move(project)), cmake_(root_, generation) {
  for (const char* usual : {"common/inc", "common/include"}) add_folder(header_folders_, root_ / usual);
  std::vector<std::filesystem::path> files = {root_ / "CMakeLists.txt", root_ / "cmake/variables.cmake"};
  std::ranges::copy(entries_in(root_ / "cmake"), std::back_inserter(files));
  files.insert(files.end(), {root_ / "common/CMakeLists.txt", root_ / "utils/CMakeLists.txt"});
  for (const std::filesystem::path& file : files) {
    const bool is_included = file.extension() == ".cmake";
    if (!is_included && file.filename() != "CMakeLists.txt") continue;
    for (const CmakeCall& call : cmake_.read(file, is_included ? root_ : file.parent_path())) {
      for (const std::filesystem::path& folder : host_header_folders(call)) {
        // The others are those of an installed toolkit.
        if (folder.native().starts_with((root_ / "").native())) add_folder(header_folders_, folder);
      }
      compile::append(host_definitions_, host_definitions_in(call));
    }
  }
  find_dependencies();
}

Repository::Folders Repository::groups() const {
  Folders groups = {project_.parent_path()};
  for (const std::filesystem::path& entry : entries_in(root_)) add_folder(groups, entry);
  return groups;
}

void Repository::find_dependencies() {
  Folders places = groups();
  places.push_back(root_);
  Folders found = {project_};
  for (size_t i = 0; i < found.size(); ++i) {
    CmakeReader reader = cmake_;
    for (const auto& [file, call] : read_operator_cmake(reader, found[i])) {
      for (const std::string& name : dependencies_in(call)) {
        const auto place = std::ranges::find_if(places, [&](auto& group) { return is_folder(group / name); });
        if (place != places.end()) add_folder(found, *place / name);
      }
    }
  }
  dependencies_.assign(found.begin() + 1, found.end());
}

compile::Words Repository::include_flags() const {
  compile::Words flags;
  for (const std::filesystem::path& folder : header_folders_) compile::append(flags, {"-I", folder});
  Folders last;
  for (const auto& folder : {root_, root_ / "common/inc/op_host", project_.parent_path()}) add_folder(last, folder);
  for (const std::filesystem::path& folder : dependencies_) add_folder(last, folder / "op_host");
  for (const std::filesystem::path& folder : last) compile::append(flags, {"-idirafter", folder});
  return flags;
}

Repository::Folders Repository::shared_source_folders() const {
  Folders folders;
  for (const char* name : {"common/src", "common/stub/op_tiling", "utils/src"}) add_folder(folders, root_ / name);
  for (const std::filesystem::path& group : groups()) {
    for (const char* name : {"common/op_host", "common/src"}) add_folder(folders, group / name);
  }
  return folders;
}

Repository::Folders Repository::operators() const {
  Folders folders;
  for (const std::filesystem::path& group : groups()) std::ranges::copy(entries_in(group), std::back_inserter(folders));
  return folders;
}

void Repository::add_neighbours(KernelBuild& build) const {
  // Of two operators of one name, the one in the project's own group counts.
  std::map<std::string, std::filesystem::path> kernels = {{"inc", root_ / "common/inc/op_kernel"}};
  for (const std::filesystem::path& folder : operators()) {
    if (is_folder(folder / "op_kernel")) kernels.emplace(folder.filename(), folder / "op_kernel");
  }
  // All of these are copied into one folder called `common`, which is also searched.
  Folders common;
  for (const char* name : {"common/include/kernel", "common/include/op_kernel", "utils/inc/kernel"}) {
    add_folder(common, root_ / name);
  }
  for (const std::filesystem::path& group : groups()) {
    for (const char* name : {"common/op_kernel", "common"}) add_folder(common, group / name);
  }
  nlohmann::json roots;
  const auto add_place = [&](const std::filesystem::path& place, const auto& names) {
    for (const auto& [name, folder] : names) {
      roots.push_back({{"type", "directory-remap"}, {"name", place / name}, {"external-contents", folder}});
    }
    // Empty folders to climb out of, with "../" and so on.
    for (const char* start : {"-", "-/-", "-/-/-", "-/-/-/-", "-/-/-/-/-"}) {
      roots.push_back({{"type", "directory"}, {"name", place / start}, {"contents", nlohmann::json::array()}});
      compile::append(build.flags, {"-iquote", place / start});
    }
  };
  add_place("/ascemu-kernels", kernels);
  for (size_t i = 0; i < common.size(); ++i) {
    add_place(fmt::format("/ascemu-common-{}", i), decltype(kernels){{"common", common[i]}});
    compile::append(build.flags, {"-idirafter", common[i]});
  }
  for (const std::filesystem::path& folder : dependencies_) {
    compile::append(build.flags, {"-idirafter", folder / "op_kernel"});
  }
  build.overlay =
      nlohmann::json{{"version", 0}, {"roots", roots}}.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace ascemu::op
