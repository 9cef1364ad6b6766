#pragma once

#include <numeric>

#include "emu/base/files.h"
#include "emu/trace/recorder.h"
#include "isa/model/insn/scalar.h"
#include "tests/timing/timed_rig.h"

namespace ascemu::test {

// A checked machine that records to a file of its own. The trace has no source lines, which are slow to look up.
class RecordedRig : public Rig {
 public:
  explicit RecordedRig(const LaunchFilter& filter = {}, unsigned threads = 1, const char* schedule = "program")
      : Rig({.threads = threads, .schedule = schedule, .check = true, .audit_footprints = false}),
        recorder_({path(), {"910B2"}, filter}, no_sites_, no_sources_) {
    observe(recorder_);
  }

  std::string path() const { return folder_ / "run.atrace"; }
  std::string close() {
    recorder_.close(findings());
    return path();
  }
  LaunchEnd launch_named(const char* kernel, uint32_t blocks, const std::function<void()>& body) {
    return launch({.kernel = kernel, .blocks = blocks, .mixed = true}, [&](CoreKind) { body(); });
  }

 private:
  TemporaryFolder folder_;
  SiteTable no_sites_;
  Sources no_sources_{Sources::Origin::Added};
  Recorder recorder_;
};

inline constexpr uint32_t kTileFloats = 64;
inline constexpr uint32_t kTileBytes = kTileFloats * sizeof(float);

inline LaneWise on_tile(LaneOp op) {
  LaneWise insn = on_floats(op, 0, 0, 0);
  insn.mask = LaneMask::counted(kTileFloats);
  return insn;
}

// Each block doubles a tile, and the scalar unit then puts the block's number in its first element.
inline void double_tile(const Ref& to, const Ref& from) {
  const uint32_t block = this_block().block;
  copy_bytes(ub_at(0), from + block * kTileBytes, kTileBytes);
  hand_over(Pipe::MTE2, Pipe::V);
  issue(on_tile(LaneOp::Add));
  hand_over(Pipe::V, Pipe::S);
  issue(ScalarStore{{ub_at(0)}, std::bit_cast<uint32_t>(static_cast<float>(block))});
  hand_over(Pipe::S, Pipe::MTE3);
  issue(CrossSet{CrossMode::AllOfKind, Pipe::MTE3, 0});
  issue(CrossWait{Pipe::S, 0});
  copy_bytes(to + block * kTileBytes, ub_at(0), kTileBytes);
}

// Two launches, between which the host replaces one element. Returns the place of the 3 tiles of results.
inline Ref run_two_launches(RecordedRig& rig) {
  std::vector<float> counting(3 * kTileFloats);
  std::iota(counting.begin(), counting.end(), 0.0F);
  const Ref x = Rig::gm_ref(rig.gm(counting));
  const Ref y = Rig::gm_ref(rig.allocate(3 * kTileBytes));
  const Ref z = Rig::gm_ref(rig.allocate(3 * kTileBytes));
  rig.launch_named("first", 3, [&] { double_tile(y, x); });
  rig.write(y + 8, std::vector<float>{-5});
  rig.launch_named("second<float>", 3, [&] { double_tile(z, y); });
  rig.read<float>(z, counting.size());
  return z;
}

}  // namespace ascemu::test
