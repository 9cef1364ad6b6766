#include "emu/op/cases/subject.h"

#include <algorithm>
#include <set>

#include "emu/base/files.h"
#include "emu/compile/invocation.h"
#include "emu/compile/source_text.h"
#include "emu/op/chip_names.h"
#include "emu/op/words.h"

namespace ascemu::op {
namespace {

namespace fs = std::filesystem;

std::vector<fs::directory_entry> sorted_entries(const fs::path& folder) {
  std::vector<fs::directory_entry> entries(
      fs::directory_iterator(folder, fs::directory_options::skip_permission_denied), {});
  std::erase_if(entries, [](const fs::directory_entry& it) { return it.path().filename().native().starts_with('.'); });
  std::ranges::sort(entries);
  return entries;
}

bool is_subfolder(const fs::directory_entry& entry) { return !entry.is_symlink() && entry.is_directory(); }

// What the files of a folder say about the operators that they define.
struct Definitions {
  std::set<std::string> types;
  std::set<std::string> socs;
  bool has_kernel = false;

  void read(const fs::path& folder, bool with_subfolders) {
    for (const fs::directory_entry& entry : sorted_entries(folder)) {
      const compile::Language language = compile::language_of(entry.path());
      if (is_subfolder(entry)) {
        if (with_subfolders && entry.path().filename() != "tests") read(entry.path(), true);
      } else if ((language == compile::Language::Cxx || language == compile::Language::Asc) &&
                 entry.is_regular_file()) {
        read_text(read_file(entry.path()));
      }
    }
  }

  void read_text(const std::string& text) {
    has_kernel |= text.find("__global__") != text.npos;
    if (text.find("OP_ADD") == text.npos && text.find("REGISTER_OP_AICORE_CONFIG") == text.npos) return;
    const compile::SourceText source(text);
    for (const std::string& type : source.first_arguments_of("OP_ADD")) types.insert(type);
    // The name may reach AddConfig through a variable or a macro, so any line of code counts.
    for (const std::string& line : split(text, "\n")) {
      const std::vector<std::string> words = split(line.substr(0, line.find("//")), " \t\r\"(){},;");
      if (words.empty() || words[0].starts_with('*') || words[0].starts_with("/*")) continue;
      for (const std::string& word : words) {
        if (word.starts_with("ascend") || word.starts_with("kirin")) socs.insert(word);
      }
    }
  }
};

void add_subjects(const fs::path& folder, const Definitions& found, const std::vector<const Chip*>& chips,
                  std::vector<Subject>& subjects) {
  std::vector<const Chip*> candidates = chips;
  if (chips.empty()) {
    for (const Generation* generation : kGenerations) candidates.push_back(default_chip_of(generation->name));
  }
  if (found.socs.empty()) {
    if (chips.empty()) candidates.resize(1);
  } else {
    std::erase_if(candidates, [&](const Chip* chip) {
      return std::ranges::none_of(found.socs, [&](auto& soc) { return names_generation(soc, chip->generation); });
    });
  }
  if (candidates.empty() && chips.empty()) candidates.push_back(nullptr);
  for (const std::string& type : found.types) {
    for (const Chip* chip : candidates) subjects.push_back({folder, type, found.types.size() > 1, chip});
  }
}

void search_folder(const fs::path& folder, const std::vector<const Chip*>& chips, std::set<fs::path>& seen,
                   std::vector<Subject>& subjects) {
  if (!seen.insert(fs::canonical(folder)).second) return;
  Definitions found;
  if (fs::is_directory(folder / "op_host")) {
    if (fs::is_directory(folder / "op_kernel")) found.read(folder / "op_host", true);
  } else {
    found.read(folder, false);
    if (!found.has_kernel) found.types.clear();
  }
  if (!found.types.empty()) return add_subjects(folder, found, chips, subjects);
  constexpr std::string_view kWithoutOperators[] = {"op_host", "op_kernel", "op_api", "op_graph",   "tests",
                                                    "build",   "build_out", "docs",   "third_party"};
  for (const fs::directory_entry& entry : sorted_entries(folder)) {
    if (is_subfolder(entry) && std::ranges::count(kWithoutOperators, entry.path().filename().native()) == 0) {
      search_folder(entry.path().lexically_normal(), chips, seen, subjects);
    }
  }
}

}  // namespace

std::string Subject::name() const { return has_siblings ? op_type : fs::canonical(folder).filename().string(); }

std::vector<fs::path> Subject::test_files(const std::function<bool(const fs::path&)>& wanted) const {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder / "tests")) return files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "tests")) {
    if (entry.is_regular_file() && wanted(entry.path())) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

bool Subject::suits(const fs::path& file) const {
  return std::ranges::all_of(chips_named_by(file.lexically_relative(folder)),
                             [this](const std::string& name) { return names_generation(name, chip->generation); });
}

std::vector<Subject> find_subjects(const std::vector<fs::path>& paths, const std::vector<const Chip*>& chips) {
  std::vector<Subject> subjects;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) refuse("{} is not a folder", path.string());
    search_folder(path, chips, seen, subjects);
  }
  return subjects;
}

}  // namespace ascemu::op
