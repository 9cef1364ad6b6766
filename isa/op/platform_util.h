#pragma once

#include "isa/model/units.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return ascemu::kBlockBytes; }
constexpr uint32_t GetVRegSize() { return ascemu::kRepeatBytes; }

}  // namespace Ops::Base
