#pragma once

#include "isa/kernel/launch.h"

// `ascemu op` and `ascemu launch` compile for one key. Any other program chooses it at run time.
#ifdef TILING_KEY_VAR
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#else
#define TILING_KEY_IS(key) (::ascemu::shim::running_tiling_key() == static_cast<uint64_t>(key))
#endif
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#define REGISTER_TILING_DEFAULT(...) using ascemu_default_tiling [[maybe_unused]] = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
