#include "emu/op/build_settings.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "emu/base/files.h"
#include "emu/compile/source_text.h"
#include "emu/op/chip_names.h"
#include "emu/op/words.h"

namespace ascemu::op {
namespace {

// The repositories' own scripts read such a file.
std::string without_trailing_commas(std::string json) {
  const std::string code = compile::SourceText(json).code();
  for (size_t at = 0; (at = code.find(',', at)) != code.npos; ++at) {
    const size_t next = code.find_first_not_of(" \t\r\n", at + 1);
    if (next != code.npos && (code[next] == ']' || code[next] == '}')) json[at] = ' ';
  }
  return json;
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

void BuildSettings::take_option(const std::string& option, const std::filesystem::path& file) {
  if (option == "--cce-auto-sync=off" || option == "--cce-auto-sync=false") without_auto_sync = file;
  if (option.find('$') != option.npos) return;
  if (const compile::Words words = split(option, " \t"); words.size() > 1 && !option.starts_with("-I/")) {
    for (const std::string& word : words) take_option(word, file);
  } else if (option.starts_with("-D") || option.starts_with("-I/")) {
    definitions.push_back(option);
  }
}

void BuildSettings::read_call(const CmakeCall& call, const std::filesystem::path& file, const std::string& op_type,
                              const Generation& generation) {
  if (call.command != "add_kernel_sources" && call.command != "add_ops_compile_options") return;
  // A variable that nothing has set may name anything.
  const auto allows = [&call](const char* keyword, const auto& is_ours) {
    const compile::Words words = call.after(keyword);
    return words.empty() ||
           std::ranges::any_of(words, [&](auto& word) { return word.starts_with('$') || is_ours(word); });
  };
  const auto is_our_type = [&](const std::string& word) { return word == "ALL" || folded(word) == folded(op_type); };
  const auto is_our_chip = [&](const std::string& word) { return names_generation(word, generation); };
  if (!allows("", is_our_type) || !allows("OP_NAME", is_our_type)) return;
  if (!allows("COMPUTE_UNITS", is_our_chip) || !allows("COMPUTE_UNIT", is_our_chip)) return;
  for (const std::string& word : call.after("KERNEL_SRC")) source = word;
  for (const std::string& word : call.after("AUTO_SYNC")) {
    if (folded(word) == "false") without_auto_sync = file;
  }
  for (const std::string& option : call.after("OPTIONS")) take_option(option, file);
}

void BuildSettings::read_table(const std::filesystem::path& file, const std::string& op_type,
                               const Generation& generation) {
  const auto is_our_chip = [&](const std::string& chip) { return names_generation(chip, generation); };
  try {
    for (const nlohmann::json& row :
         nlohmann::json::parse(without_trailing_commas(read_file(file)), nullptr, true, /*ignore_comments=*/true)) {
      if (!row.contains("name") || row["name"] != op_type) continue;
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
