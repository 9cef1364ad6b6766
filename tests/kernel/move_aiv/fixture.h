#pragma once

#include <random>

#include "kernel_operator.h"
#include "tests/support/findings.h"
#include "tests/support/flow_audit.h"
#include "tests/support/rig.h"

namespace ascemu::test {

// Keeps a model of the start of UB. A test changes the model as the documents say, and the machine must agree on every
// byte of it.
class MoveTest : public testing::Test {
 protected:
  static constexpr size_t kModelBytes = 96_KiB;
  // Three areas of 32 KiB.
  static constexpr uint32_t kSrc = 0, kDst = 32_KiB, kAux = 64_KiB;
  using Bytes = std::vector<uint8_t>;

  MoveTest() : model(random_bytes(kModelBytes)) {}

  uint32_t pick(uint32_t least, uint32_t most) { return least + random() % (most - least + 1); }
  Bytes random_bytes(size_t count) {
    Bytes bytes(round_up(count, 8));
    for (size_t i = 0; i < count; i += 8) *reinterpret_cast<uint64_t*>(&bytes[i]) = random();
    bytes.resize(count);
    return bytes;
  }

  template <class T>
  T* at(size_t offset) {
    return reinterpret_cast<T*>(model.data() + offset);
  }
  template <class T>
  static AscendC::LocalTensor<T> local(uint32_t offset, AscendC::TPosition position = AscendC::TPosition::VECCALC) {
    return AscendC::LocalTensor<T>(position, offset, 32_KiB / sizeof(T));
  }
  template <class T>
  static T* raw(uintptr_t offset) {
    return reinterpret_cast<T*>(offset);
  }
  template <class T>
  static AscendC::GlobalTensor<T> global(void* pointer) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<T*>(pointer));
    return tensor;
  }

  // Runs the body on a UB that holds what the model holds now.
  void run(const std::function<void()>& body) {
    rig.write(raw_ref(Space::UB, 0), model);
    ASSERT_EQ(rig.run(CoreKind::AIV, body), LaunchEnd::Completed) << testing::PrintToString(rig.findings());
  }
  // Takes scratch bytes into the model as they are.
  void adopt(uint32_t offset, size_t bytes) {
    std::memcpy(at<uint8_t>(offset), rig.read<uint8_t>(raw_ref(Space::UB, offset), bytes).data(), bytes);
  }

  testing::AssertionResult holds(const Ref& start, const Bytes& expected) {
    const Bytes actual = rig.read<uint8_t>(start, expected.size());
    if (actual == expected) return testing::AssertionSuccess();
    const auto [got, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin());
    return testing::AssertionFailure() << "byte " << got - actual.begin() << " is " << +*got << ", not " << +*wanted;
  }
  testing::AssertionResult matches_model() { return holds(raw_ref(Space::UB, 0), model); }

  struct Mask {
    uint64_t words[2];
    bool has(uint32_t lane) const { return (words[lane / 64] >> lane % 64 & 1) != 0; }
  };
  static constexpr Mask kAllLanes{{~uint64_t{0}, ~uint64_t{0}}};
  // All lanes, leading lanes, dense bits or sparse bits.
  Mask random_mask(uint32_t lanes) {
    Mask mask{};
    const uint32_t kind = pick(0, 3), leading = kind == 0 ? lanes : pick(1, lanes);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const bool on = kind < 2 ? lane < leading : pick(0, kind == 2 ? 1 : 15) == 0 || lane == leading - 1;
      mask.words[lane / 64] |= uint64_t{on} << lane % 64;
    }
    return mask;
  }

  FlowAudit flow_audit;
  Rig rig;
  std::mt19937_64 random{2201};
  Bytes model;
};

}  // namespace ascemu::test
