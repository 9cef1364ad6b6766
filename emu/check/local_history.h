#pragma once

#include <memory>

#include "emu/check/access_history.h"
#include "emu/check/clock.h"
#include "emu/machine/observer.h"
#include "isa/model/insn/sync.h"

namespace ascemu::check {

// Every pipe's accesses to the memories of one core.
class LocalHistory {
 public:
  LocalHistory() = default;
  LocalHistory(const LocalHistory&) = delete;

  void clear() {
    for (auto& pipes : histories_) {
      for (const std::unique_ptr<PipeHistory>& pipe : pipes) {
        if (pipe != nullptr) pipe->reads.clear(), pipe->writes.clear();
      }
    }
    users_ = {};
    in_use_.clear();
    last_sync_ = {};
  }

  // False only if `for_each_conflict` would find nothing for any of the accesses, on a pipe that is not `ordered`.
  bool may_conflict(const Footprint& touched, const LocalClock& known, EnumSet<Pipe> ordered) const {
    for (const List& list : in_use_) {
      const uint64_t done = known.done[list.pipe];
      if (!list.history->has_any_after(done) || ordered.contains(list.pipe)) continue;
      const Span unordered = list.history->hull_after(done);
      for (const Access& access : touched) {
        if (unordered.meets(hull_of(access)) && access.at.space == list.space && (list.writes || access.writes()))
          return true;
      }
    }
    return false;
  }

  // Calls visit(pipe, conflict) with each pipe's newest conflicting read and write that `known` does not cover.
  template <class Visit>
  void for_each_conflict(const Access& access, const LocalClock& known, Visit&& visit) const {
    for (const Pipe pipe : users_[access.at.space]) {
      const PipeHistory& history = *histories_[access.at.space][pipe];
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
    const Pipe pipe = step.pipe;
    PipeHistory* history = histories_[access.at.space][pipe].get();
    if (history == nullptr || !history->of(access).has_any_after(0)) [[unlikely]]
      history = &begin_to_use(access, pipe);
    history->of(access).add(access, step.id.index, step.site_of(access), orders_next, last_sync_[pipe]);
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

    AccessHistory& of(const Access& access) { return access.writes() ? writes : reads; }
  };

  struct List {
    const AccessHistory* history;
    Space space;
    Pipe pipe;
    bool writes;
  };

  [[gnu::noinline]] PipeHistory& begin_to_use(const Access& access, Pipe pipe) {
    std::unique_ptr<PipeHistory>& history = histories_[access.at.space][pipe];
    if (history == nullptr) history = std::make_unique<PipeHistory>();
    if (!history->reads.has_any_after(0) && !history->writes.has_any_after(0)) users_[access.at.space].push_back(pipe);
    in_use_.push_back({&history->of(access), access.at.space, pipe, access.writes()});
    return *history;
  }

  std::vector<List> in_use_;
  EnumArray<Space, std::vector<Pipe>> users_;
  EnumArray<Pipe, uint64_t> last_sync_;
  EnumArray<Space, EnumArray<Pipe, std::unique_ptr<PipeHistory>>> histories_;
};

}  // namespace ascemu::check
