#pragma once

#include <cstdint>

// The constant `__gm__` tables of a kernel, which emu/compile/gm_tables.cpp rewrites to use these.

#define ASCEMU_GM_TABLE __attribute__((section("ascemu_gm_tables"), aligned(32)))

// The linker defines them if there is a table.
extern "C" __attribute__((weak, visibility("hidden"))) const char __start_ascemu_gm_tables[], __stop_ascemu_gm_tables[];

namespace ascemu::shim {

// The copy in GM of that whole section.
[[maybe_unused]] static const void* tables_in_gm;

// An assignment, because that takes any expression on its right without parentheses.
struct TableInGm {
  template <class Pointer>
  Pointer operator=(Pointer pointer) const {
    if constexpr (__is_pointer(Pointer)) {
      const auto begin = reinterpret_cast<uintptr_t>(__start_ascemu_gm_tables);
      const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) - begin;
      if (offset < reinterpret_cast<uintptr_t>(__stop_ascemu_gm_tables) - begin) {
        return reinterpret_cast<Pointer>(reinterpret_cast<uintptr_t>(tables_in_gm) + offset);
      }
    }
    return pointer;
  }
};

}  // namespace ascemu::shim
