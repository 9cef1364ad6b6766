#include "emu/compile/source_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "emu/base/files.h"
#include "emu/compile/cache.h"
#include "emu/compile/card_assembly.h"
#include "emu/compile/declarations.h"
#include "emu/compile/gm_tables.h"
#include "emu/compile/toolchain.h"

namespace ascemu::compile {
namespace {

bool is_shim_header(const std::filesystem::path& canonical_file) {
  static const std::string shim = std::filesystem::weakly_canonical(toolchain().headers / "isa") / "";
  return canonical_file.native().starts_with(shim);
}

using Vocabulary = std::unordered_set<std::string_view>;

// Our headers and the system's read some macros, and ## may paste a name together from any words.
bool may_name(const Vocabulary& words, std::string_view macro) {
  if (macro.starts_with('_') || macro.starts_with("ASCE") || macro == "NDEBUG") return true;
  std::vector<size_t> ends = {0};
  for (size_t end = 1; end <= macro.size(); ++end) {
    const auto leads_here = [&](size_t begin) { return words.contains(macro.substr(begin, end - begin)); };
    if (std::ranges::any_of(ends, leads_here)) ends.push_back(end);
  }
  return ends.back() == macro.size();
}

}  // namespace

bool is_folder_flag(std::string_view flag) {
  return flag == "-I" || flag == "-iquote" || flag == "-isystem" || flag == "-idirafter";
}

std::string macro_name(const std::string& definition) { return definition.substr(0, definition.find_first_of("=(")); }

SourceSet::SourceSet(const Invocation& invocation, const std::filesystem::path& source) : invocation_(invocation) {
  add(source);
  for (const std::string& header : invocation.forced_headers) add_included({header, true}, ".");
}

void SourceSet::add(const std::filesystem::path& file) {
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(file);
  if (files_.contains(canonical) || (!files_.empty() && is_shim_header(canonical))) return;
  const SourceText& text = files_.emplace(canonical, read_file(file)).first->second;
  for (const Include& include : text.includes()) add_included(include, file.parent_path());
}

// Takes the candidate of every folder, not just the first, which spares us the preprocessor's rules of precedence.
void SourceSet::add_included(const Include& include, const std::filesystem::path& beside) {
  const auto look_in = [&](const std::filesystem::path& folder) {
    std::error_code unreadable;
    const bool is_there = std::filesystem::is_regular_file(folder / include.name, unreadable);
    if (is_there) add(folder / include.name);
    return is_there;
  };
  const bool is_beside = include.quoted && look_in(beside);
  if (is_beside || !included_names_.insert(include.name).second) return;
  for (const std::filesystem::path& folder : invocation_.header_folders) {
    if (look_in(folder)) used_folders_.insert(folder);
  }
}

bool SourceSet::includes(std::string_view header) const { return included_names_.contains(header); }

std::set<std::string> SourceSet::macros_set() const {
  std::set<std::string> names;
  for (const auto& [path, text] : files_) names.merge(text.macros_set());
  return names;
}

Words SourceSet::flags_that_matter() const {
  const Words& flags = invocation_.flags;
  if (std::ranges::any_of(files_, [](auto& file) { return file.second.has_computed_include(); })) return flags;
  Vocabulary words;
  for (const auto& [path, text] : files_) {
    for (const std::string_view word : words_in(text.code())) words.insert(word);
  }
  for (const std::string_view flag : flags) {
    for (const std::string_view word : words_in(flag.substr(std::min(flag.find('='), flag.size())))) words.insert(word);
  }
  Words kept;
  for (size_t i = 0; i < flags.size(); ++i) {
    const bool is_idle = i + 1 < flags.size() &&
                         (is_folder_flag(flags[i]) ? !used_folders_.contains(flags[i + 1])
                                                   : flags[i] == "-D" && !may_name(words, macro_name(flags[i + 1])));
    if (is_idle) {
      ++i;
    } else {
      kept.push_back(flags[i]);
    }
  }
  return kept;
}

size_t SourceSet::rewritten_files() const {
  return std::count_if(files_.begin(), files_.end(),
                       [](const auto& file) { return file.second.rewritten() != file.second.text(); });
}

bool SourceSet::add_headers(const Words& headers) {
  const size_t before = rewritten_files();
  for (const std::string& header : headers) add(header);
  return rewritten_files() != before;
}

bool SourceSet::defer_missing_members(const std::string& errors, const Words& headers) {
  constexpr std::string_view kLead = "no member named '";
  if (errors.find(kLead) == errors.npos) return false;
  const bool has_new_rewriting = add_headers(headers);
  const size_t before = deferred_members_.size();
  for (size_t at = 0; (at = errors.find(kLead, at)) != errors.npos;) {
    at += kLead.size();
    const std::string use = "this->" + errors.substr(at, errors.find('\'', at) - at);
    if (mentions_any({use})) deferred_members_.insert(use);
  }
  return has_new_rewriting || deferred_members_.size() != before;
}

bool SourceSet::mentions_any(std::initializer_list<std::string_view> codes) const {
  return std::any_of(files_.begin(), files_.end(), [codes](const auto& file) {
    return std::any_of(codes.begin(), codes.end(), [&file](auto code) { return file.second.mentions(code); });
  });
}

std::string SourceSet::fingerprint() const {
  Words parts;
  for (const auto& [path, text] : files_) append(parts, {path, text.text()});
  return digest(parts);
}

Words SourceSet::write_rewritten(const std::filesystem::path& folder) const {
  Words flags;
  const bool moves_tables = !invocation_.keeps_launches && std::ranges::any_of(files_, [](const auto& file) {
    return declares_gm_table(file.second);
  });
  std::vector<const SourceText*> texts;
  texts.reserve(files_.size());
  for (const auto& [path, text] : files_) texts.push_back(&text);
  const Twins twins = find_twins(texts);
  for (const auto& [path, text] : files_) {
    std::string rewritten = with_declarations_marked(text, twins);
    const bool keeps = invocation_.keeps_launches;
    rewritten = rewritten == text.text() ? text.rewritten(keeps) : SourceText(rewritten).rewritten(keeps);
    if (text.mentions("asm")) rewritten = with_card_assembly_lowered(SourceText(rewritten));
    if (moves_tables) rewritten = with_gm_tables_moved(SourceText(rewritten));
    for (const std::string& use : deferred_members_) {
      for (size_t at = 0; (at = rewritten.find(use, at)) != rewritten.npos; ++at) {
        const size_t end = at + use.size();
        // The type of this sum is not known before the instantiation.
        if (words_in(rewritten.substr(end, 1)).empty()) rewritten.replace(at, std::strlen("this"), "(this + 0)");
      }
    }
    if (rewritten == text.text()) continue;
    const std::string name = folder / std::to_string(flags.size());
    write_file(name + ".rewritten", rewritten);
    // Clang splits the pair at the first semicolon, and knows a file by its inode under any name.
    std::filesystem::remove(name + ".original");
    std::filesystem::create_symlink(path, name + ".original");
    append(flags, {"-Xclang", "-remap-file", "-Xclang", fmt::format("{0}.original;{0}.rewritten", name)});
  }
  return flags;
}

}  // namespace ascemu::compile
