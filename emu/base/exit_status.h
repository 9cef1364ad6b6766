#pragma once

namespace ascemu {

inline constexpr int kExitClean = 0;
// The program failed, or a comparison differed.
inline constexpr int kExitFailed = 1;
// A wrong call, unreadable input or a compile error.
inline constexpr int kExitBadInput = 2;
// A finding of severity `error`.
inline constexpr int kExitFinding = 3;

}  // namespace ascemu
