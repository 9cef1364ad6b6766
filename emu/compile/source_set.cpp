#include "emu/compile/source_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/base/files.h"
#include "emu/compile/cache.h"
#include "emu/compile/toolchain.h"

namespace ascemu::compile {
namespace {

bool is_shim_header(const std::filesystem::path& canonical_file) {
  static const std::string shim = std::filesystem::weakly_canonical(toolchain().headers / "isa") / "";
  return canonical_file.native().starts_with(shim);
}

}  // namespace

SourceSet::SourceSet(const Invocation& invocation, const std::filesystem::path& source) : invocation_(invocation) {
  add(source);
  for (const std::string& header : invocation.forced_headers) add_included({header, true}, ".");
}

void SourceSet::add(const std::filesystem::path& file) {
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(file);
  if (files_.contains(canonical) || is_shim_header(canonical)) return;
  const SourceText& text = files_.emplace(canonical, read_file(file)).first->second;
  for (const Include& include : text.includes()) add_included(include, file.parent_path());
}

// Takes every candidate, not just the first, which spares us the preprocessor's rules of precedence.
void SourceSet::add_included(const Include& include, const std::filesystem::path& beside) {
  const auto look_in = [&](const std::filesystem::path& folder) {
    std::error_code unreadable;
    if (std::filesystem::is_regular_file(folder / include.name, unreadable)) add(folder / include.name);
  };
  if (include.quoted) look_in(beside);
  std::for_each(invocation_.header_folders.begin(), invocation_.header_folders.end(), look_in);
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
  for (const auto& [path, text] : files_) {
    const std::string rewritten = text.rewritten(invocation_.keeps_launches);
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
