#include <map>
#include <mutex>

#include "emu/api/current.h"
#include "isa/host/platform_info.h"
#include "isa/host/platform_tables.h"

namespace platform_ascendc {

using ascemu::CoreKind;
using ascemu::Space;

PlatformAscendC::PlatformAscendC(fe::PlatFormInfos* platform)
    : chip_(platform != nullptr && platform->chip != nullptr ? platform->chip : &ascemu::api::system().chip()) {}

uint32_t PlatformAscendC::GetCoreNumAic() const { return chip_->cores(CoreKind::AIC); }

uint32_t PlatformAscendC::GetCoreNumAiv() const { return chip_->vector_units(); }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
  if (cube_cores == 0 || vector_cores < cube_cores) return slices;
  return ascemu::ceil_div(slices, vector_cores / cube_cores);
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return chip_->generation.system_workspace_bytes; }

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
  const ascemu::Generation& table = chip_->generation;
  switch (memory) {
    case CoreMemType::L0_A: bytes = table.bytes[Space::L0A]; break;
    case CoreMemType::L0_B: bytes = table.bytes[Space::L0B]; break;
    case CoreMemType::L0_C: bytes = table.bytes[Space::L0C]; break;
    case CoreMemType::L1: bytes = table.bytes[Space::L1] - table.mixed_reserved_bytes; break;
    case CoreMemType::UB: bytes = table.usable_ub_bytes() - reserved_ub_bytes_; break;
    case CoreMemType::FB: bytes = table.bytes[Space::FB]; break;
    case CoreMemType::BT: bytes = table.bytes[Space::BT]; break;
    case CoreMemType::L2: bytes = uint64_t{chip_->l2_mib} << 20; break;
    case CoreMemType::HBM: bytes = chip_->gm_bytes(); break;
    default: bytes = 0;
  }
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memory, uint64_t& bytes_per_cycle) const {
  const ascemu::Arch arch = chip_->generation.arch;
  bytes_per_cycle = memory == CoreMemType::L2    ? ascemu::host::kL2Rates[arch]
                    : memory == CoreMemType::HBM ? ascemu::host::kGmRates[arch]
                                                 : 0;
}

SocVersion PlatformAscendC::GetSocVersion() const {
  constexpr ascemu::EnumArray<ascemu::Arch, SocVersion> kVersions{
      {SocVersion::ASCEND910B, SocVersion::ASCEND950, SocVersion::ASCEND310P}};
  // An A3 gives the value of an A2, so that they can share binaries.
  if (std::string_view(chip_->family) == "350") return SocVersion::ASCEND350;
  return kVersions[chip_->generation.arch];
}

NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(chip_->generation.npu_arch); }

uint32_t PlatformAscendC::GetVecRegLen() const {
  return chip_->generation.has_vector_registers ? ascemu::kRepeatBytes : 0;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* soc_name) {
  static std::mutex mutex;
  static std::map<const ascemu::Chip*, PlatformAscendC> instances;
  // By the chip that is being emulated, since a process may have several.
  const ascemu::Chip* emulated = &ascemu::api::system().chip();
  const std::lock_guard lock(mutex);
  if (!instances.contains(emulated)) {
    fe::PlatFormInfos platform{soc_name != nullptr ? ascemu::find_chip(soc_name) : emulated};
    if (platform.chip == nullptr) return nullptr;
    instances.emplace(emulated, PlatformAscendC(&platform));
  }
  return &instances.at(emulated);
}

}  // namespace platform_ascendc

uint32_t fe::PlatFormInfos::GetCoreNum() { return platform_ascendc::PlatformAscendC(this).GetCoreNum(); }

void fe::PlatFormInfos::GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) {
  platform_ascendc::PlatformAscendC(this).GetCoreMemSize(static_cast<platform_ascendc::CoreMemType>(memory), bytes);
}

uint32_t fe::PlatFormInfos::GetCoreNumByType(const std::string& core_type) {
  const platform_ascendc::PlatformAscendC platform(this);
  return core_type == "VectorCore" ? platform.GetCoreNumAiv() : platform.GetCoreNumAic();
}

bool fe::PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) {
  using ascemu::Space;
  using std::to_string;
  const ascemu::Chip& part = platform_ascendc::PlatformAscendC(this).chip();
  const ascemu::Generation& table = part.generation;
  const std::map<std::string, std::string> settings = {
      {"version.SoC_version", std::string("Ascend") + part.name},
      {"version.Short_SoC_version", std::string("Ascend") + part.family},
      {"version.NpuArch", to_string(table.npu_arch)},
      {"SoCInfo.ai_core_cnt", to_string(part.cube_cores)},
      {"SoCInfo.cube_core_cnt", to_string(part.cube_cores)},
      {"SoCInfo.vector_core_cnt", to_string(part.vector_units())},
      {"SoCInfo.cube_vector_combine", table.unified() ? "fuse" : "split"},
      {"SoCInfo.memory_size", to_string(part.gm_bytes())},
      {"SoCInfo.l2_size", to_string(uint64_t{part.l2_mib} << 20)},
      {"AICoreSpec.cube_freq", to_string(part.mhz)},
      {"AICoreSpec.ub_size", to_string(table.usable_ub_bytes())},
      {"AICoreSpec.ubblock_size", to_string(ascemu::kBlockBytes)},
      {"AICoreSpec.l1_size", to_string(table.bytes[Space::L1])},
      {"AICoreSpec.l0_a_size", to_string(table.bytes[Space::L0A])},
      {"AICoreSpec.l0_b_size", to_string(table.bytes[Space::L0B])},
      {"AICoreSpec.l0_c_size", to_string(table.bytes[Space::L0C])},
      {"AICoreMemoryRates.ddr_rate", to_string(ascemu::host::kGmRates[table.arch])},
      {"AICoreMemoryRates.l2_rate", to_string(ascemu::host::kL2Rates[table.arch])},
      {"AICoreSpec.bt_size", to_string(table.bytes[Space::BT])},
  };
  if (section == "AICoreintrinsicDtypeMap") {
    if (const char* types = ascemu::host::types_of_intrinsic(key, table.arch)) return !(value = types).empty();
  }
  const std::string name = section + "." + key;
  // Only the files of the older chips have it.
  if (name == "AICoreSpec.load3d_constraints") return !(value = table.unified() ? "1" : "").empty();
  // The vendor's files lack it too: it is a misspelling that some tilings try first.
  if (name == "version.Soc_version") return false;
  if (!settings.contains(name)) {
    ascemu::api::unsupported("the platform setting " + name);
    return false;
  }
  value = settings.at(name);
  return true;
}

fe::PlatformInfoManager& fe::PlatformInfoManager::Instance() {
  static PlatformInfoManager manager;
  return manager;
}

ge::graphStatus fe::PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info,
                                                                          OptionalInfo& optional) const {
  PlatFormInfos platform;
  platform.GetPlatformRes("version", "Short_SoC_version", info.str_info.short_soc_version);
  platform.GetPlatformRes("version", "SoC_version", optional.soc_version);
  info.soc_info = {platform.GetCoreNumByType("AiCore"), platform.GetCoreNumByType("VectorCore")};
  return ge::GRAPH_SUCCESS;
}
