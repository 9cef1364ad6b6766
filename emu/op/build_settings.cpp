#include "emu/op/build_settings.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "emu/base/files.h"
#include "emu/op/project.h"

namespace ascemu::op {
namespace {

// The words after each keyword. Those before the first keyword are under "".
using CmakeCall = std::map<std::string, compile::Words>;

// Each is its command and then its arguments.
std::vector<compile::Words> statements_in(const std::filesystem::path& file) {
  std::vector<compile::Words> statements;
  if (!std::filesystem::is_regular_file(file)) return statements;
  std::string code;
  for (const std::string& line : split(read_file(file), "\n")) code += line.substr(0, line.find('#')) + ' ';
  for (const std::string& statement : split(code, ")")) statements.push_back(split(statement, " \t\r(\";"));
  return statements;
}

std::vector<CmakeCall> kernel_calls_in(const std::filesystem::path& file) {
  constexpr std::string_view kKeywords[] = {"AUTO_SYNC",  "COMPUTE_UNIT", "COMPUTE_UNITS", "IMPL_MODE",
                                            "KERNEL_SRC", "OP_NAME",      "OPTIONS",       "SIMPLIFIED_KEY"};
  std::vector<CmakeCall> calls;
  for (const compile::Words& words : statements_in(file)) {
    if (words.empty() || !(words[0].ends_with("add_kernel_sources") || words[0].ends_with("add_ops_compile_options")))
      continue;
    CmakeCall& call = calls.emplace_back();
    std::string keyword;
    for (const std::string& word : std::span(words).subspan(1)) {
      if (std::ranges::count(kKeywords, word) != 0) {
        keyword = word == "COMPUTE_UNIT" ? "COMPUTE_UNITS" : word;
      } else {
        call[keyword].push_back(word);
      }
    }
  }
  return calls;
}

// A setting is one value for every chip, or an object of values by chip. Null if there is none.
nlohmann::json setting_for(const nlohmann::json& row, const char* name, const Generation& generation) {
  nlohmann::json setting = row.value(name, nlohmann::json());
  if (!setting.is_object()) return setting;
  for (const auto& [chip, value] : setting.items()) {
    if (names_generation(chip, generation)) return value;
  }
  return {};
}

}  // namespace

std::string tiling_folder_for(const std::filesystem::path& file, const Generation& generation) {
  std::map<std::string, compile::Words> lists;
  for (const compile::Words& words : statements_in(file)) {
    if (words.size() > 1 && words[0].ends_with("set")) lists[words[1]].assign(words.begin() + 2, words.end());
  }
  const compile::Words& chips = lists["SUPPORT_COMPUTE_UNIT"];
  const compile::Words& folders = lists["SUPPORT_TILING_DIR"];
  for (size_t i = 0; chips.size() == folders.size() && i < chips.size(); ++i) {
    if (names_generation(chips[i], generation)) return folders[i];
  }
  return "";
}

void BuildSettings::take_option(const std::string& option, const std::filesystem::path& file) {
  if (option == "--cce-auto-sync=off") without_auto_sync = file;
  if (option.starts_with("-D") && option.find('$') == option.npos) definitions.push_back(option);
}

void BuildSettings::read_cmake(const std::filesystem::path& file, const std::string& op_type,
                               const Generation& generation) {
  for (CmakeCall& call : kernel_calls_in(file)) {
    // We do not evaluate variables, so one may name anything.
    const auto allows = [&call](const char* keyword, const auto& is_ours) {
      return call[keyword].empty() ||
             std::ranges::any_of(call[keyword], [&](auto& word) { return word.starts_with('$') || is_ours(word); });
    };
    const auto is_our_type = [&](const std::string& word) { return word == "ALL" || folded(word) == folded(op_type); };
    const auto is_our_chip = [&](const std::string& word) { return names_generation(word, generation); };
    if (!allows("", is_our_type) || !allows("OP_NAME", is_our_type) || !allows("COMPUTE_UNITS", is_our_chip)) continue;
    for (const std::string& word : call["KERNEL_SRC"]) source = word;
    for (const std::string& word : call["AUTO_SYNC"]) {
      if (folded(word) == "false") without_auto_sync = file;
    }
    for (const std::string& option : call["OPTIONS"]) take_option(option, file);
  }
}

void BuildSettings::read_table(const std::filesystem::path& file, const std::string& op_type,
                               const Generation& generation) {
  const auto is_our_chip = [&](const std::string& chip) { return names_generation(chip, generation); };
  try {
    for (const nlohmann::json& row : nlohmann::json::parse(read_file(file))) {
      if (row.value("name", "") != op_type) continue;
      if (std::ranges::none_of(row.value("compute_units", compile::Words()), is_our_chip)) continue;
      if (setting_for(row, "auto_sync", generation) == false) without_auto_sync = file;
      for (const nlohmann::json& option : setting_for(row, "compile_options", generation)) {
        take_option(option.get<std::string>(), file);
      }
    }
  } catch (const nlohmann::json::exception& error) {
    refuse("{}: {}", file.string(), error.what());
  }
}

}  // namespace ascemu::op
