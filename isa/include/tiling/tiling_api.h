#pragma once

// Programs use these although they include only the vendor's headers.
#include <iostream>
#include <map>

// The host side of the high-level API.
#include "isa/include/kernel_tiling/kernel_tiling.h"

// A kernel may share a header with host code, but DT_FLOAT and its kin are macros there.
#ifndef ASCEMU_KERNEL
#include "isa/host/library_sizes.h"
#include "isa/host/library_tilings.h"
#include "isa/host/matmul/tiling.h"
#include "isa/host/platform.h"
#include "isa/host/securec.h"
#endif
