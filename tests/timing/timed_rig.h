#pragma once

#include "emu/timing/timer.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/sync.h"
#include "isa/model/insn/vector/lanewise.h"
#include "tests/support/rig.h"

namespace ascemu::test {

// A 910B1, on which the published figures were measured, with the timing pass attached.
class TimedRig : public Rig {
 public:
  explicit TimedRig(unsigned threads = 1, const char* schedule = "program")
      : Rig({.chip = "910B1", .threads = threads, .schedule = schedule, .audit_footprints = false}) {
    observe(timer_);
  }

  LaunchTiming time(const LaunchInfo& info, const std::function<void(CoreKind)>& body) {
    launch(info, body);
    return std::move(timer_.launches().back());
  }
  LaunchTiming time(CoreKind kind, uint32_t blocks, const std::function<void()>& body) {
    const bool cube = kind == CoreKind::AIC;
    return time({.kernel = "timed", .blocks = blocks, .cube_ratio = cube, .vector_ratio = !cube},
                [&](CoreKind) { body(); });
  }
  LaunchTiming time(const std::function<void()>& body) { return time(CoreKind::AIV, 1, body); }

 private:
  Timer timer_{Timer::Keep::Steps};
};

inline Ref ub_at(int64_t offset) { return raw_ref(Space::UB, offset); }

inline void copy_bytes(const Ref& to, const Ref& from, uint32_t bytes) { issue(BurstCopy{{to, from, 1, bytes}}); }

// On 4096 floats, which is 64 repeats.
inline LaneWise on_floats(LaneOp op, int64_t dst = 0x20000, int64_t src0 = 0, int64_t src1 = 0x10100) {
  return {.op = op,
          .dst_type = DType::F32,
          .src_type = DType::F32,
          .mask = LaneMask::counted(4096),
          .dst = {ub_at(dst)},
          .src0 = {ub_at(src0)},
          .src1 = {ub_at(src1)}};
}

inline void hand_over(Pipe from, Pipe to, int32_t id = 0) {
  issue(SetFlag{{from, to, id}});
  issue(WaitFlag{{from, to, id}});
}

}  // namespace ascemu::test
