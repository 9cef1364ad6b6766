#include "emu/trace/scalar_flow.h"

#include <algorithm>
#include <utility>

#include "emu/base/frame_layout.h"
#include "isa/model/insn/issue.h"

namespace ascemu {
namespace {

constexpr size_t kMostFollowed = 64;

bool is_emulated_address(uint64_t key) { return key < kLocalPointerLimit || key - ascemu_gm_base < kGmWindowBytes; }

ScalarFlow::Loads latest_of(const ScalarFlow::Loads& one, const ScalarFlow::Loads& other) {
  if (other[0] == 0) return one;
  std::array<uint32_t, 2 * ScalarFlow::Loads().size()> all{};
  std::set_union(one.begin(), one.end(), other.begin(), other.end(), all.begin(), std::greater());
  ScalarFlow::Loads latest;
  std::copy_n(all.begin(), latest.size(), latest.begin());
  return latest;
}

}  // namespace

// Whatever else has written to a variable shows in its bits.
ScalarFlow::Entry* ScalarFlow::find(uint64_t key, uint64_t bits) {
  const auto found = std::find_if(entries_.begin(), entries_.end(), [key](const Entry& it) { return it.key == key; });
  return found != entries_.end() && found->bits == bits ? &*found : nullptr;
}

ScalarFlow::Loads ScalarFlow::loads_of(uint64_t key, uint64_t bits) {
  if (key == 0) return {};
  if (key == kFlowLastLoad || is_emulated_address(key)) return {std::exchange(last_load_, 0)};
  const Entry* entry = find(key, bits);
  return entry != nullptr ? entry->loads : Loads{};
}

void ScalarFlow::flow(uint64_t to, uint64_t to_bits, uint64_t from, uint64_t from_bits, uint64_t other) {
  if (to == kFlowForget) {
    std::erase_if(entries_, [&](const Entry& it) { return it.key - from < to_bits; });
    return;
  }
  const Loads loads = latest_of(loads_of(from, from_bits), loads_of(other, 0));
  const auto known = std::find_if(entries_.begin(), entries_.end(), [to](const Entry& it) { return it.key == to; });
  if (known != entries_.end()) {
    *known = {to, to_bits, loads};
  } else if (loads[0] != 0 && !is_emulated_address(to)) {
    if (entries_.size() == kMostFollowed)
      entries_.erase(std::ranges::min_element(entries_, {}, [](const Entry& it) { return it.loads[0]; }));
    entries_.push_back({to, to_bits, loads});
  }
}

ScalarFlow::Loads ScalarFlow::take(uint64_t key, uint64_t bits) {
  Entry* entry = find(key, bits);
  return entry != nullptr ? std::exchange(entry->loads, {}) : Loads{};
}

}  // namespace ascemu

const ascemu::LiveFrames ascemu_no_frames{};

void ascemu_scalar_flow(const ascemu::LiveFrames* live, uint64_t to, uint64_t to_bits, uint64_t from,
                        uint64_t from_bits, uint64_t other) {
  if (live->flow != nullptr) live->flow->flow(to, to_bits, from, from_bits, other);
}
