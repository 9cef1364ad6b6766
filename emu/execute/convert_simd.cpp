#include <cstring>

#include "emu/execute/convert.h"
#include "isa/model/small_float.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/convert_simd.cpp"
#include <hwy/foreach_target.h>

#include "emu/execute/float_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {

template <DType kTo, DType kFrom>
void convert_array(const void* src, void* dst, size_t count, bool saturate) {
  const auto* from = static_cast<const std::byte*>(src);
  auto* to = static_cast<std::byte*>(dst);
  for (; count >= kFloatLanes; count -= kFloatLanes) {
    store_floats<kTo>(load_floats<kFrom>(from), to, saturate);
    from += kFloatLanes * bytes_of(kFrom);
    to += kFloatLanes * bytes_of(kTo);
  }
  if (count == 0) return;
  std::byte tail[kFloatLanes * sizeof(float)] = {};
  std::memcpy(tail, from, count * bytes_of(kFrom));
  store_floats<kTo>(load_floats<kFrom>(tail), tail, saturate);
  std::memcpy(to, tail, count * bytes_of(kTo));
}

void widen_array(DType from, const void* src, float* dst, size_t count) {
  if (from == DType::F16) return convert_array<DType::F32, DType::F16>(src, dst, count, false);
  if (from == DType::BF16) return convert_array<DType::F32, DType::BF16>(src, dst, count, false);
  std::memmove(dst, src, count * sizeof(float));
}

void narrow_array(DType to, const float* src, void* dst, size_t count, bool saturate) {
  if (to == DType::F16) return convert_array<DType::F16, DType::F32>(src, dst, count, saturate);
  if (to == DType::BF16) return convert_array<DType::BF16, DType::F32>(src, dst, count, saturate);
  convert_array<DType::F32, DType::F32>(src, dst, count, false);
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(widen_array);
HWY_EXPORT(narrow_array);

void widen(DType from, const void* src, float* dst, size_t count) {
  if (!kSmallFloats.contains(from)) return HWY_DYNAMIC_DISPATCH(widen_array)(from, src, dst, count);
  const float* values = small_float_values(from);
  const auto* bytes = static_cast<const uint8_t*>(src);
  if (bits_of(from) == 8) {
    for (size_t i = 0; i < count; ++i) dst[i] = values[bytes[i]];
  } else {
    for (size_t i = 0; i < count; ++i) dst[i] = values[bytes[i / 2] >> (i % 2 * 4)];
  }
}

void narrow(DType to, const float* src, void* dst, size_t count, bool saturate) {
  if (!kSmallFloats.contains(to)) return HWY_DYNAMIC_DISPATCH(narrow_array)(to, src, dst, count, saturate);
  auto* bytes = static_cast<uint8_t*>(dst);
  for (size_t i = 0; i < count; ++i) {
    const uint32_t code = round_to_float(to, src[i], to == DType::HiF8 ? Rounding::Round : Rounding::Rint, saturate);
    uint8_t& byte = bytes[i * bits_of(to) / 8];
    byte = bits_of(to) == 4 && i % 2 == 1 ? byte | code << 4 : code;
  }
}

}  // namespace ascemu
#endif
