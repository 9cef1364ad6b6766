#pragma once

#include "isa/model/chip/chip.h"

namespace ascemu {

// The types that the vector instructions which move data between lanes accept.
struct ReorderTable {
  DTypeSet reduce;
  // Further types for whole repeats.
  DTypeSet reduce_repeats;
  DTypeSet sort;
  // Also Brcb.
  DTypeSet gather;
  DTypeSet scatter;
  DTypeSet compress;
  DTypeSet interleave;
  DTypeSet proposals;
  DTypeSet transpose;
};

inline constexpr EnumArray<Arch, ReorderTable> kReorderTables = [] {
  EnumArray<Arch, ReorderTable> tables;
  ReorderTable& dav2201 = tables[Arch::Dav2201];
  dav2201.reduce = dav2201.sort = {DType::F16, DType::F32};
  dav2201.gather =
      dav2201.compress = {DType::U16, DType::I16, DType::F16, DType::BF16, DType::U32, DType::I32, DType::F32};
  dav2201.transpose = dav2201.gather | DTypeSet{DType::U8, DType::I8};
  ReorderTable& dav3510 = tables[Arch::Dav3510] = dav2201;
  dav3510.reduce_repeats = {DType::I16, DType::U16, DType::I32, DType::U32, DType::I64, DType::U64};
  dav3510.gather = dav3510.scatter = dav3510.interleave = dav2201.gather | kSignedTypes | kUnsignedTypes;

  ReorderTable& dav2002 = tables[Arch::Dav2002] = dav2201;
  dav2002.proposals = dav2201.sort;
  dav2002.sort = {};
  dav2002.scatter = {DType::U16, DType::F16, DType::U32, DType::F32};
  dav2002.gather = dav2002.compress = dav2002.scatter | DType::I16 | DType::I32;
  return tables;
}();

}  // namespace ascemu
