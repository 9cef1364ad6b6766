#pragma once

#include "isa/kernel/copy/params.h"
#include "isa/kernel/typed_ref.h"
#include "isa/model/insn/issue.h"

enum ConvRelu_t {
  CRMODE_NONE,
  CRMODE_F32toF16_NONE,
  CRMODE_F32toF16_RELU,
  CRMODE_S32toF16_NONE,
  CRMODE_F16toF32_NONE,
  CRMODE_NONE_RELU,
  CRMODE_F16_MUL,
  CRMODE_S32toF16_DEQSCALE_SPR,
  CRMODE_DEQSCALE_VDEQ8,
  CRMODE_DEQSCALE_DEQ8,
  CRMODE_DEQSCALE_VDEQ16,
  CRMODE_DEQSCALE_DEQ16,
  CRMODE_DEQSCALE_VDEQS16,
  CRMODE_DEQSCALE_DEQS16,
};

namespace ascemu::shim {

ASCEMU_ENTRY void move_sums(const TypedRef& dst, const TypedRef& src, const AscendC::DataCopyParams& params,
                            const AscendC::DataCopyEnhancedParams& enhanced);
// What a raw call's mode and the DEQSCALE register ask for.
AscendC::DataCopyEnhancedParams enhanced_params_of(AscendC::BlockMode unit, ConvRelu_t mode, uint8_t store_mode);
ASCEMU_ENTRY void broadcast_to_sums(const TypedRef& dst, const TypedRef& src, const AscendC::DataCopyParams& params);

}  // namespace ascemu::shim
