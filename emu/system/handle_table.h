#pragma once

#include <fmt/core.h>

#include <atomic>
#include <map>

#include "emu/system/host_findings.h"
#include "emu/system/status.h"

namespace ascemu {

inline std::atomic<uintptr_t> handles_made = 0;

// The contexts, streams or events of a System.
template <class Id, class State>
class HandleTable {
 public:
  HandleTable(const char* noun, HostFindings& findings) : noun_(noun), findings_(findings) {}

  std::map<Id, State>& live() { return live_; }

  Id create(State state) { return live_.emplace(static_cast<Id>(++handles_made), std::move(state)).first->first; }

  // Reports a handle that is not live, and throws its Status.
  State& at(Id id) {
    if (const auto found = live_.find(id); found != live_.end()) return found->second;
    if (id == Id{}) throw Status{Failure::BadArgument, fmt::format("the {} is null", noun_)};
    Finding finding{.kind = FindingKind::BadOperand, .parties = {{findings_.caller()}}};
    if (const auto end = ends_.find(id); end != ends_.end()) {
      finding.message = fmt::format("the {} has been destroyed", noun_);
      finding.fix = "move the call at @1 after its last use";
      finding.parties.push_back({end->second.site, "destroyed here"});
    } else {
      finding.message = fmt::format("the {} was never created", noun_);
      finding.fix = "create it first, and check what that call returns";
    }
    findings_.add(finding);
    throw Status{Failure::BadHandle, finding.message};
  }

  void destroy(Id id, bool with_its_owner = false) {
    live_.erase(id);
    ends_[id] = {findings_.caller(), with_its_owner};
  }
  // Destructors often run after the device was reset, which does no harm.
  bool went_with_its_owner(Id id) const { return ends_.contains(id) && ends_.at(id).with_its_owner; }

 private:
  struct End {
    SiteId site;
    bool with_its_owner;
  };

  const char* noun_;
  HostFindings& findings_;
  std::map<Id, State> live_;
  std::map<Id, End> ends_;
};

}  // namespace ascemu
