#include "emu/op/project.h"

#include <algorithm>
#include <set>

#include "emu/base/files.h"
#include "emu/compile/source_text.h"

namespace ascemu::op {
namespace {

namespace fs = std::filesystem;

bool is_source(const fs::path& file) {
  const compile::Language language = compile::language_of(file);
  return language == compile::Language::Cxx || language == compile::Language::Asc;
}

bool file_mentions(const fs::path& file, std::string_view code) {
  return compile::SourceText(read_file(file)).mentions(code);
}

bool is_chip_name(const std::string& word) {
  const auto numbered = [&](std::string_view prefix) {
    return word.starts_with(prefix) && std::isdigit(static_cast<unsigned char>(word[prefix.size()])) != 0;
  };
  return numbered("arch") || numbered("ascend");
}

// The chips that a path names, in a folder or at the end of the file's name.
std::vector<std::string> chips_named_by(const fs::path& relative) {
  std::vector<std::string> words = split(relative.parent_path().native(), "/");
  const std::string stem = relative.stem();
  words.push_back(stem.substr(stem.rfind('_') + 1));
  std::erase_if(words, [](const std::string& word) { return !is_chip_name(word); });
  return words;
}

}  // namespace

std::string folded(std::string name) {
  std::erase(name, '_');
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return name;
}

bool names_generation(const std::string& name, const Generation& generation) {
  // The 910B's folder was called arch32 at first.
  if (name == "arch32") return names_generation("arch22", generation);
  if (name.starts_with("arch")) return name == fmt::format("arch{}", generation.npu_arch / 100);
  const Chip* chip = find_chip(name.c_str());
  return chip != nullptr && chip->generation.arch == generation.arch;
}

std::string tiling_struct_named_in(const fs::path& file) {
  const compile::SourceText text(read_file(file));
  for (const char* macro :
       {"REGISTER_TILING_DEFAULT", "GET_TILING_DATA_WITH_STRUCT", "GET_TILING_DATA_PTR_WITH_STRUCT"}) {
    if (const std::vector<std::string> arguments = text.first_arguments_of(macro); !arguments.empty())
      return arguments[0];
  }
  return "";
}

Project::Project(const fs::path& folder, const Generation& generation) : folder_(folder), generation_(generation) {
  if (!fs::is_directory(folder)) refuse("{} is not a folder", folder.string());
  repository_ = Repository::around(folder);
  tiling_folder_ = tiling_folder_for(folder / "CMakeLists.txt", generation);
  const bool flat = !fs::is_directory(folder / "op_host");
  host_folder_ = flat ? folder : folder / "op_host";
  kernel_folder_ = flat ? folder : folder / "op_kernel";
  kernel_files_ = files_in(kernel_folder_);
  std::erase_if(kernel_files_, [this](const fs::path& file) { return is_for_another_chip(file); });
  for (const fs::path& file : files_in(host_folder_)) {
    if (!is_source(file) || file.filename().string().starts_with("aclnn_")) continue;
    if (flat && !file_mentions(file, "OP_ADD") && !file_mentions(file, "IMPL_OP")) continue;
    (is_for_another_chip(file) ? other_chips_sources_ : host_sources_).push_back(file);
  }
  if (host_sources_.empty()) {
    refuse("{} is not an operator project: no C++ file in it or in its op_host folder defines one", folder.string());
  }
  std::ranges::stable_partition(host_sources_, [this](const fs::path& file) { return !is_for_this_chip(file); });
  add_key_declaration();
}

// Host code that sets its key as a plain number need not include the declaration of the kernel's template parameters.
void Project::add_key_declaration() {
  for (const fs::path& file : files_in(host_folder_)) {
    if (is_for_another_chip(file)) continue;
    if (file_mentions(file, "GET_TPL_TILING_KEY") || file_mentions(file, "ASCENDC_TPL_SEL_PARAM")) return;
  }
  const auto header = std::ranges::find_if(kernel_files_, [](const fs::path& file) {
    return !is_source(file) && file_mentions(file, "ASCENDC_TPL_ARGS_DECL") && !file_mentions(file, "__aicore__");
  });
  if (header != kernel_files_.end()) host_sources_.push_back(*header);
}

bool Project::is_for_another_chip(const fs::path& file) const {
  return !std::ranges::all_of(chips_named_by(file.lexically_relative(folder_)), [&](auto& chip) {
    return chip == tiling_folder_ || names_generation(chip, generation_);
  });
}

bool Project::is_for_this_chip(const fs::path& file) const {
  return !chips_named_by(file.lexically_relative(folder_)).empty();
}

std::vector<fs::path> Project::files_in(const fs::path& folder) {
  constexpr std::string_view kOtherWork[] = {"op_api", "tests", "examples", "build", "build_out", "framework"};
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    const fs::path& path = entry->path();
    const std::string name = path.filename();
    if (name.starts_with('.') || std::ranges::count(kOtherWork, name) != 0) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() &&
               (is_source(path) || path.extension() == ".h" || path.extension() == ".hpp")) {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
  return files;
}

compile::Words Project::include_flags() const {
  compile::Words flags = {"-iquote", host_folder_, "-iquote", kernel_folder_, "-iquote", folder_};
  if (repository_) compile::append(flags, repository_->include_flags());
  return flags;
}

Project::Entry Project::find_entry(const Entry& wanted) const {
  const std::string& kernel = wanted.kernel;
  std::vector<Entry> entries;
  for (const fs::path& file : kernel_files_) {
    if (!is_source(file)) continue;
    for (const compile::KernelText& found : compile::SourceText(read_file(file)).kernels()) {
      entries.push_back({file, found.name, found.is_template});
    }
  }
  const auto merit = [&](const Entry& entry) {
    const std::string stem = entry.file.stem();
    // Only the 950's kernels have this ending.
    const bool suits_chip = stem.ends_with("_apt") == names_generation("arch35", generation_);
    // Under #ifdef, a file may also have a plain kernel for its unit tests.
    return std::tuple(folded(entry.kernel) == folded(kernel), entry.file == kernel_folder_ / wanted.file,
                      is_for_this_chip(entry.file), stem == wanted.file, suits_chip,
                      entry.file.parent_path() == kernel_folder_, entry.is_template == wanted.is_template);
  };
  const auto best = std::ranges::max_element(entries, {}, merit);
  if (best != entries.end() && (folded(best->kernel) == folded(kernel) || entries.size() == 1)) return *best;
  std::vector<std::string> names;
  std::ranges::transform(entries, std::back_inserter(names), &Entry::kernel);
  if (names.empty())
    refuse("no file in {} defines a __global__ function for {}", kernel_folder_.string(), generation_.name);
  refuse("{} has no kernel called {}; choose one of {} with --kernel", kernel_folder_.string(), kernel,
         fmt::join(names, ", "));
}

BuildSettings Project::build_settings(const std::string& op_type) const {
  BuildSettings settings;
  if (repository_ && fs::is_regular_file(repository_->settings_table())) {
    settings.read_table(repository_->settings_table(), op_type, generation_);
  }
  for (const fs::path& folder : std::set{folder_, host_folder_, kernel_folder_}) {
    settings.read_cmake(folder / "CMakeLists.txt", op_type, generation_);
  }
  const auto tests_mode = [](const fs::path& file) { return file_mentions(file, "defined(HIGH_PERFORMANCE)"); };
  if (std::ranges::any_of(kernel_files_, tests_mode)) settings.definitions.emplace_back("-DASCEMU_HAS_IMPL_MODES");
  return settings;
}

}  // namespace ascemu::op
