#pragma once

#include <filesystem>
#include <map>

#include "emu/compile/invocation.h"
#include "emu/compile/source_text.h"

namespace ascemu::compile {

// -I and its kin.
bool is_folder_flag(std::string_view flag);
// Of what follows -D.
std::string macro_name(const std::string& definition);

// A source file and the user's headers that it may include, found without running the preprocessor.
class SourceSet {
 public:
  SourceSet(const Invocation& invocation, const std::filesystem::path& source);

  // For headers that only the preprocessor could find. Returns true if one of them needs rewriting.
  bool add_headers(const Words& headers);

  // The vendor's compiler looks up `this->name` only when it instantiates a template, so kernels ship with misspellings
  // in branches that they never take. Returns true if the errors name such members that are not yet put off likewise.
  bool defer_missing_members(const std::string& errors, const Words& headers);

  bool mentions_any(std::initializer_list<std::string_view> codes) const;
  bool includes(std::string_view header) const;
  // The names after #define and #undef.
  std::set<std::string> macros_set() const;
  // The invocation's flags, without the folders that hold no header of these files and the macros that they cannot
  // name. The same file then has the same flags in every build that uses it.
  Words flags_that_matter() const;
  // Changes with the contents of these files, and when another file would now be found in the place of one.
  std::string fingerprint() const;
  // Writes the files that need it as standard C++, and returns the flags that make Clang read those instead.
  Words write_rewritten(const std::filesystem::path& folder) const;

 private:
  void add(const std::filesystem::path& file);
  void add_included(const Include& include, const std::filesystem::path& beside);
  size_t rewritten_files() const;

  const Invocation& invocation_;
  // By canonical path.
  std::map<std::filesystem::path, SourceText> files_;
  std::set<std::string> deferred_members_;
  std::set<std::filesystem::path> used_folders_;
  std::set<std::string, std::less<>> included_names_;
};

}  // namespace ascemu::compile
