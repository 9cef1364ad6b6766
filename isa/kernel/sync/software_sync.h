#pragma once

#include "isa/kernel/copy/data_copy.h"
#include "isa/kernel/sync/flags.h"
#include "isa/kernel/system/system.h"
#include "isa/model/insn/poll.h"

// Synchronisation between AIVs through GM, as library code over DMA copies and scalar loads.

namespace ascemu::shim {

// A row of 32-byte slots in GM, each holding one number, and the UB through which this core reads and writes them.
// Every call begins and ends with all pipes drained.
class GmSlots {
 public:
  static constexpr uint32_t kWords = kBlockBytes / sizeof(int32_t);

  GmSlots(const AscendC::GlobalTensor<int32_t>& slots, const AscendC::LocalTensor<int32_t>& stage,
          bool may_be_poison = false)
      : slots_(slots), stage_(stage), may_be_poison_(may_be_poison) {
    drain_all_pipes();
  }

  void publish(uint32_t slot, int32_t value) const {
    store<uint64_t>(stage_.ref(), static_cast<uint32_t>(value));
    for (uint32_t byte = sizeof(uint64_t); byte < kBlockBytes; byte += sizeof(uint64_t)) {
      store<uint64_t>(stage_.ref() + byte, 0);
    }
    order_pipes(Pipe::S, Pipe::MTE3);
    AscendC::DataCopy(slots_[uint64_t{slot} * kWords], stage_, kWords);
    drain_all_pipes();
  }

  // Copies `count` slots to UB, where `fetched` finds them counted from 0.
  void fetch(uint32_t first, uint32_t count) const {
    order_pipes(Pipe::S, Pipe::MTE2);
    issue(PollAhead{});
    AscendC::DataCopy(stage_, slots_[uint64_t{first} * kWords], count * kWords);
    order_pipes(Pipe::MTE2, Pipe::S);
  }
  int32_t fetched(uint32_t index) const {
    return static_cast<int32_t>(
        load_scalar({{stage_[index * kWords].ref(), sizeof(int32_t)}, /*bulk=*/may_be_poison_}));
  }

  // Fetches slots until `done()`.
  template <class Done>
  void poll(uint32_t first, uint32_t count, Done done) const {
    for (bool over = false; !over;) {
      fetch(first, count);
      over = done();
    }
    drain_all_pipes();
  }

  // Waits until the slot holds `expected`, then replaces it.
  void exchange(uint32_t slot, int32_t expected, int32_t value) const {
    poll(slot, 1, [&] { return fetched(0) == expected; });
    publish(slot, value);
  }

 private:
  AscendC::GlobalTensor<int32_t> slots_;
  AscendC::LocalTensor<int32_t> stage_;
  bool may_be_poison_;
};

inline uint32_t vector_core_count() { return AscendC::GetBlockNum() * AscendC::GetTaskRatio(); }

template <bool vector_only>
inline uint32_t event_slot(int32_t core, int32_t event) {
  return event * AscendC::GetBlockNum() * (vector_only ? 1 : kTarget.vector_cores_per_cube) + core;
}

// In the slot of the core whose turn it is. The workspace need not be zeroed, so this is unlike any poison.
inline constexpr int32_t kTurnToken = 0x5475726e;

}  // namespace ascemu::shim

