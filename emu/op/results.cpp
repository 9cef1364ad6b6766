#include "emu/op/results.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "emu/report/present.h"
#include "emu/system/system.h"
#include "emu/trace/recorder.h"

namespace ascemu::op {
namespace {

constexpr size_t kShownElements = 8;

bool met_overflow = false;

// The elements of a result that are not what was expected.
struct Mismatches {
  int64_t count = 0;
  // By their place in C order, the furthest outside the tolerance first.
  std::vector<int64_t> worst;
  double relative = 0;
  double absolute = 0;
};

struct Elements {
  const ElementType& type;
  std::string_view bytes;

  Value part(int64_t index) const { return Value::read(bytes.data(), type.part, index); }
  std::string text(int64_t element) const {
    return type.parts() == 1 ? part(element).text() : element_text(type.npy, &bytes[element * type.npy.bytes]);
  }
};

// The two may differ in type. NaN equals NaN.
Mismatches compare(Elements actual, Elements expected, int64_t elements, const Tolerance& tolerance) {
  constexpr int64_t kGroup = 256;
  const Limits limits = tolerance.for_type(actual.type.part);
  Mismatches wrong{.relative = limits.relative, .absolute = limits.absolute};
  if (&actual.type == &expected.type && actual.bytes == expected.bytes) return wrong;
  const int64_t parts = actual.type.parts();
  elements = std::min(elements, std::ssize(actual.bytes) * 8 / bits_of(actual.type.part) / parts);
  std::vector<std::pair<Number, int64_t>> worst;
  const auto judge = [&](int64_t element) {
    Number excess = 0;
    for (int64_t i = element * parts; i < (element + 1) * parts; ++i) {
      excess = std::max(excess, excess_of(actual.part(i), expected.part(i), limits));
    }
    if (excess <= 0) return;
    ++wrong.count;
    const std::pair<Number, int64_t> entry(-excess, element);
    worst.insert(std::ranges::upper_bound(worst, entry), entry);
    if (worst.size() > kShownElements) worst.pop_back();
  };
  for (int64_t first = 0; first < elements; first += kGroup) {
    const int64_t end = std::min(first + kGroup, elements);
    const auto run = [&](Elements of) {
      return ValueRun{of.type.part, of.bytes.data() + first * parts * bits_of(of.type.part) / 8};
    };
    if (are_plainly_within(run(actual), run(expected), (end - first) * parts, limits)) continue;
    for (int64_t element = first; element < end; ++element) judge(element);
  }
  for (const auto& [excess, element] : worst) wrong.worst.push_back(element);
  return wrong;
}

Dims without_ones(Dims shape) {
  std::erase(shape, 1);
  return shape;
}

std::string index_text(const Dims& shape, int64_t element) {
  Dims index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; element /= shape[axis]) index[axis] = element % shape[axis];
  return fmt::format("[{}]", fmt::join(index, ","));
}

void print_first_elements(const Buffer& buffer, Elements values) {
  std::vector<std::string> texts;
  for (size_t i = 0; i < values.bytes.size() / values.type.npy.bytes && i <= kShownElements; ++i) {
    texts.push_back(i < kShownElements ? values.text(static_cast<int64_t>(i)) : "...");
  }
  fmt::print("{}: {} = [{}]\n", buffer.name, buffer.tensor.summary(), fmt::join(texts, ", "));
}

// So that the debugger opens at the worst element.
void record_expectation(const Buffer& buffer, const Mismatches& wrong) {
  const Dims& shape = buffer.tensor.shape;
  for (Observer* observer : System::current().machine().observers()) {
    auto* recorder = dynamic_cast<Recorder*>(observer);
    if (recorder == nullptr) continue;
    recorder->add_expected({buffer.name, System::current().gm_offset(buffer.address).value_or(-1),
                            buffer.tensor.type->part, buffer.expected->type->part,
                            static_cast<uint64_t>(shape.size() > 1 ? shape.back() * buffer.tensor.type->parts() : 0),
                            std::bit_cast<uint64_t>(wrong.relative), std::bit_cast<uint64_t>(wrong.absolute)},
                           buffer.expected->bytes);
  }
}

bool print_comparison(const Buffer& buffer, Elements got, const Writers& writers, const Tolerance& tolerance) {
  const Tensor& actual = buffer.tensor;
  const Tensor& expected = *buffer.expected;
  const bool comparable =
      actual.type == expected.type || (actual.type->parts() == expected.type->parts() &&
                                       actual.type->code != ge::DT_UINT1 && expected.type->code != ge::DT_UINT1);
  if (!comparable || without_ones(actual.shape) != without_ones(expected.shape)) {
    fmt::print("{}: differs: it is {}, and {} was expected\n", buffer.name, actual.summary(), expected.summary());
    return false;
  }
  const Elements wanted{*expected.type, expected.bytes};
  const Mismatches wrong = compare(got, wanted, actual.elements(),
                                   {tolerance.relative ? tolerance.relative : expected.tolerance.relative,
                                    tolerance.absolute ? tolerance.absolute : expected.tolerance.absolute});
  const std::string limits = fmt::format("rtol {}, atol {}", wrong.relative, wrong.absolute);
  if (wrong.count == 0) {
    fmt::print("{}: {} matches ({})\n", buffer.name, actual.summary(), limits);
    return true;
  }
  if (static_cast<double>(wrong.count) <= expected.outlier_share * static_cast<double>(actual.elements())) {
    fmt::print("{}: {} matches in all but {} elements, as its case allows ({})\n", buffer.name, actual.summary(),
               wrong.count, limits);
    return true;
  }
  record_expectation(buffer, wrong);
  fmt::print("{}: {} differs in {} of {} elements ({}); the worst:\n", buffer.name, actual.summary(), wrong.count,
             actual.elements(), limits);
  for (const int64_t element : wrong.worst) {
    const int64_t first = element * got.type.parts();
    met_overflow |= !std::isfinite(got.part(first).number()) && std::isfinite(wanted.part(first).number());
    fmt::print("  {}{} = {}, expected {}, {}\n", buffer.name, index_text(actual.shape, element), got.text(element),
               wanted.text(element), writers.describe(buffer, element));
  }
  return false;
}

}  // namespace

bool has_met_overflow() { return met_overflow; }

bool deliver_results(std::span<Buffer> buffers, const Writers& writers, const Tolerance& tolerance) {
  bool all_match = true;
  for (Buffer& buffer : buffers) {
    if (!buffer.is_result) continue;
    const Elements values{*buffer.tensor.type, buffer.download()};
    if (!buffer.save_to.empty()) {
      buffer.tensor.save(buffer.save_to, values.bytes);
      fmt::print("{}: {} saved to {}\n", buffer.name, buffer.tensor.summary(), display_path(buffer.save_to));
    } else if (!buffer.expected) {
      print_first_elements(buffer, values);
    }
    if (buffer.expected) all_match &= print_comparison(buffer, values, writers, tolerance);
    std::fflush(stdout);
  }
  return all_match;
}

}  // namespace ascemu::op
