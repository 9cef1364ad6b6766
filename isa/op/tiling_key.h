#pragma once

#include "isa/kernel/launch.h"
#include "isa/kernel/lower.h"

// `ascemu op` and `ascemu launch` compile for one key. Any other program chooses it at run time.
#ifdef TILING_KEY_VAR
// From which of its two instances exist, the compiler plugin learns whether any branch handles the key.
template <bool kMatches>
[[gnu::used]] inline constexpr bool ascemu_key_test = kMatches;
// It has the same value in an #if, which reads it as (0 < matches) > 0.
#define TILING_KEY_IS(key) (ascemu_key_test<(TILING_KEY_VAR == (key))> + 0 != 0)
#else
namespace ascemu::shim {

inline bool is_running_key(uint64_t key) {
  const uint64_t running = running_tiling_key();
  if (kOnDevice) issue(KernelNote{{}, key == running ? KernelFact::KeyMatched : KernelFact::KeyMissed, running});
  return key == running;
}

}  // namespace ascemu::shim

#define TILING_KEY_IS(key) (::ascemu::shim::is_running_key(static_cast<uint64_t>(key)))
#endif
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#define REGISTER_TILING_DEFAULT(...) using ascemu_default_tiling [[maybe_unused]] = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
