#pragma once

#include "isa/library/matmul/types.h"

// Undocumented names that come with the Matmul header, and that production kernels use. The empty packs let a kernel's
// own function of the same name win.

namespace ascemu::mm {
template <class T>
using IfNumber = std::enable_if_t<std::is_arithmetic_v<T>, T>;
}

namespace AscendC {

template <class T, class U>
inline constexpr bool IsSameTypeV = std::is_same_v<T, U>;
template <class T, class... Others>
inline constexpr bool IsTypeOneOfV = (std::is_same_v<T, Others> || ...);

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }
template <class Config>
constexpr bool DoMatmulNorm(const Config& config) {
  return ToMatmulConfig(config).doNorm;
}
template <class Config>
constexpr bool DoMatmulMDL(const Config& config) {
  return ToMatmulConfig(config).doMultiDataLoad;
}

#define ASCEMU_ROUNDING(Name, value)                                         \
  template <class T, class... None>                                          \
  constexpr ascemu::mm::IfNumber<T> Name(T size, T unit, None... /*none*/) { \
    return unit == 0 ? 0 : (value);                                          \
  }
ASCEMU_ROUNDING(Ceil, (size + unit - 1) / unit)
ASCEMU_ROUNDING(CeilT, Ceil<T>(size, unit))
ASCEMU_ROUNDING(CeilNoLog, Ceil<T>(size, unit))
ASCEMU_ROUNDING(CeilAlign, Ceil<T>(size, unit) * unit)
ASCEMU_ROUNDING(CeilAlignT, CeilAlign<T>(size, unit))
ASCEMU_ROUNDING(Align, CeilAlign<T>(size, unit))
ASCEMU_ROUNDING(AlignDown, size / unit * unit)
#undef ASCEMU_ROUNDING

// Arguments of two types get these, and are cut to 16 bits as on a card. As templates, they yield to a kernel's own.
template <int = 0>
constexpr uint16_t CeilDiv(uint16_t size, uint16_t unit) {
  return Ceil<uint32_t>(size, unit);
}
template <int = 0>
constexpr uint16_t CeilAlign(uint16_t size, uint16_t unit) {
  return CeilAlign<uint32_t>(size, unit);
}

template <class T, class... None>
constexpr int32_t GetC0Size(None... /*none*/) {
  return AuxGetC0Size<T>();
}

}  // namespace AscendC
