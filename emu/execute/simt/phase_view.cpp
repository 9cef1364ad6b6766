#include "emu/execute/simt/phase_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "emu/execute/local_memory.h"

namespace ascemu {

PhaseView::PhaseView(const PhaseLog& log, const LocalMemory& before)
    : before_(before), block_size_(log.phase.block_size) {
  EnumArray<Space, std::unordered_map<int64_t, std::byte>> written;
  // By site and thread, and by site and round.
  std::map<std::pair<const SimtSite*, uint32_t>, uint32_t> rounds, passes;
  log.for_each_with_value([&](const ThreadAccess& access, std::span<const std::byte> value) {
    const SimtSite& site = access.site;
    const uint32_t round = rounds[{&site, access.thread}]++;
    const auto [pass, is_new] = passes.try_emplace({&site, round}, passes_.size());
    if (is_new) passes_.push_back({site, round});
    passes_[pass->second].deeds.push_back(deeds_.size());
    Deed& deed = deeds_.emplace_back(Deed{pass->second, access.thread, access.offset});
    std::unordered_map<int64_t, std::byte>& newer = written[site.space()];
    for (int64_t i = 0; i < site.bytes && site.stray == 0; ++i) {
      const auto known = newer.find(access.offset + i);
      deed.found[i] = known != newer.end() ? known->second : *before.at(raw_ref(site.space(), access.offset + i));
      if (!value.empty()) deed.left[i] = newer[access.offset + i] = value[i];
    }
  });
}

BodyView::Instruction PhaseView::instruction(size_t index) const {
  const auto& [site, round, deeds] = passes_[index];
  std::string text = site.is_atomic() ? std::string("Atomic") + name_of(site.op) : name_of(site.use);
  if (site.bytes != 0) text += fmt::format(".{} {}", spelling_of(site.type), name_of(site.space()));
  text += fmt::format(", {} thread{}", deeds.size(), deeds.size() == 1 ? "" : "s");
  if (round != 0) text += fmt::format(", pass {}", round + 1);
  return {site.site, text};
}

void PhaseView::read_ub(int64_t offset, std::span<std::byte> to) const {
  std::copy_n(before_.at(raw_ref(Space::UB, offset)), to.size(), to.begin());
  for (const Deed& deed : deeds_) {
    if (deed.pass >= position_ || !wrote(deed, Space::UB)) continue;
    for (int64_t i = 0; i < passes_[deed.pass].site.bytes; ++i) {
      if (const auto at = static_cast<size_t>(deed.offset + i - offset); at < to.size()) to[at] = deed.left[i];
    }
  }
}

std::vector<BodyView::Thread> PhaseView::threads(size_t index) const {
  const SimtSite& site = passes_[index].site;
  std::vector<Thread> threads;
  for (const uint32_t number : passes_[index].deeds) {
    const Deed& deed = deeds_[number];
    Thread& thread = threads.emplace_back(Thread{deed.thread, thread_name(deed.thread, block_size_),
                                                 raw_ref(site.space(), deed.offset), site.bytes, site.type});
    if (site.stray != 0) continue;
    thread.found.assign(deed.found.begin(), deed.found.begin() + site.bytes);
    if (site.writes()) thread.left.assign(deed.left.begin(), deed.left.begin() + site.bytes);
  }
  std::ranges::sort(threads, {}, &Thread::number);
  return threads;
}

std::optional<BodyView::Writer> PhaseView::last_writer(const Ref& byte) const {
  const auto deed = std::find_if(deeds_.rbegin(), deeds_.rend(), [&](const Deed& it) {
    return wrote(it, byte.space) && static_cast<uint64_t>(byte.offset - it.offset) < passes_[it.pass].site.bytes;
  });
  if (deed == deeds_.rend()) return std::nullopt;
  return Writer{deed->pass, deed->thread, thread_name(deed->thread, block_size_)};
}

}  // namespace ascemu
