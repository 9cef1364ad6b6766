#pragma once

#include <map>
#include <tuple>

#include "emu/base/findings.h"
#include "emu/machine/core.h"

namespace ascemu::check {

// An instruction that a later finding may need to point at.
struct Mention {
  SiteId site = 0;
  Pipe pipe = Pipe::S;
  uint64_t index = 0;

  static Mention of(const Step& step) { return {step.site, step.pipe, step.id.index}; }
  Party on(const Core& core, std::string label = {}) const {
    return {site, std::move(label), core.id(), pipe, {core.slot(), index}};
  }
};

inline Party party_of(const Step& step, const Core& core, std::string label = {}) {
  return Mention::of(step).on(core, std::move(label));
}

// Counts findings on one thread. A fault in a loop comes round millions of times, so only the first is worded.
class Tally {
 public:
  // Where one pair of sites can give findings of either severity, `severity` keeps them apart.
  template <class Describe>
  [[gnu::noinline]] void add(FindingKind kind, SiteId first, SiteId second, Describe&& describe,
                             Severity severity = Severity::Error) {
    ++count_;
    const auto [entry, added] = findings_.try_emplace({kind, first, second, severity});
    if (!added) return static_cast<void>(++entry->second.count);
    entry->second = describe();
    entry->second.kind = kind;
  }

  // Of all that were ever added.
  uint64_t count() const { return count_; }

  void move_to(Findings& findings) {
    for (auto& [key, finding] : findings_) findings.add(std::move(finding));
    findings_.clear();
  }

 private:
  std::map<std::tuple<FindingKind, SiteId, SiteId, Severity>, Finding> findings_;
  uint64_t count_ = 0;
};

}  // namespace ascemu::check
