#pragma once

#include <cstdint>
#include <cstdlib>
// Programs count on this, which the vendor's header includes.
#include <mutex>
#include <string>

#ifndef ASCENDC_ASSERT
#define ASCENDC_ASSERT(condition, ...) \
  do {                                 \
    if (!(condition)) {                \
      __VA_ARGS__;                     \
      std::abort();                    \
    }                                  \
  } while (false)
#endif

namespace ascemu {
struct Chip;
}

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

// Which chip a PlatformAscendC describes. Null is the chip being emulated.
class PlatFormInfos {
 public:
  uint32_t GetCoreNum();
  uint32_t GetCoreNumByType(const std::string& core_type);
  void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes);
  // A setting of the vendor's platform files. One that the chip's table lacks is refused.
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value);
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) {
    return GetPlatformRes(section, key, value);
  }
#ifdef ASCEMU_TILING_TEST
  // See isa/host/testing/unit_tests.h.
  bool Init() { return true; }
  template <class Settings>
  void SetPlatformRes(const std::string& /*section*/, const Settings& /*settings*/) {}
  void SetCoreNumByCoreType(const std::string& /*core_type*/) {}
  void SetCoreNum(uint32_t /*cores*/) {}
#endif

  const ascemu::Chip* chip = nullptr;
};

}  // namespace fe

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xffff,
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55,
  AS31XM1,
  ASCEND031,
  ASCEND035,
  ASCEND310,
  ASCEND610,
  ASCEND610Lite,
  ASCEND910_93,
  BS9SX1A,
  BS9SX2A,
  HI3796CV300CS,
  HI3796CV300ES,
  MC61AM21A,
  MC62,
  SD3403,
  KIRINX90,
  KIRIN9030,
  MC32DM11A,
  ASCEND350,
  RESERVED_VERSION = 99999,
};

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform);

  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  // Vector-only cores beside combined ones, which no modelled chip has.
  uint32_t GetCoreNumVector() const { return 0; }
  // The blocks to launch for `slices` pieces of work, one per AIV.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const { return kGroupWorkspaceBytes; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return kGroupWorkspaceBytes; }
  void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
  void GetCoreMemBw(const CoreMemType& memory, uint64_t& bytes_per_cycle) const;
  void ReserveLocalMemory(ReservedSize size) { reserved_ub_bytes_ = 8192U << static_cast<int>(size); }

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetVecRegLen() const;

  const ascemu::Chip& chip() const { return *chip_; }

 private:
  static constexpr uint32_t kGroupWorkspaceBytes = 1 << 20;

  const ascemu::Chip* chip_;
  uint32_t reserved_ub_bytes_ = 0;
};

class PlatformAscendCManager {
 public:
  // As with the vendor's, the first call decides the chip. Null for a chip that is not modelled.
  static PlatformAscendC* GetInstance(const char* soc_name = nullptr);
};

}  // namespace platform_ascendc
