#include "emu/report/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "emu/base/files.h"
#include "emu/report/present.h"

namespace ascemu {
namespace {

struct Fingerprint {
  std::string places;
  std::string code;
};

// Formatting and comments change nothing.
std::string bare_code(std::string line) {
  line.resize(std::min(line.size(), line.find("//")));
  std::erase_if(line, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return line;
}

// Of a finding as a report has it. Further sites only tell its history.
Fingerprint fingerprint_of(const nlohmann::json& finding) {
  Fingerprint print{finding.at("kind")};
  nlohmann::json sites = finding.at("sites");
  // Either side of a race between cores may be named first.
  if (finding.at("kind") == "race" && sites.size() > 1 && sites[0].value("core", "") != sites[1].value("core", "")) {
    const auto key = [](const nlohmann::json& site) {
      return std::pair(site.value("pipe", ""), site.value("line", 0));
    };
    if (key(sites[1]) < key(sites[0])) std::swap(sites[0], sites[1]);
  }
  for (size_t i = 0; i < std::min<size_t>(sites.size(), 2); ++i) {
    const nlohmann::json& site = sites.at(i);
    const std::string function = site.at("stack").empty() ? "" : site["stack"].at(0).at("function");
    print.places += fmt::format(" {} {} {} {}", std::filesystem::path(site.value("file", "")).filename().string(),
                                function.substr(0, function.find('<')), site.value("api", ""), site.value("pipe", ""));
    print.code += bare_code(site.value("code", ""));
  }
  return print;
}

Severity severity_named(const std::string& name) {
  for (const Severity severity : kAll<Severity>) {
    if (public_name(severity) == name) return severity;
  }
  throw std::invalid_argument(fmt::format("'{}' is no severity", name));
}

}  // namespace

Baseline Baseline::read_file(const std::filesystem::path& report) {
  Baseline baseline;
  try {
    const nlohmann::json json = nlohmann::json::parse(ascemu::read_file(report));
    for (const nlohmann::json& finding : json.at("findings")) {
      Fingerprint print = fingerprint_of(finding);
      baseline.entries_[print.places].push_back({severity_named(finding.at("severity")), std::move(print.code)});
    }
  } catch (const std::exception& error) {
    throw std::invalid_argument(
        fmt::format("--baseline needs a file that --report wrote, not {}: {}", report.string(), error.what()));
  }
  return baseline;
}

bool Baseline::take(const Finding& resolved, const SiteTable& sites, const Sources& sources) {
  if (entries_.empty()) return false;
  const Fingerprint print = fingerprint_of(nlohmann::json::parse(finding_json(resolved, sites, sources)));
  std::vector<Entry>& candidates = entries_[print.places];
  const auto match = std::ranges::find_if(candidates, [&](const Entry& entry) {
    return entry.severity <= resolved.severity &&
           (entry.code == print.code || entry.code.empty() || print.code.empty());
  });
  if (match == candidates.end()) return false;
  candidates.erase(match);
  return true;
}

}  // namespace ascemu
