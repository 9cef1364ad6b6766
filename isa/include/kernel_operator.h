// Not `#pragma once`: a source that has this precompiled still reads the defaults at its end.

#include "isa/kernel/copy/data_copy.h"
#include "isa/kernel/copy/grid.h"
#include "isa/kernel/copy/pointer_forms.h"
#include "isa/kernel/copy/reshape.h"
#include "isa/kernel/cube/bit_mode.h"
#include "isa/kernel/cube/fixpipe.h"
#include "isa/kernel/cube/image.h"
#include "isa/kernel/cube/load.h"
#include "isa/kernel/cube/load_3d.h"
#include "isa/kernel/cube/mmad.h"
#include "isa/kernel/cube/sums.h"
#include "isa/kernel/intrinsics.h"
#include "isa/kernel/memory/allocator.h"
#include "isa/kernel/memory/fill_global.h"
#include "isa/kernel/memory/list_tensor.h"
#include "isa/kernel/memory/tensor_operators.h"
#include "isa/kernel/memory/tpipe.h"
#include "isa/kernel/reg/api.h"
#include "isa/kernel/reorder/interpolate.h"
#include "isa/kernel/reorder/proposals.h"
#include "isa/kernel/reorder/reduce_all.h"
#include "isa/kernel/reorder/sort.h"
#include "isa/kernel/reorder/transpose.h"
#include "isa/kernel/sync/cross_core.h"
#include "isa/kernel/sync/mutex.h"
#include "isa/kernel/sync/software_sync.h"
#include "isa/kernel/system/cache.h"
#include "isa/kernel/system/debug.h"
#include "isa/kernel/system/limits.h"
#include "isa/kernel/system/scalar.h"
#include "isa/kernel/system/scalar_atomic.h"
#include "isa/kernel/tensor.h"
#include "isa/kernel/vector/arithmetic.h"
#include "isa/kernel/vector/calls_3510.h"
#include "isa/kernel/vector/lane_intrinsics.h"
#include "isa/library/api/activation.h"
#include "isa/library/api/math.h"
#include "isa/library/api/normalization.h"
#include "isa/library/api/quantization.h"
#include "isa/library/api/rearrange.h"
#include "isa/library/api/reduction.h"
#include "isa/library/api/softmax.h"
#include "isa/library/api/sorting.h"
#include "isa/op/constant_tiling.h"
#include "isa/op/internals.h"
#include "isa/op/tiling_key.h"
#include "isa/op/type_names.h"
#include "isa/op/utilities.h"

// Without this header, a program may have these names for itself.
using AscendC::int4b_t;
// Kernels for the older chips define these two.
using AscendC::fp8_e8m0_t;
#if ASCEMU_ARCH == 3510
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif

// Sources often define these first, so they stay out of the precompiled header.
#if __INCLUDE_LEVEL__ > 0
#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif
#ifndef PRELOAD
#define PRELOAD(units) ::AscendC::ICachePreLoad(units)
#endif
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
#endif
