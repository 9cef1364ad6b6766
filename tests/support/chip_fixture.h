#pragma once

#include <random>

#include "kernel_operator.h"
#include "tests/support/findings.h"
#include "tests/support/flow_audit.h"
#include "tests/support/rig.h"

namespace ascemu::test {

// The core that this test program is compiled for, with footprints and flows audited.
class ChipTest : public testing::Test {
 protected:
  using Position = AscendC::TPosition;

  ChipTest() { rig.observe(flow_audit_); }

  template <class T>
  std::vector<T> numbers(size_t count, int64_t least, int64_t most) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(least + static_cast<int64_t>(random_() % (most - least + 1)));
    return values;
  }
  template <class T>
  AscendC::LocalTensor<T> space_for(size_t count, Position position = Position::VECCALC) {
    uint32_t& next = next_[shim::space_of(position)];
    const uint32_t offset = std::exchange(next, next + round_up(count * sizeof(T), 1_KiB));
    return {position, offset, static_cast<uint32_t>(count)};
  }
  template <class T>
  AscendC::LocalTensor<T> holding(const std::vector<T>& values, Position position = Position::VECCALC) {
    const AscendC::LocalTensor<T> tensor = space_for<T>(values.size(), position);
    rig.write(tensor.ref(), values);
    return tensor;
  }
  template <class T>
  AscendC::GlobalTensor<T> in_gm(const std::vector<T>& values) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(rig.gm(values), values.size());
    return tensor;
  }
  // As `As`, which GoogleTest can compare and print.
  template <class As, template <class> class Tensor, class T>
  std::vector<As> contents(const Tensor<T>& tensor) {
    const std::vector<T> values = rig.read<T>(tensor.ref(), tensor.GetSize());
    return {values.begin(), values.end()};
  }
  template <class T, class Element>
  static std::vector<T> tabulate(size_t count, Element element) {
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(element(i));
    return values;
  }

  void run(const std::function<void()>& body) { EXPECT_THAT(findings_of(body), testing::IsEmpty()); }
  // Only those of this run.
  std::vector<Finding> findings_of(const std::function<void()>& body) {
    const auto known = std::ssize(rig.findings());
    rig.run(shim::kCoreKind, body);
    const std::vector<Finding> all = rig.findings();
    return {all.begin() + known, all.end()};
  }

  Rig rig{{.chip = default_chip_of(shim::kTarget.name)->name}};

 private:
  FlowAudit flow_audit_;
  std::mt19937_64 random_{ASCEMU_ARCH};
  EnumArray<Space, uint32_t> next_;
};

// Where an element lies in a matrix of `lines` lines, stored as one column of fractals after another.
constexpr size_t in_nz(size_t line, size_t depth, size_t lines, size_t c0 = 16) {
  return (depth / c0 * lines + line) * c0 + depth % c0;
}

}  // namespace ascemu::test
