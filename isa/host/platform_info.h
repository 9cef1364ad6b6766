#pragma once

#include <map>

#include "isa/host/graph_types.h"
#include "isa/host/platform.h"

// How host code without a context, such as shape inference, asks which chip this is.

namespace fe {

struct PlatformInfo {
  struct {
    // "Ascend910B".
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt = 0;
    uint32_t vector_core_cnt = 0;
  } soc_info;
};

struct OptionalInfo {
  // "Ascend910B2".
  std::string soc_version;
};

#ifdef ASCEMU_TILING_TEST
struct OptionalInfos {
  bool Init() { return true; }
  void SetSocVersion(const std::string& /*name*/) {}
};
#endif

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();
  ge::graphStatus GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const;
#ifdef ASCEMU_TILING_TEST
  // See isa/host/testing/unit_tests.h.
  static PlatformInfoManager& GeInstance() { return Instance(); }
  ge::graphStatus InitializePlatformInfo() { return ge::GRAPH_SUCCESS; }
  template <class Optional>
  void SetOptionalCompilationInfo(const Optional& /*optional*/) {}
  static inline std::map<std::string, PlatformInfo> platform_info_map_;
#endif
};

}  // namespace fe
