#include "emu/op/cmake_reader.h"

#include <algorithm>
#include <utility>

#include "emu/base/files.h"
#include "emu/op/chip_names.h"
#include "emu/op/words.h"

namespace ascemu::op {
namespace {

// A list that doubles on every line would otherwise fill the memory.
constexpr size_t kLongestCmakeWord = 1 << 16;

std::vector<CmakeCall> calls_in(std::string_view text) {
  std::vector<CmakeCall> calls;
  std::string word;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '#') {
      const bool is_block = text.substr(at).starts_with("#[[");
      at = std::min(text.find(is_block ? "]]" : "\n", at), text.size());
      at = is_block ? at + 1 : at - 1;
    } else if (next == '"') {
      // Quotes inside a word are part of it.
      const bool keeps_quotes = !word.empty();
      if (keeps_quotes) word += '"';
      for (++at; at < text.size() && text[at] != '"'; ++at) {
        if (text[at] == '\\' && at + 1 < text.size()) ++at;
        word += text[at];
      }
      if (keeps_quotes) word += '"';
    } else if (std::string_view("() \t\r\n").find(next) == text.npos) {
      word += next;
    } else if (depth > 0) {
      if (!word.empty()) calls.back().arguments.push_back(std::exchange(word, ""));
      depth += static_cast<int>(next == '(') - static_cast<int>(next == ')');
    } else if (next == '(') {
      std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::tolower(letter); });
      calls.push_back({std::exchange(word, "")});
      depth = 1;
    }
  }
  return calls;
}

bool is_on(const std::string& value) {
  const std::string word = folded(value);
  return !(word.empty() || word == "0" || word == "off" || word == "false" || word.find('$') != word.npos);
}

// The inside of $<...>. One that asks about targets gives nothing.
std::string generated(const std::string& expression) {
  const size_t colon = std::min(expression.find(':'), expression.size());
  const std::string name = expression.substr(0, colon);
  std::string value = expression.substr(std::min(colon + 1, expression.size()));
  if (name == "1" || name == "BUILD_INTERFACE") return value;
  if (name == "BOOL" || name == "NOT") return is_on(value) == (name == "BOOL") ? "1" : "0";
  const compile::Words parts = split(value, ",");
  return name == "IF" && parts.size() == 3 ? parts[is_on(parts[0]) ? 1 : 2] : "";
}

bool is_keyword(const std::string& word) {
  return word.size() > 2 && word != "ALL" && word != "TRUE" && word != "FALSE" && word != "OFF" &&
         word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == word.npos;
}

}  // namespace

compile::Words CmakeCall::after(std::string_view keyword) const {
  auto begin = keyword.empty() ? arguments.begin() : std::ranges::find(arguments, keyword);
  if (!keyword.empty() && begin != arguments.end()) ++begin;
  // A keyword has a value, which may be in capitals too.
  const bool takes_next = begin != arguments.end() && keyword == "OP_NAME";
  return {begin, std::find_if(takes_next ? begin + 1 : begin, arguments.end(), is_keyword)};
}

CmakeReader::CmakeReader(const std::filesystem::path& root, const Generation& generation)
    : generation_(&generation),
      variables_{{"CMAKE_SOURCE_DIR", root}, {"PROJECT_SOURCE_DIR", root}, {"BUILD_OPEN_PROJECT", "ON"}} {}

compile::Words CmakeReader::variable(const std::string& name) const {
  return variables_.contains(name) ? split(variables_.at(name), ";") : compile::Words();
}

std::string CmakeReader::expanded(std::string word) const {
  for (size_t at = word.size(); at > 0 && (at = word.rfind("${", at - 1)) != word.npos;) {
    const size_t end = word.find('}', at);
    const auto found = end == word.npos ? variables_.end() : variables_.find(word.substr(at + 2, end - at - 2));
    if (found != variables_.end() && word.size() < kLongestCmakeWord) word.replace(at, end + 1 - at, found->second);
  }
  for (size_t at = 0, end = 0; (at = word.rfind("$<")) != word.npos && (end = word.find('>', at)) != word.npos;) {
    word.replace(at, end + 1 - at, generated(word.substr(at + 2, end - at - 2)));
  }
  return word;
}

std::optional<bool> CmakeReader::truth_of(const compile::Words& condition) const {
  const auto has = [&](const auto& matches) { return std::ranges::any_of(condition, matches); };
  const bool is_negated = !condition.empty() && condition[0] == "NOT";
  const auto is_about_tests = [](const std::string& word) {
    return word.ends_with("_UT") || word.starts_with("UT_") || word.ends_with("_TEST");
  };
  if (!condition.empty() && is_about_tests(condition[0])) return false;
  if (!has([](const std::string& word) { return word.starts_with("ascend") && is_chip_name(word); })) return {};
  return has([this](const std::string& word) { return names_generation(word, *generation_); }) != is_negated;
}

void CmakeReader::assign(const CmakeCall& call) {
  const compile::Words& words = call.arguments;
  if (words.size() < 2) return;
  const auto joined = [&](size_t first) {
    const auto end = std::find_if(words.begin() + first, words.end(),
                                  [](const std::string& word) { return word == "CACHE" || word == "PARENT_SCOPE"; });
    return fmt::format("{}", fmt::join(words.begin() + first, end, ";")).substr(0, kLongestCmakeWord);
  };
  if (call.command == "set") {
    variables_[words[0]] = joined(1);
  } else if (call.command == "list" && words[0] == "APPEND") {
    variables_[words[1]].append(";").append(joined(2));
  } else if (call.command == "get_filename_component" && words.size() > 2) {
    const std::filesystem::path path = words[1];
    variables_[words[0]] = words[2] == "NAME" ? path.filename() : words[2] == "DIRECTORY" ? path.parent_path() : path;
  }
}

std::vector<CmakeCall> CmakeReader::read(const std::filesystem::path& file,
                                         const std::filesystem::path& source_folder) {
  if (!std::filesystem::is_regular_file(file)) return {};
  variables_["CMAKE_CURRENT_SOURCE_DIR"] = source_folder;
  variables_["CMAKE_CURRENT_LIST_DIR"] = file.parent_path();
  struct Branch {
    bool is_skipped = false;
    // An earlier branch of the same `if` is certain.
    bool is_settled = false;
  };
  std::vector<Branch> branches;
  std::vector<CmakeCall> calls;
  std::string text = read_file(file);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  for (CmakeCall& call : calls_in(text)) {
    for (const std::string& word : std::exchange(call.arguments, {})) {
      std::ranges::move(split(expanded(word), ";"), std::back_inserter(call.arguments));
    }
    if (call.command == "if") branches.emplace_back();
    if (!branches.empty() && (call.command == "if" || call.command == "elseif" || call.command == "else")) {
      const std::optional<bool> truth = truth_of(call.arguments);
      Branch& branch = branches.back();
      branch = {branch.is_settled || truth == false, branch.is_settled || truth == true};
    } else if (!branches.empty() && call.command == "endif") {
      branches.pop_back();
    } else if (std::ranges::none_of(branches, &Branch::is_skipped)) {
      assign(call);
      calls.push_back(std::move(call));
    }
  }
  return calls;
}

}  // namespace ascemu::op
