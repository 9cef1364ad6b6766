#include "emu/machine/cross_signals.h"

#include <algorithm>

#include "emu/machine/core.h"
#include "emu/machine/machine.h"

namespace ascemu {

namespace {

// An AIC tells its AIVs apart by the upper half of its ids.
Meeting one_to_one_meeting(uint32_t id, const Core& sender) {
  const Machine& machine = sender.machine();
  const bool from_cube = sender.id().kind == CoreKind::AIC;
  Meeting meeting{{sender.slot()}, {}, kCrossCoreIds * (1 + sender.sub_block()) + id % kCrossCoreIds};
  const Core* peer = machine.owner_of(from_cube ? ub_of_aiv(id / kCrossCoreIds) : Space::AIC_L1, sender);
  if (peer != nullptr) meeting.receivers.push_back(peer->slot());
  return meeting;
}

Meeting message_meeting(uint32_t id, const Core& sender) {
  const Machine& machine = sender.machine();
  Meeting meeting{{sender.slot()}, {}, kCrossCoreCounters + id % kCrossCoreIds};
  for (const Core* core : machine.cores()) {
    const bool is_partner = core->id().kind != sender.id().kind && core->sub_block() == id / kCrossCoreIds;
    if (is_partner && machine.group_of(core->slot()) == machine.group_of(sender.slot())) {
      meeting.receivers.push_back(core->slot());
    }
  }
  return meeting;
}

}  // namespace

Meeting meeting_of(const CrossSet& set, const Core& sender) {
  const CrossMode mode = set.mode;
  if (mode == CrossMode::OneToOne) return one_to_one_meeting(set.id, sender);
  if (mode == CrossMode::Message) return message_meeting(set.id, sender);
  const Machine& machine = sender.machine();
  Meeting meeting{.counter = set.id};
  for (const Core* core : machine.cores()) {
    const bool same_kind = core->id().kind == sender.id().kind;
    if (mode != CrossMode::AllOfKind && machine.group_of(core->slot()) != machine.group_of(sender.slot())) continue;
    if (same_kind) meeting.senders.push_back(core->slot());
    if (same_kind != (mode == CrossMode::CubeAndVectors)) meeting.receivers.push_back(core->slot());
  }
  return meeting;
}

void CrossSignals::deliver(std::span<Core* const> cores) {
  for (Core* core : cores) {
    for (const auto& [set, sender] : core->outbox_) {
      Meeting meeting = meeting_of(set, *core);
      Gathering& gathering = gatherings_[{set.mode, set.id, meeting.senders.front()}];
      gathering.meeting = std::move(meeting);
      const std::vector<CoreSlot>& senders = gathering.meeting.senders;
      gathering.arrived.resize(senders.size());
      auto& own = gathering.arrived[std::find(senders.begin(), senders.end(), core->slot()) - senders.begin()];
      gathering.present += own.empty() ? 1 : 0;
      own.push_back(sender);
      if (gathering.present < senders.size()) continue;

      std::vector<RaisedSet> sets;
      for (std::deque<RaisedSet>& arrived : gathering.arrived) {
        sets.push_back(arrived.front());
        arrived.pop_front();
        gathering.present -= arrived.empty() ? 1 : 0;
      }
      for (const CoreSlot receiver : gathering.meeting.receivers) {
        cores[receiver]->cross_counters_[gathering.meeting.counter].raised.push_back(sets);
      }
    }
    core->outbox_.clear();
  }
}

}  // namespace ascemu