namespace AscendC {

template <bool vector_only = true>
inline void SyncAll(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t used_cores = 0) {
  if ASCEND_IS_NOT_AIC {
    const ascemu::shim::GmSlots slots(gm, ub);
    const uint32_t self = GetBlockIdx();
    const uint32_t cores = used_cores != 0 ? used_cores : ascemu::shim::vector_core_count();
    slots.fetch(self, 1);
    const int32_t round = slots.fetched(0) + 1;
    slots.publish(self, round);
    slots.poll(0, cores, [&] {
      // Kernels may have every core zero the whole workspace, so a latecomer can wipe our slot.
      if (self < cores && slots.fetched(self) < round) {
        slots.publish(self, round);
        return false;
      }
      uint32_t arrived = 0;
      while (arrived < cores && slots.fetched(arrived) >= round) ++arrived;
      return arrived == cores;
    });
  }
}

template <bool vector_only = true>
inline void IBSet(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t core, int32_t event) {
  if ASCEND_IS_NOT_AIC
    ascemu::shim::GmSlots(gm, ub).exchange(ascemu::shim::event_slot<vector_only>(core, event), 0, 1);
}

template <bool vector_only = true>
inline void IBWait(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t core, int32_t event) {
  if ASCEND_IS_NOT_AIC
    ascemu::shim::GmSlots(gm, ub).exchange(ascemu::shim::event_slot<vector_only>(core, event), 1, 0);
}

// These three pass one token round the cores, in the order of their numbers.
inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
  if ASCEND_IS_NOT_AIC {
    const ascemu::shim::GmSlots slots(gm, ub);
    if (GetBlockIdx() != 0) return;
    for (uint32_t core = 0; core < ascemu::shim::vector_core_count(); ++core) {
      slots.publish(core, core == 0 ? ascemu::shim::kTurnToken : 0);
    }
  }
}

inline void WaitPreBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
  if ASCEND_IS_NOT_AIC
    ascemu::shim::GmSlots(gm, ub, /*may_be_poison=*/true).exchange(GetBlockIdx(), ascemu::shim::kTurnToken, 0);
}

inline void NotifyNextBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
  if ASCEND_IS_NOT_AIC {
    const uint32_t next = (GetBlockIdx() + 1) % ascemu::shim::vector_core_count();
    ascemu::shim::GmSlots(gm, ub).publish(next, ascemu::shim::kTurnToken);
  }
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// One group of AIVs waits for another. Member i of each group counts its rounds in the i-th 512 bytes of the workspace.
template <PipeMode mode>
class GroupBarrier {
 public:
  GroupBarrier(GM_ADDR workspace, uint32_t arrivers, uint32_t waiters)
      : workspace_(reinterpret_cast<int32_t*>(workspace)), arrivers_(arrivers), waiters_(waiters) {
    static_assert(mode == PipeMode::MTE3_MODE, "a GroupBarrier works only in MTE3_MODE");
  }

  void Arrive(uint32_t index) {
    if ASCEND_IS_NOT_AIC {
      const ascemu::shim::GmSlots slots = open();
      if (arrivals_ > 0) await(slots, kWaiterSlot, waiters_, arrivals_);
      slots.publish(index * kSlotsPerMember, ++arrivals_);
    }
  }

  void Wait(uint32_t index) {
    if ASCEND_IS_NOT_AIC {
      const ascemu::shim::GmSlots slots = open();
      await(slots, 0, arrivers_, ++waits_);
      slots.publish(index * kSlotsPerMember + kWaiterSlot, waits_);
    }
  }

  uint64_t GetWorkspaceLen() const { return uint64_t{arrivers_ > waiters_ ? arrivers_ : waiters_} * kMemberBytes; }

 private:
  static constexpr uint32_t kMemberBytes = 512;
  static constexpr uint32_t kSlotsPerMember = kMemberBytes / ascemu::kBlockBytes;
  static constexpr uint32_t kWaiterSlot = kSlotsPerMember / 2;

  // The barrier owns the end of UB.
  ascemu::shim::GmSlots open() const {
    GlobalTensor<int32_t> slots;
    slots.SetGlobalBuffer(workspace_);
    return {slots,
            {TPosition::VECCALC, ascemu::shim::kTarget.bytes[ascemu::Space::UB] - ascemu::kBlockBytes,
             ascemu::shim::GmSlots::kWords}};
  }

  static void await(const ascemu::shim::GmSlots& slots, uint32_t first, uint32_t members, int32_t round) {
    for (uint32_t member = 0; member < members; ++member) {
      slots.poll(first + member * kSlotsPerMember, 1, [&] { return slots.fetched(0) >= round; });
    }
  }

  int32_t* workspace_;
  uint32_t arrivers_;
  uint32_t waiters_;
  int32_t arrivals_ = 0;
  int32_t waits_ = 0;
};

}  // namespace AscendC
