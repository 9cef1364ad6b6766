#pragma once

// So that only the library's own barriers order its instructions.
#define ASCEMU_AUTO_SYNC 0

#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "kernel_operator.h"
#include "tests/support/findings.h"
#include "tests/support/rig.h"

namespace ascemu::test {

using Values = std::vector<double>;

// dav-3510 declares every high-level function, and the library asks for the chip when it runs, so one program tests all
// the chips. A test is device code. It loads and reads tensors through the scalar unit, with the checker on, so a
// result that counts as uninitialised fails it.
class LibraryTest : public testing::TestWithParam<const char*> {
 protected:
  LibraryTest() : rig({.chip = GetParam(), .check = true, .audit_footprints = false}) {}

  Arch arch() const { return find_chip(GetParam())->generation.arch; }

  std::vector<Finding> findings_of(const std::function<void()>& body) {
    next_ = 0;
    rig.run(arch() == Arch::Dav2002 ? CoreKind::AIC : CoreKind::AIV, [&] {
      tmp = space<uint8_t>(33_KiB);
      body();
    });
    return rig.findings();
  }
  void run(const std::function<void()>& body) { EXPECT_THAT(findings_of(body), testing::IsEmpty()); }

  // Uninitialised. Going past its end is an error.
  template <class T>
  AscendC::LocalTensor<T> space(size_t count) {
    const auto bytes = static_cast<uint32_t>(shim::bytes_for<T>(static_cast<int64_t>(count))), begin = next_;
    next_ += round_up(bytes, kBlockBytes);
    return AscendC::LocalTensor<T>(shim::local_address(AscendC::TPosition::VECCALC, begin, bytes, next_));
  }
  // Rounds `values` to what the tensor holds.
  template <class T>
  AscendC::LocalTensor<T> put(Values& values) {
    const AscendC::LocalTensor<T> tensor = space<T>(values.size());
    AscendC::PipeBarrier<PIPE_ALL>();
    for (uint32_t i = 0; i < values.size(); ++i) {
      const auto element = static_cast<T>(values[i]);
      tensor.SetValue(i, element);
      values[i] = static_cast<double>(element);
    }
    AscendC::PipeBarrier<PIPE_ALL>();
    return tensor;
  }
  template <class T>
  AscendC::LocalTensor<T> put(Values&& values) {
    return put<T>(values);
  }
  // The first `columns` elements of rows that are `stride` apart.
  template <class T>
  static Values get(const AscendC::LocalTensor<T>& tensor, size_t rows, size_t columns, size_t stride) {
    AscendC::PipeBarrier<PIPE_ALL>();
    Values values = table(rows, columns, [&](size_t i, size_t j) { return double(tensor.GetValue(i * stride + j)); });
    AscendC::PipeBarrier<PIPE_ALL>();
    return values;
  }
  template <class T>
  static Values get(const AscendC::LocalTensor<T>& tensor) {
    return get(tensor, 1, tensor.GetSize(), 0);
  }

  static Values table(size_t rows, size_t columns, const std::function<double(size_t, size_t)>& element) {
    Values values(rows * columns);
    for (size_t i = 0; i < values.size(); ++i) values[i] = element(i / columns, i % columns);
    return values;
  }
  static Values line(size_t count, const std::function<double(size_t)>& element) {
    return table(1, count, [&](size_t, size_t i) { return element(i); });
  }
  static double total(size_t count, const std::function<double(size_t)>& term) {
    double sum = 0;
    for (size_t i = 0; i < count; ++i) sum += term(i);
    return sum;
  }
  Values uniform(size_t count, double least, double most) {
    return line(count, [&](size_t) { return std::uniform_real_distribution(least, most)(random_); });
  }
  Values integers(size_t count, int64_t least, int64_t most) {
    return line(count, [&](size_t) { return double(std::uniform_int_distribution(least, most)(random_)); });
  }

  // The error may be `tolerance` times the expected size, or times `floor` if that is more.
  static testing::AssertionResult near(const Values& actual, const Values& expected, double tolerance = 0,
                                       double floor = 1) {
    if (actual.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
    for (size_t i = 0; i < actual.size(); ++i) {
      if (actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]))) continue;
      const double allowed = tolerance * std::max(std::abs(expected[i]), floor);
      if (std::isfinite(allowed) && std::abs(actual[i] - expected[i]) <= allowed) continue;
      return testing::AssertionFailure() << "element " << i << " is " << actual[i] << ", not " << expected[i];
    }
    return testing::AssertionSuccess();
  }

  Rig rig;
  AscendC::LocalTensor<uint8_t> tmp;

 private:
  uint32_t next_ = 0;
  std::mt19937_64 random_{8};
};

// For the functions that dav-2002 lacks, and those that only dav-3510 has.
class LibraryFrom2201Test : public LibraryTest {};
class Library3510Test : public LibraryTest {};

}  // namespace ascemu::test
