#pragma once

// Programs use these although they include only the vendor's headers.
#include <iostream>
#include <map>

// The host side of the high-level API.
#include "isa/host/library_sizes.h"
#include "isa/host/library_tilings.h"
#include "isa/include/kernel_tiling/kernel_tiling.h"
#include "isa/include/securec.h"
#include "isa/include/tiling/matmul_tiling.h"
#include "isa/include/tiling/platform/platform_ascendc.h"
