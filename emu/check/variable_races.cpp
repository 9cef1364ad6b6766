#include "emu/check/variable_races.h"

#include <fmt/core.h>

#include "emu/machine/machine.h"

namespace ascemu::check {

void VariableRaces::check(const VariableAccess& access, const Step& step, const Core& core, const Viewpoint& view,
                          Tally& tally) {
  const std::string_view name = step.insn.text();
  const Seen present{access.offset + access.bytes, Mention::of(step), core.slot(), core.block()};
  const auto report = [&](const Seen& write, const Seen& other, bool other_writes) {
    tally.add(FindingKind::Race, other.where.site, write.where.site, [&] {
      const auto cores = core.machine().cores();
      return Finding{
          .message =
              fmt::format("block {} {} the variable '{}', which block {} writes at @1, and nothing orders the two",
                          other.block, other_writes ? "writes" : "reads", literal(name), write.block),
          .fix =
              "all cores share a global variable: declare it __BLOCK_LOCAL__ to give each block its own, or let one "
              "block write it before a SyncAll",
          .parties = {other.where.on(*cores[other.core]),
                      write.where.on(*cores[write.core], fmt::format("block {} writes it here", write.block))}};
    });
  };
  const auto for_each_unordered = [&](const ByName& record, auto&& visit) {
    const auto variable = record.find(name);
    if (variable == record.end()) return;
    const auto& [newest, longest] = variable->second;
    auto next = newest.lower_bound({access.offset - std::min(access.offset, longest), 0});
    for (; next != newest.end() && next->first.first < present.end; ++next) {
      const Seen& past = next->second;
      if (past.end <= access.offset || view.is_own(past.core, past.where.index)) continue;
      if (view.clock.of_other(past.core).issued < past.where.index) visit(past);
    }
  };
  for_each_unordered(writes_, [&](const Seen& write) { report(write, present, access.writes); });
  for (size_t slot = 0; access.writes && slot < reads_.size(); ++slot) {
    for_each_unordered(reads_[slot], [&](const Seen& read) { report(present, read, false); });
  }
  Accesses& own = (access.writes ? writes_ : reads_[core.slot()])[std::string(name)];
  own.newest[{access.offset, access.bytes}] = present;
  own.longest = std::max(own.longest, access.bytes);
}

}  // namespace ascemu::check
