#pragma once

// The compiler's intrinsics, which need no header.

#include "isa/kernel/copy/intrinsics.h"
#include "isa/kernel/cube/intrinsics.h"
#include "isa/kernel/reorder/gather.h"
#include "isa/kernel/reorder/reduce.h"
#include "isa/kernel/reorder/sort.h"
#include "isa/kernel/reorder/transpose.h"
#include "isa/kernel/sync/cross_core.h"
#include "isa/kernel/sync/mutex.h"
#include "isa/kernel/system/assembly.h"
#include "isa/kernel/system/cache.h"
#include "isa/kernel/system/scalar.h"
#include "isa/kernel/system/system.h"
#include "isa/kernel/system/uncached.h"
#include "isa/kernel/vector/lane_intrinsics.h"

#if ASCEMU_ARCH == 3510
#include "isa/kernel/reg/intrinsics.h"
#include "isa/kernel/simt/floats.h"
#include "isa/kernel/simt/integers.h"
#include "isa/kernel/simt/threads.h"
#endif
