#include "emu/report/suppression.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "emu/report/sources.h"

namespace ascemu {
namespace {

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t");
  return first == text.npos ? std::string_view() : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::optional<FindingKind> parse_kind(std::string_view name) {
  if (name == "*") return std::nullopt;
  std::string known;
  for (const FindingKind kind : kAll<FindingKind>) {
    if (public_name(kind) == name) return kind;
    known += public_name(kind) + ", ";
  }
  throw std::invalid_argument(fmt::format("'{}' is no kind of finding; use one of {}or *", name, known));
}

}  // namespace

Suppression Suppression::parse(std::string_view rule) {
  const size_t colon = rule.find(':');
  Suppression suppression{parse_kind(trimmed(rule.substr(0, colon)))};
  if (colon == rule.npos) return suppression;
  std::string_view place = rule.substr(colon + 1);
  if (const size_t last = place.rfind(':'); last != place.npos) {
    const std::string_view number = trimmed(place.substr(last + 1));
    if (std::from_chars(number.begin(), number.end(), suppression.line).ptr != number.end() || suppression.line == 0) {
      throw std::invalid_argument(fmt::format("'{}' is no line number; write KIND[:FILE[:LINE]]", number));
    }
    place = place.substr(0, last);
  }
  if (trimmed(place).empty()) throw std::invalid_argument(fmt::format("'{}' names no file after its colon", rule));
  suppression.file = std::filesystem::path(trimmed(place)).lexically_normal();
  return suppression;
}

std::vector<Suppression> Suppression::read_file(const std::string& path) {
  if (!std::ifstream(path) || std::filesystem::is_directory(path)) {
    throw std::invalid_argument(fmt::format("cannot read the suppression file '{}'", path));
  }
  const Sources sources(Sources::Origin::Disk);
  std::vector<Suppression> suppressions;
  size_t number = 0;
  for (const std::string_view line : sources.lines(path)) {
    ++number;
    try {
      if (line.find('\0') != line.npos) throw std::invalid_argument("the file is not UTF-8 text; save it as UTF-8");
      const std::string_view rule = trimmed(line.substr(0, line.find('#')));
      if (!rule.empty()) suppressions.push_back(parse(rule));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}:{}: {}", path, number, error.what()));
    }
  }
  return suppressions;
}

bool Suppression::matches(const Finding& finding, const SiteTable& sites) const {
  if (kind && *kind != finding.kind) return false;
  if (file.empty()) return true;
  const auto is_here = [this](const Frame& frame) {
    return frame.user && (line == 0 || line == frame.line) &&
           (fnmatch(file.c_str(), frame.file.c_str(), 0) == 0 ||
            fnmatch(("*/" + file).c_str(), frame.file.c_str(), 0) == 0);
  };
  return std::any_of(finding.parties.begin(), finding.parties.end(), [&](const Party& party) {
    const std::vector<Frame>& frames = sites.stack(party.site).frames;
    return std::any_of(frames.begin(), frames.end(), is_here);
  });
}

}  // namespace ascemu
