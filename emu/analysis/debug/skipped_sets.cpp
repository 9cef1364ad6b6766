#include "emu/analysis/debug/skipped_sets.h"

#include <fmt/core.h>

#include <set>

namespace ascemu::debug {
namespace {

// `flag` is "MTE2_V id 0" or "cross-core flag 3".
bool spells_set(std::string_view line, std::string_view flag) {
  line = line.substr(0, line.find("//"));
  const auto has = [line](const std::string& text) { return line.find(text) != line.npos; };
  if (flag.starts_with("cross-core")) return has("CrossCoreSetFlag") || has("ffts_cross_core_sync");
  const std::string_view event = flag.substr(0, flag.find(' '));
  const size_t bar = event.find('_');
  return (has("SetFlag") && has(fmt::format("::{}>", event))) ||
         has(fmt::format("set_flag(PIPE_{}, PIPE_{},", event.substr(0, bar), event.substr(bar + 1)));
}

// Whether its core has issued fewer sets of an event flag than waits.
bool lacks_sets(const Catalog& catalog, const Instruction& wait) {
  int64_t balance = 0;
  for (const Ordinal at : wait.launch.cores[wait.entry.core].ordinals) {
    const Entry& entry = catalog.entries[at];
    if (entry.flag == wait.entry.flag) balance += entry.kind == Kind::Set ? 1 : entry.kind == Kind::Wait ? -1 : 0;
  }
  return balance < 0;
}

// The wait whose set was skipped. The others of a cycle are only held up by it.
std::optional<Ordinal> starved_wait(const Catalog& catalog, const Finding& finding) {
  for (size_t i = 0; i < finding.parties.size(); ++i) {
    const std::optional<Ordinal> at = catalog.ordinal_of(finding, finding.parties[i]);
    if (!at || catalog.entries[*at].kind != Kind::Wait) continue;
    const Instruction wait = catalog.at(*at);
    if (!(wait.launch.flags[wait.entry.flag].starts_with("cross-core") ? i == 0 : lacks_sets(catalog, wait))) continue;
    // The finding itself names a set that has another id.
    const bool has_near_miss = i + 1 < finding.parties.size() && finding.parties[i + 1].label.starts_with("near miss");
    return has_near_miss ? std::nullopt : at;
  }
  return std::nullopt;
}

}  // namespace

std::vector<SkippedSet> skipped_sets(const Catalog& catalog, const Finding& finding) {
  const std::optional<Ordinal> stuck =
      finding.kind == FindingKind::Deadlock ? starved_wait(catalog, finding) : std::nullopt;
  if (!stuck) return {};
  const Instruction wait = catalog.at(*stuck);
  const std::string& flag = wait.launch.flags[wait.entry.flag];
  std::optional<Ordinal> last;
  std::set<SourceLine> issued;
  for (Ordinal at = wait.launch.first; at < wait.launch.end; ++at) {
    const Instruction step = catalog.at(at, wait.launch);
    if (step.entry.kind != Kind::Set) continue;
    issued.insert(catalog.line_of(step));
    if (step.entry.flag == wait.entry.flag && (step.core() == wait.core()) != flag.starts_with("cross-core")) last = at;
  }
  if (last) return {{catalog.line_of(catalog.at(*last)), "this set was issued too few times", last}};

  // It never ran, so only the text shows it.
  constexpr size_t kMostLines = 3;
  const SourceLine place = catalog.line_of(wait);
  std::vector<SkippedSet> sets;
  for (uint32_t number = 1; place.number != 0 && number <= catalog.sources.files()[place.file].lines.size(); ++number) {
    const SourceLine line{place.file, number};
    if (!issued.contains(line) && spells_set(catalog.sources.text(line), flag))
      sets.push_back({line, "this set was never issued"});
  }
  std::ranges::stable_sort(sets, {},
                           [&](const SkippedSet& it) { return std::abs(int64_t{it.line.number} - place.number); });
  sets.resize(std::min(sets.size(), kMostLines));
  return sets;
}

}  // namespace ascemu::debug
