#include "emu/base/findings.h"

#include <algorithm>

namespace ascemu {
namespace {

Party party_or_none(const Finding& finding, size_t index) {
  return index < finding.parties.size() ? finding.parties[index] : Party{};
}

bool comes_before(const Finding& a, const Finding& b) {
  const auto order = [](const Finding& finding) {
    const Party first = party_or_none(finding, 0);
    // The host's findings about a launch follow it.
    return std::tuple(finding.launch, !first.core, first.step, party_or_none(finding, 1).step, finding.kind,
                      std::string_view(finding.message));
  };
  return order(a) < order(b);
}

}  // namespace

void Findings::add(Finding finding) {
  const std::lock_guard lock(mutex_);
  finding.launch = launch_;
  const Key key{finding.kind, finding.severity, party_or_none(finding, 0).site, party_or_none(finding, 1).site};
  const auto known = findings_.find(key);
  if (known == findings_.end()) {
    findings_.emplace(key, std::move(finding));
    return;
  }
  const uint64_t count = known->second.count + finding.count;
  if (comes_before(finding, known->second)) known->second = std::move(finding);
  known->second.count = count;
}

void Findings::add_history(StepId step, const std::vector<Party>& parties) {
  const std::lock_guard lock(mutex_);
  for (auto& [key, finding] : findings_) {
    if (finding.launch == launch_ && finding.parties.size() == 1 && finding.parties.front().step == step) {
      finding.parties.insert(finding.parties.end(), parties.begin(), parties.end());
    }
  }
}

std::vector<Finding> Findings::list() const {
  const std::lock_guard lock(mutex_);
  std::vector<Finding> list;
  list.reserve(findings_.size());
  for (const auto& [key, finding] : findings_) list.push_back(finding);
  std::stable_sort(list.begin(), list.end(), comes_before);
  return list;
}

}  // namespace ascemu
