#include "emu/issue/element_runs.h"

#include <algorithm>
#include <utility>

#include "emu/machine/scalar_access.h"

namespace ascemu {

void ElementRuns::reset() {
  records_ = {};
  open_.clear();
}

bool ElementRuns::may_pass(const Insn& insn) const {
  const ScalarAccess* access = scalar_access_of(insn);
  if (access == nullptr || access->at.space != Space::UB) return false;
  const bool stores = insn.as<ScalarStore>() != nullptr;
  return std::none_of(open_.begin(), open_.end(), [&](const Open& open) {
    const int64_t begin = open.done.access.at.offset;
    const bool meets = access->at.offset < reached_by(open) && begin < access->at.offset + access->bytes;
    const ElementRun& run = block_.runs[open.slot];
    return run.next >= run.end || (meets && begin != reached_by(open) && (stores || open.done.stores));
  });
}

bool ElementRuns::note(const Access& made, uint32_t key) {
  ElementRun& run = block_.runs[key % kElementRuns];
  Record& record = records_[key % kElementRuns];
  record.in_a_row = run.next == ElementRun::position(key, made.begin()) ? record.in_a_row + 1 : 0;
  run.next = ElementRun::position(key, made.end());
  return record.in_a_row >= record.needed;
}

void ElementRuns::open(const Access& made, SiteId site, uint32_t key, int64_t limit, Core& core,
                       const AutoSync& auto_sync) {
  constexpr int64_t kMostElements = 4096;
  const uint32_t slot = key % kElementRuns;
  ElementRun& run = block_.runs[slot];
  limit = std::min<int64_t>(limit, core.memory().size(Space::UB));
  const int64_t bytes = std::min((limit - made.end()) / made.bytes, kMostElements) * made.bytes;
  if (bytes <= 0) return;
  rest_.clear();
  rest_.add(made.use, "", made.at + made.bytes, bytes);
  if (!auto_sync.conflicts_of(Pipe::S, rest_).empty()) return;
  run.end = run.next + bytes;
  const auto behind = std::ranges::find_if(open_, [&](const Open& other) { return reached_by(other) < made.end(); });
  open_.insert(behind, {slot, {{made.at + made.bytes, static_cast<uint8_t>(made.bytes)}, made.writes(), site}});
  const uint64_t* ahead = &block_.runs[open_.front().slot].end;
  for (const Open& open : open_) {
    ElementRun& each = block_.runs[open.slot];
    each.ahead = std::exchange(ahead, &each.next);
    each.clear = 0;
  }
}

const std::vector<ElementRuns::Done>& ElementRuns::close_all() {
  constexpr uint32_t kWorthwhile = 4;
  constexpr uint32_t kMostNeeded = 256;
  closed_.clear();
  for (Open& open : open_) {
    ScalarAccess& access = open.done.access;
    access.count = (reached_by(open) - access.at.offset) / access.bytes;
    block_.runs[open.slot].end = block_.runs[open.slot].clear = 0;
    Record& record = records_[open.slot];
    record = {0, access.count >= kWorthwhile ? 1 : std::min(2 * record.needed, kMostNeeded)};
    if (access.count != 0) closed_.push_back(open.done);
  }
  open_.clear();
  return closed_;
}

}  // namespace ascemu
