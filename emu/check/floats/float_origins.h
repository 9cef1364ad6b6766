#pragma once

#include <map>

#include "emu/check/overlap.h"
#include "emu/check/tally.h"

namespace ascemu::check {

// Where an element that is no finite number comes from.
struct FloatOrigin {
  // In rising order of interest. Given: an input or a constant. Bits: a NaN whose bits an instruction replaced.
  enum class Kind : uint8_t { None, Given, Bits, Nan, Infinity };

  Kind kind = Kind::None;
  DType type = DType::F32;
  SiteId site = 0;

  void take(const FloatOrigin& other) {
    if (other.kind > kind) *this = other;
  }
  bool operator==(const FloatOrigin& other) const { return kind == other.kind && site == other.site; }
};

// None for a finite number, and for a type that has no others.
FloatOrigin::Kind classify_float(DType type, const void* element);
// A NaN that no arithmetic gives, so that it is probably data of another type.
bool is_unusual_nan(DType type, const void* element);

// The origins of the bytes of one memory. Few have any.
class FloatOrigins {
 public:
  void set(Span bytes, const FloatOrigin& origin);
  void erase(Span bytes) { set(bytes, {}); }
  FloatOrigin in(Span bytes) const {
    FloatOrigin found;
    for_each(bytes, [&found](Span, const FloatOrigin& origin) { found.take(origin); });
    return found;
  }
  template <class Visit>
  void for_each(Span bytes, Visit&& visit) const {
    for (auto run = runs_.upper_bound(bytes.begin); run != runs_.end() && run->second.begin < bytes.end; ++run)
      visit(Span{std::max(bytes.begin, run->second.begin), std::min(bytes.end, run->first)}, run->second.origin);
  }

 private:
  struct Run {
    int64_t begin;
    FloatOrigin origin;
  };

  // By their end.
  std::map<int64_t, Run> runs_;
};

// Follows origins through the registers of a vector function that is about to execute.
void follow_floats_in_function(const Step& step, const Core& core, FloatOrigins& ub);

}  // namespace ascemu::check
