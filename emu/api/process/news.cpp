#include "emu/api/process/news.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace ascemu {

bool News::update(std::vector<JudgedFinding> all, SiteId launch) {
  bool fails = false;
  for (JudgedFinding& judged : all) {
    Finding& finding = judged.finding;
    const std::string identity = identity_of(finding, sites_);
    finding.count -= std::exchange(counts_[identity], finding.count);
    if (finding.count == 0) continue;
    fails |= judged.fails;
    const auto [position, is_new] = positions_.try_emplace(identity, untaken_.size());
    if (!is_new) {
      untaken_[position->second].finding.count += finding.count;
      continue;
    }
    if (launch != 0 && std::ranges::count(finding.parties, launch, &Party::site) == 0) {
      finding.parties.push_back({launch, "launched here"});
    }
    untaken_.push_back(std::move(judged));
  }
  return fails;
}

std::string News::take() {
  if (untaken_.empty()) return "";
  positions_.clear();
  const std::vector<JudgedFinding> taken = std::exchange(untaken_, {});
  const Sources sources(Sources::Origin::Disk);
  nlohmann::json list = nlohmann::json::parse(reporter_.json_of(taken, false))["findings"];
  for (size_t i = 0; i < taken.size(); ++i) list[i]["text"] = finding_text(taken[i].finding, sites_, sources, false);
  return list.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace ascemu
