#pragma once

#include "emu/check/access_history.h"
#include "emu/check/clock.h"
#include "emu/machine/observer.h"
#include "isa/model/insn/sync.h"

namespace ascemu::check {

// Every pipe's accesses to the memories of one core.
class LocalHistory {
 public:
  void clear() {
    for (auto& pipes : histories_) {
      for (PipeHistory& pipe : pipes) pipe.reads.clear(), pipe.writes.clear();
    }
    users_ = {};
    last_sync_ = {};
  }

  // Calls visit(pipe, conflict) with each pipe's newest conflicting read and write that `known` does not cover.
  template <class Visit>
  [[gnu::always_inline]] void for_each_conflict(const Access& access, const LocalClock& known, Visit&& visit) const {
    for (const Pipe pipe : users_[access.at.space]) {
      const PipeHistory& history = histories_[access.at.space][pipe];
      const auto search = [&](const AccessHistory& list) {
        if (!list.may_conflict(access, known.done[pipe])) return;
        const AccessHistory::Conflict conflict = list.newest_conflict(access, known.done[pipe]);
        if (conflict.entry != nullptr) visit(pipe, conflict);
      };
      search(history.writes);
      if (access.writes()) search(history.reads);
    }
  }

  [[gnu::always_inline]] void add(const Access& access, const Step& step, bool orders_next = false) {
    PipeHistory& history = histories_[access.at.space][step.pipe];
    if (!history.reads.has_any_after(0) && !history.writes.has_any_after(0))
      users_[access.at.space].push_back(step.pipe);
    (access.writes() ? history.writes : history.reads)
        .add(access, step.id.index, step.site_of(access), orders_next, last_sync_[step.pipe]);
  }

  // The step may order what came before it on its pipe, or on all of them.
  void note_sync(const Step& step) {
    last_sync_[step.pipe] = step.id.index;
    if (step.insn.as<BarrierAll>() != nullptr) std::fill(last_sync_.begin(), last_sync_.end(), step.id.index);
  }

 private:
  struct PipeHistory {
    AccessHistory reads;
    AccessHistory writes;
  };

  EnumArray<Space, std::vector<Pipe>> users_;
  EnumArray<Pipe, uint64_t> last_sync_;
  EnumArray<Space, EnumArray<Pipe, PipeHistory>> histories_;
};

}  // namespace ascemu::check
