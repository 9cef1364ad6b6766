#pragma once

#include <random>
#include <string>

#include "kernel_operator.h"
#include "tests/support/findings.h"
#include "tests/support/rig.h"

namespace ascemu::test {

// A cube core with random memories, and a second copy of them that a scalar reference works on. The reference calls
// `get` for all that an element depends on, then `put`; that also tells what should be read, written and uninitialised.
class Model final : Observer {
 public:
  Model();

  uint32_t pick(uint32_t least, uint32_t most) { return least + random_() % (most - least + 1); }
  // Starts a case, with a few bytes counted as uninitialised.
  void reset();
  // Element `index`, of `bits` bits, from `at`. GM offsets count from the start of `gm()`.
  void prepare(const Ref& at, int64_t index, uint32_t bits, uint32_t value);
  uint32_t get(const Ref& at, int64_t index, uint32_t bits);
  void put(const Ref& at, int64_t index, uint32_t bits, uint32_t value);
  // Runs the device code on each SIMD target, and compares all of the above.
  void expect_same(const std::function<void()>& body);
  // What the device code is refused or warned for.
  std::vector<Finding> findings_of(const std::function<void()>& body);

  template <class T>
  AscendC::GlobalTensor<T> gm() const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(gm_));
    return tensor;
  }

 private:
  using Bytes = EnumArray<Space, std::string>;
  struct Effects {
    Bytes read;
    Bytes written;
    Bytes undefined;
  };
  class Taint;

  void before(const Step& step, const Core& core) override;
  int64_t place(const Ref& ref) const;
  Ref start_of(Space space) const;

  Rig rig_;
  std::byte* gm_;
  std::mt19937 random_{1};
  Bytes initial_;
  Bytes initially_undefined_;
  Bytes values_;
  Effects expected_;
  Effects actual_;
  bool got_undefined_ = false;
};

inline constexpr Ref kGm = raw_ref(Space::GM, 0);

template <class T>
AscendC::LocalTensor<T> local(AscendC::TPosition position, uint32_t offset = 0) {
  const uint32_t bytes = shim::kTarget.bytes[shim::space_of(position)] - offset;
  return {position, offset, static_cast<uint32_t>(shim::elements_in<T>(bytes))};
}

// Where an element lies among fractals of 16 lines, given the fractals between neighbours along and across the lines.
inline int64_t in_fractals(uint32_t bits, uint32_t line, uint32_t depth, uint32_t line_step, uint32_t depth_step) {
  const uint32_t c0 = 256 / bits;
  return ((line / 16 * line_step + depth / c0 * depth_step) * 16 + line % 16) * c0 + depth % c0;
}

}  // namespace ascemu::test
