#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "emu/check/local_history.h"
#include "emu/check/tally.h"

namespace ascemu::check {

// Which of the kernel's own flags and barriers order anything. Each pair of conflicting accesses is credited to the
// chain of them that first ordered it, so all the uncredited ones can go at once and leave every pair ordered.
class SyncUsage {
 public:
  struct Usage {
    Party party;
    // For a set: the wait that consumed it.
    std::optional<Party> wait;
    std::string name;
    bool is_barrier_all = false;
    // Whether any work came after it: the vendor asks for a PIPE_ALL at the end of a kernel.
    bool followed_by_work = false;
    // The earlier and the later pipe of each pair that it ordered; S twice stands for another core.
    std::set<std::pair<Pipe, Pipe>> ordered;
  };
  using BySite = std::map<SiteId, Usage>;

  void begin_block();
  void issued(const Step& step);
  void execute(const Step& step, const Core& core);
  // Adds what this core has seen, and forgets it.
  void move_to(BySite& all);

  static void report(const BySite& all, Findings& findings);

 private:
  // "This pipe knows that one to be complete up to `index`, through these instructions."
  struct Knowledge {
    uint64_t index = 0;
    std::vector<SiteId> chain;
  };
  using Known = EnumArray<Pipe, Knowledge>;

  void synchronise(const Step& step, const Core& core);
  Usage* usage_of(const Step& step, const Core& core, SyncAuthor author, const std::string& name);
  Known known_by(Pipe pipe) const;
  void learn(Pipe pipe, const Known& known, SiteId through);
  void credit(const Knowledge& knowledge, Pipe earlier, Pipe later);
  void credit_order(uint64_t index, Pipe earlier, Pipe later, Pipe last_user);
  void credit_all(Pipe pipe);

  // By the pipe that knows, then by the pipe that it knows of; oldest first.
  EnumArray<Pipe, EnumArray<Pipe, std::deque<Knowledge>>> knowledge_;
  EnumArray<Pipe, std::deque<Known>> from_issue_;
  FlagArray<std::vector<std::pair<SiteId, Known>>> flags_;
  std::array<Known, kMutexIds> mutexes_;
  LocalHistory history_;
  std::set<SiteId> awaiting_work_;
  BySite usages_;
};

}  // namespace ascemu::check
