#include "emu/op/results.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emu/data/tolerance.h"
#include "emu/report/present.h"
#include "emu/system/session.h"

namespace ascemu::op {
namespace {

constexpr size_t kShownElements = 8;

double usual_tolerance(NpyType type) {
  if (is_integer(type) || !is_number(type)) return 0;
  if (type.bytes == 2) return type.kind == 'V' ? kBfloat16Tolerance : kHalfTolerance;
  return type.bytes == 4 ? kFloatTolerance : kDoubleTolerance;
}

// How far `actual` is outside the tolerance; 0 or less if it is inside.
Number excess_of(Number actual, Number expected, const Mismatches& limits) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return 0;
  if (!std::isfinite(actual) || !std::isfinite(expected)) return INFINITY;
  return std::abs(actual - expected) - limits.absolute - limits.relative * std::abs(expected);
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

std::string text_of_element(const Tensor& tensor, int64_t element) {
  return element_text(tensor.type->npy, &tensor.bytes[element * tensor.type->npy.bytes]);
}

void print_first_elements(const Buffer& buffer) {
  const Tensor& tensor = buffer.tensor;
  std::vector<std::string> texts;
  for (size_t i = 0; i < tensor.bytes.size() / tensor.type->npy.bytes && i <= kShownElements; ++i) {
    texts.push_back(i < kShownElements ? text_of_element(tensor, i) : "...");
  }
  fmt::print("{}: {} = [{}]\n", buffer.name, tensor.summary(), fmt::join(texts, ", "));
}

bool print_comparison(const Buffer& buffer, const Writers& writers, const Tolerance& tolerance) {
  const Tensor& actual = buffer.tensor;
  const Tensor& expected = *buffer.expected;
  const NpyType type = actual.type->npy;
  const bool comparable = actual.type == expected.type || (is_number(type) && is_number(expected.type->npy)) ||
                          (type.kind == 'c' && expected.type->npy.kind == 'c');
  if (!comparable || without_ones(actual.shape) != without_ones(expected.shape)) {
    fmt::print("{}: differs: it is {}, and {} was expected\n", buffer.name, actual.summary(), expected.summary());
    return false;
  }
  const Mismatches wrong = compare(actual, expected, tolerance);
  const std::string limits = fmt::format("rtol {}, atol {}", wrong.relative, wrong.absolute);
  if (wrong.count == 0) {
    fmt::print("{}: {} matches ({})\n", buffer.name, actual.summary(), limits);
    return true;
  }
  fmt::print("{}: {} differs in {} of {} elements ({}); the worst:\n", buffer.name, actual.summary(), wrong.count,
             actual.elements(), limits);
  for (const int64_t element : wrong.worst) {
    fmt::print("  {}{} = {}, expected {}, {}\n", buffer.name, index_text(actual.shape, element),
               text_of_element(actual, element), text_of_element(expected, element), writers.describe(buffer, element));
  }
  return false;
}

}  // namespace

Mismatches compare(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance) {
  const NpyType got = component_of(actual.type->npy);
  const NpyType wanted = component_of(expected.type->npy);
  Mismatches wrong{.relative = tolerance.relative.value_or(usual_tolerance(got)),
                   .absolute = tolerance.absolute.value_or(usual_tolerance(got))};
  const NpyType read_got = is_number(got) ? got : NpyType{'u', 1};
  const NpyType read_wanted = is_number(wanted) ? wanted : NpyType{'u', 1};
  const int64_t parts = actual.type->npy.bytes / got.bytes;
  std::vector<std::pair<Number, int64_t>> worst;
  for (int64_t element = 0; element < std::ssize(actual.bytes) / actual.type->npy.bytes; ++element) {
    Number excess = 0;
    for (int64_t i = element * parts; i < (element + 1) * parts; ++i) {
      const Number value = load_number(read_got, &actual.bytes[i * got.bytes]);
      Number reference = load_number(read_wanted, &expected.bytes[i * wanted.bytes]);
      // A wider reference may be finite where the result's own type must overflow.
      if (double narrowed = 0; std::isinf(value) && store_number(got, reference, &narrowed)) {
        reference = load_number(got, &narrowed);
      }
      excess = std::max(excess, excess_of(value, reference, wrong));
    }
    if (excess <= 0) continue;
    ++wrong.count;
    const std::pair<Number, int64_t> entry(-excess, element);
    worst.insert(std::ranges::upper_bound(worst, entry), entry);
    if (worst.size() > kShownElements) worst.pop_back();
  }
  for (const auto& [excess, element] : worst) wrong.worst.push_back(element);
  return wrong;
}

const Writers& watch_writers(std::span<const Buffer> buffers) {
  // The session never ends, and keeps its observers.
  static Writers writers;
  for (const Buffer& buffer : buffers) {
    if (buffer.expected) writers.watch(buffer);
  }
  session::observe(writers);
  return writers;
}

bool deliver_results(std::span<Buffer> buffers, const Writers& writers, const Tolerance& tolerance) {
  bool all_match = true;
  for (Buffer& buffer : buffers) {
    if (!buffer.is_result) continue;
    buffer.download();
    if (!buffer.save_to.empty()) {
      buffer.tensor.save(buffer.save_to);
      fmt::print("{}: {} saved to {}\n", buffer.name, buffer.tensor.summary(), display_path(buffer.save_to));
    } else if (!buffer.expected) {
      print_first_elements(buffer);
    }
    if (buffer.expected) all_match &= print_comparison(buffer, writers, tolerance);
    std::fflush(stdout);
  }
  return all_match;
}

}  // namespace ascemu::op
