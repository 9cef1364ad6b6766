#pragma once

#include "isa/kernel/simt/api.h"

// The headers of simt_api/, which have nothing for a chip without SIMT.

#if ASCEMU_ARCH == 3510
#include "isa/kernel/simt/constants.h"
#include "isa/kernel/simt/halves.h"
#include "isa/kernel/system/scalar.h"
#endif
