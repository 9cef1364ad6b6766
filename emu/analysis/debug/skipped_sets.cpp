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

}  // namespace

std::vector<SkippedSet> skipped_sets(const Catalog& catalog, const Finding& finding) {
  if (finding.kind != FindingKind::Deadlock || finding.parties.empty()) return {};
  const std::optional<Ordinal> stuck = catalog.ordinal_of(finding, finding.parties.front());
  if (!stuck || catalog.entries[*stuck].kind != Kind::Wait) return {};
  // The finding itself names a set that is queued, or that has another id.
  for (const Party& party : finding.parties) {
    const std::optional<Ordinal> at = catalog.ordinal_of(finding, party);
    if (at && catalog.entries[*at].kind == Kind::Set) return {};
  }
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
