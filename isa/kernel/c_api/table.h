#pragma once

#include "isa/kernel/intrinsics.h"

// The kinds of row in the tables of the C API.

// Another name for a function.
#define ASCEMU_C_ALIAS(name, function)                                               \
  template <class... Arguments>                                                      \
  inline auto asc_##name(Arguments... arguments)->decltype(function(arguments...)) { \
    return function(arguments...);                                                   \
  }

// The twin of a call that then waits for every pipe.
#define ASCEMU_C_SYNC(name)                                 \
  template <class... Arguments>                             \
  inline void asc_##name##_sync(Arguments&&... arguments) { \
    asc_##name(arguments...);                               \
    pipe_barrier(PIPE_ALL);                                 \
  }

#define ASCEMU_C_SYNCED_ALIAS(name, function) ASCEMU_C_ALIAS(name, function) ASCEMU_C_SYNC(name)

#define ASCEMU_C_REFUSED(name, why) ASCEMU_LACKING("ascemu does not model " why) int64_t asc_##name(...);
