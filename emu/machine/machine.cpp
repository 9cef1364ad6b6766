#include "emu/machine/machine.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "emu/machine/core.h"
#include "emu/machine/deadlock.h"

namespace ascemu {

Machine::Machine(const Chip& chip, Findings& findings)
    : chip_(chip), findings_(findings), gm_(int64_t{chip.gm_gib} << 30) {
  for (const CoreKind kind : kAll<CoreKind>) physical_[kind].resize(chip.cores(kind));
}

Machine::~Machine() = default;

void Machine::observe(Observer& observer) {
  observers_.push_back(&observer);
  sort_observers();
}

void Machine::stop_observing(const Observer& observer) {
  std::erase(observers_, &observer);
  sort_observers();
}

void Machine::observe_only(Observer& observer) {
  observers_ = {&observer};
  sort_observers();
}

void Machine::sort_observers() {
  checker_ = nullptr;
  watchers_.clear();
  close_watchers_.clear();
  for (Observer* observer : observers_) {
    if (checker_ == nullptr && observer->takes_steps_at_once()) {
      checker_ = observer;
      continue;
    }
    watchers_.push_back(observer);
    if (observer->needs_every_step()) close_watchers_.push_back(observer);
  }
}

Core& Machine::core(CoreId id) {
  std::unique_ptr<Core>& core = physical_[id.kind].at(id.number);
  if (!core) core = std::make_unique<Core>(*this, id);
  return *core;
}

Machine::Outline Machine::outline() const {
  return {gm_.allocations(), launch_, launches_begun_, groups_, cores_, signals_, gm_epoch_};
}

void Machine::restore(const Outline& outline) {
  gm_.restore(outline.allocations);
  launch_ = outline.launch;
  launches_begun_ = outline.launches_begun;
  groups_ = outline.groups;
  cores_ = outline.cores;
  signals_ = outline.signals;
  gm_epoch_ = outline.gm_epoch;
}

bool Machine::apply(const HostEvent& event) {
  using Kind = HostEvent::Kind;
  if (event.kind == Kind::Allocate) {
    if (!gm_.allocate(event.offset, event.bytes, event.site, event.source == HostEvent::kTight)) return false;
  } else if (event.kind == Kind::Free) {
    if (!gm_.free(event.offset, event.site)) return false;
  } else {
    if (!gm_.holds(event.offset, event.bytes)) return false;
    std::byte* to = gm_.base() + event.offset;
    if (event.kind == Kind::Write) {
      if (std::cmp_not_equal(event.data.size(), event.bytes)) return false;
      std::memmove(to, event.data.data(), event.bytes);
    } else if (event.kind == Kind::Fill) {
      std::memset(to, static_cast<int>(event.source), event.bytes);
    } else if (event.kind == Kind::Move) {
      if (!gm_.holds(event.source, event.bytes)) return false;
      std::memmove(to, gm_.base() + event.source, event.bytes);
    }
  }
  for (Observer* observer : observers_) observer->host(event, *this);
  return true;
}

std::string Machine::refusal_of(const LaunchInfo& launch) const {
  if (launch.blocks == 0 || launch.blocks > kMaxBlocks) {
    return fmt::format("the block count is {}, outside its range of 1 to {}", launch.blocks, kMaxBlocks);
  }
  if (launch.cube_ratio > 1 || launch.vector_ratio > chip_.generation.vector_cores_per_cube ||
      launch.cube_ratio + launch.vector_ratio == 0) {
    return fmt::format("the {} has no groups of {} cube and {} vector cores", chip_.name, launch.cube_ratio,
                       launch.vector_ratio);
  }
  return {};
}

void Machine::begin_launch(LaunchInfo launch) {
  launch_ = std::move(launch);
  findings_.set_launch(launches_begun_++);
  const bool has_cube = launch_.cube_ratio != 0;
  const uint32_t vectors_per_group = has_cube ? chip_.generation.vector_cores_per_cube : launch_.vector_ratio;
  groups_ = std::min(launch_.blocks, has_cube ? chip_.cube_cores : chip_.cores(CoreKind::AIV) / vectors_per_group);
  cores_.clear();
  signals_ = {};
  const auto enlist = [this](CoreKind kind, uint32_t number, uint32_t sub_block) {
    Core& member = core({kind, static_cast<uint16_t>(number)});
    member.join_launch(static_cast<CoreSlot>(cores_.size()), sub_block);
    cores_.push_back(&member);
  };
  for (uint32_t group = 0; group < groups_; ++group) {
    if (has_cube) enlist(CoreKind::AIC, group, 0);
    for (uint32_t sub = 0; sub < launch_.vector_ratio; ++sub) {
      enlist(CoreKind::AIV, group * vectors_per_group + sub, sub);
    }
  }
  link_memories();
  for (Observer* observer : observers_) observer->launch_begin(*this);
}

void Machine::link_memories() {
  if (!chip_.generation.linked_cores) return;
  const uint32_t pair = chip_.generation.vector_cores_per_cube;
  for (Core* member : cores_) {
    const uint32_t number = member->id().number;
    if (member->id().kind == CoreKind::AIV) {
      const CoreId cube{CoreKind::AIC, static_cast<uint16_t>(number / pair)};
      member->memory().link(Space::AIC_L1, groups_share_memory() ? &core(cube).memory() : nullptr);
      continue;
    }
    // An AIV has its UB even if the launch does not start it.
    for (uint32_t sub = 0; sub < pair; ++sub) {
      member->memory().link(ub_of_aiv(sub),
                            &core({CoreKind::AIV, static_cast<uint16_t>(number * pair + sub)}).memory());
    }
  }
}

const Core* Machine::owner_of(Space peer, const Core& visitor) const {
  const uint32_t members = launch_.cube_ratio + launch_.vector_ratio;
  const uint32_t place = peer == Space::AIC_L1 ? 0 : peer == Space::AIV0_UB ? 1 : 2;
  if (launch_.cube_ratio == 0 || place >= members) return nullptr;
  return cores_[group_of(visitor.slot()) * members + place];
}

void Machine::end_round() {
  // Each core's text stays in one piece unless there is a great deal of it.
  constexpr size_t kMostHeldText = size_t{1} << 20;
  signals_.deliver(cores_);
  bool changed = false;
  for (Core* member : cores_) changed = std::exchange(member->changed_gm_, false) || changed;
  gm_epoch_ += changed ? 1 : 0;
  flush_output(kMostHeldText);
  for (Observer* observer : observers_) observer->round_end(*this);
}

void Machine::end_launch(LaunchEnd end) {
  flush_output(1);
  if (end == LaunchEnd::Deadlock) findings_.add(explain_deadlock(*this));
  for (Observer* observer : observers_) observer->launch_end(*this, end);
}

uint64_t Machine::executed() const {
  uint64_t total = 0;
  for (const Core* member : cores_) total += member->executed();
  return total;
}

void Machine::flush_output(size_t least_bytes) {
  for (Core* member : cores_) {
    if (member->printed_.size() < least_bytes) continue;
    if (output_) output_(member->printed_);
    member->printed_.clear();
  }
}

}  // namespace ascemu
