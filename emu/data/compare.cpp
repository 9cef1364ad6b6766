#include "emu/data/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emu/execute/convert.h"
#include "isa/model/elements.h"

namespace ascemu {
namespace {

double usual_limit(DType type) {
  switch (kComplexTypes.contains(type) ? part_type_of(type) : type) {
    case DType::BF16: return 8e-3;
    case DType::F16: return 1e-3;
    case DType::F32: return 1e-4;
    case DType::F64: return 1e-9;
    default: return 0;
  }
}

}  // namespace

Limits Tolerance::for_type(DType type) const {
  return {relative.value_or(usual_limit(type)), absolute.value_or(usual_limit(type))};
}

Number excess_of(Value actual, Value expected, Limits limits) {
  if (actual == expected) return 0;
  if (kComplexTypes.contains(actual.type) || kComplexTypes.contains(expected.type)) {
    return std::max(excess_of(actual.part(0), expected.part(0), limits),
                    excess_of(actual.part(1), expected.part(1), limits));
  }
  const Number got = actual.exact();
  Number wanted = expected.exact();
  // A wider reference may be finite where the result's own type must overflow.
  if (std::isinf(got) && is_float(actual.type)) {
    wanted = float_from_bits(actual.type, round_to_float(actual.type, static_cast<double>(wanted)));
  }
  if (got == wanted || (std::isnan(got) && std::isnan(wanted))) return 0;
  if (!std::isfinite(got) || !std::isfinite(wanted)) return INFINITY;
  return std::abs(got - wanted) - limits.absolute - limits.relative * std::abs(wanted);
}

bool are_plainly_within(ValueRun actual, ValueRun expected, size_t count, Limits limits) {
  constexpr size_t kMost = 512;
  if (actual.type == expected.type &&
      std::memcmp(actual.first, expected.first, (count * bits_of(actual.type) + 7) / 8) == 0)
    return true;
  if (!is_float(actual.type) || !is_float(expected.type) || count > kMost) return false;
  float got[kMost];
  float wanted[kMost];
  widen(actual.type, actual.first, got, count);
  widen(expected.type, expected.first, wanted, count);
  // The margin is for the rounding here. An infinity or a NaN fails the test.
  constexpr double kMargin = 1 - 0x1p-40;
  size_t within = 0;
  for (size_t i = 0; i < count; ++i) {
    const double reference = wanted[i];
    within += std::abs(got[i] - reference) - kMargin * (limits.absolute + limits.relative * std::abs(reference)) <= 0 &&
                      std::isfinite(reference)
                  ? 1
                  : 0;
  }
  return within == count;
}

}  // namespace ascemu
