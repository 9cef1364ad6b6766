#pragma once

#include "isa/chip/chip.h"

namespace ascemu {

struct CopyTable {
  // The memories that a plain copy can reach from each memory.
  EnumArray<Space, EnumSet<Space>> targets;
  // The unit of a copy's length and of its destination gap, by destination.
  EnumArray<Space, uint32_t> length_unit;
  DTypeSet atomic_types;
};

inline constexpr EnumArray<Arch, CopyTable> kCopyTables = [] {
  EnumArray<Arch, CopyTable> tables;
  CopyTable& dav2201 = tables[Arch::Dav2201];
  dav2201.targets[Space::GM] = {Space::UB, Space::L1};
  dav2201.targets[Space::UB] = {Space::GM, Space::UB};
  dav2201.targets[Space::L1] = {Space::GM, Space::BT, Space::FB};
  for (uint32_t& unit : dav2201.length_unit) unit = kBlockBytes;
  dav2201.length_unit[Space::BT] = 64;
  dav2201.length_unit[Space::FB] = 128;
  dav2201.atomic_types = {DType::I8, DType::I16, DType::I32, DType::F16, DType::BF16, DType::F32};
  CopyTable& dav3510 = tables[Arch::Dav3510] = dav2201;
  dav3510.targets[Space::UB] = {Space::GM, Space::UB, Space::AIC_L1};
  dav3510.targets[Space::L1] = {Space::BT, Space::FB, Space::AIV0_UB, Space::AIV1_UB};
  dav3510.length_unit[Space::BT] = kBlockBytes;
  dav3510.length_unit[Space::FB] = 64;

  CopyTable& dav2002 = tables[Arch::Dav2002] = dav2201;
  dav2002.targets[Space::UB] = {Space::GM, Space::UB, Space::L1};
  dav2002.targets[Space::L1] = {Space::UB};
  dav2002.atomic_types = {DType::I16, DType::F16, DType::F32};
  return tables;
}();

}  // namespace ascemu
