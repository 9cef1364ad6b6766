#include "emu/check/sync_usage.h"

#include <fmt/core.h>

namespace ascemu::check {

void SyncUsage::begin_block() {
  for (auto& pipe : knowledge_) {
    for (auto& steps : pipe) steps.clear();
  }
  for (auto& queue : from_issue_) queue.clear();
  flags_ = {};
  mutexes_ = {};
  history_.clear();
  awaiting_work_.clear();
}

SyncUsage::Known SyncUsage::known_by(Pipe pipe) const {
  Known known;
  for (const Pipe other : kAll<Pipe>) {
    if (!knowledge_[pipe][other].empty()) known[other] = knowledge_[pipe][other].back();
  }
  return known;
}

void SyncUsage::learn(Pipe pipe, const Known& known, SiteId through) {
  // A pair older than these is credited to the oldest, which orders it too.
  constexpr size_t kMostSteps = 64;
  for (const Pipe other : kAll<Pipe>) {
    std::deque<Knowledge>& steps = knowledge_[pipe][other];
    if (known[other].index <= (steps.empty() ? 0 : steps.back().index)) continue;
    steps.push_back(known[other]);
    if (through != 0) steps.back().chain.push_back(through);
    if (steps.size() > kMostSteps) steps.pop_front();
  }
}

void SyncUsage::credit(const Knowledge& knowledge, Pipe earlier, Pipe later) {
  for (const SiteId site : knowledge.chain) {
    if (const auto usage = usages_.find(site); usage != usages_.end()) usage->second.ordered.insert({earlier, later});
  }
}

// The access `index` of `earlier` must precede one of `later`. If the last pipe to use those bytes knows of it, that is
// the only pipe that has to.
void SyncUsage::credit_order(uint64_t index, Pipe earlier, Pipe later, Pipe last_user) {
  const auto covers = [index](const Knowledge& it) { return it.index >= index; };
  const std::deque<Knowledge>& steps = knowledge_[later][earlier];
  const auto first = std::find_if(steps.begin(), steps.end(), covers);
  const bool relayed = last_user != earlier && std::ranges::any_of(knowledge_[last_user][earlier], covers);
  if (first != steps.end()) credit(*first, earlier, relayed ? last_user : later);
}

// What another core relies on is not followed, so all that a signal could publish counts as needed.
void SyncUsage::credit_all(Pipe pipe) {
  for (const Knowledge& knowledge : known_by(pipe)) credit(knowledge, Pipe::S, Pipe::S);
}

void SyncUsage::issued(const Step& step) {
  if (step.pipe != Pipe::S) from_issue_[step.pipe].push_back(known_by(Pipe::S));
}

void SyncUsage::execute(const Step& step, const Core& core) {
  if (step.pipe != Pipe::S) {
    learn(step.pipe, from_issue_[step.pipe].front(), 0);
    from_issue_[step.pipe].pop_front();
  }
  if (step.touched.empty()) return synchronise(step, core);

  for (const SiteId site : awaiting_work_) usages_[site].followed_by_work = true;
  awaiting_work_.clear();
  LocalClock in_order;
  if (core.memory().generation().in_order_pipes.contains(step.pipe)) in_order.done[step.pipe] = step.id.index;
  for (const Access& access : step.touched) {
    if (!access.happens()) continue;
    if (takes_turn(access)) credit_all(step.pipe);
    std::vector<std::pair<uint64_t, Pipe>> conflicts;
    history_.for_each_conflict(access, in_order, [&](Pipe pipe, const AccessHistory::Conflict& conflict) {
      conflicts.emplace_back(conflict.entry->index, pipe);
    });
    std::sort(conflicts.begin(), conflicts.end());
    for (const auto& [index, pipe] : conflicts) credit_order(index, pipe, step.pipe, conflicts.back().second);
  }
  for (const Access& access : step.touched) {
    if (access.happens()) history_.add(access, step);
  }
}

SyncUsage::Usage* SyncUsage::usage_of(const Step& step, const Core& core, SyncAuthor author, const std::string& name) {
  if (author != SyncAuthor::Kernel) return nullptr;
  return &usages_.try_emplace(step.site, Usage{party_of(step, core), std::nullopt, name}).first->second;
}

void SyncUsage::synchronise(const Step& step, const Core& core) {
  const Insn& insn = step.insn;
  history_.note_sync(step);
  Known completed;
  completed[step.pipe].index = step.id.index;
  if (const auto* set = insn.as<SetFlag>()) {
    usage_of(step, core, set->author, fmt::format("{}_{} flag", name_of(set->from), name_of(set->to)));
    Known known = known_by(step.pipe);
    known[step.pipe] = completed[step.pipe];
    for (Knowledge& knowledge : known) knowledge.chain.push_back(step.site);
    flags_[*set].emplace_back(step.site, std::move(known));
  } else if (const auto* wait = insn.as<WaitFlag>()) {
    usage_of(step, core, wait->author, "");
    auto& raised = flags_[*wait];
    if (const auto usage = usages_.find(raised.front().first); usage != usages_.end() && !usage->second.wait) {
      usage->second.wait = party_of(step, core, "its wait");
    }
    learn(step.pipe, raised.front().second, step.site);
    raised.erase(raised.begin());
  } else if (const auto* barrier = insn.as<Barrier>()) {
    usage_of(step, core, barrier->author, fmt::format("PipeBarrier<PIPE_{}>", name_of(step.pipe)));
    learn(step.pipe, completed, barrier->author == SyncAuthor::Kernel ? step.site : 0);
  } else if (const auto* all = insn.as<BarrierAll>()) {
    if (Usage* usage = usage_of(step, core, all->author, "PipeBarrier<PIPE_ALL>")) {
      usage->is_barrier_all = true;
      awaiting_work_.insert(step.site);
    }
    for (Knowledge& knowledge : completed) knowledge.index = step.id.index;
    learn(Pipe::S, completed, step.site);
  } else if (const auto* get = insn.as<GetMutex>()) {
    Known known = mutexes_[get->id];
    known[step.pipe] = {};
    if (get->blocking) learn(step.pipe, known, 0);
  } else if (const auto* release = insn.as<ReleaseMutex>()) {
    Known known = known_by(step.pipe);
    known[step.pipe] = completed[step.pipe];
    for (const Pipe pipe : kAll<Pipe>) {
      if (known[pipe].index > mutexes_[release->id][pipe].index) mutexes_[release->id][pipe] = known[pipe];
    }
  } else if (insn.as<CrossSet>() != nullptr) {
    credit_all(step.pipe);
  }
}

void SyncUsage::move_to(BySite& all) {
  for (auto& [site, usage] : usages_) {
    Usage& total = all.try_emplace(site, usage).first->second;
    total.followed_by_work = total.followed_by_work || usage.followed_by_work;
    total.ordered.merge(usage.ordered);
  }
  usages_.clear();
}

void SyncUsage::report(const BySite& all, Findings& findings) {
  const auto is_idle = [&all](SiteId site) { return all.contains(site) && all.at(site).ordered.empty(); };
  for (const auto& [site, usage] : all) {
    Finding note{FindingKind::RedundantSync,
                 Severity::Note,
                 "this " + usage.name + " ordered nothing in this run",
                 "remove it, unless other shapes or data need it",
                 {usage.party}};
    // A wait is reported with its set. A set that primes a loop is as needed as the wait in that loop.
    if (usage.name.empty() || (usage.wait && !is_idle(usage.wait->site))) continue;
    if (usage.wait) note.parties.push_back(*usage.wait);
    if (usage.ordered.empty() && (!usage.is_barrier_all || usage.followed_by_work)) {
      findings.add(std::move(note));
    } else if (usage.is_barrier_all && usage.ordered.size() == 1) {
      const auto [earlier, later] = *usage.ordered.begin();
      if (earlier == Pipe::S && later == Pipe::S) continue;
      note.message =
          fmt::format("this PipeBarrier<PIPE_ALL> stops every pipe, but in this run it only ordered {} before {}",
                      name_of(earlier), name_of(later));
      note.fix = earlier == later
                     ? fmt::format("use PipeBarrier<PIPE_{}>() instead", name_of(later))
                     : fmt::format("use SetFlag<HardEvent::{0}_{1}> and WaitFlag<HardEvent::{0}_{1}> instead",
                                   name_of(earlier), name_of(later));
      findings.add(std::move(note));
    }
  }
}

}  // namespace ascemu::check
