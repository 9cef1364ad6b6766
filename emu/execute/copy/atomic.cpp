#include "emu/execute/copy/atomic.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emu/execute/convert.h"

namespace ascemu {
namespace {

// Integer sums wrap, and NaN wins a comparison.
template <class T>
void combine_atomically(AtomicOp op, T* held, const T* values, size_t count) {
  using Sum = std::conditional_t<std::is_integral_v<T>, uint32_t, T>;
  if (op == AtomicOp::Add) {
    for (size_t i = 0; i < count; ++i)
      held[i] = static_cast<T>(static_cast<Sum>(held[i]) + static_cast<Sum>(values[i]));
  } else if (op == AtomicOp::Max) {
    for (size_t i = 0; i < count; ++i) held[i] = values[i] > held[i] || std::isnan(values[i]) ? values[i] : held[i];
  } else {
    for (size_t i = 0; i < count; ++i) held[i] = values[i] < held[i] || std::isnan(values[i]) ? values[i] : held[i];
  }
}

// Works on aligned copies, as floats if the type is one.
template <class T>
void store_atomically(const AtomicMode& mode, std::byte* gm, const std::byte* values, size_t bytes) {
  constexpr size_t kChunk = 512;
  const size_t width = bytes_of(mode.type);
  T held[kChunk], added[kChunk];
  for (size_t done = 0; done + width <= bytes; done += kChunk * width) {
    const size_t count = std::min(kChunk, (bytes - done) / width);
    if constexpr (std::is_integral_v<T>) {
      std::memcpy(held, gm + done, count * width);
      std::memcpy(added, values + done, count * width);
      combine_atomically(mode.op, held, added, count);
      std::memcpy(gm + done, held, count * width);
    } else {
      widen(mode.type, gm + done, held, count);
      widen(mode.type, values + done, added, count);
      combine_atomically(mode.op, held, added, count);
      narrow(mode.type, held, gm + done, count);
    }
  }
}

}  // namespace

void store_to_gm(const AtomicMode& mode, std::byte* gm, const std::byte* values, size_t bytes) {
  if (!mode.on()) return static_cast<void>(std::memcpy(gm, values, bytes));
  switch (mode.type) {
    case DType::I8: return store_atomically<int8_t>(mode, gm, values, bytes);
    case DType::I16: return store_atomically<int16_t>(mode, gm, values, bytes);
    case DType::I32: return store_atomically<int32_t>(mode, gm, values, bytes);
    default: return store_atomically<float>(mode, gm, values, bytes);
  }
}

}  // namespace ascemu
