#pragma once

#include "isa/host/graph_codes.h"
#include "isa/kernel/dtypes.h"

// The names of element types, as template libraries use them.

namespace AscendC {

// An operator's kernel has macros of these names instead.
#if defined(__ASCEMU__) && !defined(DT_FLOAT) && !defined(ASCEMU_KERNEL)
#define ASCEMU_KERNEL_DATA_TYPE(name, code, bits) name = (code),
enum DataType { ASCEMU_DATA_TYPES(ASCEMU_KERNEL_DATA_TYPE) };
#undef ASCEMU_KERNEL_DATA_TYPE
#endif

template <class T>
struct SizeOfBits {
  static constexpr uint32_t value = ascemu::shim::kHalfByte<T> ? 4 : 8 * sizeof(T);
};

}  // namespace AscendC
