#pragma once

// The asc_* C API. Each call is one intrinsic under another name, so nothing here adds an instruction.

#include "isa/kernel/c_api/copy.h"
#include "isa/kernel/c_api/cube.h"
#include "isa/kernel/c_api/system.h"
#include "isa/kernel/c_api/vector.h"
#include "isa/kernel/system/debug.h"

#if ASCEMU_ARCH == 3510
#include "isa/kernel/c_api/register_casts.h"
#include "isa/kernel/c_api/register_memory.h"
#include "isa/kernel/c_api/registers.h"
#endif

using AscendC::fp8_e8m0_t;
