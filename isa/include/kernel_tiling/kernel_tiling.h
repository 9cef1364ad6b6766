#pragma once

// The tiling structs of the high-level API, as kernels see them.
#include "isa/library/api/tilings.h"
#include "isa/library/matmul/cube_tiling.h"
