#include "emu/base/sites.h"

#include <algorithm>
#include <set>

#include "emu/base/symbolize.h"

namespace ascemu {

const Frame& Stack::place() const {
  static const Frame& none = *new Frame;
  const auto user = std::find_if(frames.begin(), frames.end(), [](const Frame& frame) { return frame.user; });
  return user == frames.end() ? none : *user;
}

std::string Stack::api() const {
  const auto user = std::find_if(frames.begin(), frames.end(), [](const Frame& frame) { return frame.user; });
  if (user == frames.begin() || user == frames.end()) return {};
  const std::string& name = std::prev(user)->function;
  return name.substr(0, name.starts_with("operator") ? name.size() : name.find('<'));
}

SiteTable::SiteTable() { add({}); }

SiteId SiteTable::intern(std::vector<uintptr_t> return_addresses) {
  const std::lock_guard lock(mutex_);
  const auto [entry, added] = ids_.try_emplace(return_addresses, static_cast<SiteId>(sites_.size()));
  if (added) sites_.push_back({std::move(return_addresses), std::nullopt});
  return entry->second;
}

SiteId SiteTable::add(Stack stack) {
  const std::lock_guard lock(mutex_);
  sites_.push_back({{}, std::move(stack)});
  return static_cast<SiteId>(sites_.size() - 1);
}

SiteId SiteTable::size() const {
  const std::lock_guard lock(mutex_);
  return static_cast<SiteId>(sites_.size());
}

const Stack& SiteTable::stack(SiteId site) const {
  const std::lock_guard lock(mutex_);
  Site& wanted = sites_[site < sites_.size() ? site : 0];
  if (wanted.stack) return *wanted.stack;

  std::set<uintptr_t> addresses;
  for (const Site& each : sites_) {
    if (!each.stack) addresses.insert(each.addresses.begin(), each.addresses.end());
  }
  std::map<uintptr_t, std::vector<Frame>> frames = symbolize(addresses);
  for (Site& each : sites_) {
    if (each.stack) continue;
    std::vector<Frame>& stack = each.stack.emplace().frames;
    for (const uintptr_t address : each.addresses) {
      stack.insert(stack.end(), frames[address].begin(), frames[address].end());
    }
  }
  return *wanted.stack;
}

}  // namespace ascemu
