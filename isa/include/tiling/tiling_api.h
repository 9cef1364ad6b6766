#pragma once

// The host side of the high-level API.
#include "isa/include/kernel_tiling/kernel_tiling.h"
#include "isa/include/tiling/platform/platform_ascendc.h"
