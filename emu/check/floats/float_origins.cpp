#include "emu/check/floats/float_origins.h"

#include <bit>
#include <cmath>

#include "isa/model/elements.h"
#include "isa/model/small_float.h"

namespace ascemu::check {
namespace {

// The bits of infinity; 0 for a type that is not laid out as IEEE 754 says.
constexpr uint32_t infinity_of(DType type) {
  return type == DType::F32 ? 0x7f800000 : type == DType::BF16 ? 0x7f80 : type == DType::F16 ? 0x7c00 : 0;
}

uint32_t magnitude_of(DType type, const void* element) {
  return element_bits(type, element, 0) & ((uint64_t{1} << (bits_of(type) - 1)) - 1);
}

}  // namespace

FloatOrigin::Kind classify_float(DType type, const void* element) {
  using Kind = FloatOrigin::Kind;
  if (!is_float(type) || bits_of(type) < 8) return Kind::None;
  if (bits_of(type) == 8) {
    const float value = small_float_values(type)[*static_cast<const uint8_t*>(element)];
    return std::isnan(value) ? Kind::Nan : std::isinf(value) ? Kind::Infinity : Kind::None;
  }
  const uint32_t magnitude = magnitude_of(type, element);
  return magnitude < infinity_of(type) ? Kind::None : magnitude == infinity_of(type) ? Kind::Infinity : Kind::Nan;
}

bool is_unusual_nan(DType type, const void* element) {
  const uint32_t infinity = infinity_of(type);
  if (infinity == 0 || magnitude_of(type, element) <= infinity) return false;
  const uint32_t fraction = magnitude_of(type, element) - infinity, unit = 1U << std::countr_zero(infinity);
  return fraction != unit / 2 && fraction != unit - 1;
}

void FloatOrigins::set(Span bytes, const FloatOrigin& origin) {
  if (bytes.begin >= bytes.end) return;
  for (auto run = runs_.upper_bound(bytes.begin); run != runs_.end() && run->second.begin < bytes.end;) {
    if (run->second.begin < bytes.begin) runs_.emplace_hint(run, bytes.begin, run->second);
    if (run->first > bytes.end) {
      run->second.begin = bytes.end;
      break;
    }
    run = runs_.erase(run);
  }
  if (origin.kind == FloatOrigin::Kind::None) return;
  if (const auto before = runs_.find(bytes.begin); before != runs_.end() && before->second.origin == origin) {
    bytes.begin = before->second.begin;
    runs_.erase(before);
  }
  runs_.emplace(bytes.end, Run{bytes.begin, origin});
}

}  // namespace ascemu::check
