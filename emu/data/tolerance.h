#pragma once

// How far a result may be from the user's reference, unless the user says otherwise.

namespace ascemu {

inline constexpr double kSmallFloatTolerance = 0.125;
inline constexpr double kBfloat16Tolerance = 8e-3;
inline constexpr double kHalfTolerance = 1e-3;
inline constexpr double kFloatTolerance = 1e-4;
inline constexpr double kDoubleTolerance = 1e-9;

}  // namespace ascemu
