#pragma once

#include "isa/host/helpers/log.h"
#include "isa/model/units.h"

// These take a TilingContext or a TilingParseContext.

namespace Ops::Base {

template <class Context>
uint32_t GetAivCoreNum(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}

template <class Context>
uint32_t GetAicCoreNum(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
}

template <class Context>
uint32_t GetUbSize(const Context* context) {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
      .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return bytes;
}

template <class Context>
uint32_t GetWorkspaceSize(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
}

// The public library gives these figures for every chip.
template <class Context = void>
uint32_t GetUbBlockSize(const void* /*context*/) {
  return ascemu::kBlockBytes;
}
template <class Context = void>
uint32_t GetVRegSize(const void* /*context*/) {
  return ascemu::kRepeatBytes;
}
template <class Context = void>
uint32_t GetCacheLineSize(const void* /*context*/) {
  return 256;
}
template <class Context = void>
uint32_t GetSectorCacheLineSize(const void* /*context*/) {
  return 128;
}
template <class Context = void>
uint32_t GetNddmaDcacheSize(const void* /*context*/) {
  return 8192;
}
template <class Context = void>
uint32_t GetSimtMaxThreadNum(const void* /*context*/) {
  return 2048;
}
template <class Context = void>
uint32_t GetSimtMaxDCacheSize(const void* /*context*/) {
  return 131072;
}

}  // namespace Ops::Base
