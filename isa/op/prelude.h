#pragma once

#include "isa/host/toolkit_version.h"
#include "isa/kernel/keywords.h"
#include "isa/op/gm_tables.h"

// What the vendor's build puts ahead of an operator's kernel. `ascemu op` and `ascemu launch` include this first.

#define ASC_DEVKIT_MAJOR ASCEMU_TOOLKIT_MAJOR
#define ASC_DEVKIT_MINOR ASCEMU_TOOLKIT_MINOR
#define ASC_DEVKIT_VERSION_NUM ASCEMU_TOOLKIT_VERSION
#define ASCENDC_TPL_KERNEL
// DT_FLOAT and the like, as macros for #if.
#include "ascemu_type_codes.h"
#define FORMAT_MAX 0xff

// The vendor's compiler lacks the type on this chip, so kernels supply it under #ifndef.
#if ASCEMU_ARCH == 2002
#define bfloat16_t bfloat16_t
#endif

// The vendor's library leaves these outside its namespace, and operators have come to use them.
inline namespace ascemu_numbers {
inline constexpr uint32_t TWO = 2, THREE = 3, FOUR = 4, FIVE = 5, SIX = 6, SEVEN = 7, EIGHT = 8, NINE = 9, TWELVE = 12,
                          SIXTEEN = 16, THIRTY_TWO = 32;
}  // namespace ascemu_numbers

// The default mode of the vendor's build. Kernels that do not test it may use the name for something else.
#if defined(ASCEMU_HAS_IMPL_MODES) && !defined(HIGH_PRECISION) && !defined(HIGH_PERFORMANCE)
#define HIGH_PERFORMANCE 1
#endif

// The types of optional operands that were left out, as names that no #ifdef sees.
#ifdef ASCEMU_ABSENT_TYPES
ASCEMU_ABSENT_TYPES
#endif

#ifdef ASCEMU_TILING_STRUCTS
#include "kernel_tiling/kernel_tiling.h"
ASCEMU_TILING_STRUCTS
#endif

// For the compiler plugin. It cannot be in kernel_operator.h, which is precompiled for all keys.
#ifdef TILING_KEY_VAR
[[gnu::used]] inline constexpr uint64_t ascemu_compiled_key = TILING_KEY_VAR;
#endif

#define __tiling_data_ptr__ const
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, address) \
  Struct name;                                             \
  __builtin_memcpy(static_cast<void*>(&name), address, sizeof(name));
#define GET_TILING_DATA_MEMBER(Struct, member, name, address) \
  GET_TILING_DATA_WITH_STRUCT(decltype(Struct::member), name, &reinterpret_cast<const Struct*>(address)->member)
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, address) \
  const Struct* name = reinterpret_cast<const Struct*>(address);
#define COPY_TILING_WITH_STRUCT(Struct, from, name)                                             \
  GET_TILING_DATA_WITH_STRUCT(Struct, ascemu_copy_##name, ::ascemu::shim::tiling_address(from)) \
  const Struct* name = &ascemu_copy_##name;
#define COPY_TILING_WITH_ARRAY(Element, count, from, name) \
  using ascemu_array_##name = Element[count];              \
  COPY_TILING_WITH_STRUCT(ascemu_array_##name, from, name)
// NOLINTEND(bugprone-macro-parentheses)

// ASCENDC_TPL_TILING_STRUCT_SEL may have chosen another struct for this key.
#ifndef ASCEMU_KEYED_TILING
#define ASCEMU_KEYED_TILING ascemu_default_tiling
#endif
#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(ASCEMU_KEYED_TILING, name, address)

// The vendor's build generates this with the tiling structs.
template <class... None>
__aicore__ inline void copy_data_align64(void* to, const void* from, int64_t bytes, None... /*none*/) {
  __builtin_memcpy(to, from, bytes);
}

namespace ascemu::shim {

// Kernels pass the member, as the documents show, or its address.
template <class T>
const void* tiling_address(const T& member) {
  if constexpr (__is_pointer(T)) {
    return member;
  } else {
    return &member;
  }
}

}  // namespace ascemu::shim
