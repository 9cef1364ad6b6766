#pragma once

#include "isa/model/chip/chip.h"

namespace ascemu {

struct CopyTable {
  // The memories that a plain copy can reach from each memory.
  EnumArray<Space, EnumSet<Space>> targets;
  // The unit of a copy's length and of its destination gap, by destination.
  EnumArray<Space, uint32_t> length_unit;
  DTypeSet atomic_types;
  // Where a load from GM can be any number of bytes long. Such a chip stores any number of bytes from UB too.
  EnumSet<Space> padded_targets;
  // Bursts of any length can lie side by side on the chip; loads can transpose, and walk up to five dimensions.
  bool flexible_copies = false;
  // A copy between GM and UB counts its bursts in 16 bits, not 12.
  bool wide_burst_count = false;
  // What a bias can be widened from.
  DTypeSet narrow_biases;
  DTypeSet scalar_atomic_types;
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
  dav2201.scalar_atomic_types = {DType::I32, DType::F32};
  dav2201.padded_targets = {Space::UB};
  dav2201.narrow_biases = {DType::F16};

  CopyTable& dav3510 = tables[Arch::Dav3510] = dav2201;
  dav3510.targets[Space::UB] = {Space::GM, Space::UB, Space::AIC_L1};
  dav3510.targets[Space::L1] = {Space::BT, Space::FB, Space::AIV0_UB, Space::AIV1_UB, Space::L0A_MX, Space::L0B_MX};
  dav3510.padded_targets = {Space::UB, Space::L1};
  dav3510.flexible_copies = true;
  dav3510.wide_burst_count = true;
  dav3510.narrow_biases = {DType::F16, DType::BF16};
  dav3510.scalar_atomic_types = {DType::I32, DType::U32, DType::F32, DType::I64, DType::U64};
  dav3510.length_unit[Space::BT] = kBlockBytes;
  dav3510.length_unit[Space::FB] = 64;

  CopyTable& dav2002 = tables[Arch::Dav2002] = dav2201;
  dav2002.targets[Space::UB] = {Space::GM, Space::UB, Space::L1};
  dav2002.targets[Space::L1] = {Space::UB};
  dav2002.padded_targets = {};
  dav2002.narrow_biases = {};
  dav2002.atomic_types = {DType::I16, DType::F16, DType::F32};
  return tables;
}();

}  // namespace ascemu
