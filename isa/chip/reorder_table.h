#pragma once

#include "isa/chip/chip.h"

namespace ascemu {

// The types that the vector instructions which move data between lanes accept.
struct ReorderTable {
  DTypeSet reduce;
  DTypeSet sort;
  // Also Brcb and GatherMask.
  DTypeSet gather;
  DTypeSet transpose;
};

inline constexpr EnumArray<Arch, ReorderTable> kReorderTables = [] {
  EnumArray<Arch, ReorderTable> tables;
  ReorderTable& dav2201 = tables[Arch::Dav2201];
  dav2201.reduce = dav2201.sort = {DType::F16, DType::F32};
  dav2201.gather = {DType::U16, DType::I16, DType::F16, DType::BF16, DType::U32, DType::I32, DType::F32};
  dav2201.transpose = dav2201.gather | DTypeSet{DType::U8, DType::I8};
  tables[Arch::Dav3510] = tables[Arch::Dav2002] = dav2201;
  return tables;
}();

}  // namespace ascemu
