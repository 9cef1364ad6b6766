#pragma once

#include <bitset>
#include <map>
#include <unordered_set>

#include "emu/check/flag_check.h"
#include "emu/check/simt/thread_history.h"
#include "emu/execute/simt/phase_run.h"

namespace ascemu::check {

// Races between the threads of SIMT functions, on any cores, and between those and later accesses of other pipes to GM.
// It changes only in a phase, while no other core runs.
class ThreadRaces {
 public:
  void clear();
  void check_phase(const PhaseLog& log, const Step& step, const Core& core, const Viewpoint& view, Tally& tally);

  bool has_touched_gm() const { return !gm_.empty(); }
  void check_other_pipe(const Access& access, const Step& step, const Core& core, const Viewpoint& view,
                        const FlagCheck& flags, Tally& tally) const;

 private:
  struct OnCore {
    // Since the last barrier.
    std::optional<ThreadShadow> ub;
    // The threads whose last deed was a fence.
    std::bitset<kMostSimtThreads> fenced;
  };
  struct Subject {
    const ThreadAccess& access;
    Stamp stamp;
  };

  void choose_loads_to_put_aside(const PhaseRun& run, const Footprint& touched);
  void check_group(const PhaseLog::Group& group);
  // Whether its stores are dense and do not meet, so that their order does not matter.
  bool has_plain_stores(const PhaseLog::Group& group) const;
  void check_access(const ThreadAccess& access, bool after_fence);
  void check_cell(ThreadShadow::Cell cell, Subject subject);
  // For a store that changed nothing. Returns whether it only repeats what other threads store beside it.
  bool note_agreement(ThreadShadow::Cell cell, Subject& subject);
  Apart apart(Stamp earlier, const Subject& subject) const {
    return order_.apart(earlier, subject.access.thread, subject.access.site.space(), order_.standpoint());
  }
  void judge(Stamp earlier, const Subject& subject) {
    if (const Apart distance = apart(earlier, subject); distance != Apart::Ordered) judge(earlier, subject, distance);
  }
  void judge(Stamp earlier, const Subject& subject, Apart distance);
  std::optional<Severity> severity_of(Stamp earlier, Stamp later) const;
  Finding describe(Stamp earlier, const Subject& subject, Apart distance, Severity severity) const;

  Stamp stamp_of(const ThreadAccess& access) const {
    return {order_.epoch(), site_numbers_[&access.site - log_->sites.data()], static_cast<uint16_t>(access.thread)};
  }
  // A thread of a block, at the site of a store.
  uint64_t key_of(Stamp thread, Stamp store) const {
    return uint64_t{order_.phase_of(thread).block} << 32 | uint64_t{store.site} << 16 | thread.thread;
  }
  ThreadHistory& history_at(int64_t offset);
  ThreadShadow& shadow_at(const SimtSite& site, int64_t offset);

  ThreadOrder order_;
  std::vector<SimtSite> sites_;
  std::map<std::tuple<SiteId, SimtUse, SimtAtomic>, uint16_t> known_sites_;
  // By the offset of their allocation.
  mutable std::map<int64_t, ThreadHistory> gm_;
  std::map<CoreSlot, OnCore> cores_;
  // Those that have stored what another thread stored too.
  std::unordered_set<uint64_t> agreeing_;

  // Of the phase at hand. The vectors go by the sites of its log.
  const PhaseLog* log_ = nullptr;
  const Core* core_ = nullptr;
  OnCore* on_core_ = nullptr;
  Tally* tally_ = nullptr;
  std::vector<uint16_t> site_numbers_;
  std::vector<ThreadShadow*> last_shadows_;
  // Null for a site whose accesses are checked at once.
  std::vector<ThreadHistory*> put_aside_in_;
  std::vector<uint32_t> rows_left_;
};

}  // namespace ascemu::check
