#include "ui/cli/test_summary.h"

#include <map>
#include <nlohmann/json.hpp>

#include "emu/base/files.h"
#include "emu/report/present.h"
#include "ui/cli/junit.h"

namespace ascemu::cli {
namespace {

using op::CaseResult;
using op::Outcome;

struct OutcomeWords {
  const char* name;
  const char* meaning;
};

constexpr EnumArray<Outcome, OutcomeWords> kOutcomeWords{{
    {"matched", "no error, and as its reference says"},
    {"not-compared", "no error, but there is no reference"},
    {"compiled", "and not run"},
    {"differs", "from its reference"},
    {"fault", "a finding that fails the run"},
    {"crashed", "the process ended early"},
    {"timed-out", "see --timeout"},
    {"not-compiled", "the host code or the kernel"},
    {"refused", "by its definition or its host code"},
    {"bad-row", "of a table of cases"},
    {"unsupported", "it needs what ascemu does not model"},
    {"inconclusive", "it failed on inputs that may not be valid"},
    {"skipped", "not run"},
}};

std::string chip_name_of(const CaseResult& result) {
  return result.subject->chip != nullptr ? result.subject->chip->name : "";
}

std::string full_name_of(const CaseResult& result) {
  return result.subject->name() + (result.name.empty() ? "" : "/" + result.name);
}

std::string title_of(const CaseResult& result) {
  return full_name_of(result) + (result.subject->chip != nullptr ? " on " + chip_name_of(result) : "");
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char it) {
    return std::isalnum(it) != 0 || std::strchr("_-./=+,:@", it) != nullptr;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string counted(size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// Many cases meet the same finding, and each entry of a baseline excuses one.
void add_findings(const nlohmann::ordered_json& findings, std::set<std::string>& seen, nlohmann::ordered_json& all) {
  for (const nlohmann::ordered_json& finding : findings) {
    std::string identity = finding["kind"].dump() + finding["severity"].dump();
    for (const nlohmann::ordered_json& site : finding["sites"]) {
      identity += fmt::format("{}:{} {}", site.value("file", ""), site.value("line", 0), site.value("pipe", ""));
    }
    if (seen.insert(identity).second) all.push_back(finding);
  }
}

// The operator's own cases come first, the quickest of them, and then the smallest that was explored.
auto ease_of(const CaseResult* result) {
  return result->explored ? std::pair(1, result->explored->bytes) : std::pair(0, result->seconds);
}

// The results of one operator lie together.
std::string coverage_text(std::span<const CaseResult> results) {
  std::string text;
  while (!results.empty()) {
    const auto is_of_other = [&](const CaseResult& it) { return it.subject != results[0].subject; };
    const std::span own = results.first(std::ranges::find_if(results, is_of_other) - results.begin());
    if (const Coverage coverage = coverage_of(own); !coverage.files.empty())
      text +=
          printable(fmt::format("  {} on {}: {}", own[0].subject->name(), chip_name_of(own[0]), coverage.summary())) +
          "\n";
    results = results.subspan(own.size());
  }
  return text.empty() ? "" : fmt::format("coverage:\n{}\n", text);
}

}  // namespace

Coverage coverage_of(std::span<const CaseResult> results) {
  Coverage all;
  for (const CaseResult& result : results) all.add(result.coverage);
  return all;
}

TestSummary::TestSummary(std::vector<std::string> kept_words, const std::filesystem::path& baseline)
    : kept_words_(std::move(kept_words)) {
  if (baseline.empty()) return;
  for (const nlohmann::json& old : nlohmann::json::parse(read_file(baseline)).value("cases", nlohmann::json::array())) {
    if (old.value("outcome", "") == kOutcomeWords[Outcome::Inconclusive].name) continue;
    known_.insert({old.value("operator", ""), old.value("chip", ""), old.value("case", ""), old.value("ending", "")});
  }
}

// The run itself passes the findings of the baseline, so a fault that is left is new.
bool TestSummary::is_known(const CaseResult& result) const {
  return result.status != 0 && result.outcome != Outcome::Fault && result.outcome != Outcome::Skipped &&
         known_.contains(
             {result.subject->name(), chip_name_of(result), result.name, kOutcomeWords[result.outcome].name});
}

std::string TestSummary::line(const CaseResult& result) const {
  return printable(fmt::format("{}: {}{}{}", title_of(result), kOutcomeWords[result.outcome].name,
                               result.cause.empty() ? "" : ": ", result.cause));
}

std::string TestSummary::command(const CaseResult& result) const {
  const std::string folder = result.subject->folder;
  std::vector<std::string> words = {"ascemu", result.explored ? "op" : "test",
                                    folder.starts_with('-') ? "./" + folder : folder};
  if (result.subject->chip != nullptr) words.insert(words.end(), {"--soc", chip_name_of(result)});
  if (result.explored) {
    if (result.subject->has_siblings) words.insert(words.end(), {"--op", result.subject->op_type});
    words.insert(words.end(), result.explored->arguments.begin(), result.explored->arguments.end());
  } else if (!result.name.empty() || result.subject->has_siblings) {
    words.insert(words.end(), {"--filter", full_name_of(result)});
  }
  constexpr std::string_view kOnlyForTest[] = {"--python", "--timeout", "--max-size"};
  for (size_t i = 0; i < kept_words_.size(); ++i) {
    const std::string& word = kept_words_[i];
    if (result.explored && std::ranges::count(kOnlyForTest, word.substr(0, word.find('='))) != 0) {
      i += word.find('=') == word.npos ? 1 : 0;
    } else {
      words.push_back(word);
    }
  }
  std::ranges::transform(words, words.begin(), shell_word);
  return fmt::to_string(fmt::join(words, " "));
}

std::string TestSummary::repetition(const CaseResult& result) const {
  std::string text = fmt::format("    {}\n", printable(command(result)));
  for (const std::string& line : op::split(result.explored ? result.explored->table : "", "\n"))
    text.append("    ").append(printable(line)).append("\n");
  return text;
}

// Nothing else would show them, as they fail no case.
std::string TestSummary::explored_warnings(std::span<const CaseResult> results) const {
  std::map<std::string, std::pair<const CaseResult*, std::string>> by_place;
  for (const CaseResult& result : results) {
    const nlohmann::json report = nlohmann::json::parse(result.report, nullptr, /*allow_exceptions=*/false);
    if (!report.contains("findings") || result.outcome == Outcome::Inconclusive) continue;
    for (const nlohmann::json& finding : report["findings"]) {
      if (finding["severity"] != public_name(Severity::Warning) || finding.value("fails", false) ||
          finding.value("in_baseline", false) || finding["sites"].empty()) {
        continue;
      }
      const nlohmann::json& site = finding["sites"][0];
      if (site.value("line", 0) == 0) continue;
      auto& [easiest, message] = by_place[fmt::format("{} at {}:{}", finding.value("kind", ""),
                                                      display_path(site.value("file", "")), site.value("line", 0))];
      if (easiest != nullptr && ease_of(easiest) <= ease_of(&result)) continue;
      easiest = &result;
      message = finding["message"];
    }
  }
  std::string text;
  for (const auto& [place, shown] : by_place) {
    if (shown.first->explored)
      text += fmt::format("  {}\n    {}\n{}", printable(place), printable(shown.second), repetition(*shown.first));
  }
  return text.empty() ? "" : fmt::format("warnings that only explored cases have:\n{}\n", text);
}

int TestSummary::status(std::span<const CaseResult> results) const {
  int worst = 0;
  for (const CaseResult& result : results) worst = std::max(worst, fails(result) ? result.status : 0);
  return worst;
}

std::string TestSummary::causes(Outcome outcome, std::span<const CaseResult> results) const {
  std::map<std::string, std::vector<const CaseResult*>> by_cause;
  for (const CaseResult& result : results) {
    if (result.outcome != outcome || result.cause.empty() || is_known(result)) continue;
    // Progress and the report name each bad row, and here the first stands for its file.
    const bool is_row = outcome == Outcome::BadRow;
    by_cause[is_row ? result.source.substr(0, result.source.rfind(':')) : result.cause].push_back(&result);
  }
  std::vector<std::vector<const CaseResult*>> groups;
  groups.reserve(by_cause.size());
  for (auto& [cause, group] : by_cause) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.size(); });

