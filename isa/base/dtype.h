#pragma once

#include "isa/base/enum.h"

namespace ascemu {

ASCEMU_ENUM(DType, U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, I4)
using DTypeSet = EnumSet<DType>;

constexpr uint32_t bits_of(DType type) {
  switch (type) {
    case DType::I4: return 4;
    case DType::U8:
    case DType::I8: return 8;
    case DType::U16:
    case DType::I16:
    case DType::F16:
    case DType::BF16: return 16;
    case DType::U32:
    case DType::I32:
    case DType::F32: return 32;
    case DType::U64:
    case DType::I64: return 64;
  }
  return 8;
}

// Rounded up to a whole byte.
constexpr uint32_t bytes_of(DType type) { return (bits_of(type) + 7) / 8; }

constexpr bool is_float(DType type) { return type == DType::F16 || type == DType::BF16 || type == DType::F32; }

// The type as kernels spell it: "half", "int32_t".
constexpr const char* spelling_of(DType type) {
  constexpr EnumArray<DType, const char*> kSpellings{{"uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "int32_t",
                                                      "uint64_t", "int64_t", "half", "bfloat16_t", "float", "int4b_t"}};
  return index_of(type) < kEnumSize<DType> ? kSpellings[type] : "?";
}

}  // namespace ascemu
