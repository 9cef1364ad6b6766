// The part of Definedness for threads. What they compute cannot be followed, so a load of uninitialised bytes is
// reported at once, and all that they store counts as initialised.

#include <fmt/core.h>

#include <unordered_map>

#include "emu/check/definedness.h"
#include "emu/check/race_text.h"
#include "emu/execute/simt/phase_run.h"

namespace ascemu::check {

bool Definedness::follow_body(const PhaseRun& run, bool reads_poison) {
  if (!reads_poison) return false;
  const PhaseLog& log = run.log();
  std::vector<bool> suspects;
  EnumArray<Space, std::optional<Span>> hulls;
  for (size_t site = 0; site < log.sites.size(); ++site) {
    const std::span<const Access> accesses = run.accesses_of(site, step_->touched);
    const bool is_swap = log.sites[site].op == SimtAtomic::Exch && log.sites[site].use == SimtUse::Atomic;
    suspects.push_back(
        !is_swap && std::ranges::any_of(accesses, [this](const Access& it) { return it.reads() && has_poison(it); }));
    for (const Access& access : suspects.back() ? accesses : std::span<const Access>()) {
      std::optional<Span>& hull = hulls[access.at.space];
      hull = hull ? hull->hull_with(hull_of(access)) : hull_of(access);
    }
  }
  // What this phase has stored so far, as a bit for each byte of 64.
  EnumArray<Space, std::unordered_map<int64_t, uint64_t>> stored;
  log.for_each_access([&](const ThreadAccess& access) {
    const SimtSite& site = access.site;
    const Span bytes{access.offset, access.offset + site.bytes};
    if (site.stray != 0 || !hulls[site.space()] || !hulls[site.space()]->meets(bytes)) return;
    auto& words = stored[site.space()];
    const auto report = [&](Span part, const PoisonOrigin& origin) {
      while (part.begin < part.end && (words[part.begin / 64] >> part.begin % 64 & 1) != 0) ++part.begin;
      if (part.begin == part.end) return;
      suspects[&site - log.sites.data()] = false;
      reads_->add_by_thread(thread_name(access.thread, log.phase.block_size), {site.site, Pipe::V, step_->id.index},
                            site.footprint_use(), site.space(), part, origin, *core_);
    };
    if (suspects[&site - log.sites.data()]) for_each_poison(site.space(), bytes, report);
    if (!site.writes()) return;
    for (int64_t at = bytes.begin; at < bytes.end; ++at) words[at / 64] |= uint64_t{1} << at % 64;
  });
  // An atomic has been reported if it found poison, and what it left need not be again.
  for (const Access& access : step_->touched) {
    if (access.use == Use::Atomic) define(access);
  }
  return false;
}

}  // namespace ascemu::check