  constexpr size_t kNamedOperators = 4;
  std::string text = groups.empty() ? "" : fmt::format("{}:\n", kOutcomeWords[outcome].name);
  for (const std::vector<const CaseResult*>& group : groups) {
    std::set<std::string> all;
    for (const CaseResult* result : group) all.insert(result->subject->name());
    std::vector<std::string> names(all.begin(), std::next(all.begin(), std::min(all.size(), kNamedOperators)));
    if (all.size() > names.size()) names.push_back(fmt::format("and {} more", all.size() - names.size()));
    text += fmt::format("  {}\n    {} of {}\n", printable(group[0]->cause), counted(group.size(), "case"),
                        printable(fmt::to_string(fmt::join(names, ", "))));
    if (outcome == Outcome::Ran || outcome == Outcome::Skipped) continue;
    text += repetition(*std::ranges::min(group, {}, ease_of));
  }
  return groups.empty() ? "" : text + "\n";
}

std::string TestSummary::text(std::span<const CaseResult> results) const {
  std::string text = coverage_text(results) + explored_warnings(results) + causes(Outcome::Ran, results);
  for (size_t i = kEnumSize<Outcome>; i-- > index_of(Outcome::Differs);)
    text += causes(static_cast<Outcome>(i), results);
  text += fmt::format("{:<14}{:>7}{:>11}\n", "Outcome", "Cases", "Operators");
  std::set<const op::Subject*> subjects;
  std::set<const op::Subject*> launched;
  for (const Outcome outcome : kAll<Outcome>) {
    std::set<const op::Subject*> affected;
    size_t cases = 0;
    for (const CaseResult& result : results) {
      if (result.outcome != outcome) continue;
      ++cases;
      affected.insert(result.subject);
      if (result.launched) launched.insert(result.subject);
    }
    subjects.insert(affected.begin(), affected.end());
    const auto& [name, meaning] = kOutcomeWords[outcome];
    if (cases != 0) text += fmt::format("{:<14}{:>7}{:>11}  {}\n", name, cases, affected.size(), meaning);
  }
  text += fmt::format("{:<14}{:>7}{:>11}  counting each chip; {} launched\n", "total", results.size(), subjects.size(),
                      launched.size());
  const size_t known = std::ranges::count_if(results, [this](const CaseResult& it) { return is_known(it); });
  return known == 0 ? text : text + fmt::format("The baseline excuses {}.\n", counted(known, "case"));
}

std::string TestSummary::report(std::span<const CaseResult> results) const {
  using Json = nlohmann::ordered_json;
  Json report{{"version", 1}, {"cases", Json::array()}, {"findings", Json::array()}};
  std::set<std::string> seen;
  for (const CaseResult& result : results) {
    const Json own = Json::parse(result.report, nullptr, /*allow_exceptions=*/false);
    const Json findings = own.contains("findings") ? own["findings"] : Json::array();
    // As a baseline, they would excuse the same fault on a valid case.
    if (result.outcome != Outcome::Inconclusive) add_findings(findings, seen, report["findings"]);
    report["cases"].push_back({{"operator", result.subject->name()},
                               {"folder", result.subject->folder.string()},
                               {"chip", chip_name_of(result)},
                               {"case", result.name},
                               {"source", result.source},
                               {"outcome", kOutcomeWords[result.outcome].name},
                               {"ending", kOutcomeWords[result.ending.value_or(result.outcome)].name},
                               {"cause", result.cause},
                               {"fails", fails(result)},
                               {"launched", result.launched},
                               {"seconds", result.seconds},
                               {"command", command(result)},
                               {"row", result.explored ? result.explored->table : ""},
                               {"output", result.outcome == Outcome::Matched && findings.empty() ? "" : result.log}});
  }
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string TestSummary::junit(std::span<const CaseResult> results) const {
  using Verdict = TestCase::Verdict;
  std::vector<TestCase> tests;
  for (const CaseResult& result : results) {
    const Outcome outcome = result.outcome;
    const Verdict if_failed =
        outcome == Outcome::Differs || outcome == Outcome::Fault ? Verdict::Failed : Verdict::Broken;
    const Verdict if_not =
        outcome == Outcome::Matched || outcome == Outcome::Compiled ? Verdict::Passed : Verdict::Skipped;
    tests.push_back({title_of(result), fails(result) ? if_failed : if_not,
                     fmt::format("{}: {}", kOutcomeWords[outcome].name, result.cause),
                     fmt::format("{}\n{}", command(result), result.log), result.seconds});
  }
  return junit_xml("ascemu test", tests);
}

}  // namespace ascemu::cli
