#pragma once

#include <string_view>

#include "isa/model/chip/chip.h"

namespace ascemu::host {

// Bytes a cycle for one core, as the vendor's platform files tell tilings that weigh copies against arithmetic.
inline constexpr EnumArray<Arch, uint32_t> kGmRates{{32, 31, 17}};
inline constexpr EnumArray<Arch, uint32_t> kL2Rates{{110, 100, 114}};

// The types that an instruction takes, as the vendor's platform files spell them; tilings tell generations apart by
// these. Empty if the generation lacks the instruction, and null if this table does.
inline const char* types_of_intrinsic(std::string_view name, Arch arch) {
  constexpr const char* kCopied = "u8,s8,f16,u16,s16,f32,s32,u32";
  constexpr const char* kCopiedWithBf16 = "u8,s8,f16,bf16,u16,s16,f32,s32,u32";
  constexpr const char* kSums = "f32,s32,f16";
  constexpr std::pair<std::string_view, EnumArray<Arch, const char*>> kTable[] = {
      {"Intrinsic_mmad",
       {{"u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,f32f32f32,"
         "f322f32",
         "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,e4m3e4m3,"
         "e4m3e5m2,"
         "e5m2e4m3,e5m2e5m2",
         "s32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,u8,s8,f162f16,f162f32,f16u2,u8s8,b8u2,"
         "s4,"
         "u32u8u8"}}},
      {"Intrinsic_data_move_l12bt", {{kCopied, kCopiedWithBf16, ""}}},
      {"Intrinsic_data_move_l12ub", {{"", kCopied, kCopied}}},
      {"Intrinsic_data_move_l0c2ub", {{"", "", "f16,u16,s16,f32,s32,u32"}}},
      {"Intrinsic_data_move_out2l1_nd2nz", {{kCopiedWithBf16, "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32", ""}}},
      {"Intrinsic_fix_pipe_l0c2out", {{kSums, kSums, ""}}},
      {"Intrinsic_fix_pipe_l0c2ub", {{"", kSums, ""}}},
      {"Intrinsic_conv_ub_to_ub", {{"", "", ""}}},
      {"Intrinsic_matmul_ub_to_ub", {{"", "", ""}}}};
  for (const auto& [intrinsic, types] : kTable) {
    if (intrinsic == name) return types[arch];
  }
  return nullptr;
}

}  // namespace ascemu::host
