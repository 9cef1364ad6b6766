#include "emu/op/project.h"

#include <algorithm>
#include <set>

#include "emu/base/files.h"
#include "emu/compile/source_text.h"
#include "emu/compile/toolchain.h"
#include "emu/op/host_sources.h"

namespace ascemu::op {
namespace {

namespace fs = std::filesystem;

bool file_mentions(const fs::path& file, std::string_view code) {
  return compile::SourceText(read_file(file)).mentions(code);
}

fs::path existing_folder(const fs::path& folder) {
  if (!fs::is_directory(folder)) refuse("{} is not a folder", folder.string());
  return fs::canonical(folder);
}

void add_sources_in(const fs::path& folder, std::vector<fs::path>& sources) {
  std::ranges::copy_if(code_files_in(folder), std::back_inserter(sources), is_source);
}

// Its own or, if it has none, those of the headers that it includes.
std::vector<compile::KernelText> kernels_of(const fs::path& source) {
  std::string code = read_file(source);
  // The common headers of the vendor's repositories define this as a kernel's qualifiers.
  constexpr std::string_view kQualifiers = "\nKERNEL_API ";
  if (const size_t at = code.find(kQualifiers); at != std::string::npos)
    code.replace(at, kQualifiers.size(), "\n__global__ ");
  const compile::SourceText text(std::move(code));
  std::vector<compile::KernelText> kernels = text.kernels();
  if (!kernels.empty()) return kernels;
  for (const compile::Include& include : text.includes()) {
    const fs::path header = source.parent_path() / include.name;
    if (is_source(header) || !fs::is_regular_file(header)) continue;
    std::ranges::move(compile::SourceText(read_file(header)).kernels(), std::back_inserter(kernels));
  }
  return kernels;
}

// The folder of host code that a CMake file gives a generation, which may be named for another; or empty.
std::string tiling_folder_for(const CmakeReader& cmake, const Generation& generation) {
  const compile::Words chips = cmake.variable("SUPPORT_COMPUTE_UNIT"), folders = cmake.variable("SUPPORT_TILING_DIR");
  for (size_t i = 0; chips.size() == folders.size() && i < chips.size(); ++i) {
    if (names_generation(chips[i], generation)) return folders[i];
  }
  return "";
}

}  // namespace

std::string tiling_struct_named_in(const fs::path& file) {
  const compile::SourceText text(read_file(file));
  for (const char* macro :
       {"REGISTER_TILING_DEFAULT", "GET_TILING_DATA_WITH_STRUCT", "GET_TILING_DATA_PTR_WITH_STRUCT"}) {
    if (const std::vector<std::string> arguments = text.first_arguments_of(macro); !arguments.empty())
      return arguments[0];
  }
  return "";
}

Project::Project(const fs::path& folder, const Generation& generation)
    : folder_(existing_folder(folder)),
      generation_(generation),
      repository_(Repository::around(folder_, generation)),
      companions_(folder_) {
  CmakeReader cmake = repository_ ? repository_->cmake() : CmakeReader(folder_, generation);
  cmake_calls_ = read_operator_cmake(cmake, folder_);
  tiling_folder_ = tiling_folder_for(cmake, generation);
  const bool flat = !fs::is_directory(folder_ / "op_host");
  host_folder_ = flat ? folder_ : folder_ / "op_host";
  kernel_folder_ = flat ? folder_ : folder_ / "op_kernel";
  kernel_files_ = code_files_in(kernel_folder_);
  std::erase_if(kernel_files_, [this](const fs::path& file) { return is_for_another_chip(file); });
  for (const fs::path& file : code_files_in(host_folder_)) {
    if (!is_source(file) || is_for_another_chip(file)) continue;
    const compile::SourceText text(read_file(file));
    const bool has_registration = text.mentions("OP_ADD") || text.mentions("IMPL_OP") || text.mentions("REGISTER_");
    if (flat && !text.mentions("OP_ADD") && !text.mentions("IMPL_OP")) continue;
    compile::append(op_types_, text.first_arguments_of("OP_ADD"));
    if (text.mentions("OP_ADD") || is_in_build(file)) {
      host_sources_.push_back(file);
    } else if (has_registration) {
      doubtful_sources_.push_back(file);
    }
  }
  if (host_sources_.empty()) {
    refuse("{} is not an operator project: no C++ file in it or in its op_host folder defines one", folder.string());
  }
  std::ranges::stable_partition(host_sources_, [this](const fs::path& file) { return !is_for_this_chip(file); });
  add_key_declaration();
  choose_toolkit_release();
}

// From release 9.1 on, matmul kernels include the Blaze library of ops-tensor. They keep their code for 9.0.
void Project::choose_toolkit_release() {
  bool tests_release = false;
  std::string lacking;
  for (const fs::path& file : kernel_files_) {
    const std::string text = read_file(file);
    tests_release |= text.find("ASC_DEVKIT_MINOR") != text.npos;
    if (text.find("blaze/") == text.npos) continue;
    for (const compile::Include& include : compile::SourceText(text).includes()) {
      const auto has_it = [&](const fs::path& folder) { return fs::exists(folder / include.name); };
      if (include.name.starts_with("blaze/") && std::ranges::none_of(companions_.header_folders(), has_it)) {
        lacking = include.name;
      }
    }
  }
  if (!tests_release || lacking.empty()) return;
  definitions_.emplace_back("-DASCEMU_TOOLKIT_MINOR=0");
  fmt::print(stderr, "ascemu: note: no ops-tensor beside the repository has {}, so this is built as for toolkit 9.0\n",
             lacking);
}

// The repositories' add_modules_sources takes files by their names. Other builds take all, but old prototypes linger.
bool Project::is_in_build(const fs::path& file) const {
  const std::string name = file.lexically_relative(host_folder_);
  bool takes_by_name = false;
  for (const auto& [cmake_file, call] : cmake_calls_) {
    const auto is_this = [&](const std::string& word) { return fs::path(word).filename() == file.filename(); };
    if (std::ranges::any_of(call.arguments, is_this)) return true;
    takes_by_name |= call.command.find("modules_sources") != std::string::npos;
  }
  const auto has = [&name](const char* part) { return name.find(part) != name.npos; };
  return takes_by_name ? has("_def") || has("_infershape") || has("_tiling")
                       : !file.stem().native().ends_with("_proto");
}

std::vector<fs::path> Project::nearby_sources(const std::set<std::string>& headers_read) const {
  std::vector<fs::path> folders = {host_folder_};
  const auto add = [&folders](const fs::path& folder) {
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  };
  constexpr std::string_view kHostFolder = "/op_host/";
  for (const std::string& header : headers_read) {
    const std::string path = fs::path(header).lexically_normal();
    if (path.starts_with(compile::toolchain().headers.native())) continue;
    if (const size_t at = path.rfind(kHostFolder); at != path.npos) add(path.substr(0, at + kHostFolder.size() - 1));
  }
  if (repository_) {
    for (const fs::path& folder : repository_->dependencies()) add(folder / "op_host");
    std::ranges::for_each(repository_->shared_source_folders(), add);
  }
  std::ranges::for_each(companions_.source_folders(), add);
  std::vector<fs::path> sources = {compile::toolchain().headers / "isa/host/legacy_library.h"};
  for (const fs::path& folder : folders) add_sources_in(folder, sources);
  std::ranges::stable_partition(sources, [this](const fs::path& file) { return !is_for_another_chip(file); });
  return sources;
}

std::vector<fs::path> Project::distant_sources() const {
  std::vector<fs::path> sources;
  if (!repository_) return sources;
  for (const fs::path& folder : repository_->operators()) add_sources_in(folder / "op_host", sources);
  return sources;
}

// Host code that sets its key as a plain number need not include the declaration of the kernel's template parameters.
void Project::add_key_declaration() {
  for (const fs::path& file : code_files_in(host_folder_)) {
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

compile::Words Project::include_flags() const {
  compile::Words flags = {"-iquote", host_folder_, "-iquote", kernel_folder_};
  // Last, or the project's op_host/tiling_base.h would hide the repository's from the code of other operators.
  compile::append(flags, {"-idirafter", folder_});
  if (repository_) compile::append(flags, repository_->include_flags());
  for (const auto& [file, call] : cmake_calls_) {
    for (const fs::path& folder : host_header_folders(call)) compile::append(flags, {"-idirafter", folder});
  }
  for (const fs::path& folder : companions_.header_folders()) compile::append(flags, {"-idirafter", folder});
  return flags;
}

compile::Words Project::host_flags() const {
  compile::Words flags = include_flags();
  compile::append(flags, definitions_);
  if (repository_) compile::append(flags, repository_->host_definitions());
  for (const auto& [file, call] : cmake_calls_) compile::append(flags, host_definitions_in(call));
  return flags;
}

bool Project::host_code_mentions(std::string_view code) const {
  return std::ranges::any_of(host_sources_, [code](const fs::path& file) { return file_mentions(file, code); });
}

bool Project::kernel_defines_struct(const std::string& name) const {
  return std::ranges::any_of(kernel_files_, [&name](const fs::path& file) {
    const std::string text = read_file(file);
    if (text.find(name) == text.npos) return false;
    const compile::SourceText source(text);
    const std::vector<std::string_view> words = compile::words_in(source.code());
    return std::ranges::adjacent_find(words, [&name](std::string_view first, std::string_view second) {
             return second == name && (first == "struct" || first == "class");
           }) != words.end();
  });
}

Project::Entry Project::find_entry(const Entry& wanted) const {
  const std::string& kernel = wanted.kernel;
  std::vector<Entry> entries;
  for (const fs::path& file : kernel_files_) {
    if (!is_source(file)) continue;
    for (const compile::KernelText& found : kernels_of(file)) entries.push_back({file, found.name, found.is_template});
  }
  // A file may hold a template for one chip and a plain kernel for another, under #if.
  const bool wants_template = wanted.is_template && std::ranges::any_of(kernel_files_, [](const fs::path& file) {
                                return read_file(file).find("ASCENDC_TPL_ARGS_DECL") != std::string::npos;
                              });
  const auto merit = [&](const Entry& entry) {
    const std::string stem = entry.file.stem();
    // Only the 950's kernels have this ending.
    const bool suits_chip = stem.ends_with("_apt") == names_generation("arch35", generation_);
    // Under #ifdef, a file may also have a plain kernel for its unit tests.
    return std::tuple(folded(entry.kernel) == folded(kernel), entry.file == kernel_folder_ / wanted.file,
                      is_for_this_chip(entry.file), stem == wanted.file, suits_chip,
                      entry.file.parent_path() == kernel_folder_, entry.is_template == wants_template);
  };
  const auto best = std::ranges::max_element(entries, {}, merit);
  // The older chips' kernel would run with this one's tiling.
  if (best != entries.end() && wanted.file.native().ends_with("_apt") &&
      !best->file.stem().native().ends_with("_apt") && !is_for_this_chip(best->file)) {
    refuse("the definition names the kernel file {} for {}, and {} has none", wanted.file.string(), generation_.name,
           kernel_folder_.string());
  }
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
  settings.definitions = definitions_;
  if (repository_ && fs::is_regular_file(repository_->settings_table())) {
    settings.read_table(repository_->settings_table(), op_type, generation_);
  }
  for (const auto& [file, call] : cmake_calls_) settings.read_call(call, file, op_type, generation_);
  const auto tests_mode = [](const fs::path& file) { return file_mentions(file, "defined(HIGH_PERFORMANCE)"); };
  if (std::ranges::any_of(kernel_files_, tests_mode)) settings.definitions.emplace_back("-DASCEMU_HAS_IMPL_MODES");
  return settings;
}

}  // namespace ascemu::op
