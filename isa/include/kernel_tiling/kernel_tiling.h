#pragma once

// The tiling structs of the high-level API, as kernels see them.
#include "isa/shim/adv/tilings.h"
#include "isa/shim/matmul/cube_tiling.h"
