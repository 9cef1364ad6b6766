#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "emu/report/present.h"

namespace ascemu {
namespace {

std::string expand_lines(std::string_view text, const Finding& finding, const SiteTable& sites) {
  std::string expanded;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool marked = text[i] == '@' && i + 1 < text.size();
    i += marked ? 1 : 0;
    if (const auto party = static_cast<size_t>(text[i] - '0'); marked && party < finding.parties.size() && party < 10) {
      const Frame& place = sites.stack(finding.parties[party].site).place();
      const bool same_file = place.file == sites.stack(finding.parties.front().site).place().file;
      expanded += same_file ? fmt::format("line {}", place.line)
                            : fmt::format("{}:{}", std::filesystem::path(place.file).filename().string(), place.line);
    } else {
      expanded += text[i];
    }
  }
  return expanded;
}

}  // namespace

std::string display_path(const std::string& file) {
  std::error_code ignored;
  const std::string folder = std::filesystem::current_path(ignored).string() + "/";
  if (file.empty()) return "<unknown>";
  return !ignored && file.starts_with(folder) ? file.substr(folder.size()) : file;
}

std::string identity_of(const Finding& finding, const SiteTable& sites) {
  const std::vector<Party>& parties = finding.parties;
  std::array<std::string, 2> places;
  for (size_t i = 0; i < std::min(parties.size(), places.size()); ++i) {
    const Frame& place = sites.stack(parties[i].site).place();
    places[i] = fmt::format(" {}:{}", place.file, place.line);
  }
  // Neither side of a race between like cores comes first.
  if (finding.kind == FindingKind::Race && parties.size() > 1 && parties[0].core && parties[1].core &&
      parties[0].core->kind == parties[1].core->kind && parties[0].core->number != parties[1].core->number) {
    std::ranges::sort(places);
  }
  return public_name(finding.kind) + " " + public_name(finding.severity) + places[0] + places[1];
}

std::vector<Finding> resolve_findings(const std::vector<Finding>& findings, const SiteTable& sites) {
  std::vector<Finding> resolved;
  std::map<std::string, size_t> positions;
  for (const Finding& finding : findings) {
    const auto [entry, added] = positions.try_emplace(identity_of(finding, sites), resolved.size());
    if (!added) {
      resolved[entry->second].count += finding.count;
      continue;
    }
    Finding& copy = resolved.emplace_back(finding);
    copy.message = expand_lines(finding.message, finding, sites);
    copy.fix = expand_lines(finding.fix, finding, sites);
  }
  return resolved;
}

}  // namespace ascemu
