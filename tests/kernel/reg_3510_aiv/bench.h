#pragma once

#include <functional>
#include <random>

#include "isa/model/insn/reg/function.h"
#include "tests/kernel/vector_aiv/reference.h"
#include "tests/support/rig.h"

namespace ascemu::test {

using Lanes64 = std::vector<uint64_t>;

// Runs register instructions on random operands. It records them as the shim does, so that one piece of test code
// serves every type.
class RegBench : private Observer {
 public:
  // Where things lie in UB. Each operand has room for a pair.
  static constexpr uint32_t kA = 0, kB = 512, kOld = 1024, kMask = 1536, kCarry = 1568, kKeep = 1600, kInputs = 4096,
                            kOut = 4096, kOut1 = 4608, kBytes = 8192;
  // The variables that stand for registers.
  struct Variables {
    char a[2], b[2], dst[2], dst1[2], mask, carry, keep, stream;
  };

  RegBench();

  // Fresh bytes everywhere. The masks are in turn random, full, a tail and empty.
  void shuffle();
  // Lanes that are ordinary numbers, special ones and any bits at all.
  void fill(uint32_t at, DType type);
  uint64_t random_lane(DType type);
  uint64_t random(uint64_t end) { return random_() % end; }

  uint64_t lane(uint32_t at, DType type, uint32_t index) const;
  void set_lane(uint32_t at, DType type, uint32_t index, uint64_t bits);
  bool bit(uint32_t at, uint32_t index) const { return element(ub, 8 * at + index, 1) != 0; }
  uint64_t result(uint32_t at, DType type, uint32_t index) const {
    return element(after, 8 * at + index * bits_of(type), bits_of(type));
  }

  // Runs the body in a function, after loads of a, b, dst (from kOld) and the masks. Then it runs again with each byte
  // changed that the footprint leaves out, and fails the test if that changes any output.
  void run(const std::function<void()>& body, unsigned pairs = 0, DType pair_type = DType::U64);
  // The same for one instruction whose results, registers or masks, go to kOut and kOut1. It also runs with only a
  // random part of them stored.
  void run_one(RegCode code, uint64_t scalar, EnumSet<RegRole> roles, EnumSet<RegRole> masks = {});

  Variables v{};
  uint64_t ctrl = power_on_registers()[Register::Ctrl];
  // kB holds offsets, which must stay aligned even where nothing needs them.
  bool keeps_indices = false;
  Bytes ub = Bytes(kBytes);
  Bytes after;

 private:
  void before(const Step& step, const Core& core) override;
  Bytes run_on(const Bytes& memory, const std::function<void()>& body);

  Rig rig_{{.chip = "950PR"}};
  std::mt19937_64 random_{20};
  uint32_t round_ = 0;
  std::vector<bool> read_;
};

void record(RegOp op, DType type, uint64_t scalar, const void* dst, const void* a, const void* b, const void* mask,
            uint8_t mode = 0, const void* dst1 = nullptr, const void* c = nullptr);

}  // namespace ascemu::test
